//! Reads a track file, with errors that give the line, and finds the keys in it that mean nothing.

use std::path::Path;

use pitlane_files::{Problem, did_you_mean, parse_json, read_limited};

use crate::file::{TrackFile, Unknown};
use crate::limits::{LISTS, MAX_BYTES, VERSION, check_length};

impl TrackFile {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        Self::parse(&path.display().to_string(), &Self::read(path)?)
    }

    /// The bytes of a track file, unless it is over the limit.
    pub fn read(path: &Path) -> Result<Vec<u8>, Problem> {
        read_limited(path, MAX_BYTES)
    }

    /// Whether these bytes are a track of a later version of the format.
    pub fn is_newer(bytes: &[u8]) -> bool {
        let json = parse_json::<serde_json::Value>("", bytes, |_| Ok(()));
        json.is_ok_and(|json| version_of(&json) > Some(VERSION.into()))
    }

    /// `file` names the source in errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Problem> {
        parse_json(file, bytes, |value| {
            match version_of(value) {
                Some(0) => return Err(format!("version: expected {VERSION}, found 0")),
                Some(version) if version > VERSION.into() => {
                    return Err(format!(
                        "version {version} is newer than this Pitlane, which reads version {VERSION}; update the game"
                    ));
                }
                _ => {}
            }
            LISTS.into_iter().try_for_each(|key| check_length(key, value[key].as_array().map_or(0, Vec::len)))
        })
    }

    /// One message for each key that means nothing to this version, since it is usually a misspelling.
    pub fn unknown_keys(&self) -> Vec<String> {
        let mut found = Vec::new();
        let top = [
            "version", "name", "laps", "theme", "seed", "arena", "scatter", "road", "pickups", "pads", "props",
            "markers",
        ];
        note_unknown(&mut found, None, [&self.unknown], &top);
        let road = ["at", "width", "bank", "walls", "gap"];
        note_unknown(&mut found, Some("road"), self.road.iter().map(|x| &x.unknown), &road);
        note_unknown(&mut found, Some("pickups"), self.pickups.iter().map(|x| &x.unknown), &["at", "kind"]);
        note_unknown(&mut found, Some("pads"), self.pads.iter().map(|x| &x.unknown), &["at", "yaw"]);
        note_unknown(&mut found, Some("props"), self.props.iter().map(|x| &x.unknown), &["shape", "size", "yaw"]);
        note_unknown(&mut found, Some("markers"), self.markers.iter().map(|x| &x.unknown), &["tag", "yaw"]);
        found
    }
}

fn version_of(json: &serde_json::Value) -> Option<u64> {
    json["version"].as_f64().map(|version| version as u64)
}

fn note_unknown<'a>(
    found: &mut Vec<String>,
    list: Option<&str>,
    entries: impl IntoIterator<Item = &'a Unknown>,
    known: &[&str],
) {
    let mut seen = std::collections::BTreeSet::new();
    for (index, unknown) in entries.into_iter().enumerate() {
        for key in unknown.keys().filter(|key| !key.starts_with('$') && seen.insert(*key)) {
            let place = list.map_or_else(String::new, |list| format!("{list}[{index}]: "));
            found.push(format!("{place}the key `{key}` is unknown and has no effect{}", did_you_mean(key, known)));
        }
    }
}
