//! Decides how far ahead of the server a client runs: just so far that its inputs arrive in time.

use std::collections::VecDeque;
use std::time::Duration;

use crate::protocol::{Beat, in_ticks};

/// In ticks, beyond the slowest recent trip. It covers two pulses in a row being lost, or the wait for the next on a good connection.
const MARGIN: f64 = 2.5;
/// How long a trip, or a gap between frames, is remembered.
const MEMORY: Duration = Duration::from_secs(3);
const MAX_SAMPLES: usize = 256;
/// Further from where it should be than this many ticks, it jumps or waits. Nearer, it runs this much faster or slower.
const JUMP: f64 = 8.0;
const SLEW: (f64, f64) = (-0.04, 0.2);
const LONGEST_FRAME: f64 = 15.0;

/// The recent values of something.
#[derive(Default)]
struct Window(VecDeque<(Duration, f64)>);

impl Window {
    fn add(&mut self, now: Duration, value: f64) {
        self.0.push_back((now, value));
        let old = self.0.partition_point(|(at, _)| *at + MEMORY < now);
        self.0.drain(..old.max(self.0.len().saturating_sub(MAX_SAMPLES)));
    }

    /// The greatest, leaving out the odd hiccup.
    fn high(&self) -> Option<f64> {
        let mut values: Vec<f64> = self.0.iter().map(|(_, value)| *value).collect();
        let rank = values.len().checked_sub(1 + values.len() / 40)?;
        Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
    }
}

#[derive(Default)]
pub(super) struct Clock {
    era: u8,
    pub(super) is_paused: bool,
    /// For recent pulses: the race's time as each arrived, less this machine's as it was sent.
    offsets: Window,
    /// The gaps between frames. Input is made only in a frame, so a slow one has to be further ahead.
    frames: Window,
    last_frame: Option<Duration>,
    /// The predicted game's, in ticks.
    pub(super) time: f64,
}

impl Clock {
    pub(super) fn hear(&mut self, beat: &Beat, now: Duration) {
        if std::mem::replace(&mut self.era, beat.era) != beat.era {
            self.offsets = Window::default();
        }
        self.is_paused = beat.standing.is_some();
        if let Some((sent, arrived, _)) = beat.echo.filter(|(_, arrived, _)| !self.is_paused && arrived.is_finite()) {
            self.offsets.add(now, f64::from(arrived) - in_ticks(Duration::from_millis(sent)));
        }
    }

    /// Moves on to `now`, staying between two ticks. It never goes back.
    pub(super) fn advance(&mut self, now: Duration, earliest: u64, latest: u64) {
        let passed = self.last_frame.replace(now).map_or(0.0, |last| in_ticks(now.saturating_sub(last)));
        self.frames.add(now, passed.min(LONGEST_FRAME));
        let slowness = (self.frames.high().unwrap_or(0.0) - 1.0).max(0.0);
        let target =
            self.offsets.high().filter(|_| !self.is_paused).map(|offset| in_ticks(now) + offset + MARGIN + slowness);
        let next = match target.map(|target| target - (self.time + passed)) {
            Some(behind) if behind > JUMP || (behind > 0.0 && self.time == 0.0) => self.time + passed + behind,
            Some(behind) if behind > -JUMP && self.time > 0.0 => {
                self.time + passed + behind.clamp(passed * SLEW.0, passed * SLEW.1)
            }
            _ => self.time,
        };
        self.time = next.min(latest as f64).max(earliest as f64).max(self.time);
    }
}
