//! A mod's functions that the engine calls, and the record of those that are running.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use mlua::{Function, LuaString};

use super::budget::{Meter, Spending};

/// A mod's function that the engine calls.
pub(crate) struct Hook {
    pub(crate) vm: usize,
    /// Its place among all hooks, in the order that they were made.
    pub(crate) number: u32,
    pub(crate) function: Function,
    /// Such as "base:mine on_touch" or "on.tick".
    pub(crate) label: String,
    /// The hook that this one was patched over.
    pub(crate) replaces: Option<Rc<Hook>>,
    /// Without this it runs whenever it is called.
    pub(crate) condition: OnceCell<Condition>,
    /// It has run away, and is not called again until the next reload.
    pub(crate) off: Cell<bool>,
    /// Whether it has ever been called, which `check` wants to know.
    pub(crate) has_run: Cell<bool>,
    pub(crate) spent: Spending,
    /// How often in this tick another mod has pressed it to run.
    pub(crate) pressed_calls: Spending,
    pub(crate) profile: RefCell<HookProfile>,
}

/// When a listener has something to do. At any other time Lua is not entered.
pub(crate) struct Condition {
    /// The id of the mode that is being raced.
    pub(crate) mode: Option<String>,
    pub(crate) phase: Option<pitlane_sim::Phase>,
    /// The id of an effect that is running on any bike.
    pub(crate) effect: Option<String>,
    /// The id of an action that any bike holds down.
    pub(crate) action: Option<String>,
    /// The id of a kind of which there is a body.
    pub(crate) body: Option<String>,
    /// A key of its mod's `state`, whose value is neither nil nor false.
    pub(crate) key: Option<LuaString>,
}

/// What is running now, across all VMs.
#[derive(Default)]
pub(crate) struct Calls {
    pub(crate) meter: Rc<Meter>,
    /// The hooks that are running, outermost first.
    pub(crate) stack: RefCell<Vec<Rc<Hook>>>,
    /// Every hook that was made, for snapshots of which are off.
    pub(crate) all: RefCell<Vec<Rc<Hook>>>,
    /// The index of the mod whose budget the meter is counting down. Its nested hooks share that budget.
    pub(super) payer: Cell<Option<usize>>,
    /// Every step so far, by which a test that never ends is stopped.
    pub(crate) total: Cell<i64>,
    /// What the hooks nested in the running one have used.
    pub(super) nested: Cell<i64>,
    /// How many calls between mods are under way.
    pub(super) crossings: Cell<usize>,
    /// Counts ticks and frames.
    pub(super) period: Cell<u64>,
    pub(crate) profiling: Cell<bool>,
    /// The time that the hooks nested in the running one have taken.
    pub(super) nested_time: Cell<Duration>,
}

impl Calls {
    /// Starts a tick or a frame, in which each mod has its whole allowance again.
    pub(crate) fn next_period(&self) {
        self.period.set(self.period.get() + 1);
    }
}

/// What a hook has cost since profiling began. Time and steps are the hook's own, without those of hooks nested in it.
#[derive(Clone, Debug, Default)]
pub struct HookProfile {
    pub label: String,
    pub calls: u64,
    pub time: Duration,
    /// The largest share of its budget that one call has used.
    pub budget: f64,
    pub off: bool,
}
