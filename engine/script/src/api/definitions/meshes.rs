//! The colliders that are made of models. Art may be swapped or missing without changing a race, and these may not, so they
//! are kept with the set of mods that they were first made for.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;
use pitlane_sim::{Asset, AssetId, Fit, Mesh};

/// By the id of the body and its size. A clone shares them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meshes(Arc<Mutex<BTreeMap<String, Arc<Mesh>>>>);

impl Meshes {
    fn all(&self) -> MutexGuard<'_, BTreeMap<String, Arc<Mesh>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` when it has none yet, and the model is broken.
    pub(super) fn of(&self, id: &str, model: Option<AssetId>, size: f32, fit: Fit) -> Option<Arc<Mesh>> {
        let (key, mut all) = (format!("{id} {size} {fit:?}"), self.all());
        if !all.contains_key(&key) {
            let Asset::Model(vertices) = &*model?.get()? else { return None };
            let model = model?.model()?;
            let refit = fit.of(&model) * Fit::Across.of(&model).inverse();
            let place = |at: Vec3| if fit == Fit::Across { at * size } else { refit.transform_point3(at) * size };
            all.insert(key.clone(), Arc::new(Mesh::new(vertices.iter().map(|it| place(it.position)).collect())?));
        }
        all.get(&key).cloned()
    }

    /// Each as the corners of its triangles.
    pub(crate) fn corners(&self) -> BTreeMap<String, Vec<Vec3>> {
        self.all().iter().map(|(key, mesh)| (key.clone(), mesh.corners().to_vec())).collect()
    }

    pub(crate) fn from_corners(all: BTreeMap<String, Vec<Vec3>>) -> Self {
        let meshes = all.into_iter().filter_map(|(key, corners)| Some((key, Arc::new(Mesh::new(corners)?))));
        Self(Arc::new(Mutex::new(meshes.collect())))
    }

    /// As many as it has now, and no longer shared.
    pub(crate) fn copy(&self) -> Self {
        Self(Arc::new(Mutex::new(self.all().clone())))
    }

    /// Whether none that both have differs.
    pub(crate) fn agree_with(&self, other: &Self) -> bool {
        let own = self.all().clone();
        let is_alike = |a: &Arc<Mesh>, b: &Arc<Mesh>| Arc::ptr_eq(a, b) || a.corners() == b.corners();
        other.all().iter().all(|(key, theirs)| own.get(key).is_none_or(|mesh| is_alike(mesh, theirs)))
    }
}
