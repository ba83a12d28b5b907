//! Things that are thrown, dropped or flying. They are swept against the track and the bikes, so no speed tunnels.

use glam::Vec3;
use serde::Serialize;

use crate::accounts::{Account, MAX_HELD, Resource};
use crate::{BikeId, BodyKind, DT, Def, Sim, Terrain, UseId, World};

/// For each mod.
pub const MAX_BODIES: usize = MAX_HELD;
/// A slower impact than this does not bounce, so that a body can come to rest.
const BOUNCE_SPEED: f32 = 1.0;
const SKIN: f32 = 0.002;
const MAX_SPEED: f32 = 5000.0;

#[derive(Clone, Debug, Serialize)]
pub struct Body {
    pub id: u32,
    pub kind: Def<BodyKind>,
    pub position: Vec3,
    /// Where it was a tick ago.
    pub previous: Vec3,
    pub velocity: Vec3,
    pub owner: Option<BikeId>,
    pub born: u64,
    /// The normal of what it touched in its last move.
    pub touching: Option<Vec3>,
    resting: bool,
    removed: bool,
    #[serde(skip)]
    cause: Option<UseId>,
    #[serde(skip)]
    account: Option<Account>,
    /// Whether its account has been told that it is gone.
    #[serde(skip)]
    is_released: bool,
}

impl Body {
    /// What it is counted against.
    pub fn account(&self) -> Option<Account> {
        self.account
    }

    pub fn set_velocity(&mut self, velocity: Vec3) {
        (self.velocity, self.resting) = (velocity.clamp_length_max(MAX_SPEED), false);
    }

    pub fn set_position(&mut self, position: Vec3) {
        (self.position, self.previous, self.resting) = (position, position, false);
    }

    pub fn remove(&mut self) {
        self.removed = true;
    }

    /// Flies, bounces and slides for a tick. Returns the normal of the first new or hard impact.
    fn fly(&mut self, terrain: &Terrain, gravity: f32) -> Option<Vec3> {
        self.previous = self.position;
        if self.resting {
            return None;
        }
        // Half of gravity before the move and half after gives the exact parabola.
        let half_fall = Vec3::NEG_Z * (gravity * self.kind.gravity * DT / 2.0);
        self.velocity += half_fall;
        let was_touching = self.touching.take();
        let (mut time, mut impact) = (DT, None);
        for _ in 0..4 {
            let motion = self.velocity * time;
            let contact = (motion != Vec3::ZERO).then(|| terrain.sweep(self.position, motion, self.kind.radius));
            let Some(contact) = contact.flatten() else {
                self.position += motion;
                break;
            };
            time *= (1.0 - contact.distance / motion.length()).clamp(0.0, 1.0);
            self.position = contact.position + contact.normal * (self.kind.radius + SKIN);
            let approach = (-self.velocity.dot(contact.normal)).max(0.0);
            let bounce = if approach > BOUNCE_SPEED { self.kind.bounce } else { 0.0 };
            let slide = self.velocity + contact.normal * approach;
            let kept = (slide.length() - self.kind.friction * (1.0 + bounce) * approach).max(0.0);
            self.velocity = slide.normalize_or_zero() * kept + contact.normal * (approach * bounce);
            if approach > BOUNCE_SPEED || was_touching.is_none_or(|normal| normal.dot(contact.normal) < 0.9) {
                impact = impact.or(Some(contact.normal));
            }
            self.touching = Some(contact.normal);
        }
        self.resting = self.touching.is_some() && self.velocity.length() < 0.01;
        self.velocity = if self.resting { Vec3::ZERO } else { self.velocity + half_fall };
        impact
    }
}

/// How far through a move from `from` to `to` a point first is within `radius` of the origin.
pub(crate) fn first_contact(from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
    let outside = from.length_squared() - radius * radius;
    if outside <= 0.0 {
        return Some(0.0);
    }
    let motion = to - from;
    let approach = -from.dot(motion);
    let discriminant = approach * approach - motion.length_squared() * outside;
    let time =
        (approach > 0.0 && discriminant >= 0.0).then(|| (approach - discriminant.sqrt()) / motion.length_squared());
    time.filter(|time| *time <= 1.0)
}

