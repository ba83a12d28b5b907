//! Finds a mod's mistakes before a player does.

mod reading;
mod trial;

use pitlane_mods::Report;

use crate::game::{ModSet, Scripts};
use crate::lua::Notice;

/// Checks the mod `id`, which loads without errors among `mods`: by reading its files, and by racing with it.
pub fn check_mod(mods: &ModSet, id: &str) -> Vec<Notice> {
    // Still in the loading stage, so that `define` and its like exist.
    let mut notices = reading::inspect(&Scripts::begin_loading(mods), id);
    let known = |notices: &[Notice], report: &Report| {
        notices.iter().any(|notice| matches!(notice, Notice::Error(known) if (&known.path, known.line) == (&report.path, report.line) && report.line.is_some()))
    };
    for report in trial::race(mods, id) {
        if !known(&notices, &report) {
            notices.push(Notice::Error(report));
        }
    }
    notices
}
