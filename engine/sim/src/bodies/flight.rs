//! One body's move: it flies, bounces and slides, or goes where its velocity or its carrier takes it.

use glam::Vec3;

use super::{Body, MAX_SPEED, Mount, SKIN};
use crate::collider::Collider;
use crate::physics::radius;
use crate::{DT, Entity, World};

/// A slower impact than this does not bounce, so that a body can come to rest.
const BOUNCE_SPEED: f32 = 1.0;

/// What a move has come to.
#[derive(Default)]
pub(super) struct Move {
    /// The normal of the first new or hard impact.
    pub(super) impact: Option<Vec3>,
    /// The solids and bikes that it has struck, each with how far through the tick, and the velocity that it gave them.
    pub(super) struck: Vec<(f32, Entity, Vec3)>,
}

/// The first thing in a body's way.
struct Obstacle {
    /// How far the body gets, and where its centre then is.
    distance: f32,
    centre: Vec3,
    normal: Vec3,
    /// Unless it is the track: what it is, its velocity, and its mass if it gives way.
    thing: Option<(Entity, Vec3, Option<f32>)>,
}

impl World {
    pub(super) fn move_body(&mut self, index: usize) -> Move {
        let body = &mut self.bodies[index];
        body.previous = body.position;
        if let Some(old) = body.mount() {
            let bike = &self.bikes[old.bike.index()];
            let mount = body.more().mount.insert(Mount::on(bike, old.offset)).arm;
            (body.previous, body.position) = (bike.previous + old.arm, bike.position + mount);
            body.set_velocity((body.position - body.previous) / DT);
        } else if body.is_unstoppable() {
            body.position += body.velocity * DT;
        } else if !body.resting {
            return self.fly_body(index);
        }
        Move::default()
    }

    /// Half of gravity before a move and half after gives the exact parabola.
    #[inline]
    fn half_fall(&self, body: &Body) -> Vec3 {
        let road = self.terrain.course.road.as_ref().filter(|road| body.kind.gravity != 0.0 && road.has_magnets());
        let down = road.and_then(|road| road.magnet_at(body.position)).map_or(Vec3::NEG_Z, |section| -section.up);
        down * (self.race.mode.gravity * body.kind.gravity * DT / 2.0)
    }

    /// What `fly_body` does with a ball that is near nothing, in fewer steps. Returns false, having done nothing, for any other body.
    #[inline]
    pub(super) fn fly_freely(&mut self, index: usize) -> bool {
        let body = &self.bodies[index];
        let is_plain =
            body.more.is_none() && !body.resting && !body.is_unstoppable() && body.matter().collider.is_none();
        if !is_plain || self.has_solids() {
            return false;
        }
        let half_fall = self.half_fall(body);
        let velocity = body.velocity + half_fall;
        let is_clear = self.terrain.is_clear(body.position, velocity * DT, body.kind.radius);
        if is_clear {
            let body = &mut self.bodies[index];
            (body.previous, body.position) = (body.position, body.position + velocity * DT);
            (body.velocity, body.touching) = (velocity + half_fall, None);
        }
        is_clear
    }

    fn fly_body(&mut self, index: usize) -> Move {
        let body = &self.bodies[index];
        let (kind, mut position, mut velocity, mut outcome) =
            (&body.kind, body.position, body.velocity, Move::default());
        let half_fall = self.half_fall(body);
        velocity += half_fall;
        let (mut time, mut touching) = (DT, None);
        for _ in 0..4 {
            let motion = velocity * time;
            let obstacle = (motion != Vec3::ZERO).then(|| self.obstacle(body, position, motion));
            let Some(Obstacle { distance, centre, normal, thing }) = obstacle.flatten() else {
                position += motion;
                break;
            };
            time *= (1.0 - distance / motion.length()).clamp(0.0, 1.0);
            position = centre;
            let given = |entity| outcome.struck.iter().filter(|it| it.1 == entity).map(|it| it.2).sum::<Vec3>();
            let closing = thing.map_or(velocity, |(entity, theirs, _)| velocity - theirs - given(entity));
            let approach = (-closing.dot(normal)).max(0.0);
            let bounce = if approach > BOUNCE_SPEED { kind.bounce } else { 0.0 };
            let slide = closing + normal * approach;
            let kept = (slide.length() - kind.friction * (1.0 + bounce) * approach).max(0.0);
            let rebound = slide.normalize_or_zero() * kept + normal * (approach * bounce);
            match thing {
                None => velocity = rebound,
                Some((entity, _, mass)) => {
                    let share = body.mass().zip(mass).map_or(1.0, |(own, theirs)| theirs / (own + theirs));
                    velocity = (velocity + (rebound - closing) * share).clamp_length_max(MAX_SPEED);
                    outcome.struck.push((1.0 - time / DT, entity, (closing - rebound) * (1.0 - share)));
                }
            }
            let is_news = approach > BOUNCE_SPEED || body.touching.is_none_or(|before| before.dot(normal) < 0.9);
            if is_news && !matches!(thing, Some((Entity::Bike(_), ..))) {
                outcome.impact = outcome.impact.or(Some(normal));
            }
            touching = Some(normal);
        }
        // What lies on a body must notice when that goes.
        let resting = touching.is_some() && velocity.length() < 0.01 && outcome.struck.is_empty();
        let body = &mut self.bodies[index];
        (body.position, body.touching, body.resting) = (position, touching, resting);
        body.velocity = if resting { Vec3::ZERO } else { velocity + half_fall };
        outcome
    }

    #[inline]
    fn obstacle(&self, body: &Body, from: Vec3, motion: Vec3) -> Option<Obstacle> {
        let Some(collider) = &body.matter().collider else {
            return self.obstacle_to_ball(body, from, motion, body.kind.radius);
        };
        let ((size, feet), frame) = (collider.feet(), body.frame());
        let of_foot = |foot: Vec3| {
            let obstacle = self.obstacle_to_ball(body, from + foot, motion, size)?;
            Some(Obstacle { centre: obstacle.centre - foot, ..obstacle })
        };
        feet.into_iter().map(|foot| frame.to_world(foot)).filter_map(of_foot).min_by(sooner)
    }

    fn obstacle_to_ball(&self, body: &Body, from: Vec3, motion: Vec3, size: f32) -> Option<Obstacle> {
        let track = self.terrain.sweep(from, motion, size).map(|contact| Obstacle {
            distance: contact.distance,
            centre: contact.position + contact.normal * (size + SKIN),
            normal: contact.normal,
            thing: None,
        });
        if !self.has_solids() {
            return track;
        }
        let met = |time: f32, normal: Vec3, thing| Obstacle {
            distance: motion.length() * time,
            centre: from + motion * time + normal * SKIN,
            normal,
            thing: Some(thing),
        };
        let solid = self.meet_solid(from, motion, size, |solid| solid.id != body.id);
        let solid =
            solid.map(|it| met(it.time, it.normal, (Entity::Body(it.solid.id), it.solid.velocity, it.solid.mass())));
        let bikes = self.bikes.iter().filter(|bike| body.mass().is_some() && bike.is_active()).filter_map(|bike| {
            let (time, normal) = Collider::Ball(radius(bike)).sweep(from - bike.position, motion, size)?;
            Some(met(time, normal, (Entity::Bike(bike.id), bike.velocity, Some(bike.class.mass))))
        });
        track.into_iter().chain(solid).chain(bikes).min_by(sooner)
    }
}

fn sooner(a: &Obstacle, b: &Obstacle) -> std::cmp::Ordering {
    a.distance.total_cmp(&b.distance)
}
