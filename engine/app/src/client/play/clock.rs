//! Turns real time into whole ticks.

use std::time::Instant;

use pitlane_sim::seconds;

/// After a longer frame than this, the race slows down instead of jumping.
const LONGEST_FRAME: f64 = 0.25;

#[derive(Default)]
pub(crate) struct Clock {
    last_frame: Option<Instant>,
    /// Seconds that the ticks lag behind real time.
    owed: f64,
}

impl Clock {
    /// Begins a frame, and returns the seconds since the last one began.
    pub(crate) fn start_frame(&mut self) -> f64 {
        let last = self.last_frame.replace(Instant::now());
        last.map_or(0.0, |last| last.elapsed().as_secs_f64().min(LONGEST_FRAME))
    }

    /// Lets game time pass, and returns how many ticks are due.
    pub(crate) fn pass(&mut self, game_time: f64) -> u32 {
        let due = ((self.owed + game_time) / seconds(1)).floor();
        self.owed += game_time - due * seconds(1);
        due as u32
    }

    /// How far this frame is between the last tick and the next, from 0 to 1.
    pub(crate) fn blend(&self) -> f32 {
        (self.owed / seconds(1)) as f32
    }
}
