//! The sky and the models of the orbit example.

use std::f32::consts::{PI, TAU};
use std::io::Cursor;

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use image::{ImageFormat, RgbImage};
use serde_json::json;

use crate::forms::{blob, hoop, on_ball, surface};
use crate::glb::Glb;

const TURN: [f32; 5] = [0.0, TAU * 0.25, TAU * 0.5, TAU * 0.75, TAU];

pub(crate) fn files() -> Vec<(&'static str, Vec<u8>)> {
    let sky = picture([3072, 1536], ImageFormat::Jpeg, sky);
    vec![("sky.jpg", sky), ("models/rock.glb", rock()), ("models/wheel.glb", wheel()), ("models/skiff.glb", skiff())]
}

pub(crate) fn luck(cell: Vec3) -> f32 {
    (xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&cell.as_ivec3())) >> 40) as f32 / (1 << 24) as f32
}

/// Smooth noise from 0 to 1, with finer noise on it.
fn clouds(at: Vec3) -> f32 {
    let smooth = |at: Vec3| {
        let (cell, t) = (at.floor(), (at - at.floor()).map(|t| t * t * (3.0 - 2.0 * t)));
        let corners = (0..8).map(|i| vec3((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32));
        corners.map(|corner| luck(cell + corner) * (1.0 - (corner - t).abs()).element_product()).sum::<f32>()
    };
    smooth(at) * 0.57 + smooth(at * 2.3) * 0.28 + smooth(at * 5.7) * 0.15
}

pub(crate) fn picture([width, height]: [u32; 2], format: ImageFormat, paint: impl Fn(Vec2) -> Vec3) -> Vec<u8> {
    let pixel = |x, y| paint((vec2(x as f32, y as f32) + 0.5) / vec2(width as f32, height as f32));
    let image =
        RgbImage::from_fn(width, height, |x, y| image::Rgb(pixel(x, y).to_array().map(|it| (it * 255.0) as u8)));
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).expect("it is written to memory");
    bytes.into_inner()
}

/// Stars, a nebula, and a banded planet with a ring.
fn sky(place: Vec2) -> Vec3 {
    let (ray, centre, pole) = (on_ball(place), vec3(0.75, 0.3, 2.0), vec3(0.35, 0.9, -0.35).normalize());
    let haze = (clouds(ray * 2.5) - 0.42).max(0.0) * 1.5;
    let star = (luck((ray * 420.0).floor()) - 0.997).max(0.0) * 330.0;
    let mut color = vec3(0.02, 0.025, 0.06)
        + vec3(0.1, 0.55, 0.5).lerp(vec3(0.5, 0.15, 0.6), clouds(ray * 1.7 + 9.0)) * haze
        + star;
    let inside = 1.0 - centre.reject_from_normalized(ray).length_squared();
    let depth = (inside > 0.0 && ray.dot(centre) > 0.0).then(|| ray.dot(centre) - inside.sqrt());
    if let Some(normal) = depth.map(|depth| ray * depth - centre) {
        let band = clouds(Vec3::X * (normal.dot(pole) * 9.0 + clouds(normal * 4.0) * 0.9));
        let light = normal.dot(vec3(-0.75, 0.4, -0.5)).max(0.0).sqrt() + 0.07;
        color = color
            .lerp(vec3(0.1, 0.5, 0.45).lerp(vec3(0.95, 1.0, 0.7), band * 2.0 - 0.5) * light, (inside * 120.0).min(1.0));
    }
    let away = centre.dot(pole) / ray.dot(pole);
    let out = (ray * away).distance(centre);
    if away > 0.0 && depth.is_none_or(|depth| away < depth) && (1.3..1.9).contains(&out) {
        color = color
            .lerp(vec3(0.85, 0.85, 0.7), clouds(Vec3::X * out * 22.0) * ((0.3 - (out - 1.6).abs()) * 40.0).min(1.0));
    }
    color
}

/// It floats above its origin, and has bumps in a normal map.
fn rock() -> Vec<u8> {
    let (mut glb, height) = (Glb::new(), |place: Vec2| clouds(on_ball(place) * 5.0));
    let color =
        glb.texture(&picture([128, 64], ImageFormat::Png, |place| vec3(0.72, 0.66, 0.62) * (0.45 + height(place))));
    let bumps = glb.texture(&picture([256, 128], ImageFormat::Png, |place| {
        let slope = |step: Vec2| (height(place - step) - height(place + step)) * 4.0;
        vec3(slope(Vec2::X / 256.0), -slope(Vec2::Y / 128.0), 1.0).normalize() * 0.5 + 0.5
    }));
    let stone = glb.add(
        "materials",
        json!({ "pbrMetallicRoughness": { "baseColorTexture": color, "metallicFactor": 0 }, "normalTexture": bumps }),
    );
    let mesh =
        glb.mesh(&[(surface([14, 9], |place| on_ball(place) * (2.0 + clouds(on_ball(place) * 1.6) * 6.0)), stone)]);
    let node = glb.add("nodes", json!({ "mesh": mesh, "translation": [0, 12, 0] }));
    glb.clip("tumble", 24.0, &[(node, vec3(0.6, 0.8, 0.0), &TURN)]);
    glb.finish(&[node])
}

