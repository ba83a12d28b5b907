//! The land round a course, from its theme and seed. It is scenery alone, and keeps clear of the road but for its
//! tunnels.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, vec2};
use pitlane_sim::Color;
use pitlane_sim::theme::{Ground, Place};
use pitlane_track::{Course, Road};

use super::bores::{Bores, THICKNESS};
use super::carve::carve;
use super::chunks::{Chunks, Layer};
use super::hills::{Hills, lowest};
use crate::chance::{noise, rolling};
use crate::instance::rgb;
use crate::mesh::Paint;

const CELL: f32 = 20.0;
/// Of one plot.
pub(super) const HECTARES: f32 = CELL * CELL / 2.0 / 10_000.0;
/// In cells. The land ends this far from the road.
const REACH: i32 = 22;

/// The height of the sea, a little below the lowest road.
pub(crate) fn sea_level(course: &Course) -> f32 {
    course.road.iter().flat_map(Road::ways).flat_map(Road::sections).map(lowest).reduce(f32::min).unwrap_or(0.0) - 7.0
}

/// What the course means for one corner of the grid.
#[derive(Clone, Copy)]
struct Site {
    /// To the nearest edge of the road.
    distance: f32,
    /// The middle of the road there, and half its width.
    nearest: (Vec3, f32),
    /// Whether the road is in a tunnel there.
    is_tunnel: bool,
    /// The land may not rise above this.
    ceiling: f32,
}

/// A face of the land or the water, which scenery may stand on.
pub(super) struct Plot {
    pub(super) id: i32,
    pub(super) place: Place,
    pub(super) distance: f32,
    pub(super) nearest: (Vec3, f32),
    /// Whether the nearest road is in a tunnel.
    pub(super) is_by_tunnel: bool,
    face: [Vec3; 3],
}

impl Plot {
    /// Somewhere on it.
    pub(super) fn point(&self, luck: f32) -> Vec3 {
        let (shares, [a, b, c]) = (vec2(luck * 131.0, luck * 4099.0).fract(), self.face);
        let shares = if shares.element_sum() > 1.0 { 1.0 - shares } else { shares };
        a + (b - a) * shares.x + (c - a) * shares.y
    }

    pub(super) fn distance_of(&self, point: Vec3) -> f32 {
        (point - self.nearest.0).truncate().length() - self.nearest.1
    }
}

/// Without `ground` there is only water.
pub(super) fn build(
    chunks: &mut Chunks,
    course: &Course,
    ground: Option<&Ground>,
    bores: &Bores,
    sea: f32,
) -> Vec<Plot> {
    let hills = Hills::new(course.road.as_ref().filter(|_| ground.is_some() && !bores.is_empty()), sea);
    let seed = course.file.seed.unwrap_or(0) as i32;
    let shift = if seed == 0 { Vec2::ZERO } else { Vec2::new(noise(seed, 1), noise(seed, 2)) * 50_000.0 };
    let sites = survey(course, ground.map_or(0.0, |ground| ground.slope));
    let corner = |(key, site): (&[i32; 2], &Site)| {
        let cell = IVec2::from(*key);
        let at = (cell.as_vec2() + Vec2::new(noise(cell.x, cell.y), noise(cell.y, !cell.x)) * 0.5 - 0.25) * CELL;
        let far = (site.distance / (REACH as f32 * CELL)).clamp(0.0, 1.0);
        (*key, at.extend((sea + ground.map_or(-1.0, |ground| height(ground, at + shift, far))).min(site.ceiling)))
    };
    let (corners, mut plots): (BTreeMap<_, _>, _) = (sites.iter().map(corner).collect(), Vec::new());
    for (key, site) in &sites {
        let cell = IVec2::from(*key);
        let [Some(&a), Some(&b), Some(&c), Some(&d)] =
            [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|step| corners.get(&(cell + step).to_array()))
        else {
            continue;
        };
        for (index, face) in [[a, b, c], [a, c, d]].into_iter().enumerate() {
            let (id, lifted) = (cell.x * 2 + index as i32 + cell.y * 40_009, hills.lift(face));
            let parts = lifted.as_deref().unwrap_or(std::slice::from_ref(&face));
            if let Some(ground) = ground {
                parts.iter().for_each(|part| add_face(chunks, ground, *part, bores, sea));
            }
            let face = parts[(noise(id, seed) * parts.len() as f32) as usize];
            let (low, high) = (face[0].z.min(face[1].z).min(face[2].z), face[0].z.max(face[1].z).max(face[2].z));
            let place = match face.iter().sum::<Vec3>().z / 3.0 - sea {
                _ if high < sea => Place::Water,
                _ if low < sea - 0.7 => continue,
                _ if normal(face).z < LEVEL => Place::Cliff,
                ..SHORE => Place::Shore,
                _ => Place::Land,
            };
            let face = face.map(|at| at.with_z(at.z.max(sea)));
            plots.push(Plot {
                id,
                place,
                distance: site.distance,
                nearest: site.nearest,
                is_by_tunnel: site.is_tunnel,
                face,
            });
        }
    }
    plots
}

