//! The bodies' stage of the tick: each one's hooks and move, in the order of their ids.

use std::collections::BTreeSet;

use glam::Vec3;

use super::Body;
use super::crowding::Crowding;
use super::flight::Move;
use super::touching::Loose;
use crate::extras::Feels;
use crate::{BodyKind, Def, Entity, Sim, World};

/// What lasts through the stage.
#[derive(Default)]
struct Round {
    loose: Loose,
    crowding: Crowding,
    /// The indices of the bodies that listen for the touch of others.
    feelers: Vec<usize>,
    /// Each body that has heard of a touch, with the other.
    told: BTreeSet<(u32, u32)>,
    has_sleepers: bool,
}

impl Sim<'_> {
    pub(crate) fn step_bodies(self) {
        let (mut round, mut place, mut kind) = (Round::default(), 0, None);
        loop {
            let Some(index) = self.world().files.awake.get(place).copied() else { break };
            self.as_body(index as usize, || self.step_body(index as usize, &mut kind, &mut round));
            // A hook may have woken an earlier one.
            let awake = &self.world().files.awake;
            place = if awake.get(place) == Some(&index) { place + 1 } else { awake.partition_point(|it| *it <= index) };
        }
        // Now every move is known, and not guessed.
        round.loose = Loose::default();
        for index in std::mem::take(&mut round.feelers) {
            let world = self.world();
            let (id, touched) =
                (world.bodies[index].id, world.bodies_touched(&world.bodies[index], usize::MAX, &mut round.loose));
            drop(world);
            touched.into_iter().for_each(|(_, other)| self.tell_of_touch(id, other, &mut round));
        }
        if round.has_sleepers {
            let world = &mut *self.world_mut();
            world.files.awake.retain(|index| !world.bodies[*index as usize].filing.is_asleep);
        }
    }

    /// Runs a body's hooks on its own account.
    fn as_body<T>(self, index: usize, run: impl FnOnce() -> T) -> T {
        let Body { cause, account, .. } = self.world().bodies[index];
        self.brought_about(cause, account, run)
    }

    /// Any hook may remove the body, after which it gets no more. `last_kind` saves counting a reference for each of a swarm.
    fn step_body(self, index: usize, last_kind: &mut Option<Def<BodyKind>>, round: &mut Round) {
        let alive = || !self.world().bodies[index].removed;
        let (id, kind, age) = {
            let mut world = self.world_mut();
            world.stepping = index;
            let body = &world.bodies[index];
            if body.removed || body.born == world.tick {
                return;
            }
            last_kind.take_if(|kind| kind.index() != body.kind.index());
            (body.id, &*last_kind.get_or_insert_with(|| body.kind.clone()), world.tick - body.born)
        };
        self.hooks.body_tick(kind, id);
        if kind.extras().matter.is_solid
            && alive()
            && !round.crowding.admits(&self.world(), &self.world().bodies[index])
        {
            let account = self.world().bodies[index].account;
            self.world_mut().remove_body(id);
            return account.into_iter().for_each(|account| self.hooks.body_crowded_out(kind, account.by));
        }
        let feels = kind.extras().matter.feels;
        let feels = feels.is_some_and(|feels| self.world().has_any(feels) && self.hooks.feels_bodies(kind));
        let is_aloof = !feels && kind.touch_radius.is_none() && !kind.extras().matter.is_solid;
        if is_aloof && self.world_mut().fly_freely(index) {
            self.world_mut().file(index);
        } else {
            self.move_and_tell(index, id, kind, feels, round);
        }
        let has_fallen = || self.world().bodies[index].position.z < self.world().terrain.abyss;
        if kind.lifetime.map_or_else(has_fallen, |lifetime| age >= lifetime) && alive() {
            self.hooks.body_expire(kind, id);
            self.world_mut().remove_body(id);
        } else if kind.extras().matter.is_passive {
            round.has_sleepers |= self.world_mut().lull(index);
        }
    }

    /// Moves a body, and tells it what it has touched and struck.
    fn move_and_tell(self, index: usize, id: u32, kind: &Def<BodyKind>, feels: bool, round: &mut Round) {
        let alive = || !self.world().bodies[index].removed;
        let (Move { impact, struck }, touched) = self.world_mut().advance_body(index, feels, round);
        for (_, entity) in touched {
            match entity {
                Entity::Bike(bike) if alive() && self.world().bike(bike).is_active() => {
                    self.hooks.body_touch(kind, id, bike)
                }
                Entity::Body(other) => {
                    // A solid hears of what strikes it before that can burst.
                    if struck.iter().any(|it| it.1 == entity) {
                        self.tell_of_touch(other, id, round);
                    }
                    self.tell_of_touch(id, other, round);
                }
                _ => {}
            }
        }
        if let Some(normal) = impact.filter(|_| alive()) {
            self.hooks.body_bounce(kind, id, normal);
        }
    }

    fn tell_of_touch(self, id: u32, other: u32, round: &mut Round) {
        let world = self.world();
        let Some((index, felt)) = world.body_index(id).zip(world.body(other)) else { return };
        let kind = world.bodies[index].kind.clone();
        let is_target = felt.matter().is_solid || felt.matter().is_target;
        drop(world);
        if kind.extras().matter.feels.is_some_and(|it| it == Feels::All || is_target) && round.told.insert((id, other))
        {
            self.as_body(index, || self.hooks.body_touch_body(&kind, id, other));
        }
    }
}

