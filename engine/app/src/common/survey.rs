//! A look at the files that a race depends on, which tells whether any has changed without the system having said so.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The endings of the files that mods are made of.
const READ: [&str; 11] = ["lua", "json", "zip", "glb", "gltf", "bin", "png", "jpg", "jpeg", "wav", "ogg"];
/// A mod with more entries than this is refused anyway.
const MAX_ENTRIES: usize = 100_000;

pub(super) fn is_read(path: &Path) -> bool {
    path.extension().is_some_and(|own| READ.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

#[derive(Default)]
pub(super) struct Survey {
    /// Of the name, size and time of each file.
    pub(super) fingerprint: u64,
    /// Where the links among the files and folders lead, which a watch on the roots does not reach.
    pub(super) link_targets: BTreeSet<PathBuf>,
}

impl Survey {
    pub(super) fn of(roots: &[PathBuf]) -> Self {
        let (mut hasher, mut link_targets) = (DefaultHasher::new(), BTreeSet::new());
        for root in roots {
            let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
            let shown = walk
                .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
            for entry in shown.take(MAX_ENTRIES).flatten() {
                if entry.path_is_symlink() {
                    link_targets.extend(entry.path().canonicalize());
                }
                let is_wanted = entry.file_type().is_file() && (entry.depth() == 0 || is_read(entry.path()));
                if let Some(metadata) = is_wanted.then(|| entry.metadata().ok()).flatten() {
                    (entry.path(), metadata.len(), metadata.modified().ok()).hash(&mut hasher);
                }
            }
        }
        Self { fingerprint: hasher.finish(), link_targets }
    }
}
