//! `pitlane serve`.

use std::path::Path;

use pitlane_files::Problem;
use pitlane_net::Happening;

use crate::cli::args::ServeArgs;
use crate::cli::results;
use crate::common::launch::Launch;
use crate::common::terminal::{self, Failure, Outcome};
use crate::common::unattended::closing_errors;
use crate::online::hosting::Hosting;
use crate::online::orders::{Mail, Order};
use crate::online::rotation::Config;

pub(crate) fn run(args: &ServeArgs) -> Outcome {
    let (mut terms, config) =
        (args.server.terms("Pitlane")?, args.config.as_deref().map(Config::open).transpose()?.unwrap_or_default());
    let (rules, file) = (&mut terms.rules, args.config.as_deref().unwrap_or(Path::new("")));
    let rotation = config.launches(&terms.launch, file.parent().unwrap_or(file));
    rules.name = args.server.name.clone().or(config.name).unwrap_or(rules.name.clone());
    (rules.password, rules.quorum) =
        (rules.password.take().or(config.password).filter(|it| !it.is_empty()), rules.quorum.or(Some(1)));
    terms.watches = args.server.watch;
    let mut hosting = Hosting::open(terms)?;
    // Each is tried now, and not hours later. The first is planned last.
    for (index, launch) in rotation.iter().enumerate().rev() {
        // Its keys are named as the options are, less the dashes.
        let place = |failure: Failure| {
            let cause = failure.into_message();
            Problem::new(file.display(), format!("rotation[{index}]: {}", cause.trim_start_matches('-')))
        };
        hosting.plan(launch).map_err(place)?;
    }
    let postbox = hosting.postbox.clone();
    ctrlc::set_handler(move || _ = postbox.send(Mail::Order(Order::Stop))).map_err(|error| error.to_string())?;
    hosting.listen()?;
    serve(hosting, args, &rotation)
}

fn serve(mut hosting: Hosting, args: &ServeArgs, rotation: &[Launch]) -> Outcome {
    let (mut raced, mut turns, mut series, mut had_errors) = (0usize, 0usize, Vec::new(), false);
    while !hosting.is_stopping {
        for happening in hosting.step() {
            if happening == Happening::Ended {
                let replay = hosting.finish_replay();
                let (race, errors) = (hosting.server.current(), closing_errors(hosting.server.current()));
                (raced, had_errors) = (raced + 1, had_errors || !errors.is_empty());
                if args.json {
                    series.truncate(race.world().race.number() as usize - 1);
                    series.push(results::to_json(race, &errors, replay.as_deref()));
                } else {
                    results::table(race)
                }
                turns += usize::from(!hosting.server.has_sequel());
                if let Some(Err(failure)) = turns.checked_rem(rotation.len()).map(|turn| hosting.plan(&rotation[turn]))
                {
                    terminal::warning(format_args!("the same is raced again: {}", failure.into_message()));
                }
            }
            hosting.is_stopping |=
                happening == Happening::Closed && args.races.is_some_and(|races| raced >= races as usize);
        }
    }
    hosting.close();
    terminal::note("stopped");
    if args.json {
        terminal::json(&results::of_series(series));
    }
    // A server that has run for weeks has not failed because some race had an error.
    terminal::fail_if(had_errors && args.races.is_some())
}
