//! The track's file: saving over it, noticing when something else does, and keeping unsaved work against a crash.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pitlane_files::{Problem, write_atomically};
use pitlane_track::{Track, TrackFile};
use serde::{Deserialize, Serialize};

/// Unsaved work, as it is kept in the recovery folder.
#[derive(Deserialize, Serialize)]
pub(crate) struct Draft {
    pub(crate) path: Option<PathBuf>,
    pub(crate) track: TrackFile,
    /// The text of the file that the work began from.
    #[serde(default)]
    began_from: String,
    #[serde(skip)]
    pub(crate) kept_in: PathBuf,
}

pub(crate) struct Storage {
    path: Option<PathBuf>,
    /// The file as it was last read or written here.
    bytes: Vec<u8>,
    /// Its time and size when it was last looked at.
    stamp: Option<(SystemTime, u64)>,
    /// Where this editor keeps its draft.
    draft: Option<PathBuf>,
    /// The revision in the draft, if there is one.
    pub(crate) drafted: Option<u64>,
    /// The editor's clock when the disk was last looked at.
    pub(crate) checked: f64,
    /// The picture that was last noted as being traced for this file.
    pub(super) traced: Option<crate::view::Laid>,
}

impl Storage {
    pub(crate) fn new(recovery: Option<PathBuf>) -> Self {
        let unique = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let draft = recovery.map(|folder| folder.join(format!("{unique}-{}.json", std::process::id())));
        Self { path: None, bytes: Vec::new(), stamp: None, draft, drafted: None, checked: 0.0, traced: None }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn name(&self) -> String {
        self.path()
            .and_then(Path::file_name)
            .map_or_else(|| "Untitled".into(), |name| name.to_string_lossy().into_owned())
    }

    pub(crate) fn untitled(&mut self) {
        self.forget_draft();
        (self.path, self.bytes, self.stamp) = (None, Vec::new(), None);
    }

    /// A file that cannot be read changes nothing here, and so is never saved over.
    pub(crate) fn open(&mut self, path: &Path) -> Result<TrackFile, Problem> {
        let bytes = if path.exists() { Some(TrackFile::read(path)?) } else { None };
        let file = bytes
            .as_ref()
            .map_or(Ok(TrackFile::starter()), |bytes| TrackFile::parse(&path.display().to_string(), bytes))?;
        self.adopt(path, bytes.unwrap_or_default());
        Ok(file)
    }

    pub(crate) fn save(&mut self, path: &Path, track: &Track) -> Result<(), Problem> {
        let bytes = track.to_json_like(&self.bytes);
        // What was read from here is this track, whatever it looks like.
        if TrackFile::read(path).is_ok_and(|old| old == self.bytes) {
            write_atomically(path, &bytes)?;
        } else {
            TrackFile::save_text(path, &bytes)?;
        }
        self.adopt(path, bytes);
        Ok(())
    }

    fn adopt(&mut self, path: &Path, bytes: Vec<u8>) {
        self.forget_draft();
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.traced.take_if(|_| self.path.as_ref() != Some(&path));
        (self.stamp, self.path, self.bytes) = (stamp(&path), Some(path), bytes);
    }

    /// What the file now holds, once for each time that something else has changed it.
    pub(crate) fn changed_on_disk(&mut self) -> Option<Result<TrackFile, Problem>> {
        let path = self.path.as_ref()?;
        let now = stamp(path).filter(|now| Some(*now) != self.stamp)?;
        self.stamp = Some(now);
        let bytes = TrackFile::read(path).ok().filter(|bytes| *bytes != self.bytes)?;
        let file = TrackFile::parse(&self.name(), &bytes);
        if file.is_ok() {
            self.bytes = bytes;
        }
        Some(file)
    }

    pub(crate) fn keep_draft(&mut self, file: &TrackFile, revision: u64) -> Result<(), Problem> {
        let Some(kept_in) = self.draft.clone().filter(|_| self.drafted != Some(revision)) else { return Ok(()) };
        self.drafted = Some(revision);
        let path = self.path.clone().filter(|path| path.to_str().is_some());
        let began_from = String::from_utf8_lossy(&self.bytes).into_owned();
        let draft = Draft { path, track: file.clone(), began_from, kept_in };
        write_atomically(&draft.kept_in, serde_json::to_vec(&draft).unwrap_or_default())
    }

    /// Whether the open file has changed since the draft's work began.
    pub(crate) fn has_moved_on_from(&self, draft: &Draft) -> bool {
        !self.bytes.is_empty() && String::from_utf8_lossy(&self.bytes) != draft.began_from
    }

    pub(crate) fn forget_draft(&mut self) {
        if let Some((draft, _)) = self.draft.as_ref().zip(self.drafted.take()) {
            let _ = std::fs::remove_file(draft);
        }
    }

    /// The newest draft that another run left: of this file, or of any when there is none open.
    pub(crate) fn abandoned_draft(&self) -> Option<Draft> {
        let entries = self.draft.as_ref()?.parent()?.read_dir().ok()?.flatten();
        let mut paths: Vec<PathBuf> =
            entries.map(|entry| entry.path()).filter(|path| Some(path) != self.draft.as_ref()).collect();
        paths.sort();
        let read = |kept_in: PathBuf| {
            Some(Draft { kept_in: kept_in.clone(), ..serde_json::from_slice(&std::fs::read(kept_in).ok()?).ok()? })
        };
        paths.into_iter().rev().filter_map(read).find(|draft| self.path.is_none() || draft.path == self.path)
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
