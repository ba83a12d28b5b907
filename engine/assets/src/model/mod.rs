//! A model as it is drawn: in its own metres, with Z up and facing +X.

mod material;
pub(crate) mod rig;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A};

pub use self::material::{Alpha, Material, Slot, Texture, Wrap};
pub use self::rig::{Clip, Name, Playing, Pose, Rig};
use crate::asset::{Loaded, ModelVertex};
use crate::color::Color;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Model {
    /// One for each material.
    pub parts: Vec<Part>,
    /// Its lowest and highest corner at rest.
    pub bounds: [Vec3; 2],
    pub rig: Rig,
    /// How far each morph target moves a corner, and its normal.
    pub morphs: Vec<[Vec3; 2]>,
    /// What was wrong with its file, and has been left out or replaced.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Part {
    pub material: Material,
    pub corners: Vec<Corner>,
    /// Three to a triangle, anticlockwise from the front.
    pub indices: Vec<u32>,
}

/// In a model without clips, a corner is where it is drawn. In one with clips, it is posed first.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[non_exhaustive]
pub struct Corner {
    pub position: Vec3,
    /// Zero where the faces are flat.
    pub normal: Vec3,
    /// On the pictures.
    pub places: [Vec2; 2],
    /// The square root of its colour in linear light, and its opacity.
    pub color: [u8; 4],
    pub joints: [u16; 4],
    /// Each joint's share, of 65,535.
    pub shares: [u16; 4],
    /// Its first in `Model::morphs`, how many it has there, and the first of their weights.
    pub morph: [u32; 3],
}

impl Model {
    /// Plain triangles in their corners' colours.
    pub(crate) fn of_triangles(vertices: &[ModelVertex]) -> Self {
        let corner = |vertex: &ModelVertex| {
            let [r, g, b] = vertex.color.0;
            Corner { position: vertex.position, normal: vertex.normal, color: [r, g, b, 255], ..Corner::default() }
        };
        let (corners, indices) = (vertices.iter().map(corner).collect(), (0..vertices.len() as u32 / 3 * 3).collect());
        let part = Part { corners, indices, ..Part::default() };
        Self { parts: vec![part], bounds: [Vec3::splat(-0.5), Vec3::splat(0.5)], ..Self::default() }
    }

    pub fn is_animated(&self) -> bool {
        !self.rig.clips.is_empty()
    }

    /// Its length, width and height at rest.
    pub fn size(&self) -> Vec3 {
        self.bounds[1] - self.bounds[0]
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.indices.len() / 3).sum()
    }

    pub fn centre(&self) -> Vec3 {
        self.bounds[0].midpoint(self.bounds[1])
    }

    /// Whether a material is named for a team's colour.
    pub fn has_livery(&self) -> bool {
        self.parts.iter().any(|part| part.material.is_livery())
    }

    /// Whether a bike's colour is for this material: those named for it, or if there are none, those without a texture.
    pub fn takes_livery(&self, material: &Material) -> bool {
        if self.has_livery() {
            material.is_livery()
        } else {
            material.texture(Slot::Color).is_none_or(Texture::is_blank)
        }
    }

    /// Each picture, once for every use.
    pub fn pictures(&self) -> impl Iterator<Item = &Loaded> {
        self.parts.iter().flat_map(|part| part.material.textures.iter().flatten()).map(|texture| &texture.picture)
    }

    /// The corners of one of its parts, where they are drawn in that pose.
    pub fn posed(&self, part: &Part, pose: &Pose) -> Vec<Corner> {
        if !self.is_animated() {
            return part.corners.clone();
        }
        part.corners.iter().map(|corner| self.moved(corner, pose)).collect()
    }

    pub(crate) fn moved(&self, corner: &Corner, pose: &Pose) -> Corner {
        let [first, count, weights] = corner.morph.map(|index| index as usize);
        let (mut position, mut normal) = (corner.position, corner.normal);
        for (change, weight) in self.morphs[first..][..count].iter().zip(&pose.weights[weights..]) {
            (position, normal) = (position + change[0] * *weight, normal + change[1] * *weight);
        }
        let mut sum = Affine3A { matrix3: Mat3A::ZERO, translation: Vec3A::ZERO };
        for (joint, share) in corner.joints.into_iter().zip(corner.shares).filter(|(_, share)| *share > 0) {
            let (joint, share) = (pose.joints[usize::from(joint)], f32::from(share) / f32::from(u16::MAX));
            (sum.matrix3, sum.translation) =
                (sum.matrix3 + joint.matrix3 * share, sum.translation + joint.translation * share);
        }
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = sum.matrix3;
        let normal =
            (y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z) * x.dot(y.cross(z)).signum();
        Corner { position: sum.transform_point3(position), normal: normal.normalize_or_zero().into(), ..*corner }
    }

    /// At rest, centred and one metre across.
    pub(crate) fn triangles(&self) -> Vec<ModelVertex> {
        let (pose, centre, extent) = (self.rig.pose(&[]), self.centre(), self.size().max_element());
        let mut vertices = Vec::with_capacity(self.triangle_count() * 3);
        for part in &self.parts {
            let (corners, material) = (self.posed(part, &pose), &part.material);
            for triangle in part.indices.chunks_exact(3) {
                let [a, b, c] = [0, 1, 2].map(|index| &corners[triangle[index] as usize]);
                let flat = (b.position - a.position).cross(c.position - a.position).normalize_or(Vec3::Z);
                vertices.extend([a, b, c].map(|corner| {
                    let own = Vec3::from_array(std::array::from_fn(|index| f32::from(corner.color[index]))) / 255.0;
                    let emitted = material.emissive * material.sample(Slot::Emissive, corner.places).truncate();
                    let paint = (material.color * material.sample(Slot::Color, corner.places)).truncate() * own * own;
                    ModelVertex {
                        position: (corner.position - centre) / extent,
                        normal: corner.normal.normalize_or(flat),
                        color: Color(paint.max(emitted).to_array().map(|channel| (channel.sqrt() * 255.0) as u8)),
                        glow: emitted.max_element().clamp(0.0, 1.0),
                    }
                }));
            }
        }
        vertices
    }

    /// In bytes, less its pictures.
    pub(crate) fn weight(&self) -> usize {
        let parts = self.parts.iter().map(|part| size_of_val(&part.corners[..]) + size_of_val(&part.indices[..]));
        let keys =
            self.rig.clips.iter().flat_map(|clip| &clip.channels).map(|it| 4 * (it.times.len() + it.values.len()));
        parts.chain(keys).sum::<usize>() + size_of_val(&self.morphs[..])
    }
}
