//! Runs one AI race and counts what happens in it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use pitlane_script::{Game, ModSet, Options, Scripts, Snapshot};
use pitlane_sim::{BikeId, Def, Event, Item, Phase, Terrain, UseId, World, seconds};

use super::RaceCounts;
use super::figures::{CLASSES, FIELD, GRID, ITEMS, SOURCES};
use super::trials::{HORIZON, Trials};
use crate::common::unattended::patience;

const SNAPSHOT_INTERVAL: u64 = 60;
/// Of each source in one race, for the map.
const MAX_HITS: usize = 200;

struct Observer {
    race: RaceCounts,
    uses: BTreeMap<UseId, (BikeId, Def<Item>)>,
    /// The uses that have reached their user (true), or another bike.
    landed: BTreeSet<(UseId, bool)>,
    /// By the item's index: how often it has been picked up, and for how many ticks held.
    holds: BTreeMap<usize, (u32, u32)>,
    held: BTreeMap<(BikeId, usize), usize>,
    /// Each bike with the index of each item that it had at the last tick.
    carried: BTreeSet<(BikeId, usize)>,
    trials: Trials,
}

pub(crate) fn race(mods: &ModSet, terrain: &Arc<Terrain>, options: &Options) -> Result<RaceCounts, String> {
    let mut game = Game::start(Scripts::load(mods), terrain.clone(), options)?;
    game.shuffle_field(options.seed);
    let grid: Vec<u32> = game.world().bikes.iter().map(|bike| bike.place).collect();
    let (uses, landed, holds, held, carried) = Default::default();
    let (race, trials) = (RaceCounts { seed: options.seed, ..RaceCounts::default() }, Trials::new(options.seed));
    let mut observer = Observer { race, uses, landed, holds, held, carried, trials };
    let mut start = Rc::new(game.snapshot());
    while game.world().race.phase != Phase::Over && seconds(game.world().tick) < patience(&game.world()) {
        let events = game.tick(&[]);
        events.iter().for_each(|event| observer.hear(&game.world(), event, &start));
        observer.watch_slots(&game.world(), &start);
        observer.trials.judge(&game.world(), HORIZON);
        if game.world().tick.is_multiple_of(SNAPSHOT_INTERVAL) {
            start = Rc::new(game.snapshot());
            game.scripts().notices();
        }
    }
    observer.trials.judge(&game.world(), 0);
    observer.race.errors = game.all_errors();
    observer.race.errors.retain(|report| report.tick.is_some());
    observer.trials.run(&game.world(), mods, &mut observer.race);
    Ok(observer.finish(&game.world(), &grid))
}

impl Observer {
    fn hear(&mut self, world: &World, event: &Event, start: &Rc<Snapshot>) {
        match event {
            Event::Roll { pool, item } => {
                let weights = || world.catalog.items.iter().filter_map(|other| Some((other, *other.pools.get(pool)?)));
                let total = weights().map(|(_, weight)| weight).sum::<f64>().max(f64::MIN_POSITIVE);
                for (other, weight) in weights() {
                    self.race.add(ITEMS, other.id(), "draws", 1);
                    self.race.add(ITEMS, other.id(), "expected", weight / total);
                }
                self.race.add(ITEMS, item.id(), "draws", u8::from(!item.pools.contains_key(pool)));
                self.race.add(ITEMS, item.id(), "rolled", 1);
            }
            Event::Use { bike, item, id } => {
                self.race.add(ITEMS, item.id(), "uses", 1);
                self.race.add(ITEMS, item.id(), "road_uses", u8::from(world.terrain.course.road.is_some()));
                self.uses.insert(*id, (*bike, item.clone()));
                self.trials.used(world, *bike, item, *id, start);
            }
            Event::Affect { bike, cause } if self.uses.get(cause).is_some_and(|(user, _)| user != bike) => {
                self.land(world, *cause, false)
            }
            Event::Hit { bike, hit } => {
                let used = hit.cause.and_then(|cause| Some((cause, self.uses.get(&cause)?.clone())));
                let source = match used {
                    Some((cause, (user, item))) => {
                        self.land(world, cause, user == *bike);
                        self.race.add(ITEMS, item.id(), "damage", if user == *bike { 0.0 } else { hit.damage });
                        item.id().to_owned()
                    }
                    None if hit.tags.is_empty() => "untagged".to_owned(),
                    None => hit.tags.iter().map(String::as_str).collect::<Vec<_>>().join(", "),
                };
                self.race.add(SOURCES, &source, "hits", 1);
                self.race.add(SOURCES, &source, "damage", hit.damage);
                let (places, at) = (self.race.hits.entry(source).or_default(), world.bike(*bike).position);
                places.extend((places.len() < MAX_HITS).then_some([at.x.round() as i32, at.y.round() as i32]));
            }
            _ => {}
        }
    }

