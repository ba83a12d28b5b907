//! The definition of a surface.

use pitlane_sim::{self as sim, Extras, Shape};

use super::kind::{Definition, Params, Reference};
use super::meshes::Meshes;
use super::{BikeHook, Weights, extras_of, look_or, mentioned, name_or, numbers};
use crate::api::look::Look;

definition! {
    /// What a stretch of road is made of. A track's point names it, from there to the next point.
    SurfaceDef {
        /// Shown in the editor.
        name: Option<String>,
        /// Laid over the road: its `color`, `texture`, `opacity` and `glow`.
        look: Option<Look>,
        /// A multiplier for each stat that it changes while a bike rides on it, such as `{ grip = 0.3 }`.
        stats: Option<Weights>,
        /// Runs in each tick that a bike rides on it, after the bike has moved.
        on_ride: Option<BikeHook>,
    }
}

impl Definition for SurfaceDef {
    type Spec = sim::Surface;

    fn spec(&self, name: &str) -> sim::Surface {
        sim::Surface::new(
            name_or(&self.name, name),
            look_or(&self.look, Shape::Disc),
            sim::Stats::new(numbers(&self.stats)),
        )
    }

    fn extras(&self, _: &str, _: &Meshes) -> Extras {
        extras_of(&self.look, &None)
    }

    fn references(&self) -> Vec<Reference> {
        mentioned(&self.stats, Reference::Stat)
    }
}
