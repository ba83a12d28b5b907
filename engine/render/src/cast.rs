//! The copies of mods' models in one view, gathered so that each model is drawn once, with their poses.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use glam::Vec4;
use pitlane_assets::{Model, Name, Playing, Pose};
use pitlane_sim::{AssetId, Shape};

use crate::gpu::textures::TABLE_LIMIT;
use crate::instance::{Instance, rows};
use crate::wrapping;

/// Copies that are within a frame of each other in a clip share a pose.
const FRAME_RATE: f32 = 240.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Model(AssetId),
    /// One that has a texture.
    Shape(Shape),
}

/// With the texture that a look gives it.
pub(crate) type Key = (Source, Option<AssetId>);

#[derive(Clone)]
pub(crate) struct Batch {
    pub(crate) model: Arc<Model>,
    /// The solid copies, then the clear ones.
    pub(crate) copies: [Vec<Instance>; 2],
    /// Where the poses are that have been worked out, by clip and frame.
    known: BTreeMap<(Option<Name>, u32), usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Cast {
    pub(crate) batches: BTreeMap<Key, Batch>,
    /// For each pose: its morph weights from last to first, and then three rows for each joint.
    pub(crate) poses: Vec<Vec4>,
}

impl Cast {
    /// `None` for a model that is no longer loaded.
    pub(crate) fn batch(&mut self, key: Key) -> Option<(&mut Batch, &mut Vec<Vec4>)> {
        let batch = match self.batches.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let model = match key.0 {
                    Source::Model(id) => id.model()?,
                    Source::Shape(shape) => wrapping::model(shape),
                };
                place.insert(Batch { model, copies: Default::default(), known: BTreeMap::new() })
            }
        };
        Some((batch, &mut self.poses))
    }
}

impl Batch {
    /// Where the pose is of a clip that has run for this long. `None` when there is no room for more.
    pub(crate) fn playing(&mut self, poses: &mut Vec<Vec4>, clip: Option<Name>, seconds: f32) -> Option<usize> {
        if !self.model.is_animated() {
            return Some(0);
        }
        let rig = &self.model.rig;
        let clips = || clip.into_iter().flat_map(|name| rig.named(name));
        let seconds = match (clips().next(), clips().nth(1)) {
            (None, _) => 0.0,
            (Some(only), None) => seconds.max(0.0) % rig.clips[only].seconds.max(1e-3),
            _ => seconds,
        };
        let key = (clip, (seconds * FRAME_RATE) as u32);
        if !self.known.contains_key(&key) {
            let playing: Vec<Playing> = clips().map(|index| (index, key.1 as f32 / FRAME_RATE, 1.0)).collect();
            let Some(place) = has_room(poses).then(|| store(poses, &rig.pose(&playing))).flatten() else {
                return self.known.values().next().copied();
            };
            self.known.insert(key, place);
        }
        self.known.get(&key).copied()
    }
}

/// Past this, copies take poses that are there already, so that a frame's time is bounded.
fn has_room(poses: &[Vec4]) -> bool {
    poses.len() < TABLE_LIMIT / 8
}

/// Returns where its joints begin.
pub(crate) fn store(poses: &mut Vec<Vec4>, pose: &Pose) -> Option<usize> {
    let first = poses.len() + pose.weights.len();
    (first + pose.joints.len() * 3 <= TABLE_LIMIT).then(|| {
        poses.extend(pose.weights.iter().rev().map(|weight| Vec4::splat(*weight)));
        poses.extend(pose.joints.iter().flat_map(|joint| rows(*joint)));
        first
    })
}
