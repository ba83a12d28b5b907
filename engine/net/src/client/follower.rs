//! One race at a client: the confirmed game, which takes only the server's tape, and the prediction that runs ahead of it.

use std::collections::BTreeMap;
use std::time::Duration;

use pitlane_script::{ModSet, Notice, Report, Session};
use pitlane_sim::{BikeId, Event};

use super::clock::Clock;
use super::fetcher::Fetcher;
use super::prediction::Prediction;
use super::rider::Rider;
use super::tape::Tape;
use crate::protocol::{Beat, Change, Deed, Frame, MAX_CHANGES, MAX_PAGE, Page, Start, Steering, ToServer, begin};

/// The confirmed game runs at most this many ticks in one go, so that a window stays alive while it catches up.
const LONGEST_RUN: u64 = 900;
/// Further behind the server than this many ticks, it is catching up and predicts nothing. Nor does it predict further than this.
const FAR: u64 = 60;
/// How many of its latest inputs a pulse repeats.
const REPEATED: usize = 10;
const MAX_NOTICES: usize = 2000;

/// How the connection has served in one race.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// How often the confirmed game has differed from the server's.
    pub desyncs: u32,
    /// The inputs that were sent, and those of them that came too late.
    pub inputs: u32,
    pub late_inputs: u32,
    /// How often the own bike has been corrected by each number of millimetres.
    corrections: BTreeMap<u32, u32>,
}

impl Stats {
    /// In metres: the correction that this share of all were within.
    pub fn correction(&self, share: f64) -> f64 {
        let mut left = f64::from(self.corrections.values().sum::<u32>()) * share;
        let found = self.corrections.iter().find(|(_, count)| {
            left -= f64::from(**count);
            left <= 0.0
        });
        found.map_or(0.0, |(millimetres, _)| f64::from(*millimetres) / 1000.0)
    }
}

#[non_exhaustive]
pub struct Follower {
    start: Start,
    player_id: String,
    is_rewindable: bool,
    pub(super) tape: Tape,
    changes: Vec<Change>,
    clock: Clock,
    /// Once its files are there: the confirmed game, and how many changes it has had.
    confirmed: Option<(Session, usize)>,
    /// Once it has caught up.
    prediction: Option<Prediction>,
    /// Its own, by tick, from the first that is not confirmed.
    inputs: BTreeMap<u64, Steering>,
    /// The last tick whose notices have been passed on, and those that have not been taken yet.
    noticed: Option<u64>,
    notices: Vec<Notice>,
    stats: Stats,
}

impl Follower {
    pub(super) fn new(start: Start, player_id: String, is_rewindable: bool) -> Self {
        let (tape, changes, clock, confirmed, prediction, inputs, noticed, notices, stats) = Default::default();
        Self {
            start,
            player_id,
            is_rewindable,
            tape,
            changes,
            clock,
            confirmed,
            prediction,
            inputs,
            noticed,
            notices,
            stats,
        }
    }

    /// Tells it from the races before and after it.
    pub fn number(&self) -> u32 {
        self.start.race
    }

    /// The race as the server has decided it. Results, records and replays come from here.
    pub fn confirmed(&self) -> Option<&Session> {
        Some(&self.confirmed.as_ref()?.0)
    }

    /// To record it.
    pub fn confirmed_mut(&mut self) -> Option<&mut Session> {
        Some(&mut self.confirmed.as_mut()?.0)
    }

    /// The race as it is shown.
    pub fn prediction(&self) -> Option<&Prediction> {
        self.prediction.as_ref()
    }

    /// `None` for somebody who is watching.
    pub fn bike(&self) -> Option<BikeId> {
        self.confirmed()?.world().bike_of(&self.player_id)
    }

    /// How far this moment is from the predicted game's last tick but one to its last, from 0 to 1.
    pub fn blend(&self) -> f32 {
        if self.clock.is_paused { 1.0 } else { self.clock.time.fract() as f32 }
    }

    pub fn is_paused(&self) -> bool {
        self.clock.is_paused && self.tape.end.is_none()
    }

    /// Whether the confirmed game has run the whole tape.
    pub fn has_ended(&self) -> bool {
        let (Some((confirmed, applied)), Some(end)) = (&self.confirmed, self.tape.end) else { return false };
        confirmed.now() >= end && *applied >= self.tape.standing.changes as usize
    }

