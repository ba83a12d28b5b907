//! A long road in few triangles: its surface, a plain strip for each wall, and an arch here and there in a tunnel.

use glam::Vec3;
use pitlane_sim::theme::Trim;
use pitlane_track::Road;

use super::bores::outline;
use super::chunks::{Chunks, Layer};
use super::paving;
use super::span::Span;
use crate::mesh::{CYAN, Paint};

const BARRIER: f32 = 1.0;
/// The most pieces that are drawn as one, and how far its edges may then turn or rise, in radians.
const MOST_PIECES: usize = 6;
const MOST_TURN: f32 = 0.1;
/// In metres.
const FORK_MARGIN: f32 = 25.0;

/// One mesh a layer, since sorting them into chunks would cost more than drawing them all.
pub(super) fn build(chunks: &mut Chunks, road: &Road, trim: &Trim) {
    let [mut surface, mut solid] =
        [Layer::Road, Layer::Solid].map(|layer| std::mem::take(chunks.at(layer, Vec3::ZERO)));
    let spans = joined(road);
    surface.0.reserve(6 * spans.len());
    solid.0.reserve(12 * spans.len());
    for span in spans {
        let [near, far] = span.ends;
        if !near.gap {
            paving::surface(&mut surface, &span, 1, |_| 0.0);
            if let Some(index) = span.stretch.surface {
                paving::coat(chunks.at(Layer::Coat(index), Vec3::ZERO), &span, 1);
            }
        }
        let (middle, leans) = (span.index + span.pieces / 2, span.stretch.is_magnetic || span.stretch.is_tunnel);
        let is_open = |side: &f32| is_at_a_fork(road, &span) && road.fence(span.way, middle, *side).is_none();
        for side in [-1.0, 1.0].into_iter().filter(|side| near.walls && !is_open(side)) {
            let [from, to] = span.ends.map(|end| end.point(end.edge(side)));
            let [rise, far_rise] = [near, far].map(|end| if leans { end.up } else { Vec3::Z } * BARRIER);
            solid.patch([from, to, to + far_rise, from + rise].map(|at| CYAN.at(at, near.right * -side)));
        }
        if span.stretch.is_tunnel && span.index.is_multiple_of(8) {
            solid.sheet(&span.ends.map(|end| outline(end, 0.0)), Paint::of(trim.frame));
        }
    }
    *chunks.at(Layer::Road, Vec3::ZERO) = surface;
    *chunks.at(Layer::Solid, Vec3::ZERO) = solid;
}

/// Only there is it worked out whether a wall makes way, which takes longer than all else.
fn is_at_a_fork(road: &Road, span: &Span) -> bool {
    let along = span.road.distance_of(span.index);
    match road.byway(span.way) {
        Some(byway) => !(byway.parts + FORK_MARGIN..byway.joins - FORK_MARGIN).contains(&along),
        None => road.byways().iter().any(|byway| {
            (byway.from - FORK_MARGIN..byway.to).contains(&along)
                && !(byway.distance(byway.parts) + FORK_MARGIN..byway.distance(byway.joins) - FORK_MARGIN)
                    .contains(&along)
        }),
    }
}

/// The pieces of every way, with those that are alike and about in line as one.
fn joined(road: &Road) -> Vec<Span<'_>> {
    let mut spans: Vec<Span> = Vec::new();
    let goes_on = |span: &Span, next: &Span| {
        let (start, [middle, end]) = (span.ends[0], next.ends);
        let is_in_line = |a: Vec3, b: Vec3| a.distance_squared(b) < MOST_TURN * MOST_TURN;
        (span.way, span.index_of(1), span.stretch) == (next.way, next.index, next.stretch)
            && (start.gap, start.walls) == (middle.gap, middle.walls)
            && span.pieces < MOST_PIECES
            && !span.stretch.is_tunnel
            && is_in_line(start.forward, end.forward)
            && is_in_line(start.up, end.up)
    };
    for next in Span::all(road) {
        match spans.last_mut().filter(|span| goes_on(span, &next)) {
            Some(span) => (span.pieces, span.ends[1]) = (span.pieces + 1, next.ends[1]),
            None => spans.push(next),
        }
    }
    spans
}
