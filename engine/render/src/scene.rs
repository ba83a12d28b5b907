//! What one frame shows: models and sprites, made from the world by each thing's `look`.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::{Affine3A, Mat3, Quat, Vec3};
use pitlane_sim::{
    AssetId, Bike, BikeId, Color, Icon, Item, Look, Phase, PickupKind, PickupPhase, Shape, TICK_RATE, World,
};

use crate::Camera;
use crate::bikes::EXHAUST;
use crate::mesh::{Mesh, Paint};
use crate::trackside::start_lamps;

/// The built-in bikes are life size, where every other model is one metre across.
pub(crate) const BIKE_LENGTH: f32 = 3.0;

/// One copy of a model.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Instance {
    /// The first three rows of `world_from_model`.
    rows: [[f32; 4]; 3],
    /// sRGB and opacity.
    color: [f32; 4],
    glow: f32,
}

impl Instance {
    pub(crate) fn new(world_from_model: Affine3A, color: Color, opacity: f32, glow: f32) -> Self {
        let rows = glam::Mat4::from(world_from_model).transpose().to_cols_array_2d();
        Self { rows: [rows[0], rows[1], rows[2]], color: rgb(color).extend(opacity).to_array(), glow }
    }
}

/// A soft round spot that faces the camera.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Sprite {
    pub(crate) position: Vec3,
    pub(crate) radius: f32,
    /// Premultiplied; an alpha of 0 adds light.
    pub(crate) color: [f32; 4],
}

pub(crate) fn rgb(color: Color) -> Vec3 {
    Vec3::from(color.0.map(f32::from)) / 255.0
}

pub struct Scene {
    pub(crate) camera: Camera,
    /// Seconds, for what spins and flickers.
    pub(crate) time: f32,
    /// By shape: the solid instances, then the clear ones.
    pub(crate) models: Vec<[Vec<Instance>; 2]>,
    /// The same for the mods' own models.
    pub(crate) assets: BTreeMap<AssetId, [Vec<Instance>; 2]>,
    pub(crate) sprites: Vec<Sprite>,
    /// Strips of light, such as trails and beams.
    pub(crate) ribbons: Mesh,
}

impl Scene {
    pub fn new(camera: Camera, time: f32) -> Self {
        Self {
            camera,
            time,
            models: vec![Default::default(); Shape::ALL.len()],
            assets: BTreeMap::new(),
            sprites: Vec::new(),
            ribbons: Mesh::default(),
        }
    }

    /// `blend` is how far the frame is from the previous tick to the current one.
    /// Other bikes' personal pickups are hidden from `rider`.
    pub fn add_world(&mut self, world: &World, rider: BikeId, blend: f32) {
        self.add_world_less(world, rider, blend, None);
    }

    /// The same without one bike and what its effects show, for a camera that is inside it.
    pub fn add_world_less(&mut self, world: &World, rider: BikeId, blend: f32, hidden: Option<BikeId>) {
        let left = |until: u64| until.saturating_sub(world.tick) as f32 / TICK_RATE as f32;
        for bike in world.bikes.iter().filter(|bike| bike.retired_at.is_none() && Some(bike.id) != hidden) {
            let world_from_bike = self.add_bike(bike, blend);
            for running in &bike.effects {
                if let Some(look) = &running.effect.look {
                    self.add_effect(&warned(look, running.until.map(left)), world_from_bike);
                }
            }
        }
        self.add_start_lights(world);
        for body in world.bodies() {
            let look = warned(&body.look(), body.kind.lifetime.map(|lifetime| left(body.born + lifetime)));
            self.add_body(body, &look, blend);
        }
        for pickup in world.pickups.iter().filter(|pickup| pickup.is_active() && pickup.is_for(rider)) {
            let scale = match pickup.phase {
                PickupPhase::Collecting => (0.45
                    + pickup.position.distance(world.bike(pickup.collector.unwrap_or(rider)).position) / 5.0)
                    .min(1.0),
                _ if pickup.since == 0 => 1.0,
                _ => ((world.tick - pickup.since) as f32 / 12.0).min(1.0),
            };
            let mut look = warned(
                &pickup.kind.look,
                pickup.kind.lifetime.filter(|_| !pickup.respawns).map(|time| left(pickup.since + time)),
            );
            if pickup.is_held() {
                (look.color, look.glow) = (Color([150, 155, 165]), 0.1);
            }
            look.beam &= pickup.position.truncate() == pickup.home.truncate();
            self.show_pickup(
                &pickup.kind,
                &look,
                pickup.item.as_deref(),
                pickup.previous.lerp(pickup.position, blend),
                scale,
            );
        }
    }

