//! One mod, held in memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pitlane_assets::{Loaded, Medium, Music, Room};
use pitlane_files::{Problem, decode, did_you_mean};
use pitlane_track::{Course, TrackFile};
use unicode_normalization::UnicodeNormalization;

use crate::content::Content;
use crate::discovery::mods_at;
use crate::manifest::Manifest;
use crate::paths::{MANIFEST, is_code, no_manifest, path_beside};
use crate::reading;
use crate::report::Report;

/// What a file holds that is only known to have been there.
const STAND_IN: &[u8] = b"\0a stand-in";

/// A mod's scripts and data, read at one moment so that a load never sees half of one save and half of another.
#[derive(Clone, Debug)]
pub struct Mod {
    pub(crate) manifest: Arc<Manifest>,
    /// Where it came from, for messages.
    pub(crate) root: PathBuf,
    /// By path within the mod, with forward slashes.
    pub(crate) files: BTreeMap<String, Content>,
}

impl Mod {
    /// Reads a folder or a zip.
    pub fn open(path: &Path) -> Result<Self, Box<Report>> {
        let files = reading::read(path).map_err(|problem| Report::unowned(path, problem))?;
        Self::from_files(path, files)
    }

    /// Reads a zip that is in memory. `root` names it in messages.
    pub fn from_zip(root: &Path, zip: &[u8]) -> Result<Self, Box<Report>> {
        Self::from_files(root, reading::read_packed(root, zip).map_err(|problem| Report::unowned(root, problem))?)
    }

    pub fn from_files(root: &Path, files: BTreeMap<String, Vec<u8>>) -> Result<Self, Box<Report>> {
        let manifest = match files.get(MANIFEST) {
            Some(bytes) => Manifest::parse(MANIFEST, bytes),
            None => Err(no_manifest(root)),
        };
        match manifest {
            Ok(manifest) => {
                let files = files.into_iter().map(|(name, bytes)| (name, Content::new(bytes))).collect();
                Ok(Self { manifest: Arc::new(manifest), root: root.to_owned(), files })
            }
            Err(problem) => Err(Report::unowned(root, problem).into()),
        }
    }

    pub fn id(&self) -> &str {
        &self.manifest.id
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The folder or zip that it was read from.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The paths of its files, in order.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn file(&self, path: &str) -> Option<&[u8]> {
        // macOS may store an accent apart from its letter.
        let alike = || self.files.iter().find(|(name, _)| name.nfc().eq(path.nfc())).map(|(_, content)| content);
        self.files.get(path).or_else(|| (!path.is_ascii()).then(alike)?).map(Content::bytes)
    }

    /// A copy of its files, to make another mod from.
    pub fn to_files(&self) -> BTreeMap<String, Vec<u8>> {
        self.files.iter().map(|(name, content)| (name.clone(), content.bytes().to_vec())).collect()
    }

    /// The paths of its files that `other` lacks, or has with other contents.
    pub fn files_unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        self.file_names().filter(|path| self.files.get(*path) != other.files.get(*path))
    }

    /// This mod with the models, pictures, sounds and tracks of a later copy of it, or `None` if it has those already. They
    /// change no race, so whoever keeps old code need not keep old art with it.
    pub fn with_data_of(&self, later: &Self) -> Option<Self> {
        let is_outdated = |name: &&str| !is_code(name) && later.files.contains_key(*name);
        let mut outdated = self.files_unlike(later).filter(is_outdated).peekable();
        outdated.peek()?;
        let mut files = self.files.clone();
        files.extend(outdated.map(|name| (name.to_owned(), later.files[name].clone())));
        Some(Self { manifest: self.manifest.clone(), root: self.root.clone(), files })
    }

    /// The files that the engine reads, as it does not a README.
    pub fn used_files(&self) -> impl Iterator<Item = &str> {
        let companions = reading::companions(self.files.iter().map(|(name, content)| (name, content.bytes())));
        self.file_names().filter(move |name| reading::is_used(name) || companions.contains(*name))
    }

    /// Its models, pictures, sounds and tracks, which scripts may name.
    pub fn data_files(&self) -> impl Iterator<Item = &str> {
        self.file_names().filter(|name| Medium::of(name).is_some() || name.starts_with("tracks/"))
    }

