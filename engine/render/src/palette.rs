//! The light and the colours of each theme.

use glam::{Vec3, Vec4, vec3, vec4};
use pitlane_track::Theme;

use crate::mesh::Paint;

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
    asphalt: Vec4,
    neon: Vec4,
}

pub(crate) struct Palette {
    /// Towards the sun, of length 1.
    pub(crate) sun: Vec3,
    pub(crate) sky: Sky,
    /// The barriers' light strip, and the one that marks the outside of a corner.
    pub(crate) neon: Paint,
    pub(crate) warning: Paint,
    pub(crate) concrete: Paint,
    /// Cliffs, the shore, low ground and high ground.
    pub(crate) ground: [u32; 4],
}

const fn rgb(r: f32, g: f32, b: f32) -> Vec4 {
    vec4(r, g, b, 0.0)
}

const fn neon(color: u32) -> Paint {
    Paint::fixed(color).glowing(1.0)
}

pub(crate) fn of(theme: Theme) -> &'static Palette {
    [&ISLANDS, &CANYON, &CITY, &GLACIER][theme as usize]
}

static ISLANDS: Palette = Palette {
    sun: vec3(0.48, 0.6, 0.64),
    sky: Sky {
        sunlight: rgb(1.25, 1.1, 0.88),
        horizon: vec4(0.56, 0.78, 0.98, 0.55),
        glare: rgb(1.0, 0.92, 0.78),
        zenith: rgb(0.02, 0.2, 0.8),
        ambient: [rgb(0.24, 0.27, 0.3), rgb(0.3, 0.42, 0.62)],
        water: [rgb(0.0, 0.17, 0.45), rgb(0.0, 0.55, 0.6)],
        cloud: [rgb(1.2, 1.15, 1.1), rgb(0.66, 0.74, 0.92)],
        asphalt: rgb(0.04, 0.052, 0.095),
        neon: vec4(0.02, 0.75, 1.0, 0.1),
    },
    neon: neon(0x20e0ff),
    warning: neon(0xffb020),
    concrete: Paint::fixed(0xe4e8ee),
    ground: [0xa8917e, 0xf6e0a4, 0x6cc044, 0x35a052],
};

static CANYON: Palette = Palette {
    sun: vec3(0.8, 0.48, 0.36),
    sky: Sky {
        sunlight: rgb(1.9, 1.2, 0.66),
        horizon: vec4(0.95, 0.48, 0.36, 0.57),
        glare: rgb(1.4, 0.72, 0.24),
        zenith: rgb(0.08, 0.1, 0.42),
        ambient: [rgb(0.36, 0.22, 0.2), rgb(0.36, 0.33, 0.55)],
        water: [rgb(0.0, 0.16, 0.24), rgb(0.01, 0.42, 0.4)],
        cloud: [rgb(1.35, 0.66, 0.42), rgb(0.52, 0.26, 0.42)],
        asphalt: rgb(0.06, 0.05, 0.085),
        neon: vec4(1.0, 0.32, 0.04, 0.16),
    },
    neon: neon(0xff8a30),
    warning: neon(0x30f0e0),
    concrete: Paint::fixed(0xf0e0d0),
    ground: [0xc65a36, 0xf2c890, 0xeaa860, 0xdc8048],
};

static CITY: Palette = Palette {
    sun: vec3(0.64, -0.48, 0.6),
    sky: Sky {
        sunlight: vec4(0.34, 0.42, 0.72, 1.0),
        horizon: vec4(0.2, 0.04, 0.3, 0.62),
        glare: rgb(0.1, 0.1, 0.42),
        zenith: rgb(0.003, 0.005, 0.035),
        ambient: [rgb(0.3, 0.16, 0.36), rgb(0.24, 0.28, 0.52)],
        water: [rgb(0.002, 0.004, 0.025), rgb(0.01, 0.02, 0.07)],
        cloud: [rgb(0.14, 0.06, 0.24), rgb(0.03, 0.02, 0.08)],
        asphalt: rgb(0.035, 0.04, 0.075),
        neon: vec4(1.0, 0.05, 0.6, 0.42),
    },
    neon: neon(0xff40c8),
    warning: neon(0x30e8ff),
    concrete: Paint::fixed(0x7c86b0),
    ground: [0x20243c, 0x343a5c, 0x262a46, 0x262a46],
};

static GLACIER: Palette = Palette {
    sun: vec3(-0.36, 0.8, 0.48),
    sky: Sky {
        sunlight: rgb(1.2, 0.98, 0.84),
        horizon: vec4(0.6, 0.74, 0.95, 0.6),
        glare: rgb(1.1, 0.76, 0.74),
        zenith: rgb(0.03, 0.15, 0.52),
        ambient: [rgb(0.3, 0.36, 0.48), rgb(0.3, 0.44, 0.7)],
        water: [rgb(0.0, 0.08, 0.24), rgb(0.04, 0.36, 0.52)],
        cloud: [rgb(1.15, 1.02, 1.05), rgb(0.6, 0.66, 0.88)],
        asphalt: rgb(0.045, 0.065, 0.115),
        neon: vec4(0.04, 1.0, 0.6, 0.12),
    },
    neon: neon(0x38ffc8),
    warning: neon(0xff6040),
    concrete: Paint::fixed(0xdce6f4),
    ground: [0x6488b8, 0xb8e4f8, 0xeaf2ff, 0xfafcff],
};
