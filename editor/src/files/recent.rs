//! The list of tracks that were last opened or saved, with the picture that each was traced from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pitlane_files::Stored;
use serde::{Deserialize, Serialize};

use crate::view::Laid;

const KEPT: usize = 12;

#[derive(Default, Deserialize, Serialize)]
struct Recent {
    /// The latest first.
    #[serde(default)]
    tracks: Vec<PathBuf>,
    #[serde(default)]
    pictures: BTreeMap<PathBuf, Laid>,
}

/// Those that are still there, the latest first.
pub(crate) fn tracks(list: Option<&Path>) -> Vec<PathBuf> {
    let stored = Stored::<Recent>::open(list.map(Path::to_owned));
    stored.tracks.iter().take(KEPT).filter(|path| path.is_file()).cloned().collect()
}

/// The list is a convenience, so one that cannot be written is passed over.
pub(crate) fn note(list: Option<&Path>, track: &Path) {
    let Some(list) = list.filter(|_| track.is_file() && track.to_str().is_some()) else { return };
    let _ = Stored::<Recent>::change(list, |recent| {
        recent.tracks.retain(|known| known != track);
        recent.tracks.insert(0, track.to_owned());
        recent.tracks.truncate(KEPT);
    });
}

pub(super) fn picture(list: Option<&Path>, track: &Path) -> Option<Laid> {
    Stored::<Recent>::open(list.map(Path::to_owned)).pictures.remove(track)
}

pub(super) fn note_picture(list: Option<&Path>, track: &Path, laid: Option<Laid>) {
    let Some(list) = list.filter(|_| track.to_str().is_some()) else { return };
    let _ = Stored::<Recent>::change(list, |recent| {
        recent.pictures.retain(|known, _| known != track && known.is_file());
        recent.pictures.extend(laid.filter(|laid| laid.path.to_str().is_some()).map(|laid| (track.to_owned(), laid)));
    });
}
