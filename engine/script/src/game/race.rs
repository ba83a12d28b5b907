//! A race and the scripts that rule it: starting it, ticking it and hashing it.

use std::cell::{Ref, RefCell};
use std::sync::Arc;

use pitlane_mods::Report;
use pitlane_sim::{BikeId, Control, Event, Input, MAX_SEATS, Seat, Setup, Tableau, Terrain, UseId, World};

use super::baggage::Baggage;
use super::mod_set::ModSet;
use super::scripts::Scripts;
use super::setup::{Options, SetupError};
use super::snapshot::Snapshot;
use crate::api::drawing::Drawing;
use crate::api::widget::Widget;

pub struct Game {
    pub(super) scripts: Scripts,
    /// The errors of code that has since been replaced.
    pub(super) past: Vec<Report>,
    /// Why the last reload failed, until one succeeds.
    pub(super) rejected: Vec<Report>,
    /// Why the track's file could not be reloaded, until it is.
    pub(super) bad_track: Option<Report>,
    /// Whether the world only shows a replay's poses, of which the mods know nothing.
    pub(super) is_posed: bool,
    /// Those that it was set up with.
    pub(crate) seats: Vec<Seat>,
    pub(crate) baggage: Arc<Baggage>,
    /// The ids of the mods that were there at the start, whether they loaded or not.
    pub(super) started_with: Vec<String>,
}

impl Game {
    pub fn start(scripts: Scripts, terrain: Arc<Terrain>, options: &Options) -> Result<Self, String> {
        Self::set_up(scripts, terrain, options).map_err(|error| error.to_string())
    }

    /// The same as `start`, with an error that says which choice was wrong.
    pub fn set_up(scripts: Scripts, terrain: Arc<Terrain>, options: &Options) -> Result<Self, SetupError> {
        Self::with_seats(scripts, terrain, options, &Seat::party(1))
    }

    /// A race whose first bikes are for these people. The mode's field grows to hold them.
    pub fn with_seats(
        scripts: Scripts,
        terrain: Arc<Terrain>,
        options: &Options,
        seats: &[Seat],
    ) -> Result<Self, SetupError> {
        Self::with_baggage(scripts, terrain, options, seats, &Baggage::default())
    }

    /// The same with what earlier races have left.
    pub fn with_baggage(
        scripts: Scripts,
        terrain: Arc<Terrain>,
        options: &Options,
        seats: &[Seat],
        baggage: &Baggage,
    ) -> Result<Self, SetupError> {
        let started_with: Vec<String> = scripts.host().mods.iter().map(|source| source.id().to_owned()).collect();
        let mut baggage = baggage.clone();
        baggage.storage.retain(|id| started_with.iter().any(|it| it == id));
        let mode = scripts.find_mode(options.mode.as_deref())?;
        let catalog = scripts.catalog().expect("there is a mode").clone();
        let bikes = options.bikes.unwrap_or(mode.bikes.max(seats.len()));
        let laps = options.laps.unwrap_or(terrain.course.laps);
        if seats.len() > bikes.clamp(1, MAX_SEATS) {
            return Err(SetupError::Seats { seats: seats.len(), bikes });
        }
        terrain.course.check_grid(bikes).map_err(SetupError::Track)?;
        let settings = scripts.settings(&options.settings)?;
        let setup = Setup { mode, seed: options.seed, laps, bikes, freeze: options.from.is_none(), settings };
        let mut world = World::in_series(catalog, terrain, setup, seats, &baggage.leg);
        options.from.into_iter().for_each(|from| world.start_from(BikeId(1), from));
        scripts.host().world.get_or_init(|| RefCell::new(world));
        scripts.unpack(&baggage, |_| true);
        scripts.sim().start();
        Ok(Self { seats: seats.to_vec(), baggage: Arc::new(baggage), started_with, ..Self::of(scripts) })
    }

    fn of(scripts: Scripts) -> Self {
        let (past, rejected, bad_track, is_posed, seats, baggage, started_with) = Default::default();
        Self { scripts, past, rejected, bad_track, is_posed, seats, baggage, started_with }
    }

    /// Goes on from a snapshot, in fresh VMs. `None` when the stock game did not load.
    pub fn restore(scripts: Scripts, snapshot: &Snapshot) -> Option<Self> {
        scripts.restore(snapshot)?;
        scripts.restore_off_flags(snapshot);
        Some(Self::of(scripts))
    }

