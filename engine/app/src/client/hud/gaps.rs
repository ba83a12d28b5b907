//! The time between bikes: how long ago the one in front was where the other is now.

use std::collections::VecDeque;

use pitlane_sim::{Bike, World};

const INTERVAL: u64 = 10;
/// Half a minute.
const KEPT: usize = 180;

/// Race times, each with every bike's distance.
#[derive(Default)]
pub(super) struct Gaps(VecDeque<(f64, Vec<f64>)>);

impl Gaps {
    pub(super) fn observe(&mut self, world: &World) {
        let now = world.race_time();
        if world.tick.is_multiple_of(INTERVAL) {
            self.0.retain(|(time, _)| *time < now);
            self.0.push_back((now, world.bikes.iter().map(|bike| bike.distance).collect()));
            self.0.drain(..self.0.len().saturating_sub(KEPT));
        }
    }

    /// In seconds. `None` when it is more than is remembered.
    pub(super) fn between(&self, world: &World, ahead: &Bike, behind: &Bike) -> Option<f64> {
        let past = self.0.iter().rev().filter_map(|(time, all)| Some((*time, *all.get(ahead.id.index())?)));
        let mut later = (world.race_time(), ahead.distance);
        for (time, distance) in past {
            if distance <= behind.distance {
                let share = ((behind.distance - distance) / (later.1 - distance).max(1e-6)).min(1.0);
                return Some(world.race_time() - time - (later.0 - time) * share);
            }
            later = (time, distance);
        }
        None
    }
}

#[test]
fn a_gap_is_the_time_between_two_bikes_at_the_line() {
    let (mut game, mut gaps) = (crate::common::launch::Launch::stock().start().ok().unwrap(), Gaps::default());
    while game.world().bikes.iter().filter(|bike| !bike.lap_times.is_empty()).count() < 3 {
        game.tick(&[]);
        gaps.observe(&game.world());
    }
    let world = game.world();
    let (first, third) = (world.standings()[0], world.standings()[2]);
    assert!((gaps.between(&world, first, third).unwrap() - (third.lap_times[0] - first.lap_times[0])).abs() < 0.05);
}
