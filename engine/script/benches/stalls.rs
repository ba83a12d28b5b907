//! How long the worst mistakes of a script hold up the game, and how long 100 mods take to load.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use pitlane_script::{Game, Mod, ModSet, Options, Scripts};
use pitlane_sim::Terrain;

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

#[expect(clippy::disallowed_types, reason = "a benchmark needs the clock")]
fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = std::time::Instant::now();
    (work(), started.elapsed())
}

fn with_base(scripts: impl Iterator<Item = (String, String)>) -> ModSet {
    let make = |(id, init): (String, String)| {
        let files = [("mod.json", format!("{{\"id\": \"{id}\"}}")), ("init.lua", init)];
        Mod::from_files(Path::new(&id), files.map(|(name, text)| (name.to_owned(), text.into_bytes())).into())
    };
    let base = Mod::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts"));
    ModSet::new(scripts.map(make).chain([base]).map(|source| source.expect("the mod is valid")).collect())
}

fn main() {
    for (name, script) in MISTAKES {
        let mods = with_base([("bad".to_owned(), script.to_owned())].into_iter());
        let (scripts, loading) = timed(|| Scripts::load(&mods));
        let course =
            mods.mods().find_map(|source| source.track("lagoon")).and_then(Result::ok).expect("base has its track");
        let mut game =
            Game::start(scripts, Arc::new(Terrain::new(course)), &Options::default()).expect("the race starts");
        let longest = (0..260).map(|_| timed(|| game.tick(&[])).1).fold(loading, Duration::max);
        assert!(!game.all_errors().is_empty(), "{name} was not reported");
        println!("{name:<32}{longest:>8.0?}");
    }
    let item =
        "define.item('it', { pools = { ['base:box'] = 1 }, on_use = function(bike) bike:heal(1) end }) on.lap(print)";
    let (scripts, loading) =
        timed(|| Scripts::load(&with_base((0..100).map(|index| (format!("m{index}"), item.to_owned())))));
    assert_eq!(scripts.mods().count(), 101);
    println!("{:<32}{loading:>8.0?}", "loading 100 small mods");
}
