//! Postcards: what a mod keeps in `storage.outbox` is also a file, and one from a friend goes into its `storage.inbox`.

use std::path::{Path, PathBuf};

use pitlane_files::{Problem, parse_json, read_limited, write_atomically};
use pitlane_script::Keepings;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) const ENDING: &str = "postcard";
/// In bytes: for one, and for all in a mod's inbox, which must leave room for the rest of its storage.
const LARGEST: usize = 256 << 10;
const INBOX: usize = 384 << 10;

#[derive(Deserialize, Serialize)]
pub(crate) struct Postcard {
    version: u64,
    #[serde(rename = "mod")]
    pub(crate) mod_id: String,
    pub(crate) name: String,
    data: Value,
}

pub(crate) fn is_one(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(ENDING))
}

/// Writes those that are new or have changed, to `outbox` beside the storage's file. Returns the last of them.
pub(super) fn post(before: &Keepings, after: &Keepings, storage: &Path) -> Result<Option<PathBuf>, Problem> {
    let (before, after, mut last) = (json!(before), json!(after), None);
    for (id, own) in after.as_object().into_iter().flatten() {
        let all = own["outbox"].as_object().into_iter().flatten();
        for (name, data) in all.filter(|(name, data)| before[id]["outbox"][name] != **data).take(100) {
            let plain: String =
                name.chars().map(|c| if c.is_alphanumeric() || c == '.' { c } else { '-' }).take(60).collect();
            let file = storage.with_file_name("outbox").join(format!("{id}-{plain}.{ENDING}"));
            let card = Postcard { version: 1, mod_id: id.clone(), name: name.clone(), data: data.clone() };
            write_atomically(&file, json!(card).to_string() + "\n")?;
            last = Some(file);
        }
    }
    Ok(last)
}

impl Postcard {
    pub(crate) fn open(path: &Path) -> Result<Self, Problem> {
        parse_json(&path.display().to_string(), &read_limited(path, LARGEST)?, |json| match json["version"].as_u64() {
            Some(1) if json["mod"].as_str().is_some_and(pitlane_mods::is_id) => Ok(()),
            Some(2..) => Err("it is of a newer Pitlane; update the game".into()),
            _ => Err("this is not a postcard, such as a time trial's ghost".into()),
        })
    }

    /// Puts it in its mod's inbox, in place of any of that name. When that is full, others make way.
    pub(super) fn deliver(&self, storage: &mut Keepings) -> Result<(), String> {
        let mut own = json!(storage)[&self.mod_id].as_object().cloned().unwrap_or_default();
        let mut inbox = own.get("inbox").and_then(Value::as_object).cloned().unwrap_or_default();
        let mut room = INBOX.saturating_sub(self.data.to_string().len());
        inbox.retain(|_, data| room.checked_sub(data.to_string().len()).map(|left| room = left).is_some());
        inbox.insert(self.name.clone(), self.data.clone());
        own.insert("inbox".into(), inbox.into());
        let read: Keepings = serde_json::from_value(json!({ &self.mod_id: own })).map_err(|error| error.to_string())?;
        read.get(&self.mod_id).into_iter().for_each(|data| storage.set(&self.mod_id, data));
        Ok(())
    }
}
