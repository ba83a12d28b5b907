//! A race's results, as a table or as JSON.

use std::path::Path;

use pitlane_script::{Game, Report, Session};
use pitlane_sim::{Bike, Data, ItemTally, World};
use serde_json::{Map, Value, json};

use crate::common::wording::{clock, count, rounded};
use crate::common::{telemetry, terminal};

pub(super) fn to_json(game: &Session, errors: &[Report], replay: Option<&Path>) -> Value {
    let world = game.world();
    let course = &world.terrain.course;
    let tally = |id: &str| world.tally.get(id).cloned().unwrap_or_default();
    let ids = world.catalog.items.iter().map(|item| item.id()).chain(world.tally.keys().map(String::as_str));
    let items: std::collections::BTreeMap<&str, ItemTally> = ids.map(|id| (id, tally(id))).collect();
    json!({
        "ticks": world.tick,
        "hash": hash(game),
        "seed": game.options().seed,
        "mode": world.race.mode.id(),
        "rounds": world.race.round,
        "mods": game.scripts().mods().map(|source| source.id()).collect::<Vec<_>>(),
        "track": {
            "name": course.name,
            "length": rounded(course.length()),
            "laps": world.race.laps,
            "stage": course.is_stage(),
            "pickups": world.pickups.iter().filter(|pickup| pickup.placed).count(),
        },
        "bikes": world.field().filter(|bike| bike.is_ranked()).map(bike).collect::<Vec<_>>(),
        "items": items,
        "drops": telemetry::of_drops(&world),
        "pickups": telemetry::by_kind(&world),
        "errors": errors,
        "replay": replay.map(|file| file.display().to_string()),
    })
}

/// The last of these results, with all of them under "series" if there are several.
pub(super) fn of_series(all: Vec<Value>) -> Value {
    let mut last = all.last().cloned().unwrap_or_default();
    if all.len() > 1 {
        last["series"] = all.into();
    }
    last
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

fn hash(game: &Game) -> String {
    format!("{:016x}", game.hash())
}

pub(super) fn table(game: &Game) {
    let (hash, world): (_, &World) = (hash(game), &game.world());
    let course = &world.terrain.course;
    let size = course.road.as_ref().map_or_else(
        || "arena".to_owned(),
        |road| match course.is_stage() {
            true => format!("{:.0} m, a stage", road.length()),
            false => format!("{:.0} m, {}", road.length(), count(world.race.laps as usize, "lap")),
        },
    );
    terminal::result(format_args!("{} ({size}): {} ticks, hash {hash}", course.name, world.tick));
    let measure = |laps: &str, time: &str, best: &str, score: &str| match world.race.mode.laps {
        true if course.is_stage() => format!("{time:>10}"),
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
