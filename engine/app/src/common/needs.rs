//! The mods that a track needs and that are not running, and why not.

use std::collections::{BTreeMap, BTreeSet};

use pitlane_index::Home;
use pitlane_script::{Scripts, Selection};
use pitlane_track::{Course, Track};

use super::terminal;
use super::tracks::every_mod;

/// Those that it lists, and those whose ids it mentions. A track of version 1 makes no such claim.
pub(crate) fn of(course: &Course) -> BTreeSet<String> {
    let track = Track::from(course.file.clone());
    let used = track.mods_used().into_iter().filter(|_| !track.is_plain());
    used.map(str::to_owned).chain(track.needs.iter().cloned()).collect()
}

/// Such as "needs the mod `hazards` (switched off)". `None` when these scripts have all that it needs.
pub(crate) fn unmet(course: &Course, scripts: &Scripts, selection: &Selection) -> Option<String> {
    lacking(of(course), selection, |id| scripts.mods().any(|source| source.id() == id))
}

/// The same for any set of mods. One that only waits for others gives way to those.
pub(crate) fn lacking(ids: BTreeSet<String>, selection: &Selection, is_on: impl Fn(&str) -> bool) -> Option<String> {
    let mut waiting: Vec<String> = ids.into_iter().filter(|id| !is_on(id)).collect();
    waiting.first()?;
    let (mods, mut causes, mut seen) = (every_mod(selection), BTreeMap::new(), BTreeSet::new());
    while let Some(id) = waiting.pop() {
        let cause = match mods.iter().rfind(|source| source.id() == id) {
            None => "not installed",
            Some(_) if selection.only.is_some() => "add it with --mod",
            Some(_) if selection.library.as_ref().is_some_and(|library| !library.is_enabled(&id)) => "switched off",
            Some(source) => {
                let mut others = source.manifest().depends.keys().filter(|id| !is_on(id)).peekable();
                if others.peek().is_some() && seen.insert(id.clone()) {
                    waiting.extend(others.filter(|id| !seen.contains(*id)).cloned());
                    continue;
                } else if seen.contains(&id) {
                    continue;
                }
                "did not load"
            }
        };
        causes.insert(id, cause);
    }
    // Mods that wait for each other have no other cause.
    if causes.is_empty() {
        causes.extend(seen.into_iter().map(|id| (id, "did not load")));
    }
    let list: Vec<String> = causes.iter().map(|(id, cause)| format!("`{id}` ({cause})")).collect();
    Some(format!("needs the mod{} {}", if list.len() == 1 { "" } else { "s" }, list.join(", ")))
}

/// Says how to fetch mods that are missing, to a player who has a source.
pub(crate) fn suggest_fetching(ids: impl IntoIterator<Item = String>, selection: &Selection) {
    let ids: Vec<String> = ids.into_iter().filter(|id| pitlane_mods::is_id(id)).collect();
    if !ids.is_empty() && has_sources(selection) {
        terminal::note(format_args!("note: to fetch what is missing: pitlane mods install {}", ids.join(" ")));
    }
}

pub(crate) fn has_sources(selection: &Selection) -> bool {
    let home = selection.library.clone().map(|library| Home::new(selection.bundled.clone(), library));
    home.is_some_and(|home| !home.sources().is_empty())
}

/// The mods that a track needs and that are not installed.
pub(crate) fn not_installed(course: &Course, selection: &Selection) -> BTreeSet<String> {
    let mut ids = of(course);
    if !ids.is_empty() {
        every_mod(selection).iter().for_each(|source| _ = ids.remove(source.id()));
    }
    ids
}
