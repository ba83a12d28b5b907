//! How a definition asks to be drawn. The tick never reads it.

use pitlane_assets::{AssetId, Color};

/// What the HUD shows for something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Icon {
    Shape(Shape),
    /// A picture or a model.
    Asset(AssetId),
}

/// The built-in models. Each is about a metre across and faces +X, except the bikes, which are life size.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Shape {
    Box,
    Sphere,
    Cylinder,
    Cone,
    Disc,
    Ring,
    Capsule,
    Gem,
    Star,
    Heart,
    Lightning,
    Crest,
    Chevrons,
    Rocket,
    Spikes,
    Canister,
    Coin,
    Cog,
    Streak,
    Bubble,
    Flame,
    Bike,
    LightBike,
    TwinBike,
    HeavyBike,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub shape: Shape,
    pub color: Color,
    /// Without one, it follows from the thing's radius.
    pub size: Option<f32>,
    pub glow: f32,
    pub opacity: f32,
    /// Drawn instead of the shape.
    pub model: Option<AssetId>,
    pub icon: Icon,
    pub ring: bool,
    pub trail: Option<Color>,
    /// A shaft of light above it, in its own colour.
    pub beam: bool,
    /// The rider of a bike with this effect sees streaks rush past.
    pub speed_lines: bool,
    /// It brightens for this many seconds before its time runs out.
    pub warn: f32,
}

impl Look {
    /// Solid and white.
    pub fn plain(shape: Shape) -> Self {
        Self {
            shape,
            color: Color::WHITE,
            size: None,
            glow: 0.2,
            opacity: 1.0,
            model: None,
            icon: Icon::Shape(shape),
            ring: false,
            trail: None,
            beam: false,
            speed_lines: false,
            warn: 0.0,
        }
    }
}
