//! Runs each mod's files in load order, and gathers what they define. A mod that fails is left out with its dependants, and
//! the journal says why.

use std::collections::BTreeMap;
use std::sync::Arc;

use pitlane_assets::Loaded;
use pitlane_mods::{BASE, ENTRY, Report};
use pitlane_sim::Catalog;

use super::mod_set::ModSet;
use super::scripts::Scripts;
use crate::api::{self, Rulebook};
use crate::bind;
use crate::lua::{Checked, Cx, Fault, FaultKind, LASTING, LOAD_BUDGET, Stage, Vm, open_vm};

impl Scripts {
    pub fn load(mods: &ModSet) -> Self {
        let scripts = Self::begin_loading(mods);
        scripts.rules.registry.borrow_mut().set_params(&mods.params);
        scripts.finish_loading();
        scripts
    }

    /// Runs every mod's entry, and stays in the loading stage, so that a test file can still add definitions.
    pub(crate) fn begin_loading(set: &ModSet) -> Self {
        let mut left_out = BTreeMap::new();
        loop {
            match Self::load_all(set, &left_out) {
                Ok(scripts) => return scripts,
                Err((index, message)) => _ = left_out.insert(index, message),
            }
        }
    }

    /// Runs all mods but those that are `left_out` with a message. When one has taken what a later one needs, it gives up with
    /// the index of that mod and why it must be left out too.
    fn load_all(set: &ModSet, left_out: &BTreeMap<usize, String>) -> Result<Self, (usize, String)> {
        let api_names = api::topics().iter().map(|topic| topic.name).collect();
        let rules = Rulebook::new(set.lineup.mods.clone(), api_names);
        let mut scripts =
            Self { rules: rules.clone(), stranded: set.lineup.stranded.clone(), meshes: set.meshes.clone() };
        let host = &rules.host;
        host.keeps_names.set(set.keeps_names);
        host.counted.replace(set.counted.clone().map(|id| (id, Vec::new())));
        set.errors().iter().for_each(|report| host.journal.borrow_mut().error(report.clone()));
        for warning in &set.lineup.warnings {
            host.journal.borrow_mut().warn(warning.clone());
        }
        for (index, source) in set.mods().enumerate() {
            for (key, message) in source.manifest().unknown_keys() {
                host.journal.borrow_mut().warn(source.manifest_report(key, message));
            }
            if let Some(id) = source.manifest().depends.keys().find(|id| host.vm_named(id).is_none()) {
                // Without the stock game nothing loads, and a line for each mod would bury the cause.
                if host.vm_named(BASE).is_some() || set.mods().all(|it| it.id() != BASE) {
                    host.journal.borrow_mut().error(source.stranded_by(id));
                }
                scripts.stranded.push(source.id().to_owned());
                continue;
            }
            let before = rules.registry.borrow().clone();
            let refusal = left_out.get(&index).map(|message| Fault::new(None, message));
            if let Err(fault) = refusal.map_or_else(|| scripts.load_mod(index), Err) {
                if let FaultKind::CrowdedOut(greedy) = fault.kind
                    && !left_out.contains_key(&greedy)
                {
                    return Err((greedy, fault.message));
                }
                host.report(index, fault.at_its_key(source), None);
                host.set_vm(index, None);
                rules.registry.replace(before);
            }
        }
        Ok(scripts)
    }

    fn load_mod(&self, index: usize) -> Result<(), Fault> {
        let vm = self.host().calls.meter.free(|| open_vm(self.host(), index, |cx| bind::install(cx, api::topics())));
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
        let warnings = self.rules.registry.borrow_mut().separate_keys();
        warnings.into_iter().for_each(|fault| host.journal.borrow_mut().warn(host.describe(0, fault)));
        for vm in host.vms() {
            if let Err(error) = host.calls.meter.free(|| start_racing(Cx::new(host, &vm))) {
                host.report(vm.index, Fault::from_lua(&error.into(), vm.index), None);
            }
        }
        // Where two files have the same content, the first name stands.
        let name = |(name, loaded): (&String, &Option<Loaded>)| Some((loaded.as_ref()?.0, name.clone()));
        host.asset_names.replace(host.assets.borrow().iter().rev().filter_map(name).collect());
        let assets = host.assets.borrow().values().flatten().map(|(_, asset)| asset.clone()).collect();
        let catalog = Catalog { assets, ..self.rules.registry.borrow().catalog(&self.meshes) };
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
    for (name, table) in LASTING.into_iter().zip(&cx.vm.state.lasting) {
        if cx.lua().globals().raw_get::<mlua::Value>(name)?.is_nil() {
            cx.lua().globals().raw_set(name, table)?;
        }
    }
    api::refresh_params(cx)
}