    /// `scale` lets it grow in.
    pub fn add_pickup(&mut self, kind: &PickupKind, item: Option<&Item>, position: Vec3, scale: f32) {
        self.show_pickup(kind, &kind.look, item, position, scale);
    }

    fn show_pickup(&mut self, kind: &PickupKind, look: &Look, item: Option<&Item>, position: Vec3, scale: f32) {
        let look = Look { color: item.map_or(look.color, |item| item.look.color), ..*look };
        let to_camera = (self.camera.eye - position).normalize_or(Vec3::X);
        let phase =
            if kind.mode.homes() { self.time * 3.0 } else { self.time * 1.6 + position.x * 0.3 + position.y * 0.2 };
        // What the camera is about to pass through would fill the screen.
        let scale = scale * ((self.camera.eye.distance(position) - 1.5) / 3.0).clamp(0.0, 1.0);
        if look.beam {
            self.add_beam(position, look.color);
        }
        if look.ring {
            let ring = Look { shape: Shape::Ring, model: None, glow: 1.0, opacity: 1.0, ..look };
            self.add(&ring, position, facing(to_camera), kind.radius * 2.0 * scale);
            self.add(&look, position, facing(to_camera), look.size.unwrap_or(kind.radius * 1.1) * scale);
            self.halo(position, kind.radius * 1.3 * scale, look.color, 0.22);
            return;
        }
        let (size, centre) =
            (look.size.unwrap_or(kind.radius * 0.62) * scale, position + Vec3::Z * (0.25 + phase.sin() * 0.12));
        let tilt = if look.shape == Shape::Box { Quat::from_rotation_x(0.35) } else { Quat::IDENTITY };
        self.add(&look, centre, Quat::from_rotation_z(phase) * tilt, size);
        self.halo(centre, size * 1.3, look.color, 0.3 * look.glow);
        if let Some(item) = item {
            let shape = if let Icon::Shape(shape) = item.look.icon { shape } else { item.look.shape };
            let inside = Look { shape, opacity: 1.0, glow: 0.55, ..item.look };
            self.add(&inside, centre, facing(to_camera) * showcase(inside.shape), size * 0.68);
        }
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// A spot of solid colour, for what is too far away to be seen as itself.
    pub fn add_dot(&mut self, position: Vec3, radius: f32, color: Color) {
        self.sprites.push(Sprite { position, radius, color: rgb(color).extend(1.0).to_array() });
    }

    /// A line that is equally thick on the screen at any distance. A `dashed` one leaves out every second piece.
    pub fn add_line(&mut self, points: &[Vec3], color: Color, dashed: bool) {
        let eye = self.camera.eye;
        // A dark edge lets it show against any colour.
        for (paint, width) in
            [(Paint::light(Color([4, 8, 16])).opacity(0.8), 0.0065), (Paint::light(color).opacity(0.95), 0.0035)]
        {
            for (_, pair) in points.windows(2).enumerate().filter(|(index, _)| !dashed || index % 4 < 2) {
                let across =
                    |at: Vec3| (pair[1] - pair[0]).cross(eye - at).normalize_or_zero() * eye.distance(at) * width;
                let corners = [(pair[0], -1.0), (pair[1], -1.0), (pair[1], 1.0), (pair[0], 1.0)];
                self.ribbons.patch(corners.map(|(at, side)| paint.at(at + across(at) * side, Vec3::ZERO)));
            }
        }
    }

    /// A model that stands still.
    pub fn add_model(&mut self, look: &Look, position: Vec3, yaw: f32) {
        self.add(look, position, Quat::from_rotation_z(yaw), look.size.unwrap_or(1.0));
    }

    /// One more lamp turns red in each of the last three seconds, and then all turn green.
    fn add_start_lights(&mut self, world: &World) {
        let lamps = world.terrain.course.road.iter().flat_map(|road| start_lamps(&road.at(0.0)));
        for (index, position) in lamps.enumerate() {
            let (color, glow) = match world.race.phase {
                Phase::Freeze if world.countdown() > 3.0 - index as f64 => (Color([50, 30, 36]), 0.0),
                Phase::Freeze => (Color([255, 40, 40]), 1.0),
                _ => (Color([50, 255, 110]), 1.0),
            };
            self.add(&Look { color, glow, ..Look::plain(Shape::Sphere) }, position, Quat::IDENTITY, 1.25);
            self.halo(position, 1.5, color, 0.5 * glow);
        }
    }

    pub(crate) fn add_beam(&mut self, foot: Vec3, color: Color) {
        // It widens with distance, so that it never thins to nothing.
        let away = foot - self.camera.eye;
        let across = away.cross(Vec3::Z).normalize_or_zero() * (0.3 + away.length() * 0.006);
        let vertex = |at: Vec3, opacity: f32| Paint::light(color).opacity(opacity).at(at, Vec3::ZERO);
        for side in [-across, across] {
            let top = foot + Vec3::Z * 16.0;
            self.ribbons.patch([
                vertex(foot, 0.85),
                vertex(foot + side, 0.0),
                vertex(top + side, 0.0),
                vertex(top, 0.0),
            ]);
        }
    }

    fn add_bike(&mut self, bike: &Bike, blend: f32) -> Affine3A {
        let (world_from_bike, wrecked) = (pose(bike, blend, self.time), !bike.is_active());
        let position = Vec3::from(world_from_bike.translation);
        let look = &bike.look();
        let (color, glow) = if wrecked { (Color([40, 38, 42]), 0.05) } else { (look.color, look.glow) };
        let sized = world_from_bike
            * Affine3A::from_scale(Vec3::splat(
                look.size.unwrap_or(BIKE_LENGTH) / if look.model.is_some() { 1.0 } else { BIKE_LENGTH },
            ));
        self.place(&Look { color, glow, ..*look }, sized);
        if !wrecked {
            let thrust = 0.25 + 0.75 * bike.input.throttle.get() as f32;
            let jet = Look {
                shape: Shape::Flame,
                model: None,
                color: Color([110, 200, 255]),
                opacity: 0.8 * look.opacity,
                ..bike.class.look
            };
            self.add_flame(&jet, world_from_bike, 1.3 * thrust);
            self.halo(position - bike.up * 0.6, 1.1, look.color, 0.16 * look.opacity);
        }
        if look.beam {
            self.add_beam(position, look.color);
        }
        world_from_bike
    }

    fn add_flame(&mut self, look: &Look, world_from_bike: Affine3A, length: f32) {
        let length = length * (1.0 + 0.12 * (self.time * 53.0).sin());
        let scale = Vec3::new(length, 0.8 + length * 0.4, 0.8 + length * 0.4);
        let bike_from_flame =
            Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, EXHAUST - Vec3::X * length / 2.0);
        self.place(&Look { opacity: look.opacity.min(0.9), ..*look }, world_from_bike * bike_from_flame);
        self.halo(world_from_bike.transform_point3(EXHAUST - Vec3::X * 0.2), 0.35 + length * 0.3, look.color, 0.6);
    }

