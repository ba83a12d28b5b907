//! Draws a model as a small picture for the HUD, so that every look has an icon without any art.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use pitlane_sim::{Color, Shape};

use crate::shapes::model;

const OVERSAMPLE: usize = 3;

/// A square of premultiplied RGBA pixels.
pub fn icon(shape: Shape, color: Color, size: usize) -> Vec<u8> {
    let fine = size * OVERSAMPLE;
    let view = viewpoint(shape);
    let mesh = model(shape).0;
    let points: Vec<Vec3> = mesh.iter().map(|vertex| view * vertex.position).collect();
    let (low, high) = points.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), p| (low.min(p.yz()), high.max(p.yz())));
    let scale = fine as f32 * 0.96 / (high - low).max_element();
    let on_screen = |p: Vec3| (low.midpoint(high) - p.yz()) * scale + fine as f32 / 2.0;

    let mut samples = vec![(f32::MIN, Vec3::ZERO); fine * fine];
    for (vertices, corners) in mesh.chunks(3).zip(points.chunks(3)) {
        let [a, b, c] = [0, 1, 2].map(|i| on_screen(corners[i]));
        let area = (b - a).perp_dot(c - a);
        let (from, to) =
            (a.min(b).min(c).as_uvec2(), a.max(b).max(c).as_uvec2().min(glam::UVec2::splat(fine as u32 - 1)));
        let [r, g, blue, tint] = vertices[0].color.map(|channel| f32::from(channel) / 255.0);
        let paint = Vec3::new(r, g, blue) * Vec3::ONE.lerp(Vec3::from(color.0.map(f32::from)) / 255.0, tint);
        for (x, y) in (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| (x, y))) {
            let p = Vec2::new(x as f32, y as f32) + 0.5;
            let weights = Vec3::new((c - b).perp_dot(p - b), (a - c).perp_dot(p - c), (b - a).perp_dot(p - a)) / area;
            let depth = weights.dot(Vec3::new(corners[0].x, corners[1].x, corners[2].x));
            let sample = &mut samples[y as usize * fine + x as usize];
            if weights.cmpge(Vec3::ZERO).all() && depth > sample.0 {
                let normal = view * (0..3).map(|i| vertices[i].normal * weights[i]).sum::<Vec3>();
                let light = (normal * normal.x.signum()).dot(Vec3::new(0.7, 0.35, 0.62)).max(0.0);
                *sample = (depth, (paint * (0.55 + 0.6 * light) + 0.06).min(Vec3::ONE));
            }
        }
    }
    let pixel = |index: usize| {
        let corner = index / size * OVERSAMPLE * fine + index % size * OVERSAMPLE;
        let block = (0..OVERSAMPLE * OVERSAMPLE).map(|i| samples[corner + i / OVERSAMPLE * fine + i % OVERSAMPLE]);
        let sum: glam::Vec4 = block.filter(|(depth, _)| *depth > f32::MIN).map(|(_, rgb)| rgb.extend(1.0)).sum();
        (sum * 255.0 / (OVERSAMPLE * OVERSAMPLE) as f32).to_array().map(|channel| channel as u8)
    };
    (0..size * size).flat_map(pixel).collect()
}

/// Turns a model so that its best side faces +X.
fn viewpoint(shape: Shape) -> Mat3 {
    match shape {
        Shape::Star | Shape::Heart | Shape::Lightning | Shape::Crest | Shape::Chevrons | Shape::Ring => Mat3::IDENTITY,
        Shape::Rocket | Shape::Cone | Shape::Capsule | Shape::Streak | Shape::Flame => {
            Mat3::from_rotation_x(-0.8) * Mat3::from_rotation_z(-1.5)
        }
        Shape::Bike | Shape::LightBike | Shape::TwinBike | Shape::HeavyBike => {
            Mat3::from_rotation_y(0.3) * Mat3::from_rotation_z(-1.1)
        }
        Shape::Disc => Mat3::from_rotation_y(0.7),
        _ => Mat3::from_rotation_y(0.35) * Mat3::from_rotation_z(0.5),
    }
}
