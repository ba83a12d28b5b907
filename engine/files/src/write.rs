//! The one place where files are written. It looks at what is in the way first, and never leaves half a file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::problem::Problem;

/// How the name of a file that is still being written begins.
const UNFINISHED: &str = ".pitlane-writing-";
/// No file that is worth a closer look is larger.
const MAX_EXAMINED: u64 = 256 << 20;

/// What a file that is about to be replaced has turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occupant {
    /// Something that Pitlane can make again, or that the user is knowingly saving over. It is replaced.
    Ours,
    /// Somebody's work. It is kept beside the new file, under another name.
    Work,
    /// It was written by a later release, and stays.
    Newer,
    /// It is another kind of file, and stays.
    Foreign,
}

/// A kind of file that is written, and how to tell what is in its way.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct FileKind {
    /// Such as "a replay".
    name: &'static str,
    examine: fn(&[u8]) -> Occupant,
}

impl FileKind {
    pub const fn new(name: &'static str, examine: fn(&[u8]) -> Occupant) -> Self {
        Self { name, examine }
    }

    /// Writes the file whole or not at all. Returns where somebody's work that was in the way has been kept.
    pub fn write(self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<Option<PathBuf>, Problem> {
        let kept = self.make_way(path, bytes.as_ref())?;
        write_atomically(path, bytes).map(|()| kept)
    }

    /// Opens the file empty, for something that is written as it grows.
    pub fn create(self, path: &Path) -> Result<File, Problem> {
        self.make_way(path, &[])?;
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| File::create(path))
            .map_err(unwritable(path))
    }

    /// Refuses now what `write` would refuse, before the work of making the file is done.
    pub fn vet(self, path: &Path) -> Result<(), Problem> {
        self.occupant(path, &[]).map(drop)
    }

    fn make_way(self, path: &Path, new: &[u8]) -> Result<Option<PathBuf>, Problem> {
        if self.occupant(path, new)? != Occupant::Work {
            return Ok(None);
        }
        let kept = free_name(path, "old");
        std::fs::copy(path, &kept).map_err(unwritable(&kept))?;
        Ok(Some(kept))
    }

    /// What is in the way, unless that has to stay.
    fn occupant(self, path: &Path, new: &[u8]) -> Result<Occupant, Problem> {
        let mut old = Vec::new();
        // A device or a pipe holds nothing that could be lost.
        if path.is_file() {
            File::open(path)
                .and_then(|file| file.take(MAX_EXAMINED).read_to_end(&mut old))
                .map_err(unwritable(path))?;
        }
        let refuse = |what: String| Err(Problem::new(path.display(), format!("{what}, so it is not overwritten")));
        match if old.is_empty() || old == new { Occupant::Ours } else { (self.examine)(&old) } {
            occupant @ (Occupant::Ours | Occupant::Work) => Ok(occupant),
            Occupant::Newer => refuse(format!("this file is {} of a newer Pitlane", self.name)),
            Occupant::Foreign => refuse(format!("this file is not {}", self.name)),
        }
    }
}

/// A name that nothing has, such as "track.old-1.json" for "track.json" and the label "old".
pub(crate) fn free_name(path: &Path, label: &str) -> PathBuf {
    let ending = path.extension().map(|ending| format!(".{}", ending.display())).unwrap_or_default();
    let mut names = (1..).map(|number| path.with_extension(format!("{label}-{number}{ending}")));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Problem {
    move |error| Problem::new(path.display(), format!("cannot be written: {error}"))
}

/// Writes a file that can only be Pitlane's own, without looking at it first. The old file stays whole unless the new one is
/// written whole, and the new one gets its permissions.
pub fn write_atomically(path: &Path, text: impl AsRef<[u8]>) -> Result<(), Problem> {
    let write = || -> io::Result<()> {
        // Writes through a symbolic link instead of replacing it.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return std::fs::write(path, &text);
        }
        let folder = folder_of(&path);
        std::fs::create_dir_all(folder)?;
        sweep(folder);
        // Made like any new file, because a temporary file's permissions would keep others from reading it.
        let mut file = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .suffix(".tmp")
            .make_in(folder, |path| File::create_new(path))?;
        // Where there are no locks, `sweep` cannot take one either, and leaves the file alone.
        let _ = file.as_file().lock();
        old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        file.write_all(text.as_ref())?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    // Another process may sweep the file away in the instant before it is locked.
    write()
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { write() } else { Err(error) })
        .map_err(unwritable(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Deletes what killed writes have left in a folder. A write that is still going holds a lock on its file.
fn sweep(folder: &Path) {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(UNFINISHED.as_bytes())) {
        if let Some(_held) = File::open(entry.path()).ok().filter(|file| file.try_lock().is_ok()) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// Keeps other Pitlane processes from changing a file until the result is dropped, so that reading it, changing it and writing
/// it back loses nobody's change.
pub fn lock(path: &Path) -> Result<File, Problem> {
    // The file itself is replaced at each write, so the lock is on a hidden one beside it.
    let (folder, name) = (folder_of(path), path.file_name().unwrap_or_default().display());
    let file = std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join(format!(".{name}.lock"))));
    // A file system without locks is no reason to lose the change.
    file.inspect(|file| _ = file.lock()).map_err(unwritable(path))
}
