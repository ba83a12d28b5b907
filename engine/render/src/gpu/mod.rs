//! The adapter, and what `Renderer` keeps on it: pipelines, buffers and textures.

mod area;
mod coats;
mod device;
pub(crate) mod models;
pub(crate) mod pipelines;
pub(crate) mod post;
pub(crate) mod stage;
pub(crate) mod textures;

pub use self::device::Gpu;
pub(crate) use self::device::append;
