//! The hazards and the scenery that tracks can place, in metres, each standing on its origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec3};
use serde_json::json;

use crate::forms::{block, on_ball, rod, surface};
use crate::glb::{Corner, Glb};

/// A colour, and whether it shines by itself.
type Paint = ([f32; 3], bool);
type Parts = Vec<(Vec<Corner>, Paint)>;

const STEEL: Paint = ([0.1, 0.12, 0.19], false);
const IRON: Paint = ([0.42, 0.45, 0.52], false);
const YELLOW: Paint = ([1.0, 0.62, 0.03], false);
const RED: Paint = ([1.0, 0.1, 0.05], true);
const GREEN: Paint = ([0.1, 1.0, 0.35], true);
const CYAN: Paint = ([0.05, 0.75, 1.0], true);
const ROCK: Paint = ([0.3, 0.26, 0.24], false);

/// As mods/hazards/hammer.lua has them.
const PIVOT: f32 = 11.6;
const ARM: f32 = 10.0;

pub(crate) fn files() -> Vec<(&'static str, Vec<u8>)> {
    let with = |still: Parts, moving: Parts, height: f32| {
        let lift = |corners: Vec<Corner>| corners.into_iter().map(|it| (it.0 + Vec3::Y * height, it.1, it.2)).collect();
        still.into_iter().chain(moving.into_iter().map(|(corners, paint)| (lift(corners), paint))).collect()
    };
    let models = [
        ("models/hammer.glb", with(gantry(), head(), PIVOT - ARM)),
        ("models/gantry.glb", gantry()),
        ("models/head.glb", head()),
        ("models/gate.glb", with(rail(), door(), 1.6)),
        ("models/rail.glb", rail()),
        ("models/door.glb", door()),
        ("models/jump_pad.glb", jump_pad()),
        ("models/lava.glb", lava()),
        ("models/arch.glb", arch()),
        ("models/boulder.glb", vec![(lump(Vec3::Y * 1.1, vec3(2.0, 1.7, 1.8), 1.0), ROCK)]),
        ("models/pylon.glb", pylon()),
        ("models/crystal.glb", crystal()),
    ];
    models.into_iter().map(|(name, parts)| (name, model(parts))).collect()
}

fn model(parts: Parts) -> Vec<u8> {
    let mut glb = Glb::new();
    let mut merged: Parts = Vec::new();
    for (corners, paint) in parts {
        match merged.iter_mut().find(|(_, other)| *other == paint) {
            Some((all, _)) => all.extend(corners),
            None => merged.push((corners, paint)),
        }
    }
    let painted = |(corners, ([r, g, b], shines)): (Vec<Corner>, Paint)| {
        let paint = json!({ "baseColorFactor": [r, g, b, 1], "metallicFactor": 0, "roughnessFactor": 0.6 });
        let light = if shines { [r, g, b] } else { [0.0; 3] };
        (
            corners,
            glb.add(
                "materials",
                json!({ "pbrMetallicRoughness": paint, "emissiveFactor": light, "doubleSided": true }),
            ),
        )
    };
    let parts: Vec<_> = merged.into_iter().map(painted).collect();
    let mesh = glb.mesh(&parts);
    let node = glb.add("nodes", json!({ "mesh": mesh }));
    glb.finish(&[node])
}

/// A ball that has been knocked out of round.
fn lump(centre: Vec3, radii: Vec3, seed: f32) -> Vec<Corner> {
    let corners = surface([7, 4], |place| {
        let out = on_ball(place);
        centre + out * radii * (1.0 + 0.16 * (out.dot(vec3(4.1, 5.3, 3.7)) + seed).sin())
    });
    let flat = |it: &[Corner]| {
        let normal = (it[1].0 - it[0].0).cross(it[2].0 - it[0].0).normalize_or(Vec3::Y);
        [0, 1, 2].map(|corner| (it[corner].0, normal, it[corner].2))
    };
    corners.chunks(3).flat_map(flat).collect()
}

/// A flat ring or disc with a wavy edge.
fn puddle(radii: [f32; 2], height: f32, waves: f32) -> Vec<Corner> {
    surface([24, 1], |place| {
        let radius = (radii[0] + (radii[1] - radii[0]) * place.y) * (1.0 + waves * (place.x * TAU * 5.0).sin());
        let round = Vec2::from_angle(place.x * TAU) * radius;
        vec3(-round.y, height, -round.x)
    })
}

fn gantry() -> Parts {
    let mut parts = vec![
        (block(Vec3::Y * (PIVOT + 0.5), vec3(11.4, 0.6, 0.8)), STEEL),
        (block(Vec3::Y * -1.7, vec3(12.0, 0.5, 2.6)), STEEL),
        (rod(vec3(0.0, PIVOT, -1.3), vec3(0.0, PIVOT, 1.3), [0.9; 2]), IRON),
    ];
    for side in [-1.0, 1.0] {
        parts.extend(
            [-2.2, 2.2].map(|z| (rod(vec3(11.4 * side, -1.5, z), vec3(10.8 * side, PIVOT, 0.0), [0.6, 0.45]), YELLOW)),
        );
        parts.push((block(vec3(11.2 * side, 4.0, 0.0), vec3(0.25, 0.25, 1.4)), STEEL));
        parts.push((block(vec3(10.8 * side, PIVOT + 1.5, 0.0), Vec3::splat(0.4)), RED));
        parts.extend([2.5, 5.0, 7.5].map(|x| (block(vec3(x * side, PIVOT + 0.5, 0.0), vec3(0.6, 0.62, 0.82)), YELLOW)));
    }
    parts
}