    fn add_effect(&mut self, look: &Look, world_from_bike: Affine3A) {
        let (scale, _, position) = world_from_bike.to_scale_rotation_translation();
        match look.shape {
            Shape::Flame => self.add_flame(look, world_from_bike, look.size.unwrap_or(2.6)),
            Shape::Bubble | Shape::Sphere => {
                let clear = Look { opacity: look.opacity.min(0.7), ..*look };
                let rotation = Quat::from_rotation_z(self.time * 0.7) * Quat::from_rotation_x(0.5);
                self.add(&clear, position, rotation, look.size.unwrap_or(3.7) * scale.x);
            }
            _ => {
                let above = position + Vec3::Z * 1.5 * scale.x;
                self.add(look, above, Quat::from_rotation_z(self.time * 6.0), look.size.unwrap_or(0.6));
            }
        }
    }

    pub(crate) fn add(&mut self, look: &Look, position: Vec3, rotation: Quat, size: f32) {
        if size > 0.0 {
            self.place(look, Affine3A::from_scale_rotation_translation(Vec3::splat(size), rotation, position));
        }
    }

    pub(crate) fn place(&mut self, look: &Look, world_from_model: Affine3A) {
        let instance = Instance::new(world_from_model, look.color, look.opacity, look.glow);
        let lists = match look.model {
            Some(id) => self.assets.entry(id).or_default(),
            None => &mut self.models[look.shape as usize],
        };
        lists[usize::from(look.opacity < 1.0)].push(instance);
    }

