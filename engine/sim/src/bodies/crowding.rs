//! Keeps a heap of solids, whose cost grows as the square of their number, from holding up the race.

use std::collections::BTreeMap;

use super::Body;
use crate::{DT, Owner, World};

/// For each mod, in a tick: each of its solids that moves counts its others that are within reach, once for every ball that
/// stands for it.
const MAX_CROWDING: usize = 30_000;
/// A solid with this few neighbours is in no heap, and is let be.
const ROOMY: usize = 16;

/// What each mod has used up in this tick.
#[derive(Default)]
pub(super) struct Crowding(BTreeMap<Owner, usize>);

impl Crowding {
    /// Counts a solid that is about to move. False when it is one too many.
    pub(super) fn admits(&mut self, world: &World, solid: &Body) -> bool {
        let is_still = if solid.is_unstoppable() { solid.velocity.length() == 0.0 } else { solid.resting };
        let owner = |body: &Body| body.account.map(|account| account.by);
        let Some(by) =
            owner(solid).filter(|_| !is_still || solid.more.as_ref().is_some_and(|more| more.turn.is_some()))
        else {
            return true;
        };
        let near = world.solids_along(solid.position, solid.velocity * DT, solid.reach());
        let neighbours = near.filter(|other| owner(other) == Some(by)).take(MAX_CROWDING + 1).count();
        if neighbours <= ROOMY {
            return true;
        }
        let used = self.0.entry(by).or_default();
        *used += neighbours * solid.mass().map_or(1, |_| solid.collider().feet().1.len());
        *used <= MAX_CROWDING
    }
}
