//! A mod's own models, icons and sounds.

use base64::Engine;
use pitlane_script::{Patience, Reload};

use super::*;

const INIT: &str = "define.pickup('can', { look = { model = 'a.gltf', icon = 'a.png' } })
    on.start(function() fx.sound('a.wav') print('started') end)";

fn triangle(uri: Option<&str>) -> Vec<u8> {
    let corners: Vec<u8> = [0f32, 0., 0., 1., 0., 0., 0., 1., 0.].into_iter().flat_map(f32::to_le_bytes).collect();
    let inline = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(corners));
    let model = serde_json::json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": uri.unwrap_or(&inline)}],
    });
    model.to_string().into()
}

fn picture(width: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, 1).write_header().unwrap();
    writer.write_image_data(&vec![200; width as usize]).unwrap();
    writer.finish().unwrap();
    bytes
}

fn sound(seconds: u32) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let spec =
        hound::WavSpec { channels: 1, sample_rate: 8000, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    (0..seconds * 8000).for_each(|index| writer.write_sample(index as i16).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

fn with(changed: Option<(&str, Vec<u8>)>) -> ModSet {
    let manifest = br#"{"id": "m", "version": "1.0.0", "api": 1}"#.to_vec();
    let files = [
        ("mod.json", manifest),
        ("init.lua", INIT.into()),
        ("a.gltf", triangle(None)),
        ("a.png", picture(4)),
        ("a.wav", sound(1)),
    ];
    let files: std::collections::BTreeMap<_, _> = files.into_iter().chain(changed).collect();
    set([Mod::from_files(Path::new("m"), files.into_iter().map(|(name, bytes)| (name.to_owned(), bytes)).collect())
        .unwrap()])
}

#[test]
fn a_broken_asset_is_named_and_the_mod_runs_on() {
    for (name, bytes, cause) in [
        ("a.gltf", b"{".to_vec(), "not glTF"),
        ("a.gltf", triangle(Some("../other/a.bin")), "leaves the mod's folder"),
        ("a.png", picture(4)[..30].to_vec(), "a.png cannot be used"),
        ("a.png", picture(2049), "limit of 2048"),
        ("a.wav", b"RIFF".to_vec(), "a.wav cannot be used"),
        ("a.wav", sound(31), "limit of 30 seconds"),
    ] {
        let mut game = start_seeded(&with(Some((name, bytes))), 1);
        run(&mut game, 1);
        says(&only(game.all_errors()), cause);
        assert_eq!(printed(&game), ["started"]);
    }
}

#[test]
fn good_assets_load_and_a_changed_model_replaces_the_old_one() {
    let mut game = start_seeded(&with(None), 1);
    run(&mut game, 1);
    assert!(game.all_errors().is_empty(), "{:?}", game.all_errors());
    let look = |game: &Game| {
        format!(
            "{:?}",
            game.scripts().catalog().unwrap().pickups.iter().find(|kind| kind.id() == "m:can").unwrap().look
        )
    };
    let before = look(&game);
    let other = [triangle(None), b" ".to_vec()].concat();
    assert!(matches!(game.reload(&with(Some(("a.gltf", other))), Patience::Settled), Reload::Done { .. }));
    assert_ne!(look(&game), before);
}
