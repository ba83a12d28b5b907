//! What the player has chosen and wants kept: the keys of mods' actions.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pitlane_sim::{Action, Catalog, Def};
use pitlane_track::input::{Problem, parse_json, read_limited};
use serde::{Deserialize, Serialize};

use crate::console;

const VERSION: u64 = 1;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Preferences {
    version: u64,
    /// By action id.
    keys: BTreeMap<String, String>,
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
    /// `None` when there is nowhere to keep them, or the file there must not be overwritten.
    #[serde(skip)]
    path: Option<PathBuf>,
}

impl Preferences {
    pub(crate) fn load() -> Self {
        let path =
            directories::ProjectDirs::from("", "", "pitlane").map(|folders| folders.config_dir().join("settings.json"));
        path.map_or_else(Self::default, Self::load_from)
    }

    fn load_from(path: PathBuf) -> Self {
        let read = || -> Result<Self, Problem> {
            let screen = |value: &serde_json::Value| match value["version"].as_u64() {
                Some(version) if version > VERSION => Err(format!("version {version} is newer than this Pitlane")),
                _ => Ok(()),
            };
            parse_json(&path.display().to_string(), &read_limited(&path, 1 << 20)?, screen)
        };
        match if path.exists() { read() } else { Ok(Self::default()) } {
            Ok(preferences) => Self { path: Some(path), ..preferences },
            Err(problem) => {
                console::warning(format_args!("{problem}; the default keys apply, and the file is left as it is"));
                Self::default()
            }
        }
    }

    pub(crate) fn key_of<'a>(&'a self, action: &'a Def<Action>) -> Option<&'a str> {
        self.keys.get(action.id()).or(action.key.as_ref()).map(String::as_str)
    }

    /// Gives the key back, unless another action has it.
    pub(crate) fn check_free(&self, catalog: &Catalog, action: &str, key: String) -> Result<String, String> {
        match catalog.actions.iter().find(|other| other.id() != action && self.key_of(other) == Some(&key)) {
            Some(other) => Err(format!("{key} is the key for {}. Rebind that first.", other.name)),
            None => Ok(key),
        }
    }

    pub(crate) fn rebind(&mut self, action: &str, key: &str) {
        self.version = VERSION;
        self.keys.insert(action.to_owned(), key.to_owned());
        let json = serde_json::to_string_pretty(self).unwrap_or_default() + "\n";
        if let Some(Err(problem)) = self.path.as_ref().map(|path| pitlane_track::write_atomically(path, &json)) {
            console::warning(problem);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rebinding_is_kept_beside_keys_of_later_versions() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(&path, r#"{"version": 1, "keys": {"a:b": "G"}, "volume": 0.5}"#).unwrap();
        Preferences::load_from(path.clone()).rebind("a:c", "H");
        let read = Preferences::load_from(path);
        assert_eq!((&*read.keys["a:b"], &*read.keys["a:c"]), ("G", "H"));
        assert_eq!(read.unknown["volume"], 0.5);
    }

    #[test]
    fn a_damaged_or_newer_file_is_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        for text in ["{\"keys\": ", "{\"version\": 2}"] {
            std::fs::write(&path, text).unwrap();
            Preferences::load_from(path.clone()).rebind("a:c", "H");
            assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
        }
    }
}
