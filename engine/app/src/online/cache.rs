//! Where a server's mods and tracks are kept, each file under its digest. Nothing here is installed, or loaded by itself.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use pitlane_files::{read_limited, write_atomically};
use pitlane_net::{Digest, Shelf};

use crate::common::folders::folders;
use crate::common::launch::selection;

/// In bytes. Beyond this, what was fetched longest ago goes when a game is next joined.
const KEPT: u64 = 1 << 30;
const LARGEST_FILE: usize = 32 << 20;

pub(super) struct Cache {
    folder: Option<PathBuf>,
    /// The bundled mods' files, and their tracks as they are sent. Those need no download.
    bundled: BTreeMap<Digest, Vec<u8>>,
}

impl Cache {
    pub(super) fn open() -> Self {
        let mut bundled = BTreeMap::new();
        for source in selection(None).bundled.read().into_iter().flatten() {
            let tracks = source.tracks().filter_map(|name| Some(source.track(name)?.ok()?.file.to_json().into_bytes()));
            bundled.extend(source.to_files().into_values().chain(tracks).map(|bytes| (Digest::of(&bytes), bytes)));
        }
        let cache = Self { folder: folders().map(|folders| folders.local.join("downloads")), bundled };
        cache.prune();
        cache
    }

    fn prune(&self) {
        let entries = self.folder.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let is_ours = |name: &str| name.len() == 64 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let ours = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_ours));
        let mut files: Vec<(SystemTime, u64, PathBuf)> = ours
            .filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.metadata().ok()?.len(), it.path())))
            .collect();
        files.sort();
        let mut total = 0;
        for (_, size, path) in files.into_iter().rev() {
            total += size;
            if total > KEPT {
                let _ = std::fs::remove_file(path);
            }
        }
    }

    fn path(&self, digest: &Digest) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(digest.to_string()))
    }
}

impl Shelf for Cache {
    fn get(&self, digest: &Digest) -> Option<Vec<u8>> {
        self.bundled.get(digest).cloned().or_else(|| read_limited(&self.path(digest)?, LARGEST_FILE).ok())
    }

    fn put(&mut self, digest: &Digest, bytes: &[u8]) -> bool {
        self.path(digest).is_some_and(|path| write_atomically(&path, bytes).is_ok())
    }
}
