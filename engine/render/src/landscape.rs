//! Islands, trees and rocks round a course. They are scenery alone, and always stay below the road.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3};
use pitlane_track::Course;

use crate::mesh::{Mesh, Paint};
use crate::noise;
use crate::roadway::{Chunks, Layer};

const CELL: f32 = 20.0;
/// In cells. The land ends this far from the road.
const REACH: i32 = 22;

/// The height of the sea, a little below the lowest road.
pub(crate) fn sea_level(course: &Course) -> f32 {
    let lowest =
        course.road.iter().flat_map(|road| road.sections()).map(|s| s.position.z - s.right.z.abs() * s.width / 2.0);
    lowest.reduce(f32::min).unwrap_or(0.0) - 7.0
}

/// What the course means for one corner of the grid.
#[derive(Clone, Copy)]
struct Site {
    /// To the nearest edge of the road.
    distance: f32,
    /// The land may not rise above this.
    ceiling: f32,
}

pub(crate) fn build(chunks: &mut Chunks, course: &Course, sea: f32) {
    let sites = survey(course);
    let corner = |cell: IVec2| {
        let site = sites.get(&cell.to_array())?;
        let at = (cell.as_vec2() + Vec2::new(noise(cell.x, cell.y), noise(cell.y, !cell.x)) * 0.5 - 0.25) * CELL;
        let far = (site.distance / (REACH as f32 * CELL)).min(1.0);
        let relief = rolling(at / 170.0) * 0.62 + rolling(at / 70.0) * 0.28 + rolling(at / 28.0) * 0.1 - 0.45;
        let height = relief * (45.0 + 330.0 * far * relief.max(0.0).sqrt()) * ((1.0 - far) * 5.0).min(1.0) - 3.0 * far;
        Some(at.extend((sea + height).min(site.ceiling)))
    };
    for (key, site) in &sites {
        let cell = IVec2::from(*key);
        let [Some(a), Some(b), Some(c), Some(d)] =
            [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|step| corner(cell + step))
        else {
            continue;
        };
        for (index, face) in [[a, b, c], [a, c, d]].into_iter().enumerate() {
            let (middle, luck) = (face.iter().sum::<Vec3>() / 3.0, noise(cell.x * 2 + index as i32, cell.y + 999));
            if face.iter().all(|corner| corner.z < sea) {
                continue;
            }
            let level = (face[1] - face[0]).cross(face[2] - face[0]).normalize().z;
            let (ground, fertile) = match middle.z - sea {
                _ if level < 0.74 => (0xa8917e, false),
                ..2.2 => (0xf2dca2, false),
                ..26.0 => (0x62b84e, true),
                _ => (0x3f9a58, true),
            };
            let mesh = chunks.at(Layer::Solid, middle);
            above_water(mesh, face, sea, Paint::fixed(ground).shaded(0.92 + 0.08 * luck));
            if site.distance > 24.0 && site.distance < 220.0 && middle.z > sea + 0.5 {
                match luck {
                    ..0.3 if fertile => tree(mesh, middle, luck / 0.3),
                    0.95.. => rock(mesh, middle, (luck - 0.95) * 20.0),
                    _ => {}
                }
            }
        }
    }
}

/// The sea is part of the backdrop and hides nothing, so land is cut off at the waterline.
fn above_water(mesh: &mut Mesh, face: [Vec3; 3], sea: f32, paint: Paint) {
    let mut outline = Vec::with_capacity(4);
    for (from, to) in [(face[0], face[1]), (face[1], face[2]), (face[2], face[0])] {
        outline.extend((from.z >= sea).then_some(from));
        outline.extend(((from.z >= sea) != (to.z >= sea)).then(|| from.lerp(to, (sea - from.z) / (to.z - from.z))));
    }
    (2..outline.len()).for_each(|i| mesh.triangle([outline[0], outline[i - 1], outline[i]], paint));
}

fn survey(course: &Course) -> BTreeMap<[i32; 2], Site> {
    let discs: Vec<(Vec3, f32)> = match &course.road {
        Some(road) => {
            let sections = road.sections().iter().step_by(6);
            sections.map(|s| (s.position - Vec3::Z * s.right.z.abs() * s.width / 2.0, s.width / 2.0)).collect()
        }
        None => vec![(Vec3::ZERO, course.arena.length() / 2.0)],
    };
    let mut sites = BTreeMap::new();
    for (index, (centre, radius)) in discs.into_iter().enumerate() {
        // Far land needs no fine survey, which keeps a long road quick.
        let reach = (radius / CELL) as i32 + if index % 6 == 0 { REACH } else { 5 };
        let middle = (centre.truncate() / CELL).round().as_ivec2();
        for cell in (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| middle + IVec2::new(x, y))) {
            let distance = (cell.as_vec2() * CELL).distance(centre.truncate()) - radius;
            let ceiling = centre.z - 3.0 + (distance - 1.6 * CELL).max(0.0) * 0.6;
            let site = sites.entry(cell.to_array()).or_insert(Site { distance, ceiling });
            *site = Site { distance: site.distance.min(distance), ceiling: site.ceiling.min(ceiling) };
        }
    }
    sites
}

/// Smooth noise from 0 to 1.
fn rolling(at: Vec2) -> f32 {
    let (cell, t) = (at.floor().as_ivec2(), at - at.floor());
    let t = t * t * (3.0 - 2.0 * t);
    let row = |y: i32| noise(cell.x, y) * (1.0 - t.x) + noise(cell.x + 1, y) * t.x;
    row(cell.y) * (1.0 - t.y) + row(cell.y + 1) * t.y
}

fn tree(mesh: &mut Mesh, foot: Vec3, luck: f32) {
    let height = 7.0 + 6.0 * luck;
    let leaves = Paint::fixed([0x1f8a5a, 0x2fa050, 0x177a62, 0xf08aa8][(luck * 997.0) as usize % 4]);
    let up = |share: f32| foot + Vec3::Z * height * share;
    mesh.rod(up(-0.1), up(0.3), [0.45, 0.0], 3, Paint::fixed(0x6a4a3a));
    mesh.rod(up(0.18), up(0.75), [height * 0.27, 0.0], 5, leaves.shaded(0.9));
    mesh.rod(up(0.48), up(1.0), [height * 0.19, 0.0], 5, leaves);
}

fn rock(mesh: &mut Mesh, foot: Vec3, luck: f32) {
    let top = foot + Vec3::new(luck - 0.5, 0.3, 3.0 + 9.0 * luck);
    mesh.rod(foot - Vec3::Z * 2.0, top, [3.0 + luck, 1.1], 5, Paint::fixed(0xb8a08c));
}
