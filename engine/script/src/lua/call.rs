//! Calls a hook inside its limits: a counted budget, a nesting depth and an error boundary.

use std::rc::Rc;

use super::budget::{ENTRY_COST, HOOK_BUDGET, LOAD_BUDGET, MEMORY_LIMIT, TICK_BUDGET};
use super::context::Cx;
use super::fault::{Checked, Fault, FaultKind, Location};
use super::hook::Hook;
use super::host::Host;
use super::vm::Vm;

const MAX_NESTING: usize = 8;
const MAX_CROSSINGS: usize = 32;

impl Host {
    /// Runs a file or a stretch of a test on a budget of its own.
    pub(crate) fn budgeted<T>(&self, vm: &Vm, budget: i64, run: impl FnOnce() -> Checked<T>) -> Result<T, Fault> {
        self.calls.meter.set(budget);
        self.calls.open.set(true);
        let result = run().map_err(|error| vm.fault(&error.into()));
        self.calls.open.set(false);
        vm.tidy();
        result.map_err(|fault| match fault.kind {
            FaultKind::OutOfMemory(_) => Fault { message: out_of_memory(), ..fault },
            _ if self.calls.meter.is_spent() => Fault { message: over_budget(budget), ..fault },
            _ => fault,
        })
    }

    /// Runs a call between mods. Each VM limits only its own stack, so these need a limit of their own.
    pub(crate) fn nested<T>(&self, call: impl FnOnce() -> Checked<T>) -> Checked<T> {
        let depth = self.calls.crossings.get();
        if depth >= MAX_CROSSINGS {
            return Err(format!("calls between mods are nested over the limit of {MAX_CROSSINGS} deep").into());
        }
        self.calls.crossings.set(depth + 1);
        let result = call();
        self.calls.crossings.set(depth);
        result
    }

    /// Runs the hook that the running one replaces. It takes that one's place, so a long chain of patches is no nesting.
    pub(crate) fn run_replaced<T>(&self, hook: &Rc<Hook>, call: impl FnOnce(Cx) -> Checked<T>) -> Checked<Option<T>> {
        self.nested(|| {
            let patch = self.calls.stack.borrow_mut().pop();
            let result = self.run_hook(hook, call);
            self.calls.stack.borrow_mut().extend(patch);
            Ok(result)
        })
    }

    /// Runs `call` as the hook, and contains whatever goes wrong. `None` when the hook failed or is off.
    pub(crate) fn run_hook<T>(&self, hook: &Rc<Hook>, call: impl FnOnce(Cx) -> Checked<T>) -> Option<T> {
        let calls = &self.calls;
        let vm = self.vm(hook.vm).filter(|vm| !vm.off.get() && !hook.off.get())?;
        if calls.stack.borrow().len() >= MAX_NESTING {
            let message =
                format!("hooks are nested over the limit of {MAX_NESTING} deep; do two hooks trigger each other?");
            self.report(hook.vm, Fault::new(Location::of(&hook.function), message), Some(&hook.label));
            return None;
        }
        let outermost = !calls.open.replace(true);
        if outermost {
            calls.meter.set(HOOK_BUDGET);
        }
        let (before, siblings) = (calls.meter.left(), calls.nested.replace(0));
        #[expect(clippy::disallowed_types, reason = "only the profiler reads it")]
        let timing = calls.profiling.get().then(|| (std::time::Instant::now(), calls.nested_time.take()));
        calls.stack.borrow_mut().push(hook.clone());
        let cx = Cx::new(self, &vm);
        let result = vm.enter(cx).and_then(|()| call(cx)).map_err(|error| vm.fault(&error.into()));
        calls.stack.borrow_mut().pop();
        let own = (before - calls.meter.left() - calls.nested.get()).min(LOAD_BUDGET);
        if let Some((started, siblings)) = timing {
            let (time, mut profile) = (started.elapsed(), hook.profile.borrow_mut());
            profile.time += time.saturating_sub(calls.nested_time.replace(siblings + time));
            (profile.calls, profile.budget) = (profile.calls + 1, profile.budget.max(own as f64 / HOOK_BUDGET as f64));
        }

        let result = match result {
            Ok(value) => {
                self.check_tick_budget(hook, &vm, own);
                Some(value)
            }
            Err(fault) => {
                // A failure costs about as much time as this many steps.
                self.check_tick_budget(hook, &vm, own + 200);
                if self.contain(hook, fault, outermost || own > HOOK_BUDGET / 2) {
                    // The culprit is off now, and the hook that called it may finish.
                    calls.meter.set(before);
                }
                None
            }
        };
        calls.nested.set(if outermost { 0 } else { siblings + before - calls.meter.left() });
        if outermost {
            calls.open.set(false);
        }
        vm.tidy();
        result
    }

    /// Reports a failure and switches off what must not run again. Returns whether that was this hook.
    fn contain(&self, hook: &Hook, mut fault: Fault, answerable: bool) -> bool {
        if let FaultKind::OutOfMemory(index) = fault.kind
            && let Some(vm) = self.vm(index)
        {
            vm.switch_off();
            fault.message = format!("{}; `{}` is off until the next reload", out_of_memory(), vm.source.id());
        } else if fault.kind == FaultKind::StackOverflow {
            hook.off.set(true);
            fault.message = "stack overflow: endless recursion? This hook is off until the next reload".into();
        } else if self.calls.meter.is_spent() {
            // An innocent hook that was nested in the culprit says nothing.
            if !answerable {
                return false;
            }
            hook.off.set(true);
            fault.message = format!("{} This hook is off until the next reload", over_budget(HOOK_BUDGET));
        }
        fault.location = fault.location.or_else(|| Location::of(&hook.function));
        self.report(hook.vm, fault, Some(&hook.label));
        hook.off.get()
    }

    /// When a mod overspends its tick, the hook that spends much of it goes off.
    fn check_tick_budget(&self, hook: &Hook, vm: &Vm, units: i64) {
        let period = self.calls.period.get();
        let (by_mod, by_hook) = (vm.spent.add(period, units + ENTRY_COST), hook.spent.add(period, units + ENTRY_COST));
        if by_mod > TICK_BUDGET && (by_hook > TICK_BUDGET / 4 || by_mod > 2 * TICK_BUDGET) {
            hook.off.set(true);
            let message = format!(
                "the mod ran over its budget of {TICK_BUDGET} steps in one tick. This hook is off until the next reload"
            );
            self.report(hook.vm, Fault::new(Location::of(&hook.function), message), Some(&hook.label));
        }
    }
}

fn over_budget(budget: i64) -> String {
    format!("ran over its budget of {budget} steps: an endless loop?")
}

fn out_of_memory() -> String {
    format!("the mod's memory is over the limit of {} MiB", MEMORY_LIMIT >> 20)
}
