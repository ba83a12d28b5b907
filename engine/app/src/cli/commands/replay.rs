//! `pitlane replay`.

use pitlane_script::{Divergence, Recording, Session};
use pitlane_sim::{seconds, ticks};
use serde_json::json;

use crate::cli::args::ReplayArgs;
use crate::client::window::Display;
use crate::common::BUILD;
use crate::common::launch::{Launch, selection};
use crate::common::terminal::{self, Outcome};
use crate::common::unattended::{closing_errors, draw_now_and_then};
use crate::common::wording::clock;
use crate::studio::{Desk, Workbench};

pub(crate) fn run(args: &ReplayArgs) -> Outcome {
    let (recording, file) = (Recording::open(&args.file)?, args.file.display());
    let selection = selection(Some(args.mods.only().unwrap_or_else(|| recording.find_mods(&selection(None)))));
    let (here, cut_short) = (selection.gather(), recording.cut_short);
    here.errors().iter().for_each(terminal::report);
    if cut_short {
        terminal::error(format_args!(
            "{file}: the replay is damaged: its end is missing; what is left of it is played"
        ));
    } else if recording.unfinished {
        terminal::warning(format_args!("{file}: the game stopped while recording, so the last second may be missing"));
    }
    let other_build = (recording.build() != BUILD)
        .then(|| format!("it was recorded by Pitlane {}, and this is {BUILD}", recording.build()));
    let (session, mut differences) = recording.start(&here)?;
    differences.splice(..0, other_build);
    differences.iter().for_each(|difference| terminal::warning(format_args!("{file}: {difference}")));

    let explain = |why: &String| terminal::note(format_args!("{why}, so this is `pitlane replay --verify`"));
    let display = (!args.verify && !args.json).then(|| Display::open().inspect_err(explain).ok()).flatten();
    // A window needs this run too, for its timeline.
    let mut session = if display.is_some() { session.rewindable() } else { session };
    run_through(&mut session);
    let (errors, departure) = (closing_errors(&session), session.departure());
    let verdict = departure.map(describe);

    if let Some(display) = display {
        verdict.iter().for_each(|verdict| terminal::warning(format_args!("{file}: {verdict}")));
        let warning =
            Some(differences.into_iter().chain(verdict).collect::<Vec<_>>().join("; ")).filter(|_| departure.is_some());
        let launch = Launch { selection, track: None, unsaved: None, options: session.options().clone() };
        return Desk::racing(Workbench::of_replay(launch, session, args.at.map(ticks), warning)).run(display);
    }
    let (ticks, hash) = (session.now(), format!("{:016x}", session.hash()));
    if args.json {
        terminal::json(&json!({
            "matches": departure.is_none(), "ticks": ticks, "hash": hash, "departure": departure,
            "damaged": cut_short, "differences": differences, "errors": errors,
        }));
    } else if departure.is_none() {
        terminal::result(format_args!("{file}: every hash matches: {ticks} ticks, hash {hash}"));
    }
    verdict.map_or(Ok(()), |verdict| Err(format!("{file}: {verdict}")))?;
    terminal::fail_if(cut_short || !errors.is_empty() || !here.errors().is_empty())
}

fn run_through(session: &mut Session) {
    loop {
        let notices = session.scripts().notices();
        terminal::notices(&notices);
        crate::common::replays::tick_of_error(&notices)
            .inspect(|tick| terminal::note(format_args!("note: that was tick {tick}")));
        if session.step().is_none() {
            return;
        }
        draw_now_and_then(session);
    }
}

fn describe(Divergence { matched, tick }: Divergence) -> String {
    match matched {
        None => format!("the run differs from the start: the first hash, at tick {tick}, does not match"),
        Some(matched) => format!(
            "the run departs from the recording between tick {matched} and tick {tick} ({})",
            clock(seconds(tick))
        ),
    }
}
