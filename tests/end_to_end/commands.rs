//! The commands that need no window.

use super::*;

/// A puddle that slows whoever crosses it, as a third party would write it.
const GLUE: &str = r##"
local sticky = define.effect("sticky", { duration = 1, stats = { top_speed = 0.6 } })
local puddle = define.body("puddle", { look = { shape = "disc", color = "#88cc44" }, touch_radius = 2, lifetime = 9,
  on_touch = function(self, bike) if bike ~= self.owner then bike:apply(sticky) end end })
define.item("pot", { pools = { ["base:box"] = 3 }, ai = function(bike) return bike.speed > 20 end,
  on_use = function(bike) world.spawn(puddle, { position = bike.position, owner = bike }) end })
"##;

fn everyone_finishes(results: &Value) {
    let bikes = results["bikes"].as_array().unwrap();
    let mut places: Vec<u64> = bikes.iter().map(|bike| bike["place"].as_u64().unwrap()).collect();
    places.sort();
    assert_eq!(places, [1, 2, 3, 4, 5]);
    assert!(bikes.iter().all(|bike| bike["finished"] == true && bike["rescues"].as_u64() <= Some(1)), "{results:#}");
}

#[test]
fn the_default_race_is_five_bikes_over_three_laps_with_every_item_in_use() {
    let results = Desk::new().run("race --no-mods --json").exits(0).json();
    everyone_finishes(&results);
    assert!(results["bikes"][0]["laps"] == 3 && results["bikes"][0]["time"].as_f64() > Some(60.0));
    assert!(results["track"]["length"].as_f64() > Some(500.0) && results["track"]["pickups"].as_u64() > Some(8));
    for item in ["base:boost", "base:shield", "base:mine", "base:missile"] {
        let tally = &results["items"][item];
        assert!(tally["used"].as_u64() > Some(0) && tally["collected"].as_u64() >= tally["used"].as_u64(), "{item}");
    }
    assert_eq!(results["errors"], serde_json::json!([]));
}

#[test]
fn with_every_bundled_mod_a_race_is_still_mostly_racing() {
    let races = [1, 2, 3].map(|seed| Desk::new().run(&format!("race --json --seed {seed}")).exits(0).json());
    races.iter().for_each(everyone_finishes);
    let bikes = || races.iter().flat_map(|race| race["bikes"].as_array().unwrap());
    let wrecks: u64 = bikes().map(|bike| bike["wrecks"].as_u64().unwrap()).sum();
    assert!((1..=15).contains(&wrecks), "{wrecks} wrecks in 45 laps");
    assert!(bikes().any(|bike| bike["figures"]["accuracy"].as_str().is_some_and(|text| text.ends_with('%'))));
    assert!(races.iter().any(|race| race["items"]["grenade:grenade"]["used"].as_u64() > Some(0)));
}

#[test]
fn two_processes_give_one_hash_for_one_seed_whatever_the_cpu_offers() {
    let desk = Desk::new();
    let sum = "on.tick(function()
          local set = {} for _, bike in ipairs(world.bikes) do set[bike] = true end
          for bike in pairs(set) do bike:hit({ damage = math.random() * 0.01 }) end
          for i = 1, 20 do local x = math.random() * 9 state[world.tick * 20 + i] = x ^ 1.37 + math.sin(x) + math.exp(x) end
        end)";
    desk.write_mod("sum", sum);
    let hash = |seed: u32, tunables: &str| {
        let mut command = desk.command(&format!("race --json --seconds 30 --mod sum --seed {seed}"));
        let results = Finished::of(command.env("GLIBC_TUNABLES", tunables)).exits(0).json();
        assert_eq!(results["ticks"], 1800);
        results["hash"].clone()
    };
    assert_eq!(hash(5, ""), hash(5, "glibc.cpu.hwcaps=-AVX2,-FMA"));
    assert_ne!(hash(5, ""), hash(6, ""));
}

#[test]
fn a_third_party_item_passes_check_and_the_ai_uses_it() {
    let desk = Desk::new();
    desk.write_mod("glue", GLUE);
    desk.run("check glue").exits(0);
    let results = desk.run("race --mod glue --laps 1 --json").exits(0).json();
    assert!(results["items"]["glue:pot"]["used"].as_u64() > Some(2));
    assert_eq!(results["mods"], serde_json::json!(["base", "glue"]));
}

#[test]
fn an_imported_circuit_with_a_crossing_and_a_hairpin_is_finished_by_all() {
    let desk = Desk::new();
    let row = |i: u32| {
        let angle = f64::from(i) * std::f64::consts::TAU / 600.0 + 0.6;
        let pinch = 0.56 - 0.44 * angle.cos();
        format!("{:.3},{:.3},7,7\n", 260.0 * angle.cos(), 110.0 * (2.0 * angle).sin() * pinch)
    };
    desk.write("eight.csv", (0..600).map(row).collect::<String>());
    assert!(desk.run("import eight.csv -o out/eight.json --json").exits(0).json()["pickups"].as_u64() >= Some(9));
    desk.run("check out/eight.json").exits(0);
    everyone_finishes(&desk.run("race out/eight.json --no-mods --laps 2 --json").exits(0).json());
}

