//! The files that clients may ask for: those of the next race, and of every version that the running one has had.

use std::collections::BTreeMap;
use std::path::Path;

use pitlane_script::{Baggage, ModSet};
use pitlane_track::Course;

use crate::protocol::{Blob, CHUNK, Digest, Listing, MAX_BAGGAGE, Parcel, ToClient, TrackBlob, encode};

/// As many as a message can name.
const MAX_MODS: usize = 1000;

enum Stored {
    /// A file of a mod, which the race holds anyway.
    InMod {
        mods: Box<ModSet>,
        id: String,
        file: String,
    },
    Made(Vec<u8>),
}

impl Stored {
    fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::InMod { mods, id, file } => mods.mods().find(|source| source.id() == id)?.file(file),
            Self::Made(bytes) => Some(bytes),
        }
    }
}

#[derive(Default)]
pub(super) struct Depot {
    files: BTreeMap<Digest, Stored>,
    /// By the address and the length of bytes that `files` keeps alive, so that a save hashes only what it has changed.
    known: BTreeMap<(usize, usize), Blob>,
    /// What has been added since `take_new`, each list before its files.
    new: Vec<Blob>,
}

impl Depot {
    pub(super) fn stock(&mut self, mods: &ModSet, course: &Course) -> Result<Parcel, String> {
        if mods.mods().count() > MAX_MODS {
            return Err(format!("an online race is limited to {MAX_MODS} mods"));
        }
        let parcel = Parcel { mods: self.stock_mods(mods), track: self.stock_track(course) };
        // What every client would refuse is refused here, where it can be mended.
        for listing in parcel.mods.iter().filter_map(|blob| self.files.get(&blob.digest)?.bytes()) {
            Blob::of(listing).within("a mod's list of files", Listing::MAX_SIZE)?;
            Listing::parse(listing)?;
        }
        Ok(parcel)
    }

    pub(super) fn stock_mods(&mut self, mods: &ModSet) -> Vec<Blob> {
        let mut listings = Vec::new();
        for source in mods.mods().take(MAX_MODS) {
            let (id, first_new) = (source.id().to_owned(), self.new.len());
            let mut files = BTreeMap::new();
            for (file, bytes) in source.used_files().filter_map(|file| Some((file, source.file(file)?))) {
                let place = (bytes.as_ptr().addr(), bytes.len());
                let blob = self.known.get(&place).copied().unwrap_or_else(|| Blob::of(bytes));
                if self.add(blob, || Stored::InMod { mods: mods.clone().into(), id: id.clone(), file: file.to_owned() })
                {
                    self.known.insert(place, blob);
                }
                files.insert(file.to_owned(), blob);
            }
            listings.push(self.add_made(encode(&Listing { id, files })));
            self.new[first_new..].reverse();
        }
        listings
    }

    pub(super) fn stock_track(&mut self, course: &Course) -> TrackBlob {
        let name = Path::new(&course.source).file_name().unwrap_or_default().to_string_lossy().into_owned();
        TrackBlob { name, json: self.add_made(course.file.to_json().into_bytes()) }
    }

    pub(super) fn stock_baggage(&mut self, baggage: &Baggage) -> Result<Option<Blob>, String> {
        let json = (!baggage.is_empty()).then(|| serde_json::to_vec(baggage).unwrap_or_default());
        json.map(|json| self.add_made(json).within("the mods' storage", MAX_BAGGAGE)).transpose()
    }

    fn add_made(&mut self, bytes: Vec<u8>) -> Blob {
        let blob = Blob::of(&bytes);
        self.add(blob, || Stored::Made(bytes));
        blob
    }

    /// Returns whether it is new.
    fn add(&mut self, blob: Blob, stored: impl FnOnce() -> Stored) -> bool {
        let is_new = !self.files.contains_key(&blob.digest);
        if is_new {
            self.files.insert(blob.digest, stored());
            self.new.push(blob);
        }
        is_new
    }

    pub(super) fn take_new(&mut self) -> Vec<Blob> {
        std::mem::take(&mut self.new)
    }

    pub(super) fn chunk(&self, digest: Digest, offset: u32) -> Option<ToClient> {
        let rest = self.files.get(&digest)?.bytes()?.get(offset as usize..)?;
        Some(ToClient::Chunk { digest, offset, bytes: rest[..rest.len().min(CHUNK)].to_vec() })
    }
}
