//! The editor's camera, and the way between the world and the screen.

use std::f32::consts::FRAC_PI_2;

use egui::{Pos2, Rect};
use glam::{Mat4, Vec2, Vec3};
use pitlane_render::Camera;
use pitlane_track::heading;

use crate::model::ground::Ray;

const FOV: f32 = 0.8;
/// The usual view looks a little askew, so that the handles for Y and for height do not lie on each other.
const ASKEW: f32 = 1.95;
const TILTED: f32 = 0.85;
/// The top view is through a long lens from this many times as far, where height no longer moves a thing on the screen.
const LONG_LENS: f32 = 60.0;
/// From further away the depths of the road and its markings would run together.
const HIGHEST_EYE: f32 = 12_000.0;

/// Orbits a point, or looks straight down on it with north up.
#[derive(Clone, Copy)]
pub(crate) struct View {
    target: Vec3,
    yaw: f32,
    /// Downwards from level.
    pitch: f32,
    distance: f32,
    is_top: bool,
}

impl Default for View {
    fn default() -> Self {
        Self { target: Vec3::ZERO, yaw: ASKEW, pitch: TILTED, distance: 300.0, is_top: false }
    }
}

impl View {
    pub(crate) fn camera(&self) -> Camera {
        if self.is_top {
            let height = (self.distance * LONG_LENS).min(HIGHEST_EYE).max(self.distance);
            let fov = 2.0 * ((FOV / 2.0).tan() * self.distance / height).atan();
            return Camera { eye: self.target + Vec3::Z * height, target: self.target, up: Vec3::Y, fov };
        }
        let (level, (sin, cos)) = (heading(self.yaw), self.pitch.sin_cos());
        let forward = level * cos - Vec3::Z * sin;
        Camera {
            eye: self.target - forward * self.distance,
            target: self.target,
            up: level * sin + Vec3::Z * cos,
            fov: FOV,
        }
    }

    pub(crate) fn target(&self) -> Vec3 {
        self.target
    }

    /// How far away a place seems: through the usual lens, it would be as large from this distance.
    pub(crate) fn seeming_distance(&self, eye: Vec3, position: Vec3) -> f32 {
        if self.is_top { self.distance } else { position.distance(eye) }
    }

    pub(crate) fn is_top(&self) -> bool {
        self.is_top
    }

    pub(crate) fn set_top(&mut self, is_top: bool) {
        self.is_top = is_top;
    }

    pub(crate) fn orbit(&mut self, drag: egui::Vec2) {
        self.yaw -= drag.x * 0.006;
        self.pitch = (self.pitch + drag.y * 0.006).clamp(0.05, FRAC_PI_2);
    }

    /// The ground follows the pointer.
    pub(crate) fn pan(&mut self, drag: egui::Vec2, screen_height: f32) {
        let (level, pitch) = if self.is_top { (Vec3::Y, FRAC_PI_2) } else { (heading(self.yaw), self.pitch) };
        let metres = 2.0 * self.distance * (FOV / 2.0).tan() / screen_height;
        self.target += (level * drag.y / pitch.sin().max(0.4) - level.cross(Vec3::Z) * drag.x) * metres;
    }

    /// Multiplies the distance, keeping `towards` where it is on the screen.
    pub(crate) fn zoom(&mut self, factor: f32, towards: Option<Vec3>) {
        let distance = (self.distance * factor).clamp(6.0, 60_000.0);
        self.target = towards.map_or(self.target, |point| point.lerp(self.target, distance / self.distance));
        self.distance = distance;
    }

    pub(crate) fn frame(&mut self, (low, high): (Vec3, Vec3)) {
        // The panels cover the window's sides, so width counts for about as much as depth.
        (self.target, self.distance) = (low.midpoint(high), (low.distance(high) * 1.3).max(55.0));
    }
}

/// The camera as it covers the window for one frame.
pub(crate) struct Lens {
    pub(crate) camera: Camera,
    clip_from_world: Mat4,
    screen: Rect,
    forward: Vec3,
    /// What a point of the screen covers, a metre away.
    spread: f32,
}

impl Lens {
    pub(crate) fn new(view: &View, screen: Rect) -> Self {
        let camera = view.camera();
        let (forward, spread) = (camera.forward(), 2.0 * (camera.fov / 2.0).tan() / screen.height());
        Self { clip_from_world: camera.clip_from_world(screen.aspect_ratio()), camera, screen, forward, spread }
    }

    /// `None` behind the camera.
    pub(crate) fn project(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.clip_from_world * point.extend(1.0);
        (clip.w > 0.5).then(|| self.screen.lerp_inside((Vec2::new(clip.x, -clip.y) / clip.w / 2.0 + 0.5).to_array()))
    }

    pub(crate) fn ray(&self, pointer: Pos2) -> Ray {
        let (aside, camera) = ((pointer - self.screen.center()) * self.spread, &self.camera);
        Ray {
            origin: camera.eye,
            direction: (self.forward + camera.right() * aside.x - camera.up * aside.y).normalize(),
        }
    }

    /// How long something at `point` must be to cover this many points of the screen.
    pub(crate) fn length_at(&self, point: Vec3, points: f32) -> f32 {
        points * self.spread * (point - self.camera.eye).dot(self.forward).max(0.5)
    }
}
