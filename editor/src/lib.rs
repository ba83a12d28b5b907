//! The track editor: egui panels round the game's own 3D view. It has no window and runs no Lua; the program shows its
//! scene, and does what it requests.

mod commands;
mod files;
mod host;
mod model;
mod panels;
mod pointer;
mod tool;
mod trying;
mod view;

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use pitlane_files::Problem;
use pitlane_sim::Catalog;
use pitlane_track::{Part, TrackFile};

pub use host::{BundledTrack, Errand, Report, Request, Surroundings, Trial};
pub use model::document::Document;

use crate::commands::Clipboard;
use crate::files::{Dialog, Storage};
use crate::model::marks::Marks;
use crate::panels::Panels;
use crate::pointer::{Drag, Preview};
use crate::tool::Tool;
use crate::trying::{Checked, Races};
use crate::view::{Reference, Showing, View};

pub struct Editor {
    document: Document,
    storage: Storage,
    catalog: Arc<Catalog>,
    surroundings: Surroundings,
    view: View,
    showing: Showing,
    reference: Option<Reference>,
    selection: BTreeSet<Part>,
    marks: Marks,
    tool: Tool,
    /// The kind that "+ Pickup" places; `None` is the standard box.
    pickup_kind: Option<String>,
    drag: Option<Drag>,
    preview: Option<Preview>,
    snap: bool,
    snap_step: f32,
    /// The ground under the pointer, or for a tool that reaches beyond the road, the place beside it.
    cursor: Option<Vec3>,
    /// Where the pointer last was in the view.
    last_pointed: Option<model::ground::Ray>,
    /// Where the model that is being added goes.
    model_spot: Option<Vec3>,
    clipboard: Clipboard,
    panels: Panels,
    dialog: Option<Dialog>,
    checked: Checked,
    trial: Option<Races>,
    /// The mode that was chosen for test drives.
    mode: Option<String>,
    status: String,
    request: Option<Request>,
    errands: VecDeque<Errand>,
    seconds: f64,
}

impl Editor {
    /// Starts on a new track. Unsaved work is kept in `recovery`, and offered when it is found there.
    pub fn new(catalog: Arc<Catalog>, recovery: Option<PathBuf>) -> Self {
        let mut editor = Self {
            document: Document::new(TrackFile::starter()),
            storage: Storage::new(recovery),
            catalog,
            surroundings: Surroundings::default(),
            view: View::default(),
            showing: Showing::default(),
            reference: None,
            selection: BTreeSet::new(),
            marks: Marks::default(),
            tool: Tool::Select,
            pickup_kind: None,
            drag: None,
            preview: None,
            snap: false,
            snap_step: 1.0,
            cursor: None,
            last_pointed: None,
            model_spot: None,
            clipboard: Clipboard::default(),
            panels: Panels::default(),
            dialog: None,
            checked: Checked::default(),
            trial: None,
            mode: None,
            status: String::new(),
            request: None,
            errands: VecDeque::new(),
            seconds: 0.0,
        };
        editor.frame_selection();
        editor.offer_recovery();
        editor
    }

    /// Opens a file. One that does not exist yet is a new track, to be saved there.
    pub fn open(&mut self, path: &Path) -> Result<(), Problem> {
        let file = self.storage.open(path)?;
        self.show_document(file);
        self.note_recent();
        self.recall_reference();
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
        (self.document, self.marks, self.checked) = (Document::new(file), Marks::default(), Checked::default());
        (self.tool, self.drag, self.preview, self.dialog, self.reference) = (Tool::Select, None, None, None, None);
        self.selection.clear();
        self.panels.import_notes.clear();
        self.status.clear();
        self.frame_selection();
    }

    pub fn ui(&mut self, ui: &mut egui::Ui) {
        self.seconds = ui.input(|input| input.time);
        self.mind_files();
        self.read_shortcuts(ui);
        self.catch_up();
        self.show_panels(ui);
        egui::CentralPanel::no_frame().show(ui, |ui| self.viewport(ui));
        self.show_dialog(ui);
        self.catch_up();
    }

    /// Brings what refers to the track's parts into line with it, after a change.
    fn catch_up(&mut self) {
        if !self.document.is_mid_gesture() {
            self.marks.follow(self.document.shared_track());
            self.document.hide(&self.marks.hidden);
            self.checked.renew(&self.document, &self.catalog);
        }
        let track = self.document.track();
        self.selection.retain(|part| match part {
            Part::Branch(index) => *index < track.branches.len(),
            _ => track.place(*part).is_some() && self.marks.is_free(*part),
        });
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

    /// One at a time, the oldest first.
    pub fn take_errand(&mut self) -> Option<Errand> {
        self.errands.pop_front()
    }

    /// What the mods define, as it was last told.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// After the mods have reloaded.
    pub fn set_catalog(&mut self, catalog: Arc<Catalog>) {
        (self.catalog, self.checked) = (catalog, Checked::default());
        self.panels.forget_pictures();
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
