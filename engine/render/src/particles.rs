//! Sparks, smoke, trails and blasts. They follow from the world and its events, once a tick.

use glam::{Quat, Vec3};
use pitlane_sim::{Bike, Color, Cue, Event, Look, Shape, TICK_RATE, World};

use crate::Scene;
use crate::chance::noise;
use crate::instance::{Sprite, rgb};

const DT: f32 = 1.0 / TICK_RATE as f32;
const MAX_PARTICLES: usize = 6000;
const MAX_TRAILS: usize = 100;
const SPARK: Color = Color([255, 200, 110]);
const SOOT: Color = Color([46, 42, 48]);
const WAVE_SECONDS: f32 = 0.4;

#[derive(Clone, Copy)]
struct Particle {
    position: Vec3,
    velocity: Vec3,
    /// At birth and at death.
    radius: [f32; 2],
    color: Color,
    /// 0 is pure light, and 1 hides what is behind.
    cover: f32,
    /// Against `up`, in m/s².
    weight: f32,
    up: Vec3,
    age: f32,
    lifetime: f32,
    /// It starts white hot, and cools through its colour to soot.
    burns: bool,
}

impl Particle {
    fn spark(color: Color, size: f32, lifetime: f32) -> Self {
        let (position, velocity) = (Vec3::ZERO, Vec3::ZERO);
        Self {
            position,
            velocity,
            radius: [size, size * 0.3],
            color,
            cover: 0.25,
            weight: 9.0,
            up: Vec3::Z,
            age: 0.0,
            lifetime,
            burns: false,
        }
    }

    fn smoke(color: Color, size: f32, lifetime: f32) -> Self {
        Self { radius: [size * 0.4, size], cover: 1.0, weight: -2.0, ..Self::spark(color, size, lifetime) }
    }
}

#[derive(Default)]
pub struct Particles {
    particles: Vec<Particle>,
    /// The shock rings of blasts: centre and up, radius, colour and age.
    waves: Vec<([Vec3; 2], f32, Color, f32)>,
    draws: i32,
}

impl Particles {
    pub fn advance(&mut self, world: &World, events: &[Event]) {
        self.particles.retain_mut(|particle| {
            particle.velocity = particle.velocity * (1.0 - 2.5 * DT) - particle.up * particle.weight * DT;
            particle.position += particle.velocity * DT;
            particle.age += DT;
            particle.age < particle.lifetime
        });
        self.waves.iter_mut().for_each(|wave| wave.3 += DT);
        self.waves.retain(|wave| wave.3 < WAVE_SECONDS);
        let older = self.particles.len();
        events.iter().for_each(|event| self.show(world, event));

        for (body, color) in world.bodies().filter_map(|body| Some((body, body.look().trail?))).take(MAX_TRAILS) {
            for share in [0.0, 0.5].into_iter().filter(|_| body.velocity.length() > 2.0) {
                self.emit(
                    Particle::smoke(color, 0.5, 0.55),
                    body.previous.lerp(body.position, share),
                    Vec3::ZERO,
                    1,
                    0.7,
                );
            }
        }
        for bike in &world.bikes {
            for pickup in bike
                .incoming()
                .iter()
                .filter_map(|id| world.pickup(*id))
                .filter(|pickup| pickup.position != pickup.previous)
            {
                let glint = Particle { weight: 0.0, ..Particle::spark(pickup.kind.look.color, 0.17, 0.25) };
                self.emit(glint, pickup.previous, bike.velocity, 1, 0.3);
            }
            let tail = bike.previous - bike.forward() * 1.7 - bike.up * 0.3;
            for color in bike.effects.iter().filter_map(|running| running.effect.look?.trail) {
                self.emit(
                    Particle { weight: 0.0, ..Particle::spark(color, 0.12, 0.35) },
                    tail,
                    bike.velocity * 0.7,
                    2,
                    2.5,
                );
            }
            let failing = bike.hull < bike.class.hull * 0.3 && bike.retired_at.is_none();
            if failing && world.tick.is_multiple_of(if bike.is_active() { 5 } else { 2 }) {
                self.emit(
                    Particle::smoke(SOOT, if bike.is_active() { 0.5 } else { 1.3 }, 0.9),
                    bike.position,
                    bike.velocity * 0.6,
                    1,
                    1.5,
                );
            }
            self.spray(bike);
        }
        // They fall to the magnetic road that they start on.
        for born in self.particles[older..].chunk_by_mut(|a, b| a.position == b.position) {
            let up = world.terrain.course.up_at(born[0].position);
            born.iter_mut().for_each(|particle| particle.up = up);
        }
    }

    /// What a bike throws up from its surface: sparks from one that glows, and else dust.
    fn spray(&mut self, bike: &Bike) {
        let Some(look) = bike.surface().map(|surface| surface.look).filter(|_| bike.velocity.length() > 8.0) else {
            return;
        };
        let (pale, pace) =
            (Color(look.color.0.map(|it| it + (255 - it) / 4)), (bike.velocity.length() / 30.0).min(1.0));
        let tail = bike.previous - bike.forward() * 1.2 - bike.up * 0.8;
        let velocity = bike.velocity * 0.75 + bike.up * 2.5 * pace;
        self.emit(Particle::spark(pale, 0.09, 0.45), tail, velocity, 2, 3.0);
        if look.glow < 0.5 {
            let dust = Particle { weight: 0.5, ..Particle::smoke(pale, 0.9 * pace * look.opacity, 0.45) };
            self.emit(dust, tail, velocity - bike.up * 1.5 * pace, 1, 2.0);
        }
    }

