//! The course's meshes, sorted by how they are drawn and where they lie.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::mesh::Mesh;

const CHUNK: f32 = 128.0;

/// Which shader and which of the theme's materials a mesh is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Road,
    Floor,
    Wall,
    Ground,
    Cliff,
    Solid,
    Glass,
    /// What lies on the road where it has the surface of this index.
    Coat(usize),
}

/// Meshes sorted into squares of the map, so that those out of view can be skipped.
#[derive(Default)]
pub(crate) struct Chunks(pub(crate) BTreeMap<(Layer, [i32; 2]), Mesh>);

impl Chunks {
    pub(crate) fn at(&mut self, layer: Layer, position: Vec3) -> &mut Mesh {
        self.0.entry((layer, (position.truncate() / CHUNK).floor().as_ivec2().to_array())).or_default()
    }
}
