//! What the menus and shortcuts do.

mod clipboard;
mod menus;
mod reshaping;

use egui::{Event, Key, Ui};
use pitlane_track::Part;

pub(crate) use self::clipboard::Clipboard;
pub(crate) use self::menus::{Command, MENUS};
use crate::files::{Leaving, Purpose};
use crate::model::placing::Template;
use crate::model::transform;
use crate::{Editor, Tool};

impl Editor {
    pub(crate) fn read_shortcuts(&mut self, ui: &Ui) {
        if self.dialog.is_some() {
            return;
        }
        // Esc has already taken the keyboard from a field, or is about to close a menu.
        let typing = ui.ctx().text_edit_focused();
        let is_taken = typing || self.panels.was_typing || egui::Popup::is_any_open(ui.ctx());
        for event in ui.input(|input| input.events.clone()) {
            let command = match event {
                Event::Key { key: Key::Escape, pressed: true, repeat, .. } => {
                    self.escape(is_taken || repeat);
                    if self.dialog.is_some() {
                        // The key that has opened it must not close it too.
                        ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape));
                    }
                    None
                }
                Event::Key { key, pressed: true, modifiers, .. } => menus::for_key(key, modifiers),
                // The window turns the clipboard's keys into events of their own.
                Event::Copy => Some(Command::Copy),
                Event::Cut => Some(Command::Cut),
                Event::Paste(text) if !typing && self.drag.is_none() => {
                    self.paste(text);
                    None
                }
                _ => None,
            };
            if let Some(command) =
                command.filter(|command| self.drag.is_none() && (!typing || *command == Command::Save))
            {
                self.run(command, ui.ctx());
            }
        }
        self.await_clipboard();
    }

    /// Backs out of one thing: a drag, then the tool, then the selection, and then the editor.
    fn escape(&mut self, only_a_drag: bool) {
        if self.drag.take().is_some() || self.panels.drop_gesture() {
            self.document.cancel();
        } else if only_a_drag {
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
            Command::Shortcut | Command::Stunt(_) | Command::Reverse | Command::Simplify => {
                self.document.road().is_some()
            }
            Command::Mirror | Command::SpreadBoxes => self.document.error().is_none(),
            Command::Trial => !self.is_trial_running(),
            _ => true,
        }
    }

    /// Whether a command that switches something has it on.
    pub(crate) fn is_on(&self, command: Command) -> bool {
        match command {
            Command::TopView => self.view.is_top(),
            Command::Snap => self.snap,
            Command::Handles => self.showing.points,
            Command::Profile => self.panels.shows_profile(),
            Command::Shortcut => matches!(self.tool, Tool::Shortcut(_)),
            Command::Stunt(stunt) => self.tool == Tool::Stunt(stunt),
            _ => false,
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
            Command::Quit => self.leave(if self.surroundings.has_title { Leaving::Title } else { Leaving::Quit }),
            Command::Save => self.save(None),
            Command::SaveAs => self.browse(Purpose::SaveAs, None),
            Command::Export => self.browse(Purpose::Export, None),
            Command::Share => self.share(),
            Command::Undo | Command::Redo => self.travel(command == Command::Undo),
            Command::Copy => self.copy(egui),
            Command::Cut => [Command::Copy, Command::Delete].into_iter().for_each(|part| self.run(part, egui)),
            Command::Paste => self.ask_for_clipboard(egui),
            Command::Duplicate => self.duplicate(),
            Command::Delete => {
                let doomed = std::mem::take(&mut self.selection);
                self.document.change("Delete", |track| _ = track.take_out(&doomed));
            }
            Command::SelectAll => self.selection = self.document.track().parts().collect(),
            Command::PlacePickup | Command::PlaceRow => {
                let template = Template::Pickup(self.pickup_kind.clone());
                self.tool = Tool::Place { template, row: command == Command::PlaceRow };
            }
            Command::AddPoint => self.tool = Tool::AddPoint,
            Command::Shortcut => self.tool = Tool::Shortcut(Vec::new()),
            Command::Stunt(stunt) => self.tool = Tool::Stunt(stunt),
            Command::AddModel => self.browse(Purpose::Model, None),
            Command::Mirror => self.mirror(),
            Command::Reverse => self.reverse(),
            Command::Simplify => self.simplify(),
            Command::SpreadBoxes => self.spread_boxes(),
            Command::Frame => self.frame_selection(),
            Command::TopView => self.view.set_top(!self.view.is_top()),
            Command::Snap => self.snap = !self.snap,
            Command::Handles => self.showing.points = !self.showing.points,
            Command::Profile => self.panels.toggle_profile(),
            Command::Reference => self.browse(Purpose::Reference, None),
            Command::DriveHere | Command::DriveFromGrid => self.drive(command == Command::DriveHere),
            Command::Trial => self.start_trial(),
        }
        self.catch_up();
    }

    fn travel(&mut self, back: bool) {
        let parts = self.document.track().parts();
        let label = self.document.next_steps()[usize::from(!back)].map(str::to_lowercase);
        let _ = if back { self.document.undo() } else { self.document.redo() };
        self.status =
            label.map_or_else(String::new, |label| format!("{}: {label}", if back { "Undone" } else { "Redone" }));
        // Things have been renumbered, so the selection would mean others.
        if parts.ne(self.document.track().parts()) {
            self.selection.clear();
        }
    }

    pub(crate) fn frame_selection(&mut self) {
        let (track, course) = (self.document.track(), self.document.course());
        let floor = ((-course.arena / 2.0).extend(0.0), (course.arena / 2.0).extend(0.0));
        let whole = || {
            let points = track.parts().take_while(|part| Part::is_point(*part));
            transform::bounds(track, points).filter(|_| course.road.is_some()).unwrap_or(floor)
        };
        self.view.frame(transform::bounds(track, self.selection.iter().copied()).unwrap_or_else(whole));
    }
}
