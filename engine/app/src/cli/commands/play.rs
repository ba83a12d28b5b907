//! The commands that open a window: `pitlane`, `play`, `host`, `join` and `edit`.

use std::path::PathBuf;
use std::time::Duration;

use pitlane_net::Conditions;

use crate::cli::args::{JoinArgs, RaceArgs, RaceOptions, ServerArgs};
use crate::client::preferences::Preferences;
use crate::client::window::Display;
use crate::common::launch::Launch;
use crate::common::terminal::{self, Outcome};
use crate::online::orders::Terms;
use crate::online::visit::Call;
use crate::studio::{Desk, Editing, Online, Workbench};

/// Opens the title. With no display, there is still a race to run.
pub(crate) fn open(race: RaceOptions, json: bool) -> Outcome {
    match Display::open() {
        Ok(display) => Desk::racing(title(&race)?).run(display),
        Err(why) => {
            terminal::note(format_args!("{why}, so this is `pitlane race`: a race without a window"));
            super::race::run(&RaceArgs { race, json, ..RaceArgs::default() })
        }
    }
}

pub(crate) fn run(launch: Launch, keeps_seed: bool) -> Outcome {
    let desk = Desk::racing(Workbench::new(launch.with_usual_storage(), keeps_seed)?.with_offer());
    desk.run(Display::open().map_err(|why| format!("{why}; `pitlane race` and `pitlane shot` need none"))?)
}

pub(crate) fn lagged(launch: Launch, lag: Option<u16>, loss: Option<f64>) -> Outcome {
    let round_trip = Duration::from_millis(lag.unwrap_or(0).into());
    let conditions = Conditions::new(round_trip, round_trip / 5, loss.unwrap_or(0.0) / 100.0);
    host_in_a_window(Terms::new(launch.with_usual_storage()), &own_name(None), conditions)
}

pub(crate) fn host(args: &ServerArgs) -> Outcome {
    let name = own_name(args.name.clone());
    let mut terms = args.terms(&format!("{name}'s game"))?;
    // Alone, there is nobody to wait for, and the host starts each later race.
    terms.rules.quorum.take_if(|quorum| *quorum == 1);
    host_in_a_window(terms, &name, Conditions::default())
}

fn host_in_a_window(terms: Terms, name: &str, conditions: Conditions) -> Outcome {
    let display = Display::open().map_err(|why| format!("{why}; `pitlane serve` needs none"))?;
    let title = Workbench::new(terms.launch.clone(), false)?.with_title();
    Desk::online(title, Online::host(terms, name, conditions, true)?).run(display)
}

pub(crate) fn join(args: JoinArgs) -> Outcome {
    let call = Call { invitation: args.address, name: own_name(args.name), password: args.password };
    if args.autopilot {
        return super::join::run(&call, args.json);
    }
    let display = Display::open().map_err(|why| format!("{why}; `pitlane join --autopilot` needs none"))?;
    Desk::online(title(&RaceOptions::default())?, Online::join(call)).run(display)
}

fn own_name(given: Option<String>) -> String {
    given.unwrap_or_else(|| Preferences::load().name().to_owned())
}

pub(crate) fn edit(track: Option<PathBuf>, race: &RaceOptions) -> Outcome {
    Desk::editing(Editing::new(race.launch(track).with_usual_storage())?).run(Display::open()?)
}

fn title(race: &RaceOptions) -> Outcome<Workbench> {
    let (launch, keeps_seed) = (race.launch(None).with_usual_storage(), race.seed.is_some());
    let is_plain = race.mode.is_none() && race.laps.is_none() && race.bikes.is_none() && race.settings.is_empty();
    let last = (is_plain && race.mods.only().is_none()).then(|| Preferences::load().last_race.clone()).flatten();
    // Its track may have gone since.
    let again = last.and_then(|last| Workbench::new(last.again(launch.clone()), keeps_seed).ok());
    Ok(again.map_or_else(|| Workbench::new(launch, keeps_seed), Ok)?.with_title())
}
