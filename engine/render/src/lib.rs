//! Draws a scene into any texture. It only reads the world, and knows no window.

mod bikes;
mod camera;
mod cast;
mod chance;
mod chase;
mod course;
mod frame;
mod gpu;
mod green;
mod icon;
mod instance;
mod mesh;
mod particles;
mod renderer;
mod riders;
mod scene;
mod shapes;
mod things;
mod trails;
mod viewport;
mod wrapping;

pub use camera::Camera;
pub use chase::{Chase, View};
pub use course::Scenery;
pub use gpu::Gpu;
pub use green::without_green;
pub use icon::icon;
pub use particles::Particles;
pub use renderer::{Quality, Renderer};
pub use scene::Scene;
pub use trails::Trails;
pub use viewport::Viewport;
