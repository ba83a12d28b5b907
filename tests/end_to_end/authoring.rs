//! From `new` to an installed mod.

use super::*;

#[test]
fn the_tutorial_runs_as_it_is_written() {
    let desk = Desk::new();
    let page = std::fs::read_to_string(Path::new(ROOT).join("docs/tutorial.md")).unwrap();
    let mut files = ["zap/init.lua", "zap/tests/hop_test.lua"].into_iter();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, code) = block.split_once('\n').unwrap();
        if language == "lua" {
            let file = files.next().unwrap();
            desk.write(file, std::fs::read_to_string(desk.path(file)).unwrap_or_default() + code);
            continue;
        }
        for line in code.lines() {
            desk.run(&line.strip_prefix("pitlane ").unwrap().replace("play ", "race --seconds 5 ")).exits(0);
        }
    }
    assert_eq!(desk.run("test zap --json").json()["passed"], 3);
    assert!(desk.run("race --seconds 1 --json").json()["mods"].to_string().contains("zap"));
}

#[test]
fn packing_again_gives_the_same_zip_and_new_overwrites_nothing() {
    let desk = Desk::new();
    desk.run("new m").exits(0);
    desk.run("pack m -o a.zip").exits(0);
    desk.edit("m/init.lua", "Pulse", "Pulse");
    desk.run("pack m -o b.zip").exits(0);
    assert_eq!(std::fs::read(desk.path("a.zip")).unwrap(), std::fs::read(desk.path("b.zip")).unwrap());

    desk.write("m/init.lua", "-- mine");
    desk.run("new m").exits(1);
    assert_eq!(std::fs::read_to_string(desk.path("m/init.lua")).unwrap(), "-- mine");
}

#[test]
fn a_running_race_follows_install_disable_enable_and_remove() {
    let desk = Desk::new();
    desk.write_mod("m", "on.start(function() print('here') end)");
    let mut race = Running::start(&mut desk.command("race --watch --laps 99"));
    race.until("watching");
    let races_with_it = || desk.run("race --seconds 1").exits(0).stderr.contains("[m] here");
    desk.run("mods install m").exits(0);
    race.until("[m] here");
    for (verb, on) in [("disable", false), ("enable", true), ("remove", false)] {
        desk.run(&format!("mods {verb} m")).exits(0);
        assert_eq!(races_with_it(), on, "{verb}");
    }
    assert!(desk.path("m/init.lua").exists());
}

#[test]
fn the_list_says_why_a_mod_did_not_load_and_shows_escapes_as_text() {
    let desk = Desk::new();
    let manifest = r#"{"id": "m", "name": "\u001b[2J", "version": "1.0.0", "api": 1, "depends": {"ghost": "^1"}}"#;
    desk.write("data/pitlane/mods/My Mod/mod.json", manifest);
    let list = desk.run("mods").stdout;
    assert!(list.contains("ghost") && !list.contains('\u{1b}'), "{list}");
    assert_eq!(desk.run("race --seconds 1 --json").json()["ticks"], 60);
}

#[test]
fn check_finds_ordinary_mistakes() {
    for (code, wanted) in [
        ("on.hit(function() if world.tick < 0 then wrold.x() end end)", "wrold"),
        ("on.hit(function() if world.tick < 0 then world.bikes[1]:give('base:bost') end end)", "base:boost"),
        ("define.item('a', { look = { model = 'gone.glb' } })", "gone.glb"),
        ("define.item('a', { on_use = function(bike) return bike.state.x.y end })", "init.lua:1"),
        ("local n = 0 on.tick(function() n = n + 1 state.n = n end)", "`m` keeps state outside"),
        ("define.body('a', { solid = true, collider = 'ball', extent = vec(1, 8, 3) })", "size of a box"),
        ("on.event('arsenal:struck', print)", "add `arsenal` to `depends`"),
        ("on.race_end(function() race.next({ track = 'mesa' }) assert(race.number < 3, 'third') end)", "third"),
    ] {
        let desk = Desk::new();
        desk.write_mod("m", code);
        desk.run("check m").exits(1).says(wanted);
    }
}

#[test]
fn tests_are_filtered_written_as_junit_and_run_again_on_a_save() {
    let desk = Desk::new();
    desk.write_mod("m", "");
    desk.write("m/tests/a_test.lua", "test('good', function() end) test('<bad>', function() error('a & b') end)");
    assert_eq!(desk.run("test m --filter good --json").exits(0).json()["passed"], 1);
    desk.run("test m --junit out.xml").exits(1);
    let xml = std::fs::read_to_string(desk.path("out.xml")).unwrap();
    assert!(xml.contains("&lt;bad&gt;") && xml.contains("a &amp; b") && xml.contains("<failure"), "{xml}");

    let mut watching = Running::start(&mut desk.command("test m --watch"));
    watching.until("watching");
    desk.write("m/init.lua", "print('again')");
    watching.until("[m] again");
}

