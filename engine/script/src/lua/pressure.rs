//! One mod can make another's hooks run over and over: by a storm of events, or by spawning a swarm of its bodies. That work
//! is counted apart from the hook's own mod, which then loses nothing by it, and the mod that presses is the one to be named.

use std::rc::Rc;

use pitlane_sim::{Account, Owner};

use super::budget::TICK_BUDGET;
use super::fault::{Fault, Location};
use super::hook::Hook;
use super::host::Host;
use super::vm::Vm;

/// To make one hook run this often in a tick is a storm, however little the hook does.
const STORM: i64 = 1000;

#[derive(Clone, Copy)]
pub(super) struct Pressure {
    by: Owner,
    /// False when a third mod has passed it on, and may have added to it.
    is_direct: bool,
}

impl Pressure {
    /// For a hook that runs on `account` because of something on the account `cause`.
    pub(super) fn of(account: Account, cause: Option<Account>) -> Option<Self> {
        Some(Self { by: account.pressed_by?, is_direct: cause?.pressed_by.is_none() })
    }
}

impl Host {
    /// Whether a mod still has steps in this tick for what another presses it to do.
    pub(super) fn bears(&self, vm: &Vm, pressure: Pressure) -> bool {
        vm.pressed.borrow().get(&pressure.by).is_none_or(|spent| spent.within(self.calls.period.get()) <= TICK_BUDGET)
    }

    pub(super) fn count_pressed(&self, hook: &Hook, vm: &Vm, pressure: Pressure, steps: i64) {
        let period = self.calls.period.get();
        let spent = vm.pressed.borrow_mut().entry(pressure.by).or_default().add(period, steps);
        let calls = hook.pressed_calls.add(period, pressure.is_direct.into());
        if spent <= TICK_BUDGET {
            return;
        }
        let what = format!("that took over {TICK_BUDGET} steps in one tick, and the rest were left out");
        match self.vms().find(|presser| presser.owner == pressure.by).filter(|_| calls >= STORM) {
            Some(presser) => self.stop_storm(&presser, &format!("{}; {what}", pressing(self, hook))),
            // It cannot be told whether the hook is too slow or is called too often, so neither mod is stopped.
            None => self.warn_of_pressure(hook, pressure, &what),
        }
    }

    /// Switches off the hook of the pressing mod that has been busiest in this tick.
    fn stop_storm(&self, presser: &Vm, message: &str) {
        let spent = |hook: &Rc<Hook>| hook.spent.within(self.calls.period.get());
        let running = self.calls.stack.borrow().iter().rfind(|hook| hook.vm == presser.index).cloned();
        let all = self.calls.all.borrow();
        let own = all.iter().filter(|hook| hook.vm == presser.index && spent(hook) > 0);
        match running.or_else(|| own.max_by_key(|hook| spent(hook)).cloned()) {
            Some(feeder) if feeder.off.replace(true) => {}
            Some(feeder) => {
                let fault = Fault::new(
                    Location::of(&feeder.function),
                    format!("{message}. This hook is off until the next reload"),
                );
                self.report(presser.index, fault, Some(&feeder.label));
            }
            None => self.report(presser.index, Fault::new(None, message), None),
        }
    }

    /// Tells the pressing mod's author, once, what has come of it.
    pub(super) fn warn_of_pressure(&self, hook: &Hook, pressure: Pressure, what: &str) {
        let Some(presser) = self.vms().find(|presser| presser.owner == pressure.by) else { return };
        if self.journal.borrow_mut().pressed.insert((presser.index, hook.number)) {
            let report = self.describe(presser.index, Fault::new(None, format!("{}; {what}", pressing(self, hook))));
            self.journal.borrow_mut().warn(report);
        }
    }
}

fn pressing(host: &Host, hook: &Hook) -> String {
    format!("this mod makes the hook {} of `{}` run over and over", hook.label, host.mods[hook.vm].id())
}
