//! Loaded scripts, and a race that they rule: ticking it, hashing it, and snapshots.

use std::cell::{Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use pitlane_sim::{BikeId, Catalog, Control, Data, Def, Event, Mode, Setup, Terrain, UseId, World};
use pitlane_track::{Course, Finding};

use crate::fault::Fault;
use crate::host::{Cx, Host};
use crate::registry::unknown_id;
use crate::vm::ModState;
use crate::{Mod, ModSet, Notice, Report, Widget};

/// State is checked this often, in ticks, so that a mistake in it is reported before a reload would lose something.
const AUDIT_INTERVAL: u64 = 60;

/// Mods that have been run, ready for one race.
pub struct Scripts(pub(crate) Rc<Host>);

/// The choices for a race that a player makes. What is left out comes from the mode or the track.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    pub seed: u64,
    pub mode: Option<String>,
    pub laps: Option<u32>,
    pub bikes: Option<usize>,
    /// Settings by id, as typed.
    pub settings: Vec<(String, String)>,
    /// For a test drive: the player starts at once, from this point on the ground.
    pub from: Option<Vec3>,
}

impl Scripts {
    pub fn load(mods: &ModSet) -> Self {
        let host = Host::load(mods);
        host.registry.borrow_mut().set_params(&mods.params);
        host.finish_loading();
        Self(host)
    }

    /// `None` when the stock game did not load, and nothing can be raced.
    pub fn catalog(&self) -> Option<&Arc<Catalog>> {
        self.0.catalog.get()
    }

    /// The mods that loaded.
    pub fn mods(&self) -> impl Iterator<Item = &Mod> {
        self.0.vms().map(|vm| &*self.0.mods[vm.index])
    }

    pub fn errors(&self) -> Vec<Report> {
        self.0.journal.borrow().errors.clone()
    }

    /// What has been reported or printed since the last call.
    pub fn notices(&self) -> Vec<Notice> {
        std::mem::take(&mut self.0.journal.borrow_mut().unread)
    }

    /// The mode of that id, or the default one. The mod may be left out of an id.
    pub fn mode(&self, id: Option<&str>) -> Result<Def<Mode>, String> {
        let modes = &self.catalog().ok_or("the stock game did not load, so nothing can be raced")?.modes;
        let Some(id) = id else { return Ok(modes[0].clone()) };
        let found = modes.get(id).or_else(|| modes.iter().find(|mode| mode.id().split(':').nth(1) == Some(id)));
        let known: Vec<&str> = modes.iter().map(Def::id).collect();
        found
            .cloned()
            .ok_or_else(|| format!("--mode: {} (the modes are {})", unknown_id("mode", id, &known), known.join(", ")))
    }

    /// What is wrong with a track when it is raced with these mods.
    pub fn validate(&self, course: &Course) -> Vec<Finding> {
        let kinds: Vec<&str> = self.catalog().iter().flat_map(|catalog| catalog.pickups.iter().map(Def::id)).collect();
        pitlane_track::validate(course, &kinds)
    }

    fn settings(&self, typed: &[(String, String)], catalog: &Catalog) -> Result<BTreeMap<String, Data>, String> {
        let parse = |(id, text): &(String, String)| {
            let unknown = || format!("--set: {}", unknown_id("setting", id, catalog.settings.iter().map(Def::id)));
            let value = catalog.settings.get(id).ok_or_else(unknown)?.parse(text);
            Ok((id.clone(), value.map_err(|message| format!("--set {id}: {message}, got `{text}`"))?))
        };
        typed.iter().map(parse).collect()
    }
}

/// Everything about a race between two ticks.
#[derive(Clone)]
pub struct Snapshot {
    world: World,
    /// By mod. One whose state was over the limit is left out, and starts afresh.
    states: BTreeMap<String, ModState>,
    /// The mods that are off, and the hooks: each by its mod and its number there.
    off: BTreeSet<(String, Option<usize>)>,
}

pub struct Game {
    pub(crate) scripts: Scripts,
    /// The errors of code that has since been replaced.
    pub(crate) past: Vec<Report>,
    /// Why the last reload failed, until one succeeds.
    pub(crate) rejected: Vec<Report>,
    /// Why the track's file could not be reloaded, until it is.
    pub(crate) bad_track: Option<Report>,
}

impl Game {
    pub fn start(scripts: Scripts, terrain: Arc<Terrain>, options: &Options) -> Result<Self, String> {
        let mode = scripts.mode(options.mode.as_deref())?;
        let catalog = scripts.catalog().expect("there is a mode").clone();
        let (bikes, laps) = (options.bikes.unwrap_or(mode.bikes), options.laps.unwrap_or(terrain.course.laps));
        terrain.course.check_grid(bikes).map_err(|problem| problem.to_string())?;
        let settings = scripts.settings(&options.settings, &catalog)?;
        let setup = Setup { mode, seed: options.seed, laps, bikes, freeze: options.from.is_none(), settings };
        let mut world = World::new(catalog, terrain, setup);
        options.from.into_iter().for_each(|from| world.start_from(BikeId(1), from));
        scripts.0.world.get_or_init(|| RefCell::new(world));
        scripts.0.sim().start();
        Ok(Self { scripts, past: Vec::new(), rejected: Vec::new(), bad_track: None })
    }