#[test]
fn circuits_in_the_other_formats_import_without_problems_and_are_finished_by_all() {
    let desk = Desk::new();
    // In metres: two straights 12 m apart with a hairpin between them, pieces of very unequal length, and a repeated point.
    let survey = [
        (0, 0),
        (300, 0),
        (303, 1),
        (305, 6),
        (305, 6),
        (303, 11),
        (300, 12),
        (80, 12),
        (76, 16),
        (76, 150),
        (-90, 150),
        (-90, 0),
        (0, 0),
    ];
    let degrees = survey.map(|(x, y)| [7.0 + f64::from(x) / 78_847.0, 45.0 + f64::from(y) / 111_132.0]);
    desk.write(
        "street.geojson",
        serde_json::json!({"type": "Feature", "geometry": {"type": "LineString", "coordinates": degrees}}).to_string(),
    );
    // A figure of eight with 0.8 m of headroom, and a pickup far from the line.
    let anchor = |i: u8| f64::from(i) * std::f64::consts::TAU / 12.0 + 0.3;
    let anchors: Vec<Value> = (0..12)
        .map(anchor)
        .map(|a| serde_json::json!({"x": 150.0 * a.cos(), "y": 0.4 * a.sin(), "z": 70.0 * (2.0 * a).sin()}))
        .collect();
    let eight = serde_json::json!({"lapsToFinish": 1, "aiSplines": [{"id": "main", "anchors": anchors}], "pickupSpawns": [{"x": -400, "y": 1, "z": 0}]});
    desk.write("eight.json", eight.to_string());

    let street = desk.run("import street.geojson -o a.json --json").exits(0).says("narrowed").json();
    assert!(
        (street["length"].as_f64().unwrap() / 1082.0 - 1.0).abs() < 0.015 && street["points"].as_u64() < Some(70),
        "{street}"
    );
    assert_eq!(
        desk.run("import eight.json -o b.json --json").exits(0).says("bridge").says("moved onto it: 1").json()["pickups"],
        1
    );
    assert_eq!(desk.run("check a.json b.json --json").exits(0).json()["warnings"], serde_json::json!([]));
    for track in ["a.json", "b.json"] {
        everyone_finishes(&desk.run(&format!("race {track} --no-mods --laps 1 --json")).exits(0).json());
    }
    desk.run("import eight.json -o c.json --scale 0.05").exits(1).says("too small to race");
}

