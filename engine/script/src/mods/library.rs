//! The player's mods folder: what is installed there, and which mods are switched off.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pitlane_track::input::{Problem, parse_json, read_limited};
use pitlane_track::write_atomically;
use serde::{Deserialize, Serialize};

use super::{BASE, Mod, Selection};
use crate::{Report, Scripts};

/// It lives among the mods, so that a running game's watch on that folder sees it change.
const SWITCHES: &str = "disabled.json";
/// Where removed folders go, since one may be somebody's only copy of their work.
const REMOVED: &str = ".removed";

#[derive(Default, Deserialize, Serialize)]
struct Switches {
    #[serde(default)]
    disabled: BTreeSet<String>,
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug)]
pub struct Library(pub PathBuf);

impl Library {
    pub(crate) fn read(&self) -> Vec<Result<Mod, Box<Report>>> {
        super::selection::mods_in(&self.0).iter().map(|path| Mod::open(path)).collect()
    }

    pub(super) fn disabled(&self) -> Result<BTreeSet<String>, Problem> {
        self.switches().map(|switches| switches.disabled)
    }

    fn switches(&self) -> Result<Switches, Problem> {
        let path = self.0.join(SWITCHES);
        if !path.exists() {
            return Ok(Switches::default());
        }
        parse_json(&path.display().to_string(), &read_limited(&path, 1 << 20)?, |_| Ok(()))
    }

    pub fn set_enabled(&self, id: &str, enabled: bool) -> Result<(), String> {
        if id == BASE {
            return Err("`base` is the stock game, and is always on".into());
        }
        let mut switches = self.switches().map_err(|problem| problem.to_string())?;
        let changed = if enabled { switches.disabled.remove(id) } else { switches.disabled.insert(id.to_owned()) };
        let json = serde_json::to_string_pretty(&switches).unwrap_or_default() + "\n";
        if changed {
            write_atomically(&self.0.join(SWITCHES), json).map_err(|problem| problem.to_string())
        } else {
            Ok(())
        }
    }

    /// Puts a folder or a zip in the library as one zip, in place of any zip of that mod.
    pub(super) fn install(&self, path: &Path) -> Result<Mod, String> {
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
            super::pack(path)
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

    /// A mod that cannot be read goes by the name of its folder or zip.
    fn places_of(&self, id: &str) -> Vec<PathBuf> {
        let is_it =
            |path: &PathBuf| Mod::open(path).map_or_else(|report| report.mod_id == id, |source| source.id() == id);
        super::selection::mods_in(&self.0).into_iter().filter(is_it).collect()
    }
}

impl Selection {
    /// What goes wrong in the scripts and assets of the mod at `path` as it loads. A missing dependency is not its fault.
    pub fn faults(&self, path: &Path) -> Vec<Report> {
        let mut errors = Scripts::load(&Self { only: Some(vec![path.to_owned()]), ..self.clone() }.gather()).errors();
        errors.retain(|report| report.path.starts_with(path) && report.file != super::MANIFEST);
        errors
    }

    /// Installs a mod in the library, unless it is broken and would take the place of one that is there.
    pub fn install(&self, path: &Path) -> Result<Mod, String> {
        let library = self.library.as_ref().ok_or("this system has no data folder to keep mods in")?;
        match self.faults(path).first().filter(|fault| !library.places_of(&fault.mod_id).is_empty()) {
            Some(fault) => Err(format!("{fault}; the installed `{}` stays", fault.mod_id)),
            None => library.install(path),
        }
    }
}

/// A file, or a link of either kind.
fn delete(path: &Path) -> Result<(), String> {
    let deleted = std::fs::remove_file(path).or_else(|error| std::fs::remove_dir(path).map_err(|_| error));
    deleted.map_err(|error| format!("{}: cannot be removed: {error}", path.display()))
}
