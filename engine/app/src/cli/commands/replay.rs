//! `pitlane replay`.

use pitlane_sim::ticks;
use serde_json::json;

use crate::cli::args::ReplayArgs;
use crate::client::window::Display;
use crate::common::screening::Screening;
use crate::common::terminal::{self, Outcome};
use crate::common::unattended::closing_errors;
use crate::studio::{Desk, Workbench};

pub(crate) fn run(args: &ReplayArgs) -> Outcome {
    let screening = Screening::open(&args.file, args.mods.only())?;
    let explain = |why: &String| terminal::note(format_args!("{why}, so this is `pitlane replay --verify`"));
    match (!args.verify && !args.json).then(|| Display::open().inspect_err(explain).ok()).flatten() {
        Some(display) => show(args, screening, display),
        None => verify(args, screening),
    }
}

fn show(args: &ReplayArgs, screening: Screening, display: Display) -> Outcome {
    let (session, launch, warning) = screening.for_showing();
    closing_errors(&session);
    warning.iter().for_each(|warning| terminal::warning(format_args!("{}: {warning}", args.file.display())));
    let mut bench = Workbench::of_replay(launch, session, args.at.map(ticks), warning);
    bench.offer_mods_of(&args.file);
    Desk::racing(bench).run(display)
}

fn verify(args: &ReplayArgs, mut screening: Screening) -> Outcome {
    let (verdict, file, session) = (screening.run_through(), args.file.display(), &screening.session);
    let (errors, departure) = (closing_errors(session), session.departure());
    let (ticks, hash) = (session.now(), format!("{:016x}", session.hash()));
    if args.json {
        terminal::json(&json!({
            "matches": departure.is_none(), "ticks": ticks, "hash": hash, "departure": departure,
            "damaged": screening.is_cut_short, "differences": screening.differences, "errors": errors,
        }));
    } else if departure.is_none() {
        terminal::result(format_args!("{file}: every hash matches: {ticks} ticks, hash {hash}"));
    }
    verdict.map_or(Ok(()), |verdict| Err(format!("{file}: {verdict}")))?;
    terminal::fail_if(screening.is_cut_short || !errors.is_empty() || screening.lacks_a_mod)
}
