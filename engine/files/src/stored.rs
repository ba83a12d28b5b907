//! The small JSON files that are kept between runs, such as settings. A damaged one is set aside under another name, and
//! one that a newer release wrote is never overwritten.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::parse_json;
use crate::problem::Problem;
use crate::text::read_limited;
use crate::write::{free_name, lock, write_atomically};

const VERSION: u64 = 1;
/// In bytes, unless another is given.
const LIMIT: usize = 1 << 20;

/// A value that lives in a file. It derefs to the value, and keeps any keys of the file that the value does not know.
#[derive(Default, Deserialize, Serialize)]
pub struct Stored<T> {
    #[serde(default)]
    version: u64,
    #[serde(flatten)]
    value: T,
    #[serde(flatten)]
    unknown: serde_json::Map<String, Value>,
    /// `None` when there is nowhere to keep it, or the file there must not be overwritten.
    #[serde(skip)]
    path: Option<PathBuf>,
    /// The bytes that the file may have, if not the usual.
    #[serde(skip)]
    limit: Option<usize>,
    /// The value as it was last read or written.
    #[serde(skip)]
    saved: Value,
    /// Why the file was not used.
    #[serde(skip)]
    problem: Option<Problem>,
}

impl<T: Default + DeserializeOwned + Serialize> Stored<T> {
    /// Reads the file. Without a usable one the value is the default, and `problem` says why.
    pub fn open(path: Option<PathBuf>) -> Self {
        Self::open_within(path, LIMIT)
    }

    /// The same for a file of up to `limit` bytes.
    pub fn open_within(path: Option<PathBuf>, limit: usize) -> Self {
        let stored = Self::read(path, limit);
        Self { saved: to_json(&stored.value), limit: Some(limit), ..stored }
    }

    fn read(path: Option<PathBuf>, limit: usize) -> Self {
        let Some(file) = path.as_deref().filter(|path| path.exists()) else { return Self { path, ..Self::default() } };
        let is_newer = std::cell::Cell::new(false);
        let screen = |value: &Value| match value["version"].as_u64() {
            Some(version) if version > VERSION => {
                is_newer.set(true);
                Err(format!("version {version} is newer than this Pitlane"))
            }
            _ => Ok(()),
        };
        let problem =
            match read_limited(file, limit).and_then(|bytes| parse_json(&file.display().to_string(), &bytes, screen)) {
                Ok(stored) => return Self { path, ..stored },
                Err(problem) => problem,
            };
        let (path, fate) = match (!is_newer.get()).then(|| set_aside(file)).flatten() {
            Some(name) => (path, format!("it is set aside as {name}")),
            None => (None, "it is left as it is".to_owned()),
        };
        let message = format!("{}; {fate}, and the defaults apply", problem.message);
        Self { path, problem: Some(Problem { message, ..problem }), ..Self::default() }
    }

    /// Why the file was not used, and what became of it.
    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }

    /// Writes what has changed since it was opened or saved into its file, if it has one that may be written. Changes that
    /// another process has made to other keys stay.
    pub fn save(&mut self) -> Result<(), Problem> {
        let (Some(path), after) = (&self.path, to_json(&self.value)) else { return Ok(()) };
        Self::change_within(path, self.limit.unwrap_or(LIMIT), |value| {
            let mut merged = to_json(value);
            apply_changes(&self.saved, &after, &mut merged);
            *value = serde_json::from_value(merged).unwrap_or_default();
        })?;
        self.saved = after;
        Ok(())
    }

    /// Reads a file, changes it and writes it back, while other processes wait.
    pub fn change(path: &Path, change: impl FnOnce(&mut T)) -> Result<(), Problem> {
        Self::change_within(path, LIMIT, change)
    }

    /// The same for a file of up to `limit` bytes.
    pub fn change_within(path: &Path, limit: usize, change: impl FnOnce(&mut T)) -> Result<(), Problem> {
        let _turn = lock(path)?;
        write_atomically(path, Self::changed_text(path, limit, change)?)
    }

    /// What a file of up to `limit` bytes would hold after a change, for a caller that locks and writes it.
    pub fn changed_text(path: &Path, limit: usize, change: impl FnOnce(&mut T)) -> Result<String, Problem> {
        let mut stored = Self::read(Some(path.to_owned()), limit);
        if stored.path.is_none() {
            return Err(Problem::new(
                path.display(),
                "it is of a newer Pitlane or cannot be read, so it is not overwritten",
            ));
        }
        change(&mut stored.value);
        stored.version = VERSION;
        Ok(serde_json::to_string_pretty(&stored).unwrap_or_default() + "\n")
    }
}

fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// Renames a damaged file, so that it is neither lost nor read again. Returns its new name.
fn set_aside(file: &Path) -> Option<String> {
    let free = free_name(file, "damaged");
    std::fs::rename(file, &free).ok()?;
    Some(free.file_name()?.to_string_lossy().into_owned())
}

/// Makes the changes that lead from `before` to `after` in `target`, key by key.
fn apply_changes(before: &Value, after: &Value, target: &mut Value) {
    match (before, after, target) {
        (Value::Object(before), Value::Object(after), Value::Object(target)) => {
            target.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
            for (key, value) in after.iter().filter(|(key, value)| before.get(*key) != Some(value)) {
                apply_changes(before.get(key).unwrap_or(&Value::Null), value, target.entry(key).or_insert(Value::Null));
            }
        }
        (_, _, target) => *target = after.clone(),
    }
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
