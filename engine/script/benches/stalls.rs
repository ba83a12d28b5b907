//! How long the worst mistakes of a script hold up the game, and how long 100 mods take to load.

mod common;

use std::time::Duration;

use pitlane_script::{Game, Options, Scripts};

use self::common::{lagoon, script, timed, with_base};

const MISTAKES: [(&str, &str); 14] = [
    ("endless loop", "on.go(function() while true do end end)"),
    ("loop round pcall", "on.go(function() while true do pcall(error, 'x') end end)"),
    ("loop of failing calls", "on.go(function() while true do pcall(world.spawn, 'base:mien', {}) end end)"),
    ("endless recursion", "on.go(function() local function f() return 1 + f() end f() end)"),
    ("growing string", "on.go(function() local s = '' while true do s = s .. 'xxxxxxxx' end end)"),
    ("doubling string", "on.go(function() local s = 'x' while true do s = s .. s end end)"),
    ("growing table", "on.go(function() local t = {} while true do table.insert(t, 1, {}) end end)"),
    ("sorting for ever", "on.go(function() local t = table.create(20000, 1) while true do table.sort(t) end end)"),
    ("slow pattern", "on.go(function() string.find(('a'):rep(5000), ('a-'):rep(20) .. 'b') end)"),
    (
        "spawning for ever",
        "on.go(function() while true do world.spawn('base:mine', { position = world.bikes[1].eye }) end end)",
    ),
    (
        "dropping for ever",
        "on.go(function() while true do world.drop('base:box', { position = vec(0, 9, 1) }) end end)",
    ),
    (
        "events that cause each other",
        "on.hit(function(bike) bike:hit({}) end) on.go(function() world.bikes[1]:hit({}) end)",
    ),
    (
        "heavy hook on many bodies",
        "local b = define.body('b', { on_tick = function() for i = 1, 9000 do local p = world.bikes end end })
      on.go(function() for i = 1, 999 do world.spawn(b, { position = vec(0, 0, 9) }) end end)",
    ),
    ("endless loop while loading", "while true do end"),
];

fn main() {
    for (name, init) in MISTAKES {
        let mods = with_base([script("bad", init)]);
        let (scripts, loading) = timed(|| Scripts::load(&mods));
        let mut game = Game::start(scripts, lagoon(), &Options::default()).expect("the race starts");
        let longest = (0..260).map(|_| timed(|| game.tick(&[])).1).fold(loading, Duration::max);
        assert!(!game.all_errors().is_empty(), "{name} was not reported");
        println!("{name:<32}{longest:>8.0?}");
    }
    let item =
        "define.item('it', { pools = { ['base:box'] = 1 }, on_use = function(bike) bike:heal(1) end }) on.lap(print)";
    let (scripts, loading) =
        timed(|| Scripts::load(&with_base((0..100).map(|index| script(&format!("m{index}"), item)))));
    assert_eq!(scripts.mods().count(), 101);
    println!("{:<32}{loading:>8.0?}", "loading 100 small mods");
}