impl World {
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(|body| !body.removed)
    }

    pub fn body(&self, id: u32) -> Option<&Body> {
        self.body_index(id).map(|index| &self.bodies[index])
    }

    pub fn body_mut(&mut self, id: u32) -> Option<&mut Body> {
        self.body_index(id).map(|index| &mut self.bodies[index])
    }

    fn body_index(&self, id: u32) -> Option<usize> {
        let stepping = Some(self.stepping).filter(|index| self.bodies.get(*index).is_some_and(|body| body.id == id));
        stepping
            .or_else(|| self.bodies.binary_search_by_key(&id, |body| body.id).ok())
            .filter(|index| !self.bodies[*index].removed)
    }

    /// The body first moves in the next tick. Returns its id, or `None` at the limit.
    pub fn spawn(&mut self, kind: Def<BodyKind>, position: Vec3, velocity: Vec3, owner: Option<BikeId>) -> Option<u32> {
        let account = self.events.account;
        self.accounts.take(account, Resource::Bodies, 0)?;
        let (id, born) = (self.next_id(), self.tick);
        let (previous, velocity) = (position, velocity.clamp_length_max(MAX_SPEED));
        let (touching, resting, removed, cause) = (None, false, false, self.causes.current);
        self.bodies.push(Body {
            id,
            kind,
            position,
            previous,
            velocity,
            owner,
            born,
            touching,
            resting,
            removed,
            cause,
            account,
            is_released: false,
        });
        Some(id)
    }

    /// Removes a body, and at once makes room for another.
    pub fn remove_body(&mut self, id: u32) {
        let Some(body) = self.body_index(id).map(|index| &mut self.bodies[index]) else { return };
        (body.removed, body.is_released) = (true, true);
        self.accounts.release(body.account, Resource::Bodies, 0);
    }

    pub(crate) fn sweep_removed_bodies(&mut self) {
        self.retain_bodies(|body| !body.removed);
    }

    pub(crate) fn retain_bodies(&mut self, mut keep: impl FnMut(&mut Body) -> bool) {
        for body in self.bodies.extract_if(.., |body| !keep(body)).filter(|body| !body.is_released) {
            self.accounts.release(body.account, Resource::Bodies, 0);
        }
    }

    /// The bikes that a body touched in this tick, in the order that it reached them.
    fn touched_by(&self, body: &Body) -> Vec<(f32, BikeId)> {
        let Some(radius) = body.kind.touch_radius else { return Vec::new() };
        let contacts = self.bikes.iter().filter_map(|bike| {
            let time = first_contact(body.previous - bike.previous, body.position - bike.position, radius)?;
            Some((time, bike.id))
        });
        let mut touched: Vec<_> = contacts.collect();
        touched.sort_by(|a, b| a.0.total_cmp(&b.0));
        touched
    }
}

impl Sim<'_> {
    pub(crate) fn step_bodies(self) {
        let count = self.world().bodies.len();
        for index in 0..count {
            let Body { cause, account, .. } = self.world().bodies[index];
            self.brought_about(cause, account, || self.step_body(index));
        }
    }

    /// Any hook may remove the body, after which it gets no more.
    fn step_body(self, index: usize) {
        let alive = || !self.world().bodies[index].removed;
        let (id, kind, age) = {
            let mut world = self.world_mut();
            world.stepping = index;
            let body = &world.bodies[index];
            if body.removed || body.born == world.tick {
                return;
            }
            (body.id, body.kind.clone(), world.tick - body.born)
        };
        self.hooks.body_tick(&kind, id);
        let (impact, touched, fallen) = {
            let world = &mut *self.world_mut();
            let impact = world.bodies[index].fly(&world.terrain, world.race.mode.gravity);
            let body = &world.bodies[index];
            (impact, world.touched_by(body), body.position.z < world.terrain.abyss)
        };
        for (_, bike) in touched {
            if alive() && self.world().bike(bike).is_active() {
                self.hooks.body_touch(&kind, id, bike);
            }
        }
        if let Some(normal) = impact.filter(|_| alive()) {
            self.hooks.body_bounce(&kind, id, normal);
        }
        if kind.lifetime.map_or(fallen, |lifetime| age >= lifetime) && alive() {
            self.hooks.body_expire(&kind, id);
            self.world_mut().remove_body(id);
        }
    }
}
