//! Ordinary mistakes in a mod, as `race`, `check` and `test` meet them.

use super::*;

fn desk_with(init: &str) -> Desk {
    let desk = Desk::new();
    desk.write_mod("m", init);
    desk
}

fn blamed(results: &Value) -> Vec<&str> {
    let mut ids: Vec<&str> =
        results["errors"].as_array().unwrap().iter().map(|error| error["mod"].as_str().unwrap()).collect();
    ids.dedup();
    ids
}

#[test]
fn only_the_mod_that_floods_or_storms_is_named() {
    let flood = "local crumb = define.body('crumb', { gravity = 0 })
        on.tick(function() for i = 1, 500 do world.spawn(crumb, { position = vec(i, 0, 900) }) end end)
        on.go(function() world.bikes[1]:give('base:missile') end)
        patch.item('base:missile', { ai = function() return true end })";
    let results = desk_with(flood).run("race --mod m --seconds 3.5 --json").exits(1).json();
    assert_eq!((blamed(&results), &results["items"]["base:missile"]["used"]), (vec!["m"], &1.into()));
    let storm = "on.wreck(function(bike) bike:revive() bike:hit({ damage = 1000 }) end)
        on.go(function() world.bikes[1]:hit({ damage = 1000 }) end)";
    assert_eq!(blamed(&desk_with(storm).run("race --mod m --mod loot --seconds 4 --json").exits(1).json()), ["m"]);
}

#[test]
fn drawing_and_addresses_leave_the_hash_alone() {
    let race = |draw: &str| {
        let ticking =
            "local n = 0 on.start(function() state.cfg = table.freeze({ inner = { n = 0 } }) state.key = `{ {} }` end)
            on.tick(function() state.seen = world.tick + n end)";
        let desk = desk_with(&format!("{ticking} on.draw(function() {draw} end)"));
        let results = desk.run("race --mod m --seconds 5 --json").json();
        assert_eq!(results["mods"][1], "m");
        results["hash"].clone()
    };
    assert_eq!(["string.rep('x', 1e9)", "state.cfg.inner.n += 1", "n += 1"].map(race), [(); 3].map(|()| race("")));
}

#[test]
fn a_test_that_loops_round_a_costly_call_ends() {
    let desk = desk_with("");
    desk.write("m/tests/loop_test.lua", "test('start', function(t) while true do t:start({}) end end)");
    desk.run("test m").exits(1).says("the test does not end");
}

#[test]
fn a_file_that_declares_tests_is_run_or_named() {
    let desk = desk_with("local function test(x) return x end test(1)");
    desk.write("m/tests/ok_test.lua", "require('tests/shared')");
    desk.write("m/tests/shared.lua", "test('shared', function() end)");
    desk.write("m/tests/helpers.lua", "return { test = 'test(\"x\")' } -- test('y')");
    desk.run("test m").exits(0);
    for file in ["tests/hop_spec.lua", "test/hop_test.lua"] {
        desk.write(&format!("m/{file}"), "\ntest('hop', function() end)");
        desk.run("test m").exits(1).says(&format!("{file}:2: this file declares tests, which are never run"));
    }
}

#[test]
fn check_finds_an_error_in_any_hook_that_a_race_can_reach() {
    let events = "lap finish wreck revive rescue ram hit round_end reload draw use collect";
    let mut hooks: Vec<String> =
        events.split(' ').map(|event| format!("on.{event}(function() error('{event}') end)")).collect();
    hooks.push("define.driver('d', { drive = function() error('drive') end })".into());
    hooks.push("define.item('gift', { on_use = function() end }) define.pickup('coin', {})".into());
    let found = desk_with(&hooks.join("\n")).run("check m --json").exits(1).json();
    let mut lines: Vec<u64> =
        found["errors"].as_array().unwrap().iter().map(|error| error["line"].as_u64().unwrap()).collect();
    lines.sort_unstable();
    assert_eq!((lines, &found["not_run"]), ((1..=13).collect(), &serde_json::json!([])));

    let in_mode = "local m = define.mode('m', {}) on.lap(function() if race.mode == m then error('late') end end)";
    desk_with(in_mode).run("check m").exits(1).says("late");
}

#[test]
fn check_lists_the_hooks_that_it_could_not_run() {
    let desk = desk_with("on.tick(function() end)\ndefine.body('b', { on_expire = function(self) self:remove() end })");
    let found = desk.run("check m --json").exits(0).says("init.lua:2: m:b on_expire never ran").json();
    assert_eq!(
        found["not_run"].as_array().unwrap().iter().map(|hook| &hook["hook"]).collect::<Vec<_>>(),
        ["m:b on_expire"]
    );
}

#[test]
#[ignore = "needs lua-language-server"]
fn what_runs_passes_the_type_checker_and_a_misspelt_field_does_not() {
    let check = |init: &str| {
        let desk = desk_with(init);
        let paths = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
        let path = std::env::join_paths(paths.into_iter().chain([Path::new(ROOT).join(".tools/bin")])).unwrap();
        let found = Finished::of(desk.command("check m --json").env("PATH", path));
        assert!(!found.stderr.contains("not on PATH"));
        found
    };
    for working in [
        "local n: number = 0 for i = 1, 3 do if i == 2 then continue end n += i end print(`{n}`, 7 // 2, if n > 1 then 1 else 2)",
        "print(table.freeze({}), math.noise(1), table.create(1), math.map(1, 0, 2, 0, 4), rawlen({}), string.pack('b', 1))",
    ] {
        assert_eq!(check(working).exits(0).json()["warnings"], serde_json::json!([]));
    }
    check("define.body('b', { on_expire = function(self) print(self.positon) end })").exits(1).says("positon");
}
