//! Draws a scene into any texture. It only reads the world, and knows no window.

mod bikes;
mod camera;
mod gpu;
mod icon;
mod landscape;
mod mesh;
mod palette;
mod particles;
mod pipelines;
mod plants;
mod post;
mod renderer;
mod roadway;
mod scene;
mod scenery;
mod shapes;
mod things;
mod trackside;
mod trails;
mod viewport;

pub use camera::{Camera, Chase, View};
pub use gpu::Gpu;
pub use icon::icon;
pub use particles::Particles;
pub use renderer::{Quality, Renderer};
pub use scene::Scene;
pub use scenery::Scenery;
pub use trails::Trails;
pub use viewport::Viewport;

/// A number from 0 to 1 that depends only on its arguments, for scenery and sparks.
fn noise(a: i32, b: i32) -> f32 {
    let mut x = (a as u32).wrapping_mul(0x9e37_79b1) ^ (b as u32).wrapping_mul(0x85eb_ca77) ^ 0x2545_f491;
    x = (x ^ (x >> 15)).wrapping_mul(0x2c1b_3c6d);
    x = (x ^ (x >> 13)).wrapping_mul(0x297a_2d39);
    (x >> 8) as f32 / (1 << 24) as f32
}
