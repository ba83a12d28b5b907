//! Opens and saves the player's settings and records. The game goes on without them, so a failure is only a warning.

use std::path::PathBuf;

use pitlane_files::Stored;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::common::terminal;

pub(super) fn open<T: Default + DeserializeOwned + Serialize>(path: Option<PathBuf>) -> Stored<T> {
    let stored = Stored::<T>::open(path);
    stored.problem().into_iter().for_each(terminal::warning);
    stored
}

pub(super) fn save<T: Default + DeserializeOwned + Serialize>(stored: &mut Stored<T>) {
    stored.save().unwrap_or_else(terminal::warning);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::preferences::Preferences;

    #[test]
    fn version_1_settings_and_records_open_whole() {
        fn opens_whole<T: Default + DeserializeOwned + Serialize>(text: &str) {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, text).unwrap();
            let stored = Stored::<T>::open(Some(file.path().to_owned()));
            assert!(stored.problem().is_none());
            let read: serde_json::Value = serde_json::from_str(&serde_json::to_string(&*stored).unwrap()).unwrap();
            let written: serde_json::Map<_, _> = serde_json::from_str(text).unwrap();
            written.iter().filter(|(key, _)| *key != "version").for_each(|(key, value)| assert_eq!(read[key], *value));
        }
        opens_whole::<Preferences>(include_str!("../../../../tests/fixtures/v1/settings.json"));
        opens_whole::<crate::client::records::Records>(include_str!("../../../../tests/fixtures/v1/records.json"));
    }
}
