//! Races that follow each other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Race, World};

/// Races in one series.
pub const MAX_SERIES: u32 = 100;

/// What a script has asked to be raced next. What is `None` stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sequel {
    pub track: Option<String>,
    pub mode: Option<String>,
    pub laps: Option<u32>,
    /// The ids of the bikes that start first, from the front.
    pub grid: Vec<u32>,
}

/// A race's place in its series. The default is a first race.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Leg {
    /// How many races have come before.
    pub before: u32,
    pub grid: Vec<u32>,
    /// The bike that each person had, which they get again.
    pub riders: BTreeMap<String, u32>,
}

impl Race {
    /// In its series, from 1.
    pub fn number(&self) -> u32 {
        self.before.saturating_add(1)
    }

    pub fn sequel(&self) -> Option<&Sequel> {
        self.sequel.as_deref()
    }

    /// Returns false, and does nothing, when the series is at its limit.
    pub fn set_sequel(&mut self, sequel: Sequel) -> bool {
        self.sequel = (self.number() < MAX_SERIES).then(|| Box::new(sequel));
        self.sequel.is_some()
    }
}

impl World {
    /// That of the race which has been asked to follow this one.
    pub fn next_leg(&self) -> Option<Leg> {
        let riders = self.players().filter_map(|bike| Some((bike.seat()?.player_id.clone(), bike.id.0))).collect();
        Some(Leg { before: self.race.number(), grid: self.race.sequel()?.grid.clone(), riders })
    }
}
