//! The player's best laps, and their best times on stages.

use std::collections::BTreeMap;

use pitlane_files::Stored;
use pitlane_script::Game;
use pitlane_sim::BikeId;
use pitlane_track::Course;
use serde::{Deserialize, Serialize};

use crate::common::folders::folders;

/// For each track. The records that were set longest ago go.
const KEPT: usize = 24;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Records {
    /// In seconds, by the track's name and the lengths of its ways, so that a reshaped road starts afresh. These are the best at
    /// the usual speed, with any bike and any mods.
    best_laps: BTreeMap<String, f64>,
    /// By the same key, the best under each set of conditions.
    laps: BTreeMap<String, Vec<Lap>>,
}

#[derive(Deserialize, Serialize)]
struct Lap {
    seconds: f64,
    #[serde(flatten)]
    conditions: Conditions,
}

/// What makes laps comparable.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Conditions {
    class: String,
    /// In per cent.
    tempo: u32,
    /// Those that can change a race, each with its version.
    mods: BTreeMap<String, String>,
}

impl Conditions {
    pub(crate) fn of(game: &Game, rider: BikeId) -> Self {
        let (world, in_play) = (game.world(), game.scripts().gameplay_mods());
        let mods = game.scripts().mods().filter(|source| in_play.contains(&source.id()));
        let (mods, bike) = (mods.map(|it| (it.id().to_owned(), it.manifest().version.to_string())), world.bike(rider));
        Self { class: bike.class.id().to_owned(), tempo: (bike.tempo() * 100.0).round() as u32, mods: mods.collect() }
    }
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

    pub(crate) fn best(&self, course: &Course, conditions: &Conditions) -> Option<f64> {
        self.laps.get(&key(course))?.iter().find(|lap| lap.conditions == *conditions).map(|lap| lap.seconds)
    }

    /// At the usual speed, with any bike and any mods.
    pub(crate) fn best_ever(&self, course: &Course) -> Option<f64> {
        self.best_laps.get(&key(course)).copied()
    }

    /// Returns whether the lap is a record.
    pub(crate) fn enter(&mut self, course: &Course, conditions: Conditions, seconds: f64) -> bool {
        let is_record = self.best(course, &conditions).is_none_or(|best| seconds < best);
        if conditions.tempo == 100 && self.best_ever(course).is_none_or(|best| seconds < best) {
            self.best_laps.insert(key(course), seconds);
        }
        if is_record {
            let laps = self.laps.entry(key(course)).or_default();
            laps.retain(|lap| lap.conditions != conditions);
            laps.insert(0, Lap { seconds, conditions });
            laps.truncate(KEPT);
        }
        is_record
    }
}

#[cfg(test)]
mod tests {
    use pitlane_track::TrackFile;

    use super::*;
    use crate::common::launch::Launch;

    fn conditions(change: impl FnOnce(&mut Launch)) -> Conditions {
        let mut launch = Launch::stock();
        change(&mut launch);
        Conditions::of(&launch.start().ok().unwrap(), BikeId(1))
    }

    #[test]
    fn only_a_faster_lap_of_the_same_road_replaces_a_record() {
        let (mut file, usual) = (TrackFile::starter(), conditions(|_| {}));
        let course = Course::new("", file.clone()).unwrap();
        let mut records = Records::default();
        assert_eq!([30.0, 31.0, 29.0].map(|lap| records.enter(&course, usual.clone(), lap)), [true, false, true]);
        file.road[2].at.0[0] += 40.0;
        assert_eq!([&course, &Course::new("", file).unwrap()].map(|it| records.best(it, &usual)), [Some(29.0), None]);
    }

    #[test]
    fn each_bike_speed_and_set_of_gameplay_mods_has_its_own_and_a_released_record_stays() {
        let course = Course::new("", TrackFile::starter()).unwrap();
        let mut records = Records { best_laps: [(key(&course), 25.0)].into(), ..Records::default() };
        let set = |id: &str, value: &str| conditions(|it| it.options.settings.push((id.into(), value.into())));
        let only = |id: &str| conditions(|it| it.selection.only = Some(vec![id.into()]));
        for (seconds, it) in [
            (20.0, set("cups:speed", "orbital")),
            (30.0, conditions(|_| {})),
            (31.0, set("guns:class", "wasp")),
            (32.0, only("hazards")),
        ] {
            assert!(records.enter(&course, it, seconds));
        }
        assert_eq!((records.best(&course, &only("circuits")), records.best_ever(&course)), (Some(32.0), Some(25.0)));
    }
}
