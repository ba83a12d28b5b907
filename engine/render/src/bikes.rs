//! The bike models: a hull with a rider, and a different set of engines for each build.

use glam::{Vec3, vec3};
use pitlane_sim::Shape;

use crate::mesh::{Mesh, Paint};

const TINT: Paint = Paint::TINT;
const FRAME: Paint = Paint::fixed(0x2a3042);
const SUIT: Paint = Paint::fixed(0x4a5476);
const WHITE: Paint = Paint::fixed(0xeef2f8);
const LIGHT: Paint = Paint::fixed(0xbff4ff).glowing(1.0);

/// Where the main jet leaves, in the model.
pub(crate) const EXHAUST: Vec3 = vec3(-1.42, 0.0, -0.12);

pub(crate) fn build(mesh: &mut Mesh, shape: Shape) {
    // How wide the body is, how far its nose reaches, and the side, size and length of its engine pods.
    let (girth, nose, side, pod, reach) = match shape {
        Shape::LightBike => (0.8, 1.95, 0.42, 0.1, -0.4),
        Shape::TwinBike => (0.95, 1.25, 0.62, 0.19, 1.7),
        Shape::HeavyBike => (1.45, 1.45, 0.72, 0.28, 0.6),
        _ => (1.0, 1.65, 0.52, 0.17, 0.1),
    };
    let body = [
        [-1.25, -0.08, 0.2, 0.17],
        [-0.8, -0.1, 0.3, 0.24],
        [-0.1, -0.2, 0.27, 0.17],
        [0.5, -0.08, 0.34, 0.28],
        [nose, -0.28, 0.07, 0.05],
    ];
    mesh.hull(0.0, &body.map(|[x, z, width, height]| [x, z, width * girth, height]), TINT);
    mesh.hull(0.0, &[[-1.1, -0.34, 0.2, 0.08], [0.0, -0.4, 0.3 * girth, 0.12], [1.0, -0.36, 0.12, 0.05]], FRAME);
    mesh.hull(0.0, &[[0.38, 0.26, 0.2, 0.14], [0.62, 0.2, 0.17, 0.1], [1.05, 0.0, 0.04, 0.02]], Paint::fixed(0x10202e));
    mesh.hull(0.0, &[[-1.3, 0.16, 0.07, 0.03], [-0.75, 0.14, 0.12, 0.04]], WHITE);
    jet(mesh, EXHAUST, 0.19);
    for y in [-side, side] {
        let stations = [
            [-1.3, -0.26, pod * 0.9, pod * 0.9],
            [-0.8, -0.26, pod * 1.15, pod * 1.1],
            [reach, -0.3, pod * 0.3, pod * 0.3],
        ];
        mesh.hull(y, &stations, WHITE);
        jet(mesh, vec3(-1.4, y, -0.26), pod * 0.8);
        mesh.block(vec3(-0.75, y / 2.0, -0.24), [Vec3::X * 0.3, Vec3::Y * y / 2.0, Vec3::Z * 0.04], FRAME);
        let out = y.signum();
        let (root, tip) = (vec3(-0.6, y, -0.26 + pod), vec3(-1.3, y + out * 0.3, 0.12 + pod));
        mesh.quad([root, tip, tip - Vec3::X * 0.24, root - Vec3::X * 0.66], TINT);
        mesh.triangle(
            [vec3(0.55, out * 0.2, -0.2), vec3(0.5, out * (side + 0.2), -0.32), vec3(1.2, out * 0.1, -0.24)],
            TINT,
        );
        let stripe = vec3(-0.75, y + out * pod * 1.16, -0.24);
        mesh.block(stripe, [Vec3::X * 0.4, Vec3::Y * 0.015, Vec3::Z * 0.03], TINT.glowing(1.0));
        mesh.rod(tip, tip - Vec3::X * 0.3, [0.04, 0.03], 4, TINT.glowing(1.0));
        limbs(mesh, out);
    }
    mesh.hull(
        0.0,
        &[[-0.66, 0.18, 0.15, 0.11], [-0.42, 0.3, 0.19, 0.16], [-0.02, 0.5, 0.25, 0.15], [0.1, 0.53, 0.1, 0.07]],
        SUIT,
    );
    mesh.hull(0.0, &[[-0.5, 0.42, 0.06, 0.03], [-0.1, 0.63, 0.11, 0.05]], TINT.glowing(0.3));
    mesh.ball(vec3(0.16, 0.0, 0.72), 0.175, 5, WHITE);
    mesh.hull(0.0, &[[-0.1, 0.8, 0.03, 0.02], [0.06, 0.82, 0.07, 0.07], [0.26, 0.85, 0.05, 0.04]], TINT.glowing(0.4));
    mesh.ball(vec3(0.22, 0.0, 0.72), 0.14, 4, Paint::fixed(0x10202e));
}

fn jet(mesh: &mut Mesh, mouth: Vec3, radius: f32) {
    mesh.lathe(mouth, Vec3::X, &[(0.25, radius), (0.0, radius), (0.04, radius * 0.75)], 10, FRAME);
    mesh.lathe(mouth, Vec3::X, &[(0.04, radius * 0.75), (0.02, 0.0)], 10, LIGHT);
}

fn limbs(mesh: &mut Mesh, side: f32) {
    let arm = [vec3(0.0, 0.24, 0.52), vec3(0.16, 0.4, 0.3), vec3(0.5, 0.33, 0.24)];
    let leg = [vec3(-0.52, 0.13, 0.2), vec3(-0.08, 0.36, 0.02), vec3(-0.5, 0.38, -0.2)];
    for (joints, radius) in [(arm, 0.065), (leg, 0.1)] {
        let [a, b, c] = joints.map(|joint| joint * vec3(1.0, side, 1.0));
        mesh.rod(a, b, [radius * 1.15, radius], 5, SUIT);
        mesh.rod(b, c, [radius, radius * 0.8], 5, SUIT);
    }
}
