//! The renderer by itself: cameras, icons, and pictures of models and scenery.

use glam::{Vec2, Vec3, vec3};
use pitlane_assets::{Loaded, Name, Room, decode};
use pitlane_render::{Camera, Gpu, Quality, Renderer, Scene, Scenery, icon};
use pitlane_sim::theme::{Piece, Place, Theme};
use pitlane_sim::{Color, Dress, Frame, Icon, Look, Shape};
use pitlane_track::{Course, TrackFile};
use serde_json::{Value, json};

const SIZE: [u32; 2] = [128, 72];

fn camera() -> Camera {
    Camera { eye: vec3(-10.0, -50.0, 4.0), target: vec3(10.0, -50.0, 4.0), up: Vec3::Z, fov: 1.0 }
}

#[test]
fn a_camera_sees_its_target_in_the_middle_and_nothing_behind_it() {
    let camera = camera();
    assert!(camera.project(camera.target, 1.5).unwrap().abs_diff_eq(Vec2::splat(0.5), 1e-5));
    let up_and_right = camera.project(camera.target + camera.right() + Vec3::Z, 1.5).unwrap();
    assert!(up_and_right.x > 0.5 && up_and_right.y < 0.5);
    assert_eq!(camera.project(camera.eye - camera.forward(), 1.5), None);
}

#[test]
fn every_shape_has_an_icon_that_shows_and_leaves_its_corners_clear() {
    for shape in Shape::ALL {
        let pixels = icon(Icon::Shape(*shape), Color([255, 0, 0]), 48);
        let covered = pixels.chunks(4).filter(|pixel| pixel[3] > 0).count();
        assert_eq!((pixels.len(), pixels[3]), (48 * 48 * 4, 0), "{shape:?}");
        assert!(covered > 40, "{shape:?} covers {covered} pixels");
    }
}

fn picture(gpu: &Gpu, renderer: &mut Renderer, scene: &Scene) -> Vec<u8> {
    let texture = gpu.texture(SIZE, wgpu::TextureFormat::Rgba8Unorm, 1, wgpu::TextureUsages::COPY_SRC);
    renderer.draw(gpu, scene, &texture.create_view(&Default::default()));
    gpu.read(&texture).unwrap()
}

fn middle(pixels: &[u8], across: i32) -> [u8; 3] {
    let at = ((SIZE[1] / 2 * SIZE[0] + SIZE[0] / 2) as i32 + across) as usize * 4;
    [pixels[at], pixels[at + 1], pixels[at + 2]]
}

/// The channel that is far above the others, or else "dark" or "pale".
fn hue(pixel: [u8; 3]) -> &'static str {
    let leads = |own: &usize| (0..3).all(|other| other == *own || pixel[*own] > pixel[other].saturating_add(50));
    (0..3).find(leads).map_or(if pixel[1] < 90 { "dark" } else { "pale" }, |own| ["red", "green", "blue"][own])
}

fn open(quality: Quality) -> (Gpu, Renderer) {
    let gpu = Gpu::new(&Gpu::instance(None), None).unwrap();
    let renderer = Renderer::new(&gpu, wgpu::TextureFormat::Rgba8Unorm, quality);
    (gpu, renderer)
}

/// A black sky, and a white sun high behind the camera.
fn void() -> Theme {
    let mut theme = Theme::default();
    (theme.water, theme.sky.horizon, theme.sky.zenith) = (None, Color([0; 3]), Color([0; 3]));
    theme.sun.direction = vec3(-0.6, 0.0, 0.8);
    theme
}

fn png([left, right]: [[u8; 4]; 2]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 8, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&[left.repeat(4), right.repeat(4)].concat()).unwrap();
    bytes
}

