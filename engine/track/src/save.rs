//! Writes a track file, with its keys in a stable order and one list entry a line, so that changes make small diffs.

use std::path::{Path, PathBuf};

use pitlane_files::{FileKind, Occupant, Problem, decode};
use serde_json::Value;

use crate::TrackFile;
use crate::limits::LISTS;
use crate::parse::LATER_KEYS;

impl TrackFile {
    pub fn to_json(&self) -> String {
        let mut map = self.to_map();
        let is_unknown = |key: &str| self.unknown.contains_key(key) && !LATER_KEYS.contains(&key);
        map.retain(|key, value| is_unknown(key) || !(value.is_null() || value.as_array().is_some_and(Vec::is_empty)));
        let lines: Vec<String> = map
            .iter()
            .map(|(key, value)| {
                let text = match value {
                    _ if is_unknown(key) => value.to_string(),
                    Value::Array(items) if LISTS.contains(&key.as_str()) => {
                        let items: Vec<String> = items.iter().map(|item| format!("    {}", inline(item))).collect();
                        format!("[\n{}\n  ]", items.join(",\n"))
                    }
                    _ => inline(value),
                };
                format!("  {}: {text}", Value::from(key.as_str()))
            })
            .collect();
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }

    /// With every key of the format, in the order that they are written.
    pub(crate) fn to_map(&self) -> serde_json::Map<String, Value> {
        let Ok(Value::Object(mut map)) = serde_json::to_value(self) else {
            unreachable!("a track serialises to an object")
        };
        for (key, after) in LATER_KEYS.into_iter().zip(["name", "author", "laps", "road", "markers"]) {
            let absent = if key.ends_with('s') { Value::Array(Vec::new()) } else { Value::Null };
            let value = map.shift_remove(key).unwrap_or(absent);
            let index = map.keys().position(|it| it == after).map_or(0, |index| index + 1);
            map.shift_insert(index, key.to_owned(), value);
        }
        map
    }

    /// Writes it over an earlier copy of itself. See `save_text`.
    pub fn save(&self, path: &Path) -> Result<(), Problem> {
        Self::save_text(path, self.to_json().as_bytes()).map(drop)
    }

    /// Writes a track's text where the user means to replace a track. One of a newer version stays, and so does a file of
    /// another kind. A damaged track is kept under another name, which is returned.
    pub fn save_text(path: &Path, text: &[u8]) -> Result<Option<PathBuf>, Problem> {
        FileKind::new("a track", examine).write(path, text)
    }

    /// Writes it as a track that is new. Any track that is in the way is kept under another name, which is returned.
    pub fn save_as_new(&self, path: &Path) -> Result<Option<PathBuf>, Problem> {
        let examine =
            |old: &[u8]| Some(examine(old)).filter(|found| *found != Occupant::Ours).unwrap_or(Occupant::Work);
        FileKind::new("a track", examine).write(path, self.to_json())
    }
}

fn examine(old: &[u8]) -> Occupant {
    let (text, parsed) = (decode(old), TrackFile::parse("", old));
    // Every key of a track is optional, so any JSON object would pass for one.
    let has_its_keys = LISTS[..5].iter().chain(&["arena", "laps"]).any(|key| text.contains(&format!("\"{key}\"")));
    match parsed {
        _ if TrackFile::is_newer(old) => Occupant::Newer,
        Ok(file) if file.unknown.is_empty() || !file.road.is_empty() || file.arena.is_some() => Occupant::Ours,
        _ if has_its_keys && text.trim_start().starts_with(['{', '/']) => Occupant::Work,
        _ => Occupant::Foreign,
    }
}

/// On one line, except for a branch's points.
pub(crate) fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(map) => {
            let set = map.iter().filter(|(_, value)| !value.is_null());
            let text = |key: &str, value: &Value| match value.as_array() {
                Some(points) if key == "road" && !points.is_empty() => {
                    format!("[\n      {}\n    ]", points.iter().map(inline).collect::<Vec<_>>().join(",\n      "))
                }
                _ => inline(value),
            };
            let pairs: Vec<_> =
                set.map(|(key, value)| format!("{}: {}", Value::from(&**key), text(key, value))).collect();
            format!("{{{}}}", pairs.join(", "))
        }
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        other => other.to_string(),
    }
}
