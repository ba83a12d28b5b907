//! Decides which of the players' laps are records, and keeps them.

use pitlane_files::Stored;
use pitlane_sim::{BikeId, Event, World};

use crate::client::records::Records;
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
    pub(crate) fn observe(&mut self, world: &World, events: &[Event], rider: BikeId) -> Option<f64> {
        let lapped = events.iter().any(|event| matches!(event, Event::Lap { bike, .. } if *bike == rider));
        let lap = world.bike(rider).best_lap().filter(|_| lapped && self.is_fair)?;
        if !self.records.enter(&world.terrain.course, lap) {
            return None;
        }
        stored::save(&mut self.records);
        Some(lap)
    }
}
