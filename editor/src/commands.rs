//! What the menus and shortcuts do. One table gives both, so the menus always show the real keys.

use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};
use glam::Vec3;
use pitlane_track::{Thing, TrackFile};

use crate::edits::{self, Template};
use crate::files::{Leaving, Purpose};
use crate::{Editor, Tool};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Command {
    New,
    Open,
    Import,
    Save,
    SaveAs,
    Export,
    Share,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    Frame,
    TopView,
    Snap,
    PlacePickup,
    PlaceRow,
    AddPoint,
    DriveHere,
    DriveFromGrid,
    Trial,
}

pub(crate) type Entry = (Command, &'static str, KeyboardShortcut);

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

pub(crate) const MENUS: [(&str, &[Entry]); 5] = [
    (
        "File",
        &[
            (Command::New, "New", ctrl(Key::N)),
            (Command::Open, "Open…", ctrl(Key::O)),
            (Command::Import, "Import…", ctrl(Key::I)),
            (Command::Save, "Save", ctrl(Key::S)),
            (Command::SaveAs, "Save as…", ctrl_shift(Key::S)),
            (Command::Export, "Export JSON…", ctrl(Key::E)),
            (Command::Share, "Share…", ctrl_shift(Key::E)),
            (Command::Quit, "Quit", ctrl(Key::Q)),
        ],
    ),
    (
        "Edit",
        &[
            (Command::Undo, "Undo", ctrl(Key::Z)),
            (Command::Redo, "Redo", ctrl_shift(Key::Z)),
            (Command::Cut, "Cut", ctrl(Key::X)),
            (Command::Copy, "Copy", ctrl(Key::C)),
            (Command::Paste, "Paste", ctrl(Key::V)),
            (Command::Duplicate, "Duplicate", ctrl(Key::D)),
            (Command::Delete, "Delete", key(Key::Delete)),
            (Command::SelectAll, "Select all", ctrl(Key::A)),
        ],
    ),
    (
        "Add",
        &[
            (Command::PlacePickup, "Pickup", key(Key::P)),
            (Command::PlaceRow, "Row of pickups", key(Key::R)),
            (Command::AddPoint, "Road point", key(Key::A)),
        ],
    ),
    (
        "View",
        &[
            (Command::Frame, "Frame selection", key(Key::F)),
            (Command::TopView, "Top view", key(Key::T)),
            (Command::Snap, "Snap to grid", key(Key::G)),
        ],
    ),
    (
        "Try",
        &[
            (Command::DriveHere, "Drive from the cursor", key(Key::F5)),
            (Command::DriveFromGrid, "Race from the grid", KeyboardShortcut::new(Modifiers::SHIFT, Key::F5)),
            (Command::Trial, "Run AI races", key(Key::F6)),
        ],
    ),
];

const ALSO: [(Command, KeyboardShortcut); 2] = [(Command::Redo, ctrl(Key::Y)), (Command::Delete, key(Key::Backspace))];

impl Editor {
    pub(crate) fn read_shortcuts(&mut self, ui: &Ui) {
        if self.dialog.is_some() {
            return;
        }
        let typing = ui.ctx().text_edit_focused();
        let listed = MENUS.iter().flat_map(|(_, entries)| *entries).map(|(command, _, shortcut)| (*command, *shortcut));
        let shortcuts: Vec<(Command, KeyboardShortcut)> = listed.chain(ALSO).collect();
        for event in ui.input(|input| input.events.clone()) {
            let command = match event {
                Event::Key { key: Key::Escape, pressed: true, .. } if !typing => {
                    self.escape();
                    None
                }
                Event::Key { key, pressed: true, modifiers, .. } => {
                    let is_it = |shortcut: &KeyboardShortcut| {
                        shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
                    };
                    shortcuts.iter().find(|(_, shortcut)| is_it(shortcut)).map(|(command, _)| *command)
                }
                // The window turns the clipboard's keys into events of their own.
                Event::Copy => Some(Command::Copy),
                Event::Cut => Some(Command::Cut),
                Event::Paste(text) if !typing => {
                    self.clipboard = text;
                    Some(Command::Paste)
                }
                _ => None,
            };
            if let Some(command) =
                command.filter(|command| self.drag.is_none() && (!typing || *command == Command::Save))
            {
                self.run(command, ui.ctx());
            }
        }
    }

    /// Backs out of one thing: a drag, then the tool, then the selection.
    fn escape(&mut self) {
        if self.drag.take().is_some() || self.field.take().is_some() {
            self.document.cancel();
        } else if self.tool != Tool::Select {
            self.tool = Tool::Select;
        } else if self.selection.is_empty() && self.surroundings.has_title {
            self.leave(Leaving::Title);
        } else {
            self.selection.clear();
        }
    }

    pub(crate) fn can_run(&self, command: Command) -> bool {
        match command {
            Command::Undo => self.document.next_steps()[0].is_some() || self.document.is_mid_gesture(),
            Command::Redo => self.document.next_steps()[1].is_some(),
            Command::Cut | Command::Copy | Command::Duplicate | Command::Delete => !self.selection.is_empty(),
            Command::Paste => !self.clipboard.is_empty(),
            Command::Trial => !self.is_trial_running(),
            _ => true,
        }
    }

    pub(crate) fn run(&mut self, command: Command, egui: &egui::Context) {
        if !self.can_run(command) {
            return;
        }
        self.document.commit();
        self.status.clear();
        match command {
            Command::New => self.leave(Leaving::New),
            Command::Open => self.leave(Leaving::Browse(Purpose::Open)),
            Command::Import => self.leave(Leaving::Browse(Purpose::Import)),
            Command::Share => self.share(),
            Command::Quit if self.surroundings.has_title => self.leave(Leaving::Title),
            Command::Quit => self.ask_to_quit(),
            Command::Save => self.save(None),
            Command::SaveAs => self.browse(Purpose::SaveAs, None),
            Command::Export => self.browse(Purpose::Export, None),
            Command::Undo | Command::Redo => self.travel(command == Command::Undo),
            Command::Copy => self.copy(egui),
            Command::Cut => [Command::Copy, Command::Delete].into_iter().for_each(|part| self.run(part, egui)),
            Command::Paste => match TrackFile::parse("the clipboard", self.clipboard.as_bytes()) {
                Ok(copies) => {
                    self.put_down("Paste", copies, self.cursor);
                    if self.cursor.is_none() {
                        self.status = "The pointer is off the road, so it was pasted beside the original.".into();
                    }
                }
                Err(_) => self.status = "The clipboard holds nothing of a track.".into(),
            },
            Command::Duplicate => {
                self.put_down("Duplicate", self.document.file().clone().extract(&self.selection), None)
            }
            Command::Delete => {
                let doomed = std::mem::take(&mut self.selection);
                self.document.edit("Delete", |file| _ = file.extract(&doomed));
            }
            Command::SelectAll => self.selection = self.document.file().things().collect(),
            Command::Frame => self.frame_selection(),
            Command::TopView => self.view.toggle_top(),
            Command::Snap => self.snap = !self.snap,
            Command::PlacePickup | Command::PlaceRow => {
                self.tool = Tool::Place {
                    template: Template::Pickup(self.pickup_kind.clone()),
                    row: command == Command::PlaceRow,
                };
            }
            Command::AddPoint => self.tool = Tool::AddPoint,
            Command::DriveHere | Command::DriveFromGrid => self.drive(command == Command::DriveHere),
            Command::Trial => self.start_trial(),
        }
    }

    fn travel(&mut self, back: bool) {
        let count = |editor: &Self| editor.document.file().things().count();
        let (before, label) = (count(self), self.document.next_steps()[usize::from(!back)].map(str::to_lowercase));
        let _ = if back { self.document.undo() } else { self.document.redo() };
        self.status =
            label.map_or_else(String::new, |label| format!("{}: {label}", if back { "Undone" } else { "Redone" }));
        // Things have been renumbered, so the selection would mean others.
        if count(self) != before {
            self.selection.clear();
        }
        self.drop_stale_selection();
    }

    fn copy(&mut self, egui: &egui::Context) {
        self.clipboard = self.document.file().clone().extract(&self.selection).to_json();
        egui.copy_text(self.clipboard.clone());
    }

    /// Adds copies round a spot on the ground, or else a little further along the road. A road point has no meaning apart
    /// from its road, so its copy is a new point half-way to the next.
    fn put_down(&mut self, label: &str, mut copies: TrackFile, spot: Option<Vec3>) {
        let course = self.document.course().clone();
        let points = std::mem::take(&mut copies.road);
        let Some(centre) = edits::centre(&copies, copies.things()) else {
            let halfway = |road: &pitlane_track::Road, point: &pitlane_track::RoadPoint| {
                let index = course.file.road.iter().position(|own| own == point)?;
                let next = road.stations().get(index + 1).copied().unwrap_or(road.length());
                Some(road.at(road.stations()[index].midpoint(next)).position)
            };
            let near = spot.or_else(|| halfway(course.road.as_ref()?, points.first()?));
            return near.into_iter().for_each(|near| self.add_point_near(near));
        };
        let onwards = course.road.as_ref().map_or(Vec3::X, |road| road.at(road.project(centre).distance).forward) * 6.0;
        let all = copies.things().collect::<std::collections::BTreeSet<Thing>>();
        edits::shift(&mut copies, &course, &all, spot.map_or(onwards, |spot| spot - centre).with_z(0.0));
        self.add(label, copies);
    }

    pub(crate) fn frame_selection(&mut self) {
        let (file, course) = (self.document.file(), self.document.course());
        let floor = ((-course.arena / 2.0).extend(0.0), (course.arena / 2.0).extend(0.0));
        let whole = || {
            edits::bounds(file, (0..file.road.len()).map(Thing::Point))
                .filter(|_| course.road.is_some())
                .unwrap_or(floor)
        };
        self.view.frame(edits::bounds(file, self.selection.iter().copied()).unwrap_or_else(whole));
    }
}
