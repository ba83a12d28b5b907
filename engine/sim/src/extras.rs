//! What a definition says beyond its spec. The specs are built whole by callers, and so cannot grow.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pitlane_track::Field;

use crate::collider::Collider;
use crate::dress::Dress;
use crate::event::Noise;
use crate::theme::Theme;
use crate::{Defs, Surface};

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Extras {
    /// Shown wherever it is chosen.
    pub description: String,
    /// For a class that is only for scripts to give.
    pub is_unselectable: bool,
    /// For a mode whose track players do not choose.
    pub has_own_track: bool,
    /// For a mode that is offered to a new player, or a setting that is beside the mode and the track.
    pub is_featured: bool,
    /// It loops while the thing lasts.
    pub sound: Option<Noise>,
    /// The rest of its look.
    pub dress: Dress,
    /// For a mode: the themes that its tracks may name.
    pub themes: Arc<[Arc<Theme>]>,
    /// For a mode: the surfaces that they may name.
    pub surfaces: Arc<Defs<Surface>>,
    /// For a kind of body that tracks may place: what their designers may set on it.
    pub fields: Option<BTreeMap<String, Field>>,
    /// For such a kind: what the editor calls it.
    pub name: String,
    /// For an item: the ticks from one asking of its AI to the next, if more than one.
    pub ai_interval: u64,
    /// For an action that stays as the AI has last said until it is asked again.
    pub is_held_by_ai: bool,
    /// For a kind of body.
    pub matter: Matter,
}

/// What a kind of body is to other things.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Matter {
    pub is_solid: bool,
    /// For one that is not solid: how far from its centre the AI keeps away.
    pub berth: Option<f32>,
    /// `None` is a ball of its radius.
    pub collider: Option<Collider>,
    /// A solid without one is moved only by its velocity.
    pub mass: Option<f32>,
    pub hull: Option<f64>,
    /// Whether a hit means anything to it.
    pub is_target: bool,
    pub tags: BTreeSet<String>,
    /// The bodies whose touch it hears of.
    pub feels: Option<Feels>,
    /// Whether it has no hook for each tick, so that at rest it can be left alone.
    pub is_passive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Feels {
    All,
    /// Those that are solid or can be hit.
    Targets,
}