    /// Goes on from a snapshot, in fresh VMs. `None` when the stock game did not load.
    pub fn restore(scripts: Scripts, snapshot: &Snapshot) -> Option<Self> {
        scripts.0.restore(snapshot)?;
        for (key, switch) in scripts.0.switches() {
            switch.set(snapshot.off.contains(&key));
        }
        Some(Self { scripts, past: Vec::new(), rejected: Vec::new(), bad_track: None })
    }

    /// `controls` has an entry for each bike, by id; bikes beyond its end drive themselves.
    pub fn tick(&mut self, controls: &[Control]) -> Vec<Event> {
        self.scripts.0.tick_once(controls)
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.scripts.0.sim().world()
    }

    pub fn scripts(&self) -> &Scripts {
        &self.scripts
    }

    /// See `World::shuffle_field`.
    pub fn shuffle_field(&mut self, seed: u64) {
        self.scripts.0.sim().world_mut().shuffle_field(seed);
    }

    /// See `World::make_dud`.
    pub fn make_dud(&mut self, id: UseId) {
        self.scripts.0.sim().world_mut().make_dud(id);
    }

    /// What the mods add to the HUD of a bike's rider. It never changes the race.
    pub fn draw(&self, bike: BikeId) -> Vec<Widget> {
        self.scripts.0.draw(bike)
    }

    pub fn snapshot(&self) -> Snapshot {
        let host = &self.scripts.0;
        let states = host.states();
        let off = host.switches().into_iter().filter(|(_, switch)| switch.get()).map(|(key, _)| key).collect();
        Snapshot { world: self.world().clone(), states, off }
    }

    pub fn hash(&self) -> u64 {
        let states = self.scripts.0.states();
        self.world().hash(&states)
    }

    /// The errors that have not been mended.
    pub fn open_errors(&self) -> Vec<Report> {
        let of_mods = if self.rejected.is_empty() { self.scripts.errors() } else { self.rejected.clone() };
        self.bad_track.iter().cloned().chain(of_mods).collect()
    }

    /// Every error since the start, each once with its count.
    pub fn all_errors(&self) -> Vec<Report> {
        let mut all: Vec<Report> = Vec::new();
        for report in self.past.iter().cloned().chain(self.scripts.errors()) {
            match all.iter_mut().find(|known| known.is_same_fault(&report) && known.message == report.message) {
                Some(known) => known.count += report.count,
                None => all.push(report),
            }
        }
        all
    }
}

/// The flag that says whether a mod or a hook is off.
enum Switch {
    Mod(Rc<crate::vm::Vm>),
    Hook(Rc<crate::call::Hook>),
}

impl std::ops::Deref for Switch {
    type Target = std::cell::Cell<bool>;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Mod(vm) => &vm.off,
            Self::Hook(hook) => &hook.off,
        }
    }
}

impl Host {
    pub(crate) fn tick_once(&self, controls: &[Control]) -> Vec<Event> {
        self.calls.next_period();
        self.sim().tick(controls);
        if self.sim().world().tick.is_multiple_of(AUDIT_INTERVAL) {
            self.states();
        }
        self.sim().world_mut().take_events()
    }

    pub(crate) fn states(&self) -> BTreeMap<String, ModState> {
        self.vms().filter_map(|vm| Some((vm.source.id().to_owned(), vm.capture(Cx::new(self, &vm))?))).collect()
    }

    /// Moves a snapshot onto this host's definitions. Returns the ids that it used and that are gone.
    pub(crate) fn restore(&self, snapshot: &Snapshot) -> Option<Vec<String>> {
        let mut world = snapshot.world.clone();
        let gone = world.rebind(self.catalog.get()?.clone());
        self.world.get_or_init(|| RefCell::new(world));
        for vm in self.vms() {
            let state = snapshot.states.get(vm.source.id());
            if let Some(Err(refusal)) = state.map(|state| vm.restore(Cx::new(self, &vm), state)) {
                self.report(vm.index, Fault::from_lua(&refusal.into(), vm.index), None);
            }
        }
        Some(gone)
    }

    fn switches(&self) -> Vec<((String, Option<usize>), Switch)> {
        let mut numbers = vec![0; self.mods.len()];
        let mut switches: Vec<_> = self.vms().map(|vm| ((vm.source.id().to_owned(), None), Switch::Mod(vm))).collect();
        for hook in self.calls.all.borrow().iter() {
            numbers[hook.vm] += 1;
            switches.push(((self.mods[hook.vm].id().to_owned(), Some(numbers[hook.vm])), Switch::Hook(hook.clone())));
        }
        switches
    }
}

impl Snapshot {
    /// Roughly how many bytes it holds.
    pub(crate) fn weight(&self) -> usize {
        let world = &self.world;
        let things = world.bikes.len() * 6000 + world.pickups.iter().count() * 400 + world.bodies().count() * 100;
        16_000 + things + self.states.values().map(ModState::weight).sum::<usize>()
    }

    pub(crate) fn knows(&self, mod_id: &str) -> bool {
        self.states.contains_key(mod_id)
    }
}
