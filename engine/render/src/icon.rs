//! Draws a model as a small picture for the HUD, so that every look has an icon without any art.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};
use pitlane_assets::{Alpha, Model, Slot};
use pitlane_sim::{Asset, Color, Icon, Shape};

use crate::instance::rgb;
use crate::shapes;

const OVERSAMPLE: usize = 3;

/// A square of premultiplied RGBA pixels.
pub fn icon(icon: Icon, color: Color, size: usize) -> Vec<u8> {
    match icon {
        Icon::Shape(shape) => of_shape(shape, rgb(color), size),
        Icon::Asset(id) => match (id.get().as_deref(), id.model()) {
            (Some(Asset::Picture { size: own, rgba }), _) => fitted(*own, rgba, size),
            (_, model) => of_model(&model.unwrap_or_default(), rgb(color), size),
        },
    }
}

fn of_shape(shape: Shape, color: Vec3, size: usize) -> Vec<u8> {
    let mesh = shapes::model(shape).0;
    let corners: Vec<_> = mesh.iter().map(|vertex| (vertex.position, vertex.normal)).collect();
    portrait(&corners, viewpoint(shape), size, |triangle, _| {
        let [r, g, b, tint] = mesh[triangle * 3].color.map(|channel| f32::from(channel) / 255.0);
        Some(Vec3::new(r, g, b) * Vec3::ONE.lerp(color, tint))
    })
}

/// In radians: something long is shown from the side, and anything else from nearer its front.
pub(crate) fn best_turn(model: &Model) -> f32 {
    if model.size().x > model.size().y * 1.3 { -1.1 } else { -0.4 }
}

/// At rest. The colour is for its livery, if it has one.
fn of_model(model: &Model, color: Vec3, size: usize) -> Vec<u8> {
    let (rest, mut corners, mut triangles) = (model.rig.pose(&[]), Vec::new(), Vec::new());
    for part in &model.parts {
        let posed = model.posed(part, &rest);
        corners.extend(part.indices.iter().map(|index| &posed[*index as usize]).map(|it| (it.position, it.normal)));
        let tint = if model.takes_livery(&part.material) { color } else { Vec3::ONE };
        triangles.extend(part.indices.chunks(3).map(|indices| (part, indices, tint)));
    }
    // A portrait has +Y on its left, where the world has it on the right.
    let view = Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0))
        * Mat3::from_rotation_y(0.25)
        * Mat3::from_rotation_z(-best_turn(model));
    portrait(&corners, view, size, |triangle, shares| {
        let (part, indices, tint) = triangles[triangle];
        let (material, each) = (&part.material, || (0..3).map(|at| (&part.corners[indices[at] as usize], shares[at])));
        let places = [0, 1].map(|set| each().map(|(corner, share)| corner.places[set] * share).sum());
        let own: Vec4 = each().map(|(corner, share)| Vec4::from(corner.color.map(f32::from)) * share / 255.0).sum();
        let paint =
            material.color * material.sample(Slot::Color, places) * (own.truncate() * own.truncate()).extend(own.w);
        let light = paint.truncate() + material.emissive * material.sample(Slot::Emissive, places).truncate();
        let least = match material.alpha {
            Alpha::Mask(cutoff) => cutoff,
            Alpha::Blend => 0.1,
            _ => 0.0,
        };
        (paint.w >= least).then(|| light.map(f32::sqrt) * tint)
    })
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

/// `mesh` has a position and a normal for each corner. `paint` gives a triangle's colour at shares of its corners.
fn portrait(mesh: &[(Vec3, Vec3)], view: Mat3, size: usize, paint: impl Fn(usize, Vec3) -> Option<Vec3>) -> Vec<u8> {
    let fine = size * OVERSAMPLE;
    let points: Vec<Vec3> = mesh.iter().map(|vertex| view * vertex.0).collect();
    let (low, high) = points.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), p| (low.min(p.yz()), high.max(p.yz())));
    let scale = fine as f32 * 0.96 / (high - low).max_element();
    let on_screen = |p: Vec3| (low.midpoint(high) - p.yz()) * scale + fine as f32 / 2.0;

    let mut samples = vec![(f32::MIN, Vec3::ZERO); fine * fine];
    for (triangle, (vertices, corners)) in mesh.chunks(3).zip(points.chunks(3)).enumerate() {
        let [a, b, c] = [0, 1, 2].map(|i| on_screen(corners[i]));
        let area = (b - a).perp_dot(c - a);
        let (from, to) =
            (a.min(b).min(c).as_uvec2(), a.max(b).max(c).as_uvec2().min(glam::UVec2::splat(fine as u32 - 1)));
        let flat = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
        for (x, y) in (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| (x, y))) {
            let p = Vec2::new(x as f32, y as f32) + 0.5;
            let weights = Vec3::new((c - b).perp_dot(p - b), (a - c).perp_dot(p - c), (b - a).perp_dot(p - a)) / area;
            let depth = weights.dot(Vec3::new(corners[0].x, corners[1].x, corners[2].x));
            let sample = &mut samples[y as usize * fine + x as usize];
            if weights.cmpge(Vec3::ZERO).all()
                && depth > sample.0
                && let Some(paint) = paint(triangle, weights)
            {
                let normal = (view * (0..3).map(|i| vertices[i].1 * weights[i]).sum::<Vec3>()).normalize_or(flat);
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
