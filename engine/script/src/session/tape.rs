//! All that went into a race. The tick is deterministic, so this is enough to run it again.

use std::collections::BTreeMap;
use std::sync::Arc;

use pitlane_sim::{Input, Terrain};

use crate::game::{ModSet, Options};

/// Something that was done to the race between two ticks.
#[derive(Clone)]
pub(super) enum Change {
    Mods(ModSet),
    Track(Arc<Terrain>),
    Console { mod_id: String, line: String },
}

#[derive(Clone)]
pub(super) struct Tape {
    pub(super) options: Options,
    pub(super) terrain: Arc<Terrain>,
    pub(super) mods: ModSet,
    /// The player's, each from its tick until the next one's. `None` is the autopilot.
    inputs: Vec<(u64, Option<Input>)>,
    /// Each with the tick that it followed.
    pub(super) changes: Vec<(u64, Change)>,
    /// By tick, and from before that tick's changes.
    pub(super) hashes: BTreeMap<u64, u64>,
    /// The last tick.
    pub(super) end: u64,
}

impl Tape {
    pub(super) fn new(options: Options, terrain: Arc<Terrain>, mods: ModSet) -> Self {
        Self { options, terrain, mods, inputs: vec![(0, None)], changes: Vec::new(), hashes: BTreeMap::new(), end: 0 }
    }

    pub(super) fn push(&mut self, input: Option<Input>) {
        self.end += 1;
        if *self.input(self.end) != input {
            self.inputs.push((self.end, input));
        }
    }

    pub(super) fn input(&self, tick: u64) -> &Option<Input> {
        &self.inputs[self.inputs.partition_point(|(from, _)| *from <= tick) - 1].1
    }

    pub(super) fn changes_before(&self, tick: u64) -> usize {
        self.changes.partition_point(|(after, _)| *after < tick)
    }

    /// The mods once this many changes have been made.
    pub(super) fn mods_after(&self, changes: usize) -> &ModSet {
        let mut made = self.changes[..changes].iter().rev();
        made.find_map(|(_, change)| if let Change::Mods(mods) = change { Some(mods) } else { None })
            .unwrap_or(&self.mods)
    }

    pub(super) fn last_terrain(&self) -> &Arc<Terrain> {
        let mut made = self.changes.iter().rev();
        made.find_map(|(_, change)| if let Change::Track(terrain) = change { Some(terrain) } else { None })
            .unwrap_or(&self.terrain)
    }

    /// Forgets what came after a tick, and all but the first `changes`.
    pub(super) fn cut(&mut self, tick: u64, changes: usize) {
        self.end = tick;
        self.inputs.retain(|(from, _)| *from <= tick);
        self.changes.truncate(changes);
        self.hashes.retain(|at, _| *at <= tick);
    }
}
