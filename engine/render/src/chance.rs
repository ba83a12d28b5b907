//! Chance that is the same each time, for scenery and sparks.

use glam::Vec2;
use pitlane_sim::Color;

/// A number from 0 to 1 that depends only on its arguments.
pub(crate) fn noise(a: i32, b: i32) -> f32 {
    let mut x = (a as u32).wrapping_mul(0x9e37_79b1) ^ (b as u32).wrapping_mul(0x85eb_ca77) ^ 0x2545_f491;
    x = (x ^ (x >> 15)).wrapping_mul(0x2c1b_3c6d);
    x = (x ^ (x >> 13)).wrapping_mul(0x297a_2d39);
    (x >> 8) as f32 / (1 << 24) as f32
}

/// One of them, or white if there are none.
pub(crate) fn pick(colors: &[Color], luck: f32) -> Color {
    colors.get((luck * colors.len() as f32) as usize).copied().unwrap_or(Color::WHITE)
}

/// Smooth noise from 0 to 1, which repeats after `period`.
pub(crate) fn rolling(at: Vec2, period: Option<i32>) -> f32 {
    let (cell, t) = (at.floor().as_ivec2(), at - at.floor());
    let (t, wrap) = (t * t * (3.0 - 2.0 * t), |index: i32| period.map_or(index, |period| index % period));
    let row = |y: i32| noise(wrap(cell.x), wrap(y)) * (1.0 - t.x) + noise(wrap(cell.x + 1), wrap(y)) * t.x;
    row(cell.y) * (1.0 - t.y) + row(cell.y + 1) * t.y
}
