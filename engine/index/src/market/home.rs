//! What is kept beside the mods folder: the sources, where each zip came from, and the pins.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use pitlane_files::{Problem, Stored};
use pitlane_mods::{Bundled, Library};
use serde::{Deserialize, Serialize};

use crate::format::sha256;
use crate::web::Source;

const MAX_LEDGER: usize = 16 << 20;

/// Where a zip was fetched from.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    Source(Source),
    Url(String),
}

/// sources.json.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Ledger {
    /// In the order that they were added.
    pub(crate) sources: Vec<Source>,
    pub(crate) pinned: BTreeSet<String>,
    /// By the zip's digest. So it holds whatever is rolled back, and a zip that was changed by hand has none.
    pub(crate) origins: BTreeMap<String, Origin>,
}

/// One player's mods, and all that is kept about them.
#[derive(Clone)]
#[non_exhaustive]
pub struct Home {
    pub(crate) bundled: Bundled,
    pub(crate) library: Library,
}

impl Home {
    pub fn new(bundled: Bundled, library: Library) -> Self {
        Self { bundled, library }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.library.0.with_file_name(name)
    }

    /// Where the last index that a source gave is kept.
    pub(crate) fn copy_of(&self, source: &Source) -> PathBuf {
        self.path("indexes").join(format!("{}.json", &sha256(source.to_string().as_bytes())[..16]))
    }

    pub(crate) fn ledger(&self) -> Stored<Ledger> {
        Stored::open_within(Some(self.path("sources.json")), MAX_LEDGER)
    }

    pub(crate) fn note(&self, change: impl FnOnce(&mut Ledger)) -> Result<(), String> {
        Stored::change_within(&self.path("sources.json"), MAX_LEDGER, change).map_err(|problem| problem.to_string())
    }

    /// Why sources.json cannot be used, and what has become of it.
    pub fn damage(&self) -> Option<Problem> {
        self.ledger().problem().cloned()
    }

    pub fn sources(&self) -> Vec<Source> {
        self.ledger().sources.clone()
    }

    /// The one of the player's sources that they mean.
    pub fn source(&self, typed: &str) -> Result<Source, String> {
        let (parsed, all) = (Source::parse(typed).ok(), self.sources());
        let found = all.iter().find(|source| parsed.as_ref() == Some(source) || source.to_string() == typed.trim());
        found.cloned().ok_or_else(|| format!("{typed} is not among the sources; `pitlane mods source list` has those"))
    }

    /// What was installed from it stays.
    pub fn remove_source(&self, source: &Source) -> Result<(), String> {
        self.note(|ledger| ledger.sources.retain(|other| other != source))?;
        let _ = std::fs::remove_file(self.copy_of(source));
        Ok(())
    }

    /// No install or update from an index changes a pinned mod.
    pub fn pin(&self, id: &str, is_pinned: bool) -> Result<(), String> {
        if is_pinned && !self.library.has(id) {
            return Err(format!("`{id}` is not installed, so it cannot be pinned"));
        }
        self.note(|Ledger { pinned, .. }| _ = if is_pinned { pinned.insert(id.to_owned()) } else { pinned.remove(id) })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source(source) => source.fmt(f),
            Self::Url(address) => address.fmt(f),
        }
    }
}
