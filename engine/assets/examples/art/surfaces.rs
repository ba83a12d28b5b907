//! The textures of the stock surfaces. Each repeats both ways, and is pale, since its look's colour multiplies it.

use glam::{Vec2, Vec3, vec2, vec3};
use image::ImageFormat;

use crate::orbit::{luck, picture};

pub(crate) fn files() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("textures/ice.jpg", picture([384; 2], ImageFormat::Jpeg, ice)),
        ("textures/dirt.jpg", picture([384; 2], ImageFormat::Jpeg, dirt)),
        ("textures/boost.png", picture([128; 2], ImageFormat::Png, boost)),
    ]
}

fn cell_luck(cell: Vec2, cells: Vec2, which: f32) -> f32 {
    luck(cell.rem_euclid(cells).extend(which + cells.x * 8.0))
}

/// Smooth noise from 0 to 1, with this many swells each way.
fn rolling(place: Vec2, cells: Vec2) -> f32 {
    let (cell, t) = ((place * cells).floor(), (place * cells).fract_gl().map(|t| t * t * (3.0 - 2.0 * t)));
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
    corners
        .map(|corner| cell_luck(cell + corner, cells, 0.0) * (1.0 - (corner - t).abs()).element_product())
        .iter()
        .sum()
}

/// Of a scattered point in each cell: the way from the nearest, how much further off the next is, and the nearest's luck.
fn scattered(place: Vec2, count: f32) -> (Vec2, f32, f32) {
    let (at, cells) = (place * count, Vec2::splat(count));
    let mut points: Vec<(Vec2, f32)> = (0..9)
        .map(|index| at.floor() + vec2((index % 3) as f32, (index / 3) as f32) - 1.0)
        .map(|cell| (cell, [1.0, 2.0, 3.0].map(|which| cell_luck(cell, cells, which))))
        .map(|(cell, [x, y, own])| (at - cell - vec2(x, y) * 0.8 - 0.1, own))
        .collect();
    points.sort_by(|a, b| a.0.length().total_cmp(&b.0.length()));
    (points[0].0, points[1].0.length() - points[0].0.length(), points[0].1)
}

/// Plates of different depths between white cracks, with frost and scratches.
fn ice(place: Vec2) -> Vec3 {
    let bent = place + (vec2(rolling(place, Vec2::splat(13.0)), rolling(place, Vec2::splat(14.0))) - 0.5) * 0.02;
    let ((_, crack, plate), (_, craze, _)) = (scattered(bent, 4.0), scattered(bent, 11.0));
    let frost = rolling(place, Vec2::splat(3.0)) * 0.6 + rolling(place, Vec2::splat(17.0)) * 0.25;
    let scratches = (rolling(place, vec2(120.0, 3.0)) - 0.7).max(0.0);
    let near = |distance: f32| (1.0 - distance).max(0.0);
    let white = near(crack * 30.0) + near(crack * 5.0) * 0.25 + near(craze * 18.0) * 0.35 * frost;
    vec3(0.5, 0.76, 0.92).lerp(Vec3::ONE, (plate * 0.3 + frost * 0.5 + scratches * 0.6 + white - 0.1).clamp(0.0, 1.0))
}

/// Ruts along the road, damp patches, grit and stones.
fn dirt(place: Vec2) -> Vec3 {
    let sway = vec2(rolling(place, vec2(3.0, 2.0)) * 0.05, 0.0);
    let ruts = rolling(place + sway, vec2(16.0, 1.0)) * 0.24 + rolling(place + sway, vec2(56.0, 4.0)) * 0.1;
    let patches = rolling(place, Vec2::splat(5.0)) * 0.16 + rolling(place, Vec2::splat(23.0)) * 0.1;
    let earth = Vec3::splat(0.42 + ruts + patches + rolling(place, Vec2::splat(170.0)) * 0.14);
    let (away, _, own) = scattered(place, 26.0);
    match away.length() / ((own - 0.55) * 0.6).max(1e-3) {
        ..1.0 => vec3(0.8, 0.9, 1.0) * (0.9 - away.y),
        ..1.5 => earth * 0.72,
        _ => earth,
    }
}

/// A chevron that points to the top and fades behind, in a lane between two lines.
fn boost(place: Vec2) -> Vec3 {
    let out = (place.x - 0.5).abs();
    let behind = (place.y - out * 1.3).rem_euclid(1.0);
    let step = |x: f32| (x * 100.0).clamp(0.0, 1.0);
    let chevron = step(behind) * (step(0.34 - behind) * 0.6 + (1.0 - behind).powi(2) * 0.4) * step(0.36 - out);
    vec3(0.1, 0.17, 0.32).lerp(vec3(chevron, 1.0, 1.0), chevron.max(step(out - 0.475) * 0.7))
}
