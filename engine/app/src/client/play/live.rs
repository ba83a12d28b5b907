//! The race in the window, from its start to the next one's, and its recording.

use std::sync::Arc;
use std::time::SystemTime;

use pitlane_script::Session;
use pitlane_sim::{Phase, ticks};
use pitlane_track::Course;

use crate::common::launch::Launch;
use crate::common::replays;
use crate::common::storage::Keeper;
use crate::common::terminal::{self, Outcome};
use crate::common::unattended::closing_errors;

/// In seconds of game time: how long the bots get to finish once the players have gone on.
const STRAGGLERS: f64 = 120.0;

pub(crate) struct LiveRace {
    /// The choices for the next race, which the menu changes.
    pub(crate) launch: Launch,
    pub(crate) session: Session,
    /// What the running race was started from, if it is a later one of a series.
    leg: Option<Launch>,
    /// `None` for a race that nobody is really playing: a replay, a test drive, or the title's.
    keeper: Option<Keeper>,
    /// Whether each race has the launch's seed. Otherwise each gets a new one.
    keeps_seed: bool,
    /// Whether this race has been given a recording, or an attempt at one.
    is_recorded: bool,
    /// Whether an earlier race had a script error, which decides the exit status.
    had_errors: bool,
}

impl LiveRace {
    pub(crate) fn start(mut launch: Launch, keeps_seed: bool) -> Outcome<Self> {
        let session = start_session(&mut launch, keeps_seed)?;
        let mut race = Self::of_replay(launch, session);
        (race.keeps_seed, race.keeper) = (keeps_seed, race.new_keeper());
        Ok(race)
    }

    /// Starting it again races the replay's track with its seed.
    pub(crate) fn of_replay(launch: Launch, session: Session) -> Self {
        Self { launch, session, leg: None, keeper: None, keeps_seed: true, is_recorded: false, had_errors: false }
    }

    /// Starts the race that `launch` now describes. When that fails, the old one stays.
    pub(super) fn restart(&mut self) -> Outcome {
        // What was chosen may belong to a mod that has since been switched off.
        let catalog = self.session.world().catalog.clone();
        self.launch.options.settings.retain(|(id, _)| catalog.settings.get(id).is_some());
        self.launch.options.mode.take_if(|mode| self.session.scripts().mode(Some(mode)).is_err());
        let session = start_session(&mut self.launch, self.keeps_seed)?;
        self.replace(session, None);
        Ok(())
    }

    /// Starts the next race of its series, or else a new one.
    pub(super) fn go_on(&mut self) -> Outcome {
        self.start_leg(self.launch.after(&self.session))
    }

    /// Starts this race of its series again.
    pub(super) fn retry(&mut self) -> Outcome {
        self.start_leg(self.leg.clone())
    }

    fn start_leg(&mut self, leg: Option<Launch>) -> Outcome {
        let Some(mut leg) = leg else { return self.restart() };
        let session = start_session(&mut leg, true)?;
        self.replace(session, Some(leg));
        Ok(())
    }

    fn replace(&mut self, session: Session, leg: Option<Launch>) {
        self.had_errors |= !self.session.all_errors().is_empty();
        self.close_recording();
        (self.session, self.leg, self.is_recorded) = (session, leg, false);
        self.keeper = self.new_keeper();
    }

    fn new_keeper(&self) -> Option<Keeper> {
        (!self.is_test_drive()).then(|| Keeper::new(self.launch.storage.clone(), &self.session))
    }

    /// From now on the race is only for show.
    pub(super) fn abandon(&mut self) {
        self.keeper = None;
    }

    /// Returns news of a file that a mod has made to be sent.
    pub(super) fn save_storage(&mut self) -> Option<String> {
        let keeper = self.keeper.as_mut()?;
        keeper.save(&self.session).unwrap_or_else(terminal::warning);
        keeper.posted.take().map(|file| format!("To send to a friend: {}", file.display()))
    }

    /// For players who have finished and will not wait: the rest is run at once, if any mod cares how it ends.
    pub(super) fn conclude(&mut self) {
        let session = &mut self.session;
        if session.awaits_end() && session.now() == session.end() {
            let limit = session.now() + ticks(STRAGGLERS);
            while session.world().race.phase != Phase::Over && session.now() < limit {
                session.tick_with(&[]);
            }
            if session.world().race.phase != Phase::Over {
                let _ = session.console(pitlane_mods::BASE, "race.finish()");
            }
            terminal::notices(&session.scripts().notices());
            self.save_storage();
        }
    }

    /// Records the race in the replays folder, unless that has been tried already.
    pub(super) fn keep_recording(&mut self) {
        if !self.is_recorded {
            self.is_recorded = true;
            replays::keep(&mut self.session, &self.launch.selection);
        }
    }

    pub(super) fn close_recording(&mut self) {
        self.session.stop_recording().unwrap_or_else(terminal::warning);
    }

    pub(crate) fn is_test_drive(&self) -> bool {
        self.launch.unsaved.is_some()
    }

    pub(crate) fn course(&self) -> Arc<Course> {
        self.session.world().terrain.course.clone()
    }

    /// Shows the errors that are left, and fails if any race had one.
    pub(crate) fn finish(&self) -> Outcome {
        terminal::fail_if(!closing_errors(&self.session).is_empty() || self.had_errors)
    }
}

impl Drop for LiveRace {
    fn drop(&mut self) {
        // After a panic the race cannot be read, and the file is whole up to its last second.
        if !std::thread::panicking() {
            self.close_recording();
        }
    }
}

fn start_session(launch: &mut Launch, keeps_seed: bool) -> Outcome<Session> {
    if !keeps_seed {
        launch.options.seed = SystemTime::UNIX_EPOCH.elapsed().map_or(1, |now| u64::from(now.subsec_nanos()));
    }
    let mut session = Session::new(launch.start()?, &launch.options).rewindable();
    launch.execute(|id, line| session.console(id, line))?;
    Ok(session)
}
