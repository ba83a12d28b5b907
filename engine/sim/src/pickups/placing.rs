//! Where a track's pickups go, and the items that they roll.

use pitlane_track::owner_of;

use super::{Departure, Dropping};
use crate::accounts::{Account, Owner};
use crate::rng::Rng;
use crate::{BikeId, Def, Event, Item, Odds, PickupKind, Sim, World};

impl World {
    /// Places the chosen kinds anew: where the track has them, or scattered from a seed that the track fixes.
    pub(crate) fn place_pickups(&mut self, chosen: impl Fn(&Def<PickupKind>) -> bool) {
        let (terrain, catalog) = (self.terrain.clone(), self.catalog.clone());
        let course = &terrain.course;
        self.remove_pickups(Departure::Reloaded, |pickup| pickup.placed && chosen(&pickup.kind));
        let mut mods_placed = std::collections::BTreeSet::new();
        let owner = |kind: &Def<PickupKind>| owner_of(kind.id()).to_owned();
        for placed in &course.file.pickups {
            let kind = placed.kind.as_deref().map_or(catalog.pickups.first(), |id| catalog.pickups.get(id));
            let Some(kind) = kind else { continue };
            if kind.scatter > 0 {
                mods_placed.insert(owner(kind));
            }
            if chosen(kind) {
                self.add_pickup(kind.clone(), &Dropping::respawning(placed.at.vec()), true, None);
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
                let account = Account::own(Owner::of(&owner(kind)));
                if self.add_pickup(kind.clone(), &Dropping::respawning(spot), true, Some(account)).is_none() {
                    break;
                }
            }
        }
    }

    /// The weights of a pool, before any script changes them.
    fn odds(&self, pool: &str) -> Odds {
        self.catalog.items.iter().filter_map(|item| Some((item.clone(), *item.pools.get(pool)?))).collect()
    }

    pub(super) fn draw(&mut self, pool: &str, odds: &Odds) -> Option<Def<Item>> {
        let mut left = self.random() * odds.iter().map(|(_, weight)| weight).sum::<f64>();
        let drawn = odds.iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        let item = drawn?.0.clone();
        self.events.push(Event::Roll { pool: pool.to_owned(), item: item.clone() });
        Some(item)
    }
}

impl Sim<'_> {
    /// Draws an item from a pool, with the odds that scripts give it.
    pub fn roll(self, pool: &str, collector: Option<BikeId>) -> Option<Def<Item>> {
        let odds = self.odds(pool, collector);
        self.world_mut().draw(pool, &odds)
    }

    pub(super) fn odds(self, pool: &str, collector: Option<BikeId>) -> Odds {
        let mut odds = self.world().odds(pool);
        self.hooks.roll(pool, collector, &mut odds);
        odds
    }
}
