//! The player's mods folder: what is installed there, and which mods are switched off.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use pitlane_files::{Stored, lock};
use semver::Version;
use serde::{Deserialize, Serialize};

use crate::archive::zip_round;
use crate::discovery::mods_in;
use crate::journal::Journal;
use crate::packing::zip_of;
use crate::paths::BASE;
use crate::report::Report;
use crate::source::Mod;

/// The file that lists the mods which are off. It lives among the mods, so that a running game's watch on that folder sees it change.
const SWITCHES: &str = "disabled.json";
/// Where removed folders go, since one may be somebody's only copy of their work.
const REMOVED: &str = ".removed";
/// Where replaced zips go, as `ID/NUMBER.zip`, and how many of each mod stay there.
const KEPT: &str = ".kept";
const MAX_KEPT: usize = 10;
const MAX_SWITCHES: usize = 1 << 20;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Switches {
    disabled: BTreeSet<String>,
}

impl Switches {
    fn set(&mut self, id: &str, is_on: bool) {
        _ = if is_on { self.disabled.remove(id) } else { self.disabled.insert(id.to_owned()) };
    }
}

/// The mods folder, by its path.
#[derive(Clone, Debug)]
pub struct Library(pub PathBuf);

impl Library {
    /// Every mod in it, or why one cannot be read.
    pub fn read(&self) -> Vec<Result<Mod, Box<Report>>> {
        self.settle();
        mods_in(&self.0).iter().map(|path| Mod::open(path)).collect()
    }

    /// The ids of the mods that are switched off, and a warning if the list of them could not be used.
    pub(super) fn disabled(&self) -> (BTreeSet<String>, Option<Report>) {
        self.settle();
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
        self.settle();
        let switch = |all: &mut Switches| all.set(id, enabled);
        Stored::change(&self.0.join(SWITCHES), switch).map_err(|problem| problem.to_string())
    }

    /// Puts a folder or a zip in the library as one zip, in place of any zip of that mod.
    pub fn install(&self, path: &Path) -> Result<Mod, String> {
        let source = Mod::open(path).map_err(|report| report.to_string())?;
        self.swap(&[(&source, &zip_of(path)?)], &BTreeMap::new()).map(|()| source)
    }

    /// Puts in these mods, each with the bytes of its zip, and switches mods on and off: all of that, or none of it. The zips
    /// that they replace are kept.
    pub fn swap(&self, zips: &[(&Mod, &[u8])], switches: &BTreeMap<String, bool>) -> Result<(), String> {
        let list = self.0.join(SWITCHES);
        let _turn = lock(&list).map_err(|problem| problem.to_string())?;
        let (mut journal, places) = (Journal::begin(&self.0)?, self.places());
        for (source, bytes) in zips {
            let (id, target) = (source.id(), self.0.join(format!("{}.zip", source.id())));
            let older = self.to_replace(source, &target, &places)?;
            if older == [&target] && std::fs::read(&target).is_ok_and(|there| there == *bytes) {
                continue;
            }
            let last = self.kept(id).first().and_then(|path| number_of(path)).unwrap_or(0);
            for (number, place) in (last + 1..).zip(older) {
                journal.shift(place, &self.0.join(KEPT).join(id).join(format!("{number}.zip")));
            }
            journal.add(&target, bytes)?;
        }
        if !switches.is_empty() {
            let change = |all: &mut Switches| switches.iter().for_each(|(id, is_on)| all.set(id, *is_on));
            let text = Stored::changed_text(&list, MAX_SWITCHES, change).map_err(|problem| problem.to_string())?;
            list.exists().then(|| journal.delete(&list));
            journal.add(&list, text.as_bytes())?;
        }
        journal.commit()?;
        let surplus = zips.iter().flat_map(|(source, _)| self.kept(source.id()).into_iter().skip(MAX_KEPT));
        surplus.for_each(|path| _ = std::fs::remove_file(path));
        Ok(())
    }

