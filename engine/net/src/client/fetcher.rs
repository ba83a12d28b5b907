//! Gets the files that a race needs: from the shelf if they are there, and otherwise from the server, once the player agrees.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use pitlane_files::describe_size;
use pitlane_script::{Baggage, ModSet};
use pitlane_sim::Terrain;
use pitlane_track::{Course, TrackFile};

use crate::protocol::{Blob, CHUNK, Digest, Listing, MAX_BAGGAGE, Parcel, ToServer, TrackBlob, one_line};

/// In bytes: all that is fetched from one server, or that one race may load; and a track.
const MAX_BYTES: u64 = 512 << 20;
const MAX_TRACK: usize = 16 << 20;
/// Of those that it keeps track of.
const MAX_FILES: usize = 200_000;
/// What a save during a race, or a later race, may fetch without asking again.
const SMALL: u64 = 8 << 20;
/// How many chunks may be on their way at once.
const WINDOW: usize = 32;

/// Where files are kept by their digest. Nothing on it is installed.
pub trait Shelf {
    fn get(&self, digest: &Digest) -> Option<Vec<u8>>;
    /// Returns whether it could be kept.
    fn put(&mut self, digest: &Digest, bytes: &[u8]) -> bool;
}

impl Shelf for BTreeMap<Digest, Vec<u8>> {
    fn get(&self, digest: &Digest) -> Option<Vec<u8>> {
        BTreeMap::get(self, digest).cloned()
    }

    fn put(&mut self, digest: &Digest, bytes: &[u8]) -> bool {
        self.insert(*digest, bytes.to_vec());
        true
    }
}

/// A file on its way.
struct Partial {
    size: u32,
    is_listing: bool,
    bytes: Vec<u8>,
    /// Up to where it has been asked for.
    asked: u32,
}

pub(super) struct Fetcher {
    shelf: Box<dyn Shelf>,
    /// What the shelf could not keep.
    held: BTreeMap<Digest, Vec<u8>>,
    present: BTreeSet<Blob>,
    missing: BTreeMap<Digest, Partial>,
    /// The mods whose lists have been read.
    listings: BTreeMap<Blob, Listing>,
    /// The latest race's, and as much of it as has come. It is fetched without asking, and kept nowhere else.
    baggage: Option<(Blob, Vec<u8>)>,
    /// Those of `missing` that have not been asked for in full, lists first.
    queue: VecDeque<Digest>,
    on_their_way: BTreeSet<(Digest, u32)>,
    /// How many more bytes the player has agreed to; `u64::MAX` when there is nobody to ask.
    allowance: u64,
    /// The bytes of the files that have been missing since none was, and how many of those have come.
    batch: (u64, u64),
    /// The bytes of all that has ever been missing, lists included.
    wanted: u64,
    pub(super) downloaded: u64,
}

impl Fetcher {
    pub(super) fn new(shelf: Box<dyn Shelf>, is_unattended: bool) -> Self {
        let (held, present, missing, listings, baggage, queue, on_their_way, batch, wanted, downloaded) =
            Default::default();
        let allowance = if is_unattended { u64::MAX } else { 0 };
        Self {
            shelf,
            held,
            present,
            missing,
            listings,
            baggage,
            queue,
            on_their_way,
            allowance,
            batch,
            wanted,
            downloaded,
        }
    }

    pub(super) fn want_parcel(&mut self, parcel: &Parcel) -> Result<(), String> {
        self.want_mods(&parcel.mods).and_then(|()| self.want_track(&parcel.track))
    }

    pub(super) fn want_mods(&mut self, mods: &[Blob]) -> Result<(), String> {
        mods.iter().try_for_each(|blob| self.want(blob.within("a mod's list of files", Listing::MAX_SIZE)?, true))
    }

    pub(super) fn want_track(&mut self, track: &TrackBlob) -> Result<(), String> {
        self.want(track.json.within("the track", MAX_TRACK)?, false)
    }

    pub(super) fn want_baggage(&mut self, blob: Option<Blob>) -> Result<(), String> {
        if blob != self.baggage.as_ref().map(|(blob, _)| *blob) {
            self.baggage =
                blob.map(|blob| blob.within("the mods' storage", MAX_BAGGAGE)).transpose()?.map(|it| (it, Vec::new()));
        }
        Ok(())
    }

