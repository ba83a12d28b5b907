//! The mods that the player has: bundled and installed, with where each came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pitlane_mods::{Mod, zip_of};

use super::home::{Home, Ledger, Origin};
use crate::format::Release;

/// A mod that is on this machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Owned {
    pub name: String,
    pub release: Release,
    /// Its folder or zip. `None` for a bundled one.
    pub path: Option<PathBuf>,
    /// `None` for one that came as a file.
    pub origin: Option<Origin>,
    pub is_pinned: bool,
    pub is_on: bool,
    /// The zips that it has replaced, the latest first.
    pub kept: Vec<PathBuf>,
}

/// Every mod that can be read, by id.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stock {
    pub mods: BTreeMap<String, Owned>,
    pub(crate) origins: BTreeMap<String, Origin>,
}

impl Home {
    pub fn stock(&self) -> Stock {
        let ledger = self.ledger();
        let mut installed: Vec<Mod> = self.library.read().into_iter().flatten().collect();
        installed.sort_by(|a, b| a.manifest().version.cmp(&b.manifest().version));
        let bundled = self.bundled.read().into_iter().flatten().map(|source| (source, false));
        let all = bundled.chain(installed.into_iter().map(|source| (source, true)));
        let mods = all.map(|(source, is_installed)| (source.id().to_owned(), self.own(&source, is_installed, &ledger)));
        Stock { mods: mods.collect(), origins: ledger.origins.clone() }
    }

    fn own(&self, source: &Mod, is_installed: bool, ledger: &Ledger) -> Owned {
        let (id, path) = (source.id(), is_installed.then(|| source.root().to_owned()));
        let zip = path.as_ref().filter(|path| path.is_file()).and_then(|path| zip_of(path).ok());
        let release = Release::of(source.manifest(), zip.as_deref().unwrap_or_default());
        Owned {
            name: source.manifest().name.clone().unwrap_or_else(|| id.to_owned()),
            origin: ledger.origins.get(&release.sha256).cloned(),
            is_pinned: is_installed && ledger.pinned.contains(id),
            is_on: self.library.is_enabled(id),
            kept: self.library.kept(id),
            release,
            path,
        }
    }
}

impl Owned {
    /// Those of the zips that it has replaced which can be read.
    pub(crate) fn earlier(&self) -> impl Iterator<Item = (Release, &PathBuf)> {
        self.kept.iter().filter_map(|path| Some((release_in(path)?, path)))
    }
}

pub(crate) fn release_in(path: &Path) -> Option<Release> {
    let zip = zip_of(path).ok()?;
    Some(Release::of(Mod::from_zip(path, &zip).ok()?.manifest(), &zip))
}