/// About its centre, with its arm above it.
fn head() -> Parts {
    let drum = |from: f32, to: f32, radius: f32| rod(Vec3::X * from, Vec3::X * to, [radius; 2]);
    let mut parts = vec![
        (rod(Vec3::ZERO, Vec3::Y * ARM, [0.35, 0.25]), IRON),
        (drum(-1.5, 1.5, 1.25), STEEL),
        (drum(-0.3, 0.3, 1.3), RED),
    ];
    parts.extend([-1.0, 1.0].map(|side| (drum(1.3 * side, 2.1 * side, 1.45), YELLOW)));
    parts
}

fn rail() -> Parts {
    let strip = |z: f32, half: f32, height: f32| block(vec3(0.0, 0.0, z), vec3(7.5, height, half));
    vec![(strip(0.0, 0.5, 0.06), STEEL), (strip(-0.6, 0.1, 0.08), YELLOW), (strip(0.6, 0.1, 0.08), YELLOW)]
}

/// About its centre.
fn door() -> Parts {
    let mut parts =
        vec![(block(Vec3::ZERO, vec3(3.0, 1.5, 0.4)), STEEL), (block(Vec3::Y * 1.55, vec3(3.0, 0.12, 0.45)), RED)];
    parts.extend([-2.75, 2.75].map(|x| (block(Vec3::X * x, vec3(0.28, 1.52, 0.5)), YELLOW)));
    for (x, z) in [-1.6, 0.0, 1.6].into_iter().flat_map(|x| [(x, -0.35), (x, 0.35)]) {
        parts.push((rod(vec3(x - 0.5, -1.1, z), vec3(x + 0.5, 1.1, z), [0.25; 2]), YELLOW));
    }
    parts
}

fn jump_pad() -> Parts {
    let mut parts =
        vec![(puddle([0.0, 2.8], 0.08, 0.0), STEEL), (rod(Vec3::Y * 0.1, Vec3::Y * 0.5, [0.7, 0.0]), GREEN)];
    parts.extend([[1.2, 1.5], [2.1, 2.5]].map(|radii| (puddle(radii, 0.12, 0.0), GREEN)));
    let rim = |step: u8| Vec2::from_angle(f32::from(step) * TAU / 8.0) * 2.8;
    parts.extend((0..8).map(rim).map(|at| (rod(vec3(at.x, 0.0, at.y), vec3(at.x, 0.45, at.y), [0.25, 0.12]), IRON)));
    parts
}

fn lava() -> Parts {
    let mut parts = vec![
        (puddle([0.0, 3.4], 0.08, 0.07), ([1.0, 0.16, 0.0], true)),
        (puddle([0.0, 1.8], 0.11, -0.2), ([1.0, 0.55, 0.03], true)),
    ];
    parts.extend((0..16).map(|step: u8| {
        let (at, size) = (Vec2::from_angle(f32::from(step) * TAU / 16.0) * 3.5, 0.62 + 0.15 * f32::from(step % 3));
        (lump(vec3(at.x, 0.0, at.y), vec3(size, size * 0.4, size), step.into()), ([0.05, 0.035, 0.035], false))
    }));
    parts
}

fn arch() -> Parts {
    let bow = |radius: f32, thickness: f32| {
        surface([18, 4], |place| {
            let (round, tube) =
                (Vec2::from_angle((place.x * 1.1 - 0.05) * PI), Vec2::from_angle(-place.y * TAU) * thickness);
            (round * (radius + tube.x)).extend(tube.y * 1.4)
        })
    };
    vec![(bow(12.0, 0.8), STEEL), (bow(11.2, 0.3), CYAN), (block(Vec3::Y * -1.8, vec3(12.6, 0.45, 1.0)), STEEL)]
}

fn pylon() -> Parts {
    let tier = |from: f32, to: f32, radii: [f32; 2]| rod(Vec3::Y * from, Vec3::Y * to, radii);
    vec![
        (tier(0.0, 0.5, [1.1, 1.0]), STEEL),
        (tier(0.5, 3.2, [0.8, 0.4]), YELLOW),
        (tier(1.6, 2.1, [0.68, 0.6]), STEEL),
        (tier(3.2, 3.7, [0.45, 0.3]), RED),
    ]
}

fn crystal() -> Parts {
    let spike = |(tip, radius): (Vec3, f32)| {
        let (foot, paint) = (tip.with_y(0.0) * 0.3, ([0.15, 0.45, 0.8], true));
        [
            (rod(foot, foot.lerp(tip, 0.75), [radius * 0.7, radius]), paint),
            (rod(foot.lerp(tip, 0.75), tip, [radius, 0.0]), CYAN),
        ]
    };
    let spikes = [
        (vec3(0.2, 5.0, 0.0), 0.8),
        (vec3(-1.9, 3.0, 0.5), 0.55),
        (vec3(1.7, 2.6, 0.9), 0.5),
        (vec3(0.4, 2.2, -1.7), 0.45),
    ];
    spikes.into_iter().flat_map(spike).collect()
}
