//! What one frame shows: models and sprites, made from the world by each thing's `look`.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use pitlane_sim::{
    BikeId, Catalog, Color, Def, Dress, Fit, Icon, Item, Look, Phase, PickupKind, PickupPhase, RunningEffect, Shape,
    TICK_RATE, World,
};

use crate::Camera;
use crate::cast::{Cast, Source};
use crate::course::trackside::start_lamps;
use crate::icon::best_turn;
use crate::instance::{Instance, Role, Sprite, rgb};
use crate::mesh::{Mesh, Paint};

/// The built-in bikes are life size, where every other model is one metre across.
pub(crate) const BIKE_LENGTH: f32 = 3.0;

pub struct Scene {
    pub(crate) camera: Camera,
    /// Seconds, for what spins and flickers.
    pub(crate) time: f32,
    /// By shape: the solid instances, then the clear ones.
    pub(crate) models: Vec<[Vec<Instance>; 2]>,
    pub(crate) cast: Cast,
    /// That of the world that it shows.
    pub(crate) catalog: Option<Arc<Catalog>>,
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
            cast: Cast::default(),
            catalog: None,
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
            let shown = |running: &RunningEffect| {
                Some((warned(running.effect.look.as_ref()?, running.until.map(left)), running.effect.extras().dress))
            };
            self.add_bike(bike, bike.effects.iter().filter_map(shown), blend);
            self.add_shade(world, bike, blend);
        }
        self.catalog = Some(world.catalog.clone());
        self.add_start_lights(world);
        self.add_bodies(world, blend);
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
                (&look, pickup.kind.extras().dress),
                pickup.item.as_ref().map(|item| (&**item, item.extras().dress)),
                (pickup.previous.lerp(pickup.position, blend), self.up_at(world, pickup.position)),
                scale,
            );
        }
    }

    /// For what is near enough that it shows.
    fn up_at(&self, world: &World, position: Vec3) -> Vec3 {
        if self.camera.eye.distance(position) < 200.0 { world.terrain.course.up_at(position) } else { Vec3::Z }
    }

    /// A world's bodies, without its bikes and pickups.
    pub fn add_bodies(&mut self, world: &World, blend: f32) {
        let left = |until: u64| until.saturating_sub(world.tick) as f32 / TICK_RATE as f32;
        for body in world.bodies() {
            let look = warned(&body.look(), body.kind.lifetime.map(|lifetime| left(body.born + lifetime)));
            self.add_body(body, &look, blend, self.up_at(world, body.position));
        }
    }

    /// `scale` lets it grow in.
    pub fn add_pickup(&mut self, kind: &PickupKind, item: Option<&Item>, position: Vec3, scale: f32) {
        let plain = Dress::default();
        self.show_pickup(kind, (&kind.look, plain), item.map(|item| (item, plain)), (position, Vec3::Z), scale);
    }

    /// An empty one, with all that its definition says of its look.
    pub fn add_pickup_kind(&mut self, kind: &Def<PickupKind>, position: Vec3) {
        self.show_pickup(kind, (&kind.look, kind.extras().dress), None, (position, Vec3::Z), 1.0);
    }

    fn show_pickup(
        &mut self,
        kind: &PickupKind,
        (look, dress): (&Look, Dress),
        item: Option<(&Item, Dress)>,
        (position, up): (Vec3, Vec3),
        scale: f32,
    ) {
        let look = Look { color: item.map_or(look.color, |(item, _)| item.look.color), ..*look };
        let to_camera = (self.camera.eye - position).normalize_or(Vec3::X);
        let upright = Quat::from_rotation_arc(Vec3::Z, up);
        let face_on = upright * facing(upright.inverse() * to_camera);
        let phase =
            if kind.mode.homes() { self.time * 3.0 } else { self.time * 1.6 + position.x * 0.3 + position.y * 0.2 };
        // What the camera is about to pass through would fill the screen.
        let scale = scale * ((self.camera.eye.distance(position) - 1.5) / 3.0).clamp(0.0, 1.0);
        if look.beam {
            self.add_beam(position, up, look.color);
        }
        if look.ring {
            let ring = Look { shape: Shape::Ring, model: None, glow: 1.0, opacity: 1.0, ..look };
            self.add(&ring, position, face_on, kind.radius * 2.0 * scale);
            self.add_dressed(&look, &dress, position, face_on, look.size.unwrap_or(kind.radius * 1.1) * scale);
            self.halo(position, kind.radius * 1.3 * scale, look.color, 0.22);
            return;
        }
        let (size, centre) =
            (look.size.unwrap_or(kind.radius * 0.62) * scale, position + up * (0.25 + phase.sin() * 0.12));
        let tilt = if look.shape == Shape::Box { Quat::from_rotation_x(0.35) } else { Quat::IDENTITY };
        // A clear box is little more than its frame while it has something to show.
        let opacity = if item.is_some() && look.opacity < 1.0 { look.opacity * 0.3 } else { look.opacity };
        self.add_dressed(
            &Look { opacity, ..look },
            &dress,
            centre,
            upright * Quat::from_rotation_z(phase) * tilt,
            size,
        );
        let Some((item, mut dress)) = item else { return self.halo(centre, size * 1.3, look.color, 0.3 * look.glow) };
        // A dark spot behind the item sets off its outline.
        let shadow = (rgb(look.color) * 0.06).extend(0.9).to_array();
        self.sprites.push(Sprite { position: centre - to_camera * size * 1.1, radius: size * 1.05, color: shadow });
        let shape = if let Icon::Shape(shape) = item.look.icon { shape } else { item.look.shape };
        let inside = Look { shape, opacity: 1.0, glow: 0.4, ..item.look };
        if dress.fit == Fit::Own {
            dress.fit = Fit::Across;
        }
        self.add_dressed(&inside, &dress, centre, face_on * showcase(&inside), size * 0.92);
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

    pub(crate) fn add_beam(&mut self, foot: Vec3, up: Vec3, color: Color) {
        // It widens with distance, so that it never thins to nothing.
        let away = foot - self.camera.eye;
        let across = away.cross(up).normalize_or_zero() * (0.3 + away.length() * 0.006);
        let vertex = |at: Vec3, opacity: f32| Paint::light(color).opacity(opacity).at(at, Vec3::ZERO);
        for side in [-across, across] {
            let top = foot + up * 16.0;
            self.ribbons.patch([
                vertex(foot, 0.85),
                vertex(foot + side, 0.0),
                vertex(top + side, 0.0),
                vertex(top, 0.0),
            ]);
        }
    }

    pub(crate) fn add(&mut self, look: &Look, position: Vec3, rotation: Quat, size: f32) {
        self.add_dressed(look, &Dress::default(), position, rotation, size);
    }

    pub(crate) fn add_dressed(&mut self, look: &Look, dress: &Dress, position: Vec3, rotation: Quat, size: f32) {
        if size > 0.0 {
            self.place(look, dress, Affine3A::from_scale_rotation_translation(Vec3::splat(size), rotation, position));
        }
    }

    /// `world_from_look` places it at a size of 1.
    pub(crate) fn place(&mut self, look: &Look, dress: &Dress, world_from_look: Affine3A) {
        let copy = |fit: Affine3A| Instance::new(world_from_look * fit, look.color, look.opacity, look.glow);
        let stretch =
            if let Fit::Stretched(shares) = dress.fit { Affine3A::from_scale(shares) } else { Affine3A::IDENTITY };
        let list = usize::from(look.opacity < 1.0);
        let Some(source) = look.model.map(Source::Model).or(dress.texture.map(|_| Source::Shape(look.shape))) else {
            return self.models[look.shape as usize][list].push(copy(stretch));
        };
        if let Some((batch, poses)) = self.cast.batch((source, dress.texture)) {
            let fit = if look.model.is_some() { dress.fit.of(&batch.model) } else { stretch };
            let pose = batch.playing(poses, dress.animation, self.time - dress.since as f32 / TICK_RATE as f32);
            batch.copies[list].extend(
                pose.map(|pose| copy(fit).with(if dress.is_livery { Role::Livery } else { Role::Thing }, pose)),
            );
        }
    }

    pub(crate) fn halo(&mut self, position: Vec3, radius: f32, color: Color, strength: f32) {
        self.sprites.push(Sprite { position, radius, color: (rgb(color) * strength).extend(0.0).to_array() });
    }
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
fn showcase(look: &Look) -> Quat {
    match look.shape {
        _ if let Some(model) = look.model.and_then(|id| id.model()) => Quat::from_rotation_z(-best_turn(&model)),
        Shape::Rocket | Shape::Cone | Shape::Capsule | Shape::Streak => {
            Quat::from_rotation_x(0.8) * Quat::from_rotation_z(1.5)
        }
        _ => Quat::IDENTITY,
    }
}
