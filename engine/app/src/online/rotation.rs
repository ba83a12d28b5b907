//! The file that `serve --config` reads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pitlane_files::{Problem, parse_json, read_limited};
use pitlane_sim::MAX_BIKES;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::common::launch::Launch;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = r#"an object, such as {"rotation": [{"track": "lagoon"}]}"#)]
pub(crate) struct Config {
    pub(crate) name: Option<String>,
    pub(crate) password: Option<String>,
    rotation: Vec<Turn>,
}

/// What is left out is as the command line has it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = r#"a race, such as {"track": "lagoon"}"#)]
struct Turn {
    track: Option<PathBuf>,
    mode: Option<String>,
    #[serde(deserialize_with = "count::<_, 999>")]
    laps: Option<u32>,
    #[serde(deserialize_with = "count::<_, MAX_BIKES>")]
    bikes: Option<u32>,
    settings: BTreeMap<String, Value>,
}

fn count<'de, D: Deserializer<'de>, const MOST: usize>(deserializer: D) -> Result<Option<u32>, D::Error> {
    match Option::<f64>::deserialize(deserializer)? {
        Some(x) if x.fract() != 0.0 || !(1.0..=MOST as f64).contains(&x) => {
            Err(D::Error::custom(format!("expected a whole number from 1 to {MOST}, found {x}")))
        }
        number => Ok(number.map(|x| x as u32)),
    }
}

impl Config {
    pub(crate) fn open(path: &Path) -> Result<Self, Problem> {
        parse_json(&path.display().to_string(), &read_limited(path, 1 << 20)?, |_| Ok(()))
    }

    /// Its races in turn. A track's file is looked for from `folder`.
    pub(crate) fn launches(&self, usual: &Launch, folder: &Path) -> Vec<Launch> {
        let launch = |turn: &Turn| {
            let mut launch = usual.clone();
            let find = |track: &PathBuf| if track.extension().is_some() { folder.join(track) } else { track.clone() };
            // A mode brings its own track.
            launch.track = turn.track.as_ref().map(find).or(launch.track.filter(|_| turn.mode.is_none()));
            let options = &mut launch.options;
            (options.mode, options.laps) = (turn.mode.clone().or(options.mode.take()), turn.laps.or(options.laps));
            options.bikes = turn.bikes.map(|bikes| bikes as usize).or(options.bikes);
            let typed = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            options.settings.extend(turn.settings.iter().map(|(id, value)| (id.clone(), typed(value))));
            launch
        };
        self.rotation.iter().map(launch).collect()
    }
}
