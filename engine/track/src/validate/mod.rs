//! What is wrong with a track. The editor's list and `pitlane check` both come from here.

mod pickups;
mod road;

use glam::Vec3;

use crate::{Course, Point, Thing, TrackFile};

/// The field that a track must have room for.
const USUAL_FIELD: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It cannot be raced.
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub severity: Severity,
    /// It starts with the path in the file, where there is one.
    pub message: String,
    pub thing: Option<Thing>,
    pub position: Option<Vec3>,
    pub fix: Option<Fix>,
}

/// A change to a finding's thing that mends it.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    Move(&'static str, Point),
    Narrow(f64),
    Rename(String),
    Delete,
}

impl Finding {
    fn about(course: &Course, thing: Thing, message: impl std::fmt::Display, fix: Option<Fix>) -> Self {
        let position = course.file.position(thing).map(Point::vec);
        Self { severity: Severity::Warning, message: format!("{thing}: {message}"), thing: Some(thing), position, fix }
    }

    pub fn general(severity: Severity, message: String) -> Self {
        Self { severity, message, thing: None, position: None, fix: None }
    }

    pub fn apply_fix(&self, file: &mut TrackFile) {
        match (&self.fix, self.thing) {
            (Some(Fix::Move(_, to)), Some(thing)) => *file.position_mut(thing) = *to,
            (Some(Fix::Narrow(width)), Some(Thing::Point(index))) => {
                let count = file.road.len();
                for near in [count - 1, 0, 1].map(|step| (index + step) % count) {
                    file.road[near].width = Some(file.road[near].width().min(*width));
                }
            }
            (Some(Fix::Rename(kind)), Some(Thing::Pickup(index))) => {
                let wrong = file.pickups[index].kind.clone();
                file.pickups
                    .iter_mut()
                    .filter(|placed| placed.kind == wrong)
                    .for_each(|placed| placed.kind = Some(kind.clone()));
            }
            (Some(Fix::Delete), Some(thing)) => _ = file.extract(&[thing].into()),
            _ => {}
        }
    }
}

impl Fix {
    /// For a button, and the undo history.
    pub fn label(&self) -> String {
        match self {
            Self::Move(label, _) => (*label).to_owned(),
            Self::Narrow(width) => format!("Narrow to {width} m"),
            Self::Rename(kind) => format!("Use {kind}"),
            Self::Delete => "Delete it".to_owned(),
        }
    }
}

/// `kinds` are the ids of the pickups that the loaded mods define. Errors come first.
pub fn validate(course: &Course, kinds: &[&str]) -> Vec<Finding> {
    validate_themed(course, kinds, &crate::Theme::ALL.map(crate::Theme::name))
}

/// The same where mods define the themes. The stock game's are named without `base:`.
pub fn validate_themed(course: &Course, kinds: &[&str], themes: &[&str]) -> Vec<Finding> {
    let grid = course.check_grid(USUAL_FIELD).err().map(|problem| problem.message);
    let errors = course.file.check_limits().err().into_iter().chain(grid);
    let mut findings: Vec<Finding> = errors.map(|message| Finding::general(Severity::Error, message)).collect();
    let unknown = course.file.unknown_keys().into_iter().chain(course.file.unknown_theme(themes));
    findings.extend(unknown.map(|message| Finding::general(Severity::Warning, message)));
    findings.extend(road::tight_corners(course));
    findings.extend(road::low_crossings(course));
    findings.extend(road::cliffs(course));
    findings.extend(road::long_gaps(course));
    findings.extend(road::blocks(course));
    findings.extend(pickups::unknown_kinds(course, kinds));
    findings.extend(pickups::misplaced(course));
    findings
}
