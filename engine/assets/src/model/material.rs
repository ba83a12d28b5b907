//! What a model's surfaces are made of.

use glam::{Affine2, Vec2, Vec3, Vec4};

use crate::asset::{Asset, Loaded};

/// What a texture is for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Slot {
    Color,
    Emissive,
    /// Roughness in green, and metal in blue.
    Metal,
    Normal,
    Occlusion,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    Opaque,
    /// What is clearer than this is cut away.
    Mask(f32),
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    pub picture: Loaded,
    /// Which of a corner's two places on a picture it goes by.
    pub set: usize,
    pub transform: Affine2,
    pub wrap: [Wrap; 2],
    /// Whether its pixels show as squares from close by.
    pub is_sharp: bool,
}

/// As in glTF: colours are in linear light, and each number is multiplied by its texture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    pub name: String,
    pub color: Vec4,
    pub emissive: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion: f32,
    pub alpha: Alpha,
    pub is_double_sided: bool,
    pub is_unlit: bool,
    /// By `Slot`.
    pub textures: [Option<Texture>; 5],
}

/// White paint.
impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            color: Vec4::ONE,
            emissive: Vec3::ZERO,
            metallic: 0.0,
            roughness: 0.5,
            normal_scale: 1.0,
            occlusion: 1.0,
            alpha: Alpha::Opaque,
            is_double_sided: true,
            is_unlit: false,
            textures: Default::default(),
        }
    }
}

impl Material {
    pub(super) fn is_livery(&self) -> bool {
        self.name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("team"))
    }

    pub fn texture(&self, slot: Slot) -> Option<&Texture> {
        self.textures[slot as usize].as_ref()
    }

    /// What one of its textures has at a corner's places, with the colour in linear light. Without that texture, white.
    pub fn sample(&self, slot: Slot, places: [Vec2; 2]) -> Vec4 {
        let Some(texture) = self.texture(slot) else { return Vec4::ONE };
        let Asset::Picture { size, rgba } = &*texture.picture.1 else { return Vec4::ONE };
        let at = texture.transform.transform_point2(places[texture.set]);
        let [x, y] = [0, 1].map(|axis| {
            let share = match texture.wrap[axis] {
                Wrap::Repeat => at[axis].rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (at[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => at[axis],
            };
            ((share * size[axis] as f32) as usize).min(size[axis] - 1)
        });
        let texel = Vec4::from_array(std::array::from_fn(|i| f32::from(rgba[(y * size[0] + x) * 4 + i]))) / 255.0;
        (texel.truncate() * texel.truncate()).extend(texel.w)
    }
}

impl Texture {
    /// Whether the file has left its picture for a look's `texture` to give.
    pub fn is_blank(&self) -> bool {
        matches!(&*self.picture.1, Asset::Picture { rgba, .. } if *rgba == [255; 4])
    }

    /// A picture as it is, repeated.
    pub fn of(picture: Loaded) -> Self {
        Self { picture, set: 0, transform: Affine2::IDENTITY, wrap: [Wrap::Repeat; 2], is_sharp: false }
    }
}
