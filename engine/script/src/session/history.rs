//! A tape with what makes it quick to move about in: snapshots to start from, and marks for a timeline.

use std::rc::Rc;

use pitlane_mods::Report;
use pitlane_sim::{BikeId, Color, Event, World};

use super::tape::{Change, Tape};
use super::{HASH_INTERVAL, Session};
use crate::game::{Game, Snapshot};

/// Past this many bytes of snapshots, every second one goes.
const MAX_WEIGHT: usize = 70 << 20;
const MAX_MARKS: usize = 20_000;
/// A bike's marks of one kind that are closer than this many ticks show as one.
const MARK_SPACING: u64 = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkKind {
    Use,
    Hit,
    Error,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub tick: u64,
    pub kind: MarkKind,
    pub bike: Option<BikeId>,
    pub color: Option<Color>,
    pub text: String,
}

#[derive(Clone)]
pub(super) struct History {
    pub(super) tape: Tape,
    /// Each with its tick and weight. Empty when the race cannot be rewound.
    keyframes: Vec<(u64, usize, Rc<Snapshot>)>,
    interval: u64,
    marks: Vec<Mark>,
    /// Each script error on this tape, as it first came.
    errors: Vec<Report>,
    /// The last tick that has ever been run.
    pub(super) seen: u64,
}

impl History {
    pub(super) fn new(tape: Tape) -> Self {
        Self { tape, keyframes: Vec::new(), interval: HASH_INTERVAL, marks: Vec::new(), errors: Vec::new(), seen: 0 }
    }

    pub(super) fn keep_keyframe(&mut self, game: &Game) {
        let snapshot = game.snapshot();
        self.keyframes.push((game.world().tick, snapshot.weight(), Rc::new(snapshot)));
        if self.keyframes.iter().map(|(_, weight, _)| weight).sum::<usize>() > MAX_WEIGHT {
            self.interval *= 2;
            self.keyframes.retain(|(tick, ..)| tick.is_multiple_of(self.interval));
        }
    }

    /// The last one at or before a tick.
    pub(super) fn keyframe(&self, tick: u64) -> Option<(u64, Rc<Snapshot>)> {
        self.keyframes.iter().rfind(|(at, ..)| *at <= tick).map(|(at, _, snapshot)| (*at, snapshot.clone()))
    }

    /// After a tick that has been run for the first time.
    pub(super) fn note(&mut self, game: &Game, events: &[Event]) {
        self.seen = game.world().tick;
        if self.keyframes.is_empty() {
            return;
        }
        self.note_errors(game);
        for mark in events.iter().filter_map(|event| mark(&game.world(), event)) {
            let mut recent = self.marks.iter().rev().take_while(|other| other.tick + MARK_SPACING > mark.tick);
            if self.marks.len() < MAX_MARKS && !recent.any(|other| (other.kind, other.bike) == (mark.kind, mark.bike)) {
                self.marks.push(mark);
            }
        }
        if self.seen.is_multiple_of(self.interval) {
            self.keep_keyframe(game);
        }
    }

    fn note_errors(&mut self, game: &Game) {
        for report in game.scripts().errors().iter().filter(|report| report.tick.is_some()) {
            let is_known = |known: &Report| known.is_same_fault(report);
            if !self.errors_until(self.seen).any(is_known)
                && !self.errors.iter().any(|known| is_known(known) && known.tick == report.tick)
            {
                self.errors.push(report.clone());
            }
        }
    }

    /// Those of the code that is running at a tick, up to that tick.
    pub(super) fn errors_until(&self, tick: u64) -> impl Iterator<Item = &Report> {
        let made = &self.tape.changes[..self.tape.changes_before(tick)];
        let reloaded = made.iter().rfind(|(_, change)| matches!(change, Change::Mods(_))).map(|(after, _)| *after);
        self.errors.iter().filter(move |report| report.tick > reloaded && report.tick <= Some(tick))
    }

    pub(super) fn cut(&mut self, tick: u64, changes: usize) {
        self.tape.cut(tick, changes);
        self.forget_run_after(tick);
    }

    /// Forgets what running the tape has shown after a tick.
    pub(super) fn forget_run_after(&mut self, tick: u64) {
        self.keyframes.retain(|(at, ..)| *at <= tick);
        self.marks.retain(|mark| mark.tick <= tick);
        self.errors.retain(|report| report.tick <= Some(tick));
        self.seen = tick;
    }
}

fn mark(world: &World, event: &Event) -> Option<Mark> {
    let (kind, bike, color, what) = match event {
        Event::Use { bike, item, .. } => (MarkKind::Use, *bike, Some(item.look.color), format!("used {}", item.name)),
        Event::Hit { bike, hit } => {
            let by = hit.by.map_or_else(String::new, |by| format!(" from {}", world.bike(by).name));
            (MarkKind::Hit, *bike, None, format!("took {:.0} damage{by}", hit.damage))
        }
        _ => return None,
    };
    Some(Mark { tick: world.tick, kind, bike: Some(bike), color, text: format!("{} {what}", world.bike(bike).name) })
}

impl Session {
    /// Uses and hits in order, and then each error where it first came.
    pub fn marks(&self) -> impl Iterator<Item = std::borrow::Cow<'_, Mark>> {
        let errors = self.history.errors.iter().filter_map(|report| {
            let (tick, text) = (report.tick?, format!("{}: {}", report.place(), report.message));
            Some(Mark { tick, kind: MarkKind::Error, bike: None, color: None, text })
        });
        self.history.marks.iter().map(std::borrow::Cow::Borrowed).chain(errors.map(std::borrow::Cow::Owned))
    }
}
