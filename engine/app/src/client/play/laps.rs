//! Decides which of the players' laps are records, and keeps them.

use pitlane_files::Stored;
use pitlane_script::Game;
use pitlane_sim::{BikeId, Event};

use crate::client::records::{Conditions, Records};
use crate::client::stored;

pub(crate) struct LapKeeper {
    pub(crate) records: Stored<Records>,
    /// Whether the race has run untouched by the editor, the tools and reloads. Only then can its laps be records.
    pub(crate) is_fair: bool,
}

impl LapKeeper {
    pub(super) fn load() -> Self {
        Self { records: Records::load(), is_fair: true }
    }

    /// Saves the lap that the bike has completed in this tick, if it is a record, and returns its time.
    pub(crate) fn observe(&mut self, game: &Game, events: &[Event], rider: BikeId) -> Option<f64> {
        let lapped = events.iter().any(|event| matches!(event, Event::Lap { bike, .. } if *bike == rider));
        let world = game.world();
        let times = &world.bike(rider).lap_times;
        // A bike that joined part of the way round has no best lap after its first.
        let lap = times.last().filter(|_| lapped && self.is_fair && world.bike(rider).best_lap().is_some())?;
        let lap = lap - times.iter().nth_back(1).unwrap_or(&0.0);
        if !self.records.enter(&world.terrain.course, Conditions::of(game, rider), lap) {
            return None;
        }
        stored::save(&mut self.records);
        Some(lap)
    }
}
