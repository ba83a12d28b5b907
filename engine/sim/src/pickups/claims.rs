//! Who gets what. Contact, a rider's claim and a vacuum all end in the same checks, and only these grant.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;

use super::{MAX_PICKUPS, Pickup, PickupPhase as Phase};
use crate::accounts::Account;
use crate::catalog::EngineStat;
use crate::collider::first_contact;
use crate::{Bike, BikeId, Event, PickupMode, Sim, TICK_RATE, World};

const CLAIMS_A_SECOND: usize = 20;
/// The work for one bike and one account's pickups in one tick: the pickups that are measured, and those that scripts are asked about.
const MAX_MEASURED: usize = 512;
const MAX_ASKED: usize = 16;
/// How many can be reserved for one bike.
const MAX_INCOMING: usize = 64;
/// For this long after a refusal, contact does not announce it again, and a magnet does not try again.
const RETRY_TICKS: u64 = 30;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Refusal {
    BagFull,
    NotEligible,
    DistributionPending,
    TooFar,
    RateLimited,
}

/// A bike's side of the pipeline.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Collector {
    /// Reserved for it, or flying to it.
    pub(super) incoming: Vec<u32>,
    /// Reached or vacuumed, and not yet asked about.
    pub(super) wanted: VecDeque<u32>,
    pub(super) next_start: u64,
    /// The ticks of the last second's claims.
    claims: VecDeque<u64>,
    /// The tick at which each recently refused pickup was.
    refused: BTreeMap<u32, u64>,
}

struct Contact {
    pickup: u32,
    account: Option<Account>,
    bike: BikeId,
    /// Lower goes first: not refused lately, then priority, then who got there first, then who is nearer.
    order: (bool, f64, f32, f32),
}

impl Bike {
    /// The pickups that are reserved for it or flying to it.
    pub fn incoming(&self) -> &[u32] {
        &self.collector.incoming
    }

    pub(crate) fn was_refused(&self, pickup: u32) -> bool {
        self.collector.refused.contains_key(&pickup)
    }

    fn magnet(&self) -> f32 {
        self.engine_stat(EngineStat::Magnet)
    }
}

