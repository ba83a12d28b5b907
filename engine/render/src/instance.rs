//! What the adapter is told of each copy of a model, and of each sprite.

use glam::{Affine3A, Mat4, Vec3, Vec4};
use pitlane_sim::Color;

/// What a copy is, where that changes how it is drawn. The shaders know these numbers.
#[derive(Clone, Copy, Default)]
pub(crate) enum Role {
    #[default]
    Thing = 0,
    /// A bike, whose colour is only for some of its model's materials.
    Livery = 1,
    Scenery = 2,
}

/// One copy of a model.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Instance {
    /// The first three rows of `world_from_model`.
    rows: [[f32; 4]; 3],
    /// sRGB and opacity.
    pub(crate) color: [f32; 4],
    glow: f32,
    role: f32,
    /// Where its joints begin among the scene's poses.
    pose: f32,
    /// From 0 in the open to 1 deep in a tunnel.
    pub(crate) shelter: f32,
}

impl Instance {
    pub(crate) fn new(world_from_model: Affine3A, color: Color, opacity: f32, glow: f32) -> Self {
        let (rows, color) = (rows(world_from_model).map(|row| row.to_array()), rgb(color).extend(opacity).to_array());
        Self { rows, color, glow, role: 0.0, pose: 0.0, shelter: 0.0 }
    }

    pub(crate) fn with(self, role: Role, pose: usize) -> Self {
        Self { role: f32::from(role as u8), pose: pose as f32, ..self }
    }

    pub(crate) fn is(&self, role: Role) -> bool {
        self.role == f32::from(role as u8)
    }

    pub(crate) fn position(&self) -> Vec3 {
        Vec3::from(self.rows.map(|row| row[3]))
    }
}

pub(crate) fn rows(transform: Affine3A) -> [Vec4; 3] {
    [0, 1, 2].map(|index| Mat4::from(transform).row(index))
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
