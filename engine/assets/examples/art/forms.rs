//! Simple forms, as lists of triangles.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use crate::glb::Corner;

/// The point of a ball at a place on its picture, with Y up.
pub(crate) fn on_ball(place: Vec2) -> Vec3 {
    let (round, down) = (Vec2::from_angle(place.x * TAU), Vec2::from_angle(place.y * PI));
    vec3(-round.y * down.y, down.x, -round.x * down.y)
}

/// A surface from where each place on its picture lies.
pub(crate) fn surface([columns, rows]: [u32; 2], at: impl Fn(Vec2) -> Vec3) -> Vec<Corner> {
    let corner = |x: u32, y: u32| {
        let place = vec2(x as f32 / columns as f32, y as f32 / rows as f32);
        let near = place.with_y(place.y.clamp(0.01, 0.99));
        let slope = |step: Vec2| at(near + step * 0.005) - at(near - step * 0.005);
        (at(place), slope(Vec2::Y).cross(slope(Vec2::X)).normalize_or(Vec3::Y), place)
    };
    let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
    cells
        .flat_map(|(x, y)| [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].map(|(u, v)| corner(x + u, y + v)))
        .collect()
}

pub(crate) fn blob(centre: Vec3, radii: Vec3) -> Vec<Corner> {
    surface([10, 6], |place| centre + on_ball(place) * radii)
}

/// Round the Z axis.
pub(crate) fn hoop(radius: f32, thickness: f32, pieces: [u32; 2]) -> Vec<Corner> {
    surface(pieces, |place| {
        let (round, tube) = (Vec2::from_angle(place.x * TAU), Vec2::from_angle(-place.y * TAU) * thickness);
        (round * (radius + tube.x)).extend(tube.y)
    })
}

/// Its radius goes from the first to the second, and its ends are closed.
pub(crate) fn rod(from: Vec3, to: Vec3, [first, last]: [f32; 2]) -> Vec<Corner> {
    let (turn, rings) = (
        Quat::from_rotation_arc(Vec3::NEG_Y, (to - from).normalize()),
        [(from, 0.0), (from, first), (to, last), (to, 0.0)],
    );
    surface([6, 3], |place| {
        let (ring, out) = ((place.y * 3.0).min(2.999), turn * on_ball(place.with_y(0.5)));
        let [near, far] = [0, 1].map(|step| rings[ring as usize + step]).map(|(centre, radius)| centre + out * radius);
        near.lerp(far, ring.fract())
    })
}

/// A box, by half of each side.
pub(crate) fn block(centre: Vec3, half: Vec3) -> Vec<Corner> {
    let face = |normal: Vec3| {
        let across = vec3(normal.y, normal.z, normal.x).abs();
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        corners.map(|(u, v)| (centre + (normal + across * u + normal.cross(across) * v) * half, normal, vec2(u, v)))
    };
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).flat_map(face).collect()
}
