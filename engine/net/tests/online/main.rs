//! A real server and real clients, on a made-up network with a made-up clock.

mod door;
mod downloads;
mod host;
mod pickups;
mod racing;
mod series;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use pitlane_net::{Autopilot, Conditions, Follower, Happening, Lab, Plan, Prediction, Progress, Rider, Rules, Server};
use pitlane_script::{Bundled, Game, Mod, ModSet, Notice, Options, Scripts};
use pitlane_sim::{BikeId, Event, Input, Terrain};
use proptest::test_runner::{Config, RngSeed};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn mod_of(id: &str, files: &[(&str, &[u8])]) -> Mod {
    let manifest = format!(r#"{{"id": "{id}", "version": "1.0.0", "api": 1}}"#);
    let files = files.iter().copied().chain([("mod.json", manifest.as_bytes())]);
    Mod::from_files(Path::new(id), files.map(|(name, bytes)| (name.to_owned(), bytes.into())).collect()).unwrap()
}

fn set(mods: impl IntoIterator<Item = Mod>) -> ModSet {
    ModSet::new(mods.into_iter().chain([Mod::open(&root().join("scripts")).unwrap()]).collect())
}

/// The stock game and a mod `m`.
fn with_script(init: &str) -> ModSet {
    set([mod_of("m", &[("init.lua", init.as_bytes())])])
}

fn every_mod() -> ModSet {
    ModSet::new(Bundled::Checkout(root()).read().into_iter().map(Result::unwrap).collect())
}

/// The stock game, and a mod that does all that the API allows, but for ending the race.
fn meddled_with(seed: usize) -> ModSet {
    let (definitions, except) = (pitlane_script::definitions(), "finish = true, retire = true, end_round = true");
    let given = format!("return {{ definitions = [==[{definitions}]==], seed = {seed}, except = {{ {except} }} }}");
    let init = std::fs::read(root().join("engine/script/tests/host/fuzz.lua")).unwrap();
    set([mod_of("fuzz", &[("init.lua", &init), ("given.lua", given.as_bytes())])])
}

/// On the mode's own track.
fn plan(mods: ModSet, mode: &str) -> Plan {
    let track = Scripts::load(&mods).mode(Some(mode)).unwrap().track.clone().unwrap();
    let course = mods.mods().find_map(|source| source.track(track.rsplit(':').next()?)).unwrap().unwrap();
    Plan::new(mods, Arc::new(Terrain::new(course)), Options { seed: 1, mode: Some(mode.into()), ..Options::default() })
}

/// Its race starts when that many have joined.
fn lab(plan: Plan, quorum: usize, seed: u64) -> Lab {
    let mut rules = Rules::default();
    rules.quorum = Some(quorum);
    Lab::new(Server::new(rules, plan).unwrap(), seed)
}

fn network(round_trip: u64, jitter: u64, loss: f64) -> Conditions {
    Conditions::new(Duration::from_millis(round_trip), Duration::from_millis(jitter), loss)
}

fn clean() -> Conditions {
    network(10, 0, 0.0)
}

fn poor() -> Conditions {
    network(150, 60, 0.05)
}

fn autopilot() -> Box<dyn Rider> {
    Box::new(Autopilot::default())
}

/// A race of the autopilot's on each of these networks, some seconds after its freeze.
fn under_way(mods: ModSet, networks: &[Conditions]) -> Lab {
    let mut lab = lab(plan(mods, "base:race"), networks.len(), 1);
    for (index, conditions) in networks.iter().enumerate() {
        lab.join(&format!("P{index}"), *conditions, autopilot());
    }
    run_to(&mut lab, 300);
    lab
}

#[track_caller]
fn run_to(lab: &mut Lab, tick: u64) {
    lab.run_until(60.0 + tick as f64 / 60.0, |lab| lab.server.race().is_some_and(|race| race.now() >= tick)).unwrap();
}

fn race(lab: &Lab, station: usize) -> &Follower {
    lab.stations[station].client.race().unwrap()
}

/// Ends the race, and holds that each of these has run the same one as the server.
#[track_caller]
fn end_alike(lab: &mut Lab, stations: impl IntoIterator<Item = usize> + Clone) {
    lab.server.end_race(lab.now);
    let hash = lab.server.current().hash();
    let has_ended = |lab: &mut Lab| stations.clone().into_iter().all(|it| race(lab, it).has_ended());
    assert!(
        lab.run_until(30.0, has_ended).is_some(),
        "{:?}",
        Vec::from_iter(lab.stations.iter().map(|it| it.client.ending()))
    );
    for station in stations {
        assert_eq!(race(lab, station).confirmed().unwrap().hash(), hash, "station {station}");
        assert_eq!(lab.stations[station].client.ending(), None);
    }
}

fn printed(notices: Vec<Notice>) -> Vec<String> {
    notices.into_iter().filter_map(|it| if let Notice::Print { text, .. } = it { Some(text) } else { None }).collect()
}

#[track_caller]
fn ending(lab: &Lab, station: usize) -> &str {
    &lab.stations[station].client.ending().expect("it is still connected").reason
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// Each event that a person has been shown, with the predicted tick at which they were.
type Seen = Rc<RefCell<Vec<(u64, Event)>>>;

/// Somebody who does what a function says, and remembers what they see.
struct Witness<F>(F, Seen);

fn witness(hands: impl FnMut(&Game, BikeId) -> Input + 'static) -> (Box<dyn Rider>, Seen) {
    let seen = Seen::default();
    (Box::new(Witness(hands, seen.clone())), seen)
}

impl<F: FnMut(&Game, BikeId) -> Input> Rider for Witness<F> {
    fn input(&mut self, predicted: &Game, bike: BikeId) -> Input {
        self.0(predicted, bike)
    }

    fn observe(&mut self, prediction: &Prediction, events: &[Event]) {
        let tick = prediction.game().world().tick;
        self.1.borrow_mut().extend(events.iter().map(|event| (tick, event.clone())));
    }
}
