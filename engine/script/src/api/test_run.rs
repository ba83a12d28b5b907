//! What a running Lua test and the test runner share.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, OnceLock};

use mlua::Function;
use pitlane_sim::{BikeId, Command, Control, Seat, Terrain};
use pitlane_track::{Course, TrackFile};

use crate::lua::Location;

const MAX_CUES: usize = 20_000;

/// One call of `test(name, body)`.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) body: Function,
    pub(crate) origin: Option<Location>,
}

/// What a test has asked for as it yields.
pub(crate) enum Step {
    Start,
    Run(u64),
    Use(BikeId),
    Seat(BikeId, Option<Seat>),
    Press(BikeId, Command),
}

#[derive(Default)]
pub(crate) struct TestRun {
    pub(crate) cases: Vec<Case>,
    /// What drives each bike.
    pub(crate) controls: Vec<Control>,
    /// For riders behind a delay: what is on its way, one for each tick.
    delayed: BTreeMap<BikeId, VecDeque<Control>>,
    pub(crate) next: Option<Step>,
    /// Whether `t:start` stays on the empty arena when it names a mode and no track, as tests of the first release expect.
    pub(crate) keeps_arena: bool,
    /// Whether it has gone to a mode's track instead.
    pub(crate) has_left_arena: bool,
    /// The latest cues, each with the only bike that it is for.
    cues: VecDeque<(String, Option<BikeId>)>,
    /// How many came before those.
    dropped: usize,
    /// How many there had been when `t:cues` was last called for a bike, or for all.
    read: BTreeMap<Option<BikeId>, usize>,
}

impl TestRun {
    pub(super) fn delay(&mut self, bike: BikeId, ticks: u64) {
        let held = self.control(bike).clone();
        self.delayed.entry(bike).or_default().resize(ticks as usize, held);
    }

    /// A bike that has been given none drives itself.
    pub(crate) fn control(&mut self, bike: BikeId) -> &mut Control {
        self.controls.resize(self.controls.len().max(bike.0 as usize), Control::Auto);
        &mut self.controls[bike.index()]
    }

    /// What reaches the race in a tick in which the riders do this.
    pub(crate) fn deliver(&mut self, mut controls: Vec<Control>) -> Vec<Control> {
        for (bike, on_its_way) in &mut self.delayed {
            controls.resize(controls.len().max(bike.0 as usize), Control::Auto);
            on_its_way.push_back(controls[bike.index()].clone());
            controls[bike.index()] = on_its_way.pop_front().unwrap_or_default();
        }
        controls
    }

    pub(crate) fn add_cue(&mut self, cue: (String, Option<BikeId>)) {
        self.cues.push_back(cue);
        if self.cues.len() > MAX_CUES {
            self.cues.pop_front();
            self.dropped += 1;
        }
    }

    pub(super) fn take_cues(&mut self, bike: Option<BikeId>) -> Vec<String> {
        let read = self.read.insert(bike, self.dropped + self.cues.len()).unwrap_or(0);
        let unread = self.cues.range(read.saturating_sub(self.dropped)..);
        unread.filter(|(_, to)| bike.is_none() || to.is_none() || *to == bike).map(|(text, _)| text.clone()).collect()
    }
}

/// The empty floor that a test starts on.
pub(crate) fn arena() -> Arc<Terrain> {
    static ARENA: OnceLock<Arc<Terrain>> = OnceLock::new();
    let course = || Course::new("arena", TrackFile::arena(1000.0)).expect("an empty arena is valid");
    ARENA.get_or_init(|| Arc::new(Terrain::new(course()))).clone()
}