/// A square with a picture of two halves. Its clips take it out of the left of the view by a node, and by a morph target.
fn square(material: Value, halves: [[u8; 4]; 2]) -> Loaded {
    let numbers: [&[f32]; 5] = [
        &[-1., -1., 0., 1., -1., 0., -1., 1., 0., 1., 1., 0.],
        &[0., 1., 1., 1., 0., 0., 1., 0.],
        &[0., 1.],
        &[0., 0., 0., 2., 0., 0.],
        &[2., 0., 0.].repeat(4),
    ];
    let accessor = |offset: usize, count: usize, kind: &str| json!({ "bufferView": 0, "byteOffset": offset * 4, "componentType": 5126, "count": count, "type": kind });
    let clip = |name: &str, path: &str, output: usize| json!({ "name": name, "samplers": [{ "input": 2, "output": output }], "channels": [{ "sampler": 0, "target": { "node": 0, "path": path } }] });
    let json = json!({
        "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }], "materials": [material],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 5, "material": 0, "targets": [{ "POSITION": 4 }] }] }],
        "accessors": [accessor(0, 4, "VEC3"), accessor(12, 4, "VEC2"), accessor(20, 2, "SCALAR"), accessor(22, 2, "VEC3"), accessor(28, 4, "VEC3")],
        "animations": [clip("slide", "translation", 3), clip("morph", "weights", 2)],
        "bufferViews": [{ "buffer": 0, "byteLength": 160 }], "buffers": [{ "byteLength": 160, "uri": "data" }],
        "textures": [{ "source": 0 }], "images": [{ "uri": "picture" }],
    });
    let (text, data, picture) = (json.to_string(), numbers.concat(), png(halves));
    let beside = |name: &str| Ok(if name == "data" { bytemuck::cast_slice(&data) } else { &picture[..] });
    decode("a.gltf", text.as_bytes(), &beside, &mut Room::default()).unwrap()
}

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn painted() -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 } })
}

/// Its left half and its right, when it faces the camera or away.
fn halves(gpu: &Gpu, renderer: &mut Renderer, look: &Look, dress: &Dress, front: Vec3) -> [[u8; 3]; 2] {
    let mut scene = Scene::new(camera(), 0.5);
    scene.add_dressed_look(
        &Look { size: Some(12.0), glow: 0.0, ..*look },
        dress,
        camera().target,
        Frame::new(front, Vec3::Z).unwrap(),
    );
    let pixels = picture(gpu, renderer, &scene);
    [middle(&pixels, -10), middle(&pixels, 10)]
}

