//! What Rust code is given when a script calls it.

use std::cell::{Ref, RefMut};

use mlua::{Function, Value};
use pitlane_sim::{Account, Data, Entity, World};

use super::budget::{BYTES_A_STEP, MEMORY_LIMIT, TICK_BUDGET};
use super::fault::{Checked, Fault};
use super::host::{Host, Stage};
use super::plain::{MAX_VALUES, Reader};
use super::vm::Vm;

/// Wording an error and looking for a near name takes far longer than a call.
const REFUSAL_COST: usize = 100;

/// What an API function works with: the host, and the VM that called it.
#[derive(Clone, Copy)]
pub(crate) struct Cx<'a> {
    pub(crate) host: &'a Host,
    pub(crate) vm: &'a Vm,
    /// The definition and key that are being read, which name any hook found there.
    pub(crate) reading: &'a (&'a str, &'a str),
}

/// Stands for a thing's state, until that is put on Lua's stack.
pub(crate) struct StateOf(pub(crate) Entity);

impl<'a> Cx<'a> {
    pub(crate) fn new(host: &'a Host, vm: &'a Vm) -> Self {
        Self { host, vm, reading: &("", "") }
    }

    pub(crate) fn lua(self) -> &'a mlua::Lua {
        &self.vm.lua
    }

    pub(crate) fn world(self) -> Ref<'a, World> {
        self.host.world().borrow()
    }

    pub(crate) fn world_mut(self) -> RefMut<'a, World> {
        self.host.world().borrow_mut()
    }

    /// Copies a value that must be plain data. `name` is what messages call the value.
    pub(crate) fn to_data(self, name: &str, value: &Value) -> Checked<Data> {
        let mut reader = Reader::new(MAX_VALUES);
        let data = reader.read(self.lua(), name, value);
        self.charge(reader.values);
        if self.host.stage.get() == Stage::Loading {
            self.keep(data.weight())?;
        }
        match reader.complaint {
            _ if reader.is_full() => Err(format!("{name} is over the limit of {MAX_VALUES} values").into()),
            Some(complaint) => Err(complaint.into()),
            None => self.spend(0).map(|()| data),
        }
    }

    /// The calling mod's lasting table for a bike, a body or a pickup.
    #[inline]
    pub(crate) fn state_of(self, entity: Entity) -> Checked<StateOf> {
        if self.host.stage.get() == Stage::Drawing {
            self.vm.hand_over(self.host, self.vm.state.lend(self.lua(), entity, Clone::clone)?, true)?;
        }
        Ok(StateOf(entity))
    }

    /// Charges for work that is about to be done, and refuses it if that is more than is left.
    pub(crate) fn spend(self, steps: usize) -> Checked<()> {
        self.charge(steps);
        if self.host.calls.meter.is_spent() { Err(Fault::new(None, "out of budget").into()) } else { Ok(()) }
    }

    /// Tries a short cut. If that fails it has cost nothing, since how far it got may depend on the order of a table.
    #[inline]
    pub(crate) fn attempt<T>(self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        let meter = &self.host.calls.meter;
        let left = meter.left();
        (self.host.stage.get() != Stage::Loading).then(work).flatten().or_else(|| {
            meter.set(left);
            None
        })
    }

    /// Charges for text that is copied out of the VM.
    pub(crate) fn copy_out(self, bytes: usize) -> Checked<()> {
        self.spend(bytes / BYTES_A_STEP).and_then(|()| self.keep(bytes))
    }

    /// What is copied out while a mod loads may be kept in its definitions, so it counts as the mod's memory.
    fn keep(self, bytes: usize) -> Checked<()> {
        if self.host.stage.get() == Stage::Loading {
            self.vm.copied.set(self.vm.copied.get() + bytes + 32);
        }
        if self.vm.copied.get() > MEMORY_LIMIT { Err(Fault::out_of_memory(self.vm.index).into()) } else { Ok(()) }
    }

    /// Whether `check_carried` is sure to pass.
    #[inline]
    pub(crate) fn carries_little(self) -> bool {
        self.world().carried_bytes() <= MEMORY_LIMIT
    }

    /// Refuses to go on when the running hook's timers and queued events carry more than its mod may keep.
    pub(crate) fn check_carried(self) -> Checked<()> {
        let world = self.world();
        match world.account().filter(|_| world.carries_more_than(MEMORY_LIMIT)) {
            None => Ok(()),
            Some(Account { pressed_by: Some(_), .. }) => {
                Err(Fault::at_limit(format!("its timers and events are over the limit of {} MiB", MEMORY_LIMIT >> 20))
                    .into())
            }
            Some(_) => Err(Fault::out_of_memory(self.host.calls.payer.get().unwrap_or(self.vm.index)).into()),
        }
    }

    /// A query has come across this many things of other mods. A crowd of those is not the caller's doing, so it is given
    /// the steps to go through them.
    pub(crate) fn allow_for_crowd(self, things: usize) {
        const USUAL: usize = 256;
        const STEPS_EACH: usize = 24;
        let (calls, steps) = (&self.host.calls, (things.saturating_sub(USUAL) * STEPS_EACH) as i64);
        let payer = calls.payer.get().filter(|_| steps > 0).and_then(|index| self.host.vm(index));
        if payer.is_some_and(|payer| payer.credited.add(calls.period.get(), steps) <= 4 * TICK_BUDGET) {
            calls.meter.credit(steps);
            calls.total.set(calls.total.get() + steps);
        }
    }

    /// Counts work that the VM's interrupts do not see.
    pub(crate) fn charge(self, units: usize) {
        self.host.calls.meter.charge(units);
    }
}

/// Makes a Lua function of Rust code that needs the host. It holds the host weakly, so that a reload frees the old one.
pub(crate) fn host_function<A: mlua::FromLuaMulti + 'static, R: mlua::IntoLuaMulti + 'static>(
    cx: Cx,
    function: impl Fn(Cx, A) -> Checked<R> + 'static,
) -> mlua::Result<Function> {
    let (host, index) = (cx.host.weak(), cx.vm.index);
    cx.lua().create_function(move |_, args| {
        let unloaded = || mlua::Error::runtime("this mod is no longer loaded");
        let host = host.upgrade().ok_or_else(unloaded)?;
        let vm = host.vm(index).ok_or_else(unloaded)?;
        Ok(function(Cx::new(&host, &vm), args).inspect_err(|_| vm.meter.charge(REFUSAL_COST))?)
    })
}
