//! A program of its own, so that no other test's memory is counted.

use std::path::Path;
use std::sync::Arc;

use pitlane_script::{Game, Mod, ModSet, Options, Patience, Reload, Scripts};
use pitlane_sim::Terrain;

#[global_allocator]
static HEAP: cap::Cap<std::alloc::System> = cap::Cap::new(std::alloc::System, usize::MAX);

#[test]
fn a_thousand_reloads_leave_memory_flat() {
    let base = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts");
    let version = |number: u32| {
        let files = [
            ("mod.json", r#"{"id": "m", "version": "1.0.0", "api": 1}"#.to_owned()),
            ("init.lua", format!("define.item('a', {{}}) on.tick(function() state.n = {number} end)")),
        ];
        let files = files.into_iter().map(|(name, text)| (name.to_owned(), text.into_bytes())).collect();
        ModSet::new(vec![Mod::open(&base).unwrap(), Mod::from_files(Path::new("m"), files).unwrap()])
    };
    let course = version(0).mods().find_map(|source| source.track("lagoon")).unwrap().unwrap();
    let mut game =
        Game::start(Scripts::load(&version(0)), Arc::new(Terrain::new(course)), &Options::default()).unwrap();
    let mut after = |numbers: std::ops::Range<u32>| {
        for number in numbers {
            assert!(matches!(game.reload(&version(number), Patience::Settled), Reload::Done { .. }));
            game.tick(&[]);
            game.scripts().notices();
        }
        HEAP.allocated()
    };
    let (early, late) = (after(1..50), after(50..1001));
    assert!(late < early + (256 << 10), "{early} bytes grew to {late}");
}
