//! The track file as it is stored. Numbers stay `f64` and unknown keys are kept, so that a save loses nothing.

use glam::{DVec3, Vec3};
use schemars::JsonSchema;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::limits::{LISTS, MAX_COORDINATE, MAX_PLACED, MAX_POINTS, NEWEST, VERSION, check_length, range};
use crate::numbers::{arena, check_bank, laps, size, whole, width, yaw};

pub(crate) type Unknown = Map<String, Value>;

/// The keys of version 1. `Track` has the later ones too.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct TrackFile {
    /// The version of the format.
    #[serde(deserialize_with = "whole")]
    #[schemars(range(min = 1, max = NEWEST))]
    pub version: Option<u32>,
    pub name: Option<String>,
    #[serde(deserialize_with = "laps")]
    #[schemars(range(min = range::LAPS.0, max = range::LAPS.1))]
    pub laps: Option<u32>,
    /// The sky and the scenery: the id of a theme, such as "my-mod:moon". A bare name, such as "islands", is the stock game's.
    pub theme: Option<String>,
    /// Decides where the hills and the scenery stand.
    #[serde(deserialize_with = "whole")]
    pub seed: Option<u32>,
    /// The size of the walled floor of a track without a road.
    #[serde(deserialize_with = "arena")]
    #[schemars(inner(range(min = range::ARENA.0, max = range::ARENA.1)))]
    pub arena: Option<[f64; 2]>,
    /// False stops mods from scattering pickups that the track does not place.
    pub scatter: Option<bool>,
    /// The points of a spline, driven in order. The first is the start line.
    #[schemars(length(max = MAX_POINTS))]
    pub road: Vec<RoadPoint>,
    #[schemars(with = "Vec<PlacedForms>", length(max = MAX_PLACED))]
    pub pickups: Vec<Placed>,
    #[schemars(length(max = MAX_PLACED))]
    pub pads: Vec<Pad>,
    #[schemars(length(max = MAX_PLACED))]
    pub props: Vec<Prop>,
    #[schemars(length(max = MAX_PLACED))]
    pub markers: Vec<Marker>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// A point that the road passes through. `walls` and `gap` apply from here to the next point.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(transform = describe_later_keys)]
pub struct RoadPoint {
    pub at: Point,
    #[serde(default, deserialize_with = "width")]
    #[schemars(range(min = range::WIDTH.0, max = range::WIDTH.1))]
    pub width: Option<f64>,
    /// Positive raises the right edge.
    pub bank: Option<f64>,
    pub walls: Option<bool>,
    pub gap: Option<bool>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

fn describe_later_keys(schema: &mut schemars::Schema) {
    let later = [
        ("surface", "string", "The id of a surface, such as \"base:ice\", from here to the next point."),
        ("tunnel", "boolean", "A tunnel through the land, from here to the next point."),
        ("magnetic", "boolean", "Bikes hold to the road at any angle, from here to the next point."),
    ];
    if let Some(Value::Object(keys)) = schema.get_mut("properties") {
        keys.extend(
            later.map(|(key, kind, text)| (key.to_owned(), json!({"description": text, "type": [kind, "null"]}))),
        );
    }
    schema.insert("if".into(), json!({"properties": {"magnetic": {"const": true}}, "required": ["magnetic"]}));
    schema.insert("else".into(), json!({"properties": {"bank": {"minimum": range::BANK.0, "maximum": range::BANK.1}}}));
}

impl Serialize for RoadPoint {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for RoadPoint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Checked;
        impl<'de> Visitor<'de> for Checked {
            type Value = RoadPoint;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a road point such as {\"at\": [x, y, z], \"width\": 16}")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<RoadPoint, A::Error> {
                let point = RoadPoint::deserialize(de::value::MapAccessDeserializer::new(map))?;
                let is_magnetic = point.unknown.get("magnetic") == Some(&Value::Bool(true));
                check_bank(point.bank, is_magnetic)
                    .map_err(|error: A::Error| de::Error::custom(format!("bank: {error}")))?;
                Ok(point)
            }
        }
        deserializer.deserialize_map(Checked)
    }
}

