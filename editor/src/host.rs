//! What the editor and the program that hosts it say to each other.
//!
//! In each frame the program calls `Editor::ui`, draws `Editor::scene`, and then acts on `Editor::take_request` and on
//! each `Editor::take_errand`. Copy, cut and paste go through egui: its `Copy`, `Cut` and `Paste` events, `copy_text`, and
//! `ViewportCommand::RequestPaste` for the menu's Paste. Where that gets no answer, the last text that was seen is pasted.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use pitlane_track::Course;

/// What the editor needs the program to do.
#[derive(Debug)]
pub enum Request {
    /// Race this track in `Editor::mode`, from a point on it or else from the grid, and come back.
    Drive {
        course: Arc<Course>,
        from: Option<Vec3>,
    },
    /// Run AI races in `Editor::mode` in the background. Give their progress to `Editor::show_trial_progress`, and the
    /// outcome to `Editor::show_report`.
    Trial(Arc<Course>),
    Quit,
}

/// What else the editor tells the program, or asks of it. A program may pass over any of these.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum Errand {
    /// A track has been written to this file.
    Saved(PathBuf),
    /// Close the editor and show the title. Unsaved work has been asked about.
    BackToTitle,
    /// Stop the AI races. Their outcome is no longer wanted.
    CancelTrial,
    /// Write one zip at `to`, of the track that is saved in `track` and its own models, and answer with
    /// `Editor::show_shared`. If `to` exists, the user has agreed to replace it.
    #[non_exhaustive]
    Share { track: PathBuf, to: PathBuf },
    /// Make a kind of body of the glTF file `model`, in a mod that goes with the track. Give the reloaded mods to
    /// `Editor::set_catalog`, and then the kind's id to `Editor::place_model`. `track` is `None` until it is first saved.
    #[non_exhaustive]
    AddModel { model: PathBuf, solid: bool, track: Option<PathBuf> },
}

/// What the editor finds round it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Surroundings {
    /// The player's tracks, where a new one is saved. The folder need not exist yet.
    pub tracks: Option<PathBuf>,
    /// The loaded mods' tracks, which Open offers as untitled copies.
    pub bundled: Vec<BundledTrack>,
    /// The file that keeps the list of recent tracks.
    pub recent: Option<PathBuf>,
    /// Whether the editor was opened from the game's title. Its Quit then goes back there, with `Errand::BackToTitle`.
    pub has_title: bool,
}

/// A track that comes with a mod.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BundledTrack {
    /// "mod:name".
    pub id: String,
    /// What its file holds.
    pub bytes: Arc<[u8]>,
}

impl BundledTrack {
    pub fn new(id: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { id: id.into(), bytes: bytes.into() }
    }
}

/// What AI races did on a track.
#[derive(Debug, Default)]
pub struct Trial {
    pub lines: Vec<Vec<Vec3>>,
    pub rescues: Vec<Vec3>,
    pub hits: Vec<Vec3>,
    /// Boxes that nobody took.
    pub untaken: Vec<Vec3>,
    pub starters: usize,
    pub finishers: usize,
    pub best_lap: Option<f64>,
}

/// A trial, with the rest of what the heat map shows.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    pub trial: Trial,
    /// Where a pickup was, for each time that one was taken.
    pub taken: Vec<Vec3>,
}

impl From<Trial> for Report {
    fn from(trial: Trial) -> Self {
        Self { trial, ..Self::default() }
    }
}
