//! The player's own models, and sharing a track with them.

use pitlane_mods::{AddedModel, Library, Mod};
use serde_json::json;

use super::*;

const MODELS: &str = "data/pitlane/mods/my-models";

/// A glTF wall, `width` metres wide and 8 m high, whose numbers are in the file `side`.
fn write_wall(desk: &Desk, name: &str, side: &str, width: f32) {
    let corners = [(-1, 0), (1, 0), (1, 1), (-1, 0), (1, 1), (-1, 1)];
    let numbers = corners.into_iter().flat_map(|(x, y)| [x as f32 * width / 2.0, y as f32 * 8.0, 0.0]);
    let gltf = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}],
        "buffers": [{"uri": side.replace(' ', "%20"), "byteLength": 72}],
    });
    desk.write(name, gltf.to_string());
    let side = Path::new(name).with_file_name(side);
    desk.write(side.to_str().unwrap(), numbers.flat_map(f32::to_le_bytes).collect::<Vec<u8>>());
}

/// As the editor does when the file is dropped on it.
fn add(desk: &Desk, name: &str, is_solid: bool) -> Result<AddedModel, String> {
    Library(desk.path("data/pitlane/mods")).add_model(&desk.path(name), is_solid, &[])
}

/// A floor on which the first bike starts 20 m from the body, facing it.
fn yard(kind: &str, more: &str) -> String {
    format!(
        r#"// Keep this remark.
        {{"version": 2, "name": "my-models:yard", "arena": [200, 200], "scatter": false, {more}
        "markers": [{{"at": [-20, 0, 0], "tag": "start", "yaw": 0}}],
        "bodies": [{{"kind": "{kind}", "at": [0, 0, 0], "yaw": 0}}]}}"#
    )
}

/// How far east a bike has got that is pushed that way for two seconds.
fn reach(desk: &Desk, track: &str) -> f64 {
    let push = "on.tick(function()
          local bike = world.bikes[1]
          bike:set_velocity(vec(20, 0, 0))
          state.reach = math.max(state.reach or -99, bike.position.x)
          if race.phase == 'running' and race.time > 2 then print('reach', state.reach) race.finish() end
        end)";
    desk.write_mod("data/pitlane/mods/push", push);
    let said = desk.run(&format!("race {track} --bikes 1 --seconds 6 --record r.replay")).exits(0).stderr;
    assert!(!said.contains("warning"), "{said}");
    said.split_once("reach\t").unwrap().1.lines().next().unwrap().parse().unwrap()
}

fn files_of(zip: &Path) -> Vec<String> {
    Mod::open(zip).unwrap().file_names().map(str::to_owned).collect()
}