    /// The zips that must make way for a mod.
    fn to_replace<'a>(&self, new: &Mod, target: &Path, places: &'a [Place]) -> Result<Vec<&'a PathBuf>, String> {
        let (id, mut zips) = (new.id(), Vec::new());
        if id == BASE {
            return Err("a mod with the id `base` would replace the stock game; try it with --mod instead".into());
        }
        for Place { path, version, .. } in places.iter().filter(|place| place.id == id) {
            // A folder may be someone's working copy, and a zip of several mods is needed for the others.
            let (what, place) = match zip_round(path) {
                Some(_) if version.as_ref().is_some_and(|old| *old < new.manifest.version) => continue,
                Some((zip, _)) => ("one of the mods in", zip),
                None if path.is_dir() => ("the folder", &**path),
                None => {
                    zips.push(path);
                    continue;
                }
            };
            return Err(format!("`{id}` is installed already, as {what} {}; move that away first", place.display()));
        }
        match target.exists() && zips.iter().all(|zip| *zip != target) {
            true => Err(format!("{} holds another mod; rename it first", target.display())),
            false => Ok(zips),
        }
    }

    /// The zips of a mod that others have replaced, the latest first.
    pub fn kept(&self, id: &str) -> Vec<PathBuf> {
        let entries = self.0.join(KEPT).join(id).read_dir().into_iter().flatten().flatten();
        let mut zips: Vec<PathBuf> = entries.map(|it| it.path()).filter(|path| number_of(path).is_some()).collect();
        zips.sort_by_key(|path| std::cmp::Reverse(number_of(path)));
        zips
    }

    /// Waits for a change that is under way, and takes back one whose program has died.
    fn settle(&self) {
        if let Some(Ok(_turn)) = Journal::is_open(&self.0).then(|| lock(&self.0.join(SWITCHES))) {
            let _ = Journal::take_back(&self.0);
        }
    }

    /// Deletes a zip or a link. A folder is moved aside instead, and the result says where.
    pub fn remove(&self, id: &str) -> Result<Option<PathBuf>, String> {
        let places = self.places_of(id);
        if places.is_empty() {
            return Err(format!("`{id}` is not installed in {}; a bundled mod can only be disabled", self.0.display()));
        }
        let shared = places.iter().find_map(|place| Some(zip_round(place)?.0.to_owned()));
        if let Some(zip) = shared.filter(|_| places.len() == 1) {
            return Err(format!("`{id}` is one of the mods in {}; disable it, or delete that zip", zip.display()));
        }
        let mut kept = None;
        for place in places.into_iter().filter(|place| zip_round(place).is_none()) {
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

    /// The folders and zips that hold a mod.
    pub(super) fn places_of(&self, id: &str) -> Vec<PathBuf> {
        self.settle();
        self.places().into_iter().filter(|place| place.id == id).map(|place| place.path).collect()
    }

    fn places(&self) -> Vec<Place> {
        let place = |path: PathBuf| match Mod::open(&path) {
            Ok(source) => Place { id: source.id().to_owned(), version: Some(source.manifest.version.clone()), path },
            Err(report) => Place { id: report.mod_id, version: None, path },
        };
        mods_in(&self.0).into_iter().map(place).collect()
    }
}

/// Where a mod lies. One that cannot be read goes by the name of its folder or zip.
struct Place {
    id: String,
    version: Option<Version>,
    path: PathBuf,
}

fn number_of(kept: &Path) -> Option<u64> {
    kept.file_name()?.to_str()?.strip_suffix(".zip")?.parse().ok()
}

/// Deletes a file, or a link of either kind.
fn delete(path: &Path) -> Result<(), String> {
    let deleted = std::fs::remove_file(path).or_else(|error| std::fs::remove_dir(path).map_err(|_| error));
    deleted.map_err(|error| format!("{}: cannot be removed: {error}", path.display()))
}
