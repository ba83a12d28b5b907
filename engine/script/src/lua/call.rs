//! Calls a hook inside its limits: a counted budget, a nesting depth and an error boundary. Whatever goes wrong is laid at
//! the door of the mod that caused it.

use std::rc::Rc;

use pitlane_sim::Account;

use super::budget::{ENTRY_COST, HOOK_BUDGET, LOAD_BUDGET, MEMORY_LIMIT, TICK_BUDGET};
use super::context::Cx;
use super::fault::{Checked, Fault, FaultKind, Location};
use super::hook::{Condition, Hook};
use super::host::{Host, Stage};
use super::pressure::Pressure;
use super::stack::Slot;
use super::vm::Vm;

const MAX_NESTING: usize = 8;
const MAX_CROSSINGS: usize = 32;
/// A failure takes about as long as this many steps.
const FAILURE_COST: i64 = 200;

impl Host {
    /// Runs a file, a console line or a stretch of a test on a budget of its own.
    pub(crate) fn budgeted<T>(&self, vm: &Vm, budget: i64, run: impl FnOnce() -> Checked<T>) -> Result<T, Fault> {
        let (calls, world) = (&self.calls, self.world.get());
        calls.meter.set(budget);
        calls.payer.set(Some(vm.index));
        world.inspect(|world| world.borrow_mut().resume_account(Some(Account::own(vm.owner))));
        vm.heap.begin(&vm.lua);
        let result = run().map_err(|error| vm.fault(&error.into()));
        calls.total.set(calls.total.get() + budget - calls.meter.left() + vm.heap.end(&vm.lua) as i64);
        world.inspect(|world| world.borrow_mut().resume_account(None));
        calls.payer.set(None);
        result.map_err(|fault| match fault.kind {
            FaultKind::OutOfMemory(_) => Fault { message: out_of_memory(), ..fault },
            _ if calls.meter.is_spent() => Fault { message: over_budget(budget), ..fault },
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
        let is_due = |vm: &Vm| hook.condition.get().is_none_or(|condition| self.is_met(condition, vm));
        let vm = self.vm(hook.vm).filter(|vm| !vm.off.get() && !hook.off.get() && is_due(vm))?;
        if self.calls.stack.borrow().len() >= MAX_NESTING {
            self.report_nesting(hook);
            return None;
        } else if self.stage.get() == Stage::Drawing {
            return self.run_counted(hook, &vm, None, call);
        }
        let (account, cause) = self.world().borrow_mut().open_account(vm.owner, hook.number);
        let pressure = Pressure::of(account, cause);
        let may_run = pressure.is_none_or(|pressure| self.bears(&vm, pressure));
        let result = if may_run { self.run_counted(hook, &vm, pressure, call) } else { None };
        self.world().borrow_mut().resume_account(cause);
        result
    }

    fn is_met(&self, Condition { mode, phase, effect, action, body, key }: &Condition, vm: &Vm) -> bool {
        let is_set = |key| Slot::with(&vm.lua, &vm.state.root, |state| state.is_set(key)) == Some(true);
        let world = self.world().borrow();
        let mut running = world.bikes.iter().flat_map(|bike| &bike.effects);
        let is_held = |id: &String| {
            let held = world.bikes.iter().fold(0, |held, bike| held | bike.input.actions);
            world.catalog.actions.iter().any(|action| held >> action.index() & 1 == 1 && action.id() == id)
        };
        mode.as_ref().is_none_or(|mode| world.race.mode.id() == mode)
            && phase.is_none_or(|phase| world.race.phase == phase)
            && effect.as_ref().is_none_or(|effect| running.any(|it| it.effect.id() == effect))
            && action.as_ref().is_none_or(is_held)
            && body.as_ref().is_none_or(|kind| world.bodies().any(|body| body.kind.id() == kind))
            && key.as_ref().is_none_or(is_set)
    }

    fn run_counted<T>(
        &self,
        hook: &Rc<Hook>,
        vm: &Vm,
        pressure: Option<Pressure>,
        call: impl FnOnce(Cx) -> Checked<T>,
    ) -> Option<T> {
        let calls = &self.calls;
        // A hook shares the budget of a caller from its own mod. Inside another mod's call it has its own, and costs that
        // mod nothing.
        let (outer_payer, outer_left) = (calls.payer.replace(Some(hook.vm)), calls.meter.left());
        let shares = outer_payer == Some(hook.vm) && self.stage.get() != Stage::Drawing;
        if !shares {
            calls.meter.set(HOOK_BUDGET);
            vm.heap.begin(&vm.lua);
        }
        let (before, siblings) = (calls.meter.left(), calls.nested.replace(0));
        #[expect(clippy::disallowed_types, reason = "only the profiler reads it")]
        let timing = calls.profiling.get().then(|| (std::time::Instant::now(), calls.nested_time.take()));
        hook.has_run.set(true);
        vm.missing.take();
        calls.stack.borrow_mut().push(hook.clone());
        let result = vm.hand_over(self, &hook.function, false).and_then(|()| call(Cx::new(self, vm)));
        calls.stack.borrow_mut().pop();
        let own = (before - calls.meter.left() - calls.nested.get()).clamp(0, LOAD_BUDGET);
        if let Some((started, siblings)) = timing {
            let (time, mut profile) = (started.elapsed(), hook.profile.borrow_mut());
            profile.time += time.saturating_sub(calls.nested_time.replace(siblings + time));
            (profile.calls, profile.budget) = (profile.calls + 1, profile.budget.max(own as f64 / HOOK_BUDGET as f64));
        }

        let result = result.map_err(|error| vm.fault(&error.into()));
        let steps = own + ENTRY_COST + vm.heap.end(&vm.lua) as i64 + if result.is_ok() { 0 } else { FAILURE_COST };
        calls.total.set(calls.total.get() + steps);
        match pressure {
            Some(pressure) => self.count_pressed(hook, vm, pressure, steps),
            None => self.check_tick_budget(hook, vm, steps),
        }
        let result = result.map_err(|fault| self.contain(hook, fault, pressure, !shares || own > HOOK_BUDGET / 2));
        // When the culprit has been switched off, the hook that called it may finish.
        if !shares || matches!(result, Err(true)) {
            calls.meter.set(outer_left);
        }
        calls.nested.set(siblings + outer_left - calls.meter.left());
        calls.payer.set(outer_payer);
        result.ok()
    }

    /// Reports a failure and switches off what must not run again. Returns whether that was this hook. A hook that is not
    /// `answerable` has only run out of the budget that its caller had spent.
    fn contain(&self, hook: &Hook, mut fault: Fault, pressure: Option<Pressure>, answerable: bool) -> bool {
        let stop = |why: &str| {
            hook.off.set(true);
            format!("{why} This hook is off until the next reload")
        };
        let (mut culprit, is_drawing) = (hook.vm, self.stage.get() == Stage::Drawing);
        match fault.kind {
            FaultKind::AtLimit if let Some(pressure) = pressure => {
                self.warn_of_pressure(hook, pressure, &fault.message);
                return false;
            }
            FaultKind::OutOfMemory(index) if !is_drawing && let Some(vm) = self.outgrown(index, hook) => {
                vm.off.set(true);
                self.world().borrow_mut().cancel_timers_of(Account::own(vm.owner));
                fault.message = format!("{}; `{}` is off until the next reload", out_of_memory(), vm.source.id());
                culprit = index;
            }
            FaultKind::OutOfMemory(_) => {
                fault.message = stop(&format!("it needs more than {} MiB of memory.", MEMORY_LIMIT >> 20))
            }
            FaultKind::StackOverflow => fault.message = stop("stack overflow: endless recursion?"),
            FaultKind::Runaway => fault.message = stop(&format!("{}.", fault.message)),
            _ if self.calls.meter.is_spent() && !answerable => return false,
            _ if self.calls.meter.is_spent() && self.vm(hook.vm).is_some_and(|vm| vm.heap.is_nearly_full()) => {
                fault.message = stop(&format!(
                    "the mod's memory has reached the limit of {} MiB: does a table grow for ever?",
                    MEMORY_LIMIT >> 20
                ))
            }
            _ if self.calls.meter.is_spent() => fault.message = stop(&over_budget(HOOK_BUDGET)),
            _ => {}
        }
        fault.location = fault.location.or_else(|| Location::of(&hook.function).filter(|_| culprit == hook.vm));
        self.report(culprit, fault, Some(&hook.label));
        hook.off.get()
    }

    /// The VM that has run out of memory, unless that is only because another mod's hook has asked too much of it.
    fn outgrown(&self, index: usize, hook: &Hook) -> Option<Rc<Vm>> {
        let vm = self.vm(index)?;
        vm.heap.collect(&vm.lua);
        (index == hook.vm || vm.heap.live() > MEMORY_LIMIT / 4 * 3).then_some(vm)
    }

    /// Blames the mod that has the most hooks in the nest, and not whichever hook came last.
    fn report_nesting(&self, refused: &Rc<Hook>) {
        let stack = self.calls.stack.borrow();
        let hooks = || stack.iter().chain([refused]);
        let culprit = hooks().max_by_key(|hook| hooks().filter(|other| other.vm == hook.vm).count()).unwrap_or(refused);
        let message =
            format!("hooks are nested over the limit of {MAX_NESTING} deep; do two hooks trigger each other?");
        self.report(culprit.vm, Fault::new(Location::of(&culprit.function), message), Some(&culprit.label));
    }

    /// When a mod overspends its tick, the hook that spends much of it goes off.
    fn check_tick_budget(&self, hook: &Hook, vm: &Vm, steps: i64) {
        let period = self.calls.period.get();
        let (by_mod, by_hook) = (vm.spent.add(period, steps), hook.spent.add(period, steps));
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
