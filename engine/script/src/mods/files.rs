//! Reads the scripts, tracks and assets of a folder or a zip, within the limits.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use pitlane_track::input::{Problem, describe_size, read_limited};

use super::{MANIFEST, manifest};

const MAX_SCRIPT: usize = 1 << 20;
const MAX_TRACK: usize = 16 << 20;
const MAX_ASSET: usize = 32 << 20;
pub(super) const MAX_PACKED: usize = 128 << 20;
const MAX_UNPACKED: usize = 512 << 20;
const MAX_ENTRIES: usize = 10_000;

type Files = BTreeMap<String, Vec<u8>>;

pub(super) fn read(path: &Path) -> Result<Files, Problem> {
    let problem = |message: &str| Err(Problem::new(path.display(), message));
    if path.is_dir() {
        if !path.join(MANIFEST).exists() {
            return Err(no_manifest(path));
        }
        let mut folder = Folder::default();
        folder.walk(path, "")?;
        Ok(folder.files)
    } else if !path.exists() {
        problem("no such folder or zip")
    } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        read_zip(path)
    } else {
        problem("a mod is a folder or a zip; name the folder that holds its mod.json")
    }
}

pub(super) fn no_manifest(root: &Path) -> Problem {
    let example = r#"{"id": "mine", "name": "My mod", "version": "1.0.0", "api": 1, "depends": {"base": "^1"}}"#;
    Problem::new(root.join(MANIFEST).display(), format!("no such file; every mod needs one, such as {example}"))
}

/// The size limit of a file that the engine reads, and `None` for any other.
fn limit(name: &str) -> Option<usize> {
    match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        _ if name == MANIFEST => Some(manifest::MAX_BYTES),
        _ if is_editor_set_up(name) => None,
        "lua" => Some(MAX_SCRIPT),
        "bin" => Some(MAX_ASSET),
        _ if crate::assets::Medium::of(name).is_some() => Some(MAX_ASSET),
        "json" if name.starts_with("tracks/") || name.starts_with("tests/") => Some(MAX_TRACK),
        _ => None,
    }
}

/// What `pitlane new` writes for the language server.
fn is_editor_set_up(name: &str) -> bool {
    name == "types/pitlane.lua" || name.starts_with("types/@")
}

/// Every file that belongs in the mod's zip, its licence and sources included.
pub(super) fn read_all(path: &Path) -> Result<Files, Problem> {
    let mut folder = Folder { everything: true, ..Folder::default() };
    folder.walk(path, "").map(|()| folder.files)
}

/// Editors' lock and swap files, version control, and what macOS adds to a zip.
fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

#[derive(Default)]
struct Folder {
    files: Files,
    entries: usize,
    bytes: usize,
    /// Whether files that the engine does not read are wanted too.
    everything: bool,
    /// The real paths of the folders being read, so that a link to one of them is not followed for ever.
    open: Vec<PathBuf>,
}

impl Folder {
    fn walk(&mut self, folder: &Path, prefix: &str) -> Result<(), Problem> {
        let unreadable = |error: std::io::Error| Problem::new(folder.display(), format!("cannot be read: {error}"));
        let real = folder.canonicalize().map_err(unreadable)?;
        if self.open.contains(&real) {
            return Ok(());
        }
        self.open.push(real);
        for entry in folder.read_dir().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            self.entries += 1;
            if self.entries > MAX_ENTRIES {
                return Err(Problem::new(
                    folder.display(),
                    format!("the mod is over the limit of {MAX_ENTRIES} files"),
                ));
            }
            if is_clutter(&name) {
                continue;
            }
            let name = format!("{prefix}{name}");
            let other = self.everything && !is_editor_set_up(&name) && !name.ends_with(".zip") && !name.ends_with('~');
            if path.is_dir() {
                self.walk(&path, &format!("{name}/"))?;
            } else if let Some(limit) = limit(&name).or(other.then_some(MAX_PACKED)).filter(|_| path.is_file()) {
                let bytes = read_limited(&path, limit)?;
                self.bytes += bytes.len();
                if self.bytes > MAX_UNPACKED {
                    return Err(Problem::new(
                        folder.display(),
                        format!("the mod is over the limit of {}", describe_size(MAX_UNPACKED)),
                    ));
                }
                self.files.insert(name, bytes);
            }
        }
        self.open.pop();
        Ok(())
    }
}

fn read_zip(path: &Path) -> Result<Files, Problem> {
    let problem = |message: String| Problem::new(path.display(), message);
    let over = |what: &str, limit: usize| problem(format!("{what} is over the limit of {}", describe_size(limit)));
    let damaged = |error: &dyn std::fmt::Display| problem(format!("cannot be read as a zip: {error}"));
    let file = std::fs::File::open(path).map_err(|error| damaged(&error))?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_PACKED as u64) {
        return Err(over("the zip", MAX_PACKED));
    }
    let mut zip = zip::ZipArchive::new(std::io::BufReader::new(file)).map_err(|error| damaged(&error))?;
    if zip.len() > MAX_ENTRIES {
        return Err(problem(format!("the zip is over the limit of {MAX_ENTRIES} entries")));
    }
    if zip.decompressed_size().is_some_and(|size| size > MAX_UNPACKED as u128) {
        return Err(over("the unpacked zip", MAX_UNPACKED));
    }
    let mut names = Vec::new();
    for index in 0..zip.len() {
        let name = zip.name_for_index(index).unwrap_or_default().replace('\\', "/");
        if name.starts_with('/') || name.contains(':') || name.split('/').any(|part| part == "..") {
            return Err(problem(format!("the entry `{name}` leaves the mod's folder")));
        }
        let name = name.trim_start_matches("./").to_owned();
        if !name.split('/').any(is_clutter) {
            names.push((index, name));
        }
    }
    // The mod is the outermost folder with a manifest, whatever it is wrapped in.
    let wrappers = names.iter().filter_map(|(_, name)| name.strip_suffix(MANIFEST));
    let wrapper = wrappers.filter(|rest| rest.is_empty() || rest.ends_with('/')).min_by_key(|rest| rest.len());
    let wrapper = wrapper.ok_or_else(|| no_manifest(path))?;
    let (mut files, mut total) = (Files::new(), 0);
    for (index, name) in &names {
        let Some((name, limit)) = name.strip_prefix(wrapper).and_then(|name| Some((name, limit(name)?))) else {
            continue;
        };
        let mut bytes = Vec::new();
        let entry = zip.by_index(*index).map_err(|error| damaged(&error))?;
        total += entry.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        if bytes.len() > limit {
            return Err(over(name, limit));
        } else if total > MAX_UNPACKED {
            return Err(over("the unpacked zip", MAX_UNPACKED));
        }
        files.insert(name.to_owned(), bytes);
    }
    Ok(files)
}
