//! The state of the file browser, and the names that it suggests.

use std::path::{Path, PathBuf};

use pitlane_track::{IMPORT_ENDINGS, ImportSettings};

use super::Leaving;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Open,
    Import,
    SaveAs,
    Export,
    Share,
    Model,
    Reference,
}

impl Purpose {
    pub(crate) fn writes(self) -> bool {
        matches!(self, Self::SaveAs | Self::Export | Self::Share)
    }

    /// The first is the one that a new file gets.
    pub(crate) fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Open | Self::SaveAs | Self::Export => &[".json"],
            Self::Import => IMPORT_ENDINGS,
            Self::Share => &[".zip"],
            Self::Model => &[".glb", ".gltf"],
            Self::Reference => &[".png", ".jpg", ".jpeg"],
        }
    }

    pub(crate) fn suits(self, path: &Path) -> bool {
        path.extension().is_some_and(|own| self.endings().iter().any(|ending| own.eq_ignore_ascii_case(&ending[1..])))
    }
}

/// Where Open looks.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shelf {
    Files,
    Recent,
    Bundled,
}

pub(crate) struct Browser {
    pub(crate) purpose: Purpose,
    pub(crate) shelf: Shelf,
    pub(crate) folder: PathBuf,
    /// A name in the folder, or any path. On the shelf of bundled tracks it is an id.
    pub(crate) name: String,
    /// Whether the name has yet to be selected, so that typing replaces it.
    pub(crate) is_fresh: bool,
    pub(crate) recent: Vec<PathBuf>,
    pub(crate) import: ImportSettings,
    pub(crate) error: Option<String>,
    /// The existing file that a second press will replace.
    pub(crate) replacing: Option<PathBuf>,
    /// What to go on to after saving.
    pub(super) then: Option<Leaving>,
}

impl Browser {
    pub(super) fn new(purpose: Purpose, folder: PathBuf, name: String, then: Option<Leaving>) -> Self {
        Self {
            purpose,
            shelf: Shelf::Files,
            folder,
            name,
            is_fresh: true,
            recent: Vec::new(),
            import: ImportSettings::default(),
            error: None,
            replacing: None,
            then,
        }
    }

    /// Takes a row of the list. A folder is gone into at once, and what is to be written keeps its name.
    pub(crate) fn choose(&mut self, name: String) {
        (self.replacing, self.error) = (None, None);
        if self.shelf == Shelf::Files && name.ends_with('/') {
            let folder = self.folder.join(name);
            (self.folder, self.is_fresh) = (folder.canonicalize().unwrap_or(folder), true);
            self.name.retain(|_| self.purpose.writes());
        } else {
            self.name = name;
        }
    }

    /// Folders first, each with a slash, then the files that suit the purpose.
    pub(crate) fn listing(&self) -> Vec<String> {
        const MOST: usize = 2000;
        let entry = |entry: std::fs::DirEntry| {
            let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
            if entry.path().is_dir() { Some(name + "/") } else { self.purpose.suits(&entry.path()).then_some(name) }
        };
        let mut names: Vec<String> =
            self.folder.read_dir().into_iter().flatten().flatten().take(MOST).filter_map(entry).collect();
        names.sort_by_key(|name| (!name.ends_with('/'), name.to_lowercase()));
        self.folder.parent().map(|_| "../".to_owned()).into_iter().chain(names).collect()
    }
}

/// For the file of a track that is called `title`.
pub(super) fn stem_for(title: &str) -> String {
    let words: Vec<&str> =
        title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "track".into() } else { words.join("-").to_lowercase().chars().take(60).collect() }
}

/// A name that no file in the folder has, such as "hill.json" or else "hill-2.json".
pub(super) fn free_name(folder: &Path, stem: &str) -> String {
    let numbered = (2..1000).map(|number| format!("{stem}-{number}.json"));
    let mut names = std::iter::once(format!("{stem}.json")).chain(numbered);
    names.find(|name| !folder.join(name).exists()).unwrap_or_default()
}

/// Calls the command line's flags in an importer's message what the dialog calls them.
pub(super) fn as_fields(message: &str) -> String {
    const FIELDS: [(&str, &str); 9] = [
        ("pass ", "set "),
        ("--scale", "Scale"),
        ("--width", "Width"),
        ("--stage", "Stage"),
        ("--loop", "Circuit"),
        ("--up", "Up"),
        ("--columns", "Columns"),
        ("--line", "Line"),
        ("--no-mend", "unticking Mend"),
    ];
    let fields = FIELDS.iter().filter(|_| message.contains("--"));
    fields.fold(message.to_owned(), |message, (flag, field)| message.replace(flag, field))
}
