//! A pickup's life: it appears, settles, is granted or leaves, and may come back.

use glam::Vec3;

use super::{Pickup, PickupPhase as Phase, Refusal};
use crate::accounts::{Account, Resource};
use crate::{BikeId, Catalog, Def, Event, Item, PickupKind, PickupMode, Sim, World};

/// How long a thrown pickup is in the air: 300 ms.
const SETTLE_TICKS: u64 = 18;
/// The `since` of a pickup that waits for the next round.
const NEVER: u64 = u64::MAX;

/// Why a pickup has gone.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Departure {
    Granted,
    Expired,
    Removed,
    RoundEnded,
    Reloaded,
}

/// How a pickup is added.
#[derive(Clone, Debug)]
pub struct Dropping {
    pub position: Vec3,
    /// Instead of one from its kind's pool.
    pub item: Option<Def<Item>>,
    pub count: u32,
    pub owner: Option<BikeId>,
    pub thrown_from: Option<Vec3>,
    /// In ticks.
    pub delay: u64,
    pub respawns: bool,
}

impl Dropping {
    pub fn at(position: Vec3) -> Self {
        Self { position, item: None, count: 1, owner: None, thrown_from: None, delay: 0, respawns: false }
    }

    pub(super) fn respawning(position: Vec3) -> Self {
        Self { respawns: true, ..Self::at(position) }
    }
}

impl World {
    pub fn pickup(&self, id: u32) -> Option<&Pickup> {
        self.pickups.get(id)
    }

    /// Adds a pickup that is waiting to appear.
    pub(super) fn add_pickup(
        &mut self,
        kind: Def<PickupKind>,
        how: &Dropping,
        placed: bool,
        account: Option<Account>,
    ) -> Option<u32> {
        self.accounts.take(account, Resource::Drops, 0)?;
        let Dropping { position, owner, respawns, .. } = *how;
        let on_road =
            self.terrain.course.road.as_ref().filter(|_| kind.mode == PickupMode::WalkOver).and_then(|road| {
                let at = road.find(position);
                (at.offset.abs() < road.section_at(at).width / 2.0 && at.height.abs() < 4.0)
                    .then_some((at.distance, at.offset))
            });
        let id = self.next_id();
        self.pickups.insert(Pickup {
            id,
            kind,
            position,
            previous: position,
            home: position,
            item: how.item.clone(),
            count: 0,
            phase: Phase::Waiting,
            owner,
            collector: None,
            since: self.tick + how.delay,
            respawns,
            placed,
            full: how.count,
            thrown: how.thrown_from,
            flight: (0, Vec3::ZERO),
            was_taken: false,
            released: None,
            on_road,
            cause: self.causes.current,
            account,
        });
        Some(id)
    }

    /// Moves a pickup on to a phase, and announces it.
    pub(super) fn enter(&mut self, id: u32, phase: Phase, bike: Option<BikeId>) {
        self.step_to(id, phase, bike, None);
    }

    fn step_to(&mut self, id: u32, phase: Phase, bike: Option<BikeId>, reason: Option<Departure>) {
        let Some(pickup) = self.pickups.get_mut(id) else { return };
        (pickup.phase, pickup.collector) = (phase, bike);
        let event = Event::Pickup { pickup: id, kind: pickup.kind.clone(), phase, bike, reason };
        self.events.insert(self.events.len(), event, pickup.account);
        self.pickups.schedule(id);
    }

    /// Lays it down at its home.
    pub(super) fn lay_down(&mut self, id: u32, phase: Phase) {
        if let Some(pickup) = self.pickups.get_mut(id) {
            (pickup.position, pickup.previous) = (pickup.home, pickup.home);
        }
        self.enter(id, phase, None);
    }

    /// Takes it out of play, and logs whatever is left in it. It waits for the tick `back_at`, or goes for good.
    fn despawn(&mut self, id: u32, reason: Departure, back_at: Option<u64>) {
        let Some(pickup) = self.pickup(id).cloned() else { return };
        if pickup.count > 0 {
            self.pickups.ledger.note(&pickup, |flow| flow.despawned.entry(reason).or_default().add(1, pickup.count));
        }
        if pickup.phase != Phase::Waiting {
            let was_granted = pickup.count == 0;
            self.step_to(
                id,
                Phase::Despawned,
                pickup.collector,
                Some(if was_granted { Departure::Granted } else { reason }),
            );
        }
        if let Some(bike) = pickup.collector {
            self.bike_mut(bike).collector.incoming.retain(|incoming| *incoming != id);
        }
        match self.pickups.get_mut(id).zip(back_at) {
            Some((pickup, tick)) => {
                (pickup.phase, pickup.since, pickup.count, pickup.collector) = (Phase::Waiting, tick, 0, None);
                pickup.released = None;
                (pickup.position, pickup.previous) = (pickup.home, pickup.home);
                self.pickups.schedule(id);
            }
            None => {
                self.pickups.remove(id);
                self.accounts.release(pickup.account, Resource::Drops, 0);
            }
        }
    }

