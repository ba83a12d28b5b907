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
        ("a.png", picture(4097), "limit of 4096"),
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

#[test]
fn a_model_finds_its_data_under_any_name_in_a_folder_and_in_a_zip_and_twins_stay_apart() {
    let (folder, corners) =
        (tempfile::tempdir().unwrap(), |x: f32| [0., 0., 0., x, 0., 0., 0., 1., 0.].map(f32::to_le_bytes).concat());
    let root = folder.path().join("m");
    let init = "for _, name in { 'a', 'b' } do define.body(name, { look = { model = name .. '/it.gltf' } }) end";
    for (name, bytes) in [
        ("mod.json", br#"{"id": "m"}"#.to_vec()),
        ("init.lua", init.into()),
        ("notes.txt", Vec::new()),
        ("a/it.gltf", triangle(Some("it%20all.raw"))),
        ("b/it.gltf", triangle(Some("it%20all.raw"))),
        ("a/it all.raw", corners(2.0)),
        ("b/it all.raw", corners(3.0)),
    ] {
        std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        std::fs::write(root.join(name), bytes).unwrap();
    }
    let zip = folder.path().join("m.zip");
    std::fs::write(&zip, pitlane_script::pack(&root).unwrap()).unwrap();
    for source in [&root, &zip].map(|path| Mod::open(path).unwrap()) {
        assert_eq!(source.used_files().count(), 6);
        let game = start([source]);
        let width =
            |id: &str| game.world().catalog.bodies.get(id).unwrap().look.model.unwrap().model().unwrap().size().y;
        assert_eq!([width("m:a"), width("m:b")], [2.0, 3.0]);
    }
}

#[test]
fn a_look_is_sized_textured_and_animated_without_changing_the_race() {
    let race = |changes: &str| {
        let init = format!(
            "local it = define.body('it', {{ gravity = 0, look = {{ model = 'a.gltf', size = vec(1, 4, 2), texture = 'a.png' }} }})
             on.start(function() state.it = world.spawn(it, {{ position = vec(0, 0, 50) }}) end)
             on.tick(function() if world.tick >= 5 then state.it:set_look({changes}) end end)"
        );
        let mut game = start_seeded(&with_init(&init, [("a.gltf", triangle(None)), ("a.png", picture(4))]), 1);
        run(&mut game, 20);
        assert!(game.all_errors().is_empty(), "{:?}", game.all_errors());
        let warnings =
            game.scripts().notices().into_iter().filter(|it| matches!(it, pitlane_script::Notice::Warning(_))).count();
        let body = game.world().bodies().next().map(|body| (body.look().size, body.dress())).unwrap();
        (game.hash(), body, warnings)
    };
    let ((hash, (size, plain), none), (same, (scale, dress), one)) =
        (race("nil"), race("{ scale = 3, animation = 'walk' }"));
    assert_eq!((size, plain.fit, none), (Some(4.0), pitlane_sim::Fit::Stretched(glam::vec3(0.25, 1.0, 0.5)), 0));
    assert_eq!((scale, dress.fit, dress.since, one), (Some(3.0), pitlane_sim::Fit::Own, 5, 1));
    assert!(hash == same && plain.texture.is_some() && dress.texture == plain.texture);
}

#[test]
fn a_collider_is_where_its_model_is_drawn_at_any_fit() {
    for (fit, inside, outside) in
        [("scale = 10", "1, 501", "-1, 501"), ("size = vec(1, 20, 2)", "-9, 500.5", "-9, 501.5")]
    {
        let init = format!(
            "local it = define.body('it', {{ solid = true, collider = 'model', look = {{ model = 'a.gltf', {fit} }} }})
             on.start(function() world.spawn(it, {{ position = vec(0, 0, 500) }}) end)
             local function meets(y, z) return world.raycast(vec(-9, y, z), vec(9, y, z)) ~= nil end
             on.tick(function() print(meets({inside}) and not meets({outside})) end)"
        );
        let mut game = start_seeded(&with_init(&init, [("a.gltf", triangle(None))]), 1);
        run(&mut game, 1);
        assert_eq!(printed(&game), ["true"], "{fit}");
    }
}

#[test]
fn a_theme_is_defined_patched_and_found_by_a_track_and_changes_no_race() {
    let init =
        "define.theme('moon', { sky = { image = 'a.png' }, music = 'a.wav', scenery = { { model = 'a.gltf' } } })
      patch.theme('base:islands', { sun = { strength = 0.5 }, ground = { hidden = true } })";
    let files = || [("a.gltf", triangle(None)), ("a.png", picture(4)), ("a.wav", sound(40))];
    let mut games = [init, ""].map(|init| start_seeded(&with_init(init, files()), 1));
    games.iter_mut().for_each(|game| run(game, 30));
    assert_eq!((games[0].hash(), games[0].all_errors().len()), (games[1].hash(), 0));
    let catalog = games[0].world().catalog.clone();
    let track =
        |name: &str| pitlane_track::TrackFile { theme: Some(name.into()), ..pitlane_track::TrackFile::starter() };
    let of = |name: &str| pitlane_sim::theme::Theme::of(&track(name), catalog.themes()).unwrap();
    assert!(of("m:moon").music.is_some() && of("m:moon").sky.image.is_some());
    assert_eq!(["city", "base:city", "moon"].map(|name| &*of(name).id), ["base:city", "base:city", "base:islands"]);
    assert!(of("islands").ground.is_none() && of("islands").sun.strength == 0.5 && !of("islands").scenery.is_empty());
    let findings = |name: &str| catalog.validate(&pitlane_track::Course::new("", track(name)).unwrap());
    assert!(findings("m:moon").is_empty() && findings("base:city").is_empty());
    assert!(findings("moon")[0].message.ends_with("write `m:moon`"));
}

#[test]
fn a_mistake_in_a_theme_or_a_look_is_named() {
    for (code, cause) in [
        ("define.theme('t', { sky = { colour = '#fff' } })", "key `sky`: unknown key `colour`"),
        ("define.theme('t', { scenery = { {} } })", "either a `model` or `parts`"),
        ("define.theme('t', { scenery = { { parts = { { color = '#fff' } } } } })", "exactly one of `block`"),
        (
            "define.theme('t', { scenery = { { parts = { { ball = vec(1, 1, 1), sides = 32, copies = 99 } } } } })",
            "20000 triangles",
        ),
        (
            "define.theme('t', { road = { marks = { { points = { vec(0, 0, 0), vec(512, 512, 0) }, width = 9 } } } })",
            "in metres",
        ),
        ("define.theme('t', { scenery = { { parts = {} } } })", "key `parts`: there are none"),
        ("define.theme('t', { scenery = { parts = {} } })", "braces of its own"),
        (
            "local it = { parts = { { ball = vec(1, 1, 1) } } } define.theme('t', { scenery = { it, nil, it } })",
            "entry 2 is nil",
        ),
        ("define.theme('t', { road = { width = 0 } })", "key `width`"),
        ("define.theme('t', { sky = { image = 'gone.jpg' } })", "no file gone.jpg"),
        ("define.body('b', { look = { scale = 2 } })", "a look with a `model`"),
        ("define.body('b', { look = { size = vec(1, -1, 1) } })", "from 0 to 1000"),
    ] {
        says(&only(Scripts::load(&with_init(code, [])).errors()), cause);
    }
}

#[test]
fn a_mistake_in_a_list_and_each_missing_file_are_reported_at_their_own_lines() {
    let lines = |second: &str| {
        let init = format!(
            "define.theme('t', {{\n  sky = {{ image = 'sky.png' }},\n  scenery = {{\n    {{\n      density = 2,\n      \
             model = 'tree.glb',\n    }},\n\n    -- Rocks.\n    {{\n      {second},\n      model = 'tree.glb',\n    }},\n  }},\n}})"
        );
        let errors = Scripts::load(&with_init(&init, [])).errors();
        errors.into_iter().map(|report| (report.line.unwrap(), report.message)).collect::<Vec<_>>()
    };
    assert_eq!(lines("density = 3").iter().map(|it| it.0).collect::<Vec<_>>(), [2, 6]);
    let (line, message) = lines("density = -3").pop().unwrap();
    assert!(line == 11 && message.contains("key `scenery`: entry 2: key `density`"), "{line}: {message}");
}

#[test]
fn patches_add_to_a_theme_s_scenery_and_a_textured_shape_has_its_picture_for_an_icon() {
    let load = |init: &str| Scripts::load(&with_init(init, [("a.png", picture(4))]));
    let densities = |init: &str| {
        let scripts = load(init);
        scripts.catalog().unwrap().themes()[0].scenery.iter().map(|piece| piece.density).collect::<Vec<_>>()
    };
    let patches = "for density = 1, 2 do
        patch.theme('base:islands', { more_scenery = { { density = density, parts = { { ball = vec(1, 1, 1) } } } } })
      end";
    assert_eq!(densities(patches), [vec![2.0, 1.0], densities("")].concat());
    let scripts = load("define.item('crate', { look = { shape = 'box', texture = 'a.png' } })");
    let icon = scripts.catalog().unwrap().items.get("m:crate").unwrap().look.icon;
    assert!(matches!(icon, pitlane_sim::Icon::Asset(_)));
}
