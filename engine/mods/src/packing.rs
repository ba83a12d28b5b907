//! Packs a mod's folder into a zip that depends only on its files' names and bytes.

use std::io::{Cursor, Write};
use std::path::Path;

use pitlane_files::{FileKind, Occupant, read_limited};
use zip::write::SimpleFileOptions;

use crate::archive::{MAX_PACKED, zip_round};
use crate::paths::MANIFEST;
use crate::reading;
use crate::source::Mod;

/// A mod's zip, which may be written over another that `pack` has made. A zip of a mod that something else has made may be a
/// backup, and is kept.
pub const PACKED_MOD: FileKind = FileKind::new("a mod's zip", |old| {
    let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(old)) else { return Occupant::Foreign };
    if zip.by_name(MANIFEST).is_ok_and(|manifest| manifest.last_modified() == Some(zip::DateTime::default())) {
        Occupant::Ours
    } else if zip.file_names().any(|name| name.rsplit(['/', '\\']).next() == Some(MANIFEST)) {
        Occupant::Work
    } else {
        Occupant::Foreign
    }
});

/// The bytes of the zip.
pub fn pack(folder: &Path) -> Result<Vec<u8>, String> {
    if !folder.is_dir() && zip_round(folder).is_none() {
        return Err(format!("{}: no such folder", folder.display()));
    }
    Mod::open(folder).map_err(|report| report.to_string())?;
    let files = reading::read_all(folder).map_err(|problem| problem.to_string())?;
    if let Some(name) = files.keys().find(|name| name.contains([':', '\\'])) {
        return Err(format!("{}: a zip cannot hold a name with `:` or `\\`; rename it", folder.join(name).display()));
    }
    zip(folder, files.iter().map(|(name, bytes)| (name, &bytes[..])))
}

/// The bytes of a mod's own zip, or else of one that is made of it now.
pub fn zip_of(path: &Path) -> Result<Vec<u8>, String> {
    if path.is_file() { read_limited(path, MAX_PACKED).map_err(|problem| problem.to_string()) } else { pack(path) }
}

/// `root` is where the files are from, for messages.
pub(crate) fn zip<'a>(root: &Path, files: impl Iterator<Item = (&'a String, &'a [u8])>) -> Result<Vec<u8>, String> {
    let write = || -> zip::result::ZipResult<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default()
            .last_modified_time(zip::DateTime::default())
            .compression_method(zip::CompressionMethod::Deflated)
            .unix_permissions(0o644);
        for (name, bytes) in files {
            zip.start_file(name, options)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    match write() {
        Ok(bytes) if bytes.len() > MAX_PACKED => {
            Err(format!("the zip would be over the limit of {} MiB", MAX_PACKED >> 20))
        }
        packed => packed.map_err(|error| format!("{}: cannot be packed: {error}", root.display())),
    }
}
