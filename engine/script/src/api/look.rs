//! The records that say how something is drawn.

use glam::Vec3;
use mlua::Value;
use pitlane_assets::Name;
use pitlane_sim::{self as sim, AssetId, Color, Dress, Fit, Icon, Noise, Restyle, Shape};

use crate::bind::record::declare as record;
use crate::bind::record::refuse;
use crate::bind::{Arg, ModelFile, Num, PictureFile, Ty, Typed, check_clip, expected};
use crate::lua::{Checked, Cx};

record! {
    /// How something is drawn, in the world and as an icon on the HUD.
    Look {
        /// One of the built-in models. By default "sphere", or "box" for a body with a box for a collider.
        shape: Option<Shape>,
        /// A glTF file of the mod, such as "models/can.glb", to draw instead of the shape. `color` multiplies its own.
        model: Option<ModelFile>,
        /// "#rrggbb" or "#rgb".
        color: Color = "#ffffff",
        /// Metres across, up to 100, or a vector of its length, width and height, up to 1000. By default it suits the
        /// thing's radius.
        size: Option<Size>,
        /// In place of `size`: draws the model in its own metres times this, and about its own origin.
        scale: Option<Num<0, 1000>>,
        /// A PNG or JPEG file of the mod, to wrap round the shape or to take the place of the model's own colour texture.
        texture: Option<PictureFile>,
        /// The name of a clip that the model plays round and round, or "*" for all of its clips at once.
        animation: Option<String>,
        /// How much it shines by itself.
        glow: Num<0, 1> = 0.2,
        /// 1 is solid.
        opacity: Num<0, 1> = 1,
        /// For the HUD, when that should differ: a shape, or a picture of the mod such as "icons/can.png".
        icon: Option<Icon>,
        /// For a pickup: the shape faces the camera, inside a ring whose outer edge is the pickup's radius.
        ring: bool = false,
        /// The colour of a trail that it leaves as it moves.
        trail: Option<Color>,
        /// For a pickup or a body: a shaft of light above it, in its colour, which shows from afar.
        beam: bool = false,
        /// For an effect: its rider sees streaks rush past.
        speed_lines: bool = false,
        /// It brightens sharply for this many seconds before its time runs out.
        warn: Num<0, 60> = 0,
        /// For a body, a pickup, an effect or a class: a sound that loops from where it is, for as long as it lasts.
        sound: Option<Noise>,
    } then Look::check
}

record! {
    /// Changes to how one body or bike looks. The keys are those of a `Look`, and what is left out stays.
    LookChanges {
        /// It takes the place of a model too.
        shape: Option<Shape>,
        /// A glTF file of the mod.
        model: Option<ModelFile>,
        /// For a bike, in place of its team's.
        color: Option<Color>,
        /// Metres across, or its length, width and height.
        size: Option<Size>,
        /// A factor on the model's own metres.
        scale: Option<Num<0, 1000>>,
        /// A PNG or JPEG file of the mod.
        texture: Option<PictureFile>,
        /// A clip, which starts now unless it is playing already. "" stops it.
        animation: Option<String>,
        /// How much it shines by itself.
        glow: Option<Num<0, 1>>,
        /// 1 is solid.
        opacity: Option<Num<0, 1>>,
        /// The colour of a body's trail.
        trail: Option<Color>,
        /// A shaft of light above it.
        beam: Option<bool>,
        /// Seconds of brightening before its time runs out.
        warn: Option<Num<0, 60>>,
        /// A sound that loops.
        sound: Option<Noise>,
    }
}

