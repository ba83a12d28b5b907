//! One mod's Lua VM, and what the host keeps for it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use mlua::{IntoLua, Lua, Table};
use pitlane_mods::Mod;
use pitlane_sim::Owner;

use super::budget::{LOG_BURST, MEMORY_LIMIT, Meter, Spending};
use super::drawing::Guard;
use super::fault::{CallError, Checked, Fault, FaultKind, Location};
use super::heap::Heap;
use super::host::{Host, Stage};
use super::keeping::complaint;
use super::missing::explain_missing;
use super::native::Counter;
use super::plain::{LASTING, MAX_VALUES};
use super::state::{ModState, State, StateCopy};
use super::tables::Tables;

/// Only `audit` holds a running mod to the limit on its state, so that taking a snapshot or a hash never changes the race.
const FAR_OVER: usize = 4 * MAX_VALUES;

pub(crate) struct Vm {
    pub(crate) lua: Lua,
    pub(crate) host: Weak<Host>,
    /// Its mod's place in the load order.
    pub(crate) index: usize,
    pub(crate) source: Arc<Mod>,
    /// Its mod, as the simulation's accounts know it.
    pub(crate) owner: Owner,
    /// What scripts see as their globals. It stays empty, so that every write comes to the host.
    pub(super) env: Table,
    /// The globals that a script has at hand without looking them up, until it replaces one.
    pub(super) at_hand: Table,
    /// Whether a script has set a global, or has run a file while drawing. Until then drawing can change neither.
    pub(super) has_own_globals: Cell<bool>,
    pub(crate) tables: Tables,
    /// What each file that has been run returned, and the proxies of other mods' modules.
    pub(super) modules: Table,
    /// The files that are being run now.
    pub(super) loading: RefCell<BTreeSet<String>>,
    /// The table that `params` gives, by id.
    pub(crate) params: Table,
    /// Tables that the host makes once: the prelude's helpers, and API topics by name.
    pub(crate) cache: RefCell<BTreeMap<String, Table>>,
    pub(crate) state: State,
    pub(super) heap: Rc<Heap>,
    /// The host's.
    pub(crate) meter: Rc<Meter>,
    pub(super) counter: Counter,
    /// What a member of the API has just failed with, on its way to be raised.
    pub(crate) refusal: Cell<Option<CallError>>,
    /// For each kind of handle, the address of its declaration, which only the bindings can read.
    pub(crate) handle_topics: Cell<[*const (); 4]>,
    pub(super) guard: Guard,
    /// The last global that was read and does not exist, which often explains the error that follows.
    pub(super) missing: RefCell<Option<(String, Location)>>,
    /// While `check` looks for them: every global that does not exist.
    pub(super) undefined: RefCell<Option<Vec<String>>>,
    /// It has outgrown its memory or its state, and is off until the mods change.
    pub(crate) off: Cell<bool>,
    /// The steps of its hooks in this tick.
    pub(super) spent: Spending,
    /// The steps that they have taken under pressure from each other mod, which are counted apart.
    pub(super) pressed: RefCell<BTreeMap<Owner, Spending>>,
    /// The steps that it has been given in this tick to deal with other mods' crowds.
    pub(super) credited: Spending,
    /// The bytes that have been copied out of it while it loaded, which its definitions may keep.
    pub(super) copied: Cell<usize>,
    /// How many files it has asked for that are missing or broken.
    pub(crate) bad_assets: Cell<usize>,
    /// The lines that it may still print, and the tick at which that was worked out.
    pub(crate) log_allowance: Cell<(f64, u64)>,
    pub(crate) log_was_cut: Cell<bool>,
}

impl Vm {
    pub(super) fn new(host: &Host, index: usize, lua: Lua) -> mlua::Result<Self> {
        Ok(Self {
            host: host.weak(),
            index,
            source: host.mods[index].clone(),
            owner: Owner::of(host.mods[index].id()),
            env: lua.create_table()?,
            at_hand: lua.create_table()?,
            has_own_globals: Cell::new(false),
            tables: Tables::new(&lua)?,
            modules: lua.create_table()?,
            loading: RefCell::default(),
            params: lua.create_table()?,
            cache: RefCell::default(),
            state: State::new(&lua)?,
            heap: Rc::new(Heap::new()),
            meter: host.calls.meter.clone(),
            counter: Counter::default(),
            refusal: Cell::new(None),
            handle_topics: Cell::new([std::ptr::null(); 4]),
            guard: Guard::default(),
            missing: RefCell::default(),
            undefined: RefCell::default(),
            off: Cell::new(false),
            spent: Spending::default(),
            pressed: RefCell::default(),
            credited: Spending::default(),
            copied: Cell::new(0),
            bad_assets: Cell::new(0),
            log_allowance: Cell::new((LOG_BURST, 0)),
            log_was_cut: Cell::new(false),
            lua,
        })
    }

