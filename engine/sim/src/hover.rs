//! How a bike handles: the hover spring, thrust, brakes, steering and grip, and what it runs into.

use glam::Vec3;
use pitlane_track::{Course, heading};

use crate::angles::wrap_angle;
use crate::catalog::EngineStat;
use crate::physics::{MAX_RADIUS, hover_height, radius};
use crate::{Bike, Contact, DT, Event, Phase, World};

const SPRING: f32 = 110.0;
const DAMPING: f32 = 15.0;
/// The hover field still holds the bike this far above its hover height.
const HOLD: f32 = 0.5;
/// How hard the field can pull down, in gravities. A crest that needs more is a jump.
const DOWNFORCE: f32 = 0.8;
const REVERSE_SPEED: f32 = 8.0;
/// A spin of 12 rad/s dies out after one full turn.
const SPIN_FRICTION: f32 = 11.46;
const STEER_EASE: f32 = 12.0;
const PAD_SPEED: f32 = 1.45;
/// In m/s: the least push from a wall that is a scrape.
const GRAZE: f32 = 0.15;

/// The yaw rate at full lock. It falls off with speed, which is why corners need braking.
pub(crate) fn turn_rate(bike: &Bike, speed: f32) -> f32 {
    bike.engine_stat(EngineStat::Turn).min(20.0) * (1.0 - 0.25 * (speed / 30.0).min(1.2))
}

impl World {
    /// From now on a large field is moved as in the first release, which is slower. Its replays need that.
    pub fn keep_field_together(&mut self) {
        self.physics.keeps_together = true;
    }

    pub(crate) fn move_bikes(&mut self) {
        let frozen = self.race.phase == Phase::Freeze;
        for index in 0..self.bikes.len() {
            let magnet = self.magnetise(index);
            let found = self.ground_under(index, (ride_height(&self.bikes[index]) + HOLD) * 1.5);
            // A magnet's own surface is smoother than its triangles, which count only for what stands on it.
            let ground = found.filter(|it| magnet.is_none_or(|magnet| it.distance < magnet.distance - 0.3)).or(magnet);
            let bike = &mut self.bikes[index];
            let tempo = bike.tempo();
            bike.velocity /= tempo;
            handle(bike, ground, self.race.mode.gravity, DT * tempo);
            bike.velocity *= tempo;
            if frozen {
                bike.velocity *= Vec3::Z;
            }
        }
        let before: Vec<Vec3> = self.bikes.iter().map(|bike| bike.velocity).collect();
        self.physics.step(&mut self.bikes, &self.terrain);
        self.stop_bikes_at_solids();
        self.announce_impacts(&before);
        self.cross_pads();
    }

    /// Finds collisions from the changes that they made to the velocities.
    fn announce_impacts(&mut self, before: &[Vec3]) {
        for (i, bike) in self.bikes.iter().enumerate() {
            let push = (bike.velocity - before[i]).reject_from_normalized(bike.up);
            if push.length() < GRAZE || !bike.is_active() {
                continue;
            }
            let mut rammed = false;
            for (j, other) in self.bikes.iter().enumerate().filter(|(j, other)| *j != i && other.is_active()) {
                let apart = bike.position.distance(other.position);
                if apart > 2.0 * MAX_RADIUS + 1.0 || apart > radius(bike) + radius(other) + 0.6 {
                    continue;
                }
                rammed = true;
                let towards = (other.position - bike.position).normalize_or_zero();
                let (mine, theirs) = (before[i].dot(towards), -before[j].dot(towards));
                let pushed_back = push.dot(towards) < -0.5;
                if pushed_back
                    && push.length() >= 1.0
                    && mine + theirs > 1.0
                    && (mine > theirs || (mine == theirs && i < j))
                {
                    self.events.push(Event::Ram { bike: other.id, by: bike.id, speed: mine + theirs });
                }
            }
            if !rammed {
                let position = bike.position - push.normalize() * radius(bike);
                self.events.push(Event::Scrape { bike: bike.id, position, speed: push.length() });
            }
        }
    }

