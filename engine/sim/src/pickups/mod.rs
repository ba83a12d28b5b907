//! The one pipeline for everything that is collected in the world.

mod claims;
mod homing;
mod ledger;
mod life;
mod placing;
mod store;

pub(crate) use claims::Collector;
pub use claims::Refusal;
use glam::Vec3;
pub use ledger::{Amount, Flow, Ledger};
pub use life::{Departure, Dropping};
use serde::Serialize;
pub use store::Pickups;

use crate::accounts::{Account, MAX_HELD};
use crate::{BikeId, Def, Item, PickupKind, PickupMode, UseId};

/// For each mod, and for the track.
pub const MAX_PICKUPS: usize = MAX_HELD;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PickupPhase {
    Waiting,
    Spawned,
    Idle,
    Reserved,
    Collecting,
    Granted,
    Despawned,
}

#[derive(Clone, Debug, Serialize)]
pub struct Pickup {
    pub id: u32,
    pub kind: Def<PickupKind>,
    pub position: Vec3,
    /// Where it was a tick ago.
    pub previous: Vec3,
    /// Where it lies when it is not in the air.
    pub home: Vec3,
    pub item: Option<Def<Item>>,
    /// How many of its thing are left in it.
    pub count: u32,
    pub phase: PickupPhase,
    /// The only bike that may take it.
    pub owner: Option<BikeId>,
    /// The bike that it is reserved for or flying to.
    pub collector: Option<BikeId>,
    /// The tick at which it last appeared, or while it waits the one at which it will.
    pub since: u64,
    /// Whether it comes back after it is collected, as those of the track do.
    pub respawns: bool,
    /// Whether the track placed it, or its kind's `scatter`.
    pub placed: bool,
    /// The count that it appears with.
    full: u32,
    /// From then on it rolls its item anew each time that it appears.
    was_taken: bool,
    /// Once a deferred one has been released: to whom.
    released: Option<Option<BikeId>>,
    /// Where it is thrown from as it appears.
    thrown: Option<Vec3>,
    /// The tick at which it set off to its collector, and where it was from there when it began to move.
    flight: (u64, Vec3),
    /// Its distance along the road and its offset, when it lies on it.
    pub(crate) on_road: Option<(f32, f32)>,
    #[serde(skip)]
    cause: Option<UseId>,
    #[serde(skip)]
    account: Option<Account>,
}

impl Pickup {
    /// What it is counted against. Those that the track places have no account.
    pub fn account(&self) -> Option<Account> {
        self.account
    }

    /// Whether it is there to be seen.
    pub fn is_active(&self) -> bool {
        (PickupPhase::Spawned..=PickupPhase::Collecting).contains(&self.phase)
    }

    /// Whether it is deferred, and no script has released it yet.
    pub fn is_held(&self) -> bool {
        self.phase == PickupPhase::Reserved && self.collector.is_none()
    }

    pub fn is_for(&self, bike: BikeId) -> bool {
        self.owner.is_none_or(|owner| owner == bike)
    }

    fn is_lying(&self) -> bool {
        self.phase == PickupPhase::Idle || self.is_held()
    }
}

impl PickupMode {
    /// Whether a pickup flies to its collector.
    pub fn homes(self) -> bool {
        !matches!(self, Self::WalkOver | Self::Interact)
    }
}
