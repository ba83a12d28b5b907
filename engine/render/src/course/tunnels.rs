//! A tunnel's tube: its lining and lamps, its shell, and a portal at each end.

use glam::Vec3;
use pitlane_sim::Color;
use pitlane_sim::theme::Trim;
use pitlane_track::{Section, TUNNEL_HEIGHT};

use super::bores::{THICKNESS, outline, outside_arch};
use super::carve::carve;
use super::span::Span;
use crate::mesh::{Mesh, Paint, STEEL};

const LAMP: Paint = Paint::fixed(0xfff0d0).glowing(1.0);
/// In sections, from one rib and its lamps to the next.
const BAY: usize = 6;

pub(super) fn build(mesh: &mut Mesh, span: &Span, trim: &Trim) {
    let (first, concrete) = (mesh.0.len(), Paint::of(trim.frame));
    lining(mesh, span, trim);
    mesh.shelter(first, span.shelter(0).midpoint(span.shelter(1)));

    let (shell, is_rib) = (mesh.0.len(), span.index.is_multiple_of(BAY));
    let [near, far] = span.ends.map(|section| outline(section, THICKNESS));
    for side in 0..if span.ends[0].gap { 10 } else { 11 } {
        let next = (side + 1) % 11;
        mesh.quad([near[side], near[next], far[next], far[side]], concrete.shaded(if is_rib { 0.6 } else { 0.8 }));
    }
    // Where tubes meet, some of it shows from inside.
    if !span.neighbours.is_empty() {
        mesh.shelter(shell, span.shelter(0));
    }
    for (end, steps) in [(0, -1), (1, 1)] {
        if !span.stretch_after(steps).is_tunnel {
            portal(mesh, span.ends[end], span.ends[end].forward * steps as f32, trim);
        }
    }
    for other in &span.neighbours {
        // Where two tubes are one, the first way's stays.
        let bias = if other.way < span.way { -0.1 } else { 0.1 };
        carve(mesh, first, |point| match other.place(point) {
            (at, _) if other.road.stretch_at(at.distance).is_borrowed => 1.0,
            (at, section) if other.road.stretch_at(at.distance).is_tunnel => outside_arch(&section, point) + bias,
            (at, section) => {
                (at.offset.abs() - section.width / 2.0).max(at.height - TUNNEL_HEIGHT + 1.0).max(-0.2 - at.height)
            }
        });
    }
}

fn lining(mesh: &mut Mesh, span: &Span, trim: &Trim) {
    // Pale enough for the lamps to show on it in any theme.
    let (concrete, step) = (Paint::of(Color(trim.frame.0.map(|channel| channel / 2 + 120))), span.index % BAY);
    let [near, far] = span.ends.map(|section| outline(section, 0.0));
    for side in 0..10 {
        let shade = [0.55, 0.85, 0.7, 0.45, 0.4][side.min(9 - side)];
        mesh.quad([near[side], near[side + 1], far[side + 1], far[side]], concrete.shaded(shade));
    }
    let [near, far] = span.ends.map(|section| outline(section, -0.06));
    // Part of a panel, between two shares of the way up it.
    let mut band = |low: usize, high: usize, shares: [f32; 2], paint: Paint| {
        let [[a, b], [d, c]] = [near, far].map(|ring| shares.map(|share| ring[low].lerp(ring[high], share)));
        mesh.quad([a, b, c, d], paint);
    };
    for mirrored in [|side: usize| side, |side: usize| 10 - side] {
        band(mirrored(1), mirrored(2), [0.0, 0.07], Paint::light(trim.light));
        if (2..5).contains(&step) {
            band(mirrored(3), mirrored(4), [0.25, 0.37], LAMP);
        }
    }
    if step == 0 {
        let section = span.ends[0];
        let ring = |out: f32, ahead: f32| outline(section, out).map(|point| point + section.forward * ahead);
        mesh.sheet(&[ring(0.0, 0.0), ring(-0.3, 0.0), ring(-0.3, 0.7), ring(0.0, 0.7)], STEEL);
    }
    for (side, foot) in [(-1.0, 0), (1.0, 10)].into_iter().filter(|_| !span.ends[0].gap) {
        let [a, b] = span.ends.map(|section| section.point(section.edge(side)) - section.up * 0.1);
        mesh.quad([a, near[foot], far[foot], b], STEEL);
    }
}

/// A thick collar with a band of light, whose face is striped as a warning.
fn portal(mesh: &mut Mesh, section: &Section, outwards: Vec3, trim: &Trim) {
    let ring = |out: f32, ahead: f32| outline(section, out).map(|point| point + outwards * ahead);
    let concrete = Paint::of(trim.frame);
    mesh.sheet(&[ring(0.0, 0.0), ring(0.3, 0.7)], Paint::light(trim.light));
    let [inner, outer] = [ring(0.3, 0.7), ring(1.1, 0.9)];
    for side in 0..10 {
        let stripes = (inner[side].distance(inner[side + 1]) / 2.4).round().max(1.0) as usize * 2;
        for stripe in 0..stripes {
            let at = |ring: &[Vec3; 11], step: usize| {
                ring[side].lerp(ring[side + 1], (stripe + step) as f32 / stripes as f32)
            };
            let paint =
                if (stripe + usize::from(side >= 5)) % 2 == 0 { Paint::of(trim.warning).glowing(0.35) } else { STEEL };
            mesh.quad([at(&inner, 0), at(&inner, 1), at(&outer, 1), at(&outer, 0)], paint);
        }
    }
    mesh.sheet(&[outer, ring(2.6, 0.9), ring(3.0, 0.4), ring(3.0, -3.0), ring(THICKNESS, -4.0)], concrete);
    let under = -section.up * 0.1;
    let [[a, b], [d, c]] = [ring(0.0, 0.0).map(|it| it + under), ring(3.0, 0.4)].map(|ring| [ring[0], ring[10]]);
    mesh.quad([a, b, c, d], concrete.shaded(0.7));
}
