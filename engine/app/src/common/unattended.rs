//! What races need when nobody is driving or watching.

use pitlane_script::{Game, Report};
use pitlane_sim::World;

use super::terminal;

/// How often a race without a window runs the mods' `on.draw`, in ticks.
const DRAW_INTERVAL: u64 = 60;

/// Runs `on.draw` for each player now and then. Nobody sees the HUD, but its errors should be found.
pub(crate) fn draw_now_and_then(game: &Game) {
    if game.world().tick % DRAW_INTERVAL == 1 {
        let players: Vec<_> = game.world().players().map(|bike| bike.id).collect();
        players.into_iter().for_each(|player| _ = game.draw(player));
    }
}

/// Shows what is still unread and how often each error came, and returns them all.
pub(crate) fn closing_errors(game: &Game) -> Vec<Report> {
    terminal::notices(&game.scripts().notices());
    let errors = game.all_errors();
    for report in errors.iter().filter(|report| report.count > 1) {
        terminal::note(format_args!("the error at {} came {} times", report.place(), report.count));
    }
    errors
}

/// The seconds after which a race that nobody is finishing is given up.
pub(crate) fn patience(world: &World) -> f64 {
    const CRAWL: f64 = 5.0;
    match f64::from(world.terrain.course.length()) * f64::from(world.race.laps) {
        _ if !world.race.mode.laps => 1800.0,
        0.0 => 120.0,
        metres => 120.0 + metres / CRAWL,
    }
}