#[test]
fn a_track_without_a_road_is_an_arena_in_which_the_ai_collects() {
    let desk = Desk::new();
    desk.write("a.json", r#"{"pickups": [[14, 14, 1.0], [-14, -14, 1.0], {"at": [0, 9, 1], "kind": "gone:pod"}]}"#);
    let results =
        desk.run("race a.json --no-mods --seconds 40 --json").exits(0).says("no loaded mod defines `gone:pod`").json();
    let collected: u64 =
        results["items"].as_object().unwrap().values().map(|item| item["collected"].as_u64().unwrap()).sum();
    assert!(results["track"]["pickups"] == 2 && collected >= 4);
}

#[test]
fn a_missing_or_malformed_track_or_mod_gives_file_place_and_cause() {
    let desk = Desk::new();
    desk.write("bad.json", "{\n  \"laps\": \"three\"\n}");
    desk.write_mod("broken", "\n\ndefine.item('x', { on_usee = print })");
    desk.write("half/mod.json", "{\n  \"id\": \"half\",\n  \"api\" 1\n}");
    desk.write("bare/init.lua", "");
    let cases = [
        ("", "gone.json", "gone.json: no such file"),
        ("", "bad.json", "bad.json:2:17: laps: invalid type"),
        ("--mod", "nowhere", "nowhere: no such mod"),
        ("--mod", "broken", "broken/init.lua:3: define.item: broken:x: unknown key `on_usee`"),
        ("--mod", "half", "half/mod.json:3:9: expected `:`"),
        ("--mod", "bare", "bare/mod.json: no such file"),
    ];
    for (flag, path, message) in cases {
        desk.run(&format!("race --seconds 1 {flag} {path}")).exits(1).says(message);
        assert_eq!(desk.run(&format!("check --json {path}")).exits(1).says(message).json()["ok"], false);
    }
    desk.run("race lagon").exits(1).says("did you mean `lagoon`?");
    desk.run("test broken").exits(1).says("broken/init.lua:3");
    desk.run("import gone.csv -o x.json").exits(1).says("gone.csv: no such file");
}

#[test]
fn a_failing_hook_is_in_the_results_and_the_race_goes_on() {
    let desk = Desk::new();
    desk.write_mod("m", "print('\\27[31mred')\non.tick(function() error('boom') end)");
    let finished = desk.run("race --mod m --seconds 10 --json").exits(1);
    assert!(finished.stderr.starts_with("[m] \\u{1b}[31mred\n") && finished.stderr.matches("boom").count() == 2);
    let wanted = serde_json::json!([{"mod": "m", "file": "init.lua", "line": 2, "hook": "on.tick", "message": "boom", "count": 600, "tick": 1}]);
    assert_eq!(finished.json()["errors"], wanted);
}

#[test]
fn a_test_fails_on_a_wrong_value_an_error_in_a_hook_or_a_hang() {
    let desk = Desk::new();
    desk.write_mod("m", "on.hit(function() error('in a hook') end)");
    let tests = "test('passes', function(t) t:equal({ 1 }, { 1 }) end)
        test('wrong', function(t) t:run(1) t:near(world.time, 2, 0.1) end)
        test('hook', function(t) t:bike():hit({}) end)
        test('hangs', function() while true do end end)";
    desk.write("m/tests/m_test.lua", tests);
    let finished =
        desk.run("test m --json").exits(1).says("m/tests/m_test.lua:2: t:near: expected 2 within 0.1, got 1");
    let results = finished.says("m/init.lua:1: in a hook").says("m/tests/m_test.lua:4: ran over its budget").json();
    assert!(results["passed"] == 1 && results["failed"] == 3);
}

#[test]
fn wrong_usage_is_exit_two() {
    for args in ["race --bikes 65", "race --seconds nan", "race --set x", "shot", "fly", "race --mod a --no-mods"] {
        Desk::new().run(args).exits(2);
    }
}

#[test]
fn a_copy_of_the_program_outside_the_checkout_carries_the_game() {
    let desk = Desk::new();
    let copy = desk.path(&format!("pitlane{}", std::env::consts::EXE_SUFFIX));
    // Another test's child may hold a fresh copy open for a moment, which keeps it from being run.
    std::fs::hard_link(env!("CARGO_BIN_EXE_pitlane"), &copy)
        .or_else(|_| std::fs::copy(env!("CARGO_BIN_EXE_pitlane"), &copy).map(drop))
        .unwrap();
    let mut command = Command::new(copy);
    command.args(["race", "--json", "--seconds", "20"]).current_dir(desk.path(""));
    while command.output().is_err_and(|error| error.kind() == std::io::ErrorKind::ExecutableFileBusy) {}
    assert_eq!(Finished::of(&mut command).exits(0).json(), desk.run("race --json --seconds 20").json());
}

#[cfg(target_os = "linux")]
#[cfg(target_os = "linux")]
#[test]
fn with_no_display_or_adapter_there_is_a_plain_message() {
    let desk = Desk::new();
    assert!(desk.run("--laps 1").exits(0).says("no display").stdout.contains("best lap"));
    desk.run("play").exits(1).says("no display");
    // Linux has no Metal, so this leaves wgpu without an adapter.
    Finished::of(desk.command("shot -o x.png").env("WGPU_BACKEND", "metal")).exits(1).says("no graphics adapter");
}

#[test]
fn the_vault_is_cleared_in_under_thirty_seconds_with_nothing_lost() {
    for seed in 1..=5 {
        let results = Desk::new().run(&format!("race --mode vault --seed {seed} --json")).exits(0).json();
        let drops = &results["drops"];
        assert_eq!([&drops["spawned"], &drops["granted"], &drops["lying"]], [40, 40, 0], "{drops}");
        assert!(
            drops["despawned"].as_object().unwrap().is_empty() && drops["time_to_clear"].as_f64().unwrap() < 30.0,
            "{drops}"
        );
        assert_eq!(results["pickups"]["loot:coin"]["units"]["granted"], 120);
    }
}

#[test]
fn exec_runs_lines_before_the_first_tick_and_they_go_into_the_replay() {
    let desk = Desk::new();
    let args = "race --no-mods --seconds 1 --record r.replay --json --exec me:give('base:mine') --exec me.held";
    let results = desk.run(args).exits(0).says("base:mine").json();
    assert_ne!(results["hash"], desk.run("race --no-mods --seconds 1 --json").json()["hash"]);
    assert_eq!(desk.run("replay r.replay --verify --json").exits(0).json()["hash"], results["hash"]);
    desk.run("race --exec me:give('base:mien')").exits(1).says("--exec").says("did you mean `base:mine`?");
}

#[test]
fn a_modes_bare_name_means_an_installed_mods_before_one_of_the_bundled_modes() {
    let desk = Desk::new();
    let mode = || desk.run("race --mode ball --seconds 1 --json").exits(0).json()["mode"].take();
    assert_eq!(mode(), "modes:ball");
    desk.write_mod("data/pitlane/mods/soccer", "define.mode('ball', {})");
    assert_eq!(mode(), "soccer:ball");
}
