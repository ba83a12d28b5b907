//! What a race leaves behind: the storage to save, and the race that is to follow it.

use pitlane_sim::{Data, Phase};

use super::baggage::Baggage;
use super::race::Game;
use super::setup::Options;
use crate::lua::keeping::{carried, is_too_large};

/// All that the next race of a series differs in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NextRace {
    /// The name of a loaded mod's track; `None` for the same again.
    pub track: Option<String>,
    pub options: Options,
    pub baggage: Baggage,
}

impl Game {
    /// Each mod's `storage`, by its id. It leaves out those that must not take the place of what is saved: of a mod that is off, that
    /// has stored too much, or that came in after the start and so never saw its own.
    pub fn storage(&self) -> Vec<(String, Data)> {
        self.scripts.audit();
        let own = self.scripts.live_states().into_iter().filter(|(id, _)| self.started_with.contains(id));
        own.map(|(id, state)| (id, carried(&state.lasting()[0]))).filter(|(_, data)| !is_too_large(data)).collect()
    }

    /// Whether it is not over yet, and a script listens for its end or has asked for another race.
    pub fn awaits_end(&self) -> bool {
        let race = &self.world().race;
        race.phase != Phase::Over
            && (race.sequel().is_some() || !self.scripts.rules.registry.borrow().listeners.race_end.is_empty())
    }

    /// What it was started with.
    pub fn baggage(&self) -> &Baggage {
        &self.baggage
    }

    /// Once it is over, if a script has asked for one. `chosen` are the options that its series was started with.
    pub fn next_race(&self, chosen: &Options) -> Option<NextRace> {
        let mut baggage = Baggage { leg: self.world().next_leg()?, ..(*self.baggage).clone() };
        let sequel = self.world().race.sequel().filter(|_| self.world().race.phase == Phase::Over)?.clone();
        self.storage().iter().for_each(|(id, data)| baggage.storage.set(id, data));
        self.scripts.live_states().iter().for_each(|(id, state)| baggage.series.set(id, &state.lasting()[1]));
        let world = self.world();
        let options = Options {
            seed: chosen.seed.wrapping_add(world.race.number().into()),
            bikes: chosen.bikes.or(sequel.mode.is_none().then(|| world.grid_size())),
            mode: sequel.mode.or(Some(world.race.mode.id().to_owned())),
            laps: sequel.laps.or(chosen.laps),
            settings: chosen.settings.clone(),
            from: None,
        };
        Some(NextRace { track: sequel.track, options, baggage })
    }
}
