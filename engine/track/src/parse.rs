//! Reads a track file, with errors that give the line, and finds the keys in it that mean nothing.

use std::path::Path;

use pitlane_files::{Problem, did_you_mean, parse_json, read_limited};
use serde::Deserialize;
use serde_json::Value;

use crate::file::{TrackFile, Unknown};
use crate::limits::{LISTS, MAX_BYTES, NEWEST, check_length};
use crate::{Branch, PlacedBody, Track};

const TOP_KEYS: [&str; 12] =
    ["version", "name", "laps", "theme", "seed", "arena", "scatter", "road", "pickups", "pads", "props", "markers"];
pub(crate) const LATER_KEYS: [&str; 5] = ["author", "needs", "closed", "branches", "bodies"];
const POINT_KEYS: [&str; 8] = ["at", "width", "bank", "walls", "gap", "surface", "tunnel", "magnetic"];

/// The types of the keys that version 2 added. Version 1 let a file have any unknown key, and so is not held to them.
#[derive(Deserialize)]
#[expect(dead_code, reason = "it is read only for its errors")]
struct Later<B> {
    author: Option<String>,
    needs: Option<Vec<String>>,
    closed: Option<bool>,
    road: Option<Vec<LaterPoint>>,
    branches: Option<Vec<B>>,
    bodies: Option<Vec<PlacedBody>>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "it is read only for its errors")]
struct LaterPoint {
    surface: Option<String>,
    tunnel: Option<bool>,
    magnetic: Option<bool>,
}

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
        json.is_ok_and(|json| version_of(&json) > Some(NEWEST.into()))
    }

    /// `file` names the source in errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let read: Self = parse_json(file, bytes, |value| {
            match version_of(value) {
                Some(0) => return Err(format!("version: expected 1 or {NEWEST}, found 0")),
                Some(version) if version > NEWEST.into() => {
                    return Err(pitlane_files::too_new(version, NEWEST));
                }
                _ => {}
            }
            LISTS.into_iter().try_for_each(|key| check_length(key, value[key].as_array().map_or(0, Vec::len)))
        })?;
        if read.version == Some(NEWEST) {
            parse_json::<Later<Branch>>(file, bytes, |_| Ok(()))?;
            // A branch's points have the same keys as the road's.
            parse_json::<Later<Later<Value>>>(file, bytes, |_| Ok(()))?;
        }
        // So that two files are equal however they spell their numbers.
        let track = Track::from(read);
        track.check_limits().map_err(|message| Problem::new(file, message))?;
        Ok(track.into_file())
    }

    /// One message for each key that means nothing to this version, since it is usually a misspelling.
    pub fn unknown_keys(&self) -> Vec<String> {
        Track::from(self.clone()).unknown_keys().into_iter().chain(self.idle_keys()).collect()
    }

    /// Names the keys of version 2 in a file that says that it is of version 1.
    pub(crate) fn idle_keys(&self) -> Option<String> {
        let on_points = POINT_KEYS[5..].iter().filter(|key| self.road.iter().any(|it| it.unknown.contains_key(**key)));
        let keys = LATER_KEYS[2..].iter().filter(|key| self.unknown.contains_key(**key)).chain(on_points);
        let keys: Vec<String> = keys.map(|key| format!("`{key}`")).collect();
        (self.is_of_version_1() && !keys.is_empty()).then(|| {
            format!("version: in version 1, {} can have no effect; write \"version\": {NEWEST}", keys.join(", "))
        })
    }
}

impl Track {
    pub(crate) fn unknown_keys(&self) -> Vec<String> {
        let mut found = Vec::new();
        note_unknown(&mut found, None, [&self.unknown], &[&TOP_KEYS[..], &LATER_KEYS].concat());
        note_unknown(&mut found, Some("road"), self.road.iter().map(|x| &x.unknown), &POINT_KEYS);
        note_unknown(&mut found, Some("branches"), self.branches.iter().map(|x| &x.unknown), &["from", "to", "road"]);
        for (index, branch) in self.branches.iter().enumerate() {
            let list = format!("branches[{index}].road");
            note_unknown(&mut found, Some(&list), branch.road.iter().map(|x| &x.unknown), &POINT_KEYS);
        }
        note_unknown(&mut found, Some("pickups"), self.pickups.iter().map(|x| &x.unknown), &["at", "kind"]);
        note_unknown(&mut found, Some("pads"), self.pads.iter().map(|x| &x.unknown), &["at", "yaw"]);
        note_unknown(&mut found, Some("props"), self.props.iter().map(|x| &x.unknown), &["shape", "size", "yaw"]);
        note_unknown(&mut found, Some("markers"), self.markers.iter().map(|x| &x.unknown), &["tag", "yaw"]);
        note_unknown(&mut found, Some("bodies"), self.bodies.iter().map(|x| &x.unknown), &["yaw", "fields"]);
        found
    }
}

fn version_of(json: &Value) -> Option<u64> {
    json["version"].as_f64().map(|version| version as u64)
}

fn note_unknown<'a>(
    found: &mut Vec<String>,
    list: Option<&str>,
    entries: impl IntoIterator<Item = &'a Unknown>,
    known: &[&str],
) {
    let mut seen = std::collections::BTreeSet::new();
    let is_read = |key: &str, value: &Value| match key {
        "surface" => value.is_string() || value.is_null(),
        _ => matches!(key, "tunnel" | "magnetic") && (value.is_boolean() || value.is_null()),
    };
    for (index, unknown) in entries.into_iter().enumerate() {
        for (key, value) in unknown.iter().filter(|(key, _)| !key.starts_with('$')) {
            let is_known = known.contains(&key.as_str());
            if !(is_known && is_read(key, value)) && seen.insert(key) {
                let place = list.map_or_else(String::new, |list| format!("{list}[{index}]: "));
                found.push(match is_known {
                    true => format!("{place}`{key}` is not as the format has it, and has no effect; with \"version\": {NEWEST}, an error says why"),
                    false => format!("{place}the key `{key}` is unknown and has no effect{}", did_you_mean(key, known)),
                });
            }
        }
    }
}
