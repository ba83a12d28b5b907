//! The balance report. A `Study` keeps each race's counts, and every figure is worked out from those in seed order, so
//! neither threads nor machines can change it.

mod charts;
mod figures;
pub(crate) mod html;
mod observe;
mod statistics;
pub(crate) mod text;
mod trials;

use std::collections::BTreeMap;

use pitlane_script::{Options, Report, Stamp};
use serde::{Deserialize, Serialize};

use crate::common::wording::count;

pub(crate) use self::figures::Figures;
pub(crate) use self::observe::race;

pub(crate) const VERSION: u64 = 1;

#[derive(Deserialize, Serialize)]
pub(crate) struct Study {
    pub(crate) version: u64,
    pub(crate) build: String,
    pub(crate) track: TrackInfo,
    /// One, or two that are compared. They have the same seeds.
    pub(crate) setups: Vec<Variant>,
}

#[derive(PartialEq, Deserialize, Serialize)]
pub(crate) struct TrackInfo {
    pub(crate) name: String,
    pub(crate) length: f32,
    pub(crate) digest: String,
    pub(crate) outline: Vec<[i32; 2]>,
}

/// The races of one set of mods, options and params.
#[derive(Deserialize, Serialize)]
pub(crate) struct Variant {
    pub(crate) label: String,
    /// With a seed of 0.
    pub(crate) options: Options,
    pub(crate) params: Vec<(String, String)>,
    pub(crate) mods: Vec<Stamp>,
    /// By seed.
    pub(crate) races: Vec<RaceCounts>,
}

/// What was counted in one race.
#[derive(Default, Deserialize, Serialize)]
pub(crate) struct RaceCounts {
    seed: u64,
    /// False when it was given up.
    finished: bool,
    /// By table, by row and by name.
    counts: BTreeMap<String, BTreeMap<String, BTreeMap<String, f64>>>,
    /// Where bikes were hit, to the metre, by what hit them.
    hits: BTreeMap<String, Vec<[i32; 2]>>,
    errors: Vec<Report>,
}

impl RaceCounts {
    fn add(&mut self, table: &str, row: &str, name: &str, amount: impl Into<f64>) {
        let row = self.counts.entry(table.to_owned()).or_default().entry(row.to_owned()).or_default();
        *row.entry(name.to_owned()).or_default() += amount.into();
    }

    fn count(&self, table: &str, row: &str, name: &str) -> f64 {
        self.counts.get(table).and_then(|rows| rows.get(row)?.get(name)).copied().unwrap_or(0.0)
    }
}

impl Study {
    pub(crate) fn seeds(&self) -> Vec<u64> {
        self.setups[0].races.iter().map(|race| race.seed).collect()
    }

    /// Refuses a study that was read from a file and is not one that `balance` could have written.
    pub(crate) fn check(&self) -> Result<(), String> {
        let has_same_seeds =
            |setup: &Variant| !setup.races.is_empty() && setup.races.iter().map(|race| race.seed).eq(self.seeds());
        match (1..=2).contains(&self.setups.len()) && self.setups.iter().all(has_same_seeds) {
            true => Ok(()),
            false => Err("study.setups: expected one or two, with the same seeds".into()),
        }
    }

    /// Takes in another range of seeds, and returns how many of them it had already.
    pub(crate) fn merge(&mut self, other: Self) -> Result<usize, String> {
        if self.build != other.build {
            return Err(format!("it was made by Pitlane {}, not {}", other.build, self.build));
        } else if self.track != other.track {
            return Err("it was raced on another track".into());
        } else if self.setups.len() != other.setups.len() {
            return Err("only one of them is a comparison".into());
        }
        let mut repeated = 0;
        for (own, other) in self.setups.iter_mut().zip(other.setups) {
            if own.mods != other.mods {
                let is_same_mod = |(a, b): &(&Stamp, &Stamp)| a.id == b.id;
                let difference =
                    own.mods.iter().zip(&other.mods).filter(is_same_mod).find_map(|(a, b)| a.difference(b));
                return Err(difference.unwrap_or_else(|| "it was raced with other mods".into()));
            } else if (&own.options, &own.params) != (&other.options, &other.params) {
                return Err("it was raced with other options, settings or params".into());
            }
            own.races.extend(other.races);
            own.races.sort_by_key(|race| race.seed);
            let all = own.races.len();
            own.races.dedup_by_key(|race| race.seed);
            repeated = all - own.races.len();
        }
        Ok(repeated)
    }

    /// Each error once, with its count over all races and the seed that it first came with.
    pub(crate) fn errors(&self) -> Vec<(u64, Report)> {
        let mut all: Vec<(u64, Report)> = Vec::new();
        for race in self.setups.iter().flat_map(|setup| &setup.races) {
            for report in &race.errors {
                match all.iter_mut().find(|(_, known)| known.is_same_fault(report)) {
                    Some((_, known)) => known.count = known.count.saturating_add(report.count),
                    None => all.push((race.seed, report.clone())),
                }
            }
        }
        all
    }

    pub(crate) fn unfinished(&self) -> usize {
        self.setups.iter().flat_map(|setup| &setup.races).filter(|race| !race.finished).count()
    }

    /// Such as "Lagoon, 100 races (seeds 1 to 100)".
    fn title(&self) -> String {
        let seeds = self.seeds();
        let runs = seeds.chunk_by(|a, b| a.checked_add(1) == Some(*b));
        let runs: Vec<String> = runs
            .map(|run| if let [first, .., last] = run { format!("{first} to {last}") } else { run[0].to_string() })
            .collect();
        let mode = self.setups[0].options.mode.as_ref().map_or_else(String::new, |mode| format!(", {mode}"));
        let (races, plural) = (count(seeds.len(), "race"), if seeds.len() > 1 { "s" } else { "" });
        format!("{}{mode}, {races} (seed{plural} {})", self.track.name, runs.join(", "))
    }
}
