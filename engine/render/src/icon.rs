//! Draws a model as a small picture for the HUD, so that every look has an icon without any art.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};
use pitlane_sim::{Asset, Color, Icon, Shape};

use crate::mesh::Vertex;
use crate::shapes::{model, of_asset};

const OVERSAMPLE: usize = 3;

/// A square of premultiplied RGBA pixels.
pub fn icon(icon: Icon, color: Color, size: usize) -> Vec<u8> {
    match icon {
        Icon::Shape(shape) => portrait(&model(shape).0, viewpoint(shape), color, size),
        Icon::Asset(id) => match id.get().as_deref() {
            Some(Asset::Picture { size: own, rgba }) => fitted(*own, rgba, size),
            _ => portrait(&of_asset(id).0, viewpoint(Shape::Bike), color, size),
        },
    }
}

/// A picture in its own colours, scaled to fit the square.
fn fitted([width, height]: [usize; 2], rgba: &[u8], size: usize) -> Vec<u8> {
    let (own, fine) = (Vec2::new(width as f32, height as f32), size * OVERSAMPLE);
    reduce(size, |index| {
        let at = (Vec2::new((index % fine) as f32, (index / fine) as f32) + 0.5) / fine as f32 - 0.5;
        let at = at * own.max_element() + own / 2.0;
        let inside = at.cmpge(Vec2::ZERO).all() && at.cmplt(own).all();
        let texel = inside.then(|| {
            Vec4::from_array(std::array::from_fn(|i| f32::from(rgba[(at.y as usize * width + at.x as usize) * 4 + i])))
                / 255.0
        });
        texel.map_or(Vec4::ZERO, |texel| (texel.truncate() * texel.w).extend(texel.w))
    })
}

/// Averages the samples of an oversampled square into pixels.
fn reduce(size: usize, sample: impl Fn(usize) -> Vec4) -> Vec<u8> {
    let fine = size * OVERSAMPLE;
    let pixel = |index: usize| {
        let corner = index / size * OVERSAMPLE * fine + index % size * OVERSAMPLE;
        let sum: Vec4 =
            (0..OVERSAMPLE * OVERSAMPLE).map(|i| sample(corner + i / OVERSAMPLE * fine + i % OVERSAMPLE)).sum();
        (sum * 255.0 / (OVERSAMPLE * OVERSAMPLE) as f32).to_array().map(|channel| channel as u8)
    };
    (0..size * size).flat_map(pixel).collect()
}

fn portrait(mesh: &[Vertex], view: Mat3, color: Color, size: usize) -> Vec<u8> {
    let fine = size * OVERSAMPLE;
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
    reduce(size, |index| if samples[index].0 > f32::MIN { samples[index].1.extend(1.0) } else { Vec4::ZERO })
}

/// Turns a model so that its best side faces +X.
fn viewpoint(shape: Shape) -> Mat3 {
    match shape {
        Shape::Star
        | Shape::Heart
        | Shape::Lightning
        | Shape::Crest
        | Shape::Chevrons
        | Shape::Ring
        | Shape::Coin
        | Shape::Cog => Mat3::IDENTITY,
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