    pub(crate) fn halo(&mut self, position: Vec3, radius: f32, color: Color, strength: f32) {
        self.sprites.push(Sprite { position, radius, color: (rgb(color) * strength).extend(0.0).to_array() });
    }
}

/// Where a bike is drawn: it leans into a turn, nods with the brake and bobs.
pub(crate) fn pose(bike: &Bike, blend: f32, time: f32) -> Affine3A {
    let (phase, pace) = (time * 3.0 + bike.id.0 as f32, (bike.velocity.length() / 20.0).min(1.0));
    let (forward, wrecked) = (bike.forward(), !bike.is_active());
    let upright = Quat::from_mat3(&Mat3::from_cols(forward, bike.up.cross(forward), bike.up));
    let roll = if wrecked { 1.1 } else { bike.lean * (0.18 + 0.4 * pace) + phase.sin() * 0.015 };
    let nod = (bike.input.brake.get() * 0.07 - bike.input.throttle.get() * 0.03) as f32;
    let rotation = upright * Quat::from_rotation_x(roll) * Quat::from_rotation_y(nod);
    let sink = if wrecked { 0.45 } else { 0.2 + (phase * 1.3).sin() * 0.035 };
    let position = bike.previous.lerp(bike.position, blend) - bike.up * sink;
    Affine3A::from_scale_rotation_translation(Vec3::splat(bike.scale()), rotation, position)
}

/// The look as it flashes in its last seconds.
fn warned(look: &Look, seconds_left: Option<f32>) -> Look {
    let Some(left) = seconds_left.filter(|left| *left < look.warn) else { return *look };
    let flash = 0.65 + 0.35 * (left * 8.0 * PI).cos();
    let color = Color(look.color.0.map(|channel| channel + (f32::from(255 - channel) * 0.5 * flash) as u8));
    Look { color, glow: 1.0, opacity: (look.opacity * (1.0 + 1.5 * flash)).min(look.opacity.max(0.9)), ..*look }
}

/// Turns +X to a direction, without roll.
pub(crate) fn facing(direction: Vec3) -> Quat {
    let pitch = direction.z.atan2(direction.truncate().length());
    Quat::from_rotation_z(direction.y.atan2(direction.x)) * Quat::from_rotation_y(-pitch)
}

/// Long shapes are shown from the side.
fn showcase(shape: Shape) -> Quat {
    match shape {
        Shape::Rocket | Shape::Cone | Shape::Capsule | Shape::Streak => {
            Quat::from_rotation_x(0.8) * Quat::from_rotation_z(1.5)
        }
        _ => Quat::IDENTITY,
    }
}
