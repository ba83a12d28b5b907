//! Files in the formats of released versions, which must always open. They are never edited or made anew.

use super::*;

fn desk() -> Desk {
    let desk = Desk::new();
    copy(&Path::new(ROOT).join("tests/fixtures/v1"), &desk.path(""));
    desk
}

#[test]
fn a_version_1_track_and_mod_check_test_and_race() {
    let desk = desk();
    assert_eq!(desk.run("check track.json tether --json").exits(0).json()["warnings"], serde_json::json!([]));
    assert_eq!(desk.run("test tether --json").exits(0).json()["passed"], 1);
    let race = desk.run("race track.json --mod tether --mod pods --json").exits(0).json();
    assert_eq!([&race["track"]["pickups"], &race["bikes"][0]["laps"]], [4, 2]);
    assert!(race["items"]["tether:tether"]["used"].as_u64() > Some(0));
}

/// Another build may race differently, and says so; it must still read and run all of it.
#[test]
fn a_version_1_replay_runs_to_its_end() {
    let verdict =
        desk().run("replay race.replay --json").says("[tether] from the console").says("[tether] reloaded").json();
    assert_eq!((&verdict["ticks"], &verdict["errors"]), (&755.into(), &serde_json::json!([])));
}

/// The first release moved a field of 24 in another way than a new race does.
#[test]
fn a_version_1_replay_of_a_crowd_is_the_same_race() {
    let desk = Desk::new();
    copy(&Path::new(ROOT).join("tests/fixtures/crowd-v1"), &desk.path(""));
    assert_eq!(desk.run("replay race.replay --verify --json").exits(0).json()["hash"], "b010792811600327");
}

/// It has three seats, a reload, a console line and a mod that is nowhere to be found.
#[test]
fn a_version_2_replay_runs_to_its_end_with_its_own_scripts() {
    let desk = Desk::new();
    copy(&Path::new(ROOT).join("tests/fixtures/v2"), &desk.path(""));
    let verdict = desk.run("replay race.replay --json").says("[gone] from Player 2").says("[gone] reloaded").json();
    assert_eq!((verdict["ticks"].as_u64() > Some(300), &verdict["errors"]), (true, &serde_json::json!([])));
}

#[test]
fn stored_data_of_every_kind_reads_as_it_was_and_outlasts_a_save() {
    let desk = Desk::new();
    copy(&Path::new(ROOT).join("tests/fixtures/v2"), &desk.path(""));
    desk.write_mod(
        "m",
        r"on.start(function()
            local s = storage
            assert(s[7] == 'seven' and s['#1'] == 'first' and s.best == math.huge and s.home == vec(1, 2.5, -3))
            assert(s.laps[1] == 61.5 and s.laps[2] == 59 and s.name == 'Zoë' and s.raw == '\255\0')
            s.runs = (s.runs or 0) + 1
            print('run', s.runs)
            race.finish()
          end)",
    );
    for run in ["run\t1", "run\t2"] {
        desk.run("race --mod m --storage storage.json").exits(0).says(run);
    }
    assert!(std::fs::read_to_string(desk.path("storage.json")).unwrap().contains("kept"));
}

#[rustfmt::skip]
#[path = "../fixtures/rust-v1/program.rs"]
mod program;

#[test]
fn a_program_written_against_the_first_release_builds_and_runs() {
    program::run(Path::new(ROOT), &Desk::new().path("")).unwrap();
}

#[test]
fn a_version_2_track_checks_and_races() {
    let desk = Desk::new();
    copy(&Path::new(ROOT).join("tests/fixtures/v2"), &desk.path(""));
    assert_eq!(desk.run("check track.json --json").exits(0).json()["warnings"], serde_json::json!([]));
    let race = desk.run("race track.json --json").exits(0).json();
    assert!(race["bikes"].as_array().unwrap().iter().all(|bike| bike["finished"] == true && bike["laps"] == 1));
}
