//! The mods that a race is to load.

use std::sync::Arc;

use pitlane_mods::{Lineup, Mod, Report};
use pitlane_sim::Data;

use crate::api::Meshes;

/// The mods to load, in order, and why any others cannot be.
#[derive(Clone, Debug, Default)]
pub struct ModSet {
    pub(crate) lineup: Lineup,
    /// Values that replace those of params after every patch: the id, the key and the value.
    pub(crate) params: Vec<(String, String, Data)>,
    /// See `Host::keeps_names`.
    pub(crate) keeps_names: bool,
    /// The id of the mod whose lines are counted as they run.
    pub(crate) counted: Option<String>,
    pub(crate) meshes: Meshes,
}

impl ModSet {
    /// Puts the mods in load order.
    pub fn new(mods: Vec<Mod>) -> Self {
        Self::from_lineup(Lineup::new(mods))
    }

    /// A set of mods that are in load order already.
    pub(crate) fn of(mods: Vec<Arc<Mod>>) -> Self {
        Self::from_lineup(Lineup::of(mods))
    }

    pub(super) fn from_lineup(lineup: Lineup) -> Self {
        Self { lineup, params: Vec::new(), keeps_names: false, counted: None, meshes: Meshes::default() }
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.lineup.is_same_as(&other.lineup) && self.meshes.agree_with(&other.meshes)
    }

    pub fn mods(&self) -> impl Iterator<Item = &Mod> {
        self.lineup.mods.iter().map(|source| &**source)
    }

    /// Why mods that were asked for are not in the set.
    pub fn errors(&self) -> &[Report] {
        &self.lineup.errors
    }

    /// What was noticed in finding them, such as an older copy that is not used.
    pub fn warnings(&self) -> &[Report] {
        &self.lineup.warnings
    }

    /// Just base, the chosen mods and their dependencies.
    pub fn needed_by(&self, chosen: impl Fn(&Mod) -> bool) -> Self {
        Self::from_lineup(self.lineup.needed_by(chosen))
    }

    /// The same set less a mod, and less those that need it.
    pub fn without(mut self, id: &str) -> Result<Self, String> {
        self.lineup.remove(id).map(|()| self)
    }
}
