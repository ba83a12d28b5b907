//! A point of view.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3};

use crate::Viewport;

pub(crate) const NEAR: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    /// Vertical, in radians.
    pub fov: f32,
}

impl Camera {
    /// Depth runs from 1 at the near plane to 0 at infinity.
    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        directx::perspective_infinite_reverse(self.fov, aspect, NEAR)
            * view::look_at_mat4(self.eye, self.target, self.up)
    }

    /// Where a point appears, from (0, 0) at the top left to (1, 1). `None` behind the camera.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let clip = self.clip_from_world(aspect) * point.extend(1.0);
        (clip.w > NEAR).then(|| Vec2::new(clip.x, -clip.y) / clip.w / 2.0 + 0.5)
    }

    /// For a part of the screen. One that is wider for its height than the whole would see too far to the sides, so it sees
    /// less from top to bottom instead.
    pub fn fitted_to(self, viewport: Viewport) -> Self {
        let zoom = (viewport.size.x / viewport.size.y).max(1.0).powf(0.43);
        Self { fov: 2.0 * ((self.fov / 2.0).tan() / zoom).atan(), ..self }
    }

    pub fn forward(&self) -> Vec3 {
        (self.target - self.eye).normalize_or(Vec3::X)
    }

    pub fn right(&self) -> Vec3 {
        self.forward().cross(self.up).normalize_or(Vec3::NEG_Y)
    }
}
