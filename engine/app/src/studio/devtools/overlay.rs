//! Draws over a view what the simulation goes by, and finds what has been clicked there.

use egui::{Color32, Pos2, Stroke};
use glam::{Vec2, Vec3};
use pitlane_render::Camera;
use pitlane_script::Game;
use pitlane_sim::{Body, Collider, Entity, World};

use crate::client::hud::{ACCENT, AMBER, Pen, WHITE};

/// Of the bodies and pickups nearest to the camera, and of one model's triangles.
const MOST: usize = 200;
/// In metres.
const RANGE: f32 = 150.0;
const TOUCH: Color32 = Color32::from_rgb(255, 110, 220);
const SOLID: Color32 = Color32::from_rgb(90, 245, 140);

/// What is switched on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Layers {
    pub(super) colliders: bool,
    pub(super) touches: bool,
    pub(super) aims: bool,
}

/// One view, at `blend` of the way through the last tick.
pub(super) struct Overlay<'a> {
    pub(super) pen: &'a Pen<'a>,
    pub(super) camera: Camera,
    pub(super) blend: f32,
}

impl Overlay<'_> {
    pub(super) fn draw(&self, game: &Game, layers: Layers, picked: Option<Entity>) {
        let world = game.world();
        let mut bodies: Vec<&Body> = world.bodies().filter(|body| body.distance_to(self.camera.eye) < RANGE).collect();
        bodies.sort_by_key(|body| body.position.distance(self.camera.eye) as u32);
        for body in bodies.into_iter().take(MOST) {
            let at = body.previous.lerp(body.position, self.blend);
            if layers.colliders {
                self.collider(body, at, if body.matter().is_solid { SOLID } else { ACCENT });
            }
            body.kind.touch_radius.filter(|_| layers.touches).inspect(|radius| self.ball(at, *radius, TOUCH));
        }
        let pickups = world.pickups.near(self.camera.eye, RANGE / 2.0).filter(|it| layers.touches && it.is_active());
        pickups.take(MOST).for_each(|pickup| self.ring(pickup.position, [Vec3::X, Vec3::Y], pickup.kind.radius, TOUCH));
        for bike in world.bikes.iter().filter(|bike| bike.is_active()) {
            let at = bike.previous.lerp(bike.position, self.blend);
            if layers.colliders {
                self.ball(at, bike.radius(), SOLID);
            }
            if layers.aims {
                let aim = game.aim_of(bike.id);
                self.line(at, aim, AMBER);
                self.project(aim).inspect(|aim| _ = self.pen.painter.circle_filled(*aim, 4.0, AMBER));
            }
        }
        if let Some((_, at)) = self.things(&world).find(|(entity, _)| Some(*entity) == picked) {
            self.pen.painter.circle_stroke(at, 26.0, Stroke::new(2.5, WHITE));
        }
    }

    /// The bike or body that is nearest to a click, if any is near.
    pub(super) fn pick(&self, world: &World, click: Pos2) -> Option<Entity> {
        let near = self.things(world).filter(|(_, at)| self.pen.view.contains(click) && at.distance(click) < 70.0);
        near.min_by(|a, b| a.1.distance(click).total_cmp(&b.1.distance(click))).map(|(entity, _)| entity)
    }

    fn things<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (Entity, Pos2)> + 'a {
        let bikes = world.field().map(|bike| (Entity::Bike(bike.id), bike.previous.lerp(bike.position, self.blend)));
        let bodies = world.bodies().map(|body| (Entity::Body(body.id), body.previous.lerp(body.position, self.blend)));
        bikes.chain(bodies).filter_map(|(entity, at)| Some((entity, self.project(at)?)))
    }

    fn collider(&self, body: &Body, at: Vec3, color: Color32) {
        let edge = |a: Vec3, b: Vec3| self.line(at + body.frame().to_world(a), at + body.frame().to_world(b), color);
        match body.collider() {
            Collider::Box(half) => {
                let corner =
                    |bits: usize| half * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
                let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit)));
                pairs.filter(|(from, to)| from != to).for_each(|(from, to)| edge(corner(from), corner(to)));
            }
            Collider::Mesh(mesh) => {
                let triangles = mesh.corners().chunks(3).step_by(mesh.corners().len() / 3 / MOST + 1);
                triangles.for_each(|corners| (0..3).for_each(|index| edge(corners[index], corners[(index + 1) % 3])));
            }
            other => self.ball(at, other.reach(), color),
        }
    }

    /// Its outline and its equator.
    fn ball(&self, centre: Vec3, radius: f32, color: Color32) {
        let (across, up) = (centre - self.camera.eye).normalize_or(Vec3::X).any_orthonormal_pair();
        [[across, up], [Vec3::X, Vec3::Y]].into_iter().for_each(|axes| self.ring(centre, axes, radius, color));
    }

    fn ring(&self, centre: Vec3, [x, y]: [Vec3; 2], radius: f32, color: Color32) {
        const STEPS: u8 = 24;
        let point = |step: u8| {
            let way = Vec2::from_angle(f32::from(step) / f32::from(STEPS) * std::f32::consts::TAU) * radius;
            centre + x * way.x + y * way.y
        };
        (0..STEPS).for_each(|step| self.line(point(step), point(step + 1), color));
    }

    /// It is cut off where it passes the camera.
    fn line(&self, from: Vec3, to: Vec3, color: Color32) {
        let depth = |at: Vec3| (at - self.camera.eye).dot(self.camera.forward()) - 0.5;
        let cut = |a: Vec3, b: Vec3| {
            if depth(a) < 0.0 { a.lerp(b, (depth(a) / (depth(a) - depth(b))).clamp(0.0, 1.0)) } else { a }
        };
        if let Some(ends) = self.project(cut(from, to)).zip(self.project(cut(to, from))) {
            self.pen.painter.line_segment(ends.into(), Stroke::new(1.5, color));
        }
    }

    fn project(&self, at: Vec3) -> Option<Pos2> {
        Some(self.pen.view.lerp_inside(self.camera.project(at, self.pen.view.aspect_ratio())?.to_array()))
    }
}
