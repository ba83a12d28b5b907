//! One mod's Lua VM, and what the host keeps for it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use mlua::{Lua, Table, Value};
use pitlane_mods::Mod;

use super::budget::{LOG_BURST, Spending};
use super::context::Cx;
use super::fault::{Checked, Fault, FaultKind, Location};
use super::host::{Host, Stage};
use super::missing::explain_missing;
use super::state::{ModState, State};
use super::tables::Tables;

pub(crate) struct Vm {
    pub(crate) lua: Lua,
    pub(crate) host: Weak<Host>,
    /// Its mod's place in the load order.
    pub(crate) index: usize,
    pub(crate) source: Arc<Mod>,
    /// What scripts see as their globals. It stays empty, so that every write comes to the host.
    pub(super) env: Table,
    pub(crate) tables: Tables,
    /// By file; `None` while it is being run.
    pub(super) modules: RefCell<BTreeMap<String, Option<Value>>>,
    /// The table that `params` gives, by id.
    pub(crate) params: Table,
    /// Tables that the host makes once: the prelude's helpers, and API topics by name.
    pub(crate) cache: RefCell<BTreeMap<String, Table>>,
    pub(crate) state: State,
    /// The last global that was read and does not exist, which often explains the error that follows.
    pub(super) missing: RefCell<Option<(String, Location)>>,
    /// While `check` looks for them: every global that does not exist.
    pub(super) undefined: RefCell<Option<Vec<String>>>,
    /// Out of memory, and so off until the next reload.
    pub(crate) off: Cell<bool>,
    pub(crate) spent: Spending,
    /// The lines that it may still print, and the tick at which that was worked out.
    pub(crate) log_allowance: Cell<(f64, u64)>,
    pub(crate) log_was_cut: Cell<bool>,
    /// The memory in use after the last collection.
    pub(super) live: Rc<Cell<usize>>,
}

impl Vm {
    pub(super) fn new(host: &Host, index: usize, lua: Lua) -> mlua::Result<Self> {
        Ok(Self {
            host: host.weak(),
            index,
            source: host.mods[index].clone(),
            env: lua.create_table()?,
            tables: Tables::new(&lua)?,
            params: lua.create_table()?,
            modules: RefCell::default(),
            cache: RefCell::default(),
            state: State::new(&lua)?,
            missing: RefCell::default(),
            undefined: RefCell::default(),
            off: Cell::new(false),
            spent: Spending::default(),
            log_allowance: Cell::new((LOG_BURST, 0)),
            log_was_cut: Cell::new(false),
            live: Rc::default(),
            lua,
        })
    }

    /// Readies the VM for its code to run. While drawing, that makes its state read-only.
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
            collect(&self.lua, &self.live);
        }
    }

    /// Copies the state out, and reports what in it is not plain data. `None` when it is over the limit, which switches the
    /// mod off.
    pub(crate) fn capture(&self, host: &Host) -> Option<ModState> {
        let report = |message| host.report(self.index, Fault::new(None, message), None);
        match self.state.capture(&host.world().borrow()) {
            Ok((state, complaint)) => {
                complaint.into_iter().for_each(report);
                Some(state)
            }
            Err(message) => {
                if !self.off.replace(true) {
                    report(format!("{message}; the mod is off until the next reload"));
                }
                None
            }
        }
    }

    pub(crate) fn switch_off(&self) {
        self.off.set(true);
        collect(&self.lua, &self.live);
    }

    pub(crate) fn explain_missing(&self, name: &str) -> String {
        explain_missing(&self.lua, name)
    }

    /// An error that this VM raised, with what the VM knows about its cause.
    pub(crate) fn fault(&self, error: &mlua::Error) -> Fault {
        let mut fault = Fault::from_lua(error, self.index);
        let missing = self.missing.take().filter(|(_, at)| Some(at) == fault.location.as_ref());
        if let Some((name, _)) = missing {
            fault.message = format!("{} ({})", self.explain_missing(&name), fault.message);
        } else if fault.kind == FaultKind::ReadOnly {
            fault.message += " (params and the API are read-only, and so is state inside on.draw)";
        }
        fault
    }
}

/// Collects all garbage, and notes in `live` how much memory is left in use.
pub(super) fn collect(lua: &Lua, live: &Cell<usize>) {
    // It can only fail for want of memory, which the script's next allocation reports.
    let _ = lua.gc_collect();
    lua.gc_stop();
    live.set(lua.used_memory());
}
