//! The built-in shapes as models that a texture can be wrapped round.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, vec2};
use pitlane_assets::{Corner, Model, Part};
use pitlane_sim::Shape;

use crate::mesh::{Mesh, Paint, Vertex, face_axes};
use crate::shapes;

pub(crate) fn model(shape: Shape) -> Arc<Model> {
    static MODELS: [OnceLock<Arc<Model>>; Shape::ALL.len()] = [const { OnceLock::new() }; Shape::ALL.len()];
    MODELS[shape as usize].get_or_init(|| Arc::new(wrapped(shape))).clone()
}

fn wrapped(shape: Shape) -> Model {
    let mut mesh = Mesh::default();
    match shape {
        Shape::Box => mesh.block(Vec3::ZERO, Vec3::AXES.map(|axis| axis * 0.5), Paint::TINT),
        Shape::Sphere => mesh.ball(Vec3::ZERO, 0.5, 16, Paint::TINT),
        _ => mesh = shapes::model(shape),
    }
    let (mut model, mut part) = (Model::default(), Part::default());
    let extent = mesh.0.iter().map(|vertex| vertex.position.abs().max_element() * 2.0).fold(0.0, f32::max);
    for triangle in mesh.0.chunks(3) {
        let middle = triangle.iter().map(|vertex| vertex.position).sum::<Vec3>() / 3.0;
        let face = (triangle[1].position - triangle[0].position).cross(triangle[2].position - triangle[0].position);
        let outwards = if face.dot(middle) < 0.0 { -face } else { face };
        let is_round = shape == Shape::Sphere || (shape == Shape::Cylinder && triangle[0].normal.z.abs() < 0.5);
        let corner = |vertex: &Vertex| {
            let (mut corner, at) = (Corner::default(), vertex.position / extent);
            corner.places[0] = if is_round { round(at, middle, shape) } else { flat(at, outwards) };
            (corner.position, corner.normal) = (vertex.position, vertex.normal * vertex.normal.dot(face).signum());
            corner.color = [vertex.color[0], vertex.color[1], vertex.color[2], 255];
            corner
        };
        part.corners.extend(triangle.iter().map(corner));
    }
    (part.indices, part.material.roughness) = ((0..part.corners.len() as u32).collect(), 0.7);
    model.parts.push(part);
    model
}

/// Once round, with the picture's middle at the front.
fn round(at: Vec3, middle: Vec3, shape: Shape) -> Vec2 {
    let from_middle = if at.truncate().length() > 1e-4 { middle.truncate().angle_to(at.truncate()) } else { 0.0 };
    let down = if shape == Shape::Sphere { (at.z * 2.0).clamp(-1.0, 1.0).acos() / PI } else { 0.5 - at.z };
    vec2(0.5 + (middle.truncate().to_angle() + from_middle) / TAU, down)
}

/// The whole picture from each of the six sides.
fn flat(at: Vec3, outwards: Vec3) -> Vec2 {
    let axis = Vec3::AXES[outwards.abs().max_position()];
    let [right, down] = face_axes(axis * outwards.dot(axis).signum());
    vec2(at.dot(right), at.dot(down)) + 0.5
}
