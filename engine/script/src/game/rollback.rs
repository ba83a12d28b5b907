//! A game whose last ticks may be run again, perhaps with other input, without anything being seen or heard twice.

use std::mem::{Discriminant, discriminant};
use std::ops::Deref;

use pitlane_sim::{BikeId, Control, Cue, Event, Noise};

use super::mod_set::ModSet;
use super::race::Game;
use super::snapshot::Snapshot;

/// With other input, the same thing may happen this many ticks sooner or later.
const SLACK: u64 = 12;
/// Events are remembered for this many ticks. What turns out to have happened before that is too old to show.
const MEMORY: u64 = 600;

#[non_exhaustive]
pub struct Rollback {
    game: Game,
    /// The last tick that has ever been run.
    latest: u64,
    /// The events that have been given out for the ticks up to the present one, each with its tick.
    shown: Vec<(u64, Gist)>,
    /// Those that were given out and then rolled back, and have not come again yet.
    owed: Vec<(u64, Gist)>,
}

/// What tells one event from another, without the positions and amounts that other input changes a little.
#[derive(PartialEq)]
struct Gist {
    kind: Discriminant<Event>,
    bike: Option<BikeId>,
    what: What,
}

#[derive(PartialEq)]
enum What {
    Nothing,
    /// A definition, by its index.
    Def(usize),
    Sound(Noise),
    Cue(Discriminant<Cue>, String),
}

impl Deref for Rollback {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl Rollback {
    pub fn new(game: Game) -> Self {
        let latest = game.world().tick;
        Self { game, latest, shown: Vec::new(), owed: Vec::new() }
    }

    /// See `Game::roll_back`.
    pub fn roll_back(&mut self, snapshot: &Snapshot) {
        self.game.roll_back(snapshot);
        let now = self.game.world().tick;
        self.unshow_after(now);
    }

    fn unshow_after(&mut self, now: u64) {
        self.owed.extend(self.shown.extract_if(.., |(tick, _)| *tick > now));
    }

    /// Takes the events of a tick as another game has run it, whose snapshot this one is about to be rolled back to. Returns
    /// those that no run of this one has given out. The ticks come in order.
    pub fn sift(&mut self, tick: u64, mut events: Vec<Event>) -> Vec<Event> {
        self.unshow_after(tick.saturating_sub(1));
        events.retain(|event| self.is_news(tick, gist(event)));
        events
    }

    /// Swaps in new code, which has been found to load.
    pub fn repeat_reload(&mut self, mods: &ModSet) {
        self.game.repeat_reload(mods);
    }

    /// See `Sim::coast`.
    pub fn coast(&mut self, controls: &[Control]) {
        self.game.scripts.sim().coast(controls);
        self.forget_old();
    }

    fn forget_old(&mut self) {
        self.latest = self.latest.max(self.game.world().tick);
        let oldest = self.latest.saturating_sub(MEMORY + SLACK);
        self.shown.drain(..self.shown.partition_point(|(tick, _)| *tick < oldest));
        self.owed.retain(|(tick, _)| *tick >= oldest);
    }

    /// Runs a tick, and returns those of its events that no earlier run has. What scripts print is likewise heard once.
    pub fn tick(&mut self, controls: &[Control]) -> Vec<Event> {
        let unread = self.game.unread_count();
        let mut events = self.game.tick(controls);
        let now = self.game.world().tick;
        if now <= self.latest {
            self.game.keep_unread(unread);
        }
        events.retain(|event| self.is_news(now, gist(event)));
        self.forget_old();
        events
    }

    fn is_news(&mut self, now: u64, gist: Gist) -> bool {
        // Its own first showing is forgotten, and it must not be taken for a later one.
        if now + MEMORY + SLACK < self.latest {
            return false;
        }
        let alike =
            self.owed.iter().enumerate().filter(|(_, (tick, owed))| tick.abs_diff(now) <= SLACK && *owed == gist);
        let nearest = alike.min_by_key(|(_, (tick, _))| tick.abs_diff(now)).map(|(index, _)| index);
        self.shown.push((now, gist));
        nearest.map(|index| self.owed.swap_remove(index)).is_none() && now + MEMORY > self.latest
    }
}

fn gist(event: &Event) -> Gist {
    let (bike, what) = match event {
        Event::Start | Event::RoundStart { .. } | Event::Go | Event::RoundEnd { .. } => (None, What::Nothing),
        Event::Collect { bike, kind, .. } => (Some(*bike), What::Def(kind.index())),
        Event::Pickup { bike, kind, .. } => (*bike, What::Def(kind.index())),
        Event::Use { bike, item, .. } => (Some(*bike), What::Def(item.index())),
        Event::Roll { item, .. } => (None, What::Def(item.index())),
        Event::Join { bike }
        | Event::Refuse { bike, .. }
        | Event::Affect { bike, .. }
        | Event::Hit { bike, .. }
        | Event::Ram { bike, .. }
        | Event::Scrape { bike, .. }
        | Event::Pad { bike }
        | Event::Wreck { bike, .. }
        | Event::Revive { bike }
        | Event::Rescue { bike, .. }
        | Event::Lap { bike, .. }
        | Event::Finish { bike } => (Some(*bike), What::Nothing),
        Event::Cue(Cue::Sound { sound, to, .. }) => (*to, What::Sound(*sound)),
        Event::Cue(cue @ (Cue::Feed { text, to, .. } | Cue::Banner { text, to, .. })) => {
            (*to, What::Cue(discriminant(cue), text.clone()))
        }
        Event::Cue(cue) => (None, What::Cue(discriminant(cue), String::new())),
    };
    Gist { kind: discriminant(event), bike, what }
}
