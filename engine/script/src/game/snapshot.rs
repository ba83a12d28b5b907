//! A copy of a race between two ticks, which can be put back into the running scripts or moved into freshly loaded ones.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pitlane_sim::World;

use super::scripts::Scripts;
use crate::lua::{Fault, StateCopy};

/// Everything about a race between two ticks.
#[derive(Clone)]
pub struct Snapshot {
    world: World,
    /// By mod. One whose state was over the limit is left out, and starts afresh.
    states: BTreeMap<String, StateCopy>,
    /// The mods that are off, and the hooks: each by its mod and its number there.
    off: BTreeSet<(String, Option<usize>)>,
}

impl Snapshot {
    /// Roughly how many bytes it holds.
    pub(crate) fn weight(&self) -> usize {
        let world = &self.world;
        let things = world.bikes.len() * 6000 + world.pickups.iter().count() * 400 + world.bodies().count() * 100;
        16_000 + things + world.carried_bytes() + self.states.values().map(StateCopy::weight).sum::<usize>()
    }

    /// Whether the mod was running when it was taken.
    pub(crate) fn knows(&self, mod_id: &str) -> bool {
        self.states.contains_key(mod_id)
    }
}

impl Scripts {
    pub(super) fn snapshot(&self) -> Snapshot {
        let (host, mut off) = (self.host(), BTreeSet::new());
        let states = host.vms().filter_map(|vm| Some((vm.source.id().to_owned(), vm.copy_state(host)?))).collect();
        self.each_off_flag(|id, hook, flag| off.extend(flag.get().then(|| (id.to_owned(), hook))));
        Snapshot { world: self.sim().world().clone(), states, off }
    }

    /// Moves a snapshot onto these definitions, in place of any race that they have. Returns the ids that it used and that are gone.
    pub(super) fn restore(&self, snapshot: &Snapshot) -> Option<Vec<String>> {
        let (host, catalog, mut world) = (self.host(), self.catalog()?, snapshot.world.clone());
        let gone = if Arc::ptr_eq(catalog, &world.catalog) { Vec::new() } else { world.rebind(catalog.clone()) };
        match host.world.get() {
            Some(running) => _ = running.replace(world),
            None => _ = host.world.set(RefCell::new(world)),
        }
        let empty = StateCopy::default();
        for vm in host.vms() {
            if let Err(error) = vm.replace_state(snapshot.states.get(vm.source.id()).unwrap_or(&empty)) {
                host.report(vm.index, Fault::from_lua(&error, vm.index), None);
            }
        }
        Some(gone)
    }

    /// Switches off the mods and hooks that were off in the snapshot. A reload of new code does not, and so gives them another chance.
    pub(super) fn restore_off_flags(&self, snapshot: &Snapshot) {
        self.each_off_flag(|id, hook, flag| flag.set(snapshot.off.iter().any(|off| (&*off.0, off.1) == (id, hook))));
    }

    /// Goes through the flags that say whether a mod is off, or the hook with that number in it.
    fn each_off_flag(&self, mut visit: impl FnMut(&str, Option<usize>, &Cell<bool>)) {
        let host = self.host();
        host.vms().for_each(|vm| visit(vm.source.id(), None, &vm.off));
        let mut numbers = vec![0; host.mods.len()];
        for hook in host.calls.all.borrow().iter() {
            numbers[hook.vm] += 1;
            visit(host.mods[hook.vm].id(), Some(numbers[hook.vm]), &hook.off);
        }
    }
}
