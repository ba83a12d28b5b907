//! Which mods a command loads. It is asked again at each reload, so new files and new mods are picked up.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pitlane_track::input::{Problem, did_you_mean};

use super::{BASE, ENTRY, MANIFEST, Mod, ModSet, order};
use crate::Report;

/// Where the stock game and the bundled mods are.
#[derive(Clone, Debug)]
pub enum Bundled {
    /// A folder with `scripts` and `mods` in it.
    Checkout(PathBuf),
    /// Carried in the program: each mod's folder, and its files by path.
    Embedded(Vec<(PathBuf, BTreeMap<String, Vec<u8>>)>),
}

impl Bundled {
    /// Base first.
    pub fn read(&self) -> Vec<Result<Mod, Box<Report>>> {
        match self {
            Self::Embedded(mods) => mods.iter().map(|(root, files)| Mod::from_files(root, files.clone())).collect(),
            Self::Checkout(root) => {
                let entries = root.join("mods").read_dir().into_iter().flatten().flatten();
                let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(|path| is_mod(path)).collect();
                paths.sort();
                std::iter::once(root.join("scripts")).chain(paths).map(|path| Mod::open(&path)).collect()
            }
        }
    }
}

fn is_mod(path: &Path) -> bool {
    let is_zip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    is_zip || path.join(MANIFEST).exists() || path.join(ENTRY).exists()
}

#[derive(Clone, Debug)]
pub struct Selection {
    pub bundled: Bundled,
    /// Folders, zips and ids, which load with base and their dependencies. `None` loads every bundled mod.
    pub only: Option<Vec<PathBuf>>,
    /// Whether optional dependencies are brought in too.
    pub with_optional: bool,
}

impl Selection {
    pub fn gather(&self) -> ModSet {
        let (mut spare, mut broken) = (Vec::new(), Vec::new());
        for bundled in self.bundled.read() {
            match bundled {
                Ok(source) => spare.push(source),
                Err(report) => broken.push(*report),
            }
        }
        let Some(only) = &self.only else { return order::arrange(spare, broken) };

        let (mut chosen, mut errors): (Vec<Mod>, _) = (Vec::new(), Vec::new());
        let mut wanted = vec![BASE.to_owned()];
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        for (index, request) in only.iter().enumerate() {
            let name = request.to_string_lossy();
            let bundled = spare.iter().any(|source| source.id() == name) || broken.iter().any(|b| b.mod_id == name);
            if bundled && !is_mod(request) {
                wanted.push(name.into_owned());
            } else if !request.exists() {
                let hint = did_you_mean(&name, spare.iter().map(Mod::id));
                let problem =
                    Problem::new(&name, format!("no such mod: it is no folder, zip or bundled mod's id{hint}"));
                errors.push(Report::unowned(request, problem));
            } else if !only[..index].iter().any(|earlier| real(earlier) == real(request)) {
                match Mod::open(request) {
                    Ok(source) => chosen.push(source),
                    Err(report) => errors.push(*report),
                }
            }
        }
        wanted.extend(chosen.iter().flat_map(|source| self.needs(source)));
        while let Some(id) = wanted.pop() {
            // A mod that was named by path takes the place of a bundled one with its id.
            if chosen.iter().any(|source| source.id() == id) {
                continue;
            }
            if let Some(index) = spare.iter().position(|source| source.id() == id) {
                wanted.extend(self.needs(&spare[index]));
                chosen.push(spare.remove(index));
            } else {
                let folder = if id == BASE { "scripts" } else { &id };
                errors.extend(broken.extract_if(.., |report| report.mod_id == folder));
            }
        }
        order::arrange(chosen, errors)
    }

    /// The folders and zips whose changes call for a reload.
    pub fn watched(&self) -> Vec<PathBuf> {
        let mut paths = self.only.clone().unwrap_or_default();
        if let Bundled::Checkout(root) = &self.bundled {
            paths.extend([root.join("scripts"), root.join("mods")]);
            // A linked mod lives elsewhere, where a watch on `mods` does not reach.
            let entries = root.join("mods").read_dir().into_iter().flatten().flatten();
            paths.extend(entries.map(|entry| entry.path()).filter(|path| path.is_symlink()));
        }
        paths
    }

    fn needs(&self, source: &Mod) -> Vec<String> {
        let optional = source.manifest.optional.keys().filter(|_| self.with_optional);
        source.manifest.depends.keys().chain(optional).cloned().collect()
    }
}
