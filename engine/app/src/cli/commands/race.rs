//! `pitlane race`.

use std::time::{Duration, Instant};

use pitlane_script::{Game, Report, Session};
use pitlane_sim::{Bike, Data, ItemTally, Phase, World, seconds, ticks};
use serde_json::{Map, Value, json};

use crate::cli::args::RaceArgs;
use crate::common::reloader::Reloader;
use crate::common::terminal::{self, Outcome};
use crate::common::unattended::{closing_errors, draw_now_and_then, patience};
use crate::common::wording::rounded;
use crate::common::wording::{clock, count};
use crate::common::{replays, telemetry};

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
    let replay = game.replay_file().map(|file| file.display().to_string());
    let recorded = game.stop_recording();
    let hash = format!("{:016x}", game.hash());
    let errors = closing_errors(&game);
    if args.json {
        let mut results = results(&game, &hash, &errors, launch.options.seed);
        results["replay"] = json!(replay);
        terminal::json(&results);
    } else {
        table(&game.world(), &hash);
    }
    recorded?;
    terminal::fail_if(!errors.is_empty())
}

fn results(game: &Game, hash: &str, errors: &[Report], seed: u64) -> Value {
    let world = game.world();
    let course = &world.terrain.course;
    let tally = |id: &str| world.tally.get(id).cloned().unwrap_or_default();
    let ids = world.catalog.items.iter().map(|item| item.id()).chain(world.tally.keys().map(String::as_str));
    let items: std::collections::BTreeMap<&str, ItemTally> = ids.map(|id| (id, tally(id))).collect();
    json!({
        "ticks": world.tick,
        "hash": hash,
        "seed": seed,
        "mode": world.race.mode.id(),
        "rounds": world.race.round,
        "mods": game.scripts().mods().map(|source| source.id()).collect::<Vec<_>>(),
        "track": {
            "name": course.name,
            "length": rounded(course.length()),
            "laps": world.race.laps,
            "pickups": world.pickups.iter().filter(|pickup| pickup.placed).count(),
        },
        "bikes": world.bikes.iter().map(bike).collect::<Vec<_>>(),
        "items": items,
        "drops": telemetry::of_drops(&world),
        "pickups": telemetry::by_kind(&world),
        "errors": errors,
    })
}

fn bike(bike: &Bike) -> Value {
    let figure = |data: &Data| if let Data::Number(x) = data { json!(x) } else { json!(data.to_string()) };
    json!({
        "id": bike.id.0,
        "name": bike.name,
        "player": bike.is_player,
        "class": bike.class.id(),
        "team": bike.team,
        "place": bike.place,
        "laps": bike.lap_times.len(),
        "finished": bike.finish_time.is_some(),
        "time": bike.finish_time.map(rounded),
        "best_lap": bike.best_lap().map(rounded),
        "distance": rounded(bike.distance),
        "rescues": bike.rescues,
        "wrecks": bike.wrecks,
        "damage_dealt": rounded(bike.damage_dealt),
        "score": bike.score,
        "figures": bike.figures.iter().map(|(column, data)| (column.clone(), figure(data))).collect::<Map<_, _>>(),
    })
}

fn table(world: &World, hash: &str) {
    let course = &world.terrain.course;
    let size = course.road.as_ref().map_or_else(
        || "arena".to_owned(),
        |road| format!("{:.0} m, {}", road.length(), count(world.race.laps as usize, "lap")),
    );
    terminal::result(format_args!("{} ({size}): {} ticks, hash {hash}", course.name, world.tick));
    let measure = |laps: &str, time: &str, best: &str, score: &str| match world.race.mode.laps {
        true => format!("{laps:>5}{time:>10}{best:>10}"),
        false => format!("{score:>8}"),
    };
    terminal::result(format_args!(
        "place  {:<16}{}  wrecks  rescues",
        "bike",
        measure("laps", "time", "best lap", "score")
    ));
    for bike in world.standings() {
        let [time, best] = [bike.finish_time, bike.best_lap()].map(|time| time.map_or_else(|| "-".to_owned(), clock));
        let measure = measure(&bike.lap_times.len().to_string(), &time, &best, &rounded(bike.score).to_string());
        let figures: String = bike.figures.iter().map(|(column, value)| format!("  {column} {value}")).collect();
        terminal::result(format_args!(
            "{:>5}  {:<16}{measure}{:>8}{:>9}{figures}",
            bike.place, bike.name, bike.wrecks, bike.rescues
        ));
    }
    telemetry::summary(world).into_iter().for_each(terminal::result);
    for (id, tally) in &world.tally {
        terminal::result(format_args!("{id}: collected {}, used {}", tally.collected, tally.used));
    }
}
