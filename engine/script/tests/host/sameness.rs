//! No address, layout in memory or habit of the CPU reaches a script, and state reads the same wherever it has been.

use pitlane_script::{Patience, Session};
use pitlane_sim::{BikeId, Phase};
use pitlane_track::Course;

use super::*;

/// What an expression gives, or its error.
fn value_of(line: &str) -> String {
    let source = format!("on.start(function() print(select(2, pcall(function() {line} end))) end)");
    let library = mod_with("lib", r#""api": 1"#, &[("init.lua", "return { raise = function() error(print) end }")]);
    let game = start([mod_with("m", r#""depends": {"lib": "*"}"#, &[("init.lua", &source)]), library]);
    assert!(game.all_errors().is_empty(), "{:#?}", game.all_errors());
    printed(&game).remove(0)
}

#[track_caller]
fn gives(cases: &[(&str, &str)]) {
    for (line, wanted) in cases {
        let got = value_of(line);
        assert!(got.ends_with(wanted) && !got.contains("0x0"), "{line} gave {got:?}");
    }
}

#[test]
fn no_route_gives_a_script_an_address() {
    gives(&[
        ("local t = {} return `{t} {print} {1}`", "table function 1"),
        ("return string.format('%%%5.1f %* %*', 1, {}, print)", "%  1.0 table function"),
        ("return ('%*'):format(setmetatable({}, { __type = 'T', __name = 'T' }))", "table"),
        ("return `{setmetatable({}, { __tostring = function() return 'mine' end })}`", "mine"),
        ("return tostring({}), tostring(pcall)", "table\tfunction"),
        ("_G[{}] = 1", "keep it in `state.table`"),
        ("require('@lib').raise()", "error raised with a function instead of a message"),
        ("pairs({ [{}] = 1, [print] = 2, [{}] = 3 })", "has a function as a key: its order would differ in each run"),
        (
            "world.spawn('base:mine', { position = vec(0, 0, 0), b = 1, a = 1, c = 1 })",
            "unknown key `a`; the keys are position, velocity, facing, owner",
        ),
    ]);
}

#[test]
fn every_loop_is_ordered_however_it_is_written() {
    let set = "local set = { z = 1, y = 1, x = 1, w = 1, [5] = 1 } local out = ''";
    for subject in [
        "(function(t) return t end)(set, function() end)",
        "if #out == 0 then set else nil",
        "--[[ é do ]] set --[==[ in ]==]",
        "({ set })[1]",
        "set :: any",
        "next, set",
        "setmetatable({}, { __iter = function() return next, set end })",
    ] {
        assert_eq!(value_of(&format!("{set} for k in {subject} do out ..= k end return out")), "5wxyz", "{subject}");
    }
    gives(&[
        (
            &format!("{set} local ipairs = function(t) return t end for k in ipairs(set) do out ..= k end return out"),
            "5wxyz",
        ),
        (&format!("{set} return `{{(function() for k in set do out ..= k end return out end)()}}`"), "5wxyz"),
        (
            "local n = 0 for i in setmetatable({}, { __call = function() n += 1 return n < 3 and n or nil end }) do end return n",
            "3",
        ),
        ("for _ in 5 do end", "attempt to iterate over a number value"),
    ]);
}

#[test]
fn the_rewritten_operators_mean_what_lua_means() {
    gives(&[
        (
            "local t = { 1, { 2, 3 } } return#t,#t[2]+#'é',-#t^2,#{ #t, # t }",
            "attempt to perform arithmetic (pow) on table and number",
        ),
        ("local t = { 1, { 2, 3 } } return#t,#t[2]+#'é',-(#t)^2,#{ #t, # t }", "2\t4\t-4\t2"),
        ("return 2^3^2, -2^2, 2^-1, '2'^'3', 4^.5, (2^2)^3", "512\t-4\t0.5\t8\t2\t64"),
        ("local t = { 2 } t[#t] ^= 1 + 2 return t[1]", "8"),
        (
            "local m = setmetatable({}, { __len = function() return 7 end, __pow = function(_, b) return b end }) return #m, m ^ 4, rawlen(m)",
            "7\t4\t0",
        ),
        ("return #nil", "init.lua:1: attempt to get length of a nil value"),
        ("return unpack({ 1, nil, 3 })", "1\tnil\t3"),
        (
            "local t = { 3, 1, 2 } table.sort(t) table.insert(t, 2, 9) return table.remove(t, 1), table.concat(t, '')",
            "1\t923",
        ),
        ("local t = { __length = 1 } return t.__length + #t", "1"),
        ("return ('abc'):sub({})", "invalid argument #2 to 'sub' (number expected, got table)"),
    ]);
}

#[test]
fn numbers_that_cpus_convert_differently_have_one_meaning() {
    gives(&[
        (
            "local nan = 0/0 return ('%f %g %d %d'):format(nan, -nan, nan, 1e300)",
            "nan nan -9223372036854775808 -9223372036854775808",
        ),
        ("return bit32.bor(1e300), bit32.bor(0/0), bit32.lshift(1, 0/0), bit32.bor(2^32 + 1)", "0\t0\t0\t1"),
        ("return ('abc'):sub(1, math.huge), ('abc'):sub(0/0), #('x'):rep(0/0)", "\tabc\t0"),
        ("return string.pack('<d', 0/0) == string.pack('<d', -(0/0))", "true"),
    ]);
}

/// What `probe` reads after `set_up` and some ticks: in the race itself, in a restored copy, and after a reload.
fn readings(set_up: &str, probe: &str) -> [String; 3] {
    let mods = set([script("m", &format!("on.start(function() local bike = world.bikes[1] {set_up} end)"))]);
    let [mut game, mut reloaded] = [(); 2].map(|()| start_seeded(&mods, 1));
    let mut restored = Game::restore(Scripts::load(&mods), &game.snapshot()).unwrap();
    reloaded.reload(&mods, Patience::Settled);
    [&mut game, &mut restored, &mut reloaded].map(|game| game.console("m", probe).unwrap_or_else(|error| error))
}

#[test]
fn state_reads_the_same_after_a_restore_or_a_reload() {
    let holes = "state.t = {} for i = 1, 8 do state.t[i] = i end for i = 3, 7 do state.t[i] = nil end";
    let emptied = "state.t = table.create(64, 1) for i = 3, 63 do state.t[i] = nil end";
    for (set_up, probe, wanted) in [
        (holes, "#state.t, rawlen(state.t), select('#', unpack(state.t))", "8, 8, 8"),
        (holes, "table.insert(state.t, 'x') return state.t[9], table.remove(state.t, 1), #state.t", "\"x\", 1, 8"),
        (emptied, "table.sort(state.t) return #state.t, table.concat(state.t)", "2, \"11\""),
        ("state.a = {} state.b = { state.a }", "state.a.n = 1 return state.b[1].n", "1"),
        ("state.mine = bike.state", "me.state.n = 2 return state.mine.n", "2"),
        ("state.t = table.freeze({ {} })", "table.isfrozen(state.t), table.isfrozen(state.t[1])", "true, false"),
    ] {
        assert_eq!(readings(set_up, probe), [wanted; 3], "{probe}");
    }
}

#[test]
fn looking_at_a_race_never_changes_it() {
    let source = "on.tick(function() state.big = world.tick % 60 == 30 and table.create(150000, 1) or nil end)";
    let (mut quiet, mut watched) = (start([script("m", source)]), start([script("m", source)]));
    for _ in 0..130 {
        quiet.tick(&[]);
        watched.tick(&[]);
        let _ = (watched.hash(), watched.states());
    }
    assert_eq!((watched.hash(), watched.all_errors().len()), (quiet.hash(), 0));
}

#[test]
fn a_byte_that_would_end_a_script_early_is_an_error() {
    for (stray, message) in
        [("\0", "NUL byte"), ("-- \0", "NUL byte"), ("\u{1a}", "syntax error"), ("\u{a0}", "syntax error")]
    {
        let report = only(start([script("m", &format!("local a = 1\n{stray}\nerror('never seen')"))]).all_errors());
        says(&report, message);
        assert_eq!(report.line, Some(2));
    }
}

#[test]
fn the_deepest_nesting_that_luau_takes_is_rewritten() {
    let source = format!("print({}#'ab'{})", "(".repeat(480), ")".repeat(480));
    let lines = std::thread::Builder::new().stack_size(8 << 20).spawn(move || printed(&start([script("m", &source)])));
    assert_eq!(lines.unwrap().join().unwrap(), ["2"]);
}

#[test]
fn no_edit_to_a_track_awards_a_lap() {
    let mut session = Session::new(start([]), &Options::default());
    let original = session.world().terrain.course.file.clone();
    for turn in 0..original.road.len() * 2 {
        (0..40).for_each(|_| _ = session.tick(None));
        let laps = |session: &Session| session.world().bikes.iter().map(|bike| bike.lap_times.len()).sum::<usize>();
        let (mut file, before) = (
            original.clone(),
            session.world().bike(BikeId(1)).distance / f64::from(session.world().terrain.course.length()),
        );
        file.road.rotate_left(turn * 5 % original.road.len());
        assert!(session.change_track(Course::new("t", file)));
        let (world, laps) = (session.world(), laps(&session));
        assert!(world.bike(BikeId(1)).distance / f64::from(world.terrain.course.length()) < before + 0.26);
        assert!(
            world.bikes.iter().all(|bike| bike.distance < f64::from(world.terrain.course.length()) * (laps + 1) as f64)
        );
    }
    let mut roadless = original.clone();
    roadless.unknown.insert("raod".into(), serde_json::to_value(std::mem::take(&mut roadless.road)).unwrap());
    assert!(!session.change_track(Course::new("t", roadless)));
    says(&session.open_errors()[0], "did you mean `road`?");
    assert_eq!(session.world().race.phase, Phase::Running);
}

#[test]
fn every_library_function_that_runs_is_known_to_the_type_checker() {
    // What the language server has for Lua 5.1 by itself.
    let lua51 = "math: abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max min modf pi \
                 pow rad random randomseed sin sinh sqrt tan tanh; table: concat getn insert maxn remove sort; string: byte \
                 char find format gmatch gsub len lower match rep reverse sub upper";
    let definitions = pitlane_script::definitions();
    for (library, own) in lua51.split("; ").map(|line| line.split_once(": ").unwrap()) {
        let names = value_of(&format!("local all = '' for name in {library} do all ..= name .. ' ' end return all"));
        for name in names.split_whitespace().filter(|name| !own.split(' ').any(|own| own == *name)) {
            assert!(
                ["(", " ="].iter().any(|end| definitions.contains(&format!("{library}.{name}{end}"))),
                "{library}.{name}"
            );
        }
    }
}

#[test]
fn what_the_first_release_ran_still_runs() {
    let game = start([script("m", "local function nothing() end\x0c\nprint(tostring(nothing()), #'a\x0cb')")]);
    assert_eq!(printed(&game), ["nil\t3"]);
}
