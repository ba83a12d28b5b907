//! The commands that open a window: `pitlane`, `play` and `edit`.

use std::path::PathBuf;

use crate::cli::args::{RaceArgs, RaceOptions};
use crate::client::window::Display;
use crate::common::terminal::{self, Outcome};
use crate::studio::{Desk, Editing, Workbench};

/// Opens the title. With no display, there is still a race to run.
pub(crate) fn open(race: RaceOptions, json: bool) -> Outcome {
    match Display::open() {
        Ok(display) => Desk::racing(start(None, 1, &race)?.with_title()).run(display),
        Err(why) => {
            terminal::note(format_args!("{why}, so this is `pitlane race`: a race without a window"));
            super::race::run(&RaceArgs { race, json, ..RaceArgs::default() })
        }
    }
}

pub(crate) fn run(track: Option<PathBuf>, players: u8, race: &RaceOptions) -> Outcome {
    let desk = Desk::racing(start(track, players, race)?);
    desk.run(Display::open().map_err(|why| format!("{why}; `pitlane race` and `pitlane shot` need none"))?)
}

pub(crate) fn edit(track: Option<PathBuf>, race: &RaceOptions) -> Outcome {
    Desk::editing(Editing::new(race.launch(track))?).run(Display::open()?)
}

fn start(track: Option<PathBuf>, players: u8, race: &RaceOptions) -> Outcome<Workbench> {
    Workbench::new(race.launch_for(players, track), race.seed.is_some())
}
