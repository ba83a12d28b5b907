//! A lap that is only imagined, to know how long one takes.

use crate::{BikeId, Def, Driver, Phase, World, seconds};

impl World {
    /// The seconds that a bike as it now is would take for a lap, alone and with no script: a flying lap, or a stage from where
    /// it stands. `None` in an arena, and when it takes more than `limit` ticks.
    pub fn rehearse_lap(&self, id: BikeId, driver: &Def<Driver>, limit: u64) -> Option<f64> {
        let (road, mut world) = (self.terrain.course.road.as_ref()?, self.clone());
        world.retain_bodies(|_| false);
        world.sweep_removed_bodies();
        world.race.phase = Phase::Running;
        for bike in &mut world.bikes {
            (bike.retired_at, bike.is_player) = ((bike.id != id).then_some(0), false);
        }
        let bike = world.bike_mut(id);
        (bike.driver, bike.finish_time) = (driver.clone(), None);
        if road.is_closed() {
            bike.velocity = bike.forward() * bike.class.top_speed() * bike.tempo() * driver.pace as f32;
        }
        let goal = f64::from(road.length()) + if road.is_closed() { bike.distance } else { 0.0 };
        let is_round = |_: &u64| {
            world.bike_mut(id).input = world.pilot(world.bike(id));
            world.tick += 1;
            world.move_bikes();
            world.track_progress();
            world.events = Default::default();
            world.bike(id).distance >= goal
        };
        (1..=limit).find(is_round).map(seconds)
    }
}
