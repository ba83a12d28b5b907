//! A person at this machine: their bike, their controls and their view.

use pitlane_sim::{BikeId, World};

use super::input::Controls;
use super::spectator::Spectator;

pub(crate) struct Seat {
    pub(crate) bike: BikeId,
    pub(crate) controls: Controls,
    /// It follows their bike, except while they look back at the race through another's eyes.
    pub(crate) spectator: Spectator,
}

impl Seat {
    /// The seat of the race's player.
    pub(crate) fn new(world: &World) -> Self {
        let bike = world.bikes.iter().find(|bike| bike.is_player).unwrap_or(&world.bikes[0]).id;
        Self { bike, controls: Controls::default(), spectator: Spectator::new(world, bike) }
    }

    /// Moves to a new race. Keys that are down stay down.
    pub(crate) fn move_to(&mut self, world: &World) {
        *self = Self { controls: std::mem::take(&mut self.controls), ..Self::new(world) };
    }
}
