//! Effects, hits and wrecks.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::{Bike, BikeId, Def, Effect, Event, RunningEffect, Sim, Stacking, UseId, World};

#[derive(Clone, Debug, Default)]
pub struct Hit {
    pub damage: f64,
    pub by: Option<BikeId>,
    pub from: Option<Vec3>,
    pub tags: BTreeSet<String>,
    /// The simulation fills this in as the hit lands.
    pub cause: Option<UseId>,
}

impl Bike {
    /// Returns whether the effect was running.
    pub fn clear(&mut self, effect: &Def<Effect>) -> bool {
        let before = self.effects.len();
        self.effects.retain(|running| running.effect != *effect);
        self.effects.len() < before
    }

    pub(crate) fn sort_effects(&mut self) {
        self.effects.sort_by(|a, b| {
            b.effect.priority.total_cmp(&a.effect.priority).then_with(|| a.effect.id().cmp(b.effect.id()))
        });
    }
}

impl World {
    /// Starts an effect, or refreshes or extends it. `duration` replaces the definition's. A wreck takes none.
    pub fn apply(&mut self, id: BikeId, effect: &Def<Effect>, duration: Option<u64>) -> bool {
        let (now, cause) = (self.tick, self.causes.current);
        let duration = duration.or(effect.duration);
        let bike = self.bike_mut(id);
        if !bike.is_active() {
            return false;
        }
        match bike.effects.iter_mut().find(|running| running.effect == *effect) {
            Some(running) => {
                running.cause = cause;
                running.until = running.until.zip(duration).map(|(until, duration)| match effect.stacking {
                    Stacking::Refresh => until.max(now + duration),
                    Stacking::Extend => until.saturating_add(duration),
                });
            }
            None => {
                bike.effects.push(RunningEffect {
                    effect: effect.clone(),
                    until: duration.map(|ticks| now + ticks),
                    cause,
                });
                bike.sort_effects();
            }
        }
        cause.into_iter().for_each(|cause| self.events.push(Event::Affect { bike: id, cause }));
        true
    }

    /// Brings a wreck back with a full hull. Returns whether it was one.
    pub fn revive(&mut self, id: BikeId) -> bool {
        let bike = self.bike_mut(id);
        let wrecked = bike.retired_at.is_none() && bike.wrecked_at.take().is_some();
        if wrecked {
            bike.hull = bike.class.hull;
            self.put_back(id);
            self.events.push(Event::Revive { bike: id });
        }
        wrecked
    }

    pub(crate) fn revive_due(&mut self) {
        let Some(delay) = self.race.mode.respawn else { return };
        for id in self.bike_ids() {
            if self.bike(id).wrecked_at.is_some_and(|tick| self.tick >= tick + delay) {
                self.revive(id);
            }
        }
    }

    fn land(&mut self, id: BikeId, hit: Hit) {
        let (now, by) = (self.tick, hit.by);
        let bike = self.bike_mut(id);
        let lost = hit.damage.min(bike.hull);
        bike.hull -= lost;
        let wrecked = bike.hull <= 0.0;
        if wrecked {
            bike.wrecked_at = Some(now);
            bike.wrecks += 1;
            bike.effects.clear();
        }
        if let Some(by) = by.filter(|by| *by != id) {
            self.bike_mut(by).damage_dealt += lost;
        }
        self.events.push(Event::Hit { bike: id, hit: Hit { cause: self.causes.current, ..hit } });
        if wrecked {
            self.events.push(Event::Wreck { bike: id, by });
        }
    }
}

impl Sim<'_> {
    /// Passes a hit through the bike's effects, by priority, and returns whether it landed.
    pub fn hit(self, id: BikeId, mut hit: Hit) -> bool {
        for RunningEffect { effect, cause, .. } in self.effects_of(id) {
            // An earlier hook may have cleared this effect.
            let running = self.world().bike(id).running(&effect).is_some();
            if running && !self.caused_by(cause, || self.hooks.filter_hit(&effect, id, &mut hit)) {
                return false;
            }
        }
        let mut world = self.world_mut();
        let lands = world.bike(id).is_active();
        if lands {
            world.land(id, hit);
        }
        lands
    }

    pub(crate) fn effects_of(self, id: BikeId) -> Vec<RunningEffect> {
        self.world().bike(id).effects.clone()
    }

    pub(crate) fn expire_effects(self, id: BikeId) {
        let ended: Vec<RunningEffect> = {
            let mut world = self.world_mut();
            let now = world.tick;
            world.bike_mut(id).effects.extract_if(.., |running| running.until.is_some_and(|tick| tick <= now)).collect()
        };
        for running in ended {
            self.caused_by(running.cause, || self.hooks.effect_expired(&running.effect, id));
        }
    }
}
