//! The small JSON files that are kept between runs. A damaged one is set aside, and a newer one is never overwritten.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use pitlane_track::input::{parse_json, read_limited};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::console;

const VERSION: u64 = 1;

/// Where things are kept between runs.
pub(crate) struct Folders {
    pub(crate) config: PathBuf,
    pub(crate) data: PathBuf,
    /// For what need not follow the user to another machine.
    pub(crate) local: PathBuf,
}

/// `None` in the program's own tests, which must not depend on what its developer has kept.
pub(crate) fn folders() -> Option<Folders> {
    let usual = ProjectDirs::from("", "", "pitlane").filter(|_| !cfg!(test))?;
    // These two move the folders on every system, not only on Linux.
    let moved = |variable: &str, usual: &Path| {
        let base = std::env::var_os(variable).map(PathBuf::from).filter(|base| base.is_absolute());
        base.map_or_else(|| usual.to_owned(), |base| base.join("pitlane"))
    };
    Some(Folders {
        config: moved("XDG_CONFIG_HOME", usual.config_dir()),
        data: moved("XDG_DATA_HOME", usual.data_dir()),
        local: moved("XDG_DATA_HOME", usual.data_local_dir()),
    })
}

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Stored<T> {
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
    pub(crate) complaint: Option<String>,
}

impl<T: Default + DeserializeOwned + Serialize> Stored<T> {
    pub(crate) fn open(path: Option<PathBuf>) -> Self {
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
        console::warning(&complaint);
        Self { path, complaint: Some(complaint), ..Self::default() }
    }

    pub(crate) fn save(&mut self) {
        self.version = VERSION;
        let json = serde_json::to_string_pretty(self).unwrap_or_default() + "\n";
        if let Some(Err(problem)) = self.path.as_ref().map(|path| pitlane_track::write_atomically(path, &json)) {
            console::warning(problem);
        }
    }
}

/// Returns the file's new name.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::preferences::Preferences;

    fn change(text: &str) -> (tempfile::TempDir, Option<String>, String) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(&path, text).unwrap();
        let mut stored = Stored::<Preferences>::open(Some(path.clone()));
        stored.reduced_motion = true;
        stored.save();
        (folder, stored.complaint, std::fs::read_to_string(path).unwrap())
    }

    #[test]
    fn a_change_is_kept_beside_keys_of_later_releases() {
        let (_, complaint, text) = change(r#"{"version": 1, "keys": {"a:b": "G"}, "volume": 0.5, "later": [1]}"#);
        let read: Stored<Preferences> = serde_json::from_str(&text).unwrap();
        assert!(complaint.is_none() && read.reduced_motion && read.volume == 0.5 && text.contains("a:b"));
        assert_eq!(read.unknown.keys().collect::<Vec<_>>(), ["later"]);
    }

    #[test]
    fn a_damaged_file_is_set_aside_with_a_message() {
        for damaged in ["{\"keys\": ", "{\"volume\": \"loud\"}"] {
            let (folder, complaint, text) = change(damaged);
            assert!(complaint.unwrap().contains("set aside as settings.damaged-1.json"));
            assert_eq!(std::fs::read_to_string(folder.path().join("settings.damaged-1.json")).unwrap(), damaged);
            assert!(text.contains("\"reduced_motion\": true"));
        }
    }

    #[test]
    fn version_1_settings_and_records_open_whole() {
        fn opens_whole<T: Default + DeserializeOwned + Serialize>(text: &str) {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, text).unwrap();
            let stored = Stored::<T>::open(Some(file.path().to_owned()));
            assert!(stored.complaint.is_none() && stored.unknown.is_empty());
            let read: serde_json::Value = serde_json::from_str(&serde_json::to_string(&stored.value).unwrap()).unwrap();
            let written: serde_json::Map<_, _> = serde_json::from_str(text).unwrap();
            written.iter().filter(|(key, _)| *key != "version").for_each(|(key, value)| assert_eq!(read[key], *value));
        }
        opens_whole::<Preferences>(include_str!("../../../tests/fixtures/v1/settings.json"));
        opens_whole::<crate::records::Records>(include_str!("../../../tests/fixtures/v1/records.json"));
    }

    #[test]
    fn a_newer_file_is_never_overwritten() {
        let (_, complaint, text) = change("{\"version\": 2}");
        assert!(complaint.unwrap().contains("newer"));
        assert_eq!(text, "{\"version\": 2}");
    }
}
