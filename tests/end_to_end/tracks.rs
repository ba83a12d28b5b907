//! Tracks' names, the player's own tracks, and the mods that a track needs.

use super::online::Served;
use super::*;

const ROAD: &str = r#""road": [{"at": [90, 0, 0]}, {"at": [0, 70, 0]}, {"at": [-90, 0, 0]}, {"at": [0, -70, 0]}]"#;

/// A track's text, with `more` keys that each end with a comma.
pub(crate) fn ring(name: &str, more: &str) -> String {
    format!(r#"{{"name": "{name}", {more} {ROAD}}}"#)
}

fn raced(desk: &Desk, args: &str) -> Value {
    desk.run(&format!("race --seconds 0.1 --json {args}")).exits(0).json()["track"]["name"].take()
}

fn with_two_mods(init_of_a: &str) -> Desk {
    let desk = Desk::new();
    for (id, init) in [("a", init_of_a), ("b", "")] {
        desk.write_mod(&format!("data/pitlane/mods/{id}"), init);
        for name in ["lagoon", "hill", id] {
            desk.write(&format!("data/pitlane/mods/{id}/tracks/{name}.json"), ring(&format!("{name} of {id}"), ""));
        }
    }
    desk
}

#[test]
fn a_bare_name_is_bases_or_the_only_one_and_several_are_listed() {
    let desk = with_two_mods("");
    let names = ["", "lagoon", "base:lagoon", "a:lagoon", "b", "hill --mod b", "a:hill --no-mods"];
    let found = names.map(|args| raced(&desk, args));
    assert_eq!(found, ["Lagoon", "Lagoon", "Lagoon", "lagoon of a", "b of b", "hill of b", "hill of a"]);
    for command in ["race", "check"] {
        desk.run(&format!("{command} hill"))
            .exits(1)
            .says("hill: several tracks have this name; write one of a:hill, b:hill");
        desk.run(&format!("{command} a:hil")).exits(1).says("did you mean `a:hill`?");
    }
    desk.run("check b:hill").exits(0);
}

#[test]
fn a_script_means_its_own_track_by_a_bare_name_and_another_mods_by_its_id() {
    let init = "define.mode('own', { track = 'hill' })
        define.mode('theirs', { track = 'b:hill' })
        on.go(function()
          if race.mode ~= 'base:race' then return end
          series.count = (series.count or 0) + 1
          local track = ({ 'lagoon', 'b:lagoon', 'mesa' })[series.count]
          if track then race.next({ track = track }) end
          race.finish()
        end)";
    let desk = with_two_mods(init);
    desk.write("data/pitlane/tracks/hill.json", ring("My hill", ""));
    assert_eq!(["--mode a:own", "--mode a:theirs"].map(|args| raced(&desk, args)), ["hill of a", "hill of b"]);
    let series = desk.run("race --json").exits(0).json()["series"].take();
    let names: Vec<_> = series.as_array().unwrap().iter().map(|race| race["track"]["name"].clone()).collect();
    assert_eq!(names, ["Lagoon", "lagoon of a", "lagoon of b", "Mesa"]);
}

#[test]
fn a_players_track_goes_by_its_name_in_a_race_a_check_a_replay_and_online() {
    let (desk, guest) = (Desk::new(), Desk::new());
    desk.write("data/pitlane/tracks/hill.json", ring("Hill", ""));
    desk.write("data/pitlane/tracks/lagoon.json", ring("My lagoon", ""));
    desk.write("data/pitlane/tracks/old/hill.v2.json", ring("Second", ""));
    desk.write("data/pitlane/tracks/broken.json", "{\"road\": [");
    let found = ["hill", "my:hill", "lagoon", "my:lagoon", "old/hill.v2"].map(|name| raced(&desk, name));
    assert_eq!(found, ["Hill", "Hill", "Lagoon", "My lagoon", "Second"]);
    desk.run("race broken").exits(1).says("tracks/broken.json:1");
    desk.run("race hill.json").exits(1).says("hill.json: no such file");
    desk.run("check hill my:lagoon").exits(0);

    let server = Served::start(&desk, "hill --races 1 --seconds 1 --json");
    let seen = guest.run(&format!("join --autopilot --json {}", server.address)).exits(0).json();
    assert_eq!((&seen["track"]["name"], &seen["hash"]), (&"Hill".into(), &server.results()["hash"]));

    desk.run("race hill --seconds 4 --record r.replay").exits(0);
    std::fs::remove_file(desk.path("data/pitlane/tracks/hill.json")).unwrap();
    assert_eq!(desk.run("replay r.replay --json").exits(0).json()["matches"], true);
}

#[test]
fn an_installed_track_file_goes_to_the_players_tracks_and_replaces_none() {
    let desk = Desk::new();
    let install = |text: String| {
        desk.write("hill.json", text);
        desk.run("mods install hill.json --json").exits(0).json()["track"].take()
    };
    let ids = ["One", "Two", "One"].map(|name| install(format!("// Mine\n{}", ring(name, ""))));
    assert_eq!(ids, ["my:hill", "my:hill-2", "my:hill"]);
    assert_eq!(["hill", "hill-2"].map(|name| raced(&desk, name)), ["One", "Two"]);
    assert!(std::fs::read_to_string(desk.path("data/pitlane/tracks/hill.json")).unwrap().starts_with("// Mine"));

    desk.write("package.json", r#"{"name": "left-pad"}"#);
    desk.run("mods install package.json").exits(1).says("package.json: this is not a track");
    desk.write("cut.json", "{\"road\": [");
    desk.run("mods install cut.json").exits(1).says("cut.json:1");
    assert_eq!(desk.path("data/pitlane/tracks").read_dir().unwrap().count(), 2);
}

#[test]
fn a_track_says_which_mods_it_lacks_and_why() {
    let desk = Desk::new();
    desk.write_mod("data/pitlane/mods/trees", "define.body('oak', { fields = {} })");
    let more = r#""version": 2, "needs": ["trees"], "bodies": [{"kind": "trees:oak", "at": [0, 0, 0]}],"#;
    desk.write("wood.json", ring("Wood", more));
    assert!(!desk.run("race wood.json --seconds 0.1").exits(0).stderr.contains("trees"));
    assert!(!desk.run("check wood.json").exits(0).stderr.contains("trees"));
    desk.run("race wood.json --seconds 0.1 --no-mods").says("the track needs the mod `trees` (add it with --mod)");

    for (change, cause) in [("disable", "switched off"), ("remove", "not installed")] {
        desk.run(&format!("mods {change} trees")).exits(0);
        for command in ["race wood.json --seconds 0.1", "check wood.json", "mods install wood.json"] {
            desk.run(command).exits(0).says(&format!("needs the mod `trees` ({cause})"));
        }
    }
}

#[test]
fn a_stage_is_raced_once_whatever_the_laps_and_is_called_a_stage() {
    let desk = Desk::new();
    desk.write("run.json", ring("Run", r#""version": 2, "closed": false,"#));
    let table = desk.run("race run.json --no-mods --laps 5 --bikes 1").exits(0).stdout;
    assert!(table.contains(" m, a stage)") && !table.contains("lap"), "{table}");
    let results = desk.run("race run.json --no-mods --laps 5 --bikes 1 --json").json();
    assert_eq!((&results["track"]["stage"], &results["track"]["laps"]), (&true.into(), &1.into()));
    assert_eq!(results["bikes"][0]["finished"], true);
}