    /// Before a script gets hold of a value that the VM already had, such as the hook that is about to run. While drawing,
    /// this is what makes sure that any change to it is undone.
    #[inline]
    pub(super) fn hand_over(&self, host: &Host, value: impl IntoLua, is_state: bool) -> Checked<()> {
        if host.stage.get() == Stage::Drawing { self.protect(host, value, is_state) } else { Ok(()) }
    }

    /// Tells the guard of drawing that no script can change a table, or anything in it.
    pub(crate) fn vouch_for(&self, table: &Table) -> Checked<()> {
        self.guard.protect(&self.meter, "vouch_for", table)
    }

    #[cold]
    fn protect(&self, host: &Host, value: impl IntoLua, is_state: bool) -> Checked<()> {
        let meter = &host.calls.meter;
        if self.guard.begin(&self.lua, &self.heap) {
            let [storage, series] = &self.state.lasting;
            self.guard.protect(meter, "begin", (host.viewer.get(), &self.state.root, storage, series))?;
            if self.has_own_globals.get() {
                self.protect_globals()?;
            }
        }
        self.guard.protect(meter, "protect", (value, is_state))
    }

    fn protect_globals(&self) -> Checked<()> {
        self.guard.protect(&self.meter, "protect_entries", &self.modules)?;
        self.guard.protect(&self.meter, "protect", self.lua.globals())
    }

    /// Before a file is run, or another mod's module is noted.
    pub(super) fn before_requiring(&self, host: &Host) -> Checked<()> {
        self.hand_over(host, mlua::Nil, false)?;
        let is_first = host.stage.get() == Stage::Drawing && !self.has_own_globals.replace(true);
        if is_first { self.protect_globals() } else { Ok(()) }
    }

    /// After the HUD has been drawn. Returns false when drawing has tried to keep too much for the next frame.
    pub(crate) fn end_drawing(&self, host: &Host) -> bool {
        self.guard.end(&self.lua, &self.heap, &host.calls.meter)
    }

    /// The state as plain data, and a report of what in it is not. `None` when it is far over the limit.
    pub(crate) fn capture(&self, host: &Host) -> Option<ModState> {
        self.capture_within(host, if self.off.get() { MAX_VALUES } else { FAR_OVER })
    }

    /// A copy for a snapshot, unless the state is far over the limit, or has switched the mod off.
    pub(crate) fn copy_state(&self, host: &Host) -> Option<StateCopy> {
        if self.off.get() {
            self.capture(host)?;
        }
        self.with_room(|| self.state.copy(&self.lua, &host.world().borrow(), FAR_OVER))
    }

    /// Puts a copy in place of the state that the VM has.
    pub(crate) fn replace_state(&self, copy: &StateCopy) -> mlua::Result<()> {
        // Until the old one has been collected, there may be two.
        self.with_room(|| {
            let restored = self.state.restore(&self.lua, copy);
            self.heap.end(&self.lua);
            restored
        })
    }

    /// The host's own work must not fail because a script has used up the memory.
    fn with_room<T>(&self, work: impl FnOnce() -> T) -> T {
        self.heap.set_limit(&self.lua, self.lua.used_memory() + MEMORY_LIMIT);
        let result = work();
        self.heap.set_limit(&self.lua, MEMORY_LIMIT);
        result
    }

    /// Switches the mod off if its state is over the limit. Gives the state of a mod that stays on.
    pub(crate) fn audit(&self, host: &Host) -> Option<ModState> {
        if self.off.get() {
            return None;
        }
        let captured = self.capture_within(host, MAX_VALUES);
        if let Some(state) = &captured {
            let complaints = LASTING.iter().zip(state.lasting()).filter_map(|(name, data)| complaint(name, data));
            complaints.for_each(|message| host.report(self.index, Fault::new(None, message), None));
        } else {
            self.off.set(true);
            let message = format!(
                "state is over the limit of {MAX_VALUES} values, with `series` and `storage`; the mod is off until the next reload"
            );
            host.report(self.index, Fault::new(None, message), None);
        }
        captured
    }

    fn capture_within(&self, host: &Host, limit: usize) -> Option<ModState> {
        let (state, complaint) = self.state.capture(&self.lua, &host.world().borrow(), limit)?;
        complaint.into_iter().for_each(|message| host.report(self.index, Fault::new(None, message), None));
        Some(state)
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
            fault.message += " (params and the API are read-only, and so are state, series and storage inside on.draw)";
        }
        fault
    }
}
