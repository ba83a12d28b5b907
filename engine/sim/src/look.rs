//! How a definition asks to be drawn. The tick never reads it.

use crate::{AssetId, Icon};

/// Red, green and blue in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Color(pub [u8; 3]);

impl Color {
    pub const WHITE: Self = Self([255; 3]);

    /// A colour for each team, far apart for the first few.
    pub fn of_team(team: u32) -> Self {
        const PALETTE: [u32; 8] = [0x19c8ff, 0xff4d5e, 0xffc733, 0x58e06b, 0xb86bff, 0xff8a2b, 0xff6bd0, 0xe8eef5];
        let [_, r, g, b] = PALETTE[(team.max(1) - 1) as usize % PALETTE.len()].to_be_bytes();
        Self([r, g, b])
    }
}

/// Declares an enum whose variants scripts name by a string.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        pub enum $name { $(#[serde(rename = $text)] $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }
    };
}

named_enum! {
    /// The built-in models. Each is about a metre across and faces +X, except the bikes, which are life size.
    Shape {
        Box = "box",
        Sphere = "sphere",
        Cylinder = "cylinder",
        Cone = "cone",
        Disc = "disc",
        Ring = "ring",
        Capsule = "capsule",
        Gem = "gem",
        Star = "star",
        Heart = "heart",
        Lightning = "lightning",
        Crest = "crest",
        Chevrons = "chevrons",
        Rocket = "rocket",
        Spikes = "spikes",
        Canister = "canister",
        Coin = "coin",
        Cog = "cog",
        Streak = "streak",
        Bubble = "bubble",
        Flame = "flame",
        Bike = "bike",
        LightBike = "light_bike",
        TwinBike = "twin_bike",
        HeavyBike = "heavy_bike",
    }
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
