//! Finds the mods that lie in a folder.

use std::path::{Path, PathBuf};

use crate::paths::{ENTRY, MANIFEST};

/// The folders and zips in `folder` that look like mods, by name.
pub(super) fn mods_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    // Unpacking a zip often wraps the mod in one more folder.
    let unwrapped = |path: PathBuf| {
        if is_mod(&path) {
            Some(path)
        } else {
            path.read_dir()
                .ok()?
                .flatten()
                .map(|entry| entry.path())
                .filter(|inner| inner.join(MANIFEST).exists())
                .min()
        }
    };
    let mut paths: Vec<PathBuf> = entries.filter_map(|entry| unwrapped(entry.path())).collect();
    paths.sort();
    paths
}

/// One without a manifest counts too, so that its author is told what is missing.
pub(super) fn is_mod(path: &Path) -> bool {
    let is_zip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    is_zip || path.join(MANIFEST).exists() || path.join(ENTRY).exists()
}
