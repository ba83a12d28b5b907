//! A long road in few triangles: its surface, a plain strip for each wall, and an arch here and there in a tunnel.

use glam::Vec3;
use pitlane_sim::theme::Trim;
use pitlane_track::{Road, Wall};

use super::bores::outline;
use super::chunks::{Chunks, Layer};
use super::paving;
use super::span::Span;
use crate::mesh::{CYAN, Paint};

const BARRIER: f32 = 1.0;

/// One mesh a layer, since sorting them into chunks would cost more than drawing them all.
pub(super) fn build(chunks: &mut Chunks, road: &Road, walls: &[Wall], trim: &Trim) {
    let [mut surface, mut solid] =
        [Layer::Road, Layer::Solid].map(|layer| std::mem::take(chunks.at(layer, Vec3::ZERO)));
    surface.0.reserve(6 * road.ways().map(|way| way.sections().len()).sum::<usize>());
    solid.0.reserve(6 * walls.len());
    let mut walls = walls.iter().peekable();
    let strip = |wall: &Wall, [near, far]: [Vec3; 2]| {
        [wall.from, wall.to, wall.to + far * BARRIER, wall.from + near * BARRIER].map(|at| CYAN.at(at, wall.inward))
    };
    for span in Span::all(road) {
        if !span.ends[0].gap {
            paving::surface(&mut surface, &span, 1, |_| 0.0);
            if let Some(index) = span.stretch.surface {
                paving::coat(chunks.at(Layer::Coat(index), Vec3::ZERO), &span, 1);
            }
        }
        // The walls come in the order of the pieces that they stand on.
        let (section, distance) = (span.ends[0], span.road.distance_of(span.index));
        let is_own = |wall: &&Wall| wall.distance == distance && wall.from.distance(section.position) < section.width;
        while let Some(wall) = walls.next_if(is_own) {
            solid.patch(strip(wall, if span.stretch.is_magnetic { span.ends.map(|end| end.up) } else { [Vec3::Z; 2] }));
        }
        if span.stretch.is_tunnel && span.index.is_multiple_of(8) {
            solid.sheet(&span.ends.map(|end| outline(end, 0.0)), Paint::of(trim.frame));
        }
    }
    walls.for_each(|wall| solid.patch(strip(wall, [Vec3::Z; 2])));
    *chunks.at(Layer::Road, Vec3::ZERO) = surface;
    *chunks.at(Layer::Solid, Vec3::ZERO) = solid;
}
