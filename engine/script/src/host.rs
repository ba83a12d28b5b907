//! One generation of scripts: a VM for each mod, what they defined, and the world that they rule.
//! A reload makes a new host and moves a snapshot into it.

use std::cell::{Cell, OnceCell, Ref, RefCell, RefMut};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use pitlane_sim::{Catalog, Sim, World};

use crate::api::hud::Widget;
use crate::call::{Calls, LOAD_BUDGET};
use crate::fault::{Checked, Fault};
use crate::journal::Journal;
use crate::mods::ENTRY;
use crate::registry::Registry;
use crate::testing::TestRun;
use crate::vm::Vm;
use crate::{Mod, ModSet, Report};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Loading,
    Racing,
    /// Inside `on.draw`, which may change nothing.
    Drawing,
}

pub(crate) struct Host {
    this: Weak<Self>,
    pub(crate) mods: Vec<Arc<Mod>>,
    /// One for each of `mods`; empty for a mod that did not load.
    vms: Vec<RefCell<Option<Rc<Vm>>>>,
    /// Changes only while loading, so hooks may run under a shared borrow.
    pub(crate) registry: RefCell<Registry>,
    pub(crate) catalog: OnceCell<Arc<Catalog>>,
    pub(crate) world: OnceCell<RefCell<World>>,
    pub(crate) stage: Cell<Stage>,
    pub(crate) calls: Calls,
    pub(crate) assets: crate::assets::Assets,
    pub(crate) journal: RefCell<Journal>,
    pub(crate) widgets: RefCell<Vec<Widget>>,
    pub(crate) testing: RefCell<Option<TestRun>>,
}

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

    pub(crate) fn sim(self) -> Sim<'a> {
        self.host.sim()
    }

    pub(crate) fn world(self) -> Ref<'a, World> {
        self.sim().world()
    }

    pub(crate) fn world_mut(self) -> RefMut<'a, World> {
        self.sim().world_mut()
    }

    /// Counts work that the VM's interrupts do not see.
    pub(crate) fn charge(self, units: usize) {
        self.host.calls.meter.charge(units);
    }
}

impl Host {
    /// Runs every mod's entry. A mod that fails is left out with its dependants, and the journal says why.
    pub(crate) fn load(set: &ModSet) -> Rc<Self> {
        let host = Rc::new_cyclic(|this| Self {
            this: this.clone(),
            mods: set.mods.clone(),
            vms: set.mods.iter().map(|_| RefCell::default()).collect(),
            registry: RefCell::new(Registry::new()),
            catalog: OnceCell::new(),
            world: OnceCell::new(),
            stage: Cell::new(Stage::Loading),
            calls: Calls::default(),
            assets: Default::default(),
            journal: RefCell::default(),
            widgets: RefCell::default(),
            testing: RefCell::default(),
        });
        set.errors.iter().for_each(|report| host.journal.borrow_mut().error(report.clone()));
        for (index, source) in set.mods.iter().enumerate() {
            for (key, message) in source.manifest.unknown_keys() {
                host.journal.borrow_mut().warn(source.manifest_report(key, message));
            }
            // The dependency's own error is the news; this one only says what follows from it.
            if let Some(id) = source.manifest.depends.keys().find(|id| host.vm_named(id).is_none()) {
                let message = format!("`{}` needs `{id}`, which did not load", source.id());
                host.journal.borrow_mut().error(source.manifest_report(id, message));
                continue;
            }
            let before = host.registry.borrow().clone();
            if let Err(fault) = host.load_mod(index) {
                host.report(index, fault.at_its_key(source), None);
                host.vms[index].take();
                host.registry.replace(before);
            }
        }
        host
    }

    fn load_mod(&self, index: usize) -> Result<(), Fault> {
        let source = &self.mods[index];
        let vm = Vm::new(self, index).map_err(|error| Fault::from_lua(&error, index))?;
        self.vms[index].replace(Some(vm.clone()));
        // A mod may be nothing but tracks.
        if source.files.contains_key(ENTRY) || source.tracks().next().is_none() {
            self.run_file(&vm, ENTRY)?;
        }
        Ok(())
    }

