//! A race that remembers what went into it, so that it can be rewound, run again with new code, and recorded.
//! It is live until `review` is called, and then moves along its tape until `take_over`.

mod casting;
mod format;
mod history;
mod posing;
mod recorder;
mod recording;
mod rehearsal;
mod stretch;
mod tape;

use std::ops::Deref;
use std::sync::Arc;

use pitlane_files::Problem;
use pitlane_sim::{BikeId, Control, Event, Input, Seat, Terrain};
use pitlane_track::Course;

use self::history::History;
pub use self::history::{Mark, MarkKind};
use self::recorder::Recorder;
pub use self::recording::{Recording, Synopsis};
pub use self::rehearsal::{Rehearsal, Trace};
use self::tape::{Change, Tape, TapedTrack};
use crate::game::{Game, ModSet, Options, Patience, Reload, Scripts, SetupError};

/// How often the state is hashed, in ticks.
const HASH_INTERVAL: u64 = 60;
/// How often the bikes' poses are kept.
const POSE_INTERVAL: u64 = 6;

pub struct Session {
    game: Game,
    history: History,
    /// How many of the tape's changes the game has had.
    applied: usize,
    review: Option<Review>,
    recorder: Option<Recorder>,
    departure: Option<Divergence>,
    /// After this tick the tape's poses are shown, and the race is not run.
    posed_after: Option<u64>,
}

/// A save cannot change what is on the tape, so the newest code and track wait here.
struct Review {
    mods: ModSet,
    terrain: Arc<Terrain>,
    rehearsal: Option<Rehearsal>,
    /// The game that was live, and how many changes it has had. The review runs on a twin, so that looking back leaves no trace.
    live: Option<(Game, usize)>,
}

/// Where a run first differed from its tape.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Divergence {
    /// The last tick whose hash matched.
    pub matched: Option<u64>,
    /// The first whose hash did not.
    pub tick: u64,
}

impl Deref for Session {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl Session {
    /// `game` has just been started with these options.
    pub fn new(game: Game, options: &Options) -> Self {
        let mut tape = Tape::new(options.clone(), game.seats.clone(), game.world().terrain.clone(), game.mod_set());
        tape.baggage = game.baggage.clone();
        Self::on_tape(game, tape)
    }

    fn on_tape(game: Game, tape: Tape) -> Self {
        let history = History::new(tape);
        let mut session =
            Self { game, history, applied: 0, review: None, recorder: None, departure: None, posed_after: None };
        session.check_hash(None);
        session.keep_pose();
        session
    }

    /// Keeps what `seek` and `marks` need. It must come before the first tick.
    pub fn rewindable(mut self) -> Self {
        self.history.keep_keyframe(&self.game);
        self
    }

    /// The tick that the game is at.
    pub fn now(&self) -> u64 {
        self.world().tick
    }

    /// The last tick on the tape.
    pub fn end(&self) -> u64 {
        self.history.tape.end
    }

    pub fn options(&self) -> &Options {
        &self.history.tape.options
    }

    pub fn departure(&self) -> Option<Divergence> {
        self.departure
    }

    /// The hash of the tick that has just been run, if it is one of those that are hashed.
    pub fn last_hash(&self) -> Option<u64> {
        self.history.tape.hashes.get(&self.now()).copied()
    }

    /// Another game at this moment, whose VMs have been through the same start and have the same code.
    pub fn twin(&self) -> Result<Game, SetupError> {
        let tape = &self.history.tape;
        let mut game = tape.begin(Scripts::load(&tape.mods))?;
        if !tape.mods_after(self.applied).is_same_as(&tape.mods) {
            game.repeat_reload(tape.mods_after(self.applied));
        }
        game.roll_back(&self.snapshot());
        Ok(game)
    }

    /// A copy to look back through, which leaves this one as it is.
    pub fn fork(&self) -> Result<Self, SetupError> {
        let (game, history, applied) = (self.twin()?, self.history.clone(), self.applied);
        game.scripts().notices();
        Ok(Self { game, history, applied, review: None, recorder: None, departure: None, posed_after: None })
    }

    /// The seats that the race started with.
    pub fn seats(&self) -> &[Seat] {
        &self.history.tape.seats
    }

    /// Runs a new tick with the first seat's input, or on autopilot.
    pub fn tick(&mut self, input: Option<Input>) -> Vec<Event> {
        let mut inputs = vec![None; self.first_seat().index()];
        inputs.push(input);
        self.tick_with(&inputs)
    }

