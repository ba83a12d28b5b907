//! What the view shows: the scene, and the marks that are painted over it.

mod camera;
pub(crate) mod colors;
mod grid;
mod handles;
mod overlay;
mod pen;
mod races;
mod reference;
mod scene;
mod tools;

pub(crate) use self::camera::{Lens, View};
pub(crate) use self::grid::round_step;
pub(crate) use self::handles::Grip;
pub(crate) use self::reference::{Laid, Reference};

/// What is switched on in the view.
pub(crate) struct Showing {
    /// The road's points.
    pub(crate) points: bool,
    pub(crate) layers: races::Layers,
    /// The place on the road that the elevation profile points at.
    pub(crate) pointed: Option<glam::Vec3>,
}

impl Default for Showing {
    fn default() -> Self {
        Self { points: true, layers: races::Layers::default(), pointed: None }
    }
}
