//! The editor's camera, and the way between the world and the screen.

use std::f32::consts::FRAC_PI_2;

use egui::{Pos2, Rect};
use glam::{Mat4, Vec2, Vec3};
use pitlane_render::Camera;
use pitlane_track::heading;

use crate::ground::Ray;

const FOV: f32 = 0.8;
/// The usual view looks a little askew, so that the handles for Y and for height do not lie on each other.
const ASKEW: f32 = 1.95;
const TILTED: f32 = 0.85;

/// Orbits a point.
#[derive(Clone, Copy)]
pub(crate) struct View {
    target: Vec3,
    yaw: f32,
    /// Downwards from level.
    pitch: f32,
    distance: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { target: Vec3::ZERO, yaw: ASKEW, pitch: TILTED, distance: 300.0 }
    }
}

impl View {
    pub(crate) fn camera(&self) -> Camera {
        let (level, (sin, cos)) = (heading(self.yaw), self.pitch.sin_cos());
        let forward = level * cos - Vec3::Z * sin;
        Camera {
            eye: self.target - forward * self.distance,
            target: self.target,
            up: level * sin + Vec3::Z * cos,
            fov: FOV,
        }
    }

    pub(crate) fn height(&self) -> f32 {
        self.target.z
    }

    pub(crate) fn is_from_above(&self) -> bool {
        self.pitch > 1.45
    }

    pub(crate) fn toggle_top(&mut self) {
        (self.yaw, self.pitch) = if self.is_from_above() { (ASKEW, TILTED) } else { (FRAC_PI_2, FRAC_PI_2) };
    }

    pub(crate) fn orbit(&mut self, drag: egui::Vec2) {
        self.yaw -= drag.x * 0.006;
        self.pitch = (self.pitch + drag.y * 0.006).clamp(0.05, FRAC_PI_2);
    }

    /// The ground follows the pointer.
    pub(crate) fn pan(&mut self, drag: egui::Vec2, screen_height: f32) {
        let (level, metres) = (heading(self.yaw), 2.0 * self.distance * (FOV / 2.0).tan() / screen_height);
        self.target += (level * drag.y / self.pitch.sin().max(0.4) - level.cross(Vec3::Z) * drag.x) * metres;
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
}

impl Lens {
    pub(crate) fn new(view: &View, screen: Rect) -> Self {
        let camera = view.camera();
        Self { clip_from_world: camera.clip_from_world(screen.aspect_ratio()), camera, screen }
    }

    /// `None` behind the camera.
    pub(crate) fn project(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.clip_from_world * point.extend(1.0);
        (clip.w > 0.5).then(|| self.screen.lerp_inside((Vec2::new(clip.x, -clip.y) / clip.w / 2.0 + 0.5).to_array()))
    }

    pub(crate) fn ray(&self, pointer: Pos2) -> Ray {
        let aside = (pointer - self.screen.center()) * self.metres_a_point(1.0);
        let camera = &self.camera;
        Ray {
            origin: camera.eye,
            direction: (camera.forward() + camera.right() * aside.x - camera.up * aside.y).normalize(),
        }
    }

    /// How long something at `point` must be to cover this many points of the screen.
    pub(crate) fn length_at(&self, point: Vec3, points: f32) -> f32 {
        points * self.metres_a_point((point - self.camera.eye).dot(self.camera.forward()).max(0.5))
    }

    fn metres_a_point(&self, depth: f32) -> f32 {
        2.0 * depth * (FOV / 2.0).tan() / self.screen.height()
    }
}
