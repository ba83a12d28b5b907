//! What every theme has beside the course: the gantries at the start and a stage's finish, or an arena's floodlights. None of it is solid.

use glam::Vec3;
use pitlane_sim::Color;
use pitlane_sim::theme::Trim;
use pitlane_track::{Course, Section};

use super::chunks::{Chunks, Layer};
use crate::mesh::{Mesh, Paint, STEEL};

const GANTRY_HEIGHT: f32 = 8.0;

/// The middles of the gantry's three lamps.
pub(crate) fn start_lamps(line: &Section) -> [Vec3; 3] {
    [-1.0, 0.0, 1.0].map(|lamp| line.point(lamp * 1.9) + line.up * (GANTRY_HEIGHT - 2.0) - line.forward * 0.4)
}

pub(super) fn build(chunks: &mut Chunks, course: &Course, trim: &Trim, sea: f32) {
    let Some(road) = &course.road else { return floodlights(chunks, course, sea, trim) };
    let (start, finish) = (road.at(0.0), road.at(road.length()));
    let mesh = chunks.at(Layer::Solid, start.position);
    gantry(mesh, &start, 1, trim);
    let housing = [start.forward * 0.35, start.right * 3.0, start.up * 0.85];
    mesh.block(start.position + start.up * (GANTRY_HEIGHT - 2.0), housing, Paint::fixed(0x10141f));
    if !road.is_closed() {
        gantry(chunks.at(Layer::Solid, finish.position), &finish, 3, trim);
    }
}

fn floodlights(chunks: &mut Chunks, course: &Course, sea: f32, trim: &Trim) {
    let half = (course.arena / 2.0).extend(0.0);
    for out in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
        let along = out.cross(Vec3::Z);
        let corner = (out + along) * (half + 3.0);
        let (mesh, top) = (chunks.at(Layer::Solid, corner), corner + Vec3::Z * 24.0);
        mesh.rod(corner.with_z(sea), top, [1.1, 0.5], 5, Paint::of(trim.frame));
        let inward = -corner.normalize();
        mesh.block(top, [inward * 0.4, inward.cross(Vec3::Z) * 4.0, Vec3::Z * 2.0], STEEL);
        mesh.block(
            top + inward * 0.3,
            [inward * 0.2, inward.cross(Vec3::Z) * 3.6, Vec3::Z * 1.6],
            Paint::light(Color::WHITE),
        );
    }
}

/// Its beam has this many `rows` of chequers above its middle one, and as many below.
fn gantry(mesh: &mut Mesh, line: &Section, rows: i32, trim: &Trim) {
    let (forward, right, up, half) = (line.forward, line.right, line.up, line.width / 2.0 + 1.3);
    for side in [-1.0, 1.0] {
        let post = line.point(side * half) + up * (GANTRY_HEIGHT / 2.0);
        mesh.block(post, [forward * 0.7, right * 0.6, up * (GANTRY_HEIGHT / 2.0 + 1.2)], Paint::of(trim.frame));
        mesh.block(post, [forward * 0.75, right * 0.15, up * (GANTRY_HEIGHT / 2.0 - 1.2)], Paint::light(trim.light));
    }
    let (beam, depth) = (line.position + up * GANTRY_HEIGHT, 0.5 + rows as f32 * 0.55);
    mesh.block(beam, [forward * 0.5, right * half, up * depth], STEEL);
    mesh.block(beam - up * (depth + 0.05), [forward * 0.55, right * half, up * 0.08], Paint::light(trim.light));
    let columns = (half / 0.55) as i32 - 2;
    for (column, row) in
        (-columns..=columns).flat_map(|x| (-rows..=rows).map(move |y| (x, y))).filter(|(x, y)| (x + y) % 2 == 0)
    {
        let square = beam + right * (column as f32 * 0.55) + up * (row as f32 * 0.55);
        mesh.block(square, [forward * 0.53, right * 0.275, up * 0.275], Paint::fixed(0xe4e8ee).glowing(0.5));
    }
}
