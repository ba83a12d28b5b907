//! Builds a piece of scenery from its parts.

use glam::{Affine3A, Mat3, Vec2, Vec3, vec2, vec3};
use pitlane_sim::Color;
use pitlane_sim::theme::{Form, Material, Part, Piece};

use crate::chance::{noise, pick};
use crate::mesh::{Mesh, Paint, circle, face_axes};

/// A mesh for each material that its parts have, or lack. With `is_fine`, the fine parts too.
pub(crate) fn meshes(piece: &Piece, is_fine: bool) -> Vec<(Option<&Material>, Mesh)> {
    let mut meshes: Vec<(Option<&Material>, Mesh)> = Vec::new();
    for part in piece.parts.iter().filter(|part| is_fine || !part.fine) {
        let material = part.material.as_ref();
        let index = meshes.iter().position(|(own, _)| *own == material).unwrap_or(meshes.len());
        meshes.resize_with(meshes.len().max(index + 1), || (material, Mesh::default()));
        add(&mut meshes[index].1, part);
    }
    meshes
}

/// How far it reaches from its foot: sideways, and upwards.
pub(crate) fn reach(piece: &Piece) -> Vec2 {
    let mut points: Vec<Vec3> =
        meshes(piece, true).iter().flat_map(|(_, mesh)| &mesh.0).map(|it| it.position).collect();
    points.extend(piece.model.and_then(|id| id.model()).map(|model| {
        let [low, high] = model.bounds;
        low.abs().max(high.abs()).with_z(high.z)
    }));
    points.iter().map(|at| vec2(at.truncate().length(), at.z)).fold(Vec2::splat(0.01), Vec2::max)
}

/// How far it reaches under its foot.
pub(crate) fn depth(piece: &Piece) -> f32 {
    let model = piece.model.and_then(|id| id.model()).map(|model| model.bounds[0].z);
    -meshes(piece, true).iter().map(|(_, mesh)| mesh.bounds().0.z).chain(model).fold(0.0, f32::min)
}

fn add(mesh: &mut Mesh, part: &Part) {
    let mut one = shaped(part);
    if let Some(material) = &part.material {
        cover(&mut one, material);
    }
    let seed = (part.at.dot(vec3(73.0, 179.0, 283.0)) * 10.0) as i32;
    for copy in 0..part.copies {
        let luck = |which: i32| noise(seed.wrapping_add(which), copy as i32);
        let stray = vec3(luck(1) - 0.5, luck(2) - 0.5, (luck(3) - 0.5) * 0.5) * 2.0 * part.jitter;
        let placed = Affine3A::from_translation(part.step * copy as f32 + stray)
            * Affine3A::from_rotation_z(part.turn * copy as f32)
            * Affine3A::from_translation(part.at);
        let Color([r, g, b]) = pick(&part.colors, luck(4 + part.colors.len() as i32));
        for mut vertex in one.0.iter().copied() {
            (vertex.position, vertex.normal) =
                (placed.transform_point3(vertex.position), placed.transform_vector3(vertex.normal));
            vertex.color = [r, g, b, if part.colors.is_empty() { 255 } else { 0 }];
            if part.material.is_none() {
                vertex.surface[3] = (part.bounce * 100.0).round() + 0.01 + luck(0) * 0.98;
            }
            mesh.0.push(vertex);
        }
    }
}

fn shaped(part: &Part) -> Mesh {
    let (mut mesh, paint, sides) = (Mesh::default(), Paint::fixed(0xffffff).glowing(part.glow), part.sides as usize);
    match &part.form {
        Form::Block(size) => mesh.block(Vec3::ZERO, Vec3::AXES.map(|axis| axis * *size / 2.0), paint),
        Form::Ball(size) => {
            let rings = (sides / 2).max(2);
            let ring = |at: Vec2| circle(sides).map(|out| (out * at.y.max(0.0)).extend(at.x) * *size / 2.0).collect();
            mesh.skin(&circle(rings * 2).take(rings + 1).map(ring).collect::<Vec<_>>(), paint);
        }
        Form::Rod(points) => mesh.skin(&rings(points, sides), paint),
        Form::Sheet(corners) => {
            corners[1..].windows(2).for_each(|pair| mesh.triangle([corners[0], pair[0], pair[1]], paint))
        }
        _ => {}
    }
    mesh
}

/// Each is the last one turned as little as may be, so that a bent rod does not twist. Thick ends are closed.
fn rings(points: &[(Vec3, f32)], sides: usize) -> Vec<Vec<Vec3>> {
    let last = points.len() - 1;
    let way = |from: usize, to: usize| (points[to].0 - points[from].0).normalize_or_zero();
    let (mut heading, mut frame, mut rings) =
        (Vec3::Z, Mat3::from_rotation_z(std::f32::consts::PI / sides as f32), Vec::new());
    for (index, &(centre, radius)) in points.iter().enumerate() {
        let next = (way(index.saturating_sub(1), index) + way(index, (index + 1).min(last))).normalize_or(heading);
        (frame, heading) = (Mat3::from_quat(glam::Quat::from_rotation_arc(heading, next)) * frame, next);
        let ring = |radius: f32| circle(sides).map(|out| centre + frame * out.extend(0.0) * radius).collect();
        let lid = (radius > 0.4 && centre.z > 0.0).then(|| ring(0.0));
        rings.extend(
            lid.clone().filter(|_| index == 0).into_iter().chain([ring(radius)]).chain(lid.filter(|_| index == last)),
        );
    }
    rings
}

/// Gives each corner its place on the tile, which starts at the top left as seen from outside.
fn cover(mesh: &mut Mesh, material: &Material) {
    let (low, high) = mesh.bounds();
    for triangle in mesh.0.chunks_mut(3) {
        // A flat part is seen from the front, the left or above.
        let from_centre = triangle[0].position - low.midpoint(high) + vec3(1e-3, 1e-4, 1e-5);
        let [right, down] = face_axes(triangle[0].normal * triangle[0].normal.dot(from_centre).signum());
        let first = |axis: Vec3| (low * axis).min(high * axis).element_sum();
        for vertex in triangle {
            let place = vec2(vertex.position.dot(right) - first(right), vertex.position.dot(down) - first(down))
                / material.size;
            vertex.surface = [place.x, vertex.surface[1], material.gloss, place.y];
        }
    }
}
