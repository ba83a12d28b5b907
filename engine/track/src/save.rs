//! Writes a track file, with its keys in a stable order and one list entry a line, so that changes make small diffs.

use std::path::Path;

use pitlane_files::{Problem, write_atomically};
use serde_json::Value;

use crate::TrackFile;

impl TrackFile {
    pub fn to_json(&self) -> String {
        let mut map = self.to_map();
        map.retain(|key, value| {
            self.unknown.contains_key(key) || !(value.is_null() || value.as_array().is_some_and(Vec::is_empty))
        });
        let lines: Vec<String> = map
            .iter()
            .map(|(key, value)| {
                let text = match value {
                    _ if self.unknown.contains_key(key) => value.to_string(),
                    Value::Array(items) if key != "arena" => {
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

    pub(crate) fn to_map(&self) -> serde_json::Map<String, Value> {
        let Ok(Value::Object(map)) = serde_json::to_value(self) else {
            unreachable!("a track serialises to an object")
        };
        map
    }

    pub fn save(&self, path: &Path) -> Result<(), Problem> {
        write_atomically(path, self.to_json())
    }
}

pub(crate) fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(map) => {
            let set = map.iter().filter(|(_, value)| !value.is_null());
            let pairs: Vec<_> = set.map(|(key, value)| format!("{}: {}", Value::from(&**key), inline(value))).collect();
            format!("{{{}}}", pairs.join(", "))
        }
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        other => other.to_string(),
    }
}
