//! A whole track of version 2. `TrackFile` has a field for each key of version 1 and carries the later ones among its unknown
//! keys; here they have types.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, DerefMut};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::field::FieldValue;
use crate::file::{Point, RoadPoint, TrackFile, Unknown};
use crate::limits::{MAX_BRANCHES, MAX_PLACED, MAX_POINTS, NEWEST, VERSION, check_length, range};
use crate::numbers::{index, yaw};

/// A Pitlane track. Units are metres and radians, and Z is up. Every key is optional.
#[derive(Clone, Debug, Default, PartialEq, JsonSchema)]
#[schemars(default, rename = "TrackFile")]
#[non_exhaustive]
pub struct Track {
    #[schemars(flatten)]
    file: TrackFile,
    pub author: Option<String>,
    /// The ids of the mods whose pickups, bodies, surfaces or theme it uses.
    pub needs: Vec<String>,
    /// False makes it a stage, which is raced once from the first point to the last.
    pub closed: Option<bool>,
    #[schemars(length(max = MAX_BRANCHES))]
    pub branches: Vec<Branch>,
    #[schemars(length(max = MAX_PLACED))]
    pub bodies: Vec<PlacedBody>,
}

/// Another way between two points of the road.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(expecting = "a branch such as {\"from\": 3, \"to\": 6, \"road\": [{\"at\": [x, y, z]}]}")]
#[non_exhaustive]
pub struct Branch {
    /// The index of the point where it leaves the road, from 0.
    #[serde(deserialize_with = "index")]
    pub from: usize,
    /// The index of the later point where it joins the road again. On a circuit, 0 is the finish line.
    #[serde(deserialize_with = "index")]
    pub to: usize,
    /// The points that it passes through on the way.
    #[serde(default)]
    pub road: Vec<RoadPoint>,
    #[serde(flatten)]
    pub(crate) unknown: Unknown,
}

/// A body that a mod defines with `fields`: scenery, a hazard or a trigger.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(expecting = "a body such as {\"kind\": \"mod:name\", \"at\": [x, y, z]}")]
#[non_exhaustive]
pub struct PlacedBody {
    /// Its id, such as "hazards:hammer".
    pub kind: String,
    pub at: Point,
    /// Without one it faces along the road.
    #[serde(default, deserialize_with = "yaw")]
    #[schemars(range(min = range::YAW.0, max = range::YAW.1))]
    pub yaw: Option<f64>,
    /// The values that differ from its definition's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: BTreeMap<String, FieldValue>,
    #[serde(flatten)]
    pub(crate) unknown: Unknown,
}

impl Branch {
    pub fn new(from: usize, to: usize, road: Vec<RoadPoint>) -> Self {
        Self { from, to, road, unknown: Unknown::new() }
    }
}

impl PlacedBody {
    pub fn new(kind: &str, at: Point) -> Self {
        Self { kind: kind.to_owned(), at, ..Self::default() }
    }
}

impl Deref for Track {
    type Target = TrackFile;

    /// Without the keys that `Track` has fields for; `TrackFile::from` gives the whole.
    fn deref(&self) -> &TrackFile {
        &self.file
    }
}

impl DerefMut for Track {
    fn deref_mut(&mut self) -> &mut TrackFile {
        &mut self.file
    }
}

/// A key of the wrong type, which only a file of version 1 can have, stays among the unknown ones.
impl From<TrackFile> for Track {
    fn from(mut file: TrackFile) -> Self {
        fn take<T: DeserializeOwned + Default>(file: &mut TrackFile, key: &str) -> T {
            let value = file.unknown.get(key).and_then(|value| Option::<T>::deserialize(value).ok());
            let value = value.inspect(|_| _ = file.unknown.shift_remove(key));
            value.flatten().unwrap_or_default()
        }
        Self {
            author: take(&mut file, "author"),
            needs: take(&mut file, "needs"),
            closed: take(&mut file, "closed"),
            branches: take(&mut file, "branches"),
            bodies: take(&mut file, "bodies"),
            file,
        }
    }
}

/// Its version is the first that has every key that it uses.
impl From<Track> for TrackFile {
    fn from(mut track: Track) -> Self {
        track.version = if track.is_plain() { track.version.map(|_| VERSION) } else { Some(NEWEST) };
        track.into_file()
    }
}