    fn show(&mut self, world: &World, event: &Event) {
        let mut on_bike = |id, color: Color, count: u32, speed: f32| {
            let bike = world.bike(id);
            self.emit(Particle::spark(color, 0.16, 0.5), bike.position, bike.velocity, count, speed);
        };
        match event {
            Event::Hit { bike, hit } => on_bike(*bike, SPARK, (hit.damage as u32).clamp(3, 24), 9.0),
            Event::Ram { bike, speed, .. } => on_bike(*bike, SPARK, (*speed as u32).min(12), 6.0),
            Event::Pad { bike } => on_bike(*bike, Color([60, 220, 255]), 20, 6.0),
            Event::Revive { bike } | Event::Rescue { bike, .. } => on_bike(*bike, Color([180, 240, 255]), 30, 7.0),
            Event::Collect { bike, kind, item, .. } => on_bike(
                *bike,
                item.as_ref().map_or(kind.look.color, |item| item.look.color),
                if kind.mode.homes() { 5 } else { 22 },
                8.0,
            ),
            Event::Scrape { bike, position, speed } => {
                self.emit(
                    Particle::spark(SPARK, 0.12, 0.4),
                    *position,
                    world.bike(*bike).velocity * 0.7,
                    (*speed as u32 + 2).min(16),
                    6.0,
                );
            }
            Event::Wreck { bike, .. } => self.blast(world, world.bike(*bike).position, Color([255, 140, 50]), 4.5),
            Event::Cue(Cue::Blast { position, color, radius }) => self.blast(world, *position, *color, *radius),
            Event::Cue(Cue::Burst { position, color, count, speed, size, lifetime }) => {
                self.emit(Particle::spark(*color, *size, *lifetime), *position, Vec3::ZERO, *count, *speed);
            }
            _ => {}
        }
    }

    fn blast(&mut self, world: &World, centre: Vec3, color: Color, radius: f32) {
        let up = world.terrain.course.up_at(centre);
        let fire = Particle { cover: 0.95, weight: -7.0, burns: true, ..Particle::smoke(color, radius * 0.26, 0.7) };
        let flash = Particle { cover: 0.0, weight: 0.0, ..Particle::spark(Color([255, 225, 160]), radius * 0.9, 0.16) };
        self.emit(Particle::smoke(SOOT, radius * 0.45, 1.2), centre, up * 3.0, 9, radius * 1.1);
        self.emit(fire, centre, up * 3.0, 34, radius * 3.0);
        self.emit(Particle::spark(SPARK, 0.11, 1.1), centre, up * 4.0, 36, radius * 4.0);
        self.emit(flash, centre + up * 0.6, Vec3::ZERO, 1, 0.0);
        if self.waves.len() < MAX_TRAILS {
            self.waves.push(([centre, up], radius, color, 0.0));
        }
    }

    fn emit(&mut self, like: Particle, position: Vec3, velocity: Vec3, count: u32, speed: f32) {
        for _ in 0..(count as usize).min(MAX_PARTICLES - self.particles.len()) {
            self.draws = self.draws.wrapping_add(1);
            let [x, y, z, luck] = [0, 1, 2, 3].map(|axis| noise(self.draws, axis));
            let velocity = velocity + (Vec3::new(x, y, z) - 0.5).normalize_or_zero() * speed * (0.35 + 0.65 * luck);
            self.particles.push(Particle { position, velocity, lifetime: like.lifetime * (1.0 - 0.5 * luck), ..like });
        }
    }

    pub fn draw(&self, scene: &mut Scene, blend: f32) {
        scene.sprites.extend(self.particles.iter().map(|particle| {
            let through = (particle.age / particle.lifetime).min(1.0);
            let fade = 1.0 - through * through;
            let strength = if particle.cover < 1.0 { fade } else { fade * 0.5 };
            let (hot, color) = (Vec3::new(1.8, 1.5, 0.9), rgb(particle.color));
            let color = match through {
                _ if !particle.burns => color,
                ..0.3 => hot.lerp(color, through / 0.3),
                _ => color.lerp(rgb(SOOT), ((through - 0.3) / 0.35).min(1.0)),
            };
            Sprite {
                position: particle.position + particle.velocity * (blend - 1.0) * DT,
                radius: particle.radius[0] + (particle.radius[1] - particle.radius[0]) * through.sqrt(),
                color: (color.extend(particle.cover) * strength).to_array(),
            }
        }));
        for ([centre, up], radius, color, age) in self.waves.iter().copied() {
            let through = age / WAVE_SECONDS;
            let look = Look { color, glow: 1.0, opacity: 0.9 * (1.0 - through), ..Look::plain(Shape::Ring) };
            scene.add(
                &look,
                centre + up * 0.2,
                Quat::from_rotation_arc(Vec3::Z, up) * Quat::from_rotation_y(std::f32::consts::FRAC_PI_2),
                2.0 * radius * through.sqrt(),
            );
        }
    }
}
