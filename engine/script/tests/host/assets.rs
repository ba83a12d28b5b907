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

fn with_init(init: &str, more: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> ModSet {
    let files = [("mod.json", br#"{"id": "m"}"#.to_vec()), ("init.lua", init.into())].into_iter().chain(more);
    set([Mod::from_files(Path::new("m"), files.map(|(name, bytes)| (name.to_owned(), bytes)).collect()).unwrap()])
}

#[test]
fn music_may_be_longer_than_a_sound_and_a_broken_file_changes_only_what_is_heard() {
    let play = |file: Vec<u8>| {
        let mut game = start_seeded(&with_init("on.tick(function() fx.music('a.wav') end)", [("a.wav", file)]), 1);
        run(&mut game, 3);
        game
    };
    let (good, broken) = (play(sound(40)), play(b"RIFF".to_vec()));
    assert!(good.all_errors().is_empty() && good.world().music.is_some() && broken.world().music.is_none());
    says(&only(broken.all_errors()), "a.wav");
    assert_eq!(good.hash(), broken.hash());
}

#[test]
fn a_model_can_be_a_collider_and_its_replay_needs_no_model() {
    let init =
        "local it = define.body('it', { solid = true, collider = 'model', look = { model = 'a.gltf', size = 8 } })
      on.start(function() world.spawn(it, { position = vec(0, 0, 500) }) end)
      on.tick(function()
        state.met = 0
        for y = -3.9, 4 do for z = -3.7, 4 do
          state.met += world.raycast(vec(-9, y, 500 + z), vec(9, y, 500 + z)) and 1 or 0
        end end
      end)";
    let (folder, game) =
        (tempfile::tempdir().unwrap(), start_seeded(&with_init(init, [("a.gltf", triangle(None))]), 1));
    let mut session = pitlane_script::Session::new(game, &Options { seed: 1, ..Options::default() });
    session.record(&folder.path().join("r"), "test", &[]).unwrap();
    (0..70).for_each(|_| _ = session.tick(None));
    session.stop_recording().unwrap();
    let met: u32 = session.fork().unwrap().console("m", "state.met").unwrap().parse().unwrap();
    assert!((24..=40).contains(&met), "a triangle covers half of its square, and not {met} of 64");
    let recording = pitlane_script::Recording::open(&folder.path().join("r")).unwrap();
    let mut replay = recording.start_as_recorded(&ModSet::default()).unwrap().0;
    while replay.step().is_some() {}
    assert_eq!(replay.hash(), session.hash());
}