    /// This mod with a stand-in for each of these files that it lacks, so that scripts which name them still load.
    pub fn with_stand_ins<'a>(mut self, names: impl IntoIterator<Item = &'a String>) -> Self {
        for name in names.into_iter().filter(|name| !is_code(name)) {
            self.files.entry(name.clone()).or_insert_with(|| Content::new(STAND_IN.to_vec()));
        }
        self
    }

    pub fn is_stand_in(&self, path: &str) -> bool {
        self.file(path) == Some(STAND_IN)
    }

    /// Decodes one of its models, pictures or sounds. `room` has those that have been decoded so far.
    pub fn asset(&self, path: &str, room: &mut Room) -> Result<Loaded, String> {
        let read = |path: &str| self.file(path).ok_or_else(|| self.no_such_file(path));
        let beside = |name: &str| read(&path_beside(path, name).map_err(|error| error.to_string())?);
        pitlane_assets::decode(path, read(path)?, &beside, room)
    }

    /// One of its sounds, to be streamed.
    pub fn music(&self, path: &str) -> Result<Music, String> {
        let bytes = self.file(path).ok_or_else(|| self.no_such_file(path))?;
        Music::new(format!("@{}/{path}", self.id()), bytes).map_err(|cause| format!("{path} cannot be used: {cause}"))
    }

    /// Fails for a model, picture or sound that no script could use. A sound that is too long for an effect may be music.
    pub fn check_asset(&self, path: &str) -> Result<(), String> {
        let as_music =
            |cause| if Medium::of(path) == Some(Medium::Clip) { self.music(path).map(drop) } else { Err(cause) };
        self.asset(path, &mut Room::default()).map(drop).or_else(as_music)
    }

    /// Whether a folder, zip or id on a command line means this mod, alone or with others.
    pub fn is_named_by(&self, path: &Path) -> bool {
        let same_place = path.canonicalize().is_ok_and(|path| self.root.canonicalize().is_ok_and(|root| root == path));
        let is_inside = || self.root.starts_with(path) && mods_at(path).contains(&self.root);
        same_place || is_inside() || (path == Path::new(self.id()) && !path.join(MANIFEST).exists())
    }

    /// The names of the tracks in its `tracks` folder.
    pub fn tracks(&self) -> impl Iterator<Item = &str> {
        self.files.keys().filter_map(|path| path.strip_prefix("tracks/")?.strip_suffix(".json"))
    }

    pub fn track(&self, name: &str) -> Option<Result<Course, Problem>> {
        self.track_file(&format!("tracks/{name}.json"))
    }

    /// The track in one of its files. `None` when it has no such file.
    pub fn track_file(&self, path: &str) -> Option<Result<Course, Problem>> {
        let source = self.root.join(path).display().to_string();
        Some(TrackFile::parse(&source, self.file(path)?).and_then(|file| Course::new(&source, file)))
    }

    /// Its Lua files but the tests, each with its text.
    pub fn scripts(&self) -> impl Iterator<Item = (&str, String)> {
        let scripts = self.files.iter().filter(|(file, _)| file.ends_with(".lua") && !file.starts_with("tests/"));
        scripts.map(|(file, content)| (file.as_str(), decode(content.bytes())))
    }

    /// The message for a file that it lacks, which names the one that was probably meant.
    pub fn no_such_file(&self, file: &str) -> String {
        let id = self.id();
        match self.files.keys().find(|other| other.eq_ignore_ascii_case(file)) {
            Some(other) => format!("`{id}` has no {file}, but it has {other}: upper and lower case must match"),
            None => format!("`{id}` has no file {file}{}", did_you_mean(file, self.files.keys())),
        }
    }

    /// One of its files as text.
    pub fn text(&self, path: &str) -> Option<String> {
        self.file(path).map(decode)
    }

    /// The report that it is left out because the dependency `id` was.
    pub fn stranded_by(&self, id: &str) -> Report {
        self.manifest_report(id, format!("`{}` needs `{id}`, which did not load", self.id()))
    }

    /// A report about the manifest, at the first line that mentions `word`.
    pub fn manifest_report(&self, word: &str, message: String) -> Report {
        let text = self.text(MANIFEST).unwrap_or_default();
        let line = text.lines().position(|line| line.contains(&format!("\"{word}\""))).map(|index| index as u32 + 1);
        Report::new(self, MANIFEST, line, message)
    }
}

impl Report {
    /// A report about a file of a mod, with the text of the line if there is one.
    pub fn new(source: &Mod, file: &str, line: Option<u32>, message: String) -> Self {
        let excerpt = line.zip(source.text(file)).and_then(|(line, text)| {
            Some(text.lines().nth(line.checked_sub(1)? as usize)?.trim().chars().take(160).collect())
        });
        let (mod_id, path) = (source.id().to_owned(), source.root.join(file));
        Self {
            mod_id,
            file: file.to_owned(),
            line,
            hook: None,
            message,
            count: 1,
            tick: None,
            path,
            column: None,
            excerpt,
        }
    }
}
