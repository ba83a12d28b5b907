//! Finds the mods that lie in a folder or a zip.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::archive::{Archive, MAX_ENTRIES, is_zip};
use crate::paths::{ENTRY, MANIFEST, is_clutter};

/// How many folders down a mod is looked for.
const MAX_DEPTH: usize = 8;

/// The folders and zips in `folder` that look like mods, by name, whatever they are wrapped in.
pub(super) fn mods_in(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).follow_links(true).min_depth(1).max_depth(MAX_DEPTH).sort_by_file_name();
    let (mut walk, mut found) = (walk.into_iter(), Vec::new());
    for _ in 0..MAX_ENTRIES {
        let entry = match walk.next() {
            Some(Ok(entry)) => entry,
            Some(Err(_)) => continue,
            None => break,
        };
        let (path, is_folder, is_top) = (entry.path(), entry.file_type().is_dir(), entry.depth() == 1);
        if is_clutter(&entry.file_name().to_string_lossy()) {
        } else if !is_folder && is_zip(path) {
            // Further down, a zip may be anything.
            found.extend(in_zip(path).unwrap_or_else(|| Vec::from_iter(is_top.then(|| path.to_owned()))));
        } else if path.join(MANIFEST).exists() || (is_top && path.join(ENTRY).exists()) {
            found.push(path.to_owned());
        } else {
            continue;
        }
        if is_folder {
            walk.skip_current_dir();
        }
    }
    found
}

/// `None` when it has none, or cannot be read.
fn in_zip(zip: &Path) -> Option<Vec<PathBuf>> {
    match &Archive::open(zip).ok()?.mods()[..] {
        [] => None,
        [_] => Some(vec![zip.to_owned()]),
        several => Some(several.iter().map(|folder| zip.join(folder.trim_end_matches('/'))).collect()),
    }
}

/// The paths of the mods that a folder or a zip is or holds, for `Mod::open`. With none it gives `path`, whose opening
/// then says what is wrong.
pub fn mods_at(path: &Path) -> Vec<PathBuf> {
    let inside = match path.is_dir() {
        true if !is_mod(path) => Some(mods_in(path)).filter(|found| !found.is_empty()),
        false if is_zip(path) => in_zip(path),
        _ => None,
    };
    inside.unwrap_or_else(|| vec![path.to_owned()])
}

/// One without a manifest counts too, so that its author is told what is missing.
pub(super) fn is_mod(path: &Path) -> bool {
    is_zip(path) || path.join(MANIFEST).exists() || path.join(ENTRY).exists()
}
