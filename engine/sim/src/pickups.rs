//! Things that are collected in the world: placing them, rolling their items, contact and coming back.

use glam::Vec3;
use serde::Serialize;

use crate::bodies::first_contact;
use crate::rng::Rng;
use crate::{BikeId, Def, Event, Item, Odds, PickupKind, PickupMode, Sim, World};

pub const MAX_PICKUPS: usize = 10_000;

#[derive(Clone, Debug, Serialize)]
pub struct Pickup {
    pub id: u32,
    pub kind: Def<PickupKind>,
    pub position: Vec3,
    pub item: Option<Def<Item>>,
    /// While it is inactive, the tick at which it comes back.
    pub back_at: Option<u64>,
    /// The tick at which it last appeared.
    pub since: u64,
    /// Whether it comes back after it is collected, as those of the track do.
    pub respawns: bool,
    /// Whether the track placed it, or its kind's `scatter`.
    pub placed: bool,
    /// Its distance along the road and its offset, when it lies on it.
    pub(crate) on_road: Option<(f32, f32)>,
}

impl Pickup {
    pub fn is_active(&self) -> bool {
        self.back_at.is_none()
    }
}

impl World {
    pub fn pickup(&self, id: u32) -> Option<&Pickup> {
        self.pickup_index(id).map(|index| &self.pickups[index])
    }

    fn pickup_index(&self, id: u32) -> Option<usize> {
        self.pickups.binary_search_by_key(&id, |pickup| pickup.id).ok()
    }

    pub fn remove_pickup(&mut self, id: u32) {
        if let Some(index) = self.pickup_index(id) {
            self.pickups.remove(index);
        }
    }

    /// The nearest pickup that the interact button would take.
    pub fn prompt(&self, bike: BikeId) -> Option<&Pickup> {
        let away = |pickup: &Pickup| pickup.position.distance(self.bike(bike).position);
        let waiting =
            self.pickups.iter().filter(|pickup| pickup.kind.mode == PickupMode::Interact && pickup.is_active());
        waiting.filter(|pickup| away(pickup) <= pickup.kind.radius).min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    /// The weights of a pool, before any script changes them.
    fn odds(&self, pool: &str) -> Odds {
        self.catalog.items.iter().filter_map(|item| Some((item.clone(), *item.pools.get(pool)?))).collect()
    }

    fn draw(&mut self, odds: &Odds) -> Option<Def<Item>> {
        let mut left = self.random() * odds.iter().map(|(_, weight)| weight).sum::<f64>();
        let drawn = odds.iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        drawn.map(|(item, _)| item.clone())
    }

    /// Adds an inactive pickup that is due to appear.
    fn add_pickup(&mut self, kind: Def<PickupKind>, position: Vec3, respawns: bool, placed: bool) -> Option<u32> {
        if self.pickups.len() >= MAX_PICKUPS {
            return None;
        }
        let on_road = self.terrain.course.road.as_ref().and_then(|road| {
            let at = road.project(position);
            (at.offset.abs() < road.at(at.distance).width / 2.0 && at.height.abs() < 4.0)
                .then_some((at.distance, at.offset))
        });
        let (id, since) = (self.next_id(), self.tick);
        let (item, back_at) = (None, Some(since));
        self.pickups.push(Pickup { id, kind, position, item, back_at, since, respawns, placed, on_road });
        Some(id)
    }

    /// Places the chosen kinds anew: where the track has them, or scattered from a seed that the track fixes.
    pub(crate) fn place_pickups(&mut self, chosen: impl Fn(&Def<PickupKind>) -> bool) {
        let (terrain, catalog) = (self.terrain.clone(), self.catalog.clone());
        let course = &terrain.course;
        self.pickups.retain(|pickup| !(pickup.placed && chosen(&pickup.kind)));
        let mut mods_placed = std::collections::BTreeSet::new();
        let owner = |kind: &Def<PickupKind>| kind.id().split(':').next().unwrap_or_default().to_owned();
        for placed in &course.file.pickups {
            let kind = placed.kind.as_deref().map_or(catalog.pickups.first(), |id| catalog.pickups.get(id));
            let Some(kind) = kind else { continue };
            if kind.scatter > 0 {
                mods_placed.insert(owner(kind));
            }
            if chosen(kind) {
                self.add_pickup(kind.clone(), placed.at.vec(), true, true);
            }
        }
        if !course.file.scatter() {
            return;
        }
        // A designer who places any of a mod's scattered kinds has taken charge of them all.
        for kind in catalog.pickups.iter().filter(|kind| chosen(kind) && !mods_placed.contains(&owner(kind))) {
            let shape = u64::from(course.length().to_bits()) << 32 | u64::from(course.arena.x.to_bits());
            let mut rng = Rng(xxhash_rust::xxh3::xxh3_64_with_seed(kind.id().as_bytes(), shape));
            for _ in 0..kind.scatter {
                let placed = self.pickups.iter().filter(|pickup| pickup.placed);
                let taken: Vec<_> = placed.map(|pickup| (pickup.position, pickup.kind.radius)).collect();
                let Some(spot) = course.free_spot(kind.radius, kind.height(), &taken, &mut || rng.next() as f32) else {
                    break;
                };
                self.add_pickup(kind.clone(), spot, true, true);
            }
        }
    }

    /// Every pickup that a bike reaches in this tick, the bike that got there first ahead of the others.
    fn contacts(&self) -> Vec<(f32, u32, BikeId)> {
        let mut contacts = Vec::new();
        for bike in self.bikes.iter().filter(|bike| bike.is_active()) {
            for pickup in self.pickups.iter().filter(|p| p.is_active() && p.kind.mode == PickupMode::WalkOver) {
                let time =
                    first_contact(bike.previous - pickup.position, bike.position - pickup.position, pickup.kind.radius);
                contacts.extend(time.map(|time| (time, pickup.id, bike.id)));
            }
            if bike.input.interact {
                contacts.extend(self.prompt(bike.id).map(|pickup| (1.0, pickup.id, bike.id)));
            }
        }
        contacts.sort_by(|a, b| a.0.total_cmp(&b.0));
        contacts
    }
}

impl Sim<'_> {
    /// Adds a pickup that holds `item`, or else one from its kind's pool. Returns its id, or `None` at the limit.
    pub fn drop_pickup(self, kind: Def<PickupKind>, at: Vec3, item: Option<Def<Item>>, respawns: bool) -> Option<u32> {
        let id = self.world_mut().add_pickup(kind, at, respawns, false)?;
        self.activate(id, item);
        Some(id)
    }

