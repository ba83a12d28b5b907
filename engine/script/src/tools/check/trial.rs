//! Races with a mod, using everything that it defines, and looks for state that a snapshot does not see.

use std::sync::Arc;

use pitlane_mods::{ENTRY, Report};
use pitlane_sim::{BikeId, Command, Control, Dropping, Input, Terrain};
use pitlane_track::{Course, TrackFile};

use crate::game::{Game, ModSet, Options, Scripts};
use crate::lua::Notice;

/// Each thing is used once in this many ticks, several times before the snapshot and several after it.
const ROUND: u64 = 150;
const SNAPSHOT_AT: u64 = 5 * ROUND + 7;
const TICKS_AFTER: u64 = 5 * ROUND;

pub(super) fn race(mods: &ModSet, id: &str) -> Vec<Report> {
    let scripts = Scripts::load(mods);
    let modes = scripts.catalog().into_iter().flat_map(|catalog| catalog.modes.iter());
    let modes = modes.filter(|mode| mode.index() == 0 || owns(id, mode.id()));
    modes.flat_map(|mode| race_mode(mods, id, mode.id(), mode.track.as_deref()).unwrap_or_default()).collect()
}

fn owns(mod_id: &str, id: &str) -> bool {
    id.split(':').next() == Some(mod_id)
}

/// `None` when the race cannot be set up, which the check of its track reports.
fn race_mode(mods: &ModSet, id: &str, mode: &str, track: Option<&str>) -> Option<Vec<Report>> {
    let named = track.and_then(|name| mods.mods().filter_map(|source| source.track(name)).last());
    let terrain = Arc::new(Terrain::new(named.unwrap_or_else(|| Course::new("trial", TrackFile::starter())).ok()?));
    let mut game = Game::start(
        Scripts::load(mods),
        terrain,
        &Options { seed: 1, mode: Some(mode.to_owned()), ..Options::default() },
    )
    .ok()?;
    run(&mut game, id, SNAPSHOT_AT);
    let mut restored = Game::restore(Scripts::load(mods), &game.snapshot())?;
    let outcomes = [&mut game, &mut restored].map(|game| (run(game, id, TICKS_AFTER), game.hash()));

    let mut errors = game.all_errors();
    if errors.is_empty() && outcomes[0] != outcomes[1] {
        let message = format!(
            "`{id}` keeps state outside `state`, most likely in a file-level local that a hook changes: a race that was \
             restored from a snapshot went differently. A reload would lose it; keep it in `state`, `bike.state` or `self.state`"
        );
        errors.push(Report::new(mods.mods().find(|source| source.id() == id)?, ENTRY, None, message));
    }
    Some(errors)
}

/// Returns what the mod printed. The HUD is left out of that, since it is not drawn in every race.
fn run(game: &mut Game, id: &str, ticks: u64) -> Vec<String> {
    game.scripts().notices();
    for _ in 0..ticks {
        let controls = exercise(game, id);
        game.tick(&controls);
        if game.world().tick.is_multiple_of(15) {
            game.draw(BikeId(1));
        }
    }
    let line = |notice| if let Notice::Print { mod_id, text } = notice { (mod_id == id).then_some(text) } else { None };
    let lines: Vec<String> = game.scripts().notices().into_iter().filter_map(line).collect();
    // Fresh VMs have a fresh allowance of lines, so a flood cannot be compared.
    if lines.len() < 100 { lines } else { Vec::new() }
}

/// Hands out the mod's things in turn: each item to the player, who uses it, and to a bot, whose `ai` decides.
fn exercise(game: &Game, id: &str) -> Vec<Control> {
    let (sim, player) = (game.scripts().sim(), BikeId(1));
    let (catalog, tick, last) = (sim.world().catalog.clone(), sim.world().tick, BikeId(sim.world().bikes.len() as u32));
    let is_due = |own: &str, index: usize, offset: u64| {
        owns(id, own) && tick >= ROUND && (index as u64 * 7 + offset) % ROUND == tick % ROUND
    };
    for item in catalog.items.iter().filter(|item| is_due(item.id(), item.index(), 0)) {
        sim.give(last, item, 1);
        if sim.give(player, item, 1) && !item.instant {
            sim.use_armed(player);
        }
    }
    for kind in catalog.pickups.iter().filter(|kind| is_due(kind.id(), kind.index(), 40)) {
        let position = sim.world().bike(player).position;
        sim.drop_pickup(kind.clone(), &Dropping::at(position));
    }
    sim.settle();
    let pressed = catalog.actions.iter().find(|action| is_due(action.id(), action.index(), 80));
    let press = |action: &str| Input {
        command: Some(Command { action: action.to_owned(), value: None }),
        ..sim.world().bike(player).input.clone()
    };
    pressed
        .filter(|action| action.key.is_some() || action.button.is_some())
        .map(|action| Control::Manual(press(action.id())))
        .into_iter()
        .collect()
}