/// A station that turns, with lit windows in an emissive texture.
fn wheel() -> Vec<u8> {
    let mut glb = Glb::new();
    let is_window = |place: Vec2| (place * vec2(64.0, 8.0)).fract().cmplt(vec2(0.6, 0.25)).all();
    let lit =
        glb.texture(&picture([512, 64], ImageFormat::Png, |place| vec3(1.0, 0.85, 0.5) * f32::from(is_window(place))));
    let metal = json!({ "baseColorFactor": [0.7, 0.72, 0.75, 1], "metallicFactor": 0.3, "roughnessFactor": 0.4 });
    let hull = glb.add(
        "materials",
        json!({ "pbrMetallicRoughness": metal, "emissiveTexture": lit, "emissiveFactor": [1, 1, 1] }),
    );
    let bare = glb.add("materials", json!({ "pbrMetallicRoughness": metal }));
    let frame = [vec3(40.0, 1.2, 1.2), vec3(1.2, 40.0, 1.2), vec3(6.0, 6.0, 12.0)].map(|radii| blob(Vec3::ZERO, radii));
    let mesh = glb.mesh(&[(hoop(40.0, 4.5, [40, 8]), hull), (frame.concat(), bare)]);
    let node = glb.add("nodes", json!({ "mesh": mesh, "translation": [0, 55, 0] }));
    glb.clip("spin", 40.0, &[(node, Vec3::Z, &TURN)]);
    glb.finish(&[node])
}

/// A bike with all that the game looks for by name: a team material, exhausts, and clips for its riding.
fn skiff() -> Vec<u8> {
    let mut glb = Glb::new();
    let mut paint = |name: &str, [r, g, b, a]: [f32; 4], metal: f32| {
        let surface = json!({ "baseColorFactor": [r, g, b, a], "metallicFactor": metal, "roughnessFactor": 0.35 });
        let mode = if a < 1.0 { "BLEND" } else { "OPAQUE" };
        glb.add("materials", json!({ "name": name, "pbrMetallicRoughness": surface, "alphaMode": mode }))
    };
    let (team, steel, glass) = (
        paint("team", [0.9, 0.9, 0.9, 1.0], 0.0),
        paint("steel", [0.8, 0.8, 0.85, 1.0], 0.5),
        paint("glass", [0.1, 0.2, 0.3, 0.55], 0.0),
    );
    let checks = picture([32, 32], ImageFormat::Png, |place| {
        Vec3::splat(0.12 + 0.85 * ((place * vec2(8.0, 2.0)).floor().element_sum() % 2.0))
    });
    let checks = json!({ "baseColorTexture": glb.texture(&checks), "metallicFactor": 0 });
    let checks = glb.add("materials", json!({ "name": "checks", "pbrMetallicRoughness": checks }));
    let bright = [
        blob(vec3(0.0, 0.32, 0.1), Vec3::splat(0.17)),
        blob(vec3(0.75, -0.1, -0.7), vec3(0.2, 0.2, 0.75)),
        blob(vec3(-0.75, -0.1, -0.7), vec3(0.2, 0.2, 0.75)),
    ];
    let body = [blob(Vec3::ZERO, vec3(0.48, 0.28, 1.55)), blob(vec3(0.0, -0.1, -0.6), vec3(0.8, 0.07, 0.5))];
    let body = glb.mesh(&[
        (body.concat(), team),
        (bright.concat(), steel),
        (blob(vec3(0.0, 0.25, 0.2), vec3(0.3, 0.34, 0.65)), glass),
    ]);
    let (ring, fin) = (
        glb.mesh(&[(hoop(0.55, 0.07, [16, 5]), checks)]),
        glb.mesh(&[(blob(Vec3::X * 0.4, vec3(0.45, 0.04, 0.3)), team)]),
    );
    let mut node = |node| glb.add("nodes", node);
    let (body, ring) = (
        node(json!({ "name": "body", "mesh": body })),
        node(json!({ "name": "ring", "mesh": ring, "translation": [0, 0.1, -1.15] })),
    );
    let left = node(json!({ "name": "left fin", "mesh": fin, "translation": [0.85, -0.1, -0.8] }));
    let right = node(json!({ "name": "right fin", "mesh": fin }));
    let hinge =
        node(json!({ "children": [right], "translation": [-0.85, -0.1, -0.8], "rotation": Quat::from_rotation_y(PI) }));
    let exhausts = [("exhaust.L", 0.75), ("exhaust.R", -0.75)]
        .map(|(name, x)| node(json!({ "name": name, "translation": [x, -0.1, -1.4] })));
    glb.clip("idle", 3.0, &[(ring, Vec3::Z, &TURN)]);
    glb.clip("left", 1.0, &[(left, Vec3::Z, &[0.9; 2])]);
    glb.clip("right", 1.0, &[(right, Vec3::Z, &[0.9; 2])]);
    glb.clip("brake", 1.0, &[(left, Vec3::X, &[1.2; 2]), (right, Vec3::X, &[-1.2; 2])]);
    glb.finish(&[body, ring, left, hinge, exhausts[0], exhausts[1]])
}