/// A placed pickup. Without a kind it is the standard box.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(remote = "Self")]
pub struct Placed {
    pub at: Point,
    /// The id of a mod's pickup, such as "pods:repair".
    pub kind: Option<String>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// A pickup: the position of a standard box, or an object.
#[derive(schemars::JsonSchema)]
#[schemars(untagged, rename = "Pickup")]
#[expect(dead_code, reason = "it only describes the two forms to the schema")]
enum PlacedForms {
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

/// A speed pad. Without a yaw it points along the road.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(expecting = "a pad such as {\"at\": [x, y, z]}")]
pub struct Pad {
    pub at: Point,
    #[serde(default, deserialize_with = "yaw")]
    #[schemars(range(min = range::YAW.0, max = range::YAW.1))]
    pub yaw: Option<f64>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// A solid obstacle, standing on `at`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(expecting = "a prop such as {\"at\": [x, y, z], \"shape\": \"crate\"}")]
pub struct Prop {
    pub at: Point,
    pub shape: Option<PropShape>,
    /// Length along its yaw, width and height.
    #[serde(default, deserialize_with = "size")]
    #[schemars(inner(range(min = range::SIZE.0, max = range::SIZE.1)))]
    pub size: Option<[f64; 3]>,
    #[serde(default, deserialize_with = "yaw")]
    #[schemars(range(min = range::YAW.0, max = range::YAW.1))]
    pub yaw: Option<f64>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PropShape {
    Crate,
    Wall,
    Ramp,
}

/// A tagged place that scripts can look up.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(expecting = "a marker such as {\"at\": [x, y, z], \"tag\": \"start\"}")]
pub struct Marker {
    pub at: Point,
    pub tag: String,
    #[serde(default, deserialize_with = "yaw")]
    #[schemars(range(min = range::YAW.0, max = range::YAW.1))]
    pub yaw: Option<f64>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// A position: x, y and z, within 100 km of the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "Vec<f64>")]
#[schemars(with = "[f64; 3]")]
pub struct Point(pub [f64; 3]);

impl Point {
    pub fn vec(self) -> Vec3 {
        DVec3::from(self.0).as_vec3()
    }

    /// Rounded to centimetres, which keeps a file readable, and kept within bounds.
    pub fn rounded(at: impl Into<DVec3>) -> Self {
        Self(at.into().to_array().map(|x| (x.clamp(-MAX_COORDINATE, MAX_COORDINATE) * 100.0).round() / 100.0 + 0.0))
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

impl RoadPoint {
    pub const DEFAULT_WIDTH: f64 = 16.0;

    pub fn width(&self) -> f64 {
        self.width.unwrap_or(Self::DEFAULT_WIDTH)
    }
}

impl TrackFile {
    /// A flat, empty, walled floor.
    pub fn arena(size: f64) -> Self {
        Self { name: Some("Arena".into()), arena: Some([size, size]), scatter: Some(false), ..Self::default() }
    }

    /// Whether mods may scatter the pickups that the track does not place.
    pub fn scatter(&self) -> bool {
        self.scatter != Some(false)
    }

    /// A loop that can be raced as it is, to start a design from.
    pub fn starter() -> Self {
        let corners = [
            (0, -50),
            (70, -50),
            (115, -25),
            (115, 25),
            (70, 50),
            (0, 50),
            (-70, 50),
            (-115, 25),
            (-115, -25),
            (-70, -50),
        ];
        let point = |(x, y): (i32, i32)| RoadPoint {
            at: Point([x.into(), y.into(), 0.0]),
            width: Some(18.0),
            ..RoadPoint::default()
        };
        Self {
            version: Some(VERSION),
            name: Some("New track".into()),
            laps: Some(3),
            road: corners.map(point).into(),
            ..Self::default()
        }
    }

    /// Refuses lists that are too long to be opened again.
    pub fn check_limits(&self) -> Result<(), String> {
        let lengths = [self.road.len(), self.pickups.len(), self.pads.len(), self.props.len(), self.markers.len()];
        LISTS.into_iter().zip(lengths).try_for_each(|(key, length)| check_length(key, length))
    }
}
