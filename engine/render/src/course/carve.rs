//! Cuts a space out of triangles. The space is given by how far outside it a point lies.

use glam::{Vec3, Vec4};

use crate::mesh::{Mesh, Vertex};

/// A triangle that reaches no further than this from its middle is cut along one straight line.
const FINE: f32 = 0.9;

/// Cuts each of the triangles from `first` on along one line, which suits a space whose side is flat beside them.
pub(super) fn trim(mesh: &mut Mesh, first: usize, outside: impl Fn(Vec3) -> f32) {
    for triangle in mesh.0.split_off(first).as_chunks().0 {
        clip(mesh, *triangle, &outside);
    }
}

/// The same for a space of any shape. Triangles that meet it are divided.
pub(super) fn carve(mesh: &mut Mesh, first: usize, outside: impl Fn(Vec3) -> f32) {
    for triangle in mesh.0.split_off(first).as_chunks().0 {
        divide(mesh, *triangle, &outside);
    }
}

/// Returns whether all of it is kept.
fn divide(mesh: &mut Mesh, triangle: [Vertex; 3], outside: &impl Fn(Vec3) -> f32) -> bool {
    let corners = triangle.map(|vertex| vertex.position);
    let middle = corners.iter().sum::<Vec3>() / 3.0;
    let radius = corners.iter().map(|corner| corner.distance(middle)).fold(0.0, f32::max);
    if radius <= FINE {
        return clip(mesh, triangle, outside);
    }
    let (away, first) = (outside(middle), mesh.0.len());
    if away < -radius {
        return false;
    } else if away < radius {
        let side = |from: usize| corners[from].distance_squared(corners[(from + 1) % 3]);
        let longest = (0..3).max_by(|a, b| side(*a).total_cmp(&side(*b))).unwrap_or(0);
        let [a, b, c] = [0, 1, 2].map(|step| triangle[(longest + step) % 3]);
        let half = between(a, b, 0.5);
        if [[a, half, c], [half, b, c]].map(|part| divide(mesh, part, outside)) != [true; 2] {
            return false;
        }
    }
    mesh.0.truncate(first);
    mesh.0.extend(triangle);
    true
}

/// Returns whether all of it is kept.
fn clip(mesh: &mut Mesh, triangle: [Vertex; 3], outside: &impl Fn(Vec3) -> f32) -> bool {
    let (away, mut outline) = (triangle.map(|vertex| outside(vertex.position).clamp(-1e3, 1e3)), Vec::new());
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        outline.extend((away[from] >= 0.0).then_some(triangle[from]));
        if (away[from] >= 0.0) != (away[to] >= 0.0) {
            outline.push(between(triangle[from], triangle[to], away[from] / (away[from] - away[to])));
        }
    }
    mesh.0.extend((2..outline.len()).flat_map(|index| [outline[0], outline[index - 1], outline[index]]));
    away.iter().all(|it| *it >= 0.0)
}

fn between(a: Vertex, b: Vertex, share: f32) -> Vertex {
    let [from, to] = [a, b].map(|vertex| Vec4::from(vertex.color.map(f32::from)));
    Vertex {
        position: a.position.lerp(b.position, share),
        normal: a.normal.lerp(b.normal, share),
        color: from.lerp(to, share).to_array().map(|channel| channel.round() as u8),
        surface: Vec4::from(a.surface).lerp(b.surface.into(), share).into(),
    }
}
