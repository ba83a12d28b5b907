//! What has become of every pickup: what spawned is what was granted, what lies there, and what left for a reason.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Departure, Pickup, Refusal};

/// A pickup is counted when its last unit goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Amount {
    pub pickups: u64,
    pub units: u64,
}

impl Amount {
    pub fn add(&mut self, pickups: u64, units: impl Into<u64>) {
        (self.pickups, self.units) = (self.pickups + pickups, self.units + units.into());
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Flow {
    pub spawned: Amount,
    pub granted: Amount,
    /// Without a grant.
    pub despawned: BTreeMap<Departure, Amount>,
    pub refusals: BTreeMap<Refusal, u64>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Ledger {
    /// By the id of the kind.
    pub kinds: BTreeMap<String, Flow>,
    /// Of all that do not come back.
    pub drops: Flow,
    /// The most ticks that it has taken from a first drop on a clear floor until the floor was clear again.
    pub time_to_clear: Option<u64>,
    littered_since: Option<u64>,
}

impl Ledger {
    pub(super) fn note(&mut self, pickup: &Pickup, entry: impl Fn(&mut Flow)) {
        entry(self.kinds.entry(pickup.kind.id().to_owned()).or_default());
        if !pickup.respawns {
            entry(&mut self.drops);
        }
    }

    pub(super) fn watch_floor(&mut self, is_clear: bool, now: u64) {
        if is_clear {
            self.time_to_clear = self.time_to_clear.max(self.littered_since.take().map(|since| now - since));
        } else {
            self.littered_since.get_or_insert(now);
        }
    }
}