impl Track {
    pub(crate) fn into_file(self) -> TrackFile {
        let Self { mut file, author, needs, closed, branches, bodies } = self;
        let keys = [
            ("author", serde_json::to_value(author)),
            ("needs", serde_json::to_value(needs)),
            ("closed", serde_json::to_value(closed)),
            ("branches", serde_json::to_value(branches)),
            ("bodies", serde_json::to_value(bodies)),
        ];
        for (key, value) in keys {
            let value = value.expect("a track is plain data");
            if !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()) {
                file.unknown.insert(key.to_owned(), value);
            }
        }
        file
    }

    pub fn is_stage(&self) -> bool {
        self.closed == Some(false)
    }

    /// Whether version 1 has every key that it uses.
    pub fn is_plain(&self) -> bool {
        let has_own_theme = self.theme.as_ref().is_some_and(|theme| theme.contains(':'));
        let has_more = |point: &RoadPoint| point.surface().is_some() || point.is_tunnel() || point.is_magnetic();
        !(has_own_theme || self.is_stage() || self.author.is_some() || self.road.iter().any(has_more))
            && (self.needs.is_empty() && self.branches.is_empty() && self.bodies.is_empty())
    }

    /// The road's points, and then each branch's.
    pub fn points(&self) -> impl Iterator<Item = &RoadPoint> {
        self.road.iter().chain(self.branches.iter().flat_map(|branch| &branch.road))
    }

    /// The mods, other than the stock game, whose ids it mentions.
    pub fn mods_used(&self) -> BTreeSet<&str> {
        let ids = (self.theme.as_deref().into_iter())
            .chain(self.points().filter_map(RoadPoint::surface))
            .chain(self.pickups.iter().filter_map(|placed| placed.kind.as_deref()))
            .chain(self.bodies.iter().map(|body| body.kind.as_str()));
        ids.filter_map(|id| Some(id.split_once(':')?.0)).filter(|id| *id != "base").collect()
    }

    /// Makes `needs` true. A track that could otherwise be of version 1 gets none.
    pub fn update_needs(&mut self) {
        self.needs.clear();
        if !self.is_plain() {
            self.needs = self.mods_used().into_iter().map(str::to_owned).collect();
        }
    }

    /// Refuses lists that are too long to be opened again.
    pub fn check_limits(&self) -> Result<(), String> {
        self.file.check_limits()?;
        check_length("branches", self.branches.len())?;
        check_length("bodies", self.bodies.len())?;
        match self.points().count() {
            count if count > MAX_POINTS => {
                Err(format!("branches: {count} points in all are over the limit of {MAX_POINTS}"))
            }
            _ => Ok(()),
        }
    }

    pub fn to_json(&self) -> String {
        TrackFile::from(self.clone()).to_json()
    }

    /// See `TrackFile::to_json_like`.
    pub fn to_json_like(&self, original: &[u8]) -> Vec<u8> {
        match TrackFile::parse("", original).map(Self::from) {
            Ok(old) if old == *self => original.to_vec(),
            _ => TrackFile::from(self.clone()).to_json_like(original),
        }
    }
}

impl TrackFile {
    /// A file that says that it is of version 1 is raced as that version raced it, whatever keys it has.
    pub(crate) fn is_of_version_1(&self) -> bool {
        self.version == Some(VERSION)
    }

    /// A key of version 2, if it is there and of the right type.
    pub(crate) fn later<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.unknown.get(key).filter(|_| !self.is_of_version_1())?).ok()
    }

    pub fn placed_bodies(&self) -> Vec<PlacedBody> {
        self.later("bodies").unwrap_or_default()
    }

    /// The JSON Schema of the format.
    pub fn schema() -> String {
        format!("{:#}\n", schemars::schema_for!(Track).to_value())
    }
}

/// The keys of version 2. Each applies from this point to the next.
impl RoadPoint {
    /// The id of a surface. A bare name is the stock game's.
    pub fn surface(&self) -> Option<&str> {
        self.unknown.get("surface")?.as_str()
    }

    pub fn is_tunnel(&self) -> bool {
        self.unknown.get("tunnel") == Some(&Value::Bool(true))
    }

    pub fn is_magnetic(&self) -> bool {
        self.unknown.get("magnetic") == Some(&Value::Bool(true))
    }

    pub fn set_surface(&mut self, id: Option<&str>) {
        self.set("surface", id.map(Value::from));
    }

    pub fn set_tunnel(&mut self, is_tunnel: bool) {
        self.set("tunnel", is_tunnel.then_some(Value::Bool(true)));
    }

    /// A point that stops being magnetic keeps as much of its bank as it may.
    pub fn set_magnetic(&mut self, is_magnetic: bool) {
        self.set("magnetic", is_magnetic.then_some(Value::Bool(true)));
        if !is_magnetic {
            self.bank = self.bank.map(|bank| bank.clamp(range::BANK.0, range::BANK.1));
        }
    }

    fn set(&mut self, key: &str, value: Option<Value>) {
        match value {
            Some(value) => self.unknown.insert(key.to_owned(), value),
            None => self.unknown.shift_remove(key),
        };
    }
}
