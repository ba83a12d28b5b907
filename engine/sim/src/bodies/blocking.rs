//! Keeps bikes out of solids, and has a solid that moves push what is in its way.
//!
//! Things move one at a time, each swept against the others as they then stand, so no two can change places unseen.

use glam::Vec3;

use super::{Body, SKIN};
use crate::physics::{MAX_SPEED, hover_height, radius};
use crate::{BikeId, Contact, World};

/// The share of its speed into a solid that a bike keeps, as against a wall.
const REBOUND: f32 = 0.15;
/// How far round a bike is searched when it has left the last clearing.
const CLEARING: f32 = 12.0;

impl World {
    /// Whether no solid lies within `reach` of a bike. It is quick, and may say no in vain.
    fn is_in_the_clear(&mut self, index: usize, reach: f32) -> bool {
        let position = self.bikes[index].position;
        self.files.clearings.resize(self.bikes.len(), (Vec3::ZERO, 0.0));
        let (centre, size) = self.files.clearings[index];
        if position.distance(centre) + reach < size {
            return true;
        }
        let near = self.solids_along(position, Vec3::ZERO, CLEARING).take(4096);
        let size = near.map(|solid| solid.position.distance(position) - solid.reach()).fold(CLEARING, f32::min) - 0.1;
        self.files.clearings[index] = (position, size);
        reach < size
    }

    /// The track or a solid below a bike.
    pub(crate) fn ground_under(&mut self, index: usize, reach: f32) -> Option<Contact> {
        let (id, from) = (self.bikes[index].id, self.bikes[index].position);
        let down = if self.bikes[index].is_clinging() { -self.bikes[index].skyward() } else { Vec3::NEG_Z };
        if !self.has_solids() || self.is_in_the_clear(index, reach) {
            return self.terrain.ray(from, down, reach);
        }
        Some(self.ray(from, down, reach, |solid| solid.carrier() != Some(id))?.contact)
    }

    /// After the bikes have moved: takes back as much of each move as has gone into a solid.
    pub(crate) fn stop_bikes_at_solids(&mut self) {
        self.files.bumps.clear();
        for index in 0..if self.has_solids() { self.bikes.len() } else { 0 } {
            let bike = &self.bikes[index];
            let reach = bike.position.distance(bike.previous) + hover_height(bike);
            if bike.retired_at.is_none() && !self.is_in_the_clear(index, reach) {
                self.stop_at_solids(bike_id(index));
            }
        }
    }

