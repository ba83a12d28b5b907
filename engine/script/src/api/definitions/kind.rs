//! What every kind of definition has in common.

use std::collections::BTreeMap;

use pitlane_sim::{Data, Extras};

use super::meshes::Meshes;
use crate::bind::Arg;
use crate::lua::Checked;

/// A definition's tunable values, by name.
pub(crate) type Params = BTreeMap<String, Data>;

/// What a definition becomes in the simulation, and what it must satisfy beyond the types of its keys.
pub(crate) trait Definition: Arg + Clone + 'static {
    type Spec;

    /// `name` is the id without its mod.
    fn spec(&self, name: &str) -> Self::Spec;

    fn extras(&self, _id: &str, _meshes: &Meshes) -> Extras {
        Extras::default()
    }

    fn check(&self) -> Checked<()> {
        Ok(())
    }

    /// The ids of other things that it mentions, which are checked when its mod has loaded.
    fn references(&self) -> Vec<Reference> {
        Vec::new()
    }
}

/// A mention of something by its id.
#[derive(Clone, PartialEq)]
pub(crate) enum Reference {
    Stat(String),
    Pool(String),
    Driver(String),
    Mode(String),
    Effect(String),
    Action(String),
    Body(String),
    Track(String),
    Event(String),
}
