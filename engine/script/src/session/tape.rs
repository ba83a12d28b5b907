//! All that went into a race. The tick is deterministic, so this is enough to run it again.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use pitlane_sim::{BikeId, Input, Seat, Tableau, Terrain};
use pitlane_track::{Course, TrackFile};

use crate::game::{Baggage, Game, ModSet, Options, Scripts, SetupError};

/// Of bikes' poses, which is over three hours of eight bikes.
const MAX_POSES: usize = 1_000_000;

/// Something that was done to the race between two ticks.
#[derive(Clone)]
pub(super) enum Change {
    Mods(ModSet),
    Track(Rc<TapedTrack>),
    Console { me: BikeId, mod_id: String, line: String },
    Seat { bike: BikeId, seat: Option<Seat> },
}

/// A track that the race has moved onto. Its terrain is a hundred times the size of its file, so that is kept only while
/// something else holds it, and is otherwise built again.
pub(super) struct TapedTrack {
    pub(super) source: String,
    pub(super) file: TrackFile,
    built: RefCell<Weak<Terrain>>,
}

impl TapedTrack {
    pub(super) fn of(terrain: &Arc<Terrain>) -> Rc<Self> {
        let (source, file) = (terrain.course.source.clone(), terrain.course.file.clone());
        Rc::new(Self { source, file, built: RefCell::new(Arc::downgrade(terrain)) })
    }

    pub(super) fn terrain(&self) -> Arc<Terrain> {
        let known = self.built.borrow().upgrade();
        let build = || Course::new(&self.source, self.file.clone()).expect("it has been built before");
        let terrain = known.unwrap_or_else(|| Arc::new(Terrain::new(build())));
        self.built.replace(Arc::downgrade(&terrain));
        terrain
    }
}

#[derive(Clone)]
pub(super) struct Tape {
    pub(super) options: Options,
    /// Those that the race started with.
    pub(super) seats: Vec<Seat>,
    pub(super) baggage: Arc<Baggage>,
    pub(super) terrain: Arc<Terrain>,
    pub(super) mods: ModSet,
    /// For each bike, as far as any has had input: each from its tick until the next one's. `None` is the autopilot.
    inputs: Vec<Vec<(u64, Option<Input>)>>,
    /// How the race looked, in order. They are not needed to run it.
    pub(super) poses: Vec<Rc<Tableau>>,
    /// Whether those are from a replay.
    pub(super) has_recorded_poses: bool,
    /// Each with the tick that it followed.
    pub(super) changes: Vec<(u64, Change)>,
    /// By tick, and from before that tick's changes.
    pub(super) hashes: BTreeMap<u64, u64>,
    /// Whether it is the first release's, which hashed every bit and moved a large field in another way.
    pub(super) is_of_first_release: bool,
    /// The last tick.
    pub(super) end: u64,
}

impl Tape {
    pub(super) fn new(options: Options, seats: Vec<Seat>, terrain: Arc<Terrain>, mods: ModSet) -> Self {
        Self {
            options,
            seats,
            baggage: Arc::default(),
            terrain,
            mods,
            inputs: Vec::new(),
            poses: Vec::new(),
            has_recorded_poses: false,
            changes: Vec::new(),
            hashes: BTreeMap::new(),
            is_of_first_release: false,
            end: 0,
        }
    }

    /// The race at its start, with these scripts.
    pub(super) fn begin(&self, scripts: Scripts) -> Result<Game, SetupError> {
        let game = Game::with_baggage(scripts, self.terrain.clone(), &self.options, &self.seats, &self.baggage)?;
        if self.is_of_first_release {
            game.scripts().host().world().borrow_mut().keep_field_together();
        }
        Ok(game)
    }

    /// Adds a tick. `inputs` has an entry for each bike, by id; bikes beyond its end are on autopilot.
    pub(super) fn push(&mut self, inputs: &[Option<Input>]) {
        self.end += 1;
        self.inputs.resize_with(self.inputs.len().max(inputs.len()), || vec![(0, None)]);
        for (index, held) in self.inputs.iter_mut().enumerate() {
            let input = inputs.get(index).unwrap_or(&None);
            if held.last().is_none_or(|(_, last)| last != input) {
                held.push((self.end, input.clone()));
            }
        }
    }

    pub(super) fn inputs(&self, tick: u64) -> impl Iterator<Item = &Option<Input>> {
        self.inputs.iter().map(move |held| &held[held.partition_point(|(from, _)| *from <= tick) - 1].1)
    }

    /// Keeps a tableau that is later than all that it has, while there is room.
    pub(super) fn add_pose(&mut self, tableau: Tableau) {
        let is_later = self.poses.last().is_none_or(|last| last.tick() < tableau.tick());
        if is_later && self.poses.len() * tableau.bikes().max(1) < MAX_POSES {
            self.poses.push(Rc::new(tableau));
        }
    }

    /// How many tableaus there are up to and including a tick.
    pub(super) fn poses_until(&self, tick: u64) -> usize {
        self.poses.partition_point(|tableau| tableau.tick() <= tick)
    }

    /// The two tableaus before the one at `index`, the latest first.
    pub(super) fn poses_before(&self, index: usize) -> [Option<&Tableau>; 2] {
        [1, 2].map(|back| Some(&*self.poses[index.checked_sub(back)?]))
    }

    pub(super) fn changes_before(&self, tick: u64) -> usize {
        self.changes.partition_point(|(after, _)| *after < tick)
    }

    /// The mods once this many changes have been made.
    pub(super) fn mods_after(&self, changes: usize) -> &ModSet {
        let mut made = self.changes[..changes].iter().rev();
        made.find_map(|(_, change)| if let Change::Mods(mods) = change { Some(mods) } else { None })
            .unwrap_or(&self.mods)
    }

    pub(super) fn last_terrain(&self) -> Arc<Terrain> {
        self.terrain_after(self.changes.len())
    }

    pub(super) fn terrain_after(&self, changes: usize) -> Arc<Terrain> {
        let mut made = self.changes[..changes].iter().rev();
        made.find_map(|(_, change)| if let Change::Track(track) = change { Some(track.terrain()) } else { None })
            .unwrap_or_else(|| self.terrain.clone())
    }

    /// Puts a change after the last tick. Mods that it leaves as they were are shared with the earlier ones, and where their art
    /// has changed the earlier ones get the new, so that the tape grows only by the code that was edited.
    pub(super) fn add(&mut self, mut change: Change) {
        if let Change::Mods(new) = &mut change {
            (new.lineup.idle, new.lineup.refused) = Default::default();
            new.lineup.share_with(&self.mods_after(self.changes.len()).lineup);
            let earlier = self
                .changes
                .iter_mut()
                .filter_map(|(_, change)| if let Change::Mods(mods) = change { Some(mods) } else { None });
            // The latest come first, and once one needs no change neither do those before it.
            for mods in earlier.rev().chain([&mut self.mods]) {
                if !mods.lineup.take_data_of(&new.lineup) {
                    break;
                }
            }
        }
        self.changes.push((self.end, change));
    }

    /// Forgets what came after a tick, and all but the first `changes`.
    pub(super) fn cut(&mut self, tick: u64, changes: usize) {
        self.end = tick;
        self.inputs.iter_mut().for_each(|held| held.retain(|(from, _)| *from <= tick));
        self.poses.truncate(self.poses_until(tick));
        self.changes.truncate(changes);
        self.hashes.retain(|at, _| *at <= tick);
    }
}
