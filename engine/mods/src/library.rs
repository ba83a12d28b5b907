//! The player's mods folder: what is installed there, and which mods are switched off.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pitlane_files::{Stored, write_atomically};
use serde::{Deserialize, Serialize};

use crate::discovery::mods_in;
use crate::packing::pack;
use crate::paths::BASE;
use crate::report::Report;
use crate::source::Mod;

/// The file that lists the mods which are off. It lives among the mods, so that a running game's watch on that folder sees it change.
const SWITCHES: &str = "disabled.json";
/// Where removed folders go, since one may be somebody's only copy of their work.
const REMOVED: &str = ".removed";

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Switches {
    disabled: BTreeSet<String>,
}

/// The mods folder, by its path.
#[derive(Clone, Debug)]
pub struct Library(pub PathBuf);

impl Library {
    /// Every mod in it, or why one cannot be read.
    pub fn read(&self) -> Vec<Result<Mod, Box<Report>>> {
        mods_in(&self.0).iter().map(|path| Mod::open(path)).collect()
    }

    /// The ids of the mods that are switched off, and a warning if the list of them could not be used.
    pub(super) fn disabled(&self) -> (BTreeSet<String>, Option<Report>) {
        let switches = Stored::<Switches>::open(Some(self.0.join(SWITCHES)));
        (switches.disabled.clone(), switches.problem().cloned().map(Report::from))
    }

    /// Why the list of the mods that are off cannot be used, and what has become of it.
    pub fn damage(&self) -> Option<Report> {
        self.disabled().1
    }

    /// False for a mod that the player has switched off.
    pub fn is_enabled(&self, id: &str) -> bool {
        !self.disabled().0.contains(id)
    }

    pub fn set_enabled(&self, id: &str, enabled: bool) -> Result<(), String> {
        if id == BASE {
            return Err("`base` is the stock game, and is always on".into());
        }
        let switch = |Switches { disabled }: &mut Switches| {
            _ = if enabled { disabled.remove(id) } else { disabled.insert(id.to_owned()) };
        };
        Stored::change(&self.0.join(SWITCHES), switch).map_err(|problem| problem.to_string())
    }

    /// Puts a folder or a zip in the library as one zip, in place of any zip of that mod.
    pub fn install(&self, path: &Path) -> Result<Mod, String> {
        let source = Mod::open(path).map_err(|report| report.to_string())?;
        let (id, target) = (source.id(), self.0.join(format!("{}.zip", source.id())));
        let older = self.places_of(id);
        if id == BASE {
            return Err("a mod with the id `base` would replace the stock game; try it with --mod instead".into());
        } else if let Some(folder) = older.iter().find(|place| place.is_dir()) {
            // It may be someone's working copy.
            return Err(format!(
                "`{id}` is installed already, as the folder {}; move that away first",
                folder.display()
            ));
        } else if target.exists() && !older.contains(&target) {
            return Err(format!("{} holds another mod; rename it first", target.display()));
        }
        let bytes = if path.is_dir() {
            pack(path)
        } else {
            std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))
        }?;
        write_atomically(&target, bytes).map_err(|problem| problem.to_string())?;
        older.iter().filter(|place| **place != target).try_for_each(|place| delete(place))?;
        Ok(source)
    }

    /// Deletes a zip or a link. A folder is moved aside instead, and the result says where.
    pub fn remove(&self, id: &str) -> Result<Option<PathBuf>, String> {
        let places = self.places_of(id);
        if places.is_empty() {
            return Err(format!("`{id}` is not installed in {}; a bundled mod can only be disabled", self.0.display()));
        }
        let mut kept = None;
        for place in places {
            if place.is_dir() && !place.is_symlink() {
                kept = Some(self.set_aside(id, &place)?)
            } else {
                delete(&place)?
            }
        }
        self.set_enabled(id, true).map(|()| kept)
    }

    fn set_aside(&self, id: &str, folder: &Path) -> Result<PathBuf, String> {
        let shelf = self.0.join(REMOVED);
        let free =
            (1..).map(|number| shelf.join(format!("{id}-{number}"))).find(|path| !path.exists()).unwrap_or_default();
        let moved = std::fs::create_dir_all(shelf).and_then(|()| std::fs::rename(folder, &free));
        moved.map(|()| free).map_err(|error| format!("{}: cannot be removed: {error}", folder.display()))
    }

    pub fn has(&self, id: &str) -> bool {
        !self.places_of(id).is_empty()
    }

    /// The folders and zips that hold a mod. One that cannot be read goes by the name of its folder or zip.
    pub(super) fn places_of(&self, id: &str) -> Vec<PathBuf> {
        let is_it =
            |path: &PathBuf| Mod::open(path).map_or_else(|report| report.mod_id == id, |source| source.id() == id);
        mods_in(&self.0).into_iter().filter(is_it).collect()
    }
}

/// Deletes a file, or a link of either kind.
fn delete(path: &Path) -> Result<(), String> {
    let deleted = std::fs::remove_file(path).or_else(|error| std::fs::remove_dir(path).map_err(|_| error));
    deleted.map_err(|error| format!("{}: cannot be removed: {error}", path.display()))
}
