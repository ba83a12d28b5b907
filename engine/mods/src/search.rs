//! Which mods a command loads. It is asked again at each reload, so new files and new mods are picked up.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pitlane_files::{Problem, did_you_mean};

use crate::archive::zip_round;
use crate::discovery::{is_mod, mods_at, mods_in};
use crate::library::Library;
use crate::lineup::{Lineup, arrange};
use crate::paths::BASE;
use crate::report::Report;
use crate::source::Mod;

/// Where the stock game and the bundled mods are.
#[derive(Clone, Debug)]
pub enum Bundled {
    /// A folder with `scripts` and `mods` in it.
    Checkout(PathBuf),
    /// Carried in the program: each mod's folder, and its files by path.
    Embedded(Vec<(PathBuf, BTreeMap<String, Vec<u8>>)>),
}

impl Bundled {
    /// Reads them all, the stock game first.
    pub fn read(&self) -> Vec<Result<Mod, Box<Report>>> {
        match self {
            Self::Embedded(mods) => mods.iter().map(|(root, files)| Mod::from_files(root, files.clone())).collect(),
            Self::Checkout(root) => std::iter::once(root.join("scripts"))
                .chain(mods_in(&root.join("mods")))
                .map(|path| Mod::open(&path))
                .collect(),
        }
    }
}

/// Where to look for mods, and which of them are wanted.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Search<'a> {
    pub bundled: &'a Bundled,
    /// The player's mods. One with a bundled mod's id takes its place.
    pub library: Option<&'a Library>,
    /// Folders, zips and ids, which load with base and their dependencies. `None` loads every enabled mod.
    pub only: Option<&'a [PathBuf]>,
    /// Whether optional dependencies are brought in too.
    pub with_optional: bool,
}

impl<'a> Search<'a> {
    /// A search for all of the bundled mods, and no others.
    pub fn new(bundled: &'a Bundled) -> Self {
        Self { bundled, library: None, only: None, with_optional: false }
    }

    /// Reads the wanted mods as they are now, and puts them in load order.
    pub fn gather(&self) -> Lineup {
        let (mut spare, mut broken) = (Vec::new(), Vec::new());
        let (mut bundled, installed) = (self.bundled.read(), self.library.map(Library::read).unwrap_or_default());
        bundled.retain(|read| {
            !read.as_ref().is_ok_and(|own| installed.iter().flatten().any(|other| other.id() == own.id()))
        });
        for bundled in bundled.into_iter().chain(installed) {
            match bundled {
                Ok(source) => spare.push(source),
                Err(report) => broken.push(*report),
            }
        }
        let Some(only) = self.only else { return self.enabled(spare, broken) };

        let (mut chosen, mut errors): (Vec<Mod>, _) = (Vec::new(), Vec::new());
        let mut wanted = vec![BASE.to_owned()];
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        for (index, request) in only.iter().enumerate() {
            let name = request.to_string_lossy();
            let bundled = spare.iter().any(|source| source.id() == name) || broken.iter().any(|b| b.mod_id == name);
            if bundled && !is_mod(request) {
                wanted.push(name.into_owned());
            } else if !request.exists() && zip_round(request).is_none() {
                let hint = did_you_mean(&name, spare.iter().map(Mod::id));
                let problem =
                    Problem::new(&name, format!("no such mod: it is no folder, zip or bundled mod's id{hint}"));
                errors.push(Report::unowned(request, problem));
            } else if !only[..index].iter().any(|earlier| real(earlier) == real(request)) {
                for path in mods_at(request) {
                    match Mod::open(&path) {
                        Ok(source) => chosen.push(source),
                        Err(report) => errors.push(*report),
                    }
                }
            }
        }
        wanted.extend(chosen.iter().flat_map(|source| self.needs(source)));
        while let Some(id) = wanted.pop() {
            // A mod that was named by path takes the place of a bundled one with its id.
            if chosen.iter().any(|source| source.id() == id) {
                continue;
            }
            let copies = (0..spare.len()).rev().filter(|index| spare[*index].id() == id);
            if let Some(index) = copies.max_by_key(|index| &spare[*index].manifest.version) {
                wanted.extend(self.needs(&spare[index]));
                chosen.push(spare.remove(index));
            } else {
                let folder = if id == BASE { "scripts" } else { &id };
                errors.extend(broken.extract_if(.., |report| report.mod_id == folder));
            }
        }
        arrange(chosen, errors)
    }

    /// Every mod that the player has not switched off.
    fn enabled(&self, mut mods: Vec<Mod>, mut errors: Vec<Report>) -> Lineup {
        let (disabled, complaint) = self.library.map(Library::disabled).unwrap_or_default();
        errors.retain(|report| !disabled.contains(&report.mod_id));
        let is_off = |source: &mut Mod| source.id() != BASE && disabled.contains(source.id());
        let mut idle: Vec<(Arc<Mod>, Option<String>)> =
            mods.extract_if(.., is_off).map(|source| (Arc::new(source), None)).collect();
        // What needs a mod that is off is off too, and that is no error.
        let mut next = 0;
        while let Some(id) = idle.get(next).map(|(source, _)| source.id().to_owned()) {
            let dependants = mods.extract_if(.., |source| source.manifest.depends.contains_key(&id));
            idle.extend(
                dependants.map(|source| (Arc::new(source), Some(format!("it needs `{id}`, which is switched off")))),
            );
            next += 1;
        }
        let mut lineup = Lineup { idle, ..arrange(mods, errors) };
        lineup.warnings.extend(complaint);
        lineup
    }

    /// The folders and zips whose changes call for a reload.
    pub fn watched(&self) -> Vec<PathBuf> {
        let mut paths = self.only.unwrap_or_default().to_vec();
        let mut folders: Vec<PathBuf> = self.library.iter().map(|library| library.0.clone()).collect();
        if let Bundled::Checkout(root) = self.bundled {
            paths.push(root.join("scripts"));
            folders.push(root.join("mods"));
        }
        for folder in folders {
            // A linked mod lives elsewhere, where a watch on its folder does not reach.
            paths.extend(mods_in(&folder).into_iter().filter(|path| path.is_symlink()));
            paths.push(folder);
        }
        paths
    }

    fn needs(&self, source: &Mod) -> Vec<String> {
        let optional = source.manifest.optional.keys().filter(|_| self.with_optional);
        source.manifest.depends.keys().chain(optional).cloned().collect()
    }
}
