//! An exact set of mods, as a file to send or as one of the player's named sets.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pitlane_files::{FileKind, Occupant, Problem, did_you_mean, read_limited};
use pitlane_mods::is_id;
use semver::Version;
use serde::{Deserialize, Serialize};

use super::home::{Home, Origin};
use super::stock::{Owned, Stock, release_in};
use crate::format::{MAX_INDEX, check_zip, is_newer, parse_versioned};
use crate::web::Source;

const WHAT: &str = "a set of mods";
const FILE: FileKind = FileKind::new(WHAT, |old| match Set::parse("", old) {
    Ok(_) => Occupant::Ours,
    Err(_) if is_newer(old) => Occupant::Newer,
    Err(_) => Occupant::Foreign,
});

/// Which mods a player has, in which versions and from where, and which are on.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Set {
    version: u64,
    pub(crate) mods: BTreeMap<String, Member>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Member {
    pub(crate) version: Version,
    pub(crate) enabled: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) pinned: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    /// A bundled mod has neither of these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) size: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) sha256: Option<String>,
}

impl Member {
    fn of(owned: &Owned) -> Self {
        // A folder counts as the zip that it would give.
        let zip = owned.path.as_deref().and_then(release_in);
        let (source, url) = match owned.origin.clone() {
            Some(Origin::Source(source)) => (Some(source), None),
            Some(Origin::Url(url)) => (None, Some(url)),
            None => (None, None),
        };
        let (version, (size, sha256)) = (owned.release.version.clone(), zip.map(|it| (it.size, it.sha256)).unzip());
        Self { version, enabled: owned.is_on, pinned: owned.is_pinned, source, url, size, sha256 }
    }

    pub(crate) fn origin(&self) -> Option<Origin> {
        self.source.clone().map(Origin::Source).or(self.url.clone().map(Origin::Url))
    }
}

impl Set {
    pub fn of(stock: &Stock) -> Self {
        Self { version: 1, mods: stock.mods.iter().map(|(id, owned)| (id.clone(), Member::of(owned))).collect() }
    }

    pub fn open(path: &Path) -> Result<Self, Problem> {
        Self::parse(&path.display().to_string(), &read_limited(path, MAX_INDEX)?)
    }

    fn parse(file: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let mut set: Self = parse_versioned(file, bytes, WHAT)?;
        for (id, member) in &mut set.mods {
            let fault = match (member.size, &mut member.sha256) {
                _ if !is_id(id) => Err("this is not a mod's id".to_owned()),
                (Some(size), Some(sha256)) => check_zip(size, sha256).map(|()| sha256.make_ascii_lowercase()),
                (None, None) if member.source.is_none() && member.url.is_none() => Ok(()),
                _ => Err("a mod that is not bundled needs both `size` and `sha256`".to_owned()),
            };
            fault.map_err(|cause| Problem::new(file, format!("mods.{id}: {cause}")))?;
            member.source = member.source.take().map(|source| Source::parse(&source.to_string()).unwrap_or(source));
        }
        Ok(set)
    }

    /// It replaces only another set.
    pub fn save(&self, path: &Path) -> Result<(), Problem> {
        FILE.write(path, serde_json::to_string_pretty(self).unwrap_or_default() + "\n").map(drop)
    }

    /// The ids of the mods that are on.
    pub fn enabled(&self) -> impl Iterator<Item = &str> {
        self.mods.iter().filter(|(_, member)| member.enabled).map(|(id, _)| id.as_str())
    }

    /// The ids of the mods that came as files, which nobody else can fetch.
    pub fn local(&self) -> impl Iterator<Item = &str> {
        let local = self.mods.iter().filter(|(_, member)| member.sha256.is_some() && member.origin().is_none());
        local.map(|(id, _)| id.as_str())
    }

    /// Whether just its mods are on, in its versions.
    pub fn is_in_use(&self, stock: &Stock) -> bool {
        let own = self.mods.iter().filter(|(_, member)| member.enabled).map(|(id, member)| (id, &member.version));
        own.eq(stock.mods.iter().filter(|(_, owned)| owned.is_on).map(|(id, owned)| (id, &owned.release.version)))
    }
}

impl Home {
    /// The names of the player's sets.
    pub fn sets(&self) -> Vec<String> {
        let files = self.path("sets").read_dir().into_iter().flatten().flatten();
        let name = |file: std::fs::DirEntry| Some(file.file_name().to_str()?.strip_suffix(".json")?.to_owned());
        let mut names: Vec<String> = files.filter_map(name).collect();
        names.sort();
        names
    }

    fn set_file(&self, name: &str) -> Result<PathBuf, String> {
        let is_allowed = |c: char| c.is_alphanumeric() || " -_'+&()".contains(c);
        match name.trim() {
            name if (1..=40).contains(&name.chars().count()) && name.chars().all(is_allowed) => {
                Ok(self.path("sets").join(format!("{name}.json")))
            }
            name => Err(format!("`{name}` cannot name a set; use up to 40 letters, digits, spaces and dashes")),
        }
    }

    fn existing_set(&self, name: &str) -> Result<PathBuf, String> {
        let file = Some(self.set_file(name)?).filter(|file| file.exists());
        file.ok_or_else(|| format!("there is no set `{name}`{}", did_you_mean(name, self.sets())))
    }

    pub fn named_set(&self, name: &str) -> Result<Set, String> {
        Set::open(&self.existing_set(name)?).map_err(|problem| problem.to_string())
    }

    /// Keeps the mods as they are now under a name.
    pub fn save_set(&self, name: &str) -> Result<(), String> {
        Set::of(&self.stock()).save(&self.set_file(name)?).map_err(|problem| problem.to_string())
    }

    pub fn remove_set(&self, name: &str) -> Result<(), String> {
        let file = self.existing_set(name)?;
        std::fs::remove_file(&file).map_err(|error| format!("{}: cannot be removed: {error}", file.display()))
    }
}
