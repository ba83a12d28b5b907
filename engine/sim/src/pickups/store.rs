//! Holds the pickups, with the indexes that keep a tick's cost apart from how many lie idle.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec3};
use serde::Serialize;

use super::{Ledger, Pickup, PickupPhase};
use crate::PickupMode;
use crate::accounts::Account;

const CELL: f32 = 8.0;
/// The place of a lure that is not on a road.
const OFF_ROAD: u32 = u32::MAX;

#[derive(Clone, Default, Serialize)]
pub struct Pickups {
    all: BTreeMap<u32, Pickup>,
    /// Those that have been thrown and are on their way down.
    pub(super) settling: Vec<u32>,
    pub ledger: Ledger,
    #[serde(skip)]
    index: Index,
}

/// Ways to find pickups without looking at them all.
#[derive(Clone, Default)]
struct Index {
    /// Each one's home and account, by cell and id.
    grid: BTreeMap<(i32, i32, u32), (Vec3, Option<Account>)>,
    /// Those that the AI steers for, by metres along the road and id.
    lures: BTreeSet<(u32, u32)>,
    /// Ticks at which a pickup may be due to appear or expire.
    agenda: BTreeSet<(u64, u32)>,
    /// The greatest `radius` and `max_radius` that any has had.
    reach: [f32; 2],
    /// How many do not come back.
    drops: usize,
    /// How many ask for the interact key.
    prompts: usize,
}

fn cell(position: Vec3) -> IVec2 {
    (position.truncate() / CELL).floor().as_ivec2()
}

impl Pickup {
    fn grid_key(&self) -> (i32, i32, u32) {
        (cell(self.home).x, cell(self.home).y, self.id)
    }

    fn lure_key(&self) -> (u32, u32) {
        (self.on_road.map_or(OFF_ROAD, |(distance, _)| distance as u32), self.id)
    }

    /// When it next appears or expires by itself.
    pub(super) fn due(&self) -> Option<u64> {
        match self.phase {
            PickupPhase::Waiting => Some(self.since),
            _ => self.kind.lifetime.filter(|_| self.is_lying() && !self.respawns).map(|lifetime| self.since + lifetime),
        }
    }
}

impl Index {
    fn add(&mut self, pickup: &Pickup) {
        self.grid.insert(pickup.grid_key(), (pickup.home, pickup.account));
        if pickup.kind.mode == PickupMode::WalkOver && (pickup.item.is_some() || pickup.kind.pool.is_some()) {
            self.lures.insert(pickup.lure_key());
        }
        self.agenda.extend(pickup.due().map(|tick| (tick, pickup.id)));
        self.reach = [self.reach[0].max(pickup.kind.radius), self.reach[1].max(pickup.kind.max_radius)];
        self.drops += usize::from(!pickup.respawns);
        self.prompts += usize::from(pickup.kind.mode == PickupMode::Interact);
    }
}

impl Pickups {
    /// By id.
    pub fn iter(&self) -> impl Iterator<Item = &Pickup> + Clone {
        self.all.values()
    }

    pub fn get(&self, id: u32) -> Option<&Pickup> {
        self.all.get(&id)
    }

    /// Those whose homes are within a radius, in no useful order.
    pub fn near(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = &Pickup> {
        self.ids_near(centre, radius).map(|(id, _)| &self.all[&id])
    }

    /// The same, but only the first `most` of each account, so that one mod's heap cannot hide the pickups of another.
    pub(super) fn some_near(&self, centre: Vec3, radius: f32, most: usize) -> impl Iterator<Item = &Pickup> {
        let mut counts = BTreeMap::<Option<Account>, usize>::new();
        let found = self.ids_near(centre, radius).enumerate().filter(move |(index, (_, account))| {
            // Counting starts only in a crowd, since it is the rare case.
            *index < most / 2 || *counts.entry(*account).and_modify(|count| *count += 1).or_insert(1) <= most / 2
        });
        found.map(|(_, (id, _))| &self.all[&id])
    }

    fn ids_near(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = (u32, Option<Account>)> {
        let (low, high) = (cell(centre - radius), cell(centre + radius));
        // A wide search goes over every column at once.
        let is_wide = radius > 50.0 * CELL;
        let columns = (low.x..=if is_wide { low.x } else { high.x })
            .map(move |x| (x, low.y, 0)..=(if is_wide { high.x } else { x }, high.y, u32::MAX));
        let found = columns.flat_map(|column| self.index.grid.range(column));
        found
            .filter(move |(_, (home, _))| home.distance_squared(centre) <= radius * radius)
            .map(|(key, (_, account))| (key.2, *account))
    }

    /// What the AI steers for between two distances along the road, or with `None` off it.
    pub(crate) fn lures(&self, stretch: Option<(f32, f32)>) -> impl Iterator<Item = &Pickup> {
        let (from, to) = stretch.map_or((OFF_ROAD, OFF_ROAD), |(from, to)| (from as u32, to as u32));
        self.index.lures.range((from, 0)..=(to, u32::MAX)).map(|(_, id)| &self.all[id])
    }

    /// How far away a bike with this `magnet` stat could touch any pickup.
    pub(super) fn reach(&self, magnet: f32) -> f32 {
        let [radius, most] = self.index.reach;
        (radius * magnet).min(most).max(radius)
    }

    pub(super) fn has_prompts(&self) -> bool {
        self.index.prompts > 0
    }

    pub(super) fn drops(&self) -> usize {
        self.index.drops
    }

    /// Its home, kind and `respawns` are indexed, and change only through `reindex`.
    pub(super) fn get_mut(&mut self, id: u32) -> Option<&mut Pickup> {
        self.all.get_mut(&id)
    }

    pub(super) fn insert(&mut self, pickup: Pickup) {
        self.index.add(&pickup);
        self.all.insert(pickup.id, pickup);
    }

    pub(super) fn remove(&mut self, id: u32) {
        let Some(pickup) = self.all.remove(&id) else { return };
        self.index.grid.remove(&pickup.grid_key());
        self.index.lures.remove(&pickup.lure_key());
        self.index.drops -= usize::from(!pickup.respawns);
        self.index.prompts -= usize::from(pickup.kind.mode == PickupMode::Interact);
    }

    pub(super) fn reindex(&mut self) {
        // The reach never shrinks in a running race, so it must not in one that is restored.
        self.index = Index { reach: self.index.reach, ..Index::default() };
        self.all.values().for_each(|pickup| self.index.add(pickup));
    }

    /// After a change of phase.
    pub(super) fn schedule(&mut self, id: u32) {
        self.index.agenda.extend(self.all.get(&id).and_then(Pickup::due).map(|tick| (tick, id)));
    }

    pub(super) fn take_due(&mut self, now: u64) -> BTreeSet<u32> {
        let mut due = BTreeSet::new();
        while let Some(&(_, id)) = self.index.agenda.first().filter(|(tick, _)| *tick <= now) {
            self.index.agenda.pop_first();
            due.extend(self.get(id).and_then(Pickup::due).filter(|tick| *tick <= now).map(|_| id));
        }
        due
    }
}
