//! Races for the benchmarks to run.

#![allow(dead_code, reason = "each benchmark uses some of this")]

use std::path::Path;
use std::sync::Arc;

use pitlane_script::{Bundled, Game, Mod, ModSet, Options, Scripts};
use pitlane_sim::Terrain;

/// The stock game first.
pub(crate) fn bundled() -> impl Iterator<Item = Mod> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    Bundled::Checkout(root).read().into_iter().map(|read| read.expect("a bundled mod"))
}

pub(crate) fn script(id: &str, init: &str) -> Mod {
    let files = [("mod.json", format!("{{\"id\": \"{id}\"}}")), ("init.lua", init.to_owned())];
    Mod::from_files(Path::new(id), files.map(|(name, text)| (name.to_owned(), text.into_bytes())).into())
        .expect("a manifest")
}

pub(crate) fn with_base(mods: impl IntoIterator<Item = Mod>) -> ModSet {
    ModSet::new(bundled().take(1).chain(mods).collect())
}

pub(crate) fn lagoon() -> Arc<Terrain> {
    Arc::new(Terrain::new(bundled().find_map(|base| base.track("lagoon")?.ok()).expect("the stock track")))
}

/// Eight bikes, for longer than any benchmark runs.
pub(crate) fn options() -> Options {
    Options { seed: 1, bikes: Some(8), laps: Some(999), ..Options::default() }
}

pub(crate) fn start(mods: &ModSet, terrain: &Arc<Terrain>) -> Game {
    Game::start(Scripts::load(mods), terrain.clone(), &options()).expect("a race")
}

#[expect(clippy::disallowed_types, reason = "a benchmark needs the clock")]
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, std::time::Duration) {
    let started = std::time::Instant::now();
    (work(), started.elapsed())
}

/// Bodies that each chase a bike, 4 m above it, with a limit to how fast they turn.
pub(crate) fn swarm(count: u32) -> Mod {
    script("swarm", &include_str!("swarm.lua").replace("COUNT = 5000", &format!("COUNT = {count}")))
}
