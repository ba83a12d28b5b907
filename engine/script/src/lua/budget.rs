//! How much work and memory a script may use. Work is counted in steps and never timed, so a script that runs away is
//! stopped at the same point on every machine.

use std::cell::Cell;

/// The steps that one call of a hook may take.
pub(crate) const HOOK_BUDGET: i64 = 100_000;
/// The steps that a file may take while its mod loads.
pub(crate) const LOAD_BUDGET: i64 = 10_000_000;
/// The steps that all of one mod's hooks together may take in a tick.
pub(super) const TICK_BUDGET: i64 = 1_000_000;
/// What entering a hook costs its mod's tick, which bounds events that cause each other.
pub(super) const ENTRY_COST: i64 = 40;
/// In bytes, for what a mod keeps in its VM, and again for the copies that the engine holds for it.
pub(super) const MEMORY_LIMIT: usize = 64 << 20;
/// Copying this many bytes of text is a step.
pub(crate) const BYTES_A_STEP: usize = 256;
/// The lines that a mod may print before it is held to a steady rate.
pub(crate) const LOG_BURST: f64 = 1000.0;

/// What is left of the running call's budget, shared by all VMs.
#[derive(Default)]
pub(crate) struct Meter(Cell<i64>);

impl Meter {
    pub(crate) fn charge(&self, units: usize) {
        self.0.set(self.0.get().saturating_sub(units.min(1 << 40) as i64));
    }

    pub(super) fn credit(&self, steps: i64) {
        self.0.set(self.0.get() + steps);
    }

    pub(super) fn left(&self) -> i64 {
        self.0.get()
    }

    pub(super) fn set(&self, steps: i64) {
        self.0.set(steps);
    }

    /// Runs the host's own Lua code without charging the script for it.
    pub(crate) fn free<T>(&self, work: impl FnOnce() -> T) -> T {
        let left = self.0.replace(i64::MAX / 2);
        let result = work();
        self.0.set(left);
        result
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.get() < 0
    }
}

/// Budget used within one tick or frame.
#[derive(Default)]
pub(crate) struct Spending(Cell<(u64, i64)>);

impl Spending {
    pub(super) fn within(&self, period: u64) -> i64 {
        self.add(period, 0)
    }

    /// Returns the total for the period so far.
    pub(super) fn add(&self, period: u64, units: i64) -> i64 {
        let (last, before) = self.0.get();
        let total = units + if last == period { before } else { 0 };
        self.0.set((period, total));
        total
    }
}
