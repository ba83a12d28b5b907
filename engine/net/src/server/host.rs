//! What only the one who runs the server can do. No message leads here.

use std::sync::Arc;
use std::time::Duration;

use pitlane_files::Problem;
use pitlane_script::{ModSet, Patience, Reload, Session};
use pitlane_sim::BikeId;
use pitlane_track::Course;

use super::{Plan, Server};
use crate::protocol::{Change, Deed};

/// In bytes.
const MAX_LINE: usize = 4096;
/// How long a rewound race waits for everybody to run it again.
const REGROUPING: Duration = Duration::from_secs(10);

impl Server {
    /// The race that a save goes to: the running one, or else the next.
    pub fn taking_saves(&self) -> &Session {
        self.race.as_ref().filter(|race| race.is_open()).map_or(&self.staged, |race| &race.session)
    }

    /// Code that loads goes to everybody, and runs from the next tick on. Between races it is the next race's.
    pub fn reload(&mut self, mods: &ModSet, patience: Patience) -> Reload {
        let outcome = match self.open_race() {
            Some(race) => race.session.reload(mods, patience),
            None => self.staged.reload(mods, patience),
        };
        if matches!(outcome, Reload::Done { .. }) {
            self.depot.take_new();
            self.parcel.mods = self.depot.stock_mods(mods);
            self.plan.mods = mods.clone();
            match self.open_race() {
                Some(_) => self.put_on_tape(Change::Mods(self.parcel.mods.clone()), Deed::Mods(mods.clone())),
                None => {
                    let refusal = self.set_plan(self.plan.clone()).err();
                    refusal.into_iter().for_each(|why| self.tell(format!("The next race cannot start: {why}")));
                }
            }
        }
        outcome
    }

    /// The same for a track that has been saved. Returns whether it can be raced.
    pub fn change_track(&mut self, course: Result<Course, Problem>) -> bool {
        let Some(race) = self.open_race() else {
            let is_sound = self.staged.change_track(course);
            let terrain = self.staged.world().terrain.clone();
            return is_sound && self.set_plan(Plan { terrain, ..self.plan.clone() }).is_ok();
        };
        if !race.session.change_track(course) {
            return false;
        }
        let terrain = race.session.world().terrain.clone();
        self.depot.take_new();
        let track = self.depot.stock_track(&terrain.course);
        if self.plan.terrain.course.source == terrain.course.source {
            (self.plan.terrain, self.parcel.track) = (terrain.clone(), track.clone());
        }
        let Course { source, file, .. } = &*terrain.course;
        self.put_on_tape(Change::Track(track), Deed::TrackFile(source.clone(), Arc::new(file.clone())));
        true
    }

    /// Runs a line for everybody, and gives its values as text.
    pub fn console(&mut self, me: BikeId, mod_id: &str, line: &str) -> Result<String, String> {
        let race = self.open_race().ok_or("no race is running")?;
        if line.len() + mod_id.len() > MAX_LINE {
            return Err(format!("online, a line is limited to {MAX_LINE} bytes"));
        }
        let (shown, mod_id, line) = (race.session.console_as(me, mod_id, line), mod_id.to_owned(), line.to_owned());
        self.put_on_tape(
            Change::Console { me: me.0, mod_id: mod_id.clone(), line: line.clone() },
            Deed::Console { me, mod_id, line },
        );
        shown
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.race.iter_mut().for_each(|race| race.is_paused = is_paused);
    }

    /// Everybody goes on from an earlier tick, with the newest code and track.
    pub fn rewind(&mut self, tick: u64, now: Duration) -> Result<(), String> {
        let old = self.race.as_ref().ok_or("no race is running")?;
        let mut race = old.rewound(tick, self.tapes + 1, now)?;
        let undone = || old.changes[race.changes.len()..].iter().rev();
        let mods = undone().find(|(change, _)| matches!(change, Change::Mods(_))).cloned();
        let track = undone().find(|(change, _)| matches!(change, Change::Track(_))).cloned();
        for (change, deed) in mods.into_iter().chain(track) {
            deed.clone().repeat(&mut race.session);
            race.changes.push((change, deed));
        }
        race.regroups_until = Some(now + REGROUPING);
        self.open(race);
        self.tell("The host has rewound the race".into());
        Ok(())
    }

    /// Throws somebody out, and gives their bike to a bot. A ban keeps them and their address out for as long as the server runs.
    pub fn kick(&mut self, player_id: &str, is_ban: bool) {
        let found = self.members.iter().find(|(_, member)| member.player_id == player_id && !member.is_host);
        let Some((peer, address)) = found.map(|(peer, member)| (*peer, member.address)) else { return };
        if is_ban {
            self.banned.0.extend(player_id.split('-').next().map(str::to_owned));
            self.banned.1.extend(address.filter(|address| !address.is_loopback()));
        }
        self.dismiss(peer, if is_ban { "the host has banned you" } else { "the host has removed you" });
        let bike = self.current().world().bike_of(player_id);
        bike.into_iter().for_each(|bike| self.seat(bike, None));
    }

    /// Says goodbye to everybody.
    pub fn close(&mut self) {
        let peers: Vec<_> = self.guests.keys().chain(std::mem::take(&mut self.members).keys()).copied().collect();
        peers.into_iter().for_each(|peer| self.part(peer, "the server has stopped", false));
    }
}