    /// Its digest, and where the next chunk starts.
    fn missing_baggage(&self) -> Option<(Digest, u32)> {
        let (blob, bytes) = self.baggage.as_ref()?;
        (bytes.len() < blob.size as usize).then_some((blob.digest, bytes.len() as u32))
    }

    /// Once it is idle.
    pub(super) fn baggage(&self) -> Result<Baggage, String> {
        let Some((blob, bytes)) = &self.baggage else { return Ok(Baggage::default()) };
        let read = serde_json::from_slice(bytes).ok().filter(|_| Blob::of(bytes) == *blob);
        read.ok_or_else(|| "the server sent storage that cannot be read".into())
    }

    fn want(&mut self, blob: Blob, is_listing: bool) -> Result<(), String> {
        let is_known = if is_listing { self.listings.contains_key(&blob) } else { self.present.contains(&blob) };
        if self.present.len() + self.missing.len() > MAX_FILES {
            return Err(format!("the server's mods are over the limit of {MAX_FILES} files"));
        } else if is_known || self.missing.contains_key(&blob.digest) {
            return Ok(());
        } else if let Ok(bytes) = self.read(&blob) {
            return self.arrived(blob, &bytes, is_listing);
        }
        self.wanted += u64::from(blob.size);
        if self.wanted > MAX_BYTES {
            return Err(format!("the server's mods are over the limit of {}", describe_size(MAX_BYTES as usize)));
        }
        self.missing.insert(blob.digest, Partial { size: blob.size, is_listing, bytes: Vec::new(), asked: 0 });
        if is_listing {
            self.queue.push_front(blob.digest);
        } else {
            self.queue.push_back(blob.digest);
            self.batch.1 += u64::from(blob.size);
        }
        Ok(())
    }

    fn arrived(&mut self, blob: Blob, bytes: &[u8], is_listing: bool) -> Result<(), String> {
        self.present.insert(blob);
        if is_listing {
            let listing = Listing::parse(bytes)?;
            listing.files.values().try_for_each(|file| self.want(*file, false))?;
            self.listings.insert(blob, listing);
        }
        Ok(())
    }

    /// Chunks of a file come in order. Any other is one that it has already, or never wanted.
    pub(super) fn take_chunk(&mut self, digest: Digest, offset: u32, bytes: &[u8]) -> Result<(), String> {
        self.on_their_way.remove(&(digest, offset));
        if self.missing_baggage() == Some((digest, offset)) {
            self.baggage.iter_mut().for_each(|(_, all)| all.extend_from_slice(bytes));
        }
        let may_take = !self.is_over_allowance();
        let is_next = |it: &&mut Partial| it.bytes.len() == offset as usize && (it.is_listing || may_take);
        let Some(partial) = self.missing.get_mut(&digest).filter(is_next) else { return Ok(()) };
        if bytes.len() != CHUNK.min((partial.size - offset) as usize) {
            return Err("the server sent a file of the wrong size".into());
        }
        partial.bytes.extend_from_slice(bytes);
        partial.asked = partial.asked.max(partial.bytes.len() as u32);
        let counted = if partial.is_listing { 0 } else { bytes.len() as u64 };
        (self.downloaded, self.batch.0) = (self.downloaded + counted, self.batch.0 + counted);
        if partial.bytes.len() < partial.size as usize {
            return Ok(());
        }
        let Some(Partial { size, is_listing, bytes, .. }) = self.missing.remove(&digest) else { return Ok(()) };
        if Digest::of(&bytes) != digest {
            return Err("the server sent a file that does not match its digest".into());
        } else if !self.shelf.put(&digest, &bytes) {
            self.held.insert(digest, bytes.clone());
        }
        self.arrived(Blob { digest, size }, &bytes, is_listing)?;
        if self.missing.is_empty() && std::mem::take(&mut self.batch).1 > 0 && self.allowance < u64::MAX {
            self.allowance = SMALL;
        }
        Ok(())
    }

