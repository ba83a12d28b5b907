//! Races for the benchmarks to run.

#![allow(dead_code, reason = "each benchmark uses some of this")]

use std::path::Path;
use std::sync::Arc;

use pitlane_script::{Bundled, Game, Mod, ModSet, Options, Scripts};
use pitlane_sim::Terrain;
use pitlane_track::{Course, TrackFile};

/// The stock game first.
pub(crate) fn bundled() -> impl Iterator<Item = Mod> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|folder| folder.join("scripts").is_dir());
    Bundled::Checkout(root.expect("a checkout").to_owned()).read().into_iter().map(|read| read.expect("a bundled mod"))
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

#[allow(clippy::disallowed_types, reason = "a benchmark needs the clock")]
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, std::time::Duration) {
    let started = std::time::Instant::now();
    (work(), started.elapsed())
}

/// Bodies that each chase a bike, 15 m above it, with a limit to how fast they turn.
pub(crate) fn swarm(count: u32) -> Mod {
    script("swarm", &include_str!("swarm.lua").replace("COUNT = 5000", &format!("COUNT = {count}")))
}

/// Drops that lie on both verges all round the lap, just out of reach.
pub(crate) fn litter(count: u32) -> Mod {
    let init = format!(
            "local coin = define.pickup('coin', {{ mode = 'magnet', radius = 2, lifetime = 600 }})
             on.tick(function()
               for i = world.tick * 100 - 99, math.min(world.tick * 100, {count}) do
                 local at = track.at(i / {count} * track.length)
                 world.drop(coin, {{ position = at.position + at.right * (i % 2 * 2 - 1) * (at.width / 2 + 3 + i % 7) }})
               end
             end)"
        );
    script("drops", &init)
}

/// Mods with an item that nothing gives out.
pub(crate) fn idle(count: u32) -> impl Iterator<Item = Mod> {
    let idle = "local body = define.body('it', { on_tick = function(self) self:remove() end })
      define.effect('it', { on_hit = function() return false end })
      define.item('it', { on_use = function(bike) world.spawn(body, { position = bike.eye }) end, ai = function() return true end })";
    (0..count).map(move |index| script(&format!("m{index}"), idle))
}

pub(crate) fn ring(kilometres: u32) -> Arc<Terrain> {
    let (count, radius) = (kilometres * 20, f64::from(kilometres) * 159.0);
    let point = |index: u32| libm::sincos(f64::from(index) / f64::from(count) * std::f64::consts::TAU);
    let points: Vec<_> =
        (0..count).map(point).map(|(y, x)| serde_json::json!({ "at": [x * radius, y * radius, 0] })).collect();
    let file = TrackFile::parse("", serde_json::json!({ "road": points }).to_string().as_bytes());
    Arc::new(Terrain::new(file.and_then(|file| Course::new("", file)).expect("a road")))
}
