//! Swaps in new code or a new track between two ticks, all or nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use pitlane_sim::Terrain;
use pitlane_track::Course;
use pitlane_track::input::Problem;

use crate::{Game, Mod, ModSet, Notice, Report, Scripts};

/// Whether the files may still be in the middle of being saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// They have only just changed: do nothing that cannot be undone.
    Cautious,
    /// They have been left alone for a while, and so are meant as they are.
    Settled,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reload {
    /// `changed` lists files as "mod/file", and `removed` the ids that were in play and are no longer defined.
    Done { changed: Vec<String>, removed: Vec<String> },
    /// The old code runs on, and `Game::open_errors` says why.
    Failed,
    /// The old code runs on, because the new would remove something. Half a file can be valid Lua, so ask again when the
    /// files have settled.
    Postponed,
}

impl Game {
    pub fn reload(&mut self, mods: &ModSet, patience: Patience) -> Reload {
        let empty = self.scripts.mods().find_map(|old| emptied(old, mods));
        if let Some(report) = empty {
            return if patience == Patience::Cautious { Reload::Postponed } else { self.reject(vec![report]) };
        }
        let new = Scripts::load(mods);
        // A mod that was not running may fail again without holding up the others.
        let dropped: Vec<String> =
            self.scripts.mods().map(Mod::id).filter(|id| new.0.vm_named(id).is_none()).map(str::to_owned).collect();
        let deleted = |id: &String| {
            self.scripts.mods().any(|old| old.id() == id && !old.root.exists())
                || mods.idle.iter().any(|(idle, _)| idle.id() == id)
        };
        let blamed = |id: &String| new.errors().iter().any(|report| report.mod_id == *id);
        if !new.errors().is_empty() && dropped.iter().any(|id| blamed(id) || !deleted(id)) {
            return self.reject(new.errors());
        }
        let snapshot = self.snapshot();
        let Some(removed) = new.0.restore(&snapshot) else { return self.reject(new.errors()) };
        if patience == Patience::Cautious && !(removed.is_empty() && dropped.is_empty()) {
            return Reload::Postponed;
        }
        let changed = changed_files(&self.scripts, &new);
        self.past = self.all_errors();
        let old = std::mem::replace(&mut self.scripts, new);
        self.rejected.clear();
        let host = &self.scripts.0;
        host.journal.borrow_mut().unread.splice(..0, old.notices());
        host.welcome(|index| !snapshot.knows(host.mods[index].id()));
        Reload::Done { changed, removed }
    }

    /// Moves the race onto a saved track, or keeps the old one and reports why. Returns whether it moved.
    pub fn change_track(&mut self, course: Result<Course, Problem>) -> bool {
        let bikes = self.world().bikes.len();
        self.bad_track = None;
        match course.and_then(|course| course.check_grid(bikes).map(|()| course)) {
            Ok(course) => self.scripts.0.sim().world_mut().change_terrain(Arc::new(Terrain::new(course))),
            Err(problem) => {
                let report = Report::from(problem);
                self.scripts.0.journal.borrow_mut().unread.push(Notice::Error(report.clone()));
                self.past.push(report.clone());
                self.bad_track = Some(report);
            }
        }
        self.bad_track.is_none()
    }

    fn reject(&mut self, mut errors: Vec<Report>) -> Reload {
        // Mods that merely depend on the broken one would bury its error.
        if errors.iter().any(|report| !report.message.ends_with("which did not load")) {
            errors.retain(|report| !report.message.ends_with("which did not load"));
        }
        self.scripts.0.journal.borrow_mut().unread.extend(errors.iter().cloned().map(Notice::Error));
        self.past.extend(errors.iter().cloned());
        self.rejected = errors;
        Reload::Failed
    }
}

/// Editors empty a file before they write it, and an empty file is valid Lua.
fn emptied(old: &Mod, mods: &ModSet) -> Option<Report> {
    let new = mods.mods().find(|new| new.id() == old.id())?;
    let was_emptied = |(file, bytes): &(&String, &Vec<u8>)| {
        bytes.is_empty() && file.ends_with(".lua") && old.files.get(*file).is_some_and(|before| !before.is_empty())
    };
    let (file, _) = new.files.iter().find(was_emptied)?;
    Some(Report::new(new, file, None, "the file is empty; if that is meant, put a comment in it".into()))
}

fn changed_files(old: &Scripts, new: &Scripts) -> Vec<String> {
    let mut changed = BTreeSet::new();
    for (these, those) in [(old, new), (new, old)] {
        for source in these.mods() {
            match those.mods().find(|other| other.id() == source.id()) {
                None => _ = changed.insert(source.id().to_owned()),
                Some(other) => {
                    let differing = source.files.iter().filter(|(file, bytes)| other.files.get(*file) != Some(bytes));
                    changed.extend(differing.map(|(file, _)| format!("{}/{file}", source.id())));
                }
            }
        }
    }
    changed.into_iter().collect()
}
