//! Angles.

use std::f32::consts::{PI, TAU};

/// The same angle, between -π and π.
pub(crate) fn wrap_angle(angle: f32) -> f32 {
    let turned = angle + PI;
    // The remainder is a slow call, and mostly changes nothing.
    (if (0.0..TAU).contains(&turned) { turned } else { turned.rem_euclid(TAU) }) - PI
}
