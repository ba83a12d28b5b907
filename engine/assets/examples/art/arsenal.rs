//! What the arsenal's items look like in a box and on the HUD. Each is in shades of grey, which its look's colour multiplies.

use glam::{Vec2, Vec3, vec3};
use serde_json::json;

use crate::forms::{blob, rod};
use crate::glb::{Corner, Glb};

type Forms = Vec<Vec<Corner>>;

pub(crate) fn files() -> Vec<(&'static str, Vec<u8>)> {
    let flat = |x: f32, y: f32| vec3(x, y, 0.0);
    let bar = |from: Vec3, to: Vec3, radius: f32| rod(from, to, [radius; 2]);
    let both = |form: &dyn Fn(f32) -> Forms| [form(1.0), form(-1.0)].concat();
    let arrow = |way: f32| {
        let at = |x: f32| flat(x * way, 0.27 * way);
        vec![bar(at(-0.5), at(0.1), 0.09), rod(at(0.1), at(0.55), [0.27, 0.0])]
    };
    let hook = |side: f32| {
        let bend = [flat(0.0, -0.5), flat(0.3 * side, -0.4), flat(0.45 * side, -0.15)];
        vec![
            bar(bend[0], bend[1], 0.07),
            bar(bend[1], bend[2], 0.07),
            rod(bend[2], flat(0.5 * side, 0.12), [0.15, 0.0]),
        ]
    };
    let shell = |turn: f32| blob(Vec2::Y.rotate(Vec2::from_angle(turn * 2.094)).extend(0.0) * 0.33, Vec3::splat(0.22));
    let barrier = model(
        [0.25, -0.03].map(|y| bar(flat(-0.55, y), flat(0.55, y), 0.1)).into(),
        both(&|side| [0.2, -0.2].map(|z| bar(flat(0.36 * side, 0.4), vec3(0.36 * side, -0.45, z), 0.055)).into()),
    );
    let turret = model(
        vec![blob(flat(-0.12, 0.2), Vec3::splat(0.25)), bar(flat(0.0, 0.24), flat(0.55, 0.36), 0.08)],
        [flat(-0.5, -0.45), flat(0.25, -0.45), vec3(-0.12, -0.45, -0.3)]
            .map(|foot| bar(flat(-0.12, 0.1), foot, 0.06))
            .into(),
    );
    let shank = vec![bar(flat(0.0, -0.52), flat(0.0, 0.45), 0.07), blob(flat(0.0, 0.45), Vec3::splat(0.14))];
    let drop = vec![blob(flat(0.0, -0.18), Vec3::splat(0.34)), rod(flat(0.0, -0.05), flat(0.0, 0.55), [0.32, 0.0])];
    vec![
        ("models/barrier.glb", barrier),
        ("models/turret.glb", turret),
        ("models/tether.glb", model(both(&hook), shank)),
        ("models/swap.glb", model(arrow(1.0), arrow(-1.0))),
        (
            "models/shells.glb",
            model(vec![shell(0.0), shell(1.0), shell(2.0)], vec![blob(Vec3::ZERO, Vec3::splat(0.09))]),
        ),
        ("models/ink.glb", model(drop, vec![blob(flat(0.42, -0.45), Vec3::splat(0.09))])),
    ]
}

fn model(light: Forms, dark: Forms) -> Vec<u8> {
    let mut glb = Glb::new();
    let parts = [(light, 1.0), (dark, 0.55)].map(|(forms, grey)| {
        let paint = json!({ "baseColorFactor": [grey, grey, grey, 1], "metallicFactor": 0, "roughnessFactor": 0.4 });
        (forms.concat(), glb.add("materials", json!({ "pbrMetallicRoughness": paint, "doubleSided": true })))
    });
    let mesh = glb.mesh(&parts);
    let node = glb.add("nodes", json!({ "mesh": mesh }));
    glb.finish(&[node])
}
