//! Reserved pickups on their way to a bike: their turn, their flight and their arrival.

use std::cmp::Ordering;

use glam::Vec3;

use super::{Pickup, PickupPhase as Phase};
use crate::{Bike, BikeId, Sim, World};

const MAX_IN_FLIGHT: usize = 6;
const STAGGER_TICKS: u64 = 3;
/// The shortest flight: 0.3 s.
const SHORTEST: u64 = 18;
/// Each metre makes a flight this many ticks longer, up to its kind's `flight`.
const TICKS_A_METRE: f32 = 3.0;

/// By falling priority, then nearest first.
pub(super) fn precedence(bike: &Bike, a: &Pickup, b: &Pickup) -> Ordering {
    let away = |pickup: &Pickup| pickup.home.distance_squared(bike.position);
    b.kind.priority.total_cmp(&a.kind.priority).then(away(a).total_cmp(&away(b))).then(a.id.cmp(&b.id))
}

impl World {
    fn start_next(&mut self, id: BikeId) {
        let (bike, now) = (self.bike(id), self.tick);
        let incoming = bike.incoming().iter().filter_map(|id| self.pickup(*id));
        let is_free = now >= bike.collector.next_start
            && incoming.clone().filter(|pickup| pickup.phase == Phase::Collecting).count() < MAX_IN_FLIGHT;
        let next =
            incoming.filter(|pickup| is_free && pickup.phase == Phase::Reserved).min_by(|a, b| precedence(bike, a, b));
        let Some(pickup) = next.map(|pickup| pickup.id).and_then(|next| self.pickups.get_mut(next)) else { return };
        pickup.flight.0 = now;
        let next = pickup.id;
        self.enter(next, Phase::Collecting, Some(id));
        self.bike_mut(id).collector.next_start = now + STAGGER_TICKS;
    }

    /// Returns whether it has arrived. The flight is measured from the bike, so no speed outruns it.
    fn fly(&mut self, id: u32, bike: BikeId) -> bool {
        let bike = &self.bikes[bike.index()];
        let Some(pickup) = self.pickups.get_mut(id).filter(|pickup| pickup.phase == Phase::Collecting) else {
            return false;
        };
        let (age, hover, attach) = (self.tick - pickup.flight.0, pickup.kind.hover, bike.eye() - bike.forward() * 0.4);
        pickup.previous = pickup.position;
        if age <= hover {
            pickup.position = pickup.home + Vec3::Z * 1.2 * age as f32 / hover.max(1) as f32;
            pickup.flight.1 = pickup.position - attach;
            return false;
        }
        let offset = pickup.flight.1;
        let duration = (SHORTEST + (offset.length() * TICKS_A_METRE) as u64).min(pickup.kind.flight.max(SHORTEST));
        let through = ((age - hover) as f32 / duration as f32).min(1.0);
        let swing =
            (bike.up * 1.5 + offset.cross(bike.up).clamp_length_max(1.2)) * 4.0 * through * through * (1.0 - through);
        pickup.position = attach + offset * (1.0 - through * through) + swing;
        through >= 1.0
    }
}

impl Sim<'_> {
    pub(super) fn fly_pickups(self, bike: BikeId) {
        if self.world().bike(bike).incoming().is_empty() {
            return;
        }
        self.world_mut().start_next(bike);
        let incoming = self.world().bike(bike).incoming().to_vec();
        for id in incoming {
            let is_active = self.world().bike(bike).is_active();
            if is_active && !self.world_mut().fly(id, bike) {
                continue;
            }
            self.world_mut().bike_mut(bike).collector.incoming.retain(|incoming| *incoming != id);
            // What a wreck cannot take, or what no longer fits, lies where it lay.
            match is_active.then(|| self.admit(id, bike).and_then(|room| self.grant_pickup(id, bike, room))) {
                Some(Ok(())) => {}
                failed => {
                    let mut world = self.world_mut();
                    world.lay_down(id, Phase::Idle);
                    failed.and_then(Result::err).into_iter().for_each(|code| world.refuse(id, bike, code));
                }
            }
        }
    }
}
