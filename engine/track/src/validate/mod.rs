//! What is wrong with a track. The editor's list and `pitlane check` both come from here.

mod forks;
mod ids;
mod jumps;
mod pickups;
mod released;
mod remedy;
mod road;

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec3;

pub use self::released::{Finding, validate, validate_themed};
pub use self::remedy::{Fix, Remedy};
use crate::{Course, Field, Flyer, Part, Point, Road, Track};

/// The field that a track must have room for.
const USUAL_FIELD: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It cannot be raced.
    Error,
    Warning,
}

/// What the loaded mods define.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Known<'a> {
    pub pickups: Vec<&'a str>,
    /// The stock game's are named without `base:`.
    pub themes: Vec<&'a str>,
    pub surfaces: Vec<&'a str>,
    /// Those that can be placed, with their fields.
    pub bodies: BTreeMap<&'a str, &'a BTreeMap<String, Field>>,
    pub flyer: Flyer,
}

/// It is displayed after its part's path in the file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Flaw {
    pub severity: Severity,
    pub part: Option<Part>,
    pub message: String,
    pub position: Option<Vec3>,
    pub remedy: Option<Remedy>,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.part.map_or(Ok(()), |part| write!(f, "{part}: "))?;
        self.message.fmt(f)
    }
}

impl Flaw {
    pub fn general(severity: Severity, message: String) -> Self {
        Self { severity, part: None, message, position: None, remedy: None }
    }

    fn about(track: &Track, part: Part, message: impl fmt::Display, fix: Option<Fix>) -> Self {
        let (position, remedy) = (track.place(part).map(Point::vec), fix.map(Remedy::Fix));
        Self { severity: Severity::Warning, part: Some(part), message: message.to_string(), position, remedy }
    }

    /// Applies its remedy, if it has one, to the track that it was found in.
    pub fn mend(&self, track: &mut Track) {
        if let Some(remedy) = &self.remedy {
            remedy.apply(self.part.unwrap_or(Part::Point(0)), track);
        }
    }
}

/// One of a track's ways, as the checks of its road see it.
#[derive(Clone, Copy)]
struct Way<'a> {
    track: &'a Track,
    main: &'a Road,
    number: usize,
    road: &'a Road,
}

impl Way<'_> {
    /// The point nearest to a distance.
    fn point_near(self, distance: f32) -> Part {
        let (stations, before) = (self.road.stations(), self.road.point_before(distance));
        let away = |index: &usize| self.road.ahead(stations[*index], distance).abs();
        let nearest = std::cmp::min_by(before, (before + 1) % stations.len(), |a, b| away(a).total_cmp(&away(b)));
        match self.number.checked_sub(1) {
            None => Part::Point(nearest),
            Some(branch) if stations.len() == 2 => Part::Branch(branch),
            Some(branch) => Part::BranchPoint(branch, nearest.clamp(1, stations.len() - 2) - 1),
        }
    }

    fn flaw(self, distance: f32, message: impl fmt::Display, fix: Option<Fix>) -> Flaw {
        let position = Some(self.road.at(distance).position);
        Flaw { position, ..Flaw::about(self.track, self.point_near(distance), message, fix) }
    }
}

/// `course` is the one that `track` makes. Errors come first.
pub fn examine(course: &Course, track: &Track, known: &Known) -> Vec<Flaw> {
    let grid = course.check_grid(USUAL_FIELD).err().map(|problem| problem.message);
    let errors = track.check_limits().err().into_iter().chain(grid);
    let mut flaws: Vec<Flaw> = errors.map(|message| Flaw::general(Severity::Error, message)).collect();
    let unknown = track.unknown_keys().into_iter().chain(track.unknown_theme(&known.themes));
    flaws.extend(unknown.map(|message| Flaw::general(Severity::Warning, message)));
    if let Some(main) = &course.road {
        let ways: Vec<Way> = main.ways().enumerate().map(|(number, road)| Way { track, main, number, road }).collect();
        for check in
            [road::tight_corners, road::low_crossings, road::cliffs, road::kinks, road::collisions, forks::poor_forks]
        {
            flaws.extend(ways.iter().copied().flat_map(check));
        }
        flaws.extend(jumps::failures(course, &ways, &known.flyer));
        flaws.extend(road::blocks(track, main));
    }
    flaws.extend(ids::unknown(track, known));
    flaws.extend(pickups::misplaced(course, track));
    flaws
}
