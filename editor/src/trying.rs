//! Trying the track out: its problems, test drives, their mode, and AI races.

use std::sync::Arc;

use pitlane_sim::{Catalog, Def, Mode};
use pitlane_track::{Flaw, Jump, Severity, Track, bare_name, examine};

use crate::{Document, Editor, Errand, Report, Request, Trial};

/// What was found in the track after its last finished change.
#[derive(Default)]
pub(crate) struct Checked {
    revision: Option<u64>,
    pub(crate) flaws: Vec<Flaw>,
    pub(crate) jumps: Vec<Jump>,
}

impl Checked {
    pub(crate) fn renew(&mut self, document: &Document, catalog: &Catalog) {
        if self.revision.replace(document.revision()) != Some(document.revision()) {
            let (course, known) = (document.course(), catalog.known());
            self.jumps = course.jumps(&known.flyer);
            self.flaws = match document.error() {
                Some(error) => vec![Flaw::general(Severity::Error, error.to_owned())],
                None => examine(course, document.track(), &known),
            };
        }
    }
}

/// AI races that are running or have run.
pub(crate) struct Races {
    /// As it was raced.
    pub(crate) track: Arc<Track>,
    /// From 0 to 1.
    pub(crate) progress: f32,
    /// `None` while they run.
    pub(crate) report: Option<Report>,
}

impl Races {
    /// What they found, unless the road is no longer where they raced.
    pub(crate) fn report_on(&self, track: &Track) -> Option<&Report> {
        self.report.as_ref().filter(|_| self.track.points().map(|it| it.at).eq(track.points().map(|it| it.at)))
    }
}

impl Editor {
    /// The mode for test drives and AI races: the one that the user chose, or else one that fits the track.
    pub fn mode(&self) -> &Def<Mode> {
        let (modes, file) = (&self.catalog.modes, self.document.track());
        let plain = |name: &str| bare_name(name).to_lowercase().replace([' ', '-'], "_");
        let stem = self.storage.path().and_then(|path| path.file_stem()?.to_str());
        let is_home =
            |home: &str| [stem, file.name.as_deref()].into_iter().flatten().any(|it| plain(it) == plain(home));
        let at_home = || modes.iter().find(|mode| !mode.laps && mode.track.as_deref().is_some_and(is_home));
        let chosen = self.mode.as_deref().and_then(|id| modes.get(id));
        chosen.or_else(|| at_home().filter(|_| file.road.is_empty())).unwrap_or(&modes[0])
    }

    /// Chooses a mode by its whole id, as the user would. This is for `--mode`, not for what happened to be played last.
    pub fn set_mode(&mut self, id: &str) {
        self.mode = Some(id.to_owned());
    }

    /// How much of the AI races is done, from 0 to 1.
    pub fn show_trial_progress(&mut self, share: f32) {
        self.trial.iter_mut().for_each(|races| races.progress = share.clamp(0.0, 1.0));
    }

    pub fn show_trial(&mut self, outcome: Result<Trial, String>) {
        self.show_report(outcome.map(Report::from));
    }

    /// The outcome of races that have been cancelled is passed over.
    pub fn show_report(&mut self, outcome: Result<Report, String>) {
        match (outcome, &mut self.trial) {
            (_, None) => {}
            (Ok(report), Some(races)) => races.report = Some(report),
            (Err(message), _) => (self.trial, self.status) = (None, message),
        }
    }

    pub(crate) fn is_trial_running(&self) -> bool {
        self.trial.as_ref().is_some_and(|races| races.report.is_none())
    }

    pub(crate) fn cancel_trial(&mut self) {
        self.errands.extend(self.is_trial_running().then_some(Errand::CancelTrial));
        self.trial = None;
    }

    /// From the pointer or from the grid.
    pub(crate) fn drive(&mut self, from_here: bool) {
        if self.is_raceable() {
            let course = self.document.course().clone();
            self.request = Some(Request::Drive { course, from: self.cursor.filter(|_| from_here) });
        }
    }

    pub(crate) fn start_trial(&mut self) {
        if self.is_raceable() {
            self.trial = Some(Races { track: self.document.shared_track().clone(), progress: 0.0, report: None });
            self.request = Some(Request::Trial(self.document.course().clone()));
        }
    }

    /// Says why not.
    fn is_raceable(&mut self) -> bool {
        let error = self.document.error().map(crate::model::names::reword);
        error.inspect(|error| self.status = format!("It cannot be raced yet: {error}")).is_none()
    }
}
