//! The looks of a road's surfaces on the adapter.

use glam::{Affine3A, Quat, Vec3};
use pitlane_sim::Asset;
use pitlane_sim::theme::Coat;

use crate::instance::Instance;

/// In m/s.
const FLOW: f32 = 14.0;

/// Its size and its pixels. One without a texture is white.
pub(super) fn with_picture<T>(coat: &Coat, then: impl FnOnce([usize; 2], &[u8]) -> T) -> T {
    match coat.texture.and_then(|id| id.get()).as_deref() {
        Some(Asset::Picture { size, rgba }) => then(*size, rgba),
        _ => then([1, 1], &[255; 4]),
    }
}

/// Its transform takes an offset and a distance to a place on the texture, whose top lies ahead.
pub(super) fn instance(coat: &Coat, time: f32) -> Instance {
    let scale = coat.size.max(0.01).recip();
    let shift = Vec3::new(0.5, if coat.flows { (time * FLOW * scale).fract() } else { 0.0 }, 0.0);
    let tile_from_road =
        Affine3A::from_scale_rotation_translation(Vec3::new(scale, -scale, 1.0), Quat::IDENTITY, shift);
    Instance::new(tile_from_road, coat.color, coat.opacity, coat.glow)
}
