//! Mods that have been run, and what can be asked of them before a race starts.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use pitlane_mods::{Mod, Report};
use pitlane_sim::{Catalog, Control, Data, Def, Event, Mode, Sim};
use pitlane_track::{Course, Finding, bare_name};

use super::baggage::Baggage;
use super::setup::SetupError;
use crate::api::{Meshes, Rulebook, unknown_id};
use crate::lua::{Fault, Host, ModState, Notice};

/// State is checked this often, in ticks, so that a mistake in it is reported before a reload would lose something.
const AUDIT_INTERVAL: u64 = 60;

/// Mods that have been run, ready for one race.
pub struct Scripts {
    pub(crate) rules: Rc<Rulebook>,
    /// The ids of the mods that were left out only because a dependency was.
    pub(super) stranded: Vec<String>,
    pub(super) meshes: Meshes,
}

impl Scripts {
    pub(crate) fn host(&self) -> &Host {
        &self.rules.host
    }

    pub(crate) fn sim(&self) -> Sim<'_> {
        self.rules.sim()
    }

    /// `None` when the stock game did not load, and nothing can be raced.
    pub fn catalog(&self) -> Option<&Arc<Catalog>> {
        self.host().catalog.get()
    }

    /// The mods that loaded.
    pub fn mods(&self) -> impl Iterator<Item = &Mod> {
        self.host().vms().map(|vm| &*self.host().mods[vm.index])
    }

    pub fn errors(&self) -> Vec<Report> {
        self.host().journal.borrow().errors.clone()
    }

    /// What has been reported or printed since the last call.
    pub fn notices(&self) -> Vec<Notice> {
        std::mem::take(&mut self.host().journal.borrow_mut().unread)
    }

    /// The mode of that id, or the default one. The mod may be left out of an id.
    pub fn mode(&self, id: Option<&str>) -> Result<Def<Mode>, String> {
        self.find_mode(id).map_err(|error| error.to_string())
    }

    pub(super) fn find_mode(&self, id: Option<&str>) -> Result<Def<Mode>, SetupError> {
        let modes = &self.catalog().ok_or(SetupError::NoStockGame)?.modes;
        let Some(id) = id else { return Ok(modes[0].clone()) };
        // The bundled mod `modes` has common names, which a player's own mod may have had first.
        let named = modes.iter().filter(|mode| bare_name(mode.id()) == id);
        let found = modes.get(id).or(named.min_by_key(|mode| mode.id().starts_with("modes:")));
        let known: Vec<&str> = modes.iter().map(Def::id).collect();
        let unknown = || format!("{} (the modes are {})", unknown_id("mode", id, &known), known.join(", "));
        found.cloned().ok_or_else(|| SetupError::Mode(unknown()))
    }

    /// The ids of the mods that can change a race: those with a hook that does more than draw, or that patch more than a theme.
    pub fn gameplay_mods(&self) -> Vec<&str> {
        let (hooks, registry) = (self.host().calls.all.borrow(), self.rules.registry.borrow());
        let is_in_play = |(index, source): &(usize, &Arc<Mod>)| {
            let has_hook = hooks.iter().any(|hook| hook.vm == *index && hook.label != Report::DRAWING);
            let patches = registry.patches.iter().any(|(by, what)| by == source.id() && !what.starts_with("theme "));
            (has_hook || patches) && self.host().vm_named(source.id()).is_some()
        };
        self.host().mods.iter().enumerate().filter(is_in_play).map(|(_, source)| source.id()).collect()
    }

    /// What is wrong with a track when it is raced with these mods.
    pub fn validate(&self, course: &Course) -> Vec<Finding> {
        self.catalog().map_or_else(|| pitlane_track::validate(course, &[]), |catalog| catalog.validate(course))
    }

    /// Reads the values of settings as they were typed.
    pub(super) fn settings(&self, typed: &[(String, String)]) -> Result<BTreeMap<String, Data>, SetupError> {
        let known = &self.catalog().ok_or(SetupError::NoStockGame)?.settings;
        let parse = |(id, text): &(String, String)| {
            let unknown = || SetupError::UnknownSetting(unknown_id("setting", id, known.iter().map(Def::id)));
            let wrong = |message| SetupError::Setting { id: id.clone(), cause: format!("{message}, got `{text}`") };
            Ok((id.clone(), known.get(id).ok_or_else(unknown)?.parse(text).map_err(wrong)?))
        };
        typed.iter().map(parse).collect()
    }

    /// Fills `storage` and `series` for the mods that are `new` to the race, by their ids.
    pub(super) fn unpack(&self, baggage: &Baggage, is_new: impl Fn(&str) -> bool) {
        for vm in self.host().vms().filter(|vm| is_new(vm.source.id())) {
            let kept = [&baggage.storage, &baggage.series].map(|all| all.get(vm.source.id()));
            if let Err(error) = vm.state.unpack(&vm.lua, kept) {
                self.host().report(vm.index, Fault::from_lua(&error, vm.index), None);
            }
        }
    }

    /// Runs one tick of the race that has been started.
    pub(crate) fn tick(&self, controls: &[Control]) -> Vec<Event> {
        self.tick_and_audit(controls).0
    }

    /// The same, with what `audit` gave if that was due.
    pub(super) fn tick_and_audit(&self, controls: &[Control]) -> (Vec<Event>, Option<BTreeMap<String, ModState>>) {
        self.host().calls.next_period();
        self.sim().tick(controls);
        let is_due = self.sim().world().tick.is_multiple_of(AUDIT_INTERVAL);
        let states = is_due.then(|| self.audit());
        (self.sim().world_mut().take_events(), states)
    }

    /// Reports what is in the mods' state and should not be. Gives the same as `live_states`.
    pub(crate) fn audit(&self) -> BTreeMap<String, ModState> {
        self.host().vms().filter_map(|vm| Some((vm.source.id().to_owned(), vm.audit(self.host())?))).collect()
    }

    /// The state that can still affect the race: that of the mods which are on.
    pub(super) fn live_states(&self) -> BTreeMap<String, ModState> {
        let mut states = self.states();
        states.retain(|id, _| self.host().vm_named(id).is_some_and(|vm| !vm.off.get()));
        states
    }

    /// A copy of each mod's state, by its id.
    pub(crate) fn states(&self) -> BTreeMap<String, ModState> {
        self.host().vms().filter_map(|vm| Some((vm.source.id().to_owned(), vm.capture(self.host())?))).collect()
    }
}