    /// Runs a new tick. `inputs` has an entry for each bike, by id; one without input is on autopilot. A review is taken over first.
    pub fn tick_with(&mut self, inputs: &[Option<Input>]) -> Vec<Event> {
        self.take_over();
        let bikes = self.world().bikes.len();
        self.history.tape.push(&inputs[..inputs.len().min(bikes)]);
        let events = self.step().unwrap_or_default();
        if self.now().is_multiple_of(HASH_INTERVAL) {
            self.write_down();
        }
        events
    }

    /// Runs the tape's next tick. `None` at its end.
    pub fn step(&mut self) -> Option<Vec<Event>> {
        let tick = self.now() + 1;
        if tick > self.end() {
            return None;
        } else if self.pose(tick) {
            return Some(Vec::new());
        }
        // What the scripts say in a tick that has been run before has been heard before too.
        let heard = (tick <= self.history.seen).then(|| self.game.unread_count());
        self.apply_due();
        let control = |input: &Option<Input>| input.clone().map_or(Control::Auto, Control::Manual);
        let (events, hash) = self.game.tick_and_hash(&self.history.tape.inputs(tick).map(control).collect::<Vec<_>>());
        if tick.is_multiple_of(HASH_INTERVAL) || self.history.tape.hashes.contains_key(&tick) {
            self.check_hash(hash.filter(|_| !self.history.tape.is_of_first_release));
        }
        if tick.is_multiple_of(POSE_INTERVAL) {
            self.keep_pose();
        }
        match heard {
            Some(count) => self.game.keep_unread(count),
            None => self.history.note(&self.game, &events),
        }
        Some(events)
    }

    fn hash_for_tape(&self) -> u64 {
        if self.history.tape.is_of_first_release { self.game.bitwise_hash() } else { self.game.hash() }
    }

    /// Puts the hash of this tick on the tape, or compares it with the one that is there.
    fn check_hash(&mut self, known: Option<u64>) {
        let hash = known.unwrap_or_else(|| self.hash_for_tape());
        let (tick, hashes) = (self.now(), &mut self.history.tape.hashes);
        if *hashes.entry(tick).or_insert(hash) != hash {
            self.departure
                .get_or_insert(Divergence { matched: hashes.range(..tick).next_back().map(|(at, _)| *at), tick });
        }
    }

    /// Makes the changes on the tape that come before the next tick.
    fn apply_due(&mut self) {
        while let Some((_, change)) =
            self.history.tape.changes.get(self.applied).filter(|(after, _)| *after <= self.now())
        {
            match change {
                Change::Mods(mods) => self.game.repeat_reload(mods),
                Change::Track(track) => self.game.move_onto(track.terrain()),
                Change::Console { me, mod_id, line } => _ = self.game.console_as(*me, mod_id, line),
                Change::Seat { bike, seat } => _ = self.game.seat(*bike, seat.clone()),
            }
            self.applied += 1;
        }
    }

    /// Puts a change on the tape that the game has just had.
    fn made(&mut self, change: Change) {
        self.history.tape.add(change);
        self.applied += 1;
        self.write_down();
    }

    /// Stops being live: from now on `step` and `seek` move along the tape.
    pub fn review(&mut self) {
        self.reviewing();
    }

    fn reviewing(&mut self) -> &mut Review {
        let is_live = self.review.is_none() && self.now() == self.end() && self.history.keyframe(self.now()).is_some();
        let live =
            is_live.then(|| self.twin().ok()).flatten().map(|twin| (self.game.stand_aside_for(twin), self.applied));
        let tape = &self.history.tape;
        self.review.get_or_insert_with(|| Review {
            live,
            mods: tape.mods_after(tape.changes.len()).clone(),
            terrain: tape.last_terrain(),
            rehearsal: None,
        })
    }

    /// Starts a review if none is under way.
    pub fn seek(&mut self, tick: u64) {
        self.review();
        let tick = tick.min(self.end());
        let run_to = tick.min(self.posed_after.unwrap_or(tick));
        let stays_posed = tick > run_to && self.now() > run_to;
        if !stays_posed && self.history.keyframe(run_to).is_some_and(|(at, _)| !(at..=run_to).contains(&self.now())) {
            self.restore(run_to);
        }
        while self.now() < run_to && self.step().is_some() {}
        self.pose(tick);
    }

    /// Goes to the last keyframe at or before a tick: in the running VMs, unless a change or the start lies in between.
    fn restore(&mut self, tick: u64) {
        let Some((at, snapshot)) = self.history.keyframe(tick) else { return };
        let (tape, applied) = (&self.history.tape, self.history.tape.changes_before(at));
        if at > 0 && applied == self.applied && self.game.mod_set().is_same_as(tape.mods_after(applied)) {
            self.game.roll_back(&snapshot);
        } else {
            self.restore_afresh(tick);
        }
    }

