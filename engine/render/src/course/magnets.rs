//! What marks a magnetic stretch and holds it up: rails, a spine, hoops and legs.

use glam::{Vec2, Vec3, vec2};
use pitlane_sim::Color;
use pitlane_track::Section;

use super::clearance::Clearance;
use super::span::Span;
use crate::mesh::{Mesh, Paint, STEEL, circle};

/// The same in every theme, so that riders know it. `road.wgsl` has it too.
pub(super) const FIELD: Color = Color([176, 96, 255]);
/// In sections, from one hoop to the next.
const PITCH: usize = 10;
/// How far behind the surface the middle of the spine lies.
const SPINE: f32 = 1.7;

pub(super) fn build(mesh: &mut Mesh, span: &Span, clearance: &Clearance, sea: f32, concrete: Paint) {
    if !span.ends[0].gap && !span.stretch.is_tunnel {
        let first = mesh.0.len();
        rails(mesh, span);
        span.give_way(mesh, first);
    }
    let is_end = !span.stretch_after(-1).is_magnetic || !span.stretch_after(1).is_magnetic;
    let is_near_end = || (-3..=3).any(|steps| !span.stretch_after(steps).is_magnetic);
    if span.stretch.is_tunnel || !(is_end || span.index.is_multiple_of(PITCH) && !is_near_end()) {
        return;
    }
    let (section, own) = (span.ends[0], Some((span.way, span.index)));
    let middle = hoop(section, 0.0, 0.0);
    let is_free: Vec<bool> = middle.iter().map(|point| !clearance.is_in_the_way(*point, 0.8, own)).collect();
    // Where another stretch is in its way, it is a cradle under the deck.
    let sides = if is_free.iter().all(|it| *it) { 0..SIDES } else { SIDES / 2 + 1..SIDES - 1 };
    let rings = [(-0.1, -0.35), (0.25, -0.35), (0.4, 0.0), (0.25, 0.35), (-0.1, 0.35), (-0.35, 0.0)];
    let rings = rings.map(|(out, ahead)| hoop(section, out, ahead));
    for (side, next) in sides.map(|side| (side, (side + 1) % SIDES)).filter(|(a, b)| is_free[*a] && is_free[*b]) {
        for face in 0..rings.len() {
            let (a, b) = (&rings[face], &rings[(face + 1) % rings.len()]);
            mesh.quad([a[side], a[next], b[next], b[side]], if face % 3 == 0 { STEEL } else { Paint::light(FIELD) });
        }
    }
    if span.road.is_upended(span.index) && !section.gap {
        legs(mesh, span, clearance, sea, concrete);
    }
}

/// Lengthwise behind the deck, where they show from outside a loop.
fn rails(mesh: &mut Mesh, span: &Span) {
    let mut beam = |centre: &dyn Fn(&Section) -> Vec2, half: Vec2, paint: Paint| {
        let ring = |section: &Section| {
            let corners = [(-1.0, 0.0), (0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)];
            corners
                .map(|corner| centre(section) + half * Vec2::from(corner))
                .map(|at| section.point(at.x) + section.up * at.y)
        };
        mesh.sheet(&span.ends.map(ring), paint);
    };
    beam(&|_| vec2(0.0, 0.4 - SPINE), vec2(1.8, 1.1), STEEL);
    for side in [-1.0, 1.0] {
        beam(&|section| vec2(section.edge(side) * 0.7, -1.25), Vec2::splat(0.3), Paint::light(FIELD));
    }
}

const SIDES: usize = 20;

/// A rounded frame round the deck and its riders. It starts on the right and goes over the top.
fn hoop(section: &Section, out: f32, ahead: f32) -> Vec<Vec3> {
    let point = |way: Vec2| {
        let (edge, height) = (section.edge(way.x.signum()).abs(), if way.y > 0.0 { 7.5 } else { 3.9 });
        let at = way.signum() * way.abs().powf(0.6) * (vec2(edge * 1.1 + 1.8, height) + out);
        section.point(at.x) + section.up * (at.y + 1.6) + section.forward * ahead
    };
    circle(SIDES).map(point).collect()
}

/// One from the spine where that faces down or sideways, and else one from each side of the hoop. They lean out as far as
/// they must to miss the road below.
fn legs(mesh: &mut Mesh, span: &Span, clearance: &Clearance, sea: f32, concrete: Paint) {
    let section = span.ends[0];
    let ring = hoop(section, 0.0, 0.0);
    let hips = if section.up.z > -0.35 {
        vec![(section.position - section.up * SPINE, -section.up)]
    } else {
        vec![(ring[0], section.right), (ring[SIDES / 2], -section.right)]
    };
    for (hip, outwards) in hips {
        let knee = hip + outwards * 2.5;
        let lean = outwards.with_z(0.0).normalize_or_zero() * (knee.z - sea);
        let mut feet = [0.12, 0.3, 0.5, 0.75].into_iter().map(|share| (knee + lean * share).with_z(sea));
        if let Some(foot) = feet.find(|foot| !clearance.is_crossed([knee, *foot], 1.4, None)) {
            mesh.rod(hip, knee, [0.5, 0.7], 6, STEEL);
            mesh.ball(knee, 0.95, 4, STEEL);
            mesh.rod(knee, foot, [0.6, 1.1], 6, concrete.shaded(0.9));
        }
    }
}
