//! Reads a track file, with errors that give the line.

use std::path::Path;

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use crate::file::{MAX_BYTES, MAX_PLACED, MAX_POINTS, Placed, Point, TrackFile, Unknown, VERSION, range};
use crate::input::{Problem, did_you_mean, parse_json, read_limited};

pub(crate) const LISTS: [&str; 5] = ["road", "pickups", "pads", "props", "markers"];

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

pub(crate) fn check_length(key: &str, length: usize) -> Result<(), String> {
    let limit = if key == "road" { MAX_POINTS } else { MAX_PLACED };
    if length > limit { Err(format!("{key}: {length} entries are over the limit of {limit}")) } else { Ok(()) }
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

/// A pickup: the position of a standard box, or an object.
#[derive(schemars::JsonSchema)]
#[schemars(untagged, rename = "Pickup")]
#[expect(dead_code, reason = "it only describes the two forms to the schema")]
pub(crate) enum PlacedForms {
    Bare(Point),
    Full(Placed),
}

impl Serialize for Placed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.kind.is_none() && self.unknown.is_empty() {
            self.at.serialize(serializer)
        } else {
            Self::serialize(self, serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Placed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Placed;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("[x, y, z] or {\"at\": [x, y, z], \"kind\": \"mod:name\"}")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Placed, A::Error> {
                let at = Point::deserialize(de::value::SeqAccessDeserializer::new(seq))?;
                Ok(Placed { at, ..Placed::default() })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Placed, A::Error> {
                Placed::deserialize(de::value::MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_any(Either)
    }
}

fn within<E: de::Error>(numbers: &[f64], (low, high): (f64, f64), unit: &str) -> Result<(), E> {
    match numbers.iter().find(|x| !(low..=high).contains(*x)) {
        Some(x) => Err(E::custom(format!("expected {low} to {high} {unit}, found {x}"))),
        None => Ok(()),
    }
}

/// Declares a `deserialize_with` function, so that a number out of range is reported with its line.
macro_rules! ranged {
    ($name:ident: $type:ty, $range:expr, $unit:literal, $numbers:expr) => {
        pub(crate) fn $name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<$type>, D::Error> {
            let value = Option::<$type>::deserialize(deserializer)?;
            value.map_or(Ok(()), |value| within(&$numbers(value), $range, $unit))?;
            Ok(value)
        }
    };
}

ranged!(width: f64, range::WIDTH, "m", |x| [x]);
ranged!(bank: f64, range::BANK, "radians", |x| [x]);
ranged!(yaw: f64, range::YAW, "radians", |x| [x]);
ranged!(size: [f64; 3], range::SIZE, "m", |x| x);
ranged!(arena: [f64; 2], range::ARENA, "m", |x| x);

/// A whole number, which many programs write as `3.0`.
pub(crate) fn whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    match Option::<f64>::deserialize(deserializer)? {
        Some(x) if f64::from(x as u32) != x => Err(de::Error::custom(format!("expected a whole number, found {x}"))),
        number => Ok(number.map(|x| x as u32)),
    }
}

pub(crate) fn laps<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    let laps = whole(deserializer)?;
    within(laps.map(f64::from).as_slice(), range::LAPS, "laps").map(|()| laps)
}
