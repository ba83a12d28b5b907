//! Decoded assets, and the ids that they go by. An id is a hash of the asset's files, so a look stays a small value, an
//! unchanged file is not decoded again at a reload, and a changed one is simply another asset.

use std::sync::Arc;

use glam::Vec3;

use crate::color::Color;

/// A hash of the files that an asset was decoded from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AssetId(pub u64);

#[derive(Debug)]
pub enum Asset {
    /// Triangles, centred, one metre across and facing +X.
    Model(Vec<ModelVertex>),
    Picture {
        size: [usize; 2],
        rgba: Vec<u8>,
    },
    /// Mono.
    Clip {
        rate: u32,
        samples: Vec<f32>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct ModelVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub color: Color,
    pub glow: f32,
}

/// An asset's id, and the asset itself, which stays loaded while this is held.
pub type Loaded = (AssetId, Arc<Asset>);
