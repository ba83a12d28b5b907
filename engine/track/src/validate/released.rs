//! The findings as the first release gave them, for programs that were written against it.

use glam::Vec3;

use super::{Fix, Flaw, Known, Remedy, Severity, examine};
use crate::{Course, Theme, Thing, Track, TrackFile};

#[derive(Clone, Debug)]
pub struct Finding {
    pub severity: Severity,
    /// It starts with the path in the file, where there is one.
    pub message: String,
    pub thing: Option<Thing>,
    pub position: Option<Vec3>,
    pub fix: Option<Fix>,
}

impl From<Flaw> for Finding {
    fn from(flaw: Flaw) -> Self {
        let (thing, message) = (flaw.part.and_then(crate::Part::thing), flaw.to_string());
        let fix = match flaw.remedy {
            Some(Remedy::Fix(fix)) if thing.is_some() => Some(fix),
            _ => None,
        };
        Self { severity: flaw.severity, message, thing, position: flaw.position, fix }
    }
}

impl Finding {
    pub fn general(severity: Severity, message: String) -> Self {
        Self { severity, message, thing: None, position: None, fix: None }
    }

    pub fn apply_fix(&self, file: &mut TrackFile) {
        if let (Some(fix), Some(thing)) = (&self.fix, self.thing) {
            let mut track = Track::from(std::mem::take(file));
            Remedy::Fix(fix.clone()).apply(thing.into(), &mut track);
            *file = track.into_file();
        }
    }
}

/// `kinds` are the ids of the pickups that the loaded mods define. Errors come first.
pub fn validate(course: &Course, kinds: &[&str]) -> Vec<Finding> {
    validate_themed(course, kinds, &Theme::ALL.map(Theme::name))
}

/// The same where mods define the themes. The stock game's are named without `base:`.
pub fn validate_themed(course: &Course, kinds: &[&str], themes: &[&str]) -> Vec<Finding> {
    let known = Known { pickups: kinds.to_vec(), themes: themes.to_vec(), ..Known::default() };
    course.findings(&known)
}

impl Course {
    /// What `examine` finds in its own file.
    pub fn findings(&self, known: &Known) -> Vec<Finding> {
        let idle = self.file.idle_keys().map(|message| Flaw::general(Severity::Warning, message));
        examine(self, &self.file.clone().into(), known).into_iter().chain(idle).map(Finding::from).collect()
    }
}
