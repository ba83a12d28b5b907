//! The list of tracks that were last opened or saved.

use std::path::{Path, PathBuf};

use pitlane_files::Stored;
use serde::{Deserialize, Serialize};

const KEPT: usize = 12;

#[derive(Default, Deserialize, Serialize)]
struct Recent {
    /// The latest first.
    #[serde(default)]
    tracks: Vec<PathBuf>,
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