    /// The same in fresh VMs. The start is run again, so that it is exact even for a mod that keeps things outside its state.
    fn restore_afresh(&mut self, tick: u64) {
        let Some((at, snapshot)) = self.history.keyframe(tick.min(self.posed_after.unwrap_or(tick))) else { return };
        let (tape, applied) = (&self.history.tape, self.history.tape.changes_before(at));
        let scripts = Scripts::load(tape.mods_after(applied));
        let game = match at {
            0 => tape.begin(scripts).ok(),
            _ => Game::restore(scripts, &snapshot),
        };
        let Some(game) = game else { return };
        self.game.jump_to(game);
        self.applied = applied;
    }

    /// Makes this moment the end of the tape, and goes on from it with the newest code and track.
    pub fn take_over(&mut self) {
        if self.review.is_some() {
            self.stop_posing();
        }
        let Some(mut review) = self.review.take() else { return };
        let now = self.now();
        if let Some((live, applied)) = review.live.take().filter(|_| now == self.end() && review.rehearsal.is_none()) {
            self.game.give_way_to(live);
            self.applied = applied;
        }
        if now == self.end() {
            self.apply_due();
        }
        // A loop has left the recorded tape at its start.
        let branch = review.rehearsal.map(|rehearsal| rehearsal.from.min(now));
        let (branch, kept) = branch.map_or((now, self.applied), |tick| (tick, self.history.tape.changes_before(tick)));
        self.recorder.iter_mut().for_each(|recorder| recorder.cut(&self.history.tape, branch, kept));
        self.history.cut(now, self.applied);
        if !review.mods.is_same_as(self.history.tape.mods_after(self.applied)) {
            self.repeat_reload(review.mods);
        }
        self.move_onto(review.terrain);
        self.write_down();
    }

    /// Swaps in code without asking whether that is wise, as when another game of the same race has done so.
    pub fn repeat_reload(&mut self, mods: ModSet) {
        self.take_over();
        self.game.repeat_reload(&mods);
        self.made(Change::Mods(mods));
    }

    /// The same for a track. In a review it waits for `take_over`.
    pub fn move_onto(&mut self, terrain: Arc<Terrain>) {
        if let Some(review) = &mut self.review {
            review.terrain = terrain;
        } else if !Arc::ptr_eq(&terrain, &self.history.tape.last_terrain()) {
            self.game.move_onto(terrain.clone());
            self.made(Change::Track(TapedTrack::of(&terrain)));
        }
    }

    /// In a review, the new code runs in the loop if there is one, and otherwise waits for `take_over`.
    pub fn reload(&mut self, mods: &ModSet, patience: Patience) -> Reload {
        let Some(review) = &mut self.review else {
            let outcome = self.game.reload(mods, patience);
            if matches!(outcome, Reload::Done { .. }) {
                self.made(Change::Mods(mods.clone()));
            }
            return outcome;
        };
        match self.game.vet(mods, patience) {
            Ok((_, outcome)) => {
                review.mods = mods.clone();
                self.rehearse_again();
                outcome
            }
            Err(outcome) => outcome,
        }
    }

    /// Returns whether the track can be raced. In a review it waits for `take_over`.
    pub fn change_track(&mut self, course: Result<Course, Problem>) -> bool {
        self.game.vet_track(course).map(|terrain| self.move_onto(terrain)).is_some()
    }

    /// A person takes a bike, or with `None` leaves it to a bot. A review is taken over first.
    pub fn seat(&mut self, bike: BikeId, seat: Option<Seat>) -> Result<(), String> {
        self.take_over();
        self.game.seat(bike, seat.clone()).map(|()| self.made(Change::Seat { bike, seat }))
    }

    /// Runs a line with the first seat's bike as `me`. In a review, whatever it changes is undone.
    pub fn console(&mut self, mod_id: &str, line: &str) -> Result<String, String> {
        self.console_as(self.first_seat(), mod_id, line)
    }

    /// The same, with any bike as `me`.
    pub fn console_as(&mut self, me: BikeId, mod_id: &str, line: &str) -> Result<String, String> {
        let (shown, now) = (self.game.console_as(me, mod_id, line), self.now());
        if self.review.is_some() {
            self.restore_afresh(now);
            self.seek(now);
        } else {
            self.made(Change::Console { me, mod_id: mod_id.to_owned(), line: line.to_owned() });
        }
        shown
    }
}
