//! What Rust code is given when a script calls it.

use std::cell::{Ref, RefMut};

use mlua::{Function, Value};
use pitlane_sim::{Data, Entity, World};

use super::fault::Checked;
use super::host::{Host, Stage};
use super::plain::{MAX_VALUES, Reader};
use super::vm::Vm;

/// What an API function works with: the host, and the VM that called it.
#[derive(Clone, Copy)]
pub(crate) struct Cx<'a> {
    pub(crate) host: &'a Host,
    pub(crate) vm: &'a Vm,
    /// The definition and key that are being read, which name any hook found there.
    pub(crate) reading: (&'a str, &'a str),
}

impl<'a> Cx<'a> {
    pub(crate) fn new(host: &'a Host, vm: &'a Vm) -> Self {
        Self { host, vm, reading: ("", "") }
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
        let mut reader = Reader::default();
        let data = reader.read(name, value);
        self.charge(reader.values);
        match reader.complaint {
            _ if reader.is_full() => Err(format!("{name} is over the limit of {MAX_VALUES} values").into()),
            Some(complaint) => Err(complaint.into()),
            None => Ok(data),
        }
    }

    /// The calling mod's lasting table for a bike, a body or a pickup.
    pub(crate) fn state_of(self, entity: Entity) -> Checked<mlua::Table> {
        let table = self.vm.state.of(self.lua(), entity)?;
        if self.host.stage.get() == Stage::Drawing {
            self.vm.state.freeze(&table)?;
        }
        Ok(table)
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
        Ok(function(Cx::new(&host, &vm), args)?)
    })
}
