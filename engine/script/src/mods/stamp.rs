//! Tells one copy of a mod from another, by the files that can change a race.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pitlane_track::input::decode;
use serde::{Deserialize, Serialize};

use super::{MANIFEST, Mod};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub id: String,
    pub version: String,
    /// The digest of the manifest and of each script but the tests.
    pub(crate) files: BTreeMap<String, String>,
    /// The folder or zip, if the command line named one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) path: Option<PathBuf>,
}

pub(crate) fn is_code(file: &str) -> bool {
    file == MANIFEST || (file.ends_with(".lua") && !file.starts_with("tests/"))
}

/// Of decoded text, so that line endings and encodings make no difference.
pub(crate) fn digest(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

impl Mod {
    pub fn stamp(&self) -> Stamp {
        let code = self.files.iter().filter(|(file, _)| is_code(file));
        let files = code.map(|(file, bytes)| (file.clone(), digest(&decode(bytes)))).collect();
        Stamp { id: self.id().to_owned(), version: self.manifest.version.to_string(), files, path: None }
    }
}

impl Stamp {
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
