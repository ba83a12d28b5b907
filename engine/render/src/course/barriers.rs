//! The barriers along a road or round an arena, and the walls that close a stage.

use glam::{Vec2, Vec3, vec2};
use pitlane_sim::theme::{Theme, Trim};
use pitlane_track::{Road, Wall};

use super::bores::shelter;
use super::chunks::{Chunks, Layer};
use super::magnets::FIELD;
use super::span::smooth_curvature;
use crate::mesh::{Mesh, Paint, STEEL};

pub(super) fn along_road(chunks: &mut Chunks, road: &Road, theme: &Theme) {
    let fences = road.fences();
    let (sides, ends) = fences.split_at(fences.len() - if road.is_closed() { 0 } else { 2 });
    sides.iter().for_each(|fence| barrier(chunks, &fence.wall, fence.ups, Some(road.way(fence.way)), theme));
    ends.iter().for_each(|fence| end_wall(chunks.at(Layer::Solid, fence.wall.from), &fence.wall, &theme.trim));
}

pub(super) fn round_arena(chunks: &mut Chunks, walls: &[Wall], theme: &Theme) {
    walls.iter().for_each(|wall| barrier(chunks, wall, [Vec3::Z; 2], None, theme));
}

/// A slab with slanting stripes.
fn end_wall(mesh: &mut Mesh, wall: &Wall, trim: &Trim) {
    let (across, centre) = (wall.to - wall.from, wall.from.midpoint(wall.to) - wall.inward * 0.6);
    let half = across / 2.0 + across.normalize_or_zero() * 0.8;
    mesh.block(centre + Vec3::Z * 1.1, [wall.inward * 0.55, half, Vec3::Z * 2.3], STEEL);
    mesh.block(centre + Vec3::Z * 3.5, [wall.inward * 0.6, half, Vec3::Z * 0.1], Paint::light(trim.light));
    let stripes = (across.length() / 2.6).ceil();
    for stripe in 0..stripes as u32 {
        let at = |(share, z): (f32, f32)| wall.from + across * (stripe as f32 + share) / (stripes + 0.2) + Vec3::Z * z;
        mesh.quad([(0.0, 0.5), (0.5, 0.5), (1.2, 2.9), (0.7, 2.9)].map(at), Paint::of(trim.warning).glowing(0.6));
    }
}

/// A low barrier with a light strip, under a field that shows how high the wall really is. It rises along `ups` from
/// the way that is its `road`.
fn barrier(chunks: &mut Chunks, wall: &Wall, ups: [Vec3; 2], road: Option<&Road>, theme: &Theme) {
    let (trim, material) = (&theme.trim, &theme.wall);
    let bend = road.map_or(0.0, |road| {
        -smooth_curvature(road, wall.distance + 6.0) * wall.inward.dot(road.at(wall.distance).right).signum()
    });
    let on_outside = bend > 0.012;
    let (is_magnetic, shelter) = road.map_or((false, 0.0), |road| {
        let index = road.locate(wall.distance + road.spacing() / 2.0).0 as isize;
        (road.stretch(index).is_magnetic, shelter(road, index))
    });
    let light = Paint::light(match is_magnetic {
        _ if on_outside => trim.warning,
        true => FIELD,
        false => trim.light,
    });
    let up = |t: f32| ups[0].lerp(ups[1], t);
    let along = (wall.to - wall.from).normalize_or_zero() * 0.04;
    let point = |t: f32, out: f32, z: f32| (wall.from - along).lerp(wall.to + along, t) - wall.inward * out + up(t) * z;
    let (profile, run) = (&trim.profile, wall.from.distance(wall.to));
    let (foot, crown) = (profile[0], profile[profile.len() - 1]);
    // Along a road, each piece of wall carries the tile on from the last.
    let (start, run) = road.map_or((0.0, run), |road| (wall.distance, road.spacing()));
    let height: f32 = profile.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let mut climbed = 0.0;
    for pair in profile.windows(2) {
        let (rise, from) = (pair[1] - pair[0], climbed);
        climbed += rise.length() / height.max(1e-3);
        let normal = (wall.inward * rise.y + ups[0] * rise.x).normalize_or(ups[0]) * (1.0 + shelter);
        let corner = |(t, at, share): (f32, Vec2, f32)| {
            let place = vec2((start + run * t) / material.size.x, 0.99 - share * 0.98);
            let paint = if on_outside { STEEL } else { Paint::TINT.on_tile(place, material.gloss) };
            paint.at(point(t, at.x, at.y), normal)
        };
        let corners = [(0.0, pair[0], from), (1.0, pair[0], from), (1.0, pair[1], climbed), (0.0, pair[1], climbed)];
        chunks.at(if on_outside { Layer::Solid } else { Layer::Wall }, wall.from).patch(corners.map(corner));
    }
    let mesh = chunks.at(Layer::Solid, wall.from);
    let first = mesh.0.len();
    let mut band = |from: Vec2, to: Vec2, paint: Paint| {
        mesh.quad([(0.0, from), (1.0, from), (1.0, to), (0.0, to)].map(|(t, at)| point(t, at.x, at.y)), paint);
    };
    let top = crown + vec2(0.08, 0.18);
    band(crown, top, light);
    band(top, vec2(profile.iter().map(|at| at.x).fold(0.0, f32::max) + 0.45, -0.2), Paint::of(trim.frame).shaded(0.9));
    if on_outside && ((wall.distance / 2.0).round() as u32).is_multiple_of(2) {
        let face = |t: f32, share: f32| {
            let at = foot.lerp(crown, share);
            point(t, at.x - 0.05, at.y)
        };
        for share in [0.15, 0.92] {
            mesh.quad([face(0.1, share), face(0.5, share), face(0.95, 0.53), face(0.55, 0.53)], light);
        }
    }
    mesh.shelter(first, shelter);
    let field = |t: f32, z: f32, opacity: f32| {
        light.opacity(opacity).at(wall.from.lerp(wall.to, t) - wall.inward * top.x + up(t) * z, Vec3::ZERO)
    };
    let high = wall.height.min(3.2).max(top.y);
    let corners = [field(0.0, top.y, 0.2), field(1.0, top.y, 0.2), field(1.0, high, 0.0), field(0.0, high, 0.0)];
    chunks.at(Layer::Glass, wall.from).patch(corners);
}
