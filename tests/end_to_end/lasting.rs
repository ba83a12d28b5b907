//! What lasts beyond a race: series, and the mods' storage.

use super::window::Xvfb;
use super::*;

const COUNTER: &str = "on.start(function() storage.runs = (storage.runs or 0) + 1 print('run', storage.runs) end)
  on.tick(function() if world.tick == 200 then race.finish() end end)";
const USUAL: &str = "data/pitlane/storage.json";

fn counting() -> Desk {
    let desk = Desk::new();
    desk.write_mod("m", COUNTER);
    desk
}

fn stored(desk: &Desk, file: &str) -> Value {
    serde_json::from_slice::<Value>(&std::fs::read(desk.path(file)).unwrap()).unwrap()["storage"].take()
}

#[test]
fn race_runs_a_whole_series_with_a_replay_of_each() {
    let desk = Desk::new();
    let args = format!("race --mod {ROOT}/docs/examples/championship --mode championship --laps 1 --bikes 3");
    let results = desk.run(&format!("{args} --storage s.json --record cup.replay --json")).exits(0).json();
    let races = results["series"].as_array().unwrap();
    assert_eq!((races.len(), &races[2]["hash"]), (3, &results["hash"]));
    let points = |race: &Value| [10, 6, 4][race["bikes"][0]["place"].as_u64().unwrap() as usize - 1];
    let sum: i32 = races.iter().map(points).sum();
    assert_eq!(results["bikes"][0]["figures"]["points"], f64::from(sum));
    assert_eq!(stored(&desk, "s.json")["championship"]["player-1"], sum * 50);
    for (race, file) in races.iter().zip(["cup-1.replay", "cup-2.replay", "cup.replay"]) {
        assert_eq!(desk.run(&format!("replay {file} --verify --json")).exits(0).json()["hash"], race["hash"]);
    }
}

#[test]
fn only_a_real_race_that_ends_writes_storage() {
    let desk = counting();
    desk.write("m/tests/a_test.lua", "test('it', function(t) t:start({}) t:run(4) t:equal(storage.runs, 1) end)");
    let old = r#"{"version": 1, "storage": {"m": {"runs": 40}}}"#;
    desk.write(USUAL, old);
    desk.run("race --mod m --record r.replay").exits(0).says("run\t1");
    for args in ["test m", "check m", "balance --mod m --races 2", "replay r.replay --verify"] {
        desk.run(args).exits(0);
    }
    desk.run(&format!("race --mod m --storage {USUAL} --seconds 1")).exits(0).says("run\t41");
    assert_eq!(std::fs::read_to_string(desk.path(USUAL)).unwrap(), old);
    desk.run(&format!("race --mod m --storage {USUAL}")).exits(0);
    assert_eq!(stored(&desk, USUAL)["m"]["runs"], 41);
}

#[test]
fn a_server_saves_its_own_storage_and_never_a_guests() {
    let (host, guest) = (counting(), Desk::new());
    host.write(USUAL, r#"{"version": 1, "storage": {"m": {"runs": 40}}}"#);
    guest.write(USUAL, r#"{"version": 1, "storage": {"m": {"runs": 7}}}"#);
    let server = online::Served::start(&host, "--mod m --races 1 --json");
    let seen = guest.run(&format!("join --autopilot --json {}", server.address)).exits(0).json();
    assert_eq!(server.results()["hash"], seen["hash"]);
    assert_eq!([&host, &guest].map(|desk| stored(desk, USUAL)["m"]["runs"].take()), [41, 7]);
}

#[test]
fn damaged_storage_is_set_aside_and_another_file_is_left_alone() {
    let desk = counting();
    for (number, damage) in (1..).zip([r#"{"version": 1, "storage": {"m": {"ru"#, r#"{"storage": {"m": 5}}"#]) {
        desk.write("s.json", damage);
        desk.run("race --mod m --storage s.json").exits(0).says(&format!("set aside as s.damaged-{number}.json"));
        assert_eq!(std::fs::read_to_string(desk.path(&format!("s.damaged-{number}.json"))).unwrap(), damage);
        assert_eq!(stored(&desk, "s.json")["m"]["runs"], 1);
    }
    desk.run("race --mod m --storage m/mod.json").exits(1).says("not the mods' storage");
    desk.run("race --mod m --storage m/init.lua").exits(1).says("not the mods' storage");
    let newer = r#"{"version": 2, "storage": {}}"#;
    desk.write("s.json", newer);
    desk.run("race --mod m --storage s.json").exits(1).says("newer");
    assert_eq!(std::fs::read_to_string(desk.path("s.json")).unwrap(), newer);
}

#[test]
fn storage_is_whole_after_a_kill_at_any_moment() {
    let desk = Desk::new();
    desk.write_mod(
        "m",
        "on.start(function()
           storage.runs = (storage.runs or 0) + 1
           storage.bulk = ('x'):rep(900000) .. storage.runs
           print('run', storage.runs)
           race.finish()
           race.next()
         end)",
    );
    desk.write("floor.json", r#"{"arena": [60, 60]}"#);
    let mut runs = 0;
    for round in 0..25 {
        let mut game = Running::start(&mut desk.command("race floor.json --mod m --storage s.json"));
        assert!(game.until("[m] run").ends_with(&format!("\t{}", runs + 1)));
        game.until("[m] run");
        std::thread::sleep(Duration::from_micros(round * 1700));
        drop(game);
        let kept = stored(&desk, "s.json")["m"].take();
        assert!(kept["runs"].as_u64().unwrap() > runs);
        runs = kept["runs"].as_u64().unwrap();
        assert_eq!(kept["bulk"].as_str().unwrap()[900_000..], runs.to_string());
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter; ./check installs them and runs this"]
fn in_a_window_enter_goes_to_the_next_race_and_the_title_saves_nothing() {
    let (desk, x) = (counting(), Xvfb::start());
    desk.write_mod(
        "n",
        "on.race_end(function() race.next({ track = 'mesa' }) print('over', track.id, race.number) end)",
    );
    let mut game = x.open(&desk, "--mod m --mod n --bikes 1");
    x.xdotool("search --name Pitlane windowsize 480 270");
    game.until("[n] over");
    assert!(!desk.path(USUAL).exists());
    drop(game);

    let mut game = x.open(&desk, "play --mod m --mod n --bikes 1");
    x.xdotool("search --name Pitlane windowsize 480 270");
    game.until("[n] over\tlagoon\t1");
    let press = || x.xdotool("key Return");
    std::iter::repeat_with(press).take(20).find_map(|()| game.within(Duration::from_secs(3), "[m] run\t2")).unwrap();
    game.until("[n] over\tmesa\t2");
    x.xdotool("key Escape Up Return");
    assert!(game.child.wait().unwrap().success());
    assert_eq!(stored(&desk, USUAL)["m"]["runs"], 2);
}
