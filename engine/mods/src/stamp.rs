//! Tells one copy of a mod from another, by the files that can change a race.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pitlane_files::decode;
use serde::{Deserialize, Serialize};

use crate::paths::is_code;
use crate::source::Mod;

/// What a replay or a balance study remembers of a mod.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub id: String,
    pub version: String,
    /// The digest of the manifest and of each script but the tests.
    files: BTreeMap<String, String>,
    /// The folder or zip, if the command line named one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    path: Option<PathBuf>,
}

/// A short name for the text of a file. It is taken of decoded text, so that line endings and encodings make no difference.
pub fn digest(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

impl Mod {
    pub fn stamp(&self) -> Stamp {
        let code = self.files.iter().filter(|(file, _)| is_code(file));
        let files = code.map(|(file, content)| (file.clone(), digest(&decode(content.bytes())))).collect();
        Stamp { id: self.id().to_owned(), version: self.manifest.version.to_string(), files, path: None }
    }
}

impl Stamp {
    /// The digest of each file that can change a race, by its path.
    pub fn digests(&self) -> &BTreeMap<String, String> {
        &self.files
    }

    /// Where the mod was found, if the command line named a folder or a zip.
    pub fn path(&self) -> Option<&PathBuf> {
        self.path.as_ref()
    }

    pub fn with_path(self, path: Option<PathBuf>) -> Self {
        Self { path, ..self }
    }

    /// How the copy `here` differs from this one, if it does.
    pub fn difference(&self, here: &Self) -> Option<String> {
        let mut files: Vec<&str> = self.files.keys().chain(here.files.keys()).map(String::as_str).collect();
        files.retain(|file| self.files.get(*file) != here.files.get(*file));
        files.sort_unstable();
        files.dedup();
        let versions = if self.version == here.version {
            String::new()
        } else {
            format!(" was {} and is {}, and", self.version, here.version)
        };
        (!files.is_empty()).then(|| format!("the mod `{}`{versions} differs in {}", self.id, files.join(", ")))
    }
}
