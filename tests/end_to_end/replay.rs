//! Recording races and running them again.

use super::window::Xvfb;
use super::*;

pub(crate) fn kept(desk: &Desk) -> String {
    let mut files = desk.path("data/pitlane/replays").read_dir().unwrap();
    format!("data/pitlane/replays/{}", files.next().unwrap().unwrap().file_name().display())
}

#[test]
fn a_replay_verifies_without_its_track_file_and_says_how_a_changed_mod_would_race() {
    let desk = Desk::new();
    desk.write("floor.json", r#"{"pickups": [[14, 14, 1.0], [-14, -14, 1.0]]}"#);
    desk.write_mod("m", "on.tick(function()\n  if world.tick == 400 then world.bikes[2]:hit({ damage = 1 }) end\nend)");
    let race = desk.run("race floor.json --mod m --mod guns --set guns:class=wasp --seed 9 --seconds 10.5 --record out/a.replay --json").exits(0).json();
    std::fs::remove_file(desk.path("floor.json")).unwrap();
    desk.edit("m/init.lua", "\n", "\r\n");
    let replay = desk.run("replay out/a.replay --verify --json").exits(0).json();
    assert_eq!([&replay["hash"], &replay["ticks"], &replay["matches"]], [&race["hash"], &race["ticks"], &true.into()]);
    #[cfg(target_os = "linux")]
    desk.run("replay out/a.replay").exits(0).says("so this is `pitlane replay --verify`");

    desk.edit("m/init.lua", "damage = 1", "damage = 2");
    desk.run("replay out/a.replay --verify --mod m --mod guns")
        .exits(1)
        .says("`m` differs in init.lua")
        .says("between tick 360 and tick 420");
    desk.run("replay out/a.replay --verify --no-mods").exits(1).says("`guns` 1.0.0 is missing").says("from the start");
}

#[test]
fn a_replay_verifies_after_its_mod_has_been_edited_broken_and_deleted() {
    let desk = Desk::new();
    let init = "define.mode('sumo', { track = 'ring', laps = false })
        define.item('horn', { look = { icon = 'horn.png' } })
        on.tick(require('push'))";
    desk.write_mod("m", init);
    desk.write("m/push.lua", "return function() world.bikes[2]:hit({ damage = 0.1 }) end");
    desk.write("m/tracks/ring.json", r#"{"arena": [90, 90]}"#);
    let mut picture =
        png::Encoder::new(std::fs::File::create(desk.path("m/horn.png")).unwrap(), 1, 1).write_header().unwrap();
    picture.write_image_data(&[9]).and_then(|()| picture.finish()).unwrap();
    let race = desk.run("race --mod m --mode sumo --players 3 --seconds 9 --record a.replay --json").exits(0).json();
    let verifies = || {
        let replay = desk.run("replay a.replay --json").exits(0);
        assert_eq!((&replay.json()["hash"], &*replay.stderr), (&race["hash"], ""));
    };
    desk.edit("m/push.lua", "0.1", "0.2");
    desk.write("m/extra.lua", "error('never run')");
    verifies();
    desk.write("m/horn.png", "junk");
    verifies();
    desk.write("m/mod.json", "{");
    verifies();
    std::fs::remove_dir_all(desk.path("m")).unwrap();
    verifies();
}

#[test]
fn a_damaged_or_foreign_file_gets_a_clear_error_and_is_not_overwritten() {
    let desk = Desk::new();
    desk.run("race --seconds 20 --record a.replay").exits(0);
    let mut bytes = std::fs::read(desk.path("a.replay")).unwrap();
    desk.write("short.replay", &bytes[..bytes.len() - 40]);
    desk.run("replay short.replay --verify").exits(1).says("short.replay: the replay is damaged: its end is missing");
    bytes[300] ^= 1;
    desk.write("bad.replay", bytes);
    desk.run("replay bad.replay --verify").exits(1).says("bad.replay: the replay is damaged");
    desk.write("ring.json", "{}");
    desk.run("replay ring.json --verify").exits(1).says("ring.json: this is not a Pitlane replay");
    desk.run("race --record ring.json").exits(1).says("ring.json: this file is not a replay");
}

#[test]
fn a_script_error_comes_with_a_replay_that_repeats_it() {
    let desk = Desk::new();
    desk.write_mod("m", "on.tick(function() if world.tick == 333 then error('boom') end end)");
    let race =
        desk.run("race --mod m --seconds 8 --json").exits(1).says("tick 333; to see it again: pitlane replay").json();
    assert!(race["replay"].as_str().unwrap().ends_with(&kept(&desk)[20..]));
    let replay = desk.run(&format!("replay {} --json", kept(&desk))).exits(1).json();
    assert_eq!(
        [&replay["errors"], &replay["matches"], &race["errors"][0]["tick"]],
        [&race["errors"], &true.into(), &333.into()]
    );
}

#[test]
fn a_race_that_is_killed_after_a_reload_replays_to_the_same_hashes() {
    let desk = Desk::new();
    desk.write_mod(
        "m",
        "on.tick(function() state.n = (state.n or 0) + 1 if world.tick % 61 == 0 then print('old') end end)",
    );
    let mut race = Running::start(&mut desk.command("race --watch --mod m --record a.replay"));
    race.until("[m] old");
    desk.write_mod("m", "on.tick(function() state.n = state.n + 2 if world.tick % 61 == 0 then print('new') end end)");
    race.until("[m] new");
    race.until("[m] new");
    drop(race);
    desk.run("replay a.replay --verify")
        .exits(0)
        .says("the game stopped while recording")
        .says("[m] old")
        .says("[m] new");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter; ./check installs them and runs this"]
fn a_save_reruns_the_loop_and_the_race_in_a_window_is_recorded() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    desk.write_mod(
        "m",
        "on.tick(function() if world.tick == 30 or world.tick == 200 then print('old', world.tick) end end)",
    );
    let mut game = x.open(&desk, "play --mod m --bikes 2");
    x.xdotool("search --name Pitlane windowsize 480 270 keydown w");
    game.until("old\t200");
    // Twelve seconds longer reaches the start, however slowly this runs.
    x.xdotool(&format!("keyup w key F7{}", " bracketleft".repeat(12)));
    x.xdotool("sleep 1");
    desk.edit("m/init.lua", "old", "new");
    game.until("new\t200");
    x.xdotool("key space End Return sleep 1 key Escape Up Return");
    assert!(game.child.wait().unwrap().success());
    desk.run(&format!("replay {} --verify", kept(&desk))).exits(0).says("new\t200");

    let mut viewer = x.open(&desk, &format!("replay {} --at 2", kept(&desk)));
    x.xdotool("key b c c Left space Escape Up Return");
    assert!(viewer.child.wait().unwrap().success());
}