    /// Whether nothing has been done to the race but people coming and going.
    pub fn is_untouched(&self) -> bool {
        self.changes.iter().all(|change| matches!(change, Change::Seat { .. }))
    }

    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The race's errors that have not been mended, and those of drawing it.
    pub fn open_errors(&self) -> Vec<Report> {
        let of_race = self.confirmed().map(Session::open_errors).unwrap_or_default();
        of_race.into_iter().chain(self.prediction.iter().flat_map(Prediction::drawing_errors)).collect()
    }

    pub(super) fn take_notices(&mut self) -> Vec<Notice> {
        self.notices.extend(self.prediction.iter().flat_map(|prediction| prediction.game().scripts().notices()));
        std::mem::take(&mut self.notices)
    }

    /// Finishes its recording.
    pub(super) fn close(&mut self) {
        self.confirmed_mut().into_iter().for_each(|session| _ = session.stop_recording());
    }

    pub(super) fn catching_up(&self) -> Option<(u64, u64)> {
        let done = self.confirmed().map_or(0, Session::now);
        (self.prediction.is_none() || done + FAR < self.tape.newest).then_some((done, self.tape.newest))
    }

    pub(super) fn add_change(&mut self, change: Change, fetcher: &mut Fetcher) -> Result<(), String> {
        if self.changes.len() >= MAX_CHANGES {
            return Err(format!("the race is over the limit of {MAX_CHANGES} changes"));
        } else if self.prediction.is_some() {
            fetcher.allow_saves();
        }
        match &change {
            Change::Mods(mods) => fetcher.want_mods(mods)?,
            Change::Track(track) => fetcher.want_track(track)?,
            Change::Console { .. } | Change::Seat { .. } => {}
        }
        self.changes.push(change);
        Ok(())
    }

    pub(super) fn hear(&mut self, beat: &Beat, is_latest: bool, now: Duration) -> Result<(), String> {
        if beat.race != self.start.race {
            return Ok(());
        } else if is_latest {
            self.clock.hear(beat, now);
            self.stats.late_inputs = beat.late;
        }
        self.tape.standing = self.tape.standing.max(beat.standing.unwrap_or_default());
        self.tape.add(&beat.frames)
    }

    /// The race's number, its confirmed tick and the latest inputs.
    pub(super) fn pulse(&self) -> (u32, u64, Page) {
        let latest = self.inputs.keys().last().copied().unwrap_or(0);
        let in_a_row =
            self.inputs.iter().rev().zip((0..=latest).rev()).take_while(|((tick, _), wanted)| *tick == wanted);
        let frame =
            |((_, steering), _): ((_, &Steering), _)| Frame { riders: vec![(0, steering.clone())], ..Frame::default() };
        let mut frames: Vec<Frame> =
            in_a_row.take(REPEATED.max(self.prediction.as_ref().map_or(0, Prediction::stride))).map(frame).collect();
        frames.reverse();
        let page = Page::of(latest + 1 - frames.len() as u64, &frames, MAX_PAGE).0;
        (self.start.race, self.confirmed().map_or(0, Session::now), page)
    }

    pub(super) fn note_cost(&mut self, cost: Duration, now: Duration) {
        self.prediction.iter_mut().for_each(|prediction| prediction.note_cost(cost, now));
    }

    /// Returns whether there is new input to send.
    pub(super) fn advance(
        &mut self,
        now: Duration,
        fetcher: &Fetcher,
        rider: &mut dyn Rider,
        requests: &mut Vec<ToServer>,
    ) -> Result<bool, String> {
        self.tape.ask(self.start.race, now, requests);
        let drawn = self.take_notices();
        self.notices = drawn;
        let mut events = Vec::new();
        let reloaded = self.confirm(fetcher, rider, &mut events)?;
        self.notices.truncate(MAX_NOTICES);
        let (bike, Some((confirmed, _))) = (self.bike(), &self.confirmed) else { return Ok(false) };
        let done = confirmed.now();
        self.inputs = self.inputs.split_off(&(done + 1));
        if let Some((prediction, mods)) = self.prediction.as_mut().zip(reloaded) {
            prediction.reload(&mods);
        }
        if done + FAR < self.tape.newest {
            return Ok(false);
        }
        let prediction = match &mut self.prediction {
            Some(prediction) => prediction,
            none => none.insert(Prediction::new(confirmed)?),
        };
        self.clock.advance(now, done, self.tape.end.unwrap_or(done + FAR).min(done + FAR));
        let last = done.checked_sub(1).map(|index| &self.tape.frames[index as usize]);
        let until = self.tape.end.unwrap_or(u64::MAX).min(self.clock.time as u64).max(done);
        if let Some(metres) = prediction.correct(confirmed, events, last, bike, &self.inputs, until) {
            *self.stats.corrections.entry((metres.min(10.0) * 1000.0).round() as u32).or_default() += 1;
        }
        let made_before = self.stats.inputs;
        for tick in prediction.ticks_until(until) {
            self.inputs.extend(bike.map(|bike| (tick, Steering::of(rider.input(prediction.game(), bike)))));
            self.stats.inputs += u32::from(bike.is_some());
            let events = prediction.run_new(last, bike, &self.inputs);
            rider.observe(prediction, &events);
        }
        if let Some(events) = prediction.come_to_rest() {
            rider.observe(prediction, &events);
        }
        Ok(self.stats.inputs > made_before)
    }

