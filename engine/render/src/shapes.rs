//! The built-in models.

use glam::{Vec2, Vec3, vec2, vec3};
use pitlane_sim::Shape;

use crate::bikes;
use crate::mesh::{Mesh, Paint, circle};

const TINT: Paint = Paint::TINT;
const DARK: Paint = Paint::fixed(0x23283a);
const STEEL: Paint = Paint::fixed(0xb9c2d0);
const HOT: Paint = Paint::fixed(0xffc070).glowing(1.0);

pub(crate) fn model(shape: Shape) -> Mesh {
    let mut mesh = Mesh::default();
    let origin = Vec3::ZERO;
    match shape {
        Shape::Box => framed_box(&mut mesh),
        Shape::Sphere => mesh.ball(origin, 0.5, 8, TINT),
        Shape::Cylinder => mesh.lathe(origin, Vec3::Z, &[(-0.5, 0.0), (-0.5, 0.36), (0.5, 0.36), (0.5, 0.0)], 16, TINT),
        Shape::Cone => mesh.lathe(origin, Vec3::X, &[(-0.5, 0.0), (-0.5, 0.4), (0.5, 0.0)], 16, TINT),
        Shape::Disc => mesh.lathe(origin, Vec3::Z, &[(0.0, 0.5), (0.012, 0.48), (0.012, 0.0)], 28, TINT),
        Shape::Ring => {
            mesh.lathe(
                origin,
                Vec3::X,
                &[(0.0, 0.5), (0.015, 0.475), (0.0, 0.45), (-0.015, 0.475), (0.0, 0.5)],
                40,
                TINT,
            );
        }
        Shape::Capsule => {
            let profile = [(-0.5, 0.0), (-0.43, 0.17), (-0.25, 0.26), (0.25, 0.26), (0.43, 0.17), (0.5, 0.0)];
            mesh.lathe(origin, Vec3::X, &profile, 12, TINT);
        }
        Shape::Gem => {
            let ring = |z: f32, radius: f32| circle(6).map(|p| (p * radius).extend(z)).collect();
            mesh.skin(&[ring(-0.5, 0.0), ring(0.15, 0.48), ring(0.42, 0.28), ring(0.42, 0.0)], TINT);
        }
        Shape::Star => {
            let point = |(i, p): (usize, Vec2)| p.perp() * if i % 2 == 0 { 0.55 } else { 0.24 };
            mesh.emblem(Vec2::ZERO, &circle(10).enumerate().map(point).collect::<Vec<_>>(), TINT);
        }
        Shape::Heart => {
            let half = [
                (0.0, 0.24),
                (0.1, 0.39),
                (0.26, 0.45),
                (0.42, 0.38),
                (0.5, 0.2),
                (0.44, -0.02),
                (0.24, -0.26),
                (0.0, -0.48),
            ];
            mesh.emblem(Vec2::ZERO, &mirrored(&half), TINT);
        }
        Shape::Crest => {
            let half = [(0.0, 0.5), (0.2, 0.41), (0.42, 0.38), (0.42, 0.0), (0.34, -0.22), (0.18, -0.4), (0.0, -0.52)];
            mesh.emblem(Vec2::ZERO, &mirrored(&half), TINT);
            mesh.block(origin, [Vec3::X * 0.14, Vec3::Y * 0.035, Vec3::Z * 0.27], Paint::fixed(0xffffff).glowing(0.5));
            mesh.block(
                Vec3::Z * 0.08,
                [Vec3::X * 0.139, Vec3::Y * 0.2, Vec3::Z * 0.035],
                Paint::fixed(0xffffff).glowing(0.5),
            );
        }
        Shape::Lightning => {
            let outline = [(0.2, 0.56), (0.07, 0.12), (0.36, 0.12), (-0.2, -0.56), (-0.07, -0.12), (-0.36, -0.12)];
            mesh.emblem(Vec2::ZERO, &outline.map(Vec2::from), TINT);
        }
        Shape::Chevrons => {
            for z in [-0.24, 0.18] {
                let outline = mirrored(&[(0.0, z + 0.32), (0.46, z - 0.02), (0.46, z - 0.28), (0.0, z + 0.04)]);
                mesh.emblem(vec2(0.0, z + 0.17), &outline, TINT);
            }
        }
        Shape::Rocket => rocket(&mut mesh),
        Shape::Spikes => {
            mesh.ball(origin, 0.33, 6, TINT);
            let diagonals = (0..8).map(|i| vec3((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) - 0.5);
            for direction in diagonals.chain(Vec3::AXES).chain(Vec3::AXES.map(|axis| -axis)).map(Vec3::normalize) {
                mesh.rod(direction * 0.28, direction * 0.56, [0.085, 0.0], 5, STEEL);
            }
        }
        Shape::Canister => {
            let profile = [(-0.48, 0.0), (-0.44, 0.2), (-0.25, 0.35), (0.02, 0.36), (0.22, 0.24), (0.28, 0.0)];
            mesh.lathe(origin, Vec3::Z, &profile, 10, TINT);
            mesh.lathe(origin, Vec3::Z, &[(-0.16, 0.36), (-0.16, 0.38), (-0.08, 0.38), (-0.08, 0.36)], 10, DARK);
            mesh.rod(Vec3::Z * 0.22, Vec3::Z * 0.46, [0.12, 0.1], 6, STEEL);
            mesh.rod(Vec3::Z * 0.44, vec3(0.0, 0.3, 0.34), [0.05, 0.045], 4, STEEL);
            mesh.rod(vec3(0.0, 0.3, 0.34), vec3(0.0, 0.46, -0.12), [0.045, 0.03], 4, STEEL);
        }
        Shape::Coin => {
            let profile = [
                (-0.04, 0.0),
                (-0.04, 0.36),
                (-0.08, 0.4),
                (-0.08, 0.5),
                (0.08, 0.5),
                (0.08, 0.4),
                (0.04, 0.36),
                (0.04, 0.0),
            ];
            mesh.lathe(origin, Vec3::X, &profile, 14, TINT);
            mesh.block(origin, [Vec3::X * 0.07, Vec3::Y * 0.06, Vec3::Z * 0.22], TINT.shaded(0.75));
        }
        Shape::Cog => {
            mesh.lathe(
                origin,
                Vec3::X,
                &[(-0.1, 0.15), (-0.1, 0.36), (0.1, 0.36), (0.1, 0.15), (-0.1, 0.15)],
                16,
                TINT,
            );
            for out in circle(8).map(|p| vec3(0.0, p.x, p.y)) {
                mesh.block(out * 0.41, [Vec3::X * 0.09, out * 0.09, out.cross(Vec3::X) * 0.075], TINT);
            }
        }
        Shape::Streak => mesh.lathe(origin, Vec3::X, &[(-0.5, 0.0), (0.36, 0.05), (0.5, 0.0)], 6, TINT.glowing(1.0)),
        Shape::Bubble => bubble(&mut mesh),
        Shape::Flame => {
            let profile = [(-0.5, 0.0), (0.1, 0.11), (0.38, 0.14), (0.5, 0.07)];
            mesh.lathe(origin, Vec3::X, &profile, 10, TINT.glowing(1.0));
            mesh.0.iter_mut().for_each(|vertex| vertex.surface[0] = vertex.position.x + 0.55);
        }
        Shape::Bike | Shape::LightBike | Shape::TwinBike | Shape::HeavyBike => bikes::build(&mut mesh, shape),
    }
    mesh
}

/// An outline from its right half, which starts and ends on the middle line.
fn mirrored(half: &[(f32, f32)]) -> Vec<Vec2> {
    let left = half[1..half.len() - 1].iter().rev().map(|(x, y)| vec2(-x, *y));
    half.iter().copied().map(Vec2::from).chain(left).collect()
}

/// The frame stays solid however clear the faces are.
fn framed_box(mesh: &mut Mesh) {
    mesh.block(Vec3::ZERO, Vec3::AXES.map(|axis| axis * 0.48), TINT);
    for i in 0..3 {
        let [along, u, v] = [0, 1, 2].map(|step| Vec3::AXES[(i + step) % 3]);
        for corner in [u + v, u - v, v - u, -u - v] {
            mesh.block(corner * 0.47, [along * 0.5, u * 0.032, v * 0.032], TINT.glowing(0.5).opacity(20.0));
        }
    }
}

fn rocket(mesh: &mut Mesh) {
    mesh.lathe(Vec3::ZERO, Vec3::X, &[(-0.42, 0.1), (-0.3, 0.14), (0.24, 0.14)], 10, TINT);
    mesh.lathe(Vec3::ZERO, Vec3::X, &[(0.24, 0.14), (0.42, 0.09), (0.58, 0.0)], 10, Paint::fixed(0xe8403a));
    mesh.lathe(Vec3::ZERO, Vec3::X, &[(-0.52, 0.0), (-0.42, 0.1)], 10, HOT);
    for out in circle(4).map(|p| vec3(0.0, p.x, p.y)) {
        let at = |x: f32, radius: f32| Vec3::X * x + out * radius;
        mesh.quad([at(-0.1, 0.13), at(-0.38, 0.32), at(-0.52, 0.32), at(-0.4, 0.1)], Paint::fixed(0xe8403a));
    }
}

/// A geodesic ball.
fn bubble(mesh: &mut Mesh) {
    let split = |[a, b, c]: [Vec3; 3]| {
        let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
        [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
    };
    let sign = |i: usize, bit: usize| if i >> bit & 1 == 0 { 1.0 } else { -1.0 };
    let octants = (0..8).map(|i| [0, 1, 2].map(|axis| Vec3::AXES[axis] * sign(i, axis)));
    for (index, face) in octants.flat_map(split).flat_map(split).enumerate() {
        mesh.triangle(face.map(|corner| corner * 0.5), TINT.opacity(0.6 + 0.7 * crate::chance::noise(index as i32, 0)));
    }
}
