//! Which mods a command wants. It is asked again at each reload, so new files and new mods are picked up.

use std::path::PathBuf;

use pitlane_mods::{Bundled, Library, Search};

use super::mod_set::ModSet;

#[derive(Clone, Debug)]
pub struct Selection {
    pub bundled: Bundled,
    /// The player's mods. One with a bundled mod's id takes its place.
    pub library: Option<Library>,
    /// Folders, zips and ids, which load with base and their dependencies. `None` loads every enabled mod.
    pub only: Option<Vec<PathBuf>>,
    /// Whether optional dependencies are brought in too.
    pub with_optional: bool,
}

impl Selection {
    /// Reads the wanted mods as they are now.
    pub fn gather(&self) -> ModSet {
        ModSet::from_lineup(self.search().gather())
    }

    /// The folders and zips whose changes call for a reload.
    pub fn watched(&self) -> Vec<PathBuf> {
        self.search().watched()
    }

    fn search(&self) -> Search<'_> {
        let mut search = Search::new(&self.bundled);
        (search.library, search.only) = (self.library.as_ref(), self.only.as_deref());
        search.with_optional = self.with_optional;
        search
    }
}
