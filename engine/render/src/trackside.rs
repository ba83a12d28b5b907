//! What lines the road: the start gantry, stands, hoops, signs and masts. None of it is solid.

use std::f32::consts::PI;

use glam::Vec3;
use pitlane_sim::Color;
use pitlane_track::{Course, Road, Section, heading};

use crate::mesh::{Mesh, Paint};
use crate::noise;
use crate::palette::{self, Palette};
use crate::roadway::{Chunks, Layer, STEEL, smooth_curvature};

const GANTRY_HEIGHT: f32 = 8.0;
/// Between the places where something may stand.
const PITCH: f32 = 16.0;

/// The middles of the gantry's three lamps.
pub(crate) fn start_lamps(line: &Section) -> [Vec3; 3] {
    [-1.0, 0.0, 1.0].map(|lamp| line.point(lamp * 1.9) + line.up * (GANTRY_HEIGHT - 2.0) - line.forward * 0.4)
}

pub(crate) fn build(chunks: &mut Chunks, course: &Course, sea: f32) {
    let (palette, seed) = (palette::of(course.file.theme()), course.file.seed.unwrap_or(0) as i32);
    let Some(road) = &course.road else { return round_arena(chunks, course, sea, palette) };
    gantry(chunks.at(Layer::Solid, road.at(0.0).position), &road.at(0.0), palette);
    for place in 1..(road.length() / PITCH) as i32 {
        let distance = place as f32 * PITCH;
        let (at, bend) = (road.at(distance), smooth_curvature(road, distance));
        let mesh = chunks.at(Layer::Detail, at.position);
        let beside = |side: f32, out: f32| at.point(side * (at.width / 2.0 + out));
        let is_free = |side: f32, out: f32| road.surfaces_over(beside(side, out), out * 0.6).next().is_none();
        let by_the_start = distance < 40.0 || distance > road.length() - 56.0;
        if (-8..=2).any(|step| road.at(distance + step as f32 * 5.0).gap) {
            continue;
        } else if by_the_start {
            for side in [-1.0, 1.0].into_iter().filter(|side| bend.abs() < 0.006 && is_free(*side, 9.0)) {
                stand(mesh, beside(side, 3.0), at.right.with_z(0.0).normalize_or_zero() * side, sea, palette);
            }
        } else if bend.abs() > 0.012 {
            if is_free(bend.signum(), 2.0) {
                sign(mesh, &at, beside(bend.signum(), 1.2), bend.signum(), palette);
            }
        } else if noise(place / 4, seed) < 0.35 && has_headroom(road, &at) {
            hoop(mesh, &at, palette);
        } else if place % 2 == 0 {
            let side = if place % 4 == 0 { 1.0 } else { -1.0 };
            if is_free(side, 2.0) {
                banner(mesh, &at, beside(side, 0.6), side, Color::of_team(place as u32 / 2), palette);
            }
        }
    }
}

fn has_headroom(road: &Road, at: &Section) -> bool {
    road.surfaces_over(at.position, 5.0).all(|rise| rise < 3.0)
}

fn round_arena(chunks: &mut Chunks, course: &Course, sea: f32, palette: &Palette) {
    let half = (course.arena / 2.0).extend(0.0);
    for out in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
        let along = out.cross(Vec3::Z);
        for step in -2..=2 {
            let front = out * (half.dot(out.abs()) + 2.0) + along * step as f32 * PITCH + Vec3::Z * 2.0;
            stand(chunks.at(Layer::Solid, front), front, out, sea, palette);
        }
        let corner = (out + along) * (half + 3.0);
        let (mesh, top) = (chunks.at(Layer::Solid, corner), corner + Vec3::Z * 24.0);
        mesh.rod(corner.with_z(sea), top, [1.1, 0.5], 5, palette.concrete);
        let inward = -corner.normalize();
        mesh.block(top, [inward * 0.4, inward.cross(Vec3::Z) * 4.0, Vec3::Z * 2.0], STEEL);
        mesh.block(
            top + inward * 0.3,
            [inward * 0.2, inward.cross(Vec3::Z) * 3.6, Vec3::Z * 1.6],
            Paint::light(Color::WHITE),
        );
    }
}

fn gantry(mesh: &mut Mesh, line: &Section, palette: &Palette) {
    let (forward, right, up, half) = (line.forward, line.right, line.up, line.width / 2.0 + 1.3);
    for side in [-1.0, 1.0] {
        let post = line.point(side * half) + up * (GANTRY_HEIGHT / 2.0);
        mesh.block(post, [forward * 0.7, right * 0.6, up * (GANTRY_HEIGHT / 2.0 + 1.2)], palette.concrete);
        mesh.block(post, [forward * 0.75, right * 0.15, up * (GANTRY_HEIGHT / 2.0 - 1.2)], palette.neon);
    }
    let beam = line.position + up * GANTRY_HEIGHT;
    mesh.block(beam, [forward * 0.5, right * half, up * 1.05], STEEL);
    mesh.block(beam - up * 1.1, [forward * 0.55, right * half, up * 0.08], palette.neon);
    mesh.block(beam - up * 2.0, [forward * 0.35, right * 3.0, up * 0.85], Paint::fixed(0x10141f));
    let columns = (half / 0.55) as i32 - 2;
    for (column, row) in
        (-columns..=columns).flat_map(|x| (-1..=1).map(move |y| (x, y))).filter(|(x, y)| (x + y) % 2 == 0)
    {
        let square = beam + right * (column as f32 * 0.55) + up * (row as f32 * 0.55);
        mesh.block(square, [forward * 0.53, right * 0.275, up * 0.275], Paint::fixed(0xe4e8ee).glowing(0.5));
    }
}