#[test]
fn no_slip_loses_a_working_mod_or_its_source() {
    let desk = Desk::new();
    desk.write_mod("m", "print('good')");
    desk.run("pack m -o m/init.lua").exits(2);
    desk.run("mods install m").exits(0);
    desk.run("mods disable m").exits(0);
    desk.run("mods install m").exits(0);
    assert!(!desk.run("race --seconds 0").stderr.contains("good"));
    desk.run("mods enable m").exits(0);

    desk.write("m/init.lua", "define.item('a', {\n  name = 'A',\n  look = {\n    colour = '#fff',\n  },\n})");
    desk.run("pack m -o m.zip").exits(1).says("init.lua:4");
    desk.run("mods install m").exits(1).says("stays");
    desk.run("race --seconds 0").exits(0).says("[m] good");

    desk.write_mod("data/pitlane/mods/work", "-- my only copy");
    desk.run("mods remove work").exits(0);
    assert!(desk.path("data/pitlane/mods/.removed/work-1/init.lua").exists());
}

#[test]
fn the_bundled_mods_and_tracks_pass_check() {
    let desk = Desk::new();
    let mods = Path::new(ROOT).join("mods").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let report =
        Finished::of(desk.command("check --json scripts").args(mods).current_dir(ROOT).env("PATH", "")).exits(0).json();
    assert_eq!(report["warnings"], serde_json::json!([]));
}

#[test]
fn a_bundled_mod_can_be_copied_out_changed_and_raced_in_its_place() {
    let desk = Desk::new();
    desk.run("copy grenade").exits(0);
    desk.run("copy grenade").exits(1).says("exists and is not empty");
    desk.run("copy granade").exits(1).says("did you mean `grenade`?");
    desk.run("test grenade").exits(0);
    desk.run("copy base game").exits(0);
    desk.edit("game/racing.lua", "bikes = 5", "bikes = 2");
    let race = desk.run("race --mod game --mod grenade --seconds 1 --json").exits(0).json();
    assert_eq!(race["bikes"].as_array().unwrap().len(), 2);
    assert!(desk.run("completions bash").exits(0).stdout.contains("--versus"));
}

#[test]
fn coverage_lists_the_lines_that_no_test_has_run_and_writes_lcov() {
    let desk = Desk::new();
    let init = "define.item('it', {\n  on_use = function(bike)\n    if bike.hull < 50 then\n      bike:heal(9)\n      bike:heal(9)\n    end\n    for _ in { 1, 2 } do\n      bike:heal((#bike.name) ^ 2)\n    end\n  end,\n})\n";
    desk.write_mod("m", init);
    desk.write("m/unused.lua", "-- Nothing requires this.\nreturn 1\n");
    desk.write("m/tests/a_test.lua", "test('it', function(t) local b = t:bike() b:give('m:it') t:use(b) end)");
    let table = desk.run("test m --coverage").exits(0).stdout;
    assert!(table.contains("init.lua; not run: 4-5") && table.contains("unused.lua; not run: 2"), "{table}");
    assert_eq!(desk.run("test m --json --coverage lcov.info").exits(0).json()["coverage"].as_array().unwrap().len(), 2);
    let lcov = std::fs::read_to_string(desk.path("lcov.info")).unwrap();
    assert!(["DA:3,1\n", "DA:4,0\n", "DA:8,2\n", "end_of_record"].iter().all(|it| lcov.contains(it)), "{lcov}");
    desk.run("test --coverage m").exits(1).says("pitlane test m --coverage");
    desk.run("test m --coverage m/init.lua").exits(1).says("not an lcov report");
}

#[test]
fn a_test_of_a_mode_that_relies_on_the_empty_arena_passes_with_a_warning() {
    let desk = Desk::new();
    desk.write_mod("m", "define.mode('it', { track = 'mesa' })");
    let test = |check: &str| {
        desk.write("m/tests/a_test.lua", format!("test('it', function(t) t:start({{ mode = 'm:it' }}) {check} end)"));
        desk.run("test m")
    };
    assert_eq!(test("t:equal(track.id, 'mesa')").exits(0).stderr, "");
    test("t:equal(track.length, 0)").exits(0).says("has passed on the empty arena");
    test("t:equal(track.id, 'lagoon')").exits(1).says("mesa");
}
