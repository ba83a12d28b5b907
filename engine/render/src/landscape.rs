//! The land round a course, from its theme and seed. It is scenery alone, and keeps clear of the road.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3};
use pitlane_track::{Course, Theme};

use crate::mesh::{Mesh, Paint};
use crate::plants::{Plot, plant};
use crate::roadway::{Chunks, Layer};
use crate::{noise, palette};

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
    let (theme, seed) = (course.file.theme(), course.file.seed.unwrap_or(0) as i32);
    let shift = if seed == 0 { Vec2::ZERO } else { Vec2::new(noise(seed, 1), noise(seed, 2)) * 50_000.0 };
    let sites = survey(course, if theme == Theme::Canyon { 1.5 } else { 0.6 });
    let corner = |cell: IVec2| {
        let site = sites.get(&cell.to_array())?;
        let at = (cell.as_vec2() + Vec2::new(noise(cell.x, cell.y), noise(cell.y, !cell.x)) * 0.5 - 0.25) * CELL;
        let far = (site.distance / (REACH as f32 * CELL)).clamp(0.0, 1.0);
        Some(at.extend((sea + height(theme, at + shift, far)).min(site.ceiling)))
    };
    for (key, site) in &sites {
        let cell = IVec2::from(*key);
        let [Some(a), Some(b), Some(c), Some(d)] =
            [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|step| corner(cell + step))
        else {
            continue;
        };
        for (index, face) in [[a, b, c], [a, c, d]].into_iter().enumerate() {
            if face.iter().all(|corner| corner.z < sea) {
                continue;
            }
            let foot = face.iter().sum::<Vec3>() / 3.0;
            let luck = noise(cell.x * 2 + index as i32, (cell.y + 999) ^ seed);
            let is_level = (face[1] - face[0]).cross(face[2] - face[0]).normalize().z > 0.74;
            let zone = match foot.z - sea {
                _ if !is_level => 0,
                ..2.2 => 1,
                ..26.0 => 2,
                _ => 3,
            };
            let mesh = chunks.at(Layer::Solid, foot);
            above_water(mesh, face, sea, Paint::fixed(palette::of(theme).ground[zone]).shaded(0.92 + 0.08 * luck));
            if site.distance > 24.0 && foot.z > sea + 0.5 {
                // Towers are the skyline.
                let mesh = chunks.at(if theme == Theme::City { Layer::Solid } else { Layer::Detail }, foot);
                plant(mesh, theme, &Plot { foot, luck, distance: site.distance, is_level, is_shore: zone == 1 });
            }
        }
    }
}

/// Above the sea. `far` runs from 0 at the road to 1 where the land ends.
fn height(theme: Theme, at: Vec2, far: f32) -> f32 {
    let relief = rolling(at / 170.0) * 0.62 + rolling(at / 70.0) * 0.28 + rolling(at / 28.0) * 0.1 - 0.45;
    let hills = |near: f32, peaks: f32| relief * (near + peaks * far * relief.max(0.0).sqrt());
    let terrace = |from: f32| ((relief - from) * 40.0).clamp(0.0, 1.0);
    let height = match theme {
        Theme::Islands => hills(45.0, 330.0),
        Theme::Glacier => hills(70.0, 900.0) + 5.0 + 30.0 * far,
        Theme::Canyon => hills(24.0, 0.0) + 4.0 + terrace(0.04) * 30.0 + terrace(0.17) * (24.0 + 60.0 * far),
        Theme::City => ((relief + 0.14) * 60.0).min(4.0),
    };
    height * ((1.0 - far) * 5.0).min(1.0) - 3.0 * far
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

/// `slope` is how steeply the land may rise away from the road.
fn survey(course: &Course, slope: f32) -> BTreeMap<[i32; 2], Site> {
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
            let ceiling = centre.z - 3.0 + (distance - 1.6 * CELL).max(0.0) * slope;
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