    pub fn remove_pickup(&mut self, id: u32) {
        self.despawn(id, Departure::Removed, None);
    }

    pub(super) fn remove_pickups(&mut self, reason: Departure, goes: impl Fn(&Pickup) -> bool) {
        let going: Vec<u32> = self.pickups.iter().filter(|pickup| goes(pickup)).map(|pickup| pickup.id).collect();
        going.into_iter().for_each(|id| self.despawn(id, reason, None));
    }

    /// Drops go, and what comes back does so now.
    pub(crate) fn reset_pickups(&mut self) {
        self.remove_pickups(Departure::RoundEnded, |pickup| !pickup.respawns);
        let waiting: Vec<u32> =
            self.pickups.iter().filter(|pickup| !pickup.is_active()).map(|pickup| pickup.id).collect();
        waiting.into_iter().for_each(|id| self.despawn(id, Departure::RoundEnded, Some(self.tick)));
    }

    /// Moves the pickups onto reloaded definitions, and returns the ids that are gone. A box whose item is gone rolls again.
    pub(crate) fn rebind_pickups(&mut self, catalog: &Catalog) -> Vec<String> {
        let mut gone = Vec::new();
        for old in self.pickups.iter().cloned().collect::<Vec<_>>() {
            let (kind, item) =
                (catalog.pickups.get(old.kind.id()), old.item.as_ref().map(|item| catalog.items.get(item.id())));
            let lost_item = old.item.as_ref().filter(|_| matches!(item, Some(None)));
            gone.extend(
                lost_item
                    .map(|item| item.id().to_owned())
                    .into_iter()
                    .chain(kind.is_none().then(|| old.kind.id().to_owned())),
            );
            let Some((kind, pickup)) =
                kind.filter(|kind| lost_item.is_none() || kind.pool.is_some()).zip(self.pickups.get_mut(old.id))
            else {
                self.despawn(old.id, Departure::Reloaded, None);
                continue;
            };
            (pickup.kind, pickup.item) = (kind.clone(), item.flatten().cloned());
            if lost_item.is_some() && old.is_active() {
                self.despawn(old.id, Departure::Reloaded, Some(self.tick));
            }
        }
        self.pickups.reindex();
        gone
    }

    /// Lets a deferred pickup be taken, now or once it has settled: by anyone, or by one bike, to which it then flies.
    /// False when it has been released already, or is another bike's.
    pub fn release(&mut self, id: u32, to: Option<BikeId>) -> bool {
        let waits = |pickup: &&mut Pickup| {
            pickup.kind.mode == PickupMode::Deferred
                && pickup.released.is_none()
                && to.is_none_or(|to| pickup.is_for(to))
        };
        let Some(pickup) = self.pickups.get_mut(id).filter(waits) else { return false };
        (pickup.owner, pickup.released) = (to.or(pickup.owner), Some(to));
        if pickup.is_held() {
            self.settle(id);
        }
        true
    }

    fn settle(&mut self, id: u32) {
        let Some((mode, released)) = self.pickup(id).map(|pickup| (pickup.kind.mode, pickup.released)) else { return };
        self.lay_down(
            id,
            if mode == PickupMode::Deferred && released.is_none() { Phase::Reserved } else { Phase::Idle },
        );
        released.flatten().into_iter().for_each(|bike| self.bike_mut(bike).collector.wanted.push_front(id));
    }