impl LookChanges {
    /// `now` is the look that they change.
    pub(crate) fn to(self, cx: Cx, now: sim::Look) -> Restyle {
        check_clip(cx, self.model.map_or(now.model, |file| file.0), self.animation.as_ref());
        let (mut style, held) = (Restyle::default(), |id: AssetId| Some((id, id.get()?)));
        (style.shape, style.color) = match self.model {
            Some(ModelFile(None)) => (Some(BROKEN.0), Some(BROKEN.1)),
            _ => (self.shape, self.color),
        };
        style.model = self.model.and_then(|file| held(file.0?));
        ((style.size, style.fit), style.glow) = (sized(self.size, self.scale), self.glow.map(Num::f32));
        if matches!(self.model, Some(ModelFile(None))) && self.scale.is_some() {
            style.size = Some(1.0);
        }
        style.texture = self.texture.and_then(|file| held(file.0));
        style.animation = self.animation.map(|clip| (Name::new(&clip), cx.world().tick));
        (style.opacity, style.warn) = (self.opacity.map(Num::f32), self.warn.map(Num::f32));
        (style.trail, style.beam) = (self.trail, self.beam);
        style.sound = self.sound.map(|sound| (sound, if let Noise::Clip(id) = sound { id.get() } else { None }));
        style
    }
}

/// A broken model is a magenta box, which nobody takes for what was meant.
const BROKEN: (Shape, Color) = (Shape::Box, Color([255, 0, 255]));

impl Look {
    fn check(&self, cx: Cx) -> Checked<()> {
        check_clip(cx, self.model.and_then(|file| file.0), self.animation.as_ref());
        let needs_model = [("scale", self.scale.is_some()), ("animation", self.animation.is_some())];
        match needs_model.into_iter().find(|(_, is_given)| *is_given && self.model.is_none()) {
            Some((key, _)) => refuse(key, "it is for a look with a `model`"),
            None => Ok(()),
        }
    }

    /// The size that was asked for, whether or not the model could be read.
    pub(crate) fn size(&self) -> Option<f32> {
        sized(self.size, self.scale).0
    }

    pub(crate) fn dress(&self) -> Dress {
        let mut dress = Dress::default();
        (dress.fit, dress.texture) = (sized(self.size, self.scale).1, self.texture.map(|file| file.0));
        dress.animation = self.animation.as_deref().map(Name::new);
        dress
    }

    pub(crate) fn spec(&self) -> sim::Look {
        let (shape, color) = if matches!(self.model, Some(ModelFile(None))) {
            BROKEN
        } else {
            (self.shape.unwrap_or(Shape::Sphere), self.color)
        };
        let model = self.model.and_then(|file| file.0);
        sim::Look {
            shape,
            color,
            model,
            size: sized(self.size, self.scale.filter(|_| model.is_some())).0,
            glow: self.glow.f32(),
            opacity: self.opacity.f32(),
            icon: self
                .icon
                .or(model.or(self.texture.map(|file| file.0)).map(Icon::Asset))
                .unwrap_or(Icon::Shape(shape)),
            ring: self.ring,
            trail: self.trail,
            beam: self.beam,
            speed_lines: self.speed_lines,
            warn: self.warn.f32(),
        }
    }
}

/// The longest side, and what the others are.
#[derive(Clone, Copy)]
pub(crate) struct Size(f32, Fit);

impl Typed for Size {
    fn ty() -> Ty {
        Ty::Named("number|Vector")
    }
}

impl Arg for Size {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        if !value.is_vector() {
            return Ok(Self(Num::<0, 100>::from_lua(cx, value)?.f32(), Fit::Across));
        }
        match Vec3::from_lua(cx, value)? {
            sides if sides.min_element() < 0.0 || sides.max_element() > 1000.0 => {
                Err(expected("a length, a width and a height from 0 to 1000", value))
            }
            sides => {
                Ok(Self(sides.max_element(), Fit::Stretched((sides / sides.max_element()).max(Vec3::splat(1e-4)))))
            }
        }
    }
}

fn sized(size: Option<Size>, scale: Option<Num<0, 1000>>) -> (Option<f32>, Fit) {
    let size = scale.map(|scale| Size(scale.f32(), Fit::Own)).or(size);
    (size.map(|size| size.0), size.map_or(Fit::Across, |size| size.1))
}
