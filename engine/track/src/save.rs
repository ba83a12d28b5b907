//! Writes a track file: keys in a stable order, one list entry a line, and atomically.

use std::io::Write;
use std::path::Path;

use serde_json::Value;

use crate::TrackFile;
use crate::input::Problem;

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

/// The old file stays whole unless the new one is written whole.
pub fn write_atomically(path: &Path, text: impl AsRef<[u8]>) -> Result<(), Problem> {
    let write = || -> std::io::Result<()> {
        // Writes through a symbolic link instead of replacing it.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.exists() && !path.is_file() {
            return std::fs::write(path, &text);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // Made like any new file, because a temporary file's permissions would keep others from reading it.
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(text.as_ref())?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| Problem::new(path.display(), format!("cannot be written: {error}")))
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
