//! index.json. It names no file: where a zip lies follows from its mod's id and version.

use std::collections::BTreeMap;

use pitlane_files::{Problem, describe_size, parse_json};
use pitlane_mods::{API, MAX_PACKED, Manifest, Range, is_id};
use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(crate) const INDEX: &str = "index.json";
pub(crate) const MAX_INDEX: usize = 16 << 20;
const VERSION: u64 = 1;

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Index {
    version: u64,
    /// What its site calls it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) name: String,
    pub(crate) mods: BTreeMap<String, Listing>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// A mod in an index. Its words are those of its newest version.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Listing {
    pub name: String,
    pub description: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub author: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub license: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub homepage: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub patches: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tracks: Vec<String>,
    /// The newest first.
    pub versions: Vec<Release>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// One version of a mod in an index.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Release {
    pub version: Version,
    pub api: u64,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub depends: BTreeMap<String, Range>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub optional: BTreeMap<String, Range>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub conflicts: BTreeMap<String, Range>,
    /// Of its zip, in bytes.
    pub size: usize,
    pub sha256: String,
    /// Its author has withdrawn it. It is chosen no more, but a set that names it still gets it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub yanked: bool,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(ring::digest::digest(&ring::digest::SHA256, bytes))
}

/// Where a mod's page and pictures are in an index.
pub(crate) fn folder_of(id: &str) -> String {
    format!("mods/{id}")
}

pub(crate) fn zip_of(id: &str, version: &Version) -> String {
    format!("{}/{id}-{version}.zip", folder_of(id))
}

pub(crate) fn picture_of(id: &str) -> String {
    format!("{}/picture.jpg", folder_of(id))
}

/// Refuses what is no JSON at all, as a web page, in words that fit.
pub(crate) fn parse_versioned<T: serde::de::DeserializeOwned>(
    file: &str,
    bytes: &[u8],
    what: &str,
) -> Result<T, Problem> {
    if bytes.trim_ascii_start().starts_with(b"<") {
        return Err(Problem::new(file, format!("this is a web page, and not the JSON of {what}")));
    }
    parse_json(file, bytes, |json| match json["version"].as_u64() {
        Some(VERSION) if json["mods"].is_object() => Ok(()),
        Some(version) if version > VERSION => Err(pitlane_files::too_new(version, VERSION)),
        _ => Err(format!("this is not {what}, which has \"version\": {VERSION} and \"mods\"")),
    })
}

/// Whether it is the JSON of a later release.
pub(crate) fn is_newer(bytes: &[u8]) -> bool {
    parse_json::<Value>("", bytes, |_| Ok(())).is_ok_and(|json| json["version"].as_u64() > Some(VERSION))
}

impl Default for Index {
    fn default() -> Self {
        Self { version: VERSION, name: String::new(), mods: BTreeMap::new(), unknown: Map::new() }
    }
}

impl Index {
    pub(crate) fn parse(file: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let mut index: Self = parse_versioned(file, bytes, "an index of mods")?;
        for (id, listing) in &mut index.mods {
            listing.versions.sort_by(|a, b| b.version.cmp(&a.version));
            listing.versions.iter_mut().for_each(|release| release.sha256.make_ascii_lowercase());
            let fault = |release: &Release| check_zip(release.size, &release.sha256).err();
            let wrong_id = (!is_id(id)).then(|| "this is not a mod's id".to_owned());
            if let Some(cause) = wrong_id.or_else(|| listing.versions.iter().find_map(fault)) {
                return Err(Problem::new(file, format!("mods.{id}: {cause}")));
            }
        }
        Ok(index)
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

/// Whether a zip can have this size and digest.
pub(crate) fn check_zip(size: usize, sha256: &str) -> Result<(), String> {
    if size > MAX_PACKED {
        Err(format!("a size of {size} is over the limit of {}", describe_size(MAX_PACKED)))
    } else if sha256.len() != 64 || !sha256.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        Err(format!("`{sha256}` is not a SHA-256 digest"))
    } else {
        Ok(())
    }
}

impl Listing {
    /// What a new player gets: the newest that this Pitlane can run, and a pre-release only for want of any other.
    pub fn latest(&self) -> Option<&Release> {
        self.versions.iter().filter(|it| !it.yanked && it.api <= API).min_by_key(|it| !it.version.pre.is_empty())
    }

    pub(crate) fn describe(&mut self, manifest: &Manifest) {
        self.name = manifest.name.clone().unwrap_or_else(|| manifest.id.clone());
        self.description = manifest.description.clone().unwrap_or_default();
        (self.author, self.license) = (manifest.author().unwrap_or_default(), manifest.license().unwrap_or_default());
        (self.homepage, self.tags) = (manifest.homepage().unwrap_or_default().to_owned(), manifest.tags());
    }
}

impl Release {
    /// `zip` is empty for a mod that has none.
    pub(crate) fn of(manifest: &Manifest, zip: &[u8]) -> Self {
        Self {
            version: manifest.version.clone(),
            api: manifest.api(),
            depends: manifest.depends.clone(),
            optional: manifest.optional.clone(),
            conflicts: manifest.conflicts.clone(),
            size: zip.len(),
            sha256: sha256(zip),
            yanked: false,
            unknown: Map::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const FIXTURE: &[u8] = include_bytes!("../../../../tests/fixtures/indexes-v1/index/index.json");

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn a_damaged_index_is_refused_or_names_only_files_inside_itself(at in 0..FIXTURE.len(), cut in 0..9usize, new in "[ -~]{0,4}|\\.\\./") {
            let damaged = [&FIXTURE[..at], new.as_bytes(), &FIXTURE[(at + cut).min(FIXTURE.len())..]].concat();
            for (id, listing) in Index::parse("index.json", &damaged).iter().flat_map(|index| &index.mods) {
                for file in listing.versions.iter().map(|release| zip_of(id, &release.version)) {
                    prop_assert_eq!(pitlane_mods::path_in_mod("", &file), Ok(file.clone()));
                    prop_assert_eq!(file.split('/').count(), 3);
                }
            }
        }
    }
}