/// A face whose normal rises less than this is a cliff.
const LEVEL: f32 = 0.74;
/// The shore ends this far above the water.
const SHORE: f32 = 2.2;

fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize()
}

fn add_face(chunks: &mut Chunks, ground: &Ground, face: [Vec3; 3], bores: &Bores, sea: f32) {
    if face.iter().all(|corner| corner.z < sea) {
        return;
    }
    let normal = normal(face);
    let is_cliff = normal.z < LEVEL;
    let (layer, material) = if is_cliff { (Layer::Cliff, &ground.cliffs) } else { (Layer::Ground, &ground.material) };
    let vertex = |at: Vec3| {
        let (patch, [shore, low, high, cliff]) = (rolling(at.truncate() / 45.0, None), ground.colors.map(rgb));
        let ramp = |from: f32, to: f32| ((at.z - sea - from) / (to - from) + patch - 0.5).clamp(0.0, 1.0);
        let color =
            if is_cliff { cliff } else { shore.lerp(low, ramp(SHORE - 1.2, SHORE + 0.8)).lerp(high, ramp(6.0, 36.0)) };
        let across = if normal.x.abs() > normal.y.abs() { at.y } else { at.x };
        let place = if is_cliff { vec2(across, -at.z) } else { at.truncate() } / material.size;
        let shade = 0.86 + 0.14 * noise(at.x as i32, at.y as i32);
        Paint::of(Color((color * shade * 255.0).to_array().map(|it| it as u8)))
            .on_tile(place, material.gloss * 0.5)
            .at(at, normal)
    };
    // The sea is part of the backdrop and hides nothing, so land is cut off at the waterline.
    let mut outline = Vec::with_capacity(4);
    for (from, to) in [(face[0], face[1]), (face[1], face[2]), (face[2], face[0])] {
        outline.extend((from.z >= sea).then_some(from));
        outline.extend(((from.z >= sea) != (to.z >= sea)).then(|| from.lerp(to, (sea - from.z) / (to.z - from.z))));
    }
    let corners = (2..outline.len()).flat_map(|index| [outline[0], outline[index - 1], outline[index]]);
    let mesh = chunks.at(layer, face[0]);
    let first = mesh.0.len();
    mesh.0.extend(corners.map(vertex));
    // The edge of the hole is hidden between a tunnel's lining and its shell.
    if let Some(outside) = bores.round(face[0], face[0].distance(face[1]).max(face[0].distance(face[2]))) {
        carve(mesh, first, |point| outside(point) - THICKNESS / 2.0);
    }
}

/// Above the sea. `far` runs from 0 at the road to 1 where the land ends.
fn height(ground: &Ground, at: Vec2, far: f32) -> f32 {
    let relief = [(170.0, 0.62), (70.0, 0.28), (28.0, 0.1)].map(|(span, share)| rolling(at / span, None) * share);
    let relief = relief.iter().sum::<f32>() - 0.45;
    let terrace = |from: f32| ((relief - from) * 40.0).clamp(0.0, 1.0);
    let height = relief * (ground.hills + ground.peaks * far * relief.max(0.0).sqrt())
        + ground.terraces * (terrace(0.04) + terrace(0.17) * (0.8 + 2.0 * far))
        + ground.lift;
    height.min(ground.top) * ((1.0 - far) * 5.0).min(1.0) - 3.0 * far
}

/// `slope` is how steeply the land may rise away from the road.
fn survey(course: &Course, slope: f32) -> BTreeMap<[i32; 2], Site> {
    let discs: Vec<(Vec3, f32, bool)> = match &course.road {
        Some(road) => {
            let pieces = road.ways().flat_map(|way| way.pieces().step_by(6).map(move |index| (way, index as isize)));
            let disc = |(way, index): (&Road, isize)| {
                let (section, is_tunnel) =
                    (way.section(index), (-3..=6).all(|step| way.stretch(index + step).is_tunnel));
                (section.position.with_z(lowest(section)), section.width / 2.0, is_tunnel)
            };
            pieces.map(disc).collect()
        }
        None => vec![(Vec3::ZERO, course.arena.length() / 2.0, false)],
    };
    let mut sites = BTreeMap::new();
    for (index, (centre, radius, is_tunnel)) in discs.into_iter().enumerate() {
        // Far land needs no fine survey, which keeps a long road quick.
        let reach = (radius / CELL) as i32 + if index % 6 == 0 { REACH } else { 5 };
        let middle = (centre.truncate() / CELL).round().as_ivec2();
        for cell in (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| middle + IVec2::new(x, y))) {
            let distance = (cell.as_vec2() * CELL).distance(centre.truncate()) - radius;
            let ceiling = if is_tunnel { f32::MAX } else { centre.z - 3.0 + (distance - 1.6 * CELL).max(0.0) * slope };
            let here = Site { distance, nearest: (centre, radius), is_tunnel, ceiling };
            let site = sites.entry(cell.to_array()).or_insert(here);
            *site = Site { ceiling: site.ceiling.min(ceiling), ..if distance < site.distance { here } else { *site } };
        }
    }
    sites
}