    /// Runs the confirmed game as far as it can, and gathers the events of its ticks. Returns the mods if they have changed.
    fn confirm(
        &mut self,
        fetcher: &Fetcher,
        rider: &mut dyn Rider,
        events: &mut Vec<(u64, Vec<Event>)>,
    ) -> Result<Option<ModSet>, String> {
        if self.confirmed.is_none() {
            let (parcel, Start { options, seats, .. }) = (&self.start.parcel, &self.start);
            let Some(terrain) = fetcher.is_idle().then(|| fetcher.terrain(&parcel.track)).flatten() else {
                return Ok(None);
            };
            let Some(mods) = fetcher.mods(&parcel.mods) else { return Ok(None) };
            let session = Session::new(begin(&mods?, &terrain?, options, seats, &fetcher.baggage()?)?, options);
            self.notices.extend(session.scripts().notices().into_iter().filter(|_| self.noticed.is_none()));
            self.confirmed = Some((if self.is_rewindable { session.rewindable() } else { session }, 0));
        }
        let (mut reloaded, Some((session, applied))) = (None, &mut self.confirmed) else { return Ok(None) };
        for _ in 0..LONGEST_RUN {
            let (frame, standing) = (self.tape.frames.get(session.now() as usize), self.tape.standing);
            let due = frame.map(|frame| frame.changes).or((standing.tick == session.now()).then_some(standing.changes));
            while *applied < due.unwrap_or(0) as usize {
                let Some(deed) = self.changes.get(*applied).and_then(|change| resolve(change, fetcher)).transpose()?
                else {
                    return Ok(reloaded);
                };
                if let Deed::Mods(mods) = &deed {
                    reloaded = Some(mods.clone());
                }
                deed.repeat(session);
                *applied += 1;
                self.prediction.iter_mut().for_each(Prediction::outdate);
                self.notices
                    .extend(session.scripts().notices().into_iter().filter(|_| self.noticed <= Some(session.now())));
            }
            let Some(frame) = frame else { break };
            let happened = session.tick_with(&frame.inputs());
            let tick = session.now();
            let is_new = self.noticed.is_none_or(|noticed| tick > noticed);
            self.notices.extend(session.scripts().notices().into_iter().filter(|_| is_new));
            self.noticed = self.noticed.max(Some(tick));
            if frame.hash.is_some_and(|hash| Some(hash) != session.last_hash()) {
                return self.start_again(tick).map(|()| None);
            } else if is_new && tick + FAR >= self.tape.newest {
                rider.confirm(session, &happened);
                events.push((tick, happened));
            }
        }
        Ok(reloaded)
    }

    /// After the confirmed game has differed from the server's: once may be bad luck, and twice is a difference in the programs.
    fn start_again(&mut self, tick: u64) -> Result<(), String> {
        self.stats.desyncs += 1;
        if self.stats.desyncs > 1 {
            return Err(format!(
                "this game differs from the server's at tick {tick}, and did so again when it was run anew"
            ));
        }
        self.close();
        (self.confirmed, self.prediction) = (None, None);
        Ok(())
    }
}

/// `None` until its files are there.
fn resolve(change: &Change, fetcher: &Fetcher) -> Option<Result<Deed, String>> {
    Some(match change.clone() {
        Change::Mods(mods) => fetcher.mods(&mods)?.map(Deed::Mods),
        Change::Track(track) => fetcher.terrain(&track)?.map(Deed::Track),
        Change::Console { me, mod_id, line } => Ok(Deed::Console { me: BikeId(me), mod_id, line }),
        Change::Seat { bike, seat } => Ok(Deed::Seat { bike: BikeId(bike), seat }),
    })
}
