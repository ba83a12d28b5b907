//! A client's copy of the server's inputs. They come in any order, and it asks for those that are missing.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::protocol::{Frame, MAX_TICKS, PAGE, Page, Standing, ToServer};

/// How many ticks may be on their way at once.
const WINDOW: u64 = 40 * PAGE;
/// A small gap may be only a datagram that has been overtaken, so it is given this long to close by itself.
const OVERTAKING: Duration = Duration::from_millis(50);
const SMALL_GAP: u64 = 30;

#[derive(Default)]
pub(super) struct Tape {
    /// From the first tick on, without a gap.
    pub(super) frames: Vec<Frame>,
    /// Those beyond a gap, by tick.
    early: BTreeMap<u64, Frame>,
    /// The last tick that the server is known to have run.
    pub(super) newest: u64,
    pub(super) end: Option<u64>,
    /// Where the server has last stood still. Changes that are made then have no frame to announce them.
    pub(super) standing: Standing,
    /// Every tick up to this one has come, or has been asked for.
    asked: u64,
    /// Where the gap begins that has not been asked about, and since when.
    gap: Option<(u64, Duration)>,
}

impl Tape {
    fn have(&self) -> u64 {
        self.frames.len() as u64
    }

    pub(super) fn add(&mut self, page: &Page) -> Result<(), String> {
        for (tick, frame) in page.frames().ok_or("the server sent inputs that cannot be read")? {
            self.newest = self.newest.max(tick);
            if (self.have() + 1..=self.have() + 2 * WINDOW).contains(&tick) {
                self.early.insert(tick, frame);
            }
        }
        while let Some(frame) = self.early.remove(&(self.have() + 1)) {
            self.frames.push(frame);
        }
        Ok(())
    }

    pub(super) fn end_at(&mut self, standing: Standing) {
        (self.newest, self.standing) = (standing.tick.min(MAX_TICKS), standing);
        self.end = Some(self.newest);
    }

    pub(super) fn ask(&mut self, race: u32, now: Duration, requests: &mut Vec<ToServer>) {
        self.asked = self.asked.max(self.have());
        while self.early.contains_key(&(self.asked + 1)) {
            self.asked += 1;
        }
        let asked = self.asked;
        self.gap = (asked < self.newest).then(|| self.gap.filter(|(from, _)| *from == asked).unwrap_or((asked, now)));
        let is_due = self.gap.is_some_and(|(from, since)| self.newest > from + SMALL_GAP || now >= since + OVERTAKING);
        while is_due && self.asked < self.newest.min(self.have() + WINDOW) {
            let (first, last) = (self.asked + 1, self.newest.min(self.asked + PAGE));
            requests.push(ToServer::Frames { race, first, last });
            self.asked = last;
        }
    }
}