impl World {
    /// Moves a body, and what it pushes. Returns what it has touched, in the order that it got there.
    fn advance_body(&mut self, index: usize, feels: bool, round: &mut Round) -> (Move, Vec<(f32, Entity)>) {
        self.finish_turn(index, &mut round.loose);
        let outcome = self.move_body(index);
        let body = &self.bodies[index];
        let (id, is_moving) = (body.id, body.previous != body.position);
        if is_moving && body.matter().is_solid {
            let near = self.bodies_by(body, body.reach(), Feels::All, &mut round.loose);
            self.push_aside(index, near);
        }
        self.file(index);
        let mut touched = Vec::new();
        for &(time, entity, change) in &outcome.struck {
            match entity {
                Entity::Bike(bike) => {
                    self.push_bike(bike, change);
                    self.files.bumps.push((id, bike));
                }
                _ if change == Vec3::ZERO => touched.push((time, entity)),
                _ => {
                    self.change_body(entity.id(), |other| other.set_velocity(other.velocity + change));
                    touched.push((time, entity));
                }
            }
        }
        let body = &self.bodies[index];
        if let Some(radius) = body.kind.touch_radius {
            touched.extend(self.bikes_touched(body, radius).map(|(time, bike)| (time, Entity::Bike(bike))));
        }
        if feels {
            let bodies = self.bodies_touched(body, index, &mut round.loose);
            touched.extend(bodies.into_iter().map(|(time, other)| (time, Entity::Body(other))));
            round.feelers.push(index);
        }
        touched.sort_by(|a, b| a.0.total_cmp(&b.0));
        (outcome, touched)
    }

    /// Puts a body to sleep if its next tick would change nothing. Returns whether it has.
    fn lull(&mut self, index: usize) -> bool {
        let body = &mut self.bodies[index];
        let floats =
            body.touching.is_none() && (body.is_unstoppable() || self.race.mode.gravity * body.kind.gravity == 0.0);
        let is_still = body.previous == body.position && body.velocity == Vec3::ZERO && (body.resting || floats);
        let has_no_plans = body.kind.lifetime.is_none() && body.kind.touch_radius.is_none() && body.mount().is_none();
        body.filing.is_asleep = is_still && has_no_plans && !body.removed;
        let is_asleep = body.filing.is_asleep;
        if is_asleep {
            self.file(index);
        }
        is_asleep
    }
}
