//! Finds what an item is worth by running a part of the race again without it, and comparing the two futures.
//!
//! Places before and after would mislead, since stragglers can only gain and leaders only lose.

use std::collections::BTreeMap;
use std::rc::Rc;

use pitlane_script::{Game, ModSet, Scripts, Snapshot};
use pitlane_sim::{BikeId, Def, Item, UseId, World};

use super::RaceCounts;
use super::figures::ITEMS;

/// How long after the last thing that an item has done its effect is measured, in ticks.
pub(super) const HORIZON: u64 = 480;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// One use is made a dud.
    Use,
    /// The item is taken away as soon as the bike has it.
    Hold,
}

impl Kind {
    /// How many are run again for each item in a race; the count that they stand for; and the names of their sums.
    fn terms(self) -> (usize, &'static str, [&'static str; 2]) {
        match self {
            Self::Use => (4, "uses", ["places", "metres"]),
            Self::Hold => (2, "pickups", ["places_held", "metres_held"]),
        }
    }
}

struct Rerun {
    /// The lowest draws are kept, which makes a fair sample.
    draw: u64,
    bike: BikeId,
    began: u64,
    start: Rc<Snapshot>,
    uses: Vec<UseId>,
    is_held: bool,
    /// When it was last held, or last did something to a bike.
    active_at: u64,
    /// The tick at which it was judged, and the bike's `standing` then.
    outcome: Option<(u64, [f64; 2])>,
}

pub(super) struct Trials {
    seed: u64,
    /// How many there have been of each kind.
    drawn: [u64; 2],
    /// By the item's index.
    all: BTreeMap<(usize, Kind), Vec<Rerun>>,
}

impl Trials {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, drawn: [0; 2], all: BTreeMap::new() }
    }

    pub(super) fn used(&mut self, world: &World, bike: BikeId, item: &Def<Item>, id: UseId, start: &Rc<Snapshot>) {
        let holds = self.all.get_mut(&(item.index(), Kind::Hold)).into_iter().flatten();
        holds.filter(|hold| hold.bike == bike && hold.is_held).for_each(|hold| hold.uses.push(id));
        self.add(world, bike, (item.index(), Kind::Use), vec![id], start);
    }

    pub(super) fn got(&mut self, world: &World, bike: BikeId, item: usize, start: &Rc<Snapshot>) {
        self.add(world, bike, (item, Kind::Hold), Vec::new(), start);
    }

    fn add(
        &mut self,
        world: &World,
        bike: BikeId,
        key @ (_, kind): (usize, Kind),
        uses: Vec<UseId>,
        start: &Rc<Snapshot>,
    ) {
        self.drawn[kind as usize] += 1;
        let draw = xxhash_rust::xxh3::xxh3_64_with_seed(&self.drawn[kind as usize].to_le_bytes(), self.seed);
        let (trials, began, is_held) = (self.all.entry(key).or_default(), world.tick, kind == Kind::Hold);
        trials.push(Rerun { draw, bike, began, start: start.clone(), uses, is_held, active_at: began, outcome: None });
        trials.sort_by_key(|trial| trial.draw);
        trials.truncate(kind.terms().0);
    }

    /// A use has reached a bike, however late.
    pub(super) fn landed(&mut self, world: &World, cause: UseId) {
        for trial in self.all.values_mut().flatten().filter(|trial| trial.uses.contains(&cause)) {
            (trial.active_at, trial.outcome) = (world.tick, None);
        }
    }

    /// Judges those that have done nothing for this many ticks.
    pub(super) fn judge(&mut self, world: &World, age: u64) {
        for ((item, _), trials) in &mut self.all {
            for trial in trials {
                let bike = world.bike(trial.bike);
                trial.is_held &=
                    bike.finish_time.is_none() && bike.slots.iter().flatten().any(|it| it.item.index() == *item);
                trial.active_at = if trial.is_held { world.tick } else { trial.active_at };
                if world.tick >= trial.active_at + age {
                    trial.outcome = trial.outcome.or(standing(world, trial.bike).map(|it| (world.tick, it)));
                }
            }
        }
    }

    pub(super) fn run(&self, world: &World, mods: &ModSet, race: &mut RaceCounts) {
        for (&(item, kind), trials) in &self.all {
            let (id, (_, base, names)) = (world.catalog.items[item].id(), kind.terms());
            // Each stands for its share of the race's.
            let share = race.count(ITEMS, id, base) / trials.len() as f64;
            for gains in trials.iter().filter_map(|trial| trial.gain(kind, id, mods)) {
                names.into_iter().zip(gains).for_each(|(name, gain)| race.add(ITEMS, id, name, gain * share));
            }
        }
    }
}

impl Rerun {
    fn gain(&self, kind: Kind, item: &str, mods: &ModSet) -> Option<[f64; 2]> {
        let ((end, real), mut twin) = (self.outcome?, Game::restore(Scripts::load(mods), &self.start)?);
        if kind == Kind::Use {
            twin.make_dud(self.uses[0]);
        }
        while twin.world().tick < end {
            if kind == Kind::Hold && twin.world().tick == self.began {
                twin.confiscate(self.bike, item);
            }
            twin.tick(&[]);
        }
        let without = standing(&twin.world(), self.bike)?;
        Some([real[0] - without[0], real[1] - without[1]])
    }
}

/// Higher is better: the place negated, and the metres ahead of the average rival.
fn standing(world: &World, id: BikeId) -> Option<[f64; 2]> {
    let (bike, rivals) =
        (world.bikes.get(id.index())?, || world.bikes.iter().filter(|it| it.id != id && it.is_ranked()));
    let lead = rivals().map(|other| bike.distance - other.distance).sum::<f64>() / rivals().count().max(1) as f64;
    Some([-f64::from(bike.place), lead])
}