    fn move_thrown(&mut self) {
        for id in std::mem::take(&mut self.pickups.settling) {
            let Some(pickup) = self.pickups.get_mut(id).filter(|pickup| pickup.phase == Phase::Spawned) else {
                continue;
            };
            let (through, from) =
                ((self.tick - pickup.since) as f32 / SETTLE_TICKS as f32, pickup.thrown.unwrap_or(pickup.home));
            let arc = Vec3::Z * through * (1.0 - through) * (4.0 + from.distance(pickup.home) * 0.7);
            (pickup.previous, pickup.position) = (pickup.position, from.lerp(pickup.home, through) + arc);
            if through < 1.0 { self.pickups.settling.push(id) } else { self.settle(id) }
        }
    }
}

impl Sim<'_> {
    /// Returns the pickup's id, or `None` at the limit.
    pub fn drop_pickup(self, kind: Def<PickupKind>, how: &Dropping) -> Option<u32> {
        let account = self.world().account();
        let id = self.world_mut().add_pickup(kind, how, false, account)?;
        if how.delay == 0 {
            self.appear(id);
        }
        Some(id)
    }

    fn appear(self, id: u32) {
        let rolls = |pickup: &&Pickup| pickup.item.is_none() || pickup.was_taken;
        let pool = self.world().pickup(id).filter(rolls).and_then(|pickup| pickup.kind.pool.clone());
        let item = pool.and_then(|pool| self.roll(&pool, None));
        let world = &mut *self.world_mut();
        let Some(pickup) = world.pickups.get_mut(id) else { return };
        (pickup.item, pickup.since, pickup.count) = (item.or(pickup.item.take()), world.tick, pickup.full);
        pickup.position = pickup.thrown.unwrap_or(pickup.home);
        pickup.previous = pickup.position;
        let pickup = pickup.clone();
        world.pickups.ledger.note(&pickup, |flow| flow.spawned.add(1, pickup.count));
        world.enter(id, Phase::Spawned, None);
        if pickup.thrown.is_some() { world.pickups.settling.push(id) } else { world.settle(id) }
    }

    /// Brings in the pickups that are due, and removes dropped ones whose time is up.
    pub(crate) fn renew_pickups(self) {
        let due = {
            let world = &mut *self.world_mut();
            world.move_thrown();
            world.pickups.take_due(world.tick)
        };
        for id in due {
            let found = self.world().pickup(id).map(|pickup| (pickup.phase, pickup.account));
            match found {
                Some((Phase::Waiting, account)) => self.brought_about(None, account, || self.appear(id)),
                _ => self.world_mut().despawn(id, Departure::Expired, None),
            }
        }
    }

    /// Gives a bike up to `room` of what a pickup holds. The grant is in the books before any script hears of it.
    pub(super) fn grant_pickup(self, id: u32, bike: BikeId, room: u32) -> Result<(), Refusal> {
        let Some(pickup) = self.world().pickup(id).cloned() else { return Ok(()) };
        let (kind, mut item, count) = (pickup.kind.clone(), pickup.item.clone(), room.min(pickup.count));
        // A box gives the item that it shows, unless a script has other odds for this collector.
        if let Some(pool) = &kind.pool {
            let own = self.odds(pool, Some(bike));
            if own != self.odds(pool, None) {
                item = self.world_mut().draw(pool, &own);
            }
        }
        if !item.as_ref().is_none_or(|item| self.hooks.can_gain(item, bike)) {
            return Err(Refusal::NotEligible);
        }
        {
            let world = &mut *self.world_mut();
            let Some(left) = world.pickups.get_mut(id) else { return Ok(()) };
            (left.count, left.was_taken) = (left.count - count, true);
            world.pickups.ledger.note(&pickup, |flow| flow.granted.add(u64::from(count == pickup.count), count));
            let steps = [Phase::Reserved, Phase::Collecting, Phase::Granted].into_iter();
            steps.filter(|phase| *phase > pickup.phase).for_each(|phase| world.enter(id, phase, Some(bike)));
            if let Some(item) = &item {
                world.tally.entry(item.id().to_owned()).or_default().collected += count;
            }
            world.events.push(Event::Collect { bike, kind: kind.clone(), item: item.clone(), position: pickup.home });
        }
        if let Some(item) = &item {
            self.grant(bike, item, count);
        }
        self.caused_by(pickup.cause, || self.hooks.collected(&kind, bike, id, count));
        let mut world = self.world_mut();
        if count < pickup.count {
            world.lay_down(id, Phase::Idle);
        } else {
            let back_at = pickup.respawns.then(|| kind.respawn.map_or(NEVER, |delay| world.tick + delay));
            world.despawn(id, Departure::Granted, back_at);
        }
        Ok(())
    }
}
