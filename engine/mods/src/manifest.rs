//! mod.json: a mod's id and version, and what it needs of other mods.

use std::collections::BTreeMap;

use pitlane_files::{Problem, did_you_mean, parse_json};
use semver::Version;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::range::Range;

/// The version of the Lua API that this build offers.
pub const API: u64 = 1;
pub(super) const MAX_BYTES: usize = 64 << 10;

#[derive(Debug, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    #[serde(deserialize_with = "id")]
    pub id: String,
    pub name: Option<String>,
    pub description: Option<String>,
    #[serde(deserialize_with = "version", default = "unversioned")]
    pub version: Version,
    /// The mods that it cannot load without.
    #[serde(default)]
    pub depends: BTreeMap<String, Range>,
    /// The mods that it works with when they are there.
    #[serde(default)]
    pub optional: BTreeMap<String, Range>,
    /// The mods beside which it does not load.
    #[serde(default, deserialize_with = "conflicts")]
    pub conflicts: BTreeMap<String, Range>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

impl Manifest {
    pub(super) fn parse(file: &str, bytes: &[u8]) -> Result<Self, Problem> {
        parse_json(file, bytes, |value| {
            match value.get("api").map(|api| (api.as_f64().filter(|x| x.fract() == 0.0).map(|x| x as u64), api)) {
                None | Some((Some(1..=API), _)) => Ok(()),
                Some((Some(api @ 1..), _)) => {
                    Err(format!("api: the mod needs API {api}, and this Pitlane offers API {API}; update the game"))
                }
                Some((_, api)) => Err(format!("api: expected the number {API}, found {api}")),
            }
        })
    }

    /// Whether it names `id` as a dependency of either kind.
    pub fn may_use(&self, id: &str) -> bool {
        self.depends.contains_key(id) || self.optional.contains_key(id)
    }

    /// The version of the Lua API that it is written for.
    pub fn api(&self) -> u64 {
        self.rest.get("api").and_then(Value::as_f64).map_or(1, |api| api as u64)
    }

    /// Several are joined by commas.
    pub fn author(&self) -> Option<String> {
        Some(self.texts("author")?.join(", ")).filter(|text| !text.is_empty())
    }

    pub fn license(&self) -> Option<String> {
        Some(self.texts("license").or(self.texts("licence"))?.join(", ")).filter(|text| !text.is_empty())
    }

    pub fn homepage(&self) -> Option<&str> {
        self.rest.get("homepage")?.as_str().filter(|address| is_web_address(address))
    }

    pub fn tags(&self) -> Vec<String> {
        let tags = self.texts("tags").into_iter().flatten().flat_map(|text| text.split(','));
        tags.map(|tag| tag.trim().to_lowercase()).filter(|tag| !tag.is_empty()).collect()
    }

    /// A string, or a list of them. These keys are only for people, so a wrong one never stops a mod.
    fn texts(&self, key: &str) -> Option<Vec<&str>> {
        match self.rest.get(key)? {
            Value::Array(list) => list.iter().map(Value::as_str).collect(),
            value => Some(vec![value.as_str()?]),
        }
    }

    /// Each key that means nothing, with a message for it.
    pub fn unknown_keys(&self) -> impl Iterator<Item = (&str, String)> {
        const KEYS: &str = "id name description version api depends optional conflicts author license homepage tags";
        let complaint = |key: &str| match key {
            "homepage" if self.homepage().is_none() => {
                Some("`homepage` has no effect unless it is an address that starts with https:// or http://".into())
            }
            "author" | "license" | "licence" | "tags" if self.texts(key).is_none() => {
                Some(format!("`{key}` has no effect unless it is a string or a list of strings"))
            }
            _ if key == "licence" || key.starts_with('$') || KEYS.split(' ').any(|known| known == key) => None,
            _ => Some(format!("the key `{key}` is unknown and has no effect{}", did_you_mean(key, KEYS.split(' ')))),
        };
        self.rest.keys().filter_map(move |key| Some((&**key, complaint(key)?)))
    }
}

/// Whether it starts with `http://` or `https://`.
pub fn is_web_address(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| ["http", "https"].contains(&&*scheme.to_ascii_lowercase()))
}

/// Whether a mod may have this id.
pub fn is_id(text: &str) -> bool {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_' || c == '-';
    (1..=64).contains(&text.len()) && text.chars().all(allowed)
}

fn id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let id = String::deserialize(deserializer)?;
    if is_id(&id) {
        return Ok(id);
    }
    Err(D::Error::custom(format!("`{id}` is not an id; use up to 64 lower-case letters, digits, `_` and `-`")))
}

fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Version, D::Error> {
    let text = String::deserialize(deserializer)?;
    text.parse().map_err(|_| D::Error::custom(format!("`{text}` is not a version such as \"1.0.0\"")))
}

fn unversioned() -> Version {
    Version::new(0, 0, 0)
}

/// A list of ids, or ids with ranges as in `depends`.
fn conflicts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, Range>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a list of mod ids, or ids with version ranges")]
    enum Either {
        Ids(Vec<String>),
        Ranges(BTreeMap<String, Range>),
    }
    Ok(match Either::deserialize(deserializer)? {
        Either::Ids(ids) => ids.into_iter().map(|id| (id, Range::ANY)).collect(),
        Either::Ranges(ranges) => ranges,
    })
}
