//! One race on the server: its tape, and the clock that it runs by.

use std::time::Duration;

use pitlane_script::{Baggage, Options, Session};
use pitlane_sim::{Phase, TICK_RATE, seconds, ticks};

use super::rules::Plan;
use crate::protocol::{
    CHUNK, Change, Deed, Frame, MAX_CHANGES, MAX_TICKS, PAGE, Page, Standing, Start, Steering, begin, in_ticks,
};

/// In ticks: the time that clients get to set a race up, and their clocks to settle, before its first tick.
const WARM_UP: f64 = 60.0;
/// In seconds: how long the rest may take once a person has finished, and once a bot has.
const STRAGGLERS: [f64; 2] = [90.0, 180.0];

/// What a race starts from, beyond what clients are told in so many words.
#[derive(Clone)]
pub(super) struct Origins {
    pub(super) plan: Plan,
    pub(super) baggage: Baggage,
    /// The options that its series was begun with.
    pub(super) chosen: Options,
}

pub(super) struct Race {
    pub(super) start: Start,
    /// What it started with.
    pub(super) origins: Origins,
    pub(super) session: Session,
    /// From the first tick on.
    pub(super) frames: Vec<Frame>,
    pub(super) changes: Vec<(Change, Deed)>,
    /// The time, in ticks, at which the race's own was zero.
    origin: f64,
    /// The race's time while it stands still.
    stopped_at: Option<f64>,
    pub(super) era: u8,
    /// Whether the host has stopped it.
    pub(super) is_paused: bool,
    /// After a rewind, it stands still until everybody has caught up, or until this time.
    pub(super) regroups_until: Option<Duration>,
    pub(super) empty_since: Option<Duration>,
    pub(super) ended_at: Option<Duration>,
}

impl Race {
    pub(super) fn new(start: Start, origins: Origins, now: Duration) -> Result<Self, String> {
        let Origins { plan, baggage, .. } = &origins;
        let session =
            Session::new(begin(&plan.mods, &plan.terrain, &start.options, &start.seats, baggage)?, &start.options);
        let (frames, changes, stopped_at, era, is_paused, regroups_until, empty_since, ended_at) = Default::default();
        let origin = in_ticks(now) + WARM_UP;
        Ok(Self {
            start,
            origins,
            session,
            frames,
            changes,
            origin,
            stopped_at,
            era,
            is_paused,
            regroups_until,
            empty_since,
            ended_at,
        })
    }

    /// The same race up to a tick, as the tape with this number. It is run from its start, as every client will run it.
    pub(super) fn rewound(&self, tick: u64, number: u32, now: Duration) -> Result<Self, String> {
        let mut race = Self::new(Start { race: number, ..self.start.clone() }, self.origins.clone(), now)?;
        for frame in self.frames.iter().take(tick as usize) {
            for (change, deed) in &self.changes[race.changes.len()..frame.changes as usize] {
                deed.clone().repeat(&mut race.session);
                race.changes.push((change.clone(), deed.clone()));
            }
            race.step(frame.riders.clone());
        }
        race.session.scripts().notices();
        race.stopped_at = Some(race.tick() as f64 - WARM_UP);
        Ok(race)
    }

    /// The last that has been run.
    pub(super) fn tick(&self) -> u64 {
        self.frames.len() as u64
    }

    /// In ticks. Each is run once this has reached it.
    pub(super) fn time(&self, now: Duration) -> f64 {
        self.stopped_at.unwrap_or(in_ticks(now) - self.origin)
    }

    pub(super) fn standing(&self) -> Standing {
        Standing { tick: self.tick(), changes: self.changes.len() as u32 }
    }

    /// Whether its tape takes changes.
    pub(super) fn is_open(&self) -> bool {
        self.ended_at.is_none() && self.changes.len() < MAX_CHANGES
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stopped_at.is_some()
    }

    pub(super) fn set_stopped(&mut self, is_stopped: bool, now: Duration) {
        if is_stopped != self.is_stopped() {
            let time = self.time(now).min(self.tick() as f64);
            self.set_time(time, now);
            self.stopped_at = is_stopped.then_some(time);
        }
    }

    pub(super) fn set_time(&mut self, time: f64, now: Duration) {
        (self.origin, self.era) = (in_ticks(now) - time, self.era.wrapping_add(1));
    }

    pub(super) fn next_tick(&self, now: Duration) -> Option<Duration> {
        let wait = (self.tick() as f64 + 1.0 - self.time(now)).clamp(0.0, 1.0) / f64::from(TICK_RATE);
        (!self.is_stopped()).then(|| now + Duration::from_secs_f64(wait))
    }

    pub(super) fn step(&mut self, riders: Vec<(u8, Steering)>) {
        let mut frame = Frame { changes: self.changes.len() as u32, riders, hash: None };
        self.session.tick_with(&frame.inputs());
        frame.hash = self.session.last_hash();
        self.frames.push(frame);
    }

    pub(super) fn is_over(&self) -> bool {
        let (world, limit) = (self.session.world(), self.origins.plan.seconds);
        world.race.phase == Phase::Over || world.tick >= limit.map_or(MAX_TICKS, |it| ticks(it.min(seconds(MAX_TICKS))))
    }

    /// Whether those who have finished have waited long enough for the rest.
    pub(super) fn has_stragglers(&self) -> bool {
        let world = self.session.world();
        let has_waited = |bike: &pitlane_sim::Bike| {
            bike.finish_time.is_some_and(|time| world.race_time() > time + STRAGGLERS[usize::from(!bike.is_player)])
        };
        world.race.phase != Phase::Over && world.race.mode.laps && world.bikes.iter().any(has_waited)
    }

    /// The frames of these ticks, as far as it has them and up to a page's worth.
    pub(super) fn pages(&self, first: u64, last: u64) -> Vec<Page> {
        let (mut first, mut pages) = (first.max(1), Vec::new());
        let last = last.min(first.saturating_add(PAGE - 1)).min(self.tick());
        while first <= last {
            let (page, count) = Page::of(first, &self.frames[first as usize - 1..last as usize], CHUNK);
            pages.push(page);
            first += count as u64;
        }
        pages
    }
}