    /// Goes on from a snapshot in the VMs that are running, which is far quicker than `restore`. The snapshot is of this race or
    /// of one with the same mods. What a mod keeps outside its state stays as it is.
    pub fn roll_back(&mut self, snapshot: &Snapshot) {
        // Drawing is no part of the race, so what has gone wrong there stays so.
        let drawing = self.scripts.rules.registry.borrow().listeners.draw.clone();
        let were_off: Vec<bool> = drawing.iter().map(|listener| listener.0.off.get()).collect();
        self.scripts.restore(snapshot);
        self.scripts.restore_off_flags(snapshot);
        drawing.iter().zip(were_off).for_each(|(listener, was_off)| listener.0.off.set(was_off));
        self.is_posed = false;
        let now = Some(self.world().tick);
        let is_undone = |it: &mut Report| it.tick > now && !it.is_of_drawing();
        let later = self.scripts.host().journal.borrow_mut().errors.extract_if(.., is_undone).collect();
        self.remember(later);
    }

    /// A person takes a bike, or with `None` leaves it to a bot.
    pub fn seat(&mut self, bike: BikeId, seat: Option<Seat>) -> Result<(), String> {
        self.scripts.host().calls.next_period();
        self.scripts.sim().seat(bike, seat)
    }

    /// See `Sim::suggest`. It is for a game that is thrown away or rolled back, since the AI's hooks may change it.
    pub fn suggest(&self, bike: BikeId) -> Input {
        self.scripts.host().calls.next_period();
        self.scripts.sim().suggest(bike)
    }

    /// The bike of the first seat, or the first bike in a race without any.
    pub fn first_seat(&self) -> BikeId {
        self.world().players().next().map_or(BikeId(1), |bike| bike.id)
    }

    /// See `World::pose`.
    pub(crate) fn pose(&mut self, before: &Tableau, after: &Tableau, tick: u64) {
        self.scripts.sim().world_mut().pose(before, after, tick);
        self.is_posed = true;
    }

    /// `controls` has an entry for each bike, by id; bikes beyond its end drive themselves.
    pub fn tick(&mut self, controls: &[Control]) -> Vec<Event> {
        self.scripts.tick(controls)
    }

    /// The same, with the `hash` if the tick has had to copy the mods' state anyway.
    pub(crate) fn tick_and_hash(&mut self, controls: &[Control]) -> (Vec<Event>, Option<u64>) {
        let (events, states) = self.scripts.tick_and_audit(controls);
        (events, states.map(|states| self.world().hash(&states)))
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

    /// Takes all of an item away from a bike, which shows what difference holding it makes.
    pub fn confiscate(&mut self, bike: BikeId, item: &str) {
        let item = self.world().catalog.items.get(item).cloned();
        self.scripts.host().calls.next_period();
        item.into_iter().for_each(|item| _ = self.scripts.sim().take(bike, &item, u32::MAX));
        self.scripts.sim().settle();
    }

    /// See `World::make_dud`.
    pub fn make_dud(&mut self, id: UseId) {
        self.scripts.sim().world_mut().make_dud(id);
    }

    /// What the mods add to the HUD of a bike's rider. It never changes the race.
    pub fn draw(&self, bike: BikeId) -> Vec<Widget> {
        self.draw_frame(bike, 1.0, None).widgets
    }

    /// All that the mods draw in a rider's view. They see things `blend` of the way through the last tick, as the eye does, and
    /// the bikes as they are in `shown`, if that is given.
    pub fn draw_frame(&self, bike: BikeId, blend: f32, shown: Option<&World>) -> Drawing {
        if self.is_posed {
            return Drawing::default();
        }
        let sim = self.scripts.sim();
        let stance = (blend < 1.0 || shown.is_some()).then(|| sim.world_mut().show_between(blend, shown));
        let drawing = self.scripts.rules.draw(bike);
        stance.into_iter().for_each(|stance| sim.world_mut().take_stance(stance));
        drawing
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
        ModSet { meshes: self.scripts.meshes.clone(), ..ModSet::of(self.scripts.host().mods.clone()) }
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
        self.remember(self.scripts.errors());
        earlier.scripts.host().journal.borrow_mut().unread = self.scripts.notices();
        (self.scripts, self.is_posed) = (earlier.scripts, false);
    }

    /// Lets a twin take its place, with all that has been reported so far, and returns itself.
    pub(crate) fn stand_aside_for(&mut self, mut twin: Self) -> Self {
        (twin.past, twin.rejected, twin.bad_track) = (self.all_errors(), self.rejected.clone(), self.bad_track.clone());
        twin.scripts.host().journal.borrow_mut().unread = self.scripts.notices();
        std::mem::replace(self, twin)
    }

    /// Becomes the game that has stood aside for it, as that was, but for what has been saved since.
    pub(crate) fn give_way_to(&mut self, live: Self) {
        let twin = std::mem::replace(self, live);
        self.scripts.host().journal.borrow_mut().unread = twin.scripts.notices();
        self.remember(twin.rejected.iter().cloned().chain(twin.bad_track.clone()).collect());
        (self.rejected, self.bad_track) = (twin.rejected, twin.bad_track);
    }

    fn remember(&mut self, mut errors: Vec<Report>) {
        errors.retain(|report| !self.past.iter().any(|known| known.is_same_fault(report)));
        self.past.extend(errors);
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
