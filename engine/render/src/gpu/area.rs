//! The road or the land on the adapter, in parts that a view can skip.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;

use super::device::Gpu;
use crate::course::Built;
use crate::course::chunks::Layer;
use crate::course::scatter::Planted;
use crate::mesh::Mesh;

/// The side of the squares in which scenery is looked for.
const PATCH: f32 = 64.0;

pub(super) struct Vertices(wgpu::Buffer, u32);

impl Vertices {
    pub(super) fn new(gpu: &Gpu, mesh: &Mesh) -> Self {
        Self(gpu.vertex_buffer(&mesh.0), mesh.0.len() as u32)
    }

    pub(super) fn draw(&self, encoder: &mut wgpu::RenderPass, copies: Range<u32>) {
        encoder.set_vertex_buffer(0, self.0.slice(..));
        encoder.draw(0..self.1, copies);
    }
}

pub(super) struct Chunk {
    pub(super) layer: Layer,
    pub(super) vertices: Vertices,
    pub(super) centre: Vec3,
    pub(super) radius: f32,
}

/// The scenery on one square of the map, the largest first.
pub(super) struct Patch {
    pub(super) planted: Vec<Planted>,
    pub(super) centre: Vec3,
    /// Round the feet.
    pub(super) radius: f32,
}

#[derive(Default)]
pub(super) struct Area {
    pub(super) chunks: Vec<Chunk>,
    pub(super) patches: Vec<Patch>,
}

impl Area {
    pub(super) fn new(gpu: &Gpu, built: Built) -> Self {
        let chunk = |((layer, _), mesh): ((Layer, _), Mesh)| {
            let (low, high) = mesh.bounds();
            Chunk {
                layer,
                vertices: Vertices::new(gpu, &mesh),
                centre: low.midpoint(high),
                radius: low.distance(high) / 2.0,
            }
        };
        let mut squares = BTreeMap::<_, Vec<Planted>>::new();
        for planted in built.planted {
            let square = (planted.world_from_piece.translation.truncate() / PATCH).floor().as_ivec2();
            squares.entry(square.to_array()).or_default().push(planted);
        }
        let patch = |mut planted: Vec<Planted>| {
            planted.sort_by(|a, b| b.radius.total_cmp(&a.radius));
            let feet = planted.iter().map(|it| Vec3::from(it.world_from_piece.translation));
            let (low, high) = (feet.clone().fold(Vec3::MAX, Vec3::min), feet.fold(Vec3::MIN, Vec3::max));
            Patch { planted, centre: low.midpoint(high), radius: low.distance(high) / 2.0 }
        };
        let chunks = built.chunks.0.into_iter().filter(|(_, mesh)| !mesh.0.is_empty()).map(chunk).collect();
        Self { chunks, patches: squares.into_values().map(patch).collect() }
    }
}
