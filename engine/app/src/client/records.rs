//! The player's best laps, and their best times on stages.

use std::collections::BTreeMap;

use pitlane_files::Stored;
use pitlane_track::Course;
use serde::{Deserialize, Serialize};

use crate::common::folders::folders;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Records {
    /// In seconds, by the track's name and the lengths of its ways, so that a reshaped road starts afresh.
    best_laps: BTreeMap<String, f64>,
}

fn key(course: &Course) -> String {
    let byways = course.road.iter().flat_map(|road| road.byways());
    let branches: String = byways.map(|byway| format!(", a branch of {:.0} m", byway.road.length())).collect();
    format!("{} ({:.0} m{}{branches})", course.name, course.length(), if course.is_stage() { " stage" } else { "" })
}

impl Records {
    pub(crate) fn load() -> Stored<Self> {
        super::stored::open(folders().map(|folders| folders.data.join("records.json")))
    }

    pub(crate) fn best(&self, course: &Course) -> Option<f64> {
        self.best_laps.get(&key(course)).copied()
    }

    /// Returns whether the lap is a record.
    pub(crate) fn enter(&mut self, course: &Course, seconds: f64) -> bool {
        let is_record = self.best(course).is_none_or(|best| seconds < best);
        if is_record {
            self.best_laps.insert(key(course), seconds);
        }
        is_record
    }
}

#[cfg(test)]
mod tests {
    use pitlane_track::TrackFile;

    use super::*;

    #[test]
    fn only_a_faster_lap_of_the_same_road_replaces_a_record() {
        let mut file = TrackFile::starter();
        let course = Course::new("", file.clone()).unwrap();
        let mut records = Records::default();
        assert_eq!([30.0, 31.0, 29.0].map(|lap| records.enter(&course, lap)), [true, false, true]);
        file.road[2].at.0[0] += 40.0;
        assert_eq!([&course, &Course::new("", file).unwrap()].map(|course| records.best(course)), [Some(29.0), None]);
    }
}
