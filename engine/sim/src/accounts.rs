//! Whose each body, drop, timer and queued event is, so that a mod which makes too many runs into its own limit and not into
//! everyone's. None of this is part of the hash.

use std::collections::BTreeMap;

/// Of each resource, for one account.
pub const MAX_HELD: usize = 10_000;
/// Of each resource, for all accounts together.
pub const MAX_HELD_IN_ALL: usize = 100_000;
/// The last of those are kept for accounts that hold fewer than `MODEST`, so that no group of mods can shut out the rest.
const RESERVE: usize = 5_000;
const MODEST: usize = 250;
/// How many things one account may make in a race. Ids are never reused, and a hundred mods must not run out of them.
pub const MAX_MADE: u32 = 40_000_000;
/// A hook is being pressed once another mod has made it run this often, beyond once in every `EASING` ticks.
const PRESSING: u32 = 64;
const EASING: u64 = 8;
/// The count stops here, so that the pressure is gone ten seconds after its cause.
const MOST_PRESSURE: u32 = PRESSING + 75;

/// A mod. It goes by a hash of the mod's id, so it stays the same through reloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner(u64);

impl Owner {
    pub fn of(mod_id: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(mod_id.as_bytes()))
    }
}

/// What a thing or a piece of work is counted against. What the engine does by itself has no account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Account {
    /// The mod whose hook does it.
    pub by: Owner,
    /// The mod that is making that hook run over and over, as with a storm of events. What is done under such pressure is
    /// counted apart, and so never uses up what `by` has for itself.
    pub pressed_by: Option<Owner>,
}

impl Account {
    pub fn own(by: Owner) -> Self {
        Self { by, pressed_by: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resource {
    Bodies,
    Drops,
    Timers,
}

/// The limit that keeps an account from making one more of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortage {
    /// `MAX_HELD`.
    Held,
    /// `MAX_HELD_IN_ALL`.
    HeldInAll,
    /// `MAX_MADE`.
    Made,
}

#[derive(Clone, Default)]
struct Holdings {
    things: [usize; 3],
    /// Of the data that its timers carry.
    bytes: usize,
    made: u32,
}

impl Holdings {
    fn add(&mut self, resource: Resource, bytes: usize) {
        self.things[resource as usize] += 1;
        (self.bytes, self.made) = (self.bytes + bytes, self.made + 1);
    }

    fn remove(&mut self, resource: Resource, bytes: usize) {
        self.things[resource as usize] -= 1;
        self.bytes -= bytes;
    }
}

#[derive(Clone, Default)]
pub(crate) struct Accounts {
    each: BTreeMap<Option<Account>, Holdings>,
    all: Holdings,
    /// By the mod that presses, the mod that is pressed, and the number of its hook.
    pressure: BTreeMap<(Owner, Owner, u32), u32>,
    /// The mod that first used each column of the results.
    pub(crate) columns: BTreeMap<String, Option<Account>>,
}

impl Accounts {
    pub(crate) fn shortage(&self, account: Option<Account>, resource: Resource) -> Option<Shortage> {
        let (held, made) = self.each.get(&account).map_or((0, 0), |own| (own.things[resource as usize], own.made));
        let is_modest = account.is_none_or(|account| held < MODEST && account.pressed_by.is_none());
        if held >= MAX_HELD {
            Some(Shortage::Held)
        } else if self.all.things[resource as usize] >= MAX_HELD_IN_ALL - if is_modest { 0 } else { RESERVE } {
            Some(Shortage::HeldInAll)
        } else {
            (made >= MAX_MADE || self.all.made >= 100 * MAX_MADE).then_some(Shortage::Made)
        }
    }

    /// Counts one more thing, which carries `bytes`. `None` at a limit.
    pub(crate) fn take(&mut self, account: Option<Account>, resource: Resource, bytes: usize) -> Option<()> {
        self.shortage(account, resource).is_none().then(|| {
            self.each.entry(account).or_default().add(resource, bytes);
            self.all.add(resource, bytes);
        })
    }

    /// A thing that `take` counted has gone.
    pub(crate) fn release(&mut self, account: Option<Account>, resource: Resource, bytes: usize) {
        self.each.entry(account).or_default().remove(resource, bytes);
        self.all.remove(resource, bytes);
    }

    pub(crate) fn bytes_of(&self, account: Option<Account>) -> usize {
        self.each.get(&account).map_or(0, |own| own.bytes)
    }

    pub(crate) fn bytes_in_all(&self) -> usize {
        self.all.bytes
    }

    /// The account for a call of hook number `hook` of the mod `by`, which runs because of something on the account `cause`.
    pub(crate) fn for_hook(&mut self, cause: Option<Account>, by: Owner, hook: u32) -> Account {
        let pressed_by = cause.and_then(|cause| {
            cause.pressed_by.or_else(|| (cause.by != by && self.press(cause.by, by, hook)).then_some(cause.by))
        });
        // A mod that has used up its own account would do the same with any other, so the fault is its own.
        let is_spent = || self.each.get(&Some(Account::own(by))).is_some_and(|own| own.things.contains(&MAX_HELD));
        Account { by, pressed_by: pressed_by.filter(|presser| *presser != by && !is_spent()) }
    }

    fn press(&mut self, presser: Owner, pressed: Owner, hook: u32) -> bool {
        let level = self.pressure.entry((presser, pressed, hook)).or_default();
        *level = (*level + 1).min(MOST_PRESSURE);
        *level > PRESSING
    }

    /// Once a tick.
    pub(crate) fn ease(&mut self, tick: u64) {
        if !tick.is_multiple_of(EASING) {
            return;
        }
        self.pressure.retain(|_, level| {
            *level -= 1;
            *level > 0
        });
    }
}
