//! Puts what a player has been given where it belongs: a mod among their mods, and a track among their tracks.

use std::path::Path;

use pitlane_assets::Medium;
use pitlane_mods::MANIFEST;
use pitlane_script::{Mod, Selection};
use pitlane_track::Course;

use super::tracks;

pub(crate) enum Installed {
    Mod(Mod),
    /// With its id.
    Track(String, Box<Course>),
}

pub(crate) fn install(selection: &Selection, path: &Path) -> Result<Installed, String> {
    if path.is_file() && tracks::is_json(path) && !path.ends_with(MANIFEST) {
        let (id, course) = tracks::install(path, selection).map_err(|problem| problem.to_string())?;
        Ok(Installed::Track(id, Box::new(course)))
    } else if path.is_file() && Medium::of(&path.to_string_lossy()) == Some(Medium::Model) {
        Err(format!("{}: this is a model; drop it on the track editor to place it as scenery", path.display()))
    } else {
        selection.install(path).map(Installed::Mod)
    }
}

impl Installed {
    /// The id of the track that it is, or of the only one that it has.
    pub(crate) fn track(&self) -> Option<String> {
        match self {
            Self::Track(id, _) => Some(id.clone()),
            Self::Mod(source) => source.track_ids().next().filter(|_| source.tracks().count() == 1),
        }
    }

    /// For a window.
    pub(crate) fn news(&self, selection: &Selection) -> String {
        match self {
            Self::Track(_, course) => format!("Added {} to your tracks", course.name),
            Self::Mod(source) if selection.only.is_some() => {
                format!("Installed {}; it loads in a game without --mod", source.id())
            }
            Self::Mod(source) => format!("Installed {}", source.id()),
        }
    }
}
