//! `pitlane race`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use pitlane_script::Session;
use pitlane_sim::{Phase, seconds, ticks};

use crate::cli::args::RaceArgs;
use crate::cli::results;
use crate::common::launch::Launch;
use crate::common::reloader::Reloader;
use crate::common::replays;
use crate::common::storage::Keeper;
use crate::common::terminal::{self, Failure, Outcome};
use crate::common::unattended::{closing_errors, draw_now_and_then, patience};

/// How often `--watch` looks for saves between ticks.
const GLANCE: Duration = Duration::from_millis(4);

pub(crate) fn run(args: &RaceArgs) -> Outcome {
    let first = args.preparation.apply(args.race.launch_for(args.players.unwrap_or(1), args.track.clone()));
    let mut reloader = args.watch.then(|| Reloader::new(&first.selection));
    let (mut next, mut all, mut outcome) = (Some(first.clone()), Vec::new(), Ok(()));
    while let Some(launch) = next {
        let mut game = Session::new(launch.start()?, &launch.options);
        launch.execute(|id, line| game.console(id, line))?;
        race(&mut game, &launch, args, &mut reloader)?;
        next = first.after(&game);
        // The next race of a series takes the file, so this one gets another.
        if let Some(file) = args.record.as_ref().filter(|_| next.is_some()) {
            game.stop_recording()?;
            replays::record(&mut game, &replays::numbered(file, all.len() + 1), &launch.selection)?;
        }
        let replay = game.replay_file().map(PathBuf::from);
        let is_over = game.world().race.phase == Phase::Over;
        let saved = if is_over { Keeper::new(launch.storage, &game).save(&game) } else { Ok(()) };
        let (written, errors) = (game.stop_recording().and(saved), closing_errors(&game));
        all.push(results::to_json(&game, &errors, replay.as_deref()));
        if !args.json {
            results::table(&game);
        }
        outcome = written.map_err(Failure::from).and(outcome).and(terminal::fail_if(!errors.is_empty()));
    }
    if args.json {
        terminal::json(&results::of_series(all));
    }
    outcome
}

fn race(game: &mut Session, launch: &Launch, args: &RaceArgs, reloader: &mut Option<Reloader>) -> Outcome {
    if let Some(file) = &args.record {
        replays::record(game, file, &launch.selection)?;
    }
    let mut was_kept = args.record.is_some();
    let mut tell = |game: &mut Session| {
        let notices = game.scripts().notices();
        terminal::notices(&notices);
        if let Some(tick) = replays::tick_of_error(&notices) {
            if !std::mem::replace(&mut was_kept, true) {
                replays::keep(game, &launch.selection);
            }
            replays::point_to(game, tick);
        }
    };
    tell(game);
    if let Some(reloader) = reloader {
        reloader.poll(game);
        terminal::note("watching the mods and the track; the race runs in real time");
    }
    let started = Instant::now();
    while game.world().race.phase != Phase::Over {
        let now = game.world().tick;
        if args.seconds.is_some_and(|seconds| now >= ticks(seconds)) {
            break;
        } else if args.seconds.is_none() && !args.watch && seconds(now) >= patience(&game.world()) {
            terminal::warning(format_args!(
                "stopped after {:.0} s with the race unfinished; --seconds sets how long it runs",
                seconds(now)
            ));
            break;
        }
        while let Some(reloader) = reloader {
            reloader.poll(game);
            tell(game);
            let Some(wait) = Duration::from_secs_f64(seconds(now)).checked_sub(started.elapsed()) else { break };
            std::thread::sleep(wait.min(GLANCE));
        }
        game.tick(None);
        draw_now_and_then(game);
        tell(game);
    }
    Ok(())
}
