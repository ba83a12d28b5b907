//! The commands that open a window: `pitlane`, `play` and `edit`.

use std::path::PathBuf;

use crate::cli::{RaceArgs, RaceOptions};
use crate::console::{self, Outcome};
use crate::editing::Editing;
use crate::launch::Launch;
use crate::play::Play;
use crate::window::Display;

/// With no display, there is still a race to run.
pub(crate) fn open(race: RaceOptions, json: bool) -> Outcome {
    match Display::open() {
        Ok(display) => display.run(Some(start(None, &race)?.with_title()), None),
        Err(why) => {
            console::note(format_args!("{why}, so this is `pitlane race`: a race without a window"));
            super::race::run(&RaceArgs { race, json, ..RaceArgs::default() })
        }
    }
}

pub(crate) fn run(track: Option<PathBuf>, race: RaceOptions) -> Outcome {
    let play = start(track, &race)?;
    let display = Display::open().map_err(|why| format!("{why}; `pitlane race` and `pitlane shot` need none"))?;
    display.run(Some(play), None)
}

pub(crate) fn edit(track: Option<PathBuf>, race: &RaceOptions) -> Outcome {
    let editing = Editing::new(Launch::new(track, race))?;
    Display::open()?.run(None, Some(editing))
}

fn start(track: Option<PathBuf>, race: &RaceOptions) -> Outcome<Play> {
    Play::new(Launch::new(track, race), race.seed.is_some())
}