    /// Draws an item from a pool, with the odds that scripts give it.
    pub fn roll(self, pool: &str, collector: Option<BikeId>) -> Option<Def<Item>> {
        let odds = self.odds(pool, collector);
        self.world_mut().draw(&odds)
    }

    fn odds(self, pool: &str, collector: Option<BikeId>) -> Odds {
        let mut odds = self.world().odds(pool);
        self.hooks.roll(pool, collector, &mut odds);
        odds
    }

    fn activate(self, id: u32, item: Option<Def<Item>>) {
        let pool = self.world().pickup(id).and_then(|pickup| pickup.kind.pool.clone());
        let item = item.or_else(|| self.roll(&pool?, None));
        let mut world = self.world_mut();
        if let Some(index) = world.pickup_index(id) {
            let now = world.tick;
            let pickup = &mut world.pickups[index];
            (pickup.item, pickup.back_at, pickup.since) = (item.or(pickup.item.take()), None, now);
        }
    }

    /// Brings back the pickups that are due, and removes dropped ones whose time is up.
    pub(crate) fn renew_pickups(self) {
        let due: Vec<u32> = {
            let mut world = self.world_mut();
            let now = world.tick;
            world.pickups.retain(|p| p.respawns || p.kind.lifetime.is_none_or(|lifetime| now < p.since + lifetime));
            world.pickups.iter().filter(|p| p.back_at.is_some_and(|tick| tick <= now)).map(|p| p.id).collect()
        };
        for id in due {
            self.activate(id, None);
        }
    }

    pub(crate) fn collect_pickups(self) {
        let contacts = self.world().contacts();
        for (_, pickup, bike) in contacts {
            self.collect(pickup, bike);
        }
    }

    fn collect(self, id: u32, bike: BikeId) {
        let waiting = || self.world().pickup(id).filter(|pickup| pickup.is_active()).cloned();
        let Some(Pickup { kind, position, mut item, respawns, .. }) = waiting() else { return };
        if !self.hooks.can_collect(&kind, bike, id) {
            return;
        }
        // A box gives the item that it shows, unless a script has other odds for this collector.
        if let Some(pool) = &kind.pool {
            let own = self.odds(pool, Some(bike));
            if own != self.odds(pool, None) {
                item = self.world_mut().draw(&own);
            }
        }
        if !item.as_ref().is_none_or(|item| self.hooks.can_gain(item, bike)) {
            return;
        }
        let comes_back = kind.respawn.filter(|_| respawns);
        {
            let mut world = self.world_mut();
            let Some(index) = world.pickup_index(id) else { return };
            // One that does not come back lingers, inactive, so that `on_collect` can still read it.
            world.pickups[index].back_at = Some(comes_back.map_or(u64::MAX, |delay| world.tick + delay));
            if let Some(item) = &item {
                world.tally.entry(item.id().to_owned()).or_default().collected += 1;
            }
            world.events.push(Event::Collect { bike, kind: kind.clone(), item: item.clone(), position });
        }
        if let Some(item) = &item {
            self.grant(bike, item, 1);
        }
        self.hooks.collected(&kind, bike, id);
        if !respawns {
            self.world_mut().remove_pickup(id);
        }
    }
}
