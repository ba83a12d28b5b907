//! What the shaders know of a whole view: its camera, and its theme's light and sky.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, Vec4};
use pitlane_sim::theme::{Theme, Weather};
use pitlane_sim::{Asset, AssetId, Color};

use crate::Camera;
use crate::instance::rgb;

/// Half the width of the square in front of the camera that gets shadows.
const SHADOW_REACH: f32 = 60.0;

/// `Frame` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Frame {
    pub(crate) clip_from_world: Mat4,
    pub(crate) shadow_from_world: Mat4,
    vectors: [Vec4; 6],
    sky: Sky,
}

/// `Sky` in the shader, in linear light. Its notes say what each fourth number is.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Sky {
    sunlight: Vec4,
    horizon: Vec4,
    glare: Vec4,
    zenith: Vec4,
    ambient: [Vec4; 2],
    water: [Vec4; 2],
    cloud: [Vec4; 2],
    kerb: [Vec4; 2],
    neon: Vec4,
    weather: [Vec4; 3],
}

fn light(color: Color) -> Vec3 {
    rgb(color) * rgb(color)
}

/// The mean light of a picture's row, this share of the way down.
fn row_of(picture: AssetId, share: f32) -> Option<Vec3> {
    let Asset::Picture { size: [width, height], rgba } = &*picture.get()? else { return None };
    let row = &rgba[(*height as f32 * share) as usize * width * 4..][..width * 4];
    Some(row.chunks(4).map(|pixel| light(Color([pixel[0], pixel[1], pixel[2]]))).sum::<Vec3>() / *width as f32)
}

impl Sky {
    pub(crate) fn new(theme: &Theme) -> Self {
        let (sky, sun, water) = (&theme.sky, &theme.sun, theme.water.clone().unwrap_or_default());
        let pictured = |share: f32| row_of(sky.image?, share);
        let horizon = theme.fog_color.map(light).or_else(|| pictured(0.49)).unwrap_or(light(sky.horizon));
        let pair = |colors: [Color; 2], factor: f32| colors.map(|color| (light(color) * factor).extend(0.0));
        Self {
            sunlight: (light(sun.color) * sun.strength).extend(sky.stars),
            horizon: horizon.extend(if sky.clouds > 0.0 { 0.79 - sky.clouds * 0.6 } else { 1.0 }),
            glare: sky.glare.map_or(horizon, |glare| light(glare) * 1.2).extend(theme.water.is_some().into()),
            zenith: pictured(0.2).unwrap_or(light(sky.zenith)).extend(water.glow),
            ambient: pair(sun.ambient, 1.0),
            water: pair(water.colors, 1.0),
            cloud: [pair(sky.cloud_colors, 1.2)[0], pair(sky.cloud_colors, 1.0)[1]],
            kerb: pair(theme.trim.kerbs, 1.0),
            neon: light(theme.trim.light).extend(theme.trim.spill),
            weather: theme.weather.as_ref().map_or([Vec4::ZERO; 3], weather),
        }
    }
}

fn weather(weather: &Weather) -> [Vec4; 3] {
    [
        (rgb(weather.color) * (1.0 + weather.glow)).extend(1.0 - weather.glow) * weather.opacity,
        weather.velocity.extend(weather.size),
        (weather.velocity.normalize_or_zero() * weather.length).extend(0.0),
    ]
}

/// What a frame is made from, beside its camera.
pub(crate) struct Conditions<'a> {
    pub(crate) theme: &'a Theme,
    pub(crate) sky: Sky,
    pub(crate) sea: f32,
    pub(crate) time: f32,
    pub(crate) aspect: f32,
    /// In texels.
    pub(crate) shadow_size: f32,
}

impl Frame {
    pub(crate) fn new(camera: &Camera, Conditions { theme, sky, sea, time, aspect, shadow_size }: Conditions) -> Self {
        let spread = (camera.fov / 2.0).tan();
        let (forward, right) = (camera.forward(), camera.right());
        // From high above, as in the editor, the haze thins so that the whole track stays clear.
        let haze = 1.0 / theme.fog / (1.0 + (camera.eye.distance(camera.target) / 150.0 - 0.2).max(0.0));
        Self {
            clip_from_world: camera.clip_from_world(aspect),
            shadow_from_world: shadow_from_world(camera, theme.sun.direction, shadow_size),
            vectors: [
                camera.eye.extend(time),
                theme.sun.direction.extend(sea),
                forward.extend(1.0 / shadow_size),
                (right * spread * aspect).extend(haze),
                (right.cross(forward) * spread).extend(1.0 / theme.road.size.y),
                Vec4::splat(theme.road.gloss),
            ],
            sky,
        }
    }
}

/// Moves in whole texels, so that shadows' edges do not crawl.
fn shadow_from_world(camera: &Camera, sun: Vec3, size: f32) -> Mat4 {
    let light_from_world = view::look_to_mat4(Vec3::ZERO, -sun, if sun.z.abs() < 0.999 { Vec3::Z } else { Vec3::X });
    let texel = 2.0 * SHADOW_REACH / size;
    let focus = camera.target + camera.forward().with_z(0.0) * SHADOW_REACH * 0.45;
    let centre = (light_from_world.transform_point3(focus) / texel).round() * texel;
    let (low, high) = (centre - SHADOW_REACH, centre + SHADOW_REACH);
    directx::orthographic(low.x, high.x, low.y, high.y, -centre.z - 200.0, -centre.z + 200.0) * light_from_world
}

/// The four sides of a view.
pub(crate) struct Frustum([Vec4; 4]);

impl Frustum {
    pub(crate) fn new(clip_from_world: Mat4) -> Self {
        let [x, y, _, w] = [0, 1, 2, 3].map(|index| clip_from_world.row(index));
        Self([w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length()))
    }

    pub(crate) fn meets(&self, centre: Vec3, radius: f32) -> bool {
        self.0.iter().all(|side| side.dot(centre.extend(1.0)) > -radius)
    }
}