/// Rows of spectators under a roof, rising `out` from the middle of the front row.
fn stand(mesh: &mut Mesh, front: Vec3, out: Vec3, sea: f32, palette: &Palette) {
    let along = out.cross(Vec3::Z);
    let (wide, back) = (along * (PITCH / 2.0 - 0.3), front + out * 7.6);
    for row in 0..5 {
        let floor = front + (out * 1.5 + Vec3::Z) * row as f32 + out * 0.75;
        mesh.block(floor, [out * 0.75, wide, Vec3::Z * 0.9], STEEL.shaded(1.5));
        for seat in -8..=8 {
            let luck = noise(seat + (front.x + front.y) as i32 * 31, row);
            let (spot, [r, g, b]) =
                (floor + along * (seat as f32 * 0.85 + luck * 0.3), Color::of_team((luck * 800.0) as u32).0);
            if luck < 0.85 {
                let (shirt, head) =
                    (Paint::fixed(u32::from_be_bytes([0, r, g, b])).glowing(0.3), spot + Vec3::Z * (1.7 + luck * 0.2));
                let card = |middle: Vec3, width: f32, height: f32| {
                    [(-1.0, -1.0), (1.0, -1.0), (0.7, 1.0), (-0.7, 1.0)]
                        .map(|(u, v)| middle + along * u * width + Vec3::Z * v * height)
                };
                mesh.quad(card(head - Vec3::Z * 0.55, 0.32, 0.4), shirt);
                mesh.quad(card(head, 0.16, 0.16), Paint::fixed(0xf0c098).shaded(0.55 + luck / 2.0).glowing(0.3));
            }
        }
    }
    mesh.block(
        back.with_z(sea).midpoint(back + Vec3::Z * 9.0),
        [out * 0.2, wide, Vec3::Z * (back.z + 9.0 - sea) / 2.0],
        palette.concrete.shaded(0.85),
    );
    let (eave, ridge) = (front + Vec3::Z * 10.5, back + Vec3::Z * 9.0);
    mesh.quad([eave - wide, eave + wide, ridge + wide, ridge - wide], palette.concrete);
    mesh.block(eave, [out * 0.15, wide, Vec3::Z * 0.15], palette.neon);
}

fn hoop(mesh: &mut Mesh, at: &Section, palette: &Palette) {
    const SIDES: usize = 7;
    let point = |corner: usize, out: f32| {
        let round = heading((corner as f32 / SIDES as f32 * 1.16 - 0.08) * PI);
        at.point(round.x * (at.width / 2.0 + 2.2 + out)) + at.up * round.y * (10.0 + out)
    };
    for side in 0..SIDES {
        let face = |from: (f32, f32), to: (f32, f32)| {
            [(side, from), (side + 1, from), (side + 1, to), (side, to)]
                .map(|(corner, (out, ahead))| point(corner, out) + at.forward * ahead)
        };
        mesh.quad(face((0.0, -0.5), (0.3, -0.5)), palette.neon);
        mesh.quad(face((0.0, 0.5), (0.0, -0.5)), STEEL);
        for ahead in [-0.5, 0.5] {
            mesh.quad(face((if ahead < 0.0 { 0.3 } else { 0.0 }, ahead), (1.2, 0.0)), palette.concrete);
        }
    }
}

/// A board on the outside of a corner, whose chevrons point the way round.
fn sign(mesh: &mut Mesh, at: &Section, foot: Vec3, side: f32, palette: &Palette) {
    let facing = (at.forward + at.right * side * 0.8).with_z(0.0).normalize_or_zero();
    let (inward, middle) = (facing.cross(Vec3::Z) * -side, foot + Vec3::Z * 3.6);
    mesh.rod(foot - Vec3::Z * 0.6 - at.right * side, middle + facing * 0.2, [0.2; 2], 4, STEEL);
    mesh.block(middle, [facing * 0.1, inward * 2.0, Vec3::Z * 1.1], Paint::fixed(0x141828));
    for (x, z) in [-1.6, -0.6, 0.4].into_iter().flat_map(|x| [(x, -0.85), (x, 0.85)]) {
        let corners = [(x, z), (x + 0.5, z), (x + 1.25, 0.0), (x + 0.75, 0.0)];
        mesh.quad(corners.map(|(x, z)| middle + inward * x + Vec3::Z * z - facing * 0.14), palette.warning);
    }
}

/// A mast with a lamp over the road and a pennant.
fn banner(mesh: &mut Mesh, at: &Section, foot: Vec3, side: f32, color: Color, palette: &Palette) {
    let (top, out) = (foot + Vec3::Z * 9.0, at.right * side);
    mesh.rod(foot - Vec3::Z * 0.3, top, [0.24, 0.14], 4, palette.concrete);
    mesh.block(top - out * 1.2, [at.forward * 0.25, out * 1.5, at.up * 0.09], Paint::light(Color([210, 240, 255])));
    let corners = [(0.2, 0.6), (1.7, 0.6), (1.7, 4.0), (0.2, 5.2)].map(|(x, drop)| top + out * x - Vec3::Z * drop);
    mesh.quad(corners, Paint::light(color).glowing(0.45));
}
