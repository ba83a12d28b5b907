//! How loud a sound is where it is heard.

use glam::Vec3;
use kira::Decibels;
use pitlane_render::Camera;
use pitlane_sim::{BikeId, Noise};

/// A sound this far away is half as loud.
const HALF_VOLUME_METRES: f32 = 18.0;

/// Whose race is heard, and from where. On a split screen there are several, who share the speakers.
pub(crate) struct Listener {
    pub(crate) rider: BikeId,
    pub(crate) camera: Camera,
}

/// A sound as it reaches the listener.
#[derive(Debug, PartialEq)]
pub(super) struct Heard {
    pub(super) sound: Noise,
    pub(super) volume: f32,
    pub(super) pitch: f32,
    /// -1 is left, and 1 right.
    pub(super) pan: f32,
}

impl Heard {
    pub(super) fn new(sound: Noise, listener: &Camera, position: Option<Vec3>, volume: f32, pitch: f32) -> Self {
        let away = position.map_or(Vec3::ZERO, |position| position - listener.eye);
        let pan = away.normalize_or_zero().dot(listener.right()) * 0.85;
        Self { sound, volume: volume / (1.0 + (away.length() / HALF_VOLUME_METRES).powi(2)), pitch, pan }
    }
}

pub(super) fn decibels(volume: f32) -> Decibels {
    Decibels((20.0 * volume.log10()).max(Decibels::SILENCE.0))
}
