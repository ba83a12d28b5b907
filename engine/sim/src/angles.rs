//! Angles.

use std::f32::consts::{PI, TAU};

/// The same angle, between -π and π.
pub(crate) fn wrap_angle(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}
