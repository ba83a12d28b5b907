//! The world round a track, as a mod describes it. It never changes a race. The API's reference says what each field means.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use pitlane_assets::{AssetId, Color, Music, Name};
use pitlane_track::TrackFile;

const GREY: Color = Color([128, 132, 140]);

/// Declares plain data, with the value that each field has in the bare theme.
macro_rules! data {
    ($($(#[doc = $doc:literal])* $name:ident { $($(#[doc = $note:literal])* $field:ident: $type:ty $(= $bare:expr)?,)* })*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $note])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: data!(@bare $($bare)?),)* }
            }
        }
    )*};
    (@bare) => { Default::default() };
    (@bare $bare:expr) => { $bare };
}

data! {
    /// The default is bare: a grey road over calm water.
    Theme {
        id: String,
        name: String,
        sky: Sky,
        sun: Sun,
        fog: f32 = 900.0,
        fog_color: Option<Color>,
        weather: Option<Weather>,
        water: Option<Water> = Some(Water::default()),
        ground: Option<Ground>,
        road: Material,
        floor: Material,
        wall: Material,
        trim: Trim,
        scenery: Vec<Piece>,
        music: Option<Arc<Music>>,
        tune: Option<Tune>,
        /// Those of all the mods, which are the same in every theme.
        coats: Vec<Coat>,
    }

    /// Music that the game composes.
    Tune {
        beats_a_minute: f32 = 128.0,
        key: u32,
        is_minor: bool = true,
        chords: Vec<u32> = vec![1, 6, 3, 7],
        energy: f32 = 0.7,
        seed: u32 = 1,
    }

    /// How a surface looks on the road.
    Coat {
        /// The surface's.
        id: String,
        color: Color = Color::WHITE,
        opacity: f32 = 1.0,
        glow: f32,
        texture: Option<AssetId>,
        /// The metres that its texture covers each way.
        size: f32 = 8.0,
        /// Whether its texture runs ahead along the road.
        flows: bool,
    }

    Sky {
        horizon: Color = Color([190, 220, 248]),
        zenith: Color = Color([50, 115, 220]),
        glare: Option<Color>,
        image: Option<AssetId>,
        stars: f32,
        clouds: f32,
        /// Lit and shaded.
        cloud_colors: [Color; 2] = [Color::WHITE; 2],
    }

    Sun {
        /// Of length 1.
        direction: Vec3 = Vec3::new(0.48, 0.6, 0.64),
        color: Color = Color::WHITE,
        strength: f32 = 1.1,
        /// From below and from above.
        ambient: [Color; 2] = [Color([128, 128, 132]), Color([150, 158, 172])],
    }

    Weather {
        color: Color = Color::WHITE,
        opacity: f32,
        glow: f32,
        count: u32,
        size: f32,
        length: f32,
        velocity: Vec3,
    }

    Water {
        /// Deep and shallow.
        colors: [Color; 2] = [Color([0, 105, 170]), Color([0, 190, 198])],
        glow: f32,
    }

    Ground {
        /// The shore, low land, high land and cliffs.
        colors: [Color; 4] = [GREY; 4],
        material: Material,
        cliffs: Material,
        hills: f32,
        peaks: f32,
        lift: f32,
        terraces: f32,
        top: f32,
        slope: f32,
    }

    Material {
        color: Color = GREY,
        texture: Option<AssetId>,
        size: Vec2 = Vec2::splat(8.0),
        grain: f32,
        gloss: f32 = 0.3,
        marks: Vec<Mark>,
    }

    Mark {
        points: Vec<Vec2>,
        /// Without one it is filled.
        width: Option<f32>,
        colors: Vec<Color>,
        opacity: f32,
        glow: f32,
        copies: u32,
        step: Vec2,
    }

    Trim {
        light: Color = Color([32, 224, 255]),
        warning: Color = Color([255, 176, 32]),
        frame: Color = Color([228, 232, 238]),
        kerbs: [Color; 2] = [Color([222, 222, 222]), Color([228, 57, 72])],
        spill: f32,
        /// At least two points.
        profile: Vec<Vec2> = vec![Vec2::new(0.0, -0.1), Vec2::new(0.1, 0.82)],
    }

    /// One kind of scenery, and where its copies stand.
    Piece {
        model: Option<AssetId>,
        animation: Option<Name>,
        parts: Vec<Part>,
        colors: Vec<Color>,
        scale: f32,
        vary: f32,
        place: Place,
        density: f32,
        count: Option<u32>,
        near: f32,
        far: f32,
        every: f32,
        chance: f32,
        mirror: bool,
    }

    Part {
        form: Form = Form::Block(Vec3::ONE),
        at: Vec3,
        sides: u32,
        /// With none it has its piece's.
        colors: Vec<Color>,
        glow: f32,
        material: Option<Material>,
        copies: u32,
        step: Vec3,
        /// In radians.
        turn: f32,
        jitter: f32,
        bounce: f32,
        fine: bool,
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form {
    Block(Vec3),
    Ball(Vec3),
    /// Points, each with a radius.
    Rod(Vec<(Vec3, f32)>),
    Sheet(Vec<Vec3>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Place {
    #[default]
    Land,
    Shore,
    Cliff,
    Water,
    Start,
    Straight,
    Corner,
    Edge,
    Over,
}

impl Place {
    pub fn is_by_the_road(self) -> bool {
        !matches!(self, Self::Land | Self::Shore | Self::Cliff | Self::Water)
    }
}

impl Theme {
    /// What a track's file calls it. The stock game's go without the id of their mod.
    pub fn short_id(&self) -> &str {
        self.id.strip_prefix("base:").unwrap_or(&self.id)
    }

    /// The one that a track names, or else the first.
    pub fn of<'a>(track: &TrackFile, all: &'a [Arc<Self>]) -> Option<&'a Arc<Self>> {
        let is_named = |name: &str, theme: &Self| theme.id == name || theme.short_id() == name;
        track.theme.as_deref().and_then(|name| all.iter().find(|theme| is_named(name, theme))).or(all.first())
    }
}
