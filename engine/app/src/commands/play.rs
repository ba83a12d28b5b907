//! `pitlane` and `pitlane play`.

use std::path::PathBuf;

use crate::cli::{RaceArgs, RaceOptions};
use crate::console::{self, Outcome};
use crate::launch::Launch;
use crate::play::Play;
use crate::window::{self, Display};

/// With no display, there is still a race to run.
pub(crate) fn open(race: RaceOptions, json: bool) -> Outcome {
    match Display::open() {
        Ok(display) => window::run(display, start(None, &race)?),
        Err(why) => {
            console::note(format_args!("{why}, so this is `pitlane race`: a race without a window"));
            super::race::run(&RaceArgs { race, json, ..RaceArgs::default() })
        }
    }
}

pub(crate) fn run(track: Option<PathBuf>, race: RaceOptions) -> Outcome {
    let play = start(track, &race)?;
    let display = Display::open().map_err(|why| format!("{why}; `pitlane race` and `pitlane shot` need none"))?;
    window::run(display, play)
}

fn start(track: Option<PathBuf>, race: &RaceOptions) -> Outcome<Play> {
    Play::new(Launch::new(track, race), race.seed.is_some())
}