#[test]
fn a_shared_track_brings_its_solid_model_which_stops_a_bike_in_another_data_folder() {
    let (desk, friend) = (Desk::new(), Desk::new());
    write_wall(&desk, "art/Great Wall.gltf", "../data files/wall.bin", 150.0);
    write_wall(&desk, "secret.gltf", "secret.bin", 1.0);
    let [ghost, wall] = [false, true].map(|is_solid| add(&desk, "art/Great Wall.gltf", is_solid).unwrap().kind);
    add(&desk, "secret.gltf", true).unwrap();
    desk.write("data/pitlane/tracks/ghost.json", yard(&ghost, ""));
    desk.write(
        "data/pitlane/tracks/walled.json",
        yard(&wall, r#""pickups": [{"at": [50, 50, 1], "kind": "pods:repair"}],"#),
    );
    assert!(reach(&desk, "ghost") > 10.0 && reach(&desk, "walled") < 0.0);

    assert!(desk.run("pack walled -o w.zip").exits(0).stdout.contains("come with the game: pods."));
    let files = [
        "models/great_wall-solid.lua",
        "models/great_wall/data files/wall.bin",
        "models/great_wall/in/great_wall.gltf",
    ];
    assert_eq!(
        files_of(&desk.path("w.zip")),
        [&["init.lua", "mod.json"][..], &files, &["tracks/walled.json"]].concat()
    );
    let shared = Mod::open(&desk.path("w.zip")).unwrap();
    assert_eq!(Vec::from_iter(shared.manifest().depends.keys()), ["base", "pods"]);
    let text = shared.text("tracks/walled.json").unwrap();
    assert!(text.contains("Keep this remark") && text.contains("\"my-models:yard\""), "{text}");

    std::fs::copy(desk.path("w.zip"), friend.path("w.zip")).unwrap();
    friend.run("mods install w.zip").exits(0).says("race it: pitlane play \"walled-");
    assert!(reach(&friend, "walled") < 0.0);
    assert_eq!(friend.run("replay r.replay --json").exits(0).json()["matches"], true);
    friend.run("check walled w.zip").exits(0);
    friend.run("mods disable pods").exits(0);
    friend.run("race walled --seconds 0.1").exits(0).says("needs the mod `pods` (switched off)");
}

#[test]
fn two_peoples_zips_never_collide_and_a_track_that_is_shared_again_replaces_itself() {
    let (makers, friend) = ([Desk::new(), Desk::new()], Desk::new());
    let share = |desk: &Desk, width: f32| {
        write_wall(desk, "wall.gltf", "wall.bin", width);
        desk.write("hill.json", yard(&add(desk, "wall.gltf", true).unwrap().kind, ""));
        let track = desk.run("pack hill.json -o hill.zip --json").exits(0).json()["track"].take();
        std::fs::copy(desk.path("hill.zip"), friend.path("hill.zip")).unwrap();
        assert_eq!(friend.run("mods install hill.zip --json").exits(0).json()["track"], track);
        track.as_str().unwrap().to_owned()
    };
    let [first, second, again] = [share(&makers[0], 100.0), share(&makers[1], 150.0), share(&makers[0], 120.0)];
    assert!(first != second && first == again);
    assert!(reach(&friend, &first) < 0.0 && reach(&friend, &second) < 0.0);
    friend.run("race hill").exits(1).says(&first).says(&second);
}

#[test]
fn awkward_names_and_the_same_name_twice_give_bodies_of_their_own_that_load() {
    let desk = Desk::new();
    let mut names = vec!["rock", "ROCK", "a/rock", "岩", "con", "rock-solid", "x]] error('x') --[["];
    let long = "é".repeat(100);
    names.extend([&*long].into_iter().chain(cfg!(unix).then_some("a\"..error()..\"\\\nb")));
    let added = |(index, name): (usize, &&str)| {
        write_wall(&desk, &format!("{name}.gltf"), "wall.bin", 1.0 + index as f32);
        let [first, again] = [(); 2].map(|()| add(&desk, &format!("{name}.gltf"), index % 2 == 0).unwrap().kind);
        assert_eq!(first, again);
        first.strip_prefix("my-models:").unwrap().to_owned()
    };
    let kinds: Vec<String> = names.iter().enumerate().map(added).collect();
    assert_eq!(
        kinds[..7],
        ["rock-solid", "rock_2", "rock_3-solid", "model", "con_model-solid", "rock_solid", "x_error_x-solid"]
    );
    let checked = desk.run("check my-models --json").exits(0).json();
    assert_eq!(checked["warnings"], json!([]));
}

#[test]
fn a_model_that_cannot_be_used_is_refused_by_name_and_leaves_nothing_behind() {
    let desk = Desk::new();
    desk.write("empty.glb", "");
    desk.write("cut.glb", b"glTF\x02\0\0\0\xff\xff\0\0");
    desk.write("huge.glb", vec![0; 33 << 20]);
    write_wall(&desk, "lone.gltf", "gone.bin", 1.0);
    std::fs::remove_file(desk.path("gone.bin")).unwrap();
    write_wall(&desk, "art/nosy.gltf", "../diary.txt", 1.0);
    let causes = [
        ("empty.glb", "it is empty"),
        ("cut.glb", "cut short"),
        ("huge.glb", "over the limit of 32 MiB"),
        ("lone.gltf", "gone.bin: no such file"),
        ("art/nosy.gltf", "`../diary.txt` is outside the model's folder"),
        ("absent.glb", "no such file"),
    ];
    for (name, cause) in causes {
        let message = add(&desk, name, true).unwrap_err().replace('\\', "/");
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
    assert!(!desk.path(MODELS).exists());
}

#[test]
fn a_players_edits_to_their_models_last_and_go_with_a_shared_track() {
    let (desk, friend) = (Desk::new(), Desk::new());
    let read = |file: &str| std::fs::read_to_string(desk.path(&format!("{MODELS}/{file}"))).unwrap();
    for name in ["wall", "fence"] {
        write_wall(&desk, &format!("{name}.gltf"), "wall.bin", 1.0);
    }
    desk.write("hill.json", yard(&add(&desk, "wall.gltf", true).unwrap().kind, ""));
    desk.edit(&format!("{MODELS}/models/wall-solid.lua"), "scale = 1", "scale = 150");
    let own = "on.start(function() print('walls', #world.bodies_near(vec(0, 0, 0), 9, 'my-models:wall-solid')) end)\nreturn {}\n";
    desk.write(&format!("{MODELS}/init.lua"), read("init.lua") + own);
    desk.run("mods disable my-models").exits(0);
    for name in ["wall.gltf", "fence.gltf"] {
        add(&desk, name, true).unwrap();
    }
    assert!(read("init.lua").ends_with(own) && read("models/wall-solid.lua").contains("scale = 150"));
    desk.run("race hill.json --seconds 0.1").exits(0).says("walls\t1");

    let to = friend.path("hill.zip");
    let pack = || Finished::of(desk.command("pack hill.json -o").arg(&to));
    pack().exits(0);
    assert!(files_of(&to).iter().all(|file| !file.contains("fence")));
    friend.run("mods install hill.zip").exits(0);
    friend.run("race hill --seconds 0.1").exits(0).says("walls\t1");
    assert!(reach(&friend, "hill") < 0.0);

    // A script that cannot load without another model takes that along.
    desk.edit(&format!("{MODELS}/init.lua"), "return {}", "params('my-models:fence-solid')");
    pack().exits(0);
    assert!(files_of(&to).iter().any(|file| file.contains("fence")));

    desk.edit(&format!("{MODELS}/models/wall-solid.lua"), "scale =", "scale = =");
    pack().exits(1).says("hill.json is not shared").says("wall-solid.lua:5");
    desk.write("notes.zip", "my notes");
    desk.write("plain.json", r#"{"arena": [50, 50]}"#);
    desk.run("pack plain.json -o notes.zip").exits(1).says("is not overwritten");
    assert!(desk.run("pack plain.json -o plain.zip").exits(0).stdout.contains("It needs no other mods."));
    assert_eq!(files_of(&desk.path("plain.zip")), ["mod.json", "tracks/plain.json"]);
}