impl World {
    /// The nearest pickup that the interact button would claim.
    pub fn prompt(&self, bike: BikeId) -> Option<&Pickup> {
        let bike = self.pickups.has_prompts().then(|| self.bike(bike))?;
        let away = |pickup: &Pickup| pickup.position.distance(bike.position);
        let near = self.pickups.some_near(bike.position, self.pickups.reach(1.0), MAX_MEASURED);
        let asking = near
            .filter(|pickup| pickup.kind.mode == PickupMode::Interact && pickup.is_lying() && pickup.is_for(bike.id));
        asking
            .filter(|pickup| away(pickup) <= pickup.kind.radius && self.is_clear(bike, pickup))
            .min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    /// Whether it is within its height band and its line of sight, if it has them.
    fn is_clear(&self, bike: &Bike, pickup: &Pickup) -> bool {
        pickup.kind.height_band.is_none_or(|band| (pickup.home - bike.position).dot(bike.skyward()).abs() <= band)
            && (!pickup.kind.line_of_sight || self.visible(bike.position, pickup.home))
    }

    /// How far through its move the bike came within reach.
    fn reached(&self, bike: &Bike, pickup: &Pickup) -> Option<f32> {
        let kind = &pickup.kind;
        let radius = if kind.mode.homes() { (kind.radius * bike.magnet()).min(kind.max_radius) } else { kind.radius };
        first_contact(bike.previous - pickup.home, bike.position - pickup.home, radius)
            .filter(|_| self.is_clear(bike, pickup))
    }

    /// Draws in everything within a radius that can fly. Returns how many it will try.
    pub fn vacuum(&mut self, id: BikeId, radius: f32) -> usize {
        let bike = self.bike(id);
        let takes = |pickup: &&Pickup| {
            pickup.kind.mode.homes() && pickup.phase == Phase::Idle && pickup.is_for(id) && self.is_clear(bike, pickup)
        };
        let mut found: Vec<&Pickup> = self.pickups.near(bike.position, radius).filter(takes).collect();
        found.sort_by(|a, b| super::homing::precedence(bike, a, b));
        let found: Vec<u32> = found.into_iter().map(|pickup| pickup.id).collect();
        let wanted = &mut self.bike_mut(id).collector.wanted;
        wanted.extend(&found);
        wanted.truncate(MAX_PICKUPS);
        found.len()
    }

    fn contacts(&self) -> Vec<Contact> {
        let mut contacts = Vec::new();
        for bike in self.bikes.iter().filter(|bike| bike.is_active()) {
            let reach = self.pickups.reach(bike.magnet()) + bike.position.distance(bike.previous) + 0.01;
            for pickup in self.pickups.some_near(bike.position, reach, MAX_MEASURED) {
                let (mode, refused) = (pickup.kind.mode, bike.was_refused(pickup.id));
                let by_contact = !matches!(mode, PickupMode::Interact | PickupMode::Vacuum);
                let is_open = by_contact && pickup.is_lying() && pickup.is_for(bike.id) && !(refused && mode.homes());
                if let Some(time) = is_open.then(|| self.reached(bike, pickup)).flatten() {
                    let order = (refused, -pickup.kind.priority, time, pickup.home.distance(bike.position));
                    contacts.push(Contact { pickup: pickup.id, account: pickup.account, bike: bike.id, order });
                }
            }
        }
        contacts.sort_by(|a, b| a.order.partial_cmp(&b.order).unwrap_or(std::cmp::Ordering::Equal));
        contacts
    }

    /// The claim in a bike's input, with the checks that need no script.
    fn claim_of(&mut self, id: BikeId) -> Option<(u32, Result<(), Refusal>)> {
        let (input, now) = (&self.bike(id).input, self.tick);
        let claimed = input.claim.or_else(|| Some(input.interact.then(|| self.prompt(id))??.id))?;
        let claims = &mut self.bike_mut(id).collector.claims;
        claims.retain(|tick| tick + u64::from(TICK_RATE) > now);
        if claims.len() >= CLAIMS_A_SECOND {
            return Some((claimed, Err(Refusal::RateLimited)));
        }
        claims.push_back(now);
        let verdict =
            match self.pickup(claimed).filter(|pickup| pickup.is_lying() && pickup.kind.mode != PickupMode::Vacuum) {
                None => Err(Refusal::NotEligible),
                Some(pickup) => self.reached(self.bike(id), pickup).map(drop).ok_or(Refusal::TooFar),
            };
        Some((claimed, verdict))
    }

    pub(super) fn refuse(&mut self, id: u32, bike: BikeId, code: Refusal) {
        let now = self.tick;
        self.bike_mut(bike).collector.refused.insert(id, now);
        if let Some(pickup) = self.pickup(id).cloned() {
            self.pickups.ledger.note(&pickup, |flow| *flow.refusals.entry(code).or_default() += 1);
        }
        self.events.push(Event::Refuse { bike, pickup: id, code });
    }
}

impl Sim<'_> {
    pub(crate) fn collect_pickups(self) {
        let (contacts, bikes) = {
            let world = &mut *self.world_mut();
            let now = world.tick;
            world.bikes.iter_mut().for_each(|bike| bike.collector.refused.retain(|_, tick| *tick + RETRY_TICKS > now));
            (world.contacts(), world.bike_ids())
        };
        let mut asked = [0; crate::MAX_BIKES];
        let mut met = BTreeMap::<(BikeId, Option<Account>), usize>::new();
        for Contact { pickup, account, bike, order: (refused, _, time, _) } in contacts {
            let is_among_first = *met.entry((bike, account)).and_modify(|count| *count += 1).or_insert(1) <= MAX_ASKED;
            if self.may_ask(bike, &mut asked[bike.index()]) || (is_among_first && self.has_room_for(bike, account)) {
                self.attempt(pickup, bike, refused);
            } else if time > 0.0 && self.world().bike(bike).collector.wanted.len() < MAX_PICKUPS {
                self.world_mut().bike_mut(bike).collector.wanted.push_back(pickup);
            }
        }
        for bike in bikes {
            let claim = self.world_mut().claim_of(bike);
            match claim {
                Some((pickup, Ok(()))) => self.attempt(pickup, bike, false),
                Some((pickup, Err(code))) => self.world_mut().refuse(pickup, bike, code),
                None => {}
            }
            while !self.world().bike(bike).collector.wanted.is_empty() && self.may_ask(bike, &mut asked[bike.index()]) {
                let next = self.world_mut().bike_mut(bike).collector.wanted.pop_front();
                next.into_iter().for_each(|pickup| self.attempt(pickup, bike, false));
            }
            self.fly_pickups(bike);
        }
        let world = &mut *self.world_mut();
        world.pickups.ledger.watch_floor(world.pickups.drops() == 0, world.tick);
    }

