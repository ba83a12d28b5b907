//! Zips as archivers write them: which mods one holds, and their files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use pitlane_files::{Problem, describe_size};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::paths::{MANIFEST, is_clutter, no_manifest, path_in_mod};

/// In bytes, for a mod's zip.
pub const MAX_PACKED: usize = 128 << 20;
pub(crate) const MAX_UNPACKED: usize = 512 << 20;
pub(crate) const MAX_FILES: usize = 10_000;
/// Folders and hidden files are not counted as files. This stops a search through very many of them.
pub(crate) const MAX_ENTRIES: usize = 100_000;

pub(crate) fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// One of several mods in a zip goes by a path such as `pack.zip/anvil`. This gives the zip, and the folder in it.
pub(crate) fn zip_round(path: &Path) -> Option<(&Path, String)> {
    let zip = path.ancestors().skip(1).find(|zip| is_zip(zip) && zip.is_file())?;
    Some((zip, path.strip_prefix(zip).ok()?.iter().map(|part| format!("{}/", part.display())).collect()))
}

pub(crate) struct Archive<'a, R> {
    path: &'a Path,
    zip: ZipArchive<R>,
    /// Each file's index and path.
    names: Vec<(usize, String)>,
}

fn damaged(path: &Path, error: impl Into<ZipError>) -> Problem {
    let message = match error.into() {
        ZipError::UnsupportedArchive(cause) => format!("{cause}; pack it again as an ordinary zip, with no password"),
        error => error.to_string(),
    };
    Problem::new(path.display(), format!("cannot be read as a zip: {message}"))
}

fn over(path: &Path, what: &str, limit: &str) -> Problem {
    Problem::new(path.display(), format!("{what} is over the limit of {limit}"))
}

impl<'a> Archive<'a, BufReader<File>> {
    pub(crate) fn open(path: &'a Path) -> Result<Self, Problem> {
        let file = File::open(path).map_err(|error| damaged(path, error))?;
        Self::new(path, file.metadata().map_or(0, |metadata| metadata.len()), BufReader::new(file))
    }
}

impl<'a> Archive<'a, Cursor<&'a [u8]>> {
    pub(crate) fn of(path: &'a Path, bytes: &'a [u8]) -> Result<Self, Problem> {
        Self::new(path, bytes.len() as u64, Cursor::new(bytes))
    }
}

impl<'a, R: Read + Seek> Archive<'a, R> {
    fn new(path: &'a Path, size: u64, reader: R) -> Result<Self, Problem> {
        if size > MAX_PACKED as u64 {
            return Err(over(path, "the zip", &describe_size(MAX_PACKED)));
        }
        let mut zip = ZipArchive::new(reader).map_err(|error| damaged(path, error))?;
        if zip.len() > MAX_ENTRIES {
            return Err(over(path, "the zip", &format!("{MAX_ENTRIES} files and folders")));
        } else if zip.decompressed_size().is_some_and(|size| size > MAX_UNPACKED as u128) {
            return Err(over(path, "the unpacked zip", &describe_size(MAX_UNPACKED)));
        }
        let mut names = Vec::new();
        for index in 0..zip.len() {
            let mut stored = zip.name_for_index(index).unwrap_or_default().to_owned();
            // Info-ZIP writes UTF-8 without saying so.
            if !stored.is_ascii()
                && let Ok(entry) = zip.by_index_raw(index)
                && let Ok(name) = std::str::from_utf8(entry.name_raw())
            {
                stored = name.to_owned();
            }
            // No script can name a file with a colon, in a folder either. After a drive's letter, one leads out.
            if stored.find(':').is_some_and(|at| at > 1) {
                continue;
            }
            let leaves = |error| Problem::new(path.display(), format!("the entry {error}"));
            let name = path_in_mod("", &stored).map_err(leaves)?;
            if !stored.ends_with(['/', '\\']) && !name.split('/').any(is_clutter) {
                names.push((index, name));
            }
        }
        if names.len() > MAX_FILES {
            return Err(over(path, "the zip", &format!("{MAX_FILES} files")));
        }
        Ok(Self { path, zip, names })
    }

    /// The outermost folders that have a manifest, each with a slash at its end unless it is the top.
    pub(crate) fn mods(&self) -> Vec<String> {
        let folders = self.names.iter().filter_map(|(_, name)| name.strip_suffix(MANIFEST));
        let mut folders: Vec<&str> = folders.filter(|rest| rest.is_empty() || rest.ends_with('/')).collect();
        folders.sort_unstable();
        folders.dedup_by(|inner, outer| inner.starts_with(*outer));
        folders.into_iter().map(str::to_owned).collect()
    }

    /// The files for which `limit_of` gives a size limit, of the mod in `folder` or else of the only one.
    pub(crate) fn read(
        mut self,
        folder: Option<&str>,
        limit_of: &dyn Fn(&str) -> Option<usize>,
    ) -> Result<BTreeMap<String, Vec<u8>>, Problem> {
        let (path, mods) = (self.path, self.mods());
        let folder = match (folder, &mods[..]) {
            (Some(folder), _) => folder,
            (None, [only]) => only,
            (None, []) => return Err(no_manifest(path)),
            (None, several) => {
                return Err(Problem::new(path.display(), format!("it holds several mods: {}", several.join(", "))));
            }
        };
        let (mut files, mut total) = (BTreeMap::new(), 0);
        for (index, name) in &self.names {
            let Some((name, limit)) = name.strip_prefix(folder).and_then(|name| Some((name, limit_of(name)?))) else {
                continue;
            };
            let mut bytes = Vec::new();
            let entry = self.zip.by_index(*index).map_err(|error| damaged(path, error))?;
            total += entry.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| damaged(path, error))?;
            if bytes.len() > limit {
                return Err(over(path, name, &describe_size(limit)));
            } else if total > MAX_UNPACKED {
                return Err(over(path, "the unpacked zip", &describe_size(MAX_UNPACKED)));
            }
            files.insert(name.to_owned(), bytes);
        }
        Ok(files)
    }
}
