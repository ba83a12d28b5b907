//! The road's surface, and the coat of ice or the like that lies on it. `road.wgsl` says what their vertices hold.

use super::span::Span;
use crate::mesh::{Mesh, Vertex};

/// In metres: the most that a vertex can say of how far another way goes on beyond its edge.
const FURTHEST: f32 = 8.0;
/// A branch lies this far under the road, so that the road shows where they overlap.
const SUNK: f32 = 0.03;
/// A coat lies this far over the road.
const LIFT: f32 = 0.015;

/// `strips` lie side by side. `bend` gives the curvature at a distance, which decides the kerbs.
pub(super) fn surface(mesh: &mut Mesh, span: &Span, strips: usize, bend: impl Fn(f32) -> f32) {
    let bends = [0, 1].map(|end| bend(span.road.distance_of(span.index_of(end))));
    pave(mesh, span, strips, 0.0, bends);
}

/// For a span that has a surface.
pub(super) fn coat(mesh: &mut Mesh, span: &Span, strips: usize) {
    let goes_on = |steps: isize| span.stretch_after(steps).surface == span.stretch.surface;
    pave(mesh, span, strips, LIFT, [-1, 1].map(|steps| if goes_on(steps) { span.road.spacing() } else { 0.0 }));
}

/// `own` is the last number of the vertices at each end.
fn pave(mesh: &mut Mesh, span: &Span, strips: usize, lift: f32, own: [f32; 2]) {
    let (road, first) = (span.road, mesh.0.len());
    // The shader draws a line across at 0. So a branch starts beyond that, and the last stretch counts back from the finish.
    let origin = match road.is_closed() {
        _ if span.way > 0 => -4.0,
        true if span.index + 30 > road.sections().len() => road.length(),
        false if road.distance_of(span.index) > road.length() - 40.0 => road.length(),
        _ => 0.0,
    };
    let lift = if span.way > 0 { lift - SUNK } else { lift };
    let [near, far] = [0, 1].map(|end| {
        let (section, along) = (span.ends[end], road.distance_of(span.index_of(end)) - origin);
        let (left, right) = (section.edge(-1.0), section.edge(1.0));
        let beyond = |edge: f32| {
            let (point, outwards) = (section.point(edge), section.right * edge);
            let furthest = span.neighbours.iter().map(|other| other.beyond(point, outwards)).fold(0.0, f32::max);
            (furthest / FURTHEST * 255.0) as u8
        };
        let color = [beyond(left), beyond(right), if span.stretch.is_magnetic { 255 } else { 0 }, 0];
        let (centre, normal) = (section.position + section.up * lift, section.up * (1.0 + span.shelter(end)));
        move |strip: usize| {
            let across = |from: f32, to: f32| from + (to - from) * strip as f32 / strips as f32;
            Vertex {
                position: centre + section.right * across(left, right),
                normal,
                color,
                surface: [across(left, right), along, across(left.abs(), right.abs()), own[end]],
            }
        }
    });
    (0..strips).for_each(|strip| mesh.patch([near(strip), near(strip + 1), far(strip + 1), far(strip)]));
    span.give_way(mesh, first);
}