    /// Whether the bike's queue is short of this account's pickups. However full others have made it, those then get a turn.
    fn has_room_for(self, bike: BikeId, account: Option<Account>) -> bool {
        let world = self.world();
        let incoming = world.bike(bike).incoming().iter().filter_map(|id| world.pickup(*id));
        incoming.filter(|pickup| pickup.account == account).count() < MAX_INCOMING
    }

    fn may_ask(self, bike: BikeId, asked: &mut usize) -> bool {
        *asked += 1;
        *asked <= MAX_ASKED && self.world().bike(bike).incoming().len() < MAX_INCOMING
    }

    /// Grants a pickup that the bike has reached, or reserves one that flies. Any hook on the way may change either.
    fn attempt(self, id: u32, bike: BikeId, quietly: bool) {
        let lying = || {
            self.world()
                .pickup(id)
                .filter(|pickup| pickup.is_lying() && self.world().bike(bike).is_active())
                .map(|pickup| pickup.kind.mode)
        };
        let outcome = lying().map_or(Ok(()), |_| {
            self.admit(id, bike).and_then(|room| match lying() {
                Some(mode) if mode.homes() => {
                    let mut world = self.world_mut();
                    world.enter(id, Phase::Reserved, Some(bike));
                    world.bike_mut(bike).collector.incoming.push(id);
                    Ok(())
                }
                Some(_) => self.grant_pickup(id, bike, room),
                None => Ok(()),
            })
        });
        if let Some(code) = outcome.err().filter(|_| !quietly) {
            self.world_mut().refuse(id, bike, code);
        }
    }

    /// Checks the owner, the distribution and the room, and returns how many the bike can take.
    pub(super) fn admit(self, id: u32, bike: BikeId) -> Result<u32, Refusal> {
        let pickup =
            self.world().pickup(id).filter(|pickup| pickup.is_for(bike)).cloned().ok_or(Refusal::NotEligible)?;
        if pickup.is_held() {
            return Err(Refusal::DistributionPending);
        }
        let may_have = |item| !pickup.kind.mode.homes() || self.hooks.can_gain(item, bike);
        if !(self.hooks.can_collect(&pickup.kind, bike, id) && pickup.item.as_ref().is_none_or(may_have)) {
            return Err(Refusal::NotEligible);
        }
        // One item replaces what its slot holds, as a box's does. A pile gives only what fits.
        let piled = pickup.item.as_ref().filter(|_| pickup.full > 1);
        let fits = piled
            .map_or(u32::MAX, |item| if item.instant { 1 } else { item.stack - self.world().bike(bike).count(item) });
        Some(self.hooks.room(&pickup.kind, bike, id).min(fits)).filter(|room| *room > 0).ok_or(Refusal::BagFull)
    }
}