    fn stop_at_solids(&mut self, id: BikeId) {
        let (bike, counts) = (self.bike(id), |solid: &Body| solid.carrier() != Some(id));
        let (size, mut at, mut motion) = (radius(bike), bike.previous, bike.position - bike.previous);
        // A solid may have been put where the bike is.
        let gaps = self.solids_along(at, Vec3::ZERO, size).filter(|solid| counts(solid)).take(64);
        let gaps = gaps.map(|solid| (solid.id, solid.gap(at))).filter(|(_, gap)| gap.width < size - 0.01);
        let deepest = gaps.min_by(|a, b| a.1.width.total_cmp(&b.1.width));
        let mut is_deflected = deepest.is_some();
        if let Some((solid, gap)) = deepest {
            at = self.slide(at, gap.normal * (size - gap.width + SKIN), size, |_| false);
            self.files.bumps.push((solid, id));
        }
        for _ in 0..4 {
            let meeting = self.meet_solid(at, motion, size, counts).map(|it| (it.time, it.normal, Some(it.solid.id)));
            let track = self.terrain.sweep(at, motion, size).filter(|_| is_deflected && motion != Vec3::ZERO);
            let track = track.map(|contact| (contact.distance / motion.length(), contact.normal, None));
            let Some((time, normal, solid)) = meeting.into_iter().chain(track).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                at += motion;
                break;
            };
            at += motion * time + normal * SKIN;
            (motion, is_deflected) = ((motion * (1.0 - time)).reject_from_normalized(normal), true);
            solid.into_iter().for_each(|solid| self.bump(solid, id, normal));
        }
        if is_deflected {
            self.bike_mut(id).position = at;
        }
    }

    fn bump(&mut self, solid: u32, id: BikeId, normal: Vec3) {
        self.exchange_speed(solid, id, normal, Vec3::ZERO);
        self.files.bumps.push((solid, id));
    }

    /// A solid and a bike share out the speed at which they were closing. `normal` points at the bike, and `swing` is the
    /// velocity that the solid has there by turning.
    pub(super) fn exchange_speed(&mut self, solid: u32, id: BikeId, normal: Vec3, swing: Vec3) {
        let Some(body) = self.body(solid) else { return };
        let (bike, mass) = (self.bike(id), body.mass());
        let rebound = 1.0 + if mass.is_some() { body.kind.bounce.max(REBOUND) } else { REBOUND };
        let change = normal * ((body.velocity + swing - bike.velocity).dot(normal).max(0.0) * rebound);
        let share = mass.map_or(1.0, |mass| mass / (mass + bike.class.mass));
        self.push_bike(id, change * share);
        self.change_body(solid, |body| mass.inspect(|_| body.set_velocity(body.velocity - change * (1.0 - share))));
    }

    pub(super) fn push_bike(&mut self, id: BikeId, change: Vec3) {
        let bike = self.bike_mut(id);
        bike.velocity = (bike.velocity + change).clamp_length_max(MAX_SPEED);
    }

    /// Where a ball that is pushed comes to, short of the track and of the solids that count.
    pub(super) fn slide(&self, from: Vec3, motion: Vec3, size: f32, counts: impl Fn(&Body) -> bool) -> Vec3 {
        let Some(direction) = motion.try_normalize() else { return from };
        let track = self.terrain.sweep(from, motion, size).map_or(motion.length(), |contact| contact.distance - SKIN);
        let solid = self.meet_solid(from, motion, size, counts).map_or(track, |it| it.time * motion.length() - SKIN);
        from + direction * track.min(solid).max(0.0)
    }

    /// Where a solid's last move has pushed a ball, and the normal towards that.
    fn pushed(&self, solid: &Body, ball: Vec3, size: f32, counts: impl Fn(&Body) -> bool) -> Option<(Vec3, Vec3)> {
        let motion = solid.position - solid.previous;
        let (time, normal) = solid.sweep(ball - solid.previous, -motion, size)?;
        let push = normal * (motion.dot(normal).max(0.0) * (1.0 - time) + SKIN);
        Some((self.slide(ball, push, size, |other| other.id != solid.id && counts(other)), normal))
    }

    /// After a solid has moved. `near` are the indices of the bodies that it may have come upon.
    pub(super) fn push_aside(&mut self, index: usize, near: Vec<usize>) {
        // One with a mass has been stopped by bikes and solids.
        let (id, is_unstoppable) = (self.bodies[index].id, self.bodies[index].is_unstoppable());
        for bike in (0..self.bikes.len()).filter(|_| is_unstoppable).map(bike_id) {
            let (solid, rider) = (&self.bodies[index], self.bike(bike));
            let pushed = self.pushed(solid, rider.position, radius(rider), |other| other.carrier() != Some(bike));
            if let Some((to, normal)) = pushed.filter(|_| solid.carrier() != Some(bike) && rider.retired_at.is_none()) {
                self.bike_mut(bike).position = to;
                self.bump(id, bike, normal);
            }
        }
        for other in near {
            let (solid, body) = (&self.bodies[index], &self.bodies[other]);
            if other == index || body.is_unstoppable() || (body.matter().is_solid && !is_unstoppable) {
                continue;
            }
            let size = body.collider().half().min_element();
            let Some((to, normal)) = self.pushed(solid, body.position, size, |it| it.id != body.id) else { continue };
            self.shove(other, to, normal, solid.velocity);
        }
    }

    /// Puts a body where a surface with this velocity has pushed it, and has it bounce off.
    pub(super) fn shove(&mut self, index: usize, to: Vec3, normal: Vec3, surface: Vec3) {
        let body = &self.bodies[index];
        // One that is flying at the solid strikes it in its own move, and hears of that.
        let gain = (surface - body.velocity).dot(normal).max(0.0) * (1.0 + body.kind.bounce);
        let velocity = body.velocity + normal * if body.velocity.dot(normal) < -1.0 { 0.0 } else { gain };
        self.change_body(body.id, |body| {
            body.position = to;
            body.set_velocity(velocity);
        });
    }
}

fn bike_id(index: usize) -> BikeId {
    BikeId(index as u32 + 1)
}
