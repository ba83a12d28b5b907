//! The nose where a branch parts from the road: a striped cushion, a sign that points both ways, and chevrons before it.

use glam::Vec3;
use pitlane_sim::theme::Trim;
use pitlane_track::{Byway, Road, Section};

use super::chunks::{Chunks, Layer};
use crate::mesh::{Mesh, Paint, STEEL};

/// The middle of the sign, above the camera and under a tunnel's roof.
const SIGN: f32 = 5.6;

pub(super) fn build(chunks: &mut Chunks, road: &Road, trim: &Trim) {
    for (byway, nose) in road.byways().iter().filter_map(|byway| Some((byway, nose(road, byway)?))) {
        let (mesh, warning) = (chunks.at(Layer::Solid, nose.position), Paint::of(trim.warning).glowing(0.8));
        cushion(mesh, &nose, warning);
        sign(mesh, &nose, warning);
        let along = byway.distance(byway.parts);
        let on_road = |ahead: f32, right: f32| {
            let at = road.project_from(nose.point(right) + nose.forward * ahead, along + ahead);
            let section = road.at(at.distance);
            section.point(at.offset) + section.up * 0.05
        };
        for (step, side) in (0..5).flat_map(|step| [(step as f32, -1.0), (step as f32, 1.0)]) {
            let (tip, half) = (-4.0 - step * 2.6, side * (1.7 - step * 0.26));
            let corners = [(tip, 0.0), (tip + 1.1, 0.0), (tip + 1.1 + half.abs(), half), (tip + half.abs(), half)];
            mesh.quad(corners.map(|(ahead, right)| on_road(ahead, right)), warning);
        }
    }
}

/// Where the branch's inner edge leaves the road, facing between the two.
pub(super) fn nose(road: &Road, byway: &Byway) -> Option<Section> {
    let place = |point: Vec3, along: f32| road.project_from(point, byway.distance(along));
    let side = place(byway.road.at(byway.parts).position, byway.parts).offset.signum();
    let steps = ((byway.parts + 30.0).min(byway.road.length() / 2.0) * 2.0) as u32;
    (0..steps).map(|step| step as f32 / 2.0).find_map(|along| {
        let own = byway.road.at(along);
        let position = own.point(own.edge(-side));
        let at = place(position, along);
        let main = road.at(at.distance);
        let forward = (main.forward + own.forward).reject_from(main.up).normalize_or(main.forward);
        (at.offset * side > main.width / 2.0 && at.height.abs() < 1.0 && !main.gap).then(|| Section {
            position,
            forward,
            right: forward.cross(main.up),
            ..main
        })
    })
}

/// A wedge that hides the ends of the two barriers.
fn cushion(mesh: &mut Mesh, nose: &Section, warning: Paint) {
    let ring = |height: f32| {
        let outline = [(1.5, -0.9), (-1.2, -0.8), (-2.0, -0.35), (-2.0, 0.35), (-1.2, 0.8), (1.5, 0.9)];
        outline.map(|(ahead, right)| nose.point(right) + nose.forward * (ahead + height * 0.2) + nose.up * height)
    };
    for band in 0..5 {
        let rings = [band, band + 1].map(|line| ring(line as f32 * 0.4 - 0.1).to_vec());
        mesh.skin(&rings, if band % 2 == 0 { warning } else { STEEL });
    }
    let top = ring(1.9);
    (2..top.len()).for_each(|corner| mesh.triangle([top[0], top[corner - 1], top[corner]], STEEL));
}

fn sign(mesh: &mut Mesh, nose: &Section, warning: Paint) {
    let (foot, Section { forward, right, up, .. }) = (nose.position + nose.forward, *nose);
    let middle = foot + up * SIGN - forward * 0.3;
    mesh.rod(foot, foot + up * SIGN, [0.25, 0.18], 6, STEEL);
    mesh.block(middle, [forward * 0.12, right * 3.5, up * 1.15], Paint::fixed(0x10141f));
    for edge in [-1.0, 1.0] {
        mesh.block(middle + up * edge * 1.2, [forward * 0.16, right * 3.5, up * 0.06], warning);
    }
    let at = |x: f32, y: f32| middle - forward * 0.15 + right * x + up * y;
    for (side, x) in [-1.0, 1.0].into_iter().flat_map(|side| [(side, 0.45), (side, 1.75)]) {
        for y in [-0.85, 0.85] {
            mesh.quad([(x, y), (x + 0.65, y), (x + 1.45, 0.0), (x + 0.8, 0.0)].map(|(x, y)| at(x * side, y)), warning);
        }
    }
}
