//! A copy of a race between two ticks, which can be moved into freshly loaded scripts.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use pitlane_sim::World;

use super::scripts::Scripts;
use crate::lua::{Fault, Hook, ModState, Vm};

/// Everything about a race between two ticks.
#[derive(Clone)]
pub struct Snapshot {
    world: World,
    /// By mod. One whose state was over the limit is left out, and starts afresh.
    states: BTreeMap<String, ModState>,
    /// The mods that are off, and the hooks: each by its mod and its number there.
    off: BTreeSet<(String, Option<usize>)>,
}

impl Snapshot {
    /// Roughly how many bytes it holds.
    pub(crate) fn weight(&self) -> usize {
        let world = &self.world;
        let things = world.bikes.len() * 6000 + world.pickups.iter().count() * 400 + world.bodies().count() * 100;
        16_000 + things + world.carried_bytes() + self.states.values().map(ModState::weight).sum::<usize>()
    }

    /// Whether the mod was running when it was taken.
    pub(crate) fn knows(&self, mod_id: &str) -> bool {
        self.states.contains_key(mod_id)
    }
}

/// The flag that says whether a mod or a hook is off.
enum OffFlag {
    Mod(Rc<Vm>),
    Hook(Rc<Hook>),
}

impl std::ops::Deref for OffFlag {
    type Target = std::cell::Cell<bool>;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Mod(vm) => &vm.off,
            Self::Hook(hook) => &hook.off,
        }
    }
}

impl Scripts {
    pub(super) fn snapshot(&self) -> Snapshot {
        let states = self.states();
        let off = self.off_flags().into_iter().filter(|(_, flag)| flag.get()).map(|(key, _)| key).collect();
        Snapshot { world: self.sim().world().clone(), states, off }
    }

    /// Moves a snapshot onto these definitions. Returns the ids that it used and that are gone.
    pub(super) fn restore(&self, snapshot: &Snapshot) -> Option<Vec<String>> {
        let (host, mut world) = (self.host(), snapshot.world.clone());
        let gone = world.rebind(self.catalog()?.clone());
        host.world.get_or_init(|| RefCell::new(world));
        for vm in host.vms() {
            let state = snapshot.states.get(vm.source.id());
            if let Some(Err(error)) = state.map(|state| vm.state.restore(&vm.lua, state)) {
                host.report(vm.index, Fault::from_lua(&error, vm.index), None);
            }
        }
        Some(gone)
    }

    /// Switches off the mods and hooks that were off in the snapshot. A reload of new code does not, and so gives them another chance.
    pub(super) fn restore_off_flags(&self, snapshot: &Snapshot) {
        self.off_flags().iter().for_each(|(key, flag)| flag.set(snapshot.off.contains(key)));
    }

    fn off_flags(&self) -> Vec<((String, Option<usize>), OffFlag)> {
        let host = self.host();
        let mut numbers = vec![0; host.mods.len()];
        let mut flags: Vec<_> = host.vms().map(|vm| ((vm.source.id().to_owned(), None), OffFlag::Mod(vm))).collect();
        for hook in host.calls.all.borrow().iter() {
            numbers[hook.vm] += 1;
            flags.push(((host.mods[hook.vm].id().to_owned(), Some(numbers[hook.vm])), OffFlag::Hook(hook.clone())));
        }
        flags
    }
}
