//! The script host, tested with small mods held in memory on top of the real stock game.

mod assets;
mod determinism;
mod drawing;
mod faults;
mod fuzz;
mod generated;
mod inspect;
mod limits;
mod loading;
mod misbehaving;
mod neighbours;
mod pickups;
mod reload;
mod replays;
mod rollback;
mod sameness;
mod seats;
mod series;
mod session;
mod tracks;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pitlane_script::{Game, Mod, ModSet, Notice, Options, Report, Scripts};
use pitlane_sim::{Seat, Terrain};
use proptest::test_runner::{Config, RngSeed};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// `extra` is more of the manifest, such as `"depends": {...}`.
fn mod_with(id: &str, extra: &str, files: &[(&str, &str)]) -> Mod {
    let manifest = format!(r#"{{"id": "{id}", "version": "1.0.0", {extra}}}"#);
    let files = files.iter().copied().chain([("mod.json", &*manifest)]);
    Mod::from_files(Path::new(id), files.map(|(name, text)| (name.to_owned(), text.into())).collect()).unwrap()
}

fn script(id: &str, init: &str) -> Mod {
    mod_with(id, r#""api": 1"#, &[("init.lua", init)])
}

fn set(mods: impl IntoIterator<Item = Mod>) -> ModSet {
    ModSet::new(mods.into_iter().chain([Mod::open(&root().join("scripts")).unwrap()]).collect())
}

fn bundled(id: &str) -> Mod {
    Mod::open(&root().join("mods").join(id)).unwrap()
}

fn start_seeded(mods: &ModSet, seed: u64) -> Game {
    let course = mods.mods().find_map(|source| source.track("lagoon")).unwrap().unwrap();
    Game::start(Scripts::load(mods), Arc::new(Terrain::new(course)), &Options { seed, ..Options::default() }).unwrap()
}

/// Eight bikes on the mode's own track.
fn start_seated(mods: &ModSet, mode: &str, seed: u64, seats: &[Seat]) -> (Game, Options) {
    let scripts = Scripts::load(mods);
    let track = scripts.mode(Some(mode)).unwrap().track.clone().unwrap();
    let course = mods.mods().find_map(|source| source.track(track.rsplit(':').next()?)).unwrap().unwrap();
    let options = Options { seed, mode: Some(mode.into()), bikes: Some(8), ..Options::default() };
    (Game::with_seats(scripts, Arc::new(Terrain::new(course)), &options, seats).unwrap(), options)
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

fn start(mods: impl IntoIterator<Item = Mod>) -> Game {
    start_seeded(&set(mods), 1)
}

fn run(game: &mut Game, ticks: u32) {
    (0..ticks).for_each(|_| _ = game.tick(&[]));
}

/// The lines printed since the last call.
fn printed(game: &Game) -> Vec<String> {
    let text = |notice| if let Notice::Print { text, .. } = notice { Some(text) } else { None };
    game.scripts().notices().into_iter().filter_map(text).collect()
}

#[track_caller]
fn only(errors: Vec<Report>) -> Report {
    assert_eq!(errors.len(), 1, "{errors:#?}");
    errors.into_iter().next().unwrap()
}

#[track_caller]
fn says(report: &Report, text: &str) {
    assert!(report.message.contains(text), "expected {text:?} in {report}");
}
