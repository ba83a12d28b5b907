//! One mod's Lua VM: its sandbox, globals, modules and state.

mod data;
mod maths;
mod modules;
mod ordering;
mod sandbox;
mod source;
mod state;
mod tables;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use mlua::{Function, Lua, Table, Value};

pub use data::show;
pub(crate) use data::{from_data, to_data};
pub(crate) use source::{Token, tokens};
pub(crate) use state::ModState;

use crate::Mod;
use crate::call::Spending;
use crate::declare::bind;
use crate::fault::{Checked, Fault, Location};
use crate::host::{Cx, Host, Stage};

pub(crate) const MEMORY_LIMIT: usize = 64 << 20;

pub(crate) struct Vm {
    pub(crate) lua: Lua,
    pub(crate) host: Weak<Host>,
    /// Its mod's place in the load order.
    pub(crate) index: usize,
    pub(crate) source: Arc<Mod>,
    /// What scripts see as their globals. It stays empty, so that every write comes to the host.
    env: Table,
    tables: tables::Tables,
    /// By file; `None` while it is being run.
    modules: RefCell<BTreeMap<String, Option<Value>>>,
    /// The table that `params` gives, by id.
    pub(crate) params: Table,
    /// Tables that the host makes once: the prelude's helpers, and API sections by name.
    pub(crate) cache: RefCell<BTreeMap<String, Table>>,
    state: state::State,
    /// The last global that was read and does not exist, which often explains the error that follows.
    missing: RefCell<Option<(String, Location)>>,
    /// While `check` looks for them: every global that does not exist.
    undefined: RefCell<Option<Vec<String>>>,
    /// Out of memory, and so off until the next reload.
    pub(crate) off: Cell<bool>,
    pub(crate) spent: Spending,
    /// The lines that it may still print, and the tick at which that was worked out.
    pub(crate) log_allowance: Cell<(f64, u64)>,
    pub(crate) log_was_cut: Cell<bool>,
    /// The memory in use after the last collection.
    live: Rc<Cell<usize>>,
}

impl Vm {
    pub(crate) fn new(host: &Host, index: usize) -> mlua::Result<Rc<Self>> {
        let lua = sandbox::new_lua()?;
        let vm = Rc::new(Self {
            host: host.weak(),
            index,
            source: host.mods[index].clone(),
            env: lua.create_table()?,
            tables: tables::Tables::new(&lua)?,
            params: lua.create_table()?,
            modules: RefCell::default(),
            cache: RefCell::default(),
            state: state::State::new(&lua)?,
            missing: RefCell::default(),
            undefined: RefCell::default(),
            off: Cell::new(false),
            spent: Spending::default(),
            log_allowance: Cell::new((crate::api::LOG_BURST, 0)),
            log_was_cut: Cell::new(false),
            live: Rc::default(),
            lua,
        });
        let cx = Cx::new(host, &vm);
        sandbox::install(cx)?;
        bind::install(cx)?;
        sandbox::seal(cx)?;
        Ok(vm)
    }

    /// Swaps the loading API for the racing one.
    pub(crate) fn finish_loading(&self, cx: Cx) -> Checked<()> {
        bind::start_racing(cx)?;
        self.lua.globals().raw_set("state", &self.state.root)?;
        crate::api::refresh_params(cx)
    }

    /// Before this VM's code runs.
    pub(crate) fn enter(&self, cx: Cx) -> Checked<()> {
        if cx.host.stage.get() == Stage::Drawing {
            self.state.freeze(&self.state.root)?;
        }
        Ok(())
    }

    /// Collects garbage by the amount allocated. Luau's own collector is paced by the clock, so it stays stopped.
    pub(crate) fn tidy(&self) {
        let live = self.live.get();
        if self.lua.used_memory() > live + (live / 2).clamp(512 << 10, 4 << 20) {
            sandbox::collect(&self.lua, &self.live);
        }
    }

    pub(crate) fn switch_off(&self) {
        self.off.set(true);
        sandbox::collect(&self.lua, &self.live);
    }

    pub(crate) fn explain_missing(&self, name: &str) -> String {
        sandbox::explain_missing(&self.lua, name)
    }

    pub(crate) fn fault(&self, error: &mlua::Error) -> Fault {
        let mut fault = Fault::from_lua(error, self.index);
        let missing = self.missing.take().filter(|(_, at)| Some(at) == fault.location.as_ref());
        if let Some((name, _)) = missing {
            fault.message = format!("{} ({})", self.explain_missing(&name), fault.message);
        } else if fault.message == "attempt to modify a readonly table" {
            fault.message += " (params and the API are read-only, and so is state inside on.draw)";
        }
        fault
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