    fn land(&mut self, world: &World, cause: UseId, on_user: bool) {
        self.trials.landed(world, cause);
        if self.landed.insert((cause, on_user)) {
            self.race.add(ITEMS, self.uses[&cause].1.id(), if on_user { "backfired" } else { "landed" }, 1);
        }
    }

    fn watch_slots(&mut self, world: &World, start: &Rc<Snapshot>) {
        let racing = world.bikes.iter().filter(|bike| bike.finish_time.is_none());
        let carried =
            racing.flat_map(|bike| bike.slots.iter().flatten().map(|it| (bike.id, it.item.index()))).collect();
        let before = std::mem::replace(&mut self.carried, carried);
        for &(bike, item) in self.carried.difference(&before) {
            self.race.add(ITEMS, world.catalog.items[item].id(), "pickups", 1);
            self.race.add(
                ITEMS,
                world.catalog.items[item].id(),
                "road_pickups",
                u8::from(world.terrain.course.road.is_some()),
            );
            self.trials.got(world, bike, item, start);
        }
        for (bike, (slot, stack)) in
            world.bikes.iter().flat_map(|bike| bike.slots.iter().enumerate().map(move |slot| (bike, slot)))
        {
            match stack.as_ref().filter(|_| bike.finish_time.is_none()).map(|stack| stack.item.index()) {
                Some(item) => {
                    let (times, ticks) = self.holds.entry(item).or_default();
                    (*times, *ticks) =
                        (*times + u32::from(self.held.insert((bike.id, slot), item) != Some(item)), *ticks + 1);
                }
                None => _ = self.held.remove(&(bike.id, slot)),
            }
        }
    }

    fn finish(self, world: &World, grid: &[u32]) -> RaceCounts {
        let mut race = RaceCounts { finished: world.race.phase == Phase::Over, ..self.race };
        for item in world.catalog.items.iter() {
            let (times, ticks) = self.holds.get(&item.index()).copied().unwrap_or_default();
            race.add(ITEMS, item.id(), "holds", times);
            race.add(ITEMS, item.id(), "held", seconds(ticks.into()));
        }
        let winners = world.standings().first().map(|first| first.team);
        for (bike, start) in world.bikes.iter().zip(grid) {
            for (table, row) in [(CLASSES, bike.class.id()), (GRID, &start.to_string()), (FIELD, "all")] {
                race.add(table, row, "starts", 1);
                race.add(table, row, "wins", u8::from(Some(bike.team) == winners));
                race.add(table, row, "place", bike.place);
                race.add(table, row, "wrecks", bike.wrecks);
                race.add(table, row, "rescues", bike.rescues);
                race.add(table, row, "laps", bike.lap_times.len() as u32);
                race.add(table, row, "time", bike.lap_times.last().copied().unwrap_or(0.0));
            }
        }
        for row in race.counts.values_mut().flat_map(BTreeMap::values_mut) {
            row.values_mut().for_each(|count| *count = (*count * 1e6).round() / 1e6);
            row.retain(|_, count| *count != 0.0);
        }
        race
    }
}
