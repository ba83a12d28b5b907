//! One generation of scripts: a VM for each mod, and what they share. A reload makes a new host and moves a snapshot into it.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use pitlane_assets::{AssetId, Loaded, Room};
use pitlane_mods::{ENTRY, Mod, Report};
use pitlane_sim::{Catalog, World};

use super::fault::{Checked, Fault};
use super::hook::Calls;
use super::journal::Journal;
use super::vm::Vm;

/// How many different errors are listed for one mod. Any more are counted with the last.
const MAX_ERRORS: usize = 200;

/// What the scripts are being run for, which decides what they may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Loading,
    Racing,
    /// Inside `on.draw`, which may change nothing.
    Drawing,
}

/// When something may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Always,
    /// Only while the mod loads.
    Load,
    /// In any hook.
    Read,
    /// In any hook but `on.draw`.
    Write,
    /// Only in `on.draw`.
    Draw,
    /// Only in a test's own code.
    Test,
}

pub(crate) type Counted = (String, Vec<(String, mlua::Function)>);

pub(crate) struct Host {
    this: Weak<Self>,
    pub(crate) mods: Vec<Arc<Mod>>,
    /// One for each of `mods`; empty for a mod that did not load.
    vms: Vec<RefCell<Option<Rc<Vm>>>>,
    /// What the API's functions keep for themselves. It owns this host, which does not know its type.
    pub(crate) api: Weak<dyn Any>,
    /// The name that each asset had when loading ended, which is what scripts are told.
    pub(crate) asset_names: RefCell<BTreeMap<AssetId, String>>,
    /// The API's globals, which scripts may not replace.
    pub(super) api_names: Vec<&'static str>,
    /// What the mods have defined, once they have loaded.
    pub(crate) catalog: OnceCell<Arc<Catalog>>,
    pub(crate) world: OnceCell<RefCell<World>>,
    pub(crate) stage: Cell<Stage>,
    /// Whether scripts are compiled with the names of their locals, which changes the steps that they take.
    pub(crate) keeps_names: Cell<bool>,
    /// The mod whose lines are counted as they run, and each of its scripts as it has been compiled.
    pub(crate) counted: RefCell<Option<Counted>>,
    /// While drawing: the id of the bike whose HUD it is.
    pub(crate) viewer: Cell<u32>,
    pub(crate) calls: Calls,
    /// The files that scripts have asked for, by "@mod/path"; `None` for one that is missing or broken.
    pub(crate) assets: RefCell<BTreeMap<String, Option<Loaded>>>,
    /// What each mod's decoded files take up, by its id.
    pub(crate) rooms: RefCell<BTreeMap<String, Room>>,
    /// What has been said of models that load, but not as they were meant to.
    pub(crate) art_warnings: RefCell<BTreeSet<String>>,
    pub(crate) journal: RefCell<Journal>,
}

impl Host {
    /// A host in the loading stage, with no VMs yet.
    pub(crate) fn new(mods: Vec<Arc<Mod>>, api: Weak<dyn Any>, api_names: Vec<&'static str>) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            api,
            api_names,
            vms: mods.iter().map(|_| RefCell::default()).collect(),
            mods,
            catalog: OnceCell::new(),
            world: OnceCell::new(),
            stage: Cell::new(Stage::Loading),
            keeps_names: Cell::new(false),
            counted: RefCell::default(),
            viewer: Cell::new(0),
            calls: Calls::default(),
            assets: RefCell::default(),
            asset_names: RefCell::default(),
            rooms: RefCell::default(),
            art_warnings: RefCell::default(),
            journal: RefCell::default(),
        })
    }

    /// Gives a mod its VM, or takes it away when the mod has failed to load.
    pub(crate) fn set_vm(&self, index: usize, vm: Option<Rc<Vm>>) {
        self.vms[index].replace(vm);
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
    pub(crate) fn world(&self) -> &RefCell<World> {
        self.world.get().expect("the race has started")
    }

    pub(crate) fn catalog(&self) -> Checked<&Arc<Catalog>> {
        self.catalog.get().ok_or_else(|| "this needs a running race; use it inside a hook".into())
    }

    /// Whether a hook other than `on.draw` is what runs.
    #[inline]
    pub(crate) fn is_racing(&self) -> bool {
        self.stage.get() == Stage::Racing
    }

    /// Refuses what may not be done in the present stage.
    pub(crate) fn allow(&self, access: Access) -> Checked<()> {
        Err(match (access, self.stage.get()) {
            (Access::Load, Stage::Racing | Stage::Drawing) => {
                "this works only while a mod loads, at a file's top level"
            }
            (Access::Read | Access::Write, Stage::Loading) => {
                "this needs a running race; use it in a hook such as on.start"
            }
            (Access::Write, Stage::Drawing) => "on.draw is read-only, so that drawing never changes the race",
            (Access::Draw, Stage::Loading | Stage::Racing) => "this works only inside on.draw",
            (Access::Test, _) if !self.calls.stack.borrow().is_empty() => "this works in a test, and not in a hook",
            _ => return Ok(()),
        }
        .into())
    }

    /// A report of a fault, blamed on the mod where it lies or else on mod `index`.
    pub(crate) fn describe(&self, index: usize, fault: Fault) -> Report {
        let owner = fault.location.as_ref().and_then(|at| self.mods.iter().find(|source| source.id() == at.mod_id));
        match owner.zip(fault.location.as_ref()) {
            Some((source, at)) => Report::new(source, &at.file, Some(at.line), fault.text()),
            None => Report::new(&self.mods[index], ENTRY, None, fault.text()),
        }
    }

    /// Notes an error, or counts it again.
    pub(crate) fn report(&self, index: usize, mut fault: Fault, hook: Option<&str>) {
        fault.message.truncate(fault.message.floor_char_boundary(2000));
        fault.message.shrink_to_fit();
        let mut journal = self.journal.borrow_mut();
        let at = fault.location.as_ref();
        let known = journal.errors.iter_mut().find(|known| {
            known.hook.as_deref() == hook
                && match at {
                    Some(at) => known.line == Some(at.line) && known.file == at.file && known.mod_id == at.mod_id,
                    None => known.mod_id == self.mods[index].id() && known.message == fault.text(),
                }
        });
        if let Some(known) = known {
            known.count += 1;
            return;
        }
        let tick = self.world.get().and_then(|world| Some(world.try_borrow().ok()?.tick));
        let report = Report { hook: hook.map(str::to_owned), tick, ..self.describe(index, fault) };
        match journal.errors.iter_mut().filter(|known| known.mod_id == report.mod_id).nth(MAX_ERRORS - 1) {
            Some(last) => last.count += 1,
            None => journal.error(report),
        }
    }
}
