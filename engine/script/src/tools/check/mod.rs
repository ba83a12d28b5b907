//! Finds a mod's mistakes before a player does.

mod furnishing;
mod reading;
mod trial;

use pitlane_mods::Report;

use crate::game::{ModSet, Scripts};
use crate::lua::Notice;

/// What checking a mod has found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checkup {
    pub notices: Vec<Notice>,
    /// The mod's hooks that no trial race made run, and in which a mistake may therefore be hiding.
    pub not_run: Vec<Report>,
}

/// Checks the mod `id`, which loads without errors among `mods`: by reading its files, and by racing with it.
pub fn check_up(mods: &ModSet, id: &str) -> Checkup {
    // Still in the loading stage, so that `define` and its like exist.
    let mut notices = reading::inspect(&Scripts::begin_loading(mods), id);
    let (errors, not_run) = trial::race(mods, id);
    // A mod that was written for one player is still right for one.
    let with_company = trial::race_with_company(mods, id).into_iter().map(|report| {
        let message = format!("with two players, or while a bot is watched: {}", report.message);
        (Report { message, ..report }, false)
    });
    let is_sound = errors.iter().all(|(_, is_error)| !is_error);
    for (report, is_error) in errors.into_iter().chain(with_company.filter(|_| is_sound)) {
        let is_it = |known: &Report| {
            known.place() == report.place() && (report.line.is_some() || known.message == report.message)
        };
        if !notices.iter().any(|notice| match notice {
            Notice::Error(known) => is_it(known),
            Notice::Warning(known) => !is_error && is_it(known) && known.message == report.message,
            Notice::Print { .. } => false,
        }) {
            notices.push(if is_error { Notice::Error(report) } else { Notice::Warning(report) });
        }
    }
    Checkup { notices, not_run }
}

/// The errors and warnings of `check_up`.
pub fn check_mod(mods: &ModSet, id: &str) -> Vec<Notice> {
    check_up(mods, id).notices
}
