//! Models, pictures and sounds as tools write them, and as they get damaged.

use std::io::Cursor;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Vec2, Vec3, vec2, vec3};
use pitlane_assets::{Alpha, Asset, Loaded, Model, Music, Name, Room, Slot, decode};
use proptest::prelude::*;
use serde_json::{Value, json};

const SKIFF: &[u8] = include_bytes!("../../../docs/examples/orbit/models/skiff.glb");

fn load(name: &str, bytes: &[u8], files: &[(&str, &[u8])]) -> Result<Loaded, String> {
    let beside =
        |name: &str| files.iter().find(|(own, _)| *own == name).map(|it| it.1).ok_or(format!("no file {name}"));
    decode(name, bytes, &beside, &mut Room::default())
}

fn model_with(json: &Value, files: &[(&str, &[u8])]) -> Result<Arc<Model>, String> {
    load("a.gltf", json.to_string().as_bytes(), files).map(|(id, _kept)| id.model().unwrap())
}

fn model(json: &Value) -> Arc<Model> {
    model_with(json, &[]).unwrap()
}

fn push(json: &mut Value, list: &str, entry: Value) -> usize {
    let list = json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
    list.push(entry);
    list.len() - 1
}

fn view(json: &mut Value, bytes: &[u8]) -> usize {
    let buffer = push(
        json,
        "buffers",
        json!({ "byteLength": bytes.len(), "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(bytes)) }),
    );
    push(json, "bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
}

fn floats(json: &mut Value, width: usize, numbers: &[f32]) -> usize {
    let (view, kind) = (view(json, bytemuck::cast_slice(numbers)), ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1]);
    push(
        json,
        "accessors",
        json!({ "bufferView": view, "componentType": 5126, "count": numbers.len() / width, "type": kind }),
    )
}

/// A strip that faces the front, a metre wide and high.
fn square() -> Value {
    let mut json = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }] });
    let position = floats(&mut json, 3, &[0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.]);
    json["meshes"] = json!([{ "primitives": [{ "attributes": { "POSITION": position }, "mode": 5 }] }]);
    json
}

fn changed(change: impl FnOnce(&mut Value)) -> Value {
    let mut json = square();
    change(&mut json);
    json
}

