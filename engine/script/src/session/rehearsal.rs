//! A loop: a stretch of the tape that is run again at each save, with the recorded input and the new code.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::Vec3;
use pitlane_mods::Report;

use super::Session;
use super::history::History;
use super::tape::Change;

/// Of this many bodies at most.
const MAX_TRACES: usize = 300;

/// Where a body was in each tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub first_tick: u64,
    pub points: Vec<Vec3>,
}

pub struct Rehearsal {
    pub from: u64,
    pub to: u64,
    /// As it was raced.
    pub before: Vec<Trace>,
    /// With the newest code, when that is other code.
    pub after: Option<Vec<Trace>>,
    errors: Vec<Report>,
    /// The session runs on a branch of this.
    original: History,
}

impl Session {
    pub fn rehearsal(&self) -> Option<&Rehearsal> {
        self.review.as_ref()?.rehearsal.as_ref()
    }

    /// Makes these ticks the loop, and goes to its start.
    pub fn rehearse(&mut self, ticks: RangeInclusive<u64>) {
        self.end_rehearsal();
        self.stop_posing();
        let to = self.end().min(*ticks.end());
        let from = to.min(*ticks.start());
        let before = self.trace(from, to);
        let rehearsal = Rehearsal { from, to, before, after: None, errors: Vec::new(), original: self.history.clone() };
        self.reviewing().rehearsal = Some(rehearsal);
        self.rehearse_again();
    }

    /// Goes back to the race as it was run, at the same tick.
    pub fn end_rehearsal(&mut self) {
        if let Some(rehearsal) = self.review.as_mut().and_then(|review| review.rehearsal.take()) {
            let now = self.now();
            self.history = rehearsal.original;
            self.restore(now);
            self.seek(now);
        }
    }

    pub(super) fn rehearse_again(&mut self) {
        let Some((mods, mut rehearsal)) =
            self.review.as_mut().and_then(|review| Some((review.mods.clone(), review.rehearsal.take()?)))
        else {
            return;
        };
        let (from, to, raced) = (rehearsal.from, rehearsal.to, &rehearsal.original.tape);
        let (first, last) = (raced.changes_before(from), raced.changes_before(to));
        let is_edited = (first..=last).any(|changes| !mods.is_same_as(raced.mods_after(changes)));
        self.history = rehearsal.original.clone();
        if is_edited {
            self.history.cut(from, first);
            let tape = &mut self.history.tape;
            tape.changes.push((from, Change::Mods(mods)));
            tape.changes.extend(
                raced.changes[first..last].iter().filter(|(_, change)| !matches!(change, Change::Mods(_))).cloned(),
            );
            (from + 1..=to).for_each(|tick| tape.push(&raced.inputs(tick).cloned().collect::<Vec<_>>()));
        } else {
            self.history.cut(to, last);
        }
        self.restore(from);
        let traces = self.trace(from, to);
        (rehearsal.after, rehearsal.errors) = (is_edited.then_some(traces), self.scripts().errors());
        self.reviewing().rehearsal = Some(rehearsal);
        self.seek(from);
    }

    fn trace(&mut self, from: u64, to: u64) -> Vec<Trace> {
        self.seek(from);
        let mut traces: BTreeMap<u32, Trace> = BTreeMap::new();
        loop {
            for body in self.world().bodies() {
                if traces.len() < MAX_TRACES || traces.contains_key(&body.id) {
                    let trace = traces.entry(body.id).or_insert(Trace { first_tick: self.now(), points: Vec::new() });
                    trace.points.push(body.position);
                }
            }
            if self.now() >= to || self.step().is_none() {
                return traces.into_values().collect();
            }
        }
    }

    /// The errors that have not been mended. In a review, those up to this moment, or from anywhere in the loop.
    pub fn open_errors(&self) -> Vec<Report> {
        match self.review.as_ref().filter(|_| !self.game.has_rejected_code()).map(|review| &review.rehearsal) {
            Some(Some(rehearsal)) => rehearsal.errors.clone(),
            Some(None) => self.history.errors_until(self.now()).cloned().collect(),
            None => self.game.open_errors(),
        }
    }
}
