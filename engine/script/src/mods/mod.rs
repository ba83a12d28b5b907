//! Mods as files: reading them, choosing which load, and in what order.

mod files;
mod library;
mod manifest;
mod order;
mod overview;
mod packing;
mod selection;
mod stamp;
mod variants;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pitlane_sim::Data;
use pitlane_track::input::{Problem, decode, did_you_mean};
use pitlane_track::{Course, TrackFile};

pub use library::Library;
pub(crate) use manifest::Manifest;
pub use overview::ModInfo;
pub use packing::pack;
pub use selection::{Bundled, Selection};
pub use stamp::Stamp;
pub(crate) use stamp::{digest, is_code};

use crate::Report;

pub(crate) const BASE: &str = "base";
pub(crate) const ENTRY: &str = "init.lua";
const MANIFEST: &str = "mod.json";

/// A mod's scripts and data, read at one moment so that a load never sees half of one save and half of another.
#[derive(Debug)]
pub struct Mod {
    pub(crate) manifest: Manifest,
    /// Where it came from, for messages.
    pub(crate) root: PathBuf,
    /// By path within the mod, with forward slashes.
    pub(crate) files: BTreeMap<String, Vec<u8>>,
}

impl Mod {
    /// Reads a folder or a zip.
    pub fn open(path: &Path) -> Result<Self, Box<Report>> {
        let files = files::read(path).map_err(|problem| Report::unowned(path, problem))?;
        Self::from_files(path, files)
    }

    pub fn from_files(root: &Path, files: BTreeMap<String, Vec<u8>>) -> Result<Self, Box<Report>> {
        let manifest = match files.get(MANIFEST) {
            Some(bytes) => Manifest::parse(MANIFEST, bytes),
            None => Err(files::no_manifest(root)),
        };
        match manifest {
            Ok(manifest) => Ok(Self { manifest, root: root.to_owned(), files }),
            Err(problem) => Err(Report::unowned(root, problem).into()),
        }
    }

    pub fn id(&self) -> &str {
        &self.manifest.id
    }

    /// Whether a folder, zip or id on a command line means this mod.
    pub fn is_named_by(&self, path: &Path) -> bool {
        let same_place = path.canonicalize().is_ok_and(|path| self.root.canonicalize().is_ok_and(|root| root == path));
        same_place || (path == Path::new(self.id()) && !path.join(MANIFEST).exists())
    }

    /// The names of the tracks in its `tracks` folder.
    pub fn tracks(&self) -> impl Iterator<Item = &str> {
        self.files.keys().filter_map(|path| path.strip_prefix("tracks/")?.strip_suffix(".json"))
    }

    pub fn track(&self, name: &str) -> Option<Result<Course, Problem>> {
        self.track_file(&format!("tracks/{name}.json"))
    }

    pub(crate) fn track_file(&self, path: &str) -> Option<Result<Course, Problem>> {
        let source = self.root.join(path).display().to_string();
        Some(TrackFile::parse(&source, self.files.get(path)?).and_then(|file| Course::new(&source, file)))
    }

    /// Its Lua files but the tests, each with its text.
    pub fn scripts(&self) -> impl Iterator<Item = (&str, String)> {
        let scripts = self.files.iter().filter(|(file, _)| file.ends_with(".lua") && !file.starts_with("tests/"));
        scripts.map(|(file, bytes)| (file.as_str(), decode(bytes)))
    }

    pub(crate) fn no_such_file(&self, file: &str) -> String {
        let id = self.id();
        match self.files.keys().find(|other| other.eq_ignore_ascii_case(file)) {
            Some(other) => format!("`{id}` has no {file}, but it has {other}: upper and lower case must match"),
            None => format!("`{id}` has no file {file}{}", did_you_mean(file, self.files.keys())),
        }
    }

    pub(crate) fn text(&self, path: &str) -> Option<String> {
        self.files.get(path).map(|bytes| decode(bytes))
    }

    /// A report about the manifest, at the first line that mentions `word`.
    pub(crate) fn manifest_report(&self, word: &str, message: String) -> Report {
        let text = self.text(MANIFEST).unwrap_or_default();
        let line = text.lines().position(|line| line.contains(&format!("\"{word}\""))).map(|index| index as u32 + 1);
        Report::new(self, MANIFEST, line, message)
    }
}

/// The mods to load, in order, and why any others cannot be.
#[derive(Clone, Debug, Default)]
pub struct ModSet {
    pub(crate) mods: Vec<Arc<Mod>>,
    pub(crate) errors: Vec<Report>,
    /// Those that the errors are about, where they could be read.
    refused: Vec<Arc<Mod>>,
    /// Those that the player has disabled, and with a reason those that need one of them.
    pub(crate) idle: Vec<(Arc<Mod>, Option<String>)>,
    /// Values that replace those of params after every patch: the id, the key and the value.
    pub(crate) params: Vec<(String, String, Data)>,
}

impl ModSet {
    pub fn new(mods: Vec<Mod>) -> Self {
        order::arrange(mods, Vec::new())
    }

    /// Of mods that are in order already.
    pub(crate) fn of(mods: Vec<Arc<Mod>>) -> Self {
        Self { mods, ..Self::default() }
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.mods().map(|source| &source.files).eq(other.mods().map(|source| &source.files))
    }

    pub fn mods(&self) -> impl Iterator<Item = &Mod> {
        self.mods.iter().map(|source| &**source)
    }

    /// Why mods that were asked for are not in the set.
    pub fn errors(&self) -> &[Report] {
        &self.errors
    }

    /// Just base, the chosen mods and their dependencies.
    pub fn needed_by(&self, chosen: impl Fn(&Mod) -> bool) -> Self {
        let mut mods: Vec<Arc<Mod>> = Vec::new();
        for source in self.mods.iter().rev() {
            if source.id() == BASE || chosen(source) || mods.iter().any(|user| user.manifest.may_use(source.id())) {
                mods.push(source.clone());
            }
        }
        mods.reverse();
        Self::of(mods)
    }
}
