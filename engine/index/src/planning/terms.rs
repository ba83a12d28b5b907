//! What a player can wish for, and the plan that answers it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pitlane_mods::{Mod, Range, is_id};
use semver::Version;

use crate::format::Release;
use crate::market::{Origin, Owned, Set};
use crate::web::Source;

/// What a player wants of their mods.
#[derive(Clone)]
#[non_exhaustive]
pub enum Wish {
    /// The newest versions of these that fit, with what they need. Only with `from` does a mod change its source.
    Install {
        mods: Vec<(String, Range)>,
        from: Option<Source>,
    },
    /// These very zips, with what they need.
    Zips(Vec<Given>),
    /// These very zips, whatever they need.
    BareZips(Vec<Given>),
    /// Of these mods, or with none of all.
    Update(Vec<String>),
    /// The version that a mod had before.
    Rollback(String),
    Set(Set),
}

impl Wish {
    /// Reads `ID` or `ID@RANGE`. A bare version means that very one.
    pub fn parse_request(text: &str) -> Result<(String, Range), String> {
        let (id, range) = text.split_once('@').unwrap_or((text, "*"));
        let (id, exact) = (id.to_lowercase(), range.parse::<Version>().map(|version| format!("={version}")));
        match is_id(&id) {
            true => Ok((id, Range::try_from(exact.unwrap_or_else(|_| range.replace("latest", "*")))?)),
            false => Err(format!("{text}: no such folder, zip or track, and it is not a mod's id or an address")),
        }
    }
}

/// A mod's zip that is at hand.
#[derive(Clone)]
#[non_exhaustive]
pub struct Given {
    pub(crate) id: String,
    pub(crate) release: Release,
    pub(crate) origin: Option<Origin>,
    pub(crate) whence: Whence,
}

impl Given {
    /// `name` is for messages, and `url` is where it was downloaded from.
    pub fn new(name: &Path, zip: Vec<u8>, url: Option<String>) -> Result<Self, String> {
        let source = Mod::from_zip(name, &zip).map_err(|report| report.to_string())?;
        let (id, release) = (source.id().to_owned(), Release::of(source.manifest(), &zip));
        Ok(Self { id, release, origin: url.map(Origin::Url), whence: Whence::AtHand(name.to_owned(), zip.into()) })
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// The ids of the mods that it cannot load without.
    pub fn needs(&self) -> impl Iterator<Item = &String> {
        self.release.depends.keys()
    }
}

/// Where a zip is to be had.
#[derive(Clone, Debug)]
pub(crate) enum Whence {
    /// With a name for messages.
    AtHand(PathBuf, Arc<[u8]>),
    Kept(PathBuf),
    Origin,
}

/// One mod that comes, or changes its version.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    pub id: String,
    /// `None` for one that is new.
    pub from: Option<Version>,
    pub to: Version,
    pub origin: Option<Origin>,
    /// In bytes.
    pub size: usize,
    pub(crate) sha256: String,
    pub(crate) whence: Whence,
}

impl Change {
    pub(super) fn new(
        id: &str,
        owned: Option<&Owned>,
        to: &Version,
        (size, sha256): (usize, String),
        origin: Option<Origin>,
        whence: Whence,
    ) -> Self {
        let from = owned.filter(|owned| owned.path.is_some()).map(|owned| owned.release.version.clone());
        Self { id: id.to_owned(), from, to: to.clone(), origin, size, sha256, whence }
    }

    pub fn is_download(&self) -> bool {
        matches!(self.whence, Whence::Origin)
    }

    /// As in "it would …", and as in "it has …".
    pub fn verbs(&self) -> [&'static str; 2] {
        match &self.from {
            Some(from) if *from < self.to => ["update", "updated"],
            Some(from) if *from > self.to => ["downgrade", "downgraded"],
            _ => ["install", "installed"],
        }
    }
}

/// Such as "`zap` from 1.0.0 to 1.1.0".
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.from.as_ref().filter(|from| **from != self.to) {
            Some(from) => write!(f, "`{}` from {from} to {}", self.id, self.to),
            None => write!(f, "`{}` {}", self.id, self.to),
        }
    }
}

/// All that a wish changes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    pub changes: Vec<Change>,
    /// The mods that are switched on or off.
    pub switches: BTreeMap<String, bool>,
    /// What else the player should know, such as a version that is held back.
    pub notes: Vec<String>,
    pub(crate) pins: BTreeMap<String, bool>,
    /// Those that are added.
    pub(crate) sources: Vec<Source>,
}
