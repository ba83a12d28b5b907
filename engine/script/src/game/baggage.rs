//! What a race brings with it from earlier ones: the mods' `storage` and `series`, and its place in a series.

use std::collections::BTreeMap;

use pitlane_sim::{Data, Leg};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::lua::keeping::{carried, from_json, to_json};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Baggage {
    pub storage: Keepings,
    pub series: Keepings,
    pub leg: Leg,
}

impl Baggage {
    /// For a first race.
    pub fn of(storage: Keepings) -> Self {
        Self { storage, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// A table of plain data for each mod, by its id. It is written as JSON that people can read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keepings(BTreeMap<String, Data>);

impl Keepings {
    pub fn get(&self, mod_id: &str) -> Option<&Data> {
        self.0.get(mod_id)
    }

    /// An empty table takes the mod's out.
    pub fn set(&mut self, mod_id: &str, data: &Data) {
        match carried(data) {
            Data::Table(entries) if !entries.is_empty() => _ = self.0.insert(mod_id.to_owned(), Data::Table(entries)),
            _ => _ = self.0.remove(mod_id),
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|id, _| keep(id));
    }
}

impl Serialize for Keepings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(id, data)| (id, to_json(data))))
    }
}

impl<'de> Deserialize<'de> for Keepings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = |(id, json): (String, serde_json::Value)| match from_json(&json, 0) {
            Some(data @ Data::Table(_)) => Ok((id, data)),
            _ => Err(D::Error::custom(format!("what `{id}` keeps is no table of plain data"))),
        };
        BTreeMap::deserialize(deserializer)?.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }
}
