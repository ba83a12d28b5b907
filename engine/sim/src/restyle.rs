//! The changes that scripts make to how one body or bike looks. The tick never reads them, and they are no part of the hash.

use std::sync::Arc;

use pitlane_assets::{Color, Loaded, Name};

use crate::dress::{Dress, Fit};
use crate::event::Noise;
use crate::look::{Look, Shape};

/// What is `None` stays as the definition has it, and so follows a reload.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Restyle {
    pub shape: Option<Shape>,
    pub model: Option<Loaded>,
    pub color: Option<Color>,
    pub size: Option<f32>,
    /// What `size` means, where that is given.
    pub fit: Fit,
    pub texture: Option<Loaded>,
    /// With the tick at which it began.
    pub animation: Option<(Name, u64)>,
    pub glow: Option<f32>,
    pub opacity: Option<f32>,
    pub trail: Option<Color>,
    pub beam: Option<bool>,
    pub warn: Option<f32>,
    /// With what keeps it loaded.
    pub sound: Option<(Noise, Option<Arc<pitlane_assets::Asset>>)>,
}

impl Restyle {
    /// These changes on top of earlier ones.
    pub(crate) fn after(self, earlier: Option<&Self>) -> Self {
        let earlier = earlier.cloned().unwrap_or_default();
        Self {
            model: self.model.or(earlier.model.filter(|_| self.shape.is_none())),
            shape: self.shape.or(earlier.shape),
            color: self.color.or(earlier.color),
            size: self.size.or(earlier.size),
            fit: if self.size.is_some() { self.fit } else { earlier.fit },
            texture: self.texture.or(earlier.texture),
            // A clip that is asked for again runs on.
            animation: earlier
                .animation
                .filter(|old| self.animation.is_none_or(|new| new.0 == old.0))
                .or(self.animation),
            glow: self.glow.or(earlier.glow),
            opacity: self.opacity.or(earlier.opacity),
            trail: self.trail.or(earlier.trail),
            beam: self.beam.or(earlier.beam),
            warn: self.warn.or(earlier.warn),
            sound: self.sound.or(earlier.sound),
        }
    }

    pub(crate) fn dress(&self, dress: Dress) -> Dress {
        Dress {
            fit: if self.size.is_some() { self.fit } else { dress.fit },
            texture: self.texture.as_ref().map(|(id, _)| *id).or(dress.texture),
            animation: self.animation.map(|(name, _)| name).or(dress.animation),
            since: self.animation.map_or(dress.since, |(_, since)| since),
            ..dress
        }
    }

    pub fn apply(&self, look: Look) -> Look {
        Look {
            shape: self.shape.unwrap_or(look.shape),
            model: self.model.as_ref().map(|(id, _)| *id).or(look.model.filter(|_| self.shape.is_none())),
            color: self.color.unwrap_or(look.color),
            size: self.size.or(look.size),
            glow: self.glow.unwrap_or(look.glow),
            opacity: self.opacity.unwrap_or(look.opacity),
            trail: self.trail.or(look.trail),
            beam: self.beam.unwrap_or(look.beam),
            warn: self.warn.unwrap_or(look.warn),
            ..look
        }
    }
}

impl crate::Bike {
    /// `None` goes back to its class's look.
    pub fn restyle(&mut self, changes: Option<Restyle>) {
        self.restyle = changes.map(|changes| Arc::new(changes.after(self.restyle.as_deref())));
    }

    /// In its colour.
    pub fn look(&self) -> Look {
        let plain = Look { color: self.color(), glow: 0.05, ..self.class.look };
        self.restyle.as_ref().map_or(plain, |style| style.apply(plain))
    }

    pub fn dress(&self) -> Dress {
        let plain = self.class.extras().dress;
        self.restyle.as_ref().map_or(plain, |style| style.dress(plain))
    }

    pub fn sound(&self) -> Option<Noise> {
        self.restyle.as_ref().and_then(|style| Some(style.sound.as_ref()?.0)).or(self.class.extras().sound)
    }
}
