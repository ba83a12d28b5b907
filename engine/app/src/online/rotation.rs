//! The file that `serve --config` reads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pitlane_files::{Problem, parse_json, read_limited};
use serde::Deserialize;
use serde_json::Value;

use crate::common::launch::Launch;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub(crate) name: Option<String>,
    pub(crate) password: Option<String>,
    rotation: Vec<Turn>,
}

/// What is left out is as the command line has it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Turn {
    track: Option<PathBuf>,
    mode: Option<String>,
    laps: Option<u32>,
    bikes: Option<u32>,
    settings: BTreeMap<String, Value>,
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
