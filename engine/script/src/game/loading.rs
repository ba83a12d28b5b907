//! Runs each mod's files in load order, and gathers what they define. A mod that fails is left out with its dependants, and
//! the journal says why.

use std::sync::Arc;

use pitlane_mods::{ENTRY, Report};
use pitlane_sim::Catalog;

use super::mod_set::ModSet;
use super::scripts::Scripts;
use crate::api::{self, Rulebook};
use crate::bind;
use crate::lua::{Checked, Cx, Fault, LOAD_BUDGET, Stage, Vm, open_vm};

impl Scripts {
    pub fn load(mods: &ModSet) -> Self {
        let scripts = Self::begin_loading(mods);
        scripts.rules.registry.borrow_mut().set_params(&mods.params);
        scripts.finish_loading();
        scripts
    }

    /// Runs every mod's entry, and stays in the loading stage, so that a test file can still add definitions.
    pub(crate) fn begin_loading(set: &ModSet) -> Self {
        let api_names = api::topics().iter().map(|topic| topic.name).collect();
        let rules = Rulebook::new(set.lineup.mods.clone(), api_names);
        let mut scripts = Self { rules: rules.clone(), stranded: set.lineup.stranded.clone() };
        let host = &rules.host;
        set.errors().iter().for_each(|report| host.journal.borrow_mut().error(report.clone()));
        for (index, source) in set.mods().enumerate() {
            for (key, message) in source.manifest().unknown_keys() {
                host.journal.borrow_mut().warn(source.manifest_report(key, message));
            }
            if let Some(id) = source.manifest().depends.keys().find(|id| host.vm_named(id).is_none()) {
                host.journal.borrow_mut().error(source.stranded_by(id));
                scripts.stranded.push(source.id().to_owned());
                continue;
            }
            let before = rules.registry.borrow().clone();
            if let Err(fault) = scripts.load_mod(index) {
                host.report(index, fault.at_its_key(source), None);
                host.set_vm(index, None);
                rules.registry.replace(before);
            }
        }
        scripts
    }

    fn load_mod(&self, index: usize) -> Result<(), Fault> {
        let vm = open_vm(self.host(), index, |cx| bind::install(cx, api::topics()));
        let vm = vm.map_err(|error| Fault::from_lua(&error, index))?;
        self.host().set_vm(index, Some(vm.clone()));
        // A mod may be nothing but tracks.
        if vm.source.file(ENTRY).is_some() || vm.source.tracks().next().is_none() {
            self.run_file(&vm, ENTRY)?;
        }
        Ok(())
    }

    /// Runs a file while loading, and checks the ids that its definitions mention.
    pub(crate) fn run_file(&self, vm: &Vm, file: &str) -> Result<(), Fault> {
        let host = self.host();
        host.budgeted(vm, LOAD_BUDGET, || vm.run_module(Cx::new(host, vm), file).map(drop))?;
        self.rules.registry.borrow_mut().check_references(host)
    }

    /// Ends the loading stage. There is no catalog when the stock definitions are missing.
    pub(crate) fn finish_loading(&self) {
        let host = self.host();
        host.stage.set(Stage::Racing);
        for vm in host.vms() {
            if let Err(error) = start_racing(Cx::new(host, &vm)) {
                host.report(vm.index, Fault::from_lua(&error.into(), vm.index), None);
            }
        }
        let assets = host.assets.borrow().values().flatten().map(|(_, asset)| asset.clone()).collect();
        let catalog = Catalog { assets, ..self.rules.registry.borrow().catalog() };
        if !(catalog.modes.is_empty() || catalog.classes.is_empty() || catalog.drivers.is_empty()) {
            host.catalog.get_or_init(|| Arc::new(catalog));
        } else if let Some(base) = host.mods.first().filter(|_| host.journal.borrow().errors.is_empty()) {
            let message = "a race needs a bike, a driver and a mode to be defined".to_owned();
            host.journal.borrow_mut().error(Report::new(base, ENTRY, None, message));
        }
    }
}

/// Swaps a VM's loading API for the racing one.
fn start_racing(cx: Cx) -> Checked<()> {
    bind::start_racing(cx, api::topics())?;
    cx.lua().globals().raw_set("state", &cx.vm.state.root)?;
    api::refresh_params(cx)
}
