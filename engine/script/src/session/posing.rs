//! Shows a replay by its recorded poses, from where this Pitlane no longer runs it as it was raced.

use std::sync::Arc;

use super::Session;

impl Session {
    /// Once a replay has been run and has departed: from the last tick that matched, `step` and `seek` show the bikes as they
    /// were recorded. Returns false when it has not departed, or holds no poses.
    pub fn follow_poses(&mut self) -> bool {
        let matched = self.departure.map(|departure| departure.matched.unwrap_or(0));
        self.posed_after = matched.filter(|_| self.history.tape.has_recorded_poses);
        let Some(matched) = self.posed_after else { return false };
        let now = self.now();
        self.history.forget_run_after(matched);
        self.restore(matched);
        self.seek(now);
        true
    }

    /// Whether the moment in view is one that is only shown.
    pub fn is_posed(&self) -> bool {
        self.posed_after.is_some_and(|tick| self.now() > tick)
    }

    /// Shows a tick, if it is one that is not run.
    pub(super) fn pose(&mut self, tick: u64) -> bool {
        let tape = &self.history.tape;
        let Some(last) = tape.poses.last().filter(|_| self.posed_after.is_some_and(|after| tick > after)) else {
            return false;
        };
        let terrain = tape.terrain_after(tape.changes_before(tick));
        if !Arc::ptr_eq(&terrain, &self.game.world().terrain) {
            self.game.move_onto(terrain);
        }
        let next = tape.poses_until(tick - 1);
        self.game.pose(&tape.poses[next.saturating_sub(1)], tape.poses.get(next).unwrap_or(last), tick);
        true
    }

    /// Runs the race up to the moment in view after all, so that it can be driven on or looped. The tape is then of that run.
    pub(super) fn stop_posing(&mut self) {
        let (now, Some(matched)) = (self.now(), self.posed_after.take()) else { return };
        let tape = &mut self.history.tape;
        tape.hashes.retain(|tick, _| *tick < matched);
        tape.poses.truncate(tape.poses_until(matched));
        tape.has_recorded_poses = false;
        self.restore(now.min(matched));
        while self.now() < now && self.step().is_some() {}
    }

    /// Puts the present poses on the tape, unless it has those of the race as it was recorded.
    pub(super) fn keep_pose(&mut self) {
        if self.review.is_none() || !self.history.tape.has_recorded_poses {
            let tableau = self.game.world().tableau();
            self.history.tape.add_pose(tableau);
        }
    }
}