    /// Runs a file while loading, and checks the ids that its definitions mention.
    pub(crate) fn run_file(&self, vm: &Vm, file: &str) -> Result<(), Fault> {
        self.budgeted(vm, LOAD_BUDGET, || vm.run_module(Cx::new(self, vm), file).map(drop))?;
        self.registry.borrow_mut().check_references(self)
    }

    /// Ends the loading stage. There is no catalog when the stock definitions are missing.
    pub(crate) fn finish_loading(&self) {
        self.stage.set(Stage::Racing);
        for vm in self.vms() {
            if let Err(refusal) = vm.finish_loading(Cx::new(self, &vm)) {
                self.report(vm.index, Fault::from_lua(&refusal.into(), vm.index), None);
            }
        }
        let catalog = Catalog { assets: self.assets.all(), ..self.registry.borrow().catalog() };
        if !(catalog.modes.is_empty() || catalog.classes.is_empty() || catalog.drivers.is_empty()) {
            self.catalog.get_or_init(|| Arc::new(catalog));
        } else if let Some(base) = self.mods.first().filter(|_| self.journal.borrow().errors.is_empty()) {
            let message = "a race needs a bike, a driver and a mode to be defined".to_owned();
            self.journal.borrow_mut().error(Report::new(base, ENTRY, None, message));
        }
    }

    pub(crate) fn weak(&self) -> Weak<Self> {
        self.this.clone()
    }

    pub(crate) fn vm(&self, index: usize) -> Option<Rc<Vm>> {
        self.vms[index].borrow().clone()
    }

    pub(crate) fn vm_named(&self, id: &str) -> Option<Rc<Vm>> {
        self.vm(self.mods.iter().position(|source| source.id() == id)?)
    }

    pub(crate) fn vms(&self) -> impl Iterator<Item = Rc<Vm>> + '_ {
        (0..self.vms.len()).filter_map(|index| self.vm(index))
    }

    /// Only once a race has started; the API's access rules keep scripts from it before that.
    pub(crate) fn sim(&self) -> Sim<'_> {
        Sim::new(self.world.get().expect("the race has started"), self)
    }

    pub(crate) fn catalog(&self) -> Checked<&Arc<Catalog>> {
        self.catalog.get().ok_or_else(|| "this needs a running race; use it inside a hook".into())
    }

    /// A report of a fault, blamed on the mod where it lies or else on mod `index`.
    pub(crate) fn describe(&self, index: usize, fault: Fault) -> Report {
        let owner = fault.location.as_ref().and_then(|at| self.mods.iter().find(|source| source.id() == at.mod_id));
        match owner.zip(fault.location) {
            Some((source, at)) => Report::new(source, &at.file, Some(at.line), fault.message),
            None => Report::new(&self.mods[index], ENTRY, None, fault.message),
        }
    }

    /// Notes an error, or counts it again.
    pub(crate) fn report(&self, index: usize, mut fault: Fault, hook: Option<&str>) {
        let mut journal = self.journal.borrow_mut();
        let at = fault.location.as_ref();
        let known = journal.errors.iter_mut().find(|known| {
            known.hook.as_deref() == hook
                && match at {
                    Some(at) => known.line == Some(at.line) && known.file == at.file && known.mod_id == at.mod_id,
                    None => known.mod_id == self.mods[index].id() && known.message == fault.message,
                }
        });
        match known {
            Some(known) => known.count += 1,
            None => {
                fault.message.truncate(fault.message.floor_char_boundary(2000));
                let tick = self.world.get().and_then(|world| Some(world.try_borrow().ok()?.tick));
                journal.error(Report { hook: hook.map(str::to_owned), tick, ..self.describe(index, fault) });
            }
        }
    }
}