    pub(super) fn requests(&mut self) -> Vec<ToServer> {
        let (mut requests, may_fetch) = (Vec::new(), !self.is_over_allowance() && !self.is_listing());
        if let Some(((digest, next), (blob, _))) = self.missing_baggage().zip(self.baggage.as_ref()) {
            let due =
                (next..blob.size).step_by(CHUNK).take(WINDOW / 2).filter(|at| self.on_their_way.insert((digest, *at)));
            requests.extend(due.map(|offset| ToServer::Want { digest, offset }));
        }
        while let Some(digest) = self.queue.front().copied().filter(|_| self.on_their_way.len() < WINDOW) {
            match self.missing.get_mut(&digest).filter(|partial| partial.asked < partial.size) {
                None => _ = self.queue.pop_front(),
                Some(partial) if partial.is_listing || may_fetch => {
                    requests.push(ToServer::Want { digest, offset: partial.asked });
                    self.on_their_way.insert((digest, partial.asked));
                    partial.asked += CHUNK as u32;
                }
                Some(_) => break,
            }
        }
        requests
    }

    /// Whether it does not know yet how much there is to fetch.
    fn is_listing(&self) -> bool {
        self.missing.values().any(|partial| partial.is_listing)
    }

    fn is_over_allowance(&self) -> bool {
        self.batch.1 > self.allowance
    }

    pub(super) fn is_asking(&self) -> bool {
        self.is_over_allowance() && !self.is_listing()
    }

    pub(super) fn missing_mods(&self) -> Vec<String> {
        let lacks = |listing: &&Listing| listing.files.values().any(|file| self.missing.contains_key(&file.digest));
        let ids: BTreeSet<String> = self.listings.values().filter(lacks).map(|it| one_line(&it.id, 64)).collect();
        ids.into_iter().collect()
    }

    pub(super) fn accept(&mut self) {
        self.allowance = self.allowance.max(self.batch.1 + SMALL);
    }

    /// Somebody who is racing has agreed to race with the host's saves.
    pub(super) fn allow_saves(&mut self) {
        self.allowance = self.allowance.max(SMALL);
    }

    pub(super) fn is_idle(&self) -> bool {
        self.missing.is_empty() && self.missing_baggage().is_none()
    }

    /// The bytes that have come and those in all, while files are missing.
    pub(super) fn progress(&self) -> Option<(u64, u64)> {
        (!self.missing.is_empty()).then_some(self.batch)
    }

    fn read(&self, blob: &Blob) -> Result<Vec<u8>, String> {
        let bytes = self.held.get(&blob.digest).cloned().or_else(|| self.shelf.get(&blob.digest));
        let bytes = bytes.or((blob.size == 0).then(Vec::new)).filter(|bytes| Blob::of(bytes) == *blob);
        bytes.ok_or_else(|| "a file has gone from the cache of downloads; join again".to_owned())
    }

    /// `None` until all of their files are there.
    pub(super) fn mods(&self, mods: &[Blob]) -> Option<Result<ModSet, String>> {
        let listings: Vec<&Listing> = mods.iter().map(|blob| self.listings.get(blob)).collect::<Option<_>>()?;
        let files = || listings.iter().flat_map(|listing| listing.files.values());
        if files().map(|file| u64::from(file.size)).sum::<u64>() > MAX_BYTES {
            return Some(Err(format!("the server's mods are over the limit of {}", describe_size(MAX_BYTES as usize))));
        }
        let load = || listings.iter().map(|listing| listing.to_mod(|blob| self.read(blob))).collect::<Result<_, _>>();
        files().all(|file| self.present.contains(file)).then(|| load().map(ModSet::new))
    }

    pub(super) fn terrain(&self, track: &TrackBlob) -> Option<Result<Arc<Terrain>, String>> {
        let name = Path::new(&track.name).file_name().unwrap_or_default().to_string_lossy();
        let name = if name.len() > 255 { one_line(&name, 64).into() } else { name };
        let build = |json: Vec<u8>| TrackFile::parse(&name, &json).and_then(|file| Course::new(&name, file));
        let course = self.present.contains(&track.json).then(|| self.read(&track.json))?;
        Some(
            course
                .and_then(|json| build(json).map_err(|problem| problem.to_string()))
                .map(|it| Arc::new(Terrain::new(it))),
        )
    }
}
