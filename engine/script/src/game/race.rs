//! A race and the scripts that rule it: starting it, ticking it and hashing it.

use std::cell::{Ref, RefCell};
use std::sync::Arc;

use pitlane_mods::Report;
use pitlane_sim::{BikeId, Control, Event, Setup, Terrain, UseId, World};

use super::mod_set::ModSet;
use super::scripts::Scripts;
use super::setup::{Options, SetupError};
use super::snapshot::Snapshot;
use crate::api::widget::Widget;

pub struct Game {
    pub(super) scripts: Scripts,
    /// The errors of code that has since been replaced.
    pub(super) past: Vec<Report>,
    /// Why the last reload failed, until one succeeds.
    pub(super) rejected: Vec<Report>,
    /// Why the track's file could not be reloaded, until it is.
    pub(super) bad_track: Option<Report>,
}

impl Game {
    pub fn start(scripts: Scripts, terrain: Arc<Terrain>, options: &Options) -> Result<Self, String> {
        Self::set_up(scripts, terrain, options).map_err(|error| error.to_string())
    }

    /// The same as `start`, with an error that says which choice was wrong.
    pub fn set_up(scripts: Scripts, terrain: Arc<Terrain>, options: &Options) -> Result<Self, SetupError> {
        let mode = scripts.find_mode(options.mode.as_deref())?;
        let catalog = scripts.catalog().expect("there is a mode").clone();
        let (bikes, laps) = (options.bikes.unwrap_or(mode.bikes), options.laps.unwrap_or(terrain.course.laps));
        terrain.course.check_grid(bikes).map_err(SetupError::Track)?;
        let settings = scripts.settings(&options.settings)?;
        let setup = Setup { mode, seed: options.seed, laps, bikes, freeze: options.from.is_none(), settings };
        let mut world = World::new(catalog, terrain, setup);
        options.from.into_iter().for_each(|from| world.start_from(BikeId(1), from));
        scripts.host().world.get_or_init(|| RefCell::new(world));
        scripts.sim().start();
        Ok(Self { scripts, past: Vec::new(), rejected: Vec::new(), bad_track: None })
    }

    /// Goes on from a snapshot, in fresh VMs. `None` when the stock game did not load.
    pub fn restore(scripts: Scripts, snapshot: &Snapshot) -> Option<Self> {
        scripts.restore(snapshot)?;
        scripts.restore_off_flags(snapshot);
        Some(Self { scripts, past: Vec::new(), rejected: Vec::new(), bad_track: None })
    }

    /// `controls` has an entry for each bike, by id; bikes beyond its end drive themselves.
    pub fn tick(&mut self, controls: &[Control]) -> Vec<Event> {
        self.scripts.tick(controls)
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.scripts.sim().world()
    }

    pub fn scripts(&self) -> &Scripts {
        &self.scripts
    }

    /// See `World::shuffle_field`.
    pub fn shuffle_field(&mut self, seed: u64) {
        self.scripts.sim().world_mut().shuffle_field(seed);
    }

    /// See `World::make_dud`.
    pub fn make_dud(&mut self, id: UseId) {
        self.scripts.sim().world_mut().make_dud(id);
    }

    /// What the mods add to the HUD of a bike's rider. It never changes the race.
    pub fn draw(&self, bike: BikeId) -> Vec<Widget> {
        self.scripts.rules.draw(bike)
    }

    pub fn snapshot(&self) -> Snapshot {
        self.scripts.snapshot()
    }

    pub fn hash(&self) -> u64 {
        let states = self.scripts.live_states();
        self.world().hash(&states)
    }

    /// The hash that the first release put in its replays.
    pub(crate) fn bitwise_hash(&self) -> u64 {
        let states = self.scripts.states();
        self.world().bitwise_hash(&states)
    }

    /// The errors that have not been mended.
    pub fn open_errors(&self) -> Vec<Report> {
        let of_mods = if self.rejected.is_empty() { self.scripts.errors() } else { self.rejected.clone() };
        self.bad_track.iter().cloned().chain(of_mods).collect()
    }

    /// Whether the last attempt to reload failed, so that the old code is still running.
    pub(crate) fn has_rejected_code(&self) -> bool {
        !self.rejected.is_empty()
    }

    /// The mods that it runs, to load them again.
    pub(crate) fn mod_set(&self) -> ModSet {
        ModSet::of(self.scripts.host().mods.clone())
    }

    /// How many notices are waiting to be shown.
    pub(crate) fn unread_count(&self) -> usize {
        self.scripts.host().journal.borrow().unread.len()
    }

    /// Forgets all but the first `count` of them.
    pub(crate) fn keep_unread(&self, count: usize) {
        self.scripts.host().journal.borrow_mut().unread.truncate(count);
    }

    /// Becomes `earlier`, the same race at another tick, while keeping all that has been reported so far.
    pub(crate) fn jump_to(&mut self, earlier: Self) {
        let mut errors = self.scripts.errors();
        errors.retain(|report| !self.past.iter().any(|known| known.is_same_fault(report)));
        self.past.extend(errors);
        earlier.scripts.host().journal.borrow_mut().unread = self.scripts.notices();
        self.scripts = earlier.scripts;
    }

    /// Adds the errors of another run of the same mods to its own.
    pub(crate) fn take_on_errors_of(&mut self, other: &Self) {
        self.past.extend(other.all_errors());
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
