//! A VM's memory: its limit, collecting its garbage, and charging for large allocations.
//!
//! Luau's own collector is paced by the clock, so it stays stopped. How much garbage a VM holds differs between a race and its
//! restored copy, so a script pays for what it has allocated, in coarse amounts, and not for when a collection falls.

use std::cell::Cell;

use mlua::Lua;

use super::budget::MEMORY_LIMIT;

/// Each whole MiB that a hook allocates costs this many steps.
const MIB_COST: usize = 800;
/// A running hook pays each time that it has allocated this much.
const INSTALMENT: usize = 32 << 20;

pub(super) struct Heap {
    limit: Cell<usize>,
    /// The bytes in use after the last collection.
    live: Cell<usize>,
    /// What is in use beyond this has not been paid for.
    paid_to: Cell<i64>,
    /// With more than this in use, `on_interrupt` has something to do.
    alarm: Cell<usize>,
}

impl Heap {
    pub(super) fn new() -> Self {
        Self { limit: Cell::new(MEMORY_LIMIT), live: Cell::new(0), paid_to: Cell::new(0), alarm: Cell::new(0) }
    }

    pub(super) fn set_limit(&self, lua: &Lua, bytes: usize) {
        self.limit.set(bytes);
        lua.set_memory_limit(bytes).expect("the VM is mlua's own");
        self.pay_to(self.paid_to.get());
    }

    pub(super) fn live(&self) -> usize {
        self.live.get()
    }

    /// Whether what is alive leaves so little room that collecting it again and again can use up a hook's steps.
    pub(super) fn is_nearly_full(&self) -> bool {
        self.live() > self.limit.get() / 16 * 15
    }

    /// Luau does not collect when an allocation fails, so garbage must never get near the limit.
    fn crowded_at(&self) -> usize {
        self.live.get().midpoint(self.limit.get())
    }

    fn pay_to(&self, bytes: i64) {
        self.paid_to.set(bytes);
        self.alarm.set(self.crowded_at().min((bytes + INSTALMENT as i64).max(0) as usize));
    }

    pub(super) fn collect(&self, lua: &Lua) {
        let before = lua.used_memory();
        // It can only fail for want of memory, which the script's next allocation reports.
        let _ = lua.gc_collect();
        lua.gc_stop();
        self.live.set(lua.used_memory());
        self.pay_to(self.paid_to.get() - (before as i64 - self.live.get() as i64));
    }

    /// Before a script runs: what is there already is not its doing.
    pub(super) fn begin(&self, lua: &Lua) {
        self.pay_to(lua.used_memory() as i64);
    }

    /// While a script runs. Returns the steps to charge it.
    #[inline]
    pub(super) fn on_interrupt(&self, lua: &Lua) -> usize {
        let used = lua.used_memory();
        if used <= self.alarm.get() {
            return 0;
        }
        let instalments = (used as i64 - self.paid_to.get()).max(0) as usize / INSTALMENT;
        self.pay_to(self.paid_to.get() + (instalments * INSTALMENT) as i64);
        // A heap that is nearly full has to be collected again and again, which is slow.
        let is_thrashing = used > self.crowded_at() && self.live() > self.limit.get() / 2;
        if used > self.crowded_at() {
            self.collect(lua);
        }
        (instalments + usize::from(is_thrashing)) * (INSTALMENT >> 20) * MIB_COST
    }

    /// After a script has run: collects if there is enough garbage, and returns the steps that are still owed.
    pub(super) fn end(&self, lua: &Lua) -> usize {
        let (used, live) = (lua.used_memory(), self.live());
        let owed = (used as i64 - self.paid_to.get()).max(0) as usize >> 20;
        self.pay_to(self.paid_to.get() + ((owed as i64) << 20));
        if used > live + (live / 2).clamp(512 << 10, 4 << 20) {
            self.collect(lua);
        }
        owed * MIB_COST
    }
}
