//! Reads the scripts, tracks and assets of a folder or a zip, within the limits.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use pitlane_assets::Medium;
use pitlane_files::{Problem, describe_size, read_limited};
use walkdir::WalkDir;

use crate::archive::{Archive, MAX_ENTRIES, MAX_FILES, MAX_PACKED, MAX_UNPACKED, is_zip, zip_round};
use crate::manifest;
use crate::paths::{MANIFEST, is_clutter, no_manifest, path_beside};

const MAX_SCRIPT: usize = 1 << 20;
const MAX_TRACK: usize = 16 << 20;
/// In bytes, for a model, a picture or a sound.
pub const MAX_ASSET: usize = 32 << 20;

type Files = BTreeMap<String, Vec<u8>>;

/// The files that the engine uses, from a folder or a zip.
pub(super) fn read(path: &Path) -> Result<Files, Problem> {
    let problem = |message: &str| Err(Problem::new(path.display(), message));
    if path.is_dir() {
        if !path.join(MANIFEST).exists() {
            return Err(no_manifest(path));
        }
        with_companions(|limit_of| read_folder(path, limit_of))
    } else if let Some((zip, inside)) = zip_round(path) {
        with_companions(|limit_of| Archive::open(zip)?.read(Some(&inside), limit_of))
    } else if !path.exists() {
        problem("no such folder or zip")
    } else if is_zip(path) {
        with_companions(|limit_of| Archive::open(path)?.read(None, limit_of))
    } else {
        problem("a mod is a folder or a zip; name the folder that holds its mod.json")
    }
}

/// The same from a zip in memory. `root` names it in messages.
pub(super) fn read_packed(root: &Path, zip: &[u8]) -> Result<Files, Problem> {
    with_companions(|limit_of| Archive::of(root, zip)?.read(None, limit_of))
}

type LimitOf<'a> = &'a dyn Fn(&str) -> Option<usize>;

/// A model may keep its data in a file of any name, which is only known once the model has been read.
fn with_companions(read: impl Fn(LimitOf) -> Result<Files, Problem>) -> Result<Files, Problem> {
    let files = read(&limit)?;
    let named = companions(files.iter().map(|(name, bytes)| (name, &bytes[..])));
    if named.iter().all(|name| is_used(name)) {
        return Ok(files);
    }
    drop(files);
    read(&|name| limit(name).or(named.contains(name).then_some(MAX_ASSET)))
}

/// The paths of the files that the models among these name.
pub(crate) fn companions<'a>(files: impl Iterator<Item = (&'a String, &'a [u8])>) -> BTreeSet<String> {
    let models = files.filter(|(name, _)| Medium::of(name) == Some(Medium::Model));
    let named = |(model, bytes): (&'a String, _)| {
        pitlane_assets::companions(bytes).into_iter().filter_map(|name| path_beside(model, &name).ok())
    };
    models.flat_map(named).collect()
}

/// The size limit of a file that the engine reads, and `None` for any other.
fn limit(name: &str) -> Option<usize> {
    match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        _ if name == MANIFEST => Some(manifest::MAX_BYTES),
        _ if is_editor_set_up(name) => None,
        "lua" => Some(MAX_SCRIPT),
        "bin" => Some(MAX_ASSET),
        _ if Medium::of(name).is_some() => Some(MAX_ASSET),
        "json" if name.starts_with("tracks/") || name.starts_with("tests/") => Some(MAX_TRACK),
        _ => None,
    }
}

/// Whether the engine reads any file of this name.
pub(crate) fn is_used(name: &str) -> bool {
    limit(name).is_some()
}

/// Holds the files of a mod that comes from elsewhere, each with its size, to the limits of one that is read here.
pub fn check_sizes<'a>(files: impl Iterator<Item = (&'a str, usize)>) -> Result<(), String> {
    let mut total = 0;
    for (count, (name, size)) in files.enumerate() {
        crate::paths::path_in_mod("", name).map_err(|leaves| leaves.to_string())?;
        let limit = limit(name).unwrap_or(MAX_ASSET);
        total += size;
        if size > limit {
            return Err(format!("{name} is over the limit of {}", describe_size(limit)));
        } else if count >= MAX_FILES || total > MAX_UNPACKED {
            return Err(format!("it is over the limit of {MAX_FILES} files or {}", describe_size(MAX_UNPACKED)));
        }
    }
    Ok(())
}

/// What `pitlane new` writes for the language server.
fn is_editor_set_up(name: &str) -> bool {
    name == "types/pitlane.lua" || name.starts_with("types/@")
}

/// Every file that belongs in the mod's zip, its licence and sources included.
pub(super) fn read_all(path: &Path) -> Result<Files, Problem> {
    match zip_round(path) {
        Some((zip, inside)) => Archive::open(zip)?.read(Some(&inside), &limit_when_packed),
        None => read_folder(path, limit_when_packed),
    }
}

/// Every file of the mod in a zip, its README included. `root` names the zip in messages.
pub fn unpack(root: &Path, zip: &[u8]) -> Result<BTreeMap<String, Vec<u8>>, Problem> {
    Archive::of(root, zip)?.read(None, &limit_when_packed)
}

fn limit_when_packed(name: &str) -> Option<usize> {
    let is_worth_packing = !is_editor_set_up(name) && !name.ends_with(".zip") && !name.ends_with('~');
    limit(name).or(is_worth_packing.then_some(MAX_PACKED))
}

/// Reads the files for which `limit_of` gives a size limit. Links are followed, except one that leads back up the tree.
fn read_folder(root: &Path, limit_of: impl Fn(&str) -> Option<usize>) -> Result<Files, Problem> {
    let over = |limit: String| Problem::new(root.display(), format!("the mod is over the limit of {limit}"));
    let walk = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
    let (mut files, mut count, mut total) = (Files::new(), 0, 0);
    for (index, entry) in walk.filter_entry(|entry| !is_clutter(&entry.file_name().to_string_lossy())).enumerate() {
        if index >= MAX_ENTRIES {
            return Err(over(format!("{MAX_ENTRIES} files and folders")));
        }
        let entry = match entry {
            Ok(entry) => entry,
            // Such as an editor's lock, which is a link to nowhere, or a file that has gone since it was listed.
            Err(error) if error.loop_ancestor().is_some() || error.path().is_some_and(|path| !path.exists()) => {
                continue;
            }
            Err(error) => {
                let (path, cause) = (error.path().unwrap_or(root), error.io_error().map(ToString::to_string));
                return Err(Problem::new(path.display(), format!("cannot be read: {}", cause.unwrap_or_default())));
            }
        };
        count += usize::from(!entry.file_type().is_dir());
        if count > MAX_FILES {
            return Err(over(format!("{MAX_FILES} files")));
        }
        let parts = entry.path().strip_prefix(root).unwrap_or(entry.path()).iter();
        let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        if let Some(limit) = limit_of(&name).filter(|_| entry.file_type().is_file()) {
            let bytes = read_limited(entry.path(), limit)?;
            total += bytes.len();
            if total > MAX_UNPACKED {
                return Err(over(describe_size(MAX_UNPACKED)));
            }
            files.insert(name, bytes);
        }
    }
    Ok(files)
}
