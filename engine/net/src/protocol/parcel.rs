//! How mods and tracks travel: each file by its digest, so that nobody fetches one twice.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use pitlane_files::describe_size;
use pitlane_mods::{Mod, check_sizes};
use serde::{Deserialize, Serialize};

use super::{encode, one_line};

/// The SHA-256 of some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Digest(pub(crate) [u8; 32]);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(ring::digest::digest(&ring::digest::SHA256, bytes).as_ref().try_into().expect("SHA-256 has 32 bytes"))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// The name of a file's content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Blob {
    pub(crate) digest: Digest,
    pub(crate) size: u32,
}

impl Blob {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self { digest: Digest::of(bytes), size: bytes.len() as u32 }
    }
}

/// The files of a race.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parcel {
    /// Each is a `Listing`.
    pub(crate) mods: Vec<Blob>,
    pub(crate) track: TrackBlob,
}

impl Parcel {
    pub(crate) fn digest(&self) -> Digest {
        Digest::of(&encode(self))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrackBlob {
    /// Its file's name, without the folders.
    pub(crate) name: String,
    pub(crate) json: Blob,
}

/// The files of one mod.
#[derive(Serialize, Deserialize)]
pub(crate) struct Listing {
    pub(crate) id: String,
    pub(crate) files: BTreeMap<String, Blob>,
}

impl Listing {
    pub(crate) const MAX_SIZE: usize = 2 << 20;

    /// Holds it to the limits of a mod on disk.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let listing: Self = postcard::from_bytes(bytes).map_err(|_| "a mod's list of files cannot be read")?;
        let sizes = listing.files.iter().map(|(name, blob)| (&**name, blob.size as usize));
        check_sizes(sizes)
            .map_err(|cause| format!("the mod `{}`: {}", one_line(&listing.id, 64), one_line(&cause, 200)))?;
        Ok(listing)
    }

    pub(crate) fn to_mod(&self, read: impl Fn(&Blob) -> Result<Vec<u8>, String>) -> Result<Mod, String> {
        let files =
            self.files.iter().map(|(name, blob)| Ok((name.clone(), read(blob)?))).collect::<Result<_, String>>()?;
        // It is in no folder of this machine, so its id stands for one in messages.
        let root: String =
            self.id.chars().filter(|c| c.is_ascii_alphanumeric() || "_-".contains(*c)).take(64).collect();
        Mod::from_files(Path::new(&root), files).map_err(|report| report.to_string())
    }
}

impl Blob {
    pub(crate) fn within(self, what: &str, limit: usize) -> Result<Self, String> {
        let is_within = self.size as usize <= limit;
        is_within.then_some(self).ok_or_else(|| format!("{what} is over the limit of {}", describe_size(limit)))
    }
}