fn picture(side: u32, format: image::ImageFormat) -> Vec<u8> {
    let (mut bytes, half) = (Cursor::new(Vec::new()), |x: u32| if x < side / 2 { [255, 0, 0] } else { [0, 0, 255] });
    image::RgbImage::from_fn(side, side, |x, _| image::Rgb(half(x))).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn textured(reference: Value) -> Value {
    changed(|json| {
        (json["images"], json["textures"]) = (json!([{ "uri": "my%20skin.x" }]), json!([{ "source": 0 }]));
        json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": reference }, "alphaMode": "MASK" }]);
        json["meshes"][0]["primitives"][0]["material"] = json!(0);
        let places = floats(json, 2, &[0., 0., 1., 0., 0., 1., 1., 1.]);
        json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = json!(places);
    })
}

fn corners(model: &Model, clip: &str, time: f32) -> Vec<Vec3> {
    let playing: Vec<_> = model.rig.named(Name::new(clip)).map(|clip| (clip, time, 1.0)).collect();
    model.posed(&model.parts[0], &model.rig.pose(&playing)).iter().map(|corner| corner.position).collect()
}

fn animate(json: &mut Value, node: usize, path: &str, curve: &str, width: usize, values: &[f32]) {
    let (input, output) = (floats(json, 1, &[0.0, 2.0]), floats(json, width, values));
    let (sampler, target) =
        (json!({ "input": input, "output": output, "interpolation": curve }), json!({ "node": node, "path": path }));
    json["animations"] =
        json!([{ "name": "Go", "samplers": [sampler], "channels": [{ "sampler": 0, "target": target }] }]);
}

#[test]
fn whatever_the_format_allows_loads_and_faces_the_front() {
    let changes: [fn(&mut Value); 11] = [
        |_| {},
        |json| json["meshes"][0]["primitives"][0]["attributes"]["_HEAT"] = json!(0),
        |json| json["scenes"] = json!([{ "name": "empty" }, { "nodes": [0] }]),
        |json| json["scenes"] = json!([]),
        |json| json["extensionsRequired"] = json!(["KHR_texture_transform", "KHR_materials_unlit"]),
        |json| json["nodes"][0]["scale"] = json!([-1, 1, 1]),
        |json| {
            json["animations"] =
                json!([{ "samplers": [], "channels": [{ "sampler": 0, "target": { "path": "pointer" } }] }])
        },
        |json| _ = push(&mut json["meshes"][0], "primitives", json!({ "attributes": { "POSITION": 0 }, "mode": 1 })),
        |json| {
            let view = view(json, &[0, 1, 3, 2]);
            let indices = push(
                json,
                "accessors",
                json!({ "bufferView": view, "componentType": 5121, "count": 4, "type": "SCALAR" }),
            );
            json["meshes"][0]["primitives"][0] =
                json!({ "attributes": { "POSITION": 0 }, "indices": indices, "mode": 6 });
        },
        |json| {
            let view = view(json, &[0, 0, 0, 9, 255, 0, 0, 9, 0, 255, 0, 9, 255, 255, 0, 9]);
            json["bufferViews"][view]["byteStride"] = json!(4);
            json["accessors"][0] =
                json!({ "bufferView": view, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3" });
        },
        |json| {
            let indices = json!({ "bufferView": view(json, &[1, 2, 3]), "componentType": 5121 });
            let sparse = json!({ "count": 3, "indices": indices, "values": { "bufferView": 0, "byteOffset": 12 } });
            json["accessors"][0] = json!({ "componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse });
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let model = model(&changed(change));
        assert_eq!((model.size(), model.triangle_count()), (vec3(0.0, 1.0, 1.0), 2), "{index}");
        for triangle in model.parts[0].indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|at| corners(&model, "", 0.0)[triangle[at] as usize]);
            assert_eq!((b - a).cross(c - a), Vec3::X, "{index}");
        }
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_with_its_cause() {
    type Case = (fn(&mut Value), &'static str);
    let cases: [Case; 8] = [
        (
            |json| *json = json!({ "extensionsRequired": ["KHR_draco_mesh_compression"], "accessors": 1 }),
            "KHR_draco_mesh_compression, which Pitlane lacks; export it again with compression off",
        ),
        (|json| json["asset"]["version"] = json!("1.0"), "glTF 1"),
        (|json| json["accessors"][0]["count"] = json!(5), "cut short"),
        (|json| json["accessors"][0]["count"] = json!(1_000_003), "limit of 1000000 triangles"),
        (|json| json["nodes"][0]["children"] = json!([0]), "limit of 10000 nodes"),
        (|json| json["nodes"][0]["mesh"] = json!(7), "no mesh 7"),
        (|json| json["buffers"][0]["uri"] = json!("gone.bin"), "no file gone.bin"),
        (|json| json["nodes"][0]["scale"] = json!([0, 0, 0]), "no size"),
    ];
    for (change, cause) in cases {
        let message = model_with(&changed(change), &[]).unwrap_err();
        assert!(message.starts_with("a.gltf cannot be used") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_texture_is_found_by_its_encoded_name_in_either_format_and_moved_as_its_transform_says() {
    let turned = json!({ "index": 0, "extensions": { "KHR_texture_transform": { "offset": [0.5, 0], "rotation": std::f32::consts::FRAC_PI_2 } } });
    for format in [image::ImageFormat::Png, image::ImageFormat::Jpeg] {
        let is_red = |reference: &Value, place: Vec2| {
            let model = model_with(&textured(reference.clone()), &[("my skin.x", &picture(32, format))]).unwrap();
            assert_eq!((model.parts[0].material.alpha, model.problems.len()), (Alpha::Mask(0.5), 0));
            model.parts[0].material.sample(Slot::Color, [place, Vec2::ZERO]).x > 0.9
        };
        let plain = json!({ "index": 0 });
        assert!(is_red(&plain, vec2(0.2, 0.0)) && !is_red(&plain, vec2(0.8, 0.0)) && is_red(&plain, vec2(1.2, 0.0)));
        assert!(!is_red(&turned, vec2(0.0, 0.2)) && is_red(&turned, vec2(0.0, -0.2)));
    }
}

#[test]
fn a_model_is_another_asset_when_a_file_that_it_names_is_and_a_bad_picture_is_only_a_problem() {
    let json = textured(json!({ "index": 0 }));
    let id = |files: &[(&str, &[u8])]| load("a.gltf", json.to_string().as_bytes(), files).unwrap().0;
    let [small, large] = [2, 4].map(|side| picture(side, image::ImageFormat::Png));
    assert_ne!(id(&[("my skin.x", &small)]), id(&[("my skin.x", &large)]));
    assert_eq!(id(&[("my skin.x", &small)]), id(&[("my skin.x", &small), ("other.bin", &large)]));
    for (files, cause) in [
        (&[][..], "no file my skin.x"),
        (&[("my skin.x", &small[..40])], "damaged"),
        (&[("my skin.x", b"GIF89a")], "PNG or JPEG"),
    ] {
        let model = model_with(&json, files).unwrap();
        assert!(model.problems[0].contains(cause), "{:?}", model.problems);
        assert_eq!(model.pictures().next().unwrap().0, pitlane_assets::placeholder().0);
    }
}

#[test]
fn what_is_drawn_otherwise_than_it_was_meant_is_a_problem_and_an_empty_file_says_so() {
    let (mut json, skin) = (textured(json!({ "index": 0 })), picture(4, image::ImageFormat::Png));
    json["meshes"][0]["primitives"][0]["attributes"] = json!({ "POSITION": 0 });
    json["extensionsUsed"] = json!(["EXT_mesh_gpu_instancing"]);
    let problems = model_with(&json, &[("my skin.x", &skin)]).unwrap().problems.join("; ");
    assert!(problems.contains("GPU instances") && problems.contains("no UVs"), "{problems}");
    for name in ["a.png", "a.wav", "a.glb"] {
        assert_eq!(load(name, b"", &[]).unwrap_err(), format!("{name} cannot be used: it is empty"));
    }
}

#[test]
fn a_clip_answers_to_its_name_without_that_of_its_armature() {
    let model = model(&changed(|json| {
        animate(json, 0, "translation", "LINEAR", 3, &[0., 0., 0., 0., 2., 0.]);
        json["animations"][0]["name"] = json!("Armature|Idle");
    }));
    assert_eq!(["idle", "armature|idle", "armature"].map(|name| model.rig.find(name).is_ok()), [true, true, false]);
}

#[test]
fn pictures_that_would_fill_the_memory_are_refused_by_their_headers() {
    // A JPEG's header has no checksum, so a small one can claim any size.
    let claiming = |side: u16, salt: u8| {
        let mut bytes = picture(8, image::ImageFormat::Jpeg);
        let frame = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
        bytes[frame + 5..][..4].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
        [bytes, vec![salt]].concat()
    };
    assert!(
        load("a.jpg", &claiming(9000, 0), &[]).unwrap_err().contains("at 9000 by 9000, it is over the limit of 4096")
    );
    let many = changed(|json| {
        for salt in 0..17 {
            let view = view(json, &claiming(4096, salt));
            let source = push(json, "images", json!({ "bufferView": view }));
            let index = push(json, "textures", json!({ "source": source }));
            let material = push(json, "materials", json!({ "emissiveTexture": { "index": index } }));
            push(
                &mut json["meshes"][0],
                "primitives",
                json!({ "attributes": { "POSITION": 0 }, "material": material }),
            );
        }
    });
    assert!(model_with(&many, &[]).unwrap_err().contains("limit of 1 GiB"));
}

#[test]
fn clips_move_nodes_skins_and_morph_targets_along_each_kind_of_curve() {
    let (plain, cubic) = ([0., 0., 0., 0., 4., 0.], [[0.0; 6], [0.0; 6], [0., 4., 0., 0., 0., 0.]].concat());
    for (curve, values, height) in [("STEP", &plain[..], 0.0), ("LINEAR", &plain, 1.0), ("CUBICSPLINE", &cubic, 0.625)]
    {
        let model = model(&changed(|json| animate(json, 0, "translation", curve, 3, values)));
        assert_eq!([0.5, 2.5].map(|time| corners(&model, "go", time)[0]), [Vec3::Z * height; 2], "{curve}");
    }
    let morphing = changed(|json| {
        let target = floats(json, 3, &[0., 0., 2., 0., 0., 0., 0., 0., 0., 0., 0., 0.]);
        (json["meshes"][0]["primitives"][0]["targets"], json["meshes"][0]["weights"]) =
            (json!([{ "POSITION": target }]), json!([0.5]));
        animate(json, 0, "weights", "LINEAR", 1, &[0.0, 1.0]);
    });
    assert_eq!([("", 0.0), ("*", 0.5)].map(|(clip, time)| corners(&model(&morphing), clip, time)[0].x), [1.0, 0.5]);
    let skinned = changed(|json| {
        let joints = floats(json, 4, &[0., 1., 0., 0.].repeat(4));
        let weights = floats(json, 4, &[1., 0., 0., 0., 1., 1., 0., 0., 0., 1., 0., 0., 0., 1., 0., 0.]);
        json["meshes"][0]["primitives"][0]["attributes"] =
            json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights });
        json["nodes"] = json!([{ "mesh": 0, "skin": 0, "translation": [50, 0, 0] }, { "children": [2] }, {}]);
        json["skins"] = json!([{ "joints": [1, 2] }]);
        animate(json, 2, "translation", "LINEAR", 3, &[0., 0., 0., 0., 0., 4.]);
    });
    let moved = corners(&model(&skinned), "go", 1.0);
    for (corner, wanted) in moved.iter().zip([Vec3::ZERO, vec3(1.0, 1.0, 0.0), vec3(2.0, 0.0, 1.0)]) {
        assert!(corner.abs_diff_eq(wanted, 1e-3), "{moved:?}");
    }
}

/// One channel at 8,000 Hz.
fn wav(format: u16, bits: u16, block: u16, more_format: &[u8], before: &[u8], data: &[u8]) -> Vec<u8> {
    let chunk = |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let format: Vec<u8> = [format, 1, 8000, 0, 16000, 0, block, bits].into_iter().flat_map(u16::to_le_bytes).collect();
    chunk(
        b"RIFF",
        &[b"WAVE", &chunk(b"fmt ", &[&format, more_format].concat())[..], before, &chunk(b"data", data)].concat(),
    )
}

fn sounds() -> Vec<(&'static str, Vec<u8>)> {
    let half = 16384_i16.to_le_bytes().repeat(505);
    let piped = |length: u32| {
        let mut bytes = wav(1, 16, 2, &[], &[], &half);
        bytes[4..8].copy_from_slice(&length.saturating_add(36).to_le_bytes());
        bytes[40..44].copy_from_slice(&length.to_le_bytes());
        bytes
    };
    vec![
        ("plain", wav(1, 16, 2, &[], &[], &half)),
        ("an odd chunk", wav(1, 16, 2, &[], b"note\x03\0\0\0abc\0", &half)),
        ("a pipe with no length", piped(u32::MAX)),
        ("a pipe with a guess", piped(0x7fff_f000)),
        ("24 bits", wav(1, 24, 3, &[], &[], &[0, 0, 64].repeat(505))),
        ("64-bit floats", wav(3, 64, 8, &[], &[], &0.5_f64.to_le_bytes().repeat(505))),
        ("ADPCM", wav(0x11, 4, 256, &[2, 0, 0xf9, 1], &[], &[&[0, 64, 0, 0][..], &[0; 252]].concat())),
    ]
}

#[test]
fn a_wav_plays_as_a_sound_and_as_music_however_it_was_written() {
    for (kind, bytes) in sounds() {
        let (_, clip) = load("a.wav", &bytes, &[]).unwrap_or_else(|cause| panic!("{kind}: {cause}"));
        let Asset::Clip { rate: 8000, samples } = &*clip else { panic!("{kind}") };
        assert_eq!((samples.len(), samples[0], samples[504]), (505, 0.5, 0.5), "{kind}");
        assert_eq!(
            Music::new(String::new(), &bytes).unwrap().stream().unwrap().next_frames().unwrap()[0],
            [0.5; 2],
            "{kind}"
        );
    }
}

fn leaves(json: &mut Value) -> Vec<&mut Value> {
    match json {
        Value::Array(all) => all.iter_mut().flat_map(leaves).collect(),
        Value::Object(all) => all.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

/// What the renderer relies on.
fn is_sound(loaded: Result<Loaded, String>) -> bool {
    let Some(model) = loaded.as_ref().ok().and_then(|(id, _)| id.model()) else { return true };
    let pose = model.rig.pose(&model.rig.named(Name::new("*")).map(|clip| (clip, 0.7, 0.5)).collect::<Vec<_>>());
    let fits = |part: &pitlane_assets::Part| {
        part.indices.iter().max().is_some_and(|most| (*most as usize) < model.posed(part, &pose).len())
    };
    model.size().is_finite() && model.parts.iter().all(fits)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_wrong_number_in_a_model_panics(changes in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize), 1..4), is_small: bool) {
        let glb = gltf::Glb::from_slice(SKIFF).unwrap();
        let mut json: Value = if is_small {
            changed(|json| {
                let four = floats(json, 4, &[0.5; 16]);
                json["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": 0, "JOINTS_0": four, "WEIGHTS_0": four }, "targets": [{ "POSITION": 0 }] });
                (json["skins"], json["nodes"][0]["skin"]) = (json!([{ "joints": [0], "inverseBindMatrices": four }]), json!(0));
                animate(json, 0, "weights", "CUBICSPLINE", 1, &[0.5; 6]);
            })
        } else {
            serde_json::from_slice(&glb.json).unwrap()
        };
        let odd = json!([0, 1, 2, 3, 5, 5121, 5123, -1, 4_294_967_295_u32, u64::MAX, 1e38, "VEC2"]);
        for (place, value) in changes {
            let mut all = leaves(&mut json);
            *all.swap_remove(place.index(all.len())) = odd[value].clone();
        }
        let bytes = gltf::Glb { json: json.to_string().into_bytes().into(), ..glb }.to_vec().unwrap();
        prop_assert!(is_sound(load("a.glb", &bytes, &[])));
    }

    #[test]
    fn no_damaged_file_panics(which in 0..10_usize, changes in prop::collection::vec((0..120_usize, any::<u8>()), 1..4), cut: Option<prop::sample::Index>) {
        let others = [("a.glb", SKIFF.to_vec()), ("a.png", picture(8, image::ImageFormat::Png)), ("a.jpg", picture(8, image::ImageFormat::Jpeg))];
        let (name, mut bytes) = sounds().into_iter().map(|(_, bytes)| ("a.wav", bytes)).chain(others).nth(which).unwrap();
        let length = bytes.len();
        changes.into_iter().for_each(|(place, byte)| bytes[place % length] = byte);
        bytes.truncate(cut.map_or(length, |cut| cut.index(length)));
        prop_assert!(is_sound(load(name, &bytes, &[])));
    }
}
