//! Pads and props.

use glam::Vec3;
use pitlane_sim::theme::Trim;
use pitlane_track::{Course, Pose, Prop, PropShape, Solids, heading};

use super::bores::Bores;
use super::chunks::{Chunks, Layer};
use crate::mesh::{AMBER, CYAN, Mesh, Paint, STEEL};

pub(super) fn build(chunks: &mut Chunks, course: &Course, trim: &Trim, bores: &Bores) {
    course.pads.iter().for_each(|pose| pad(chunks.at(Layer::Solid, pose.position), pose, course));
    for placed in &course.file.props {
        let mesh = chunks.at(Layer::Solid, placed.at.vec());
        let first = mesh.0.len();
        prop(mesh, placed, trim);
        mesh.shelter(first, bores.shelter(placed.at.vec()));
    }
}

fn pad(mesh: &mut Mesh, pose: &Pose, course: &Course) {
    let place = course.road.as_ref().map(|road| (road, road.find(pose.position)));
    let magnet = place.filter(|(road, spot)| road.stretch_of(*spot).is_magnetic && road.holds(*spot, 0.0));
    let up = place.map_or(Vec3::Z, |(road, spot)| road.section_at(spot).up);
    let ahead = magnet.map_or(heading(pose.yaw), |_| course.facing(pose.position, Some(pose.yaw)).0);
    let forward = ahead.reject_from_normalized(up).normalize_or_zero();
    let at = |x: f32, y: f32, lift: f32| {
        let flat = pose.position + forward * x + forward.cross(up) * y;
        // A magnetic stretch may bend and twist too much for a flat one.
        magnet.map_or(flat + up * lift, |(road, spot)| {
            let under = road.way(spot.way).project_from(flat, spot.along);
            let section = road.way(spot.way).at(under.distance);
            section.point(under.offset) + section.up * lift * 2.0
        })
    };
    let slats = if magnet.is_some() { 5 } else { 1 };
    for [near, far] in (0..slats).map(|slat| [slat, slat + 1].map(|line| line as f32 * 5.0 / slats as f32 - 2.5)) {
        let corners = [(near, -1.9), (far, -1.9), (far, 1.9), (near, 1.9)];
        mesh.quad(corners.map(|(x, y)| at(x, y, 0.05)), Paint::fixed(0x0c2a4a).glowing(0.4));
    }
    for (x, y) in [-2.2, -0.8, 0.6].into_iter().flat_map(|x| [(x, -1.6), (x, 1.6)]) {
        mesh.quad([at(x, y, 0.08), at(x + 0.7, y, 0.08), at(x + 1.7, 0.0, 0.08), at(x + 1.0, 0.0, 0.08)], CYAN);
    }
}

fn prop(mesh: &mut Mesh, prop: &Prop, trim: &Trim) {
    let mut solids = Solids::default();
    solids.add_prop(prop);
    let (paint, brace) = match prop.shape() {
        PropShape::Crate => (Paint::fixed(0xe8903a), STEEL),
        PropShape::Wall => (Paint::of(trim.frame), Paint::light(trim.light)),
        PropShape::Ramp => (Paint::fixed(0x56607e), AMBER),
    };
    for face in solids.vertices.chunks(4) {
        mesh.quad([face[0], face[1], face[2], face[3]], paint);
        let braces = if prop.shape() == PropShape::Crate { &[(1, 2), (2, 3), (0, 1), (0, 2)][..] } else { &[(2, 3)] };
        braces.iter().for_each(|(a, b)| mesh.rod(face[*a], face[*b], [0.13; 2], 4, brace));
    }
}
