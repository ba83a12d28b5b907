//! `pitlane race`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use pitlane_script::Session;
use pitlane_sim::{Phase, seconds, ticks};

use crate::cli::args::RaceArgs;
use crate::cli::results;
use crate::common::reloader::Reloader;
use crate::common::replays;
use crate::common::terminal::{self, Outcome};
use crate::common::unattended::{closing_errors, draw_now_and_then, patience};

/// How often `--watch` looks for saves between ticks.
const GLANCE: Duration = Duration::from_millis(4);

pub(crate) fn run(args: &RaceArgs) -> Outcome {
    let launch = args.race.launch_for(args.players.unwrap_or(1), args.track.clone());
    let mut reloader = args.watch.then(|| Reloader::new(&launch.selection));
    let mut game = Session::new(launch.start()?, &launch.options);
    if let Some(file) = &args.record {
        replays::record(&mut game, file, &launch.selection)?;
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
    tell(&mut game);
    if let Some(reloader) = &mut reloader {
        reloader.poll(&mut game);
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
        while let Some(reloader) = &mut reloader {
            reloader.poll(&mut game);
            tell(&mut game);
            let Some(wait) = Duration::from_secs_f64(seconds(now)).checked_sub(started.elapsed()) else { break };
            std::thread::sleep(wait.min(GLANCE));
        }
        game.tick(None);
        draw_now_and_then(&game);
        tell(&mut game);
    }
    let replay = game.replay_file().map(PathBuf::from);
    let recorded = game.stop_recording();
    let errors = closing_errors(&game);
    if args.json {
        terminal::json(&results::to_json(&game, &errors, replay.as_deref()));
    } else {
        results::table(&game);
    }
    recorded?;
    terminal::fail_if(!errors.is_empty())
}