fn look_of(model: &Loaded) -> Look {
    Look { model: Some(model.0), ..Look::plain(Shape::Box) }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_model_is_drawn_as_its_material_says_at_both_qualities() {
    let with = |key: &str, value: Value| {
        let mut material = painted();
        material[key] = value;
        material
    };
    let black = json!({ "baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0 });
    let glowing =
        json!({ "pbrMetallicRoughness": black, "emissiveTexture": { "index": 0 }, "emissiveFactor": [1, 1, 1] });
    let clear = [0, 0, 255, 100];
    for quality in [Quality::Low, Quality::High] {
        let (gpu, mut renderer) = open(quality);
        renderer.set_scenery(&gpu, Scenery::empty(void().into()));
        let mut draw = |material: Value, picture, front| {
            halves(&gpu, &mut renderer, &look_of(&square(material, picture)), &Dress::default(), front)
        };
        for (material, picture, front, wanted) in [
            (painted(), [RED, clear], Vec3::NEG_X, ["red", "blue"]),
            (painted(), [RED, BLUE], Vec3::X, ["dark", "dark"]),
            (with("doubleSided", json!(true)), [RED, BLUE], Vec3::X, ["blue", "red"]),
            (with("alphaMode", json!("MASK")), [RED, clear], Vec3::NEG_X, ["red", "dark"]),
            (glowing.clone(), [RED, BLUE], Vec3::NEG_X, ["red", "blue"]),
        ] {
            assert_eq!(draw(material.clone(), picture, front).map(hue), wanted, "{material} {quality:?}");
        }
        let [solid, blended] =
            draw(with("alphaMode", json!("BLEND")), [BLUE, clear], Vec3::NEG_X).map(|pixel| pixel[2]);
        assert!((solid / 4..solid / 2).contains(&blended), "{solid} {blended}");
        let [unlit, _] =
            draw(with("extensions", json!({ "KHR_materials_unlit": {} })), [[100, 150, 50, 255]; 2], Vec3::NEG_X);
        assert!(unlit.iter().zip([100, 150, 50]).all(|(own, wanted)| own.abs_diff(wanted) < 9), "{unlit:?}");
        // In each pair the left is the lighter: it leans up to the sun, is open to the sky, or is no mirror.
        let grey = |key: &str| json!({ "pbrMetallicRoughness": { "metallicFactor": 0 }, key: { "index": 0 } });
        for (material, picture) in [
            (grey("normalTexture"), [[128, 218, 218, 255], [128, 38, 218, 255]]),
            (grey("occlusionTexture"), [[255; 4], [0, 0, 0, 255]]),
            (
                json!({ "pbrMetallicRoughness": { "metallicRoughnessTexture": { "index": 0 } } }),
                [[0, 255, 0, 255], BLUE],
            ),
        ] {
            let [left, right] = draw(material.clone(), picture, Vec3::NEG_X).map(|pixel| pixel[1]);
            assert!(left > right.saturating_add(20), "{material}: {left} {right}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_look_plays_a_clip_and_gives_a_texture_and_an_icon_has_the_models_own() {
    let ((gpu, mut renderer), model) = (open(Quality::Low), square(painted(), [RED, BLUE]));
    renderer.set_scenery(&gpu, Scenery::empty(void().into()));
    let mut dress = Dress::default();
    for clip in ["slide", "morph"] {
        dress.animation = Some(Name::new(clip));
        assert_eq!(
            halves(&gpu, &mut renderer, &look_of(&model), &dress, Vec3::NEG_X).map(hue),
            ["dark", "red"],
            "{clip}"
        );
    }
    let skin = decode("a.png", &png([[0, 255, 0, 255], RED]), &|_| Err(String::new()), &mut Room::default()).unwrap();
    (dress.animation, dress.texture) = (None, Some(skin.0));
    for look in [look_of(&model), Look::plain(Shape::Box), Look::plain(Shape::Sphere), Look::plain(Shape::Cylinder)] {
        assert_eq!(halves(&gpu, &mut renderer, &look, &dress, Vec3::NEG_X).map(hue), ["green", "red"], "{look:?}");
    }
    let pixels = icon(Icon::Asset(model.0), Color::WHITE, 32);
    assert_eq!([8, 24].map(|x| hue([0, 1, 2].map(|channel| pixels[(16 * 32 + x) * 4 + channel]))), ["red", "blue"]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn copies_of_a_model_share_draw_calls_and_far_scenery_takes_none() {
    let ((gpu, mut renderer), model) = (open(Quality::Low), square(painted(), [RED, BLUE]));
    let target = gpu
        .texture(SIZE, wgpu::TextureFormat::Rgba8Unorm, 1, wgpu::TextureUsages::empty())
        .create_view(&Default::default());
    let calls = [1, 5000].map(|count| {
        let mut scene = Scene::new(camera(), 0.0);
        (0..count).for_each(|index| scene.add_model(&look_of(&model), Vec3::X * index as f32, 0.0));
        renderer.draw(&gpu, &scene, &target)
    });
    assert_eq!(calls, [2, 2]);

    let (mut theme, mut piece) = (void(), Piece::default());
    (piece.model, piece.place, piece.scale, piece.every, piece.chance) = (Some(model.0), Place::Edge, 1.0, 5.0, 1.0);
    theme.scenery.push(piece);
    let course = Course::new("test", TrackFile::starter()).unwrap();
    renderer.set_scenery(&gpu, Scenery::themed(&course, theme.into()));
    let start = course.road.as_ref().unwrap().at(0.0);
    let from = |back: f32| Camera {
        eye: start.position - start.forward * back + Vec3::Z * 4.0,
        target: start.position,
        ..camera()
    };
    assert_eq!([10.0, 2000.0].map(|back| renderer.draw(&gpu, &Scene::new(from(back), 0.0), &target)), [2, 0]);
}