    fn cross_pads(&mut self) {
        let pads = &self.terrain.course.pads;
        for bike in self.bikes.iter_mut().filter(|bike| bike.is_active()) {
            let ground = bike.position - bike.up * hover_height(bike);
            let on = pads.iter().position(|pad| pad.position.distance(ground) < Course::PAD_RADIUS);
            if let Some(index) = on.filter(|_| on != bike.pad) {
                let (course, pad) = (&self.terrain.course, pads[index]);
                let way =
                    if bike.is_clinging() { course.facing(pad.position, Some(pad.yaw)).0 } else { heading(pad.yaw) };
                let along = way.reject_from_normalized(bike.up).normalize_or_zero();
                let wanted = bike.class.top_speed() * PAD_SPEED * bike.tempo();
                bike.velocity += along * (wanted - bike.velocity.dot(along)).clamp(0.0, wanted / 2.0);
                self.events.push(Event::Pad { bike: bike.id });
            }
            bike.pad = on;
        }
    }
}

fn ride_height(bike: &Bike) -> f32 {
    if bike.is_active() { hover_height(bike) } else { radius(bike) + 0.05 }
}

/// `dt` and the velocity are by the bike's own clock.
fn handle(bike: &mut Bike, ground: Option<Contact>, gravity: f32, dt: f32) {
    let (height, sky) = (ride_height(bike), bike.skyward());
    let ground = ground.filter(|it| it.normal.dot(sky) > 0.4 && it.distance * it.normal.dot(sky) < height + HOLD);
    bike.grounded = ground.is_some();

    bike.lean += (bike.input.steer.f32() - bike.lean) * STEER_EASE * dt;
    let authority = if bike.grounded { 1.0 } else { 0.5 };
    let rate = bike.spin - bike.lean * authority * turn_rate(bike, bike.velocity.length());
    if rate != 0.0 {
        bike.yaw = wrap_angle(bike.yaw + rate * dt);
        bike.cling.iter_mut().for_each(|cling| cling.turn(rate * dt));
    }
    bike.spin -= bike.spin.clamp(-SPIN_FRICTION * dt, SPIN_FRICTION * dt);

    let Some(ground) = ground else {
        // Nose up glides further, and nose down lands sooner.
        let pitch = bike.input.pitch.f32();
        let nose = bike.cling.map_or_else(|| heading(bike.yaw), |cling| cling.nose);
        bike.up = bike.up.lerp(sky - nose * pitch * 0.4, 3.0 * dt).normalize();
        bike.velocity -= sky * (gravity * (1.0 - 0.3 * pitch) * dt);
        return;
    };
    let normal = ground.normal;
    bike.up = bike.up.lerp(normal, 14.0 * dt).normalize();
    let nose = bike.forward();
    let forward = nose.reject_from_normalized(normal).normalize_or(nose);
    let right = forward.cross(normal);
    let (mut along, mut across, mut rise) =
        (bike.velocity.dot(forward), bike.velocity.dot(right), bike.velocity.dot(normal));

    let lift = SPRING * (height - ground.distance * normal.dot(sky)) - DAMPING * rise;
    rise += lift.max(-gravity * DOWNFORCE) * dt;

    // Grip turns sideways speed into forward speed, less a little that is scrubbed off. A spinning bike just slides.
    let grip = if bike.spin.abs() > 2.0 { 0.3 } else { bike.engine_stat(EngineStat::Grip) };
    let held = across * (1.0 - (grip * dt).min(1.0));
    if along > across.abs() * 0.5 {
        along = (along * along + 0.85 * (across * across - held * held)).sqrt();
    }
    across = held;
    along = accelerate(bike, along, gravity * forward.z, dt);
    bike.velocity = forward * along + right * across + normal * rise;
}

/// The forward speed a tick later. The throttle sets the speed that the bike settles at.
fn accelerate(bike: &Bike, speed: f32, slope: f32, dt: f32) -> f32 {
    let (throttle, brake) = (bike.input.throttle.f32().max(0.0), bike.input.brake.f32().max(0.0));
    let top = bike.engine_stat(EngineStat::TopSpeed);
    let target = top * throttle;
    let thrust = bike.engine_stat(EngineStat::Thrust);
    let mut speed = if speed < target && throttle > 0.0 {
        let share = speed.max(0.0) / target.max(0.01);
        (speed + (thrust * throttle.sqrt() * (1.0 - share * share * share * share) - 0.3 * slope) * dt).min(target)
    } else {
        let drag = if bike.is_active() { 0.3 } else { 2.5 };
        let excess = speed - target;
        let loss = excess.abs() * drag + (speed.abs() - top).max(0.0) * 0.7 + 0.5;
        speed - excess.clamp(-loss * dt, loss * dt)
    };
    if brake > 0.0 {
        let floor = if throttle > 0.0 { 0.0 } else { -REVERSE_SPEED * brake };
        speed = (speed - bike.class.brake * brake * dt).max(floor.min(speed));
    }
    speed
}
