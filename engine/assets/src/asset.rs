//! Decoded assets, and the ids that they go by. An id is a hash of the asset's files, so a look stays a small value, an
//! unchanged file is not decoded again at a reload, and a changed one is simply another asset.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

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

/// Every asset that something still holds, so that the renderer and the mixer can find one by its id.
static LOADED: Mutex<BTreeMap<AssetId, Weak<Asset>>> = Mutex::new(BTreeMap::new());

impl AssetId {
    /// The decoded asset, or `None` once nothing holds it any more.
    pub fn get(self) -> Option<Arc<Asset>> {
        LOADED.lock().unwrap_or_else(PoisonError::into_inner).get(&self)?.upgrade()
    }

    /// Makes `get` find the asset, for as long as the result is held.
    pub fn keep(self, asset: Asset) -> Arc<Asset> {
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.retain(|_, asset| asset.strong_count() > 0);
        loaded.get(&self).and_then(Weak::upgrade).unwrap_or_else(|| {
            let asset = Arc::new(asset);
            loaded.insert(self, Arc::downgrade(&asset));
            asset
        })
    }
}
