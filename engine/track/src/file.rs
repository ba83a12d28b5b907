//! The track file as it is stored. Numbers stay `f64` and unknown keys are kept, so that a save loses nothing.

use std::path::Path;

use glam::{DVec3, Vec3};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::input::{Problem, did_you_mean, parse_json, read_limited};

pub(crate) const VERSION: u64 = 1;
pub(crate) const MAX_BYTES: usize = 16 << 20;
pub(crate) const MAX_COORDINATE: f64 = 100_000.0;
pub(crate) const MAX_POINTS: usize = 50_000;
pub(crate) const MAX_PLACED: usize = 10_000;
pub(crate) const DEFAULT_WIDTH: f64 = 16.0;
pub(crate) const WIDTHS: (f64, f64) = (4.0, 100.0);

type Unknown = Map<String, Value>;

/// A whole track file. Every key is optional.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct TrackFile {
    pub(crate) version: Option<u32>,
    pub(crate) name: Option<String>,
    #[serde(deserialize_with = "laps")]
    pub(crate) laps: Option<u32>,
    /// The size of the walled floor of a track without a road.
    #[serde(deserialize_with = "arena")]
    pub(crate) arena: Option<[f64; 2]>,
    pub(crate) scatter: Option<bool>,
    pub road: Vec<RoadPoint>,
    pub pickups: Vec<Placed>,
    pub pads: Vec<Pad>,
    pub props: Vec<Prop>,
    pub markers: Vec<Marker>,
    #[serde(flatten)]
    pub(crate) unknown: Unknown,
}

/// A point that the road passes through. `walls` and `gap` apply from here to the next point.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(expecting = "a road point such as {\"at\": [x, y, z], \"width\": 16}")]
pub struct RoadPoint {
    pub(crate) at: Point,
    #[serde(default, deserialize_with = "width")]
    pub(crate) width: Option<f64>,
    #[serde(default, deserialize_with = "bank")]
    pub(crate) bank: Option<f64>,
    pub(crate) walls: Option<bool>,
    pub(crate) gap: Option<bool>,
    #[serde(flatten)]
    pub(crate) unknown: Unknown,
}

/// A placed pickup. Without a kind it is the standard box.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(remote = "Self")]
pub struct Placed {
    pub at: Point,
    pub kind: Option<String>,
    #[serde(flatten)]
    pub(crate) unknown: Unknown,
}

/// A speed pad. Without a yaw it points along the road.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(expecting = "a pad such as {\"at\": [x, y, z]}")]
pub struct Pad {
    pub(crate) at: Point,
    #[serde(default, deserialize_with = "yaw")]
    pub(crate) yaw: Option<f64>,
    #[serde(flatten)]
    unknown: Unknown,
}

/// A solid obstacle, standing on `at`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(expecting = "a prop such as {\"at\": [x, y, z], \"shape\": \"crate\"}")]
pub struct Prop {
    pub at: Point,
    shape: Option<PropShape>,
    #[serde(default, deserialize_with = "size")]
    size: Option<[f64; 3]>,
    #[serde(default, deserialize_with = "yaw")]
    yaw: Option<f64>,
    #[serde(flatten)]
    unknown: Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PropShape {
    Crate,
    Wall,
    Ramp,
}

/// A tagged place that scripts can look up.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(expecting = "a marker such as {\"at\": [x, y, z], \"tag\": \"start\"}")]
pub struct Marker {
    pub at: Point,
    pub tag: String,
    #[serde(default, deserialize_with = "yaw")]
    pub yaw: Option<f64>,
    #[serde(flatten)]
    unknown: Unknown,
}

/// A position inside the world's bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Point(pub(crate) [f64; 3]);

impl Point {
    pub fn vec(self) -> Vec3 {
        DVec3::from(self.0).as_vec3()
    }

    /// Rounded to centimetres, which keeps a generated file readable.
    pub(crate) fn rounded(at: DVec3) -> Self {
        Self(at.to_array().map(|x| (x * 100.0).round() / 100.0 + 0.0))
    }
}

impl TryFrom<Vec<f64>> for Point {
    type Error = String;

    fn try_from(numbers: Vec<f64>) -> Result<Self, String> {
        let count = numbers.len();
        let at: [f64; 3] = numbers.try_into().map_err(|_| format!("expected 3 numbers [x, y, z], found {count}"))?;
        if at.iter().any(|x| x.abs() > MAX_COORDINATE) {
            return Err(format!("a coordinate is over the limit of {MAX_COORDINATE} m from the origin"));
        }
        Ok(Self(at))
    }
}

impl Prop {
    pub fn shape(&self) -> PropShape {
        self.shape.unwrap_or(PropShape::Crate)
    }

    /// Length along its yaw, width and height.
    pub fn size(&self) -> Vec3 {
        let default = match self.shape() {
            PropShape::Crate => [3.0, 3.0, 3.0],
            PropShape::Wall => [12.0, 1.0, 4.0],
            PropShape::Ramp => [10.0, 6.0, 2.0],
        };
        DVec3::from(self.size.unwrap_or(default)).as_vec3()
    }

    pub fn yaw(&self) -> f32 {
        self.yaw.unwrap_or(0.0) as f32
    }
}

impl TrackFile {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        Self::parse(&path.display().to_string(), &read_limited(path, MAX_BYTES)?)
    }

    /// `file` names the source in errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Problem> {
        parse_json(file, bytes, |value| {
            match value["version"].as_u64() {
                Some(0) => return Err(format!("version: expected {VERSION}, found 0")),
                Some(version) if version > VERSION => {
                    return Err(format!(
                        "version {version} is newer than this Pitlane, which reads version {VERSION}; update the game"
                    ));
                }
                _ => {}
            }
            for key in ["road", "pickups", "pads", "props", "markers"] {
                let limit = if key == "road" { MAX_POINTS } else { MAX_PLACED };
                let count = value[key].as_array().map_or(0, Vec::len);
                if count > limit {
                    return Err(format!("{key}: {count} entries are over the limit of {limit}"));
                }
            }
            Ok(())
        })
    }

    /// A flat, empty, walled floor.
    pub fn arena(size: f64) -> Self {
        Self { name: Some("Arena".into()), arena: Some([size, size]), scatter: Some(false), ..Self::default() }
    }

    /// Whether mods may scatter the pickups that the track does not place.
    pub fn scatter(&self) -> bool {
        self.scatter != Some(false)
    }

    /// One message for each key that means nothing to this version, since it is usually a misspelling.
    pub fn unknown_keys(&self) -> Vec<String> {
        let mut found = Vec::new();
        let top = ["version", "name", "laps", "arena", "scatter", "road", "pickups", "pads", "props", "markers"];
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
        fn $name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<$type>, D::Error> {
            let value = Option::<$type>::deserialize(deserializer)?;
            value.map_or(Ok(()), |value| within(&$numbers(value), $range, $unit))?;
            Ok(value)
        }
    };
}

ranged!(laps: u32, (1.0, 999.0), "laps", |n| [f64::from(n)]);
ranged!(width: f64, WIDTHS, "m", |x| [x]);
ranged!(bank: f64, (-0.8, 0.8), "radians", |x| [x]);
ranged!(yaw: f64, (-7.0, 7.0), "radians", |x| [x]);
ranged!(size: [f64; 3], (0.1, 1000.0), "m", |x| x);
ranged!(arena: [f64; 2], (30.0, 4000.0), "m", |x| x);
