//! The track editor: egui panels round the game's own 3D view. It has no window and runs no Lua; the program shows its
//! scene, and does what it requests.

mod carry;
mod commands;
mod document;
mod edits;
mod files;
mod ground;
mod handles;
mod host;
mod overlay;
mod panels;
mod trying;
mod view;
mod viewport;

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use pitlane_files::Problem;
use pitlane_sim::Catalog;
use pitlane_track::{Finding, Thing, TrackFile};

pub use document::Document;
pub use host::{BundledTrack, Errand, Report, Request, Surroundings, Trial};

use crate::edits::Template;
use crate::files::{Dialog, Storage};
use crate::trying::Races;
use crate::view::View;
use crate::viewport::Drag;

#[derive(Clone, Debug, PartialEq)]
enum Tool {
    Select,
    /// The next click places one of these, or with `row` a row of them across the road.
    Place {
        template: Template,
        row: bool,
    },
    AddPoint,
}

pub struct Editor {
    document: Document,
    storage: Storage,
    catalog: Arc<Catalog>,
    view: View,
    selection: BTreeSet<Thing>,
    tool: Tool,
    /// The kind that "+ Pickup" places; `None` is the standard box.
    pickup_kind: Option<String>,
    drag: Option<Drag>,
    /// The inspector's field whose edit is still going on.
    field: Option<egui::Id>,
    snap: bool,
    snap_step: f32,
    /// The ground under the pointer.
    cursor: Option<Vec3>,
    clipboard: String,
    dialog: Option<Dialog>,
    /// With the revision of the document that they were found in.
    findings: (Option<u64>, Vec<Finding>),
    trial: Option<Races>,
    /// The mode that was chosen for test drives.
    mode: Option<String>,
    /// Where the model that is being added was dropped.
    model_spot: Option<Vec3>,
    surroundings: Surroundings,
    errands: VecDeque<Errand>,
    status: String,
    request: Option<Request>,
    seconds: f64,
}

impl Editor {
    /// Starts on a new track. Unsaved work is kept in `recovery`, and offered when it is found there.
    pub fn new(catalog: Arc<Catalog>, recovery: Option<PathBuf>) -> Self {
        let mut editor = Self {
            document: Document::new(TrackFile::starter()),
            storage: Storage::new(recovery),
            catalog,
            view: View::default(),
            selection: BTreeSet::new(),
            tool: Tool::Select,
            pickup_kind: None,
            drag: None,
            field: None,
            snap: false,
            snap_step: 1.0,
            cursor: None,
            clipboard: String::new(),
            dialog: None,
            findings: (None, Vec::new()),
            trial: None,
            mode: None,
            model_spot: None,
            surroundings: Surroundings::default(),
            errands: VecDeque::new(),
            status: String::new(),
            request: None,
            seconds: 0.0,
        };
        editor.start_on(TrackFile::starter());
        editor.offer_recovery();
        editor
    }

    /// Opens a file. One that does not exist yet is a new track, to be saved there.
    pub fn open(&mut self, path: &Path) -> Result<(), Problem> {
        let file = self.storage.open(path)?;
        self.show_document(file);
        self.note_recent();
        self.offer_recovery();
        Ok(())
    }

    /// Starts on a track that has no file.
    pub fn start_on(&mut self, file: TrackFile) {
        self.storage.untitled();
        self.show_document(file);
    }

    fn show_document(&mut self, file: TrackFile) {
        self.cancel_trial();
        self.document = Document::new(file);
        (self.tool, self.drag, self.dialog, self.trial, self.findings.0) = (Tool::Select, None, None, None, None);
        self.selection.clear();
        self.status.clear();
        self.frame_selection();
    }

    pub fn ui(&mut self, ui: &mut egui::Ui) {
        self.seconds = ui.input(|input| input.time);
        self.mind_files();
        self.read_shortcuts(ui);
        self.panels(ui);
        egui::CentralPanel::no_frame().show(ui, |ui| self.viewport(ui));
        self.show_dialog(ui);
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The window's title, with a mark for unsaved changes.
    pub fn title(&self) -> String {
        format!("{}{} - Pitlane editor", self.storage.name(), if self.document.is_modified() { "*" } else { "" })
    }

    pub fn take_request(&mut self) -> Option<Request> {
        self.request.take()
    }

    /// After the mods have reloaded.
    pub fn set_catalog(&mut self, catalog: Arc<Catalog>) {
        (self.catalog, self.findings.0) = (catalog, None);
    }

    /// One at a time, the oldest first.
    pub fn take_errand(&mut self) -> Option<Errand> {
        self.errands.pop_front()
    }

    /// Best before a file is opened, and again when the mods' tracks change.
    pub fn set_surroundings(&mut self, surroundings: Surroundings) {
        self.surroundings = surroundings;
    }

    /// Shows a line in the status bar.
    pub fn tell(&mut self, message: String) {
        self.status = message;
    }
}
