//! What a look says beyond `Look`, which callers build whole and which therefore cannot grow. The tick never reads it.

use glam::{Affine3A, Vec3};
use pitlane_assets::{AssetId, Model, Name};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Dress {
    pub fit: Fit,
    /// A picture for a shape, or in place of a model's own colours.
    pub texture: Option<AssetId>,
    /// The clip that a model plays.
    pub animation: Option<Name>,
    /// For a bike, whose colour is only for those of its model's materials that take a livery.
    pub is_livery: bool,
    /// The tick at which the clip began.
    pub since: u64,
}

/// What a look's size means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Fit {
    /// The longest side, about the centre.
    #[default]
    Across,
    /// The length, the width and the height are these shares of it.
    Stretched(Vec3),
    /// A factor on a model's own metres, about its own origin.
    Own,
}

impl Fit {
    /// Takes a model from its own metres to a size of 1.
    pub fn of(self, model: &Model) -> Affine3A {
        let (own, centred) = (model.size(), Affine3A::from_translation(-model.centre()));
        match self {
            Self::Across => Affine3A::from_scale(Vec3::splat(own.max_element().recip())) * centred,
            // A flat model stays flat.
            Self::Stretched(shares) => {
                Affine3A::from_scale(shares / own.max(Vec3::splat(own.max_element() * 1e-3))) * centred
            }
            Self::Own => Affine3A::IDENTITY,
        }
    }
}
