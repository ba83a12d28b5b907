//! The options that help with riding. They change a person's input before it goes on the tape, so every machine sees the same.

use pitlane_sim::{Axis, BikeId, Input, Phase, World};

use crate::client::preferences::Preferences;

/// The share of a bot's steering that the help gives when the stick is let go.
const HELP: f64 = 0.75;

pub(crate) fn helped(mut input: Input, world: &World, bike: BikeId, preferences: &Preferences) -> Input {
    if world.race.phase != Phase::Running || world.terrain.course.road.is_none() {
        return input;
    }
    if preferences.auto_throttle && input.brake.get() == 0.0 {
        input.throttle = Axis::new(1.0);
    }
    if let Some(bike) = world.bikes.get(bike.index()).filter(|_| preferences.steering_help) {
        // Whoever steers has their own way.
        let own = input.steer.get();
        input.steer = Axis::new(own + world.pilot(bike).steer.get() * HELP * (1.0 - own.abs()));
    }
    input
}
