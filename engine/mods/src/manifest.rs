//! mod.json: a mod's id and version, and what it needs of other mods.

use std::collections::BTreeMap;

use pitlane_files::{Problem, did_you_mean, parse_json};
use semver::{Version, VersionReq};
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};

/// The version of the Lua API that this build offers.
const API: u64 = 1;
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
    #[serde(default, deserialize_with = "conflicts")]
    pub(crate) conflicts: BTreeMap<String, Range>,
    #[serde(flatten)]
    rest: BTreeMap<String, IgnoredAny>,
}

/// The versions of another mod that will do, such as "^1".
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub struct Range(pub(crate) VersionReq);

impl TryFrom<String> for Range {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| format!("`{text}` is not a version range such as \"^1\" or \">=1.2\""))
    }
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

    /// Each key that means nothing, with a message for it.
    pub fn unknown_keys(&self) -> impl Iterator<Item = (&str, String)> {
        const KEYS: [&str; 8] = ["id", "name", "description", "version", "api", "depends", "optional", "conflicts"];
        let unknown = self.rest.keys().filter(|key| !KEYS.contains(&key.as_str()) && !key.starts_with('$'));
        unknown.map(|key| (&**key, format!("the key `{key}` is unknown and has no effect{}", did_you_mean(key, KEYS))))
    }
}

fn id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let id = String::deserialize(deserializer)?;
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_' || c == '-';
    if (1..=64).contains(&id.len()) && id.chars().all(allowed) {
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
        Either::Ids(ids) => ids.into_iter().map(|id| (id, Range(VersionReq::STAR))).collect(),
        Either::Ranges(ranges) => ranges,
    })
}
