//! Swaps in new code or a new track between two ticks, all or nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use pitlane_files::Problem;
use pitlane_mods::{Mod, Report, is_code};
use pitlane_sim::Terrain;
use pitlane_track::Course;

use super::mod_set::ModSet;
use super::race::Game;
use super::scripts::Scripts;
use super::snapshot::Snapshot;
use crate::lua::Notice;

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

/// New scripts, and the snapshot that has been restored into them.
pub(crate) struct Successor(Scripts, Snapshot);

impl Game {
    pub fn reload(&mut self, mods: &ModSet, patience: Patience) -> Reload {
        match self.vet(mods, patience) {
            Ok((new, outcome)) => {
                self.adopt(new);
                outcome
            }
            Err(outcome) => outcome,
        }
    }

    /// Loads the mods and restores the race into them, unless the old code should run on.
    pub(crate) fn vet(&mut self, mods: &ModSet, patience: Patience) -> Result<(Successor, Reload), Reload> {
        let empty = self.scripts.mods().find_map(|old| emptied(old, mods));
        if let Some(report) = empty {
            return Err(if patience == Patience::Cautious { Reload::Postponed } else { self.reject(vec![report]) });
        }
        let new = Scripts::load(mods);
        // A mod that was not running may fail again without holding up the others.
        let dropped: Vec<String> = self
            .scripts
            .mods()
            .map(Mod::id)
            .filter(|id| new.host().vm_named(id).is_none())
            .map(str::to_owned)
            .collect();
        let deleted = |id: &String| {
            self.scripts.mods().any(|old| old.id() == id && !old.root().exists())
                || mods.lineup.idle.iter().any(|(idle, _)| idle.id() == id)
        };
        let blamed = |id: &String| new.errors().iter().any(|report| report.mod_id == *id);
        if !new.errors().is_empty() && dropped.iter().any(|id| blamed(id) || !deleted(id)) {
            return Err(self.reject(new.root_errors()));
        }
        // Reading the state reports what in it is not plain data, before the reload loses it.
        self.scripts.states();
        let snapshot = self.snapshot();
        let Some(removed) = new.restore(&snapshot) else { return Err(self.reject(new.root_errors())) };
        if patience == Patience::Cautious && !(removed.is_empty() && dropped.is_empty()) {
            return Err(Reload::Postponed);
        }
        self.rejected.clear();
        let changed = changed_files(&self.scripts, &new);
        Ok((Successor(new, snapshot), Reload::Done { changed, removed }))
    }

    /// Reloads without asking whether it is wise, as a recorded reload is repeated.
    pub(crate) fn repeat_reload(&mut self, mods: &ModSet) {
        let (new, snapshot) = (Scripts::load(mods), self.snapshot());
        if new.restore(&snapshot).is_some() {
            self.adopt(Successor(new, snapshot));
        }
    }

    /// Makes the new scripts the running ones.
    fn adopt(&mut self, Successor(new, snapshot): Successor) {
        let is_new_code = |file: &String| file.split_once('/').is_none_or(|(_, file)| is_code(file));
        if !changed_files(&self.scripts, &new).iter().any(is_new_code) {
            // The code is as it was, so what has been switched off stays off, and the errors of its hooks stay open.
            new.restore_off_flags(&snapshot);
            let mut journal = self.scripts.host().journal.borrow_mut();
            let of_hooks = journal.errors.extract_if(.., |report| report.hook.is_some());
            new.host().journal.borrow_mut().errors.extend(of_hooks);
        }
        self.past = self.all_errors();
        let old = std::mem::replace(&mut self.scripts, new);
        let host = self.scripts.host();
        host.journal.borrow_mut().unread.splice(..0, old.notices());
        self.scripts.unpack(&self.baggage, |id| !snapshot.knows(id));
        self.scripts.rules.welcome(|index| !snapshot.knows(host.mods[index].id()));
    }

    /// Goes on on another track, as after a save. A `Session` has its own, which puts the change on its tape.
    pub fn move_onto(&mut self, terrain: Arc<Terrain>) {
        self.scripts.sim().world_mut().change_terrain(terrain);
        if !self.is_posed {
            self.scripts.host().calls.next_period();
            self.scripts.rules.track_reloaded();
        }
    }

    /// `None` for a saved track that cannot be raced, which is reported.
    pub(crate) fn vet_track(&mut self, course: Result<Course, Problem>) -> Option<Arc<Terrain>> {
        let bikes = self.world().grid_size();
        let needs_road = self.world().race.mode.laps && self.world().terrain.course.road.is_some();
        let course = course.and_then(|course| match course.road {
            None if needs_road => Err(lost_its_road(&course)),
            _ => course.check_grid(bikes).map(|()| course),
        });
        self.bad_track = course.as_ref().err().cloned().map(Report::from);
        self.scripts.host().journal.borrow_mut().unread.extend(self.bad_track.clone().map(Notice::Error));
        self.past.extend(self.bad_track.clone());
        course.ok().map(|course| Arc::new(Terrain::new(course)))
    }

    fn reject(&mut self, errors: Vec<Report>) -> Reload {
        self.scripts.host().journal.borrow_mut().unread.extend(errors.iter().cloned().map(Notice::Error));
        self.past.extend(errors.iter().cloned());
        self.rejected = errors;
        Reload::Failed
    }
}

impl Scripts {
    /// The errors, less those of mods that merely depend on a broken one, which would bury its error.
    fn root_errors(&self) -> Vec<Report> {
        let (follow_ons, roots): (Vec<_>, Vec<_>) =
            self.errors().into_iter().partition(|report| self.stranded.contains(&report.mod_id));
        if roots.is_empty() { follow_ons } else { roots }
    }
}

fn lost_its_road(course: &Course) -> Problem {
    let hint = course.file.unknown_keys().first().map_or_else(String::new, |unknown| format!(" ({unknown})"));
    Problem::new(&course.source, format!("the track has no road now, and this race counts laps{hint}"))
}

/// Editors empty a file before they write it, and an empty file is valid Lua.
fn emptied(old: &Mod, mods: &ModSet) -> Option<Report> {
    let new = mods.mods().find(|new| new.id() == old.id())?;
    let is_empty = |source: &Mod, file: &str| source.file(file).map(<[u8]>::is_empty);
    let was_emptied = |file: &&str| is_empty(new, file) == Some(true) && is_empty(old, file) == Some(false);
    let file = new.file_names().filter(|file| file.ends_with(".lua")).find(was_emptied)?;
    Some(Report::new(new, file, None, "the file is empty; if that is meant, put a comment in it".into()))
}

fn changed_files(old: &Scripts, new: &Scripts) -> Vec<String> {
    let mut changed = BTreeSet::new();
    for (these, those) in [(old, new), (new, old)] {
        for source in these.mods() {
            match those.mods().find(|other| other.id() == source.id()) {
                None => _ = changed.insert(source.id().to_owned()),
                Some(other) => {
                    changed.extend(source.files_unlike(other).map(|file| format!("{}/{file}", source.id())));
                }
            }
        }
    }
    changed.into_iter().collect()
}
