//! Finds a decoded asset by its id.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::asset::{Asset, AssetId};
use crate::model::Model;

struct Held {
    asset: Weak<Asset>,
    /// All of a model, of which `Asset::Model` has only the triangles.
    model: Option<Arc<Model>>,
}

/// Every asset that something still holds, so that the renderer and the mixer can find one by its id.
static LOADED: Mutex<BTreeMap<AssetId, Held>> = Mutex::new(BTreeMap::new());

fn loaded() -> MutexGuard<'static, BTreeMap<AssetId, Held>> {
    LOADED.lock().unwrap_or_else(PoisonError::into_inner)
}

impl AssetId {
    /// The decoded asset, or `None` once nothing holds it any more.
    pub fn get(self) -> Option<Arc<Asset>> {
        loaded().get(&self)?.asset.upgrade()
    }

    /// The same for a model, with its materials and its animation.
    pub fn model(self) -> Option<Arc<Model>> {
        loaded().get(&self).filter(|held| held.asset.strong_count() > 0)?.model.clone()
    }

    /// Makes `get` find the asset, for as long as the result is held.
    pub fn keep(self, asset: Asset) -> Arc<Asset> {
        let model = if let Asset::Model(vertices) = &asset { Some(Model::of_triangles(vertices)) } else { None };
        self.keep_with(asset, model)
    }

    pub(crate) fn keep_with(self, asset: Asset, model: Option<Model>) -> Arc<Asset> {
        let mut loaded = loaded();
        loaded.retain(|_, held| held.asset.strong_count() > 0);
        loaded.get(&self).and_then(|held| held.asset.upgrade()).unwrap_or_else(|| {
            let asset = Arc::new(asset);
            loaded.insert(self, Held { asset: Arc::downgrade(&asset), model: model.map(Arc::new) });
            asset
        })
    }

    /// The bytes that it takes, and those of each picture that it uses, which other models may share.
    pub fn weights(self) -> BTreeMap<Self, usize> {
        let weigh = |asset: &Asset| match asset {
            Asset::Model(vertices) => size_of_val(&vertices[..]),
            Asset::Picture { rgba, .. } => rgba.len(),
            Asset::Clip { samples, .. } => size_of_val(&samples[..]),
        };
        let model = self.model();
        let own = self.get().map(|asset| (self, weigh(&asset) + model.as_ref().map_or(0, |model| model.weight())));
        let pictures = model.iter().flat_map(|model| model.pictures());
        pictures.map(|(id, picture)| (*id, weigh(picture))).chain(own).collect()
    }
}
