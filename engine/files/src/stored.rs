//! The small JSON files that are kept between runs, such as settings. A damaged one is set aside under another name, and
//! one that a newer release wrote is never overwritten.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::json::parse_json;
use crate::problem::Problem;
use crate::text::read_limited;
use crate::write::write_atomically;

const VERSION: u64 = 1;

/// A value that lives in a file. It derefs to the value, and keeps any keys of the file that the value does not know.
#[derive(Default, Deserialize, Serialize)]
pub struct Stored<T> {
    #[serde(default)]
    version: u64,
    #[serde(flatten)]
    value: T,
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
    /// `None` when there is nowhere to keep it, or the file there must not be overwritten.
    #[serde(skip)]
    path: Option<PathBuf>,
    /// Why the file was not used.
    #[serde(skip)]
    complaint: Option<String>,
}

impl<T: Default + DeserializeOwned + Serialize> Stored<T> {
    /// Reads the file. Without a usable one the value is the default, and `complaint` says why.
    pub fn open(path: Option<PathBuf>) -> Self {
        let Some(file) = path.as_deref().filter(|path| path.exists()) else { return Self { path, ..Self::default() } };
        let is_newer = std::cell::Cell::new(false);
        let screen = |value: &serde_json::Value| match value["version"].as_u64() {
            Some(version) if version > VERSION => {
                is_newer.set(true);
                Err(format!("version {version} is newer than this Pitlane"))
            }
            _ => Ok(()),
        };
        let problem = match read_limited(file, 1 << 20)
            .and_then(|bytes| parse_json(&file.display().to_string(), &bytes, screen))
        {
            Ok(stored) => return Self { path, ..stored },
            Err(problem) => problem,
        };
        let (path, fate) = match (!is_newer.get()).then(|| set_aside(file)).flatten() {
            Some(name) => (path, format!("it is set aside as {name}")),
            None => (None, "it is left as it is".to_owned()),
        };
        let complaint = format!("{problem}; {fate}, and the defaults apply");
        Self { path, complaint: Some(complaint), ..Self::default() }
    }

    /// Why the file was not used, and what became of it.
    pub fn complaint(&self) -> Option<&str> {
        self.complaint.as_deref()
    }

    /// Writes the value to its file, if it has one that may be written.
    pub fn save(&mut self) -> Result<(), Problem> {
        self.version = VERSION;
        let json = serde_json::to_string_pretty(self).unwrap_or_default() + "\n";
        self.path.as_ref().map_or(Ok(()), |path| write_atomically(path, json))
    }
}

/// Renames a damaged file, so that it is neither lost nor read again. Returns its new name.
fn set_aside(file: &Path) -> Option<String> {
    let free = (1..).map(|number| file.with_extension(format!("damaged-{number}.json"))).find(|path| !path.exists())?;
    std::fs::rename(file, &free).ok()?;
    Some(free.file_name()?.to_string_lossy().into_owned())
}

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Stored<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
