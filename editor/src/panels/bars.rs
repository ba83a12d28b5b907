//! The menu bar, with the view's and the try-out's buttons, and the status bar.

use egui::{Align, Button, Color32, DragValue, Label, Layout, MenuBar, RichText, Ui};
use pitlane_files::printable;

use super::widgets::choice;
use crate::Editor;
use crate::commands::{Command, MENUS};
use crate::view::colors::SELECTED;

impl Editor {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        let mut chosen = None;
        MenuBar::new().ui(ui, |ui| {
            for (title, entries) in MENUS {
                ui.menu_button(title, |ui| {
                    for (command, label, shortcut) in entries {
                        let keys = shortcut.map_or_else(String::new, |shortcut| ui.ctx().format_shortcut(&shortcut));
                        let button = Button::new(self.wording(*command, label)).shortcut_text(keys);
                        let button = if self.is_on(*command) { button.selected(true) } else { button };
                        chosen =
                            chosen.or(ui.add_enabled(self.can_run(*command), button).clicked().then_some(*command));
                    }
                });
            }
            ui.separator();
            for (label, command) in [("Top", Command::TopView), ("Points", Command::Handles), ("Snap", Command::Snap)] {
                chosen = chosen.or(ui.selectable_label(self.is_on(command), label).clicked().then_some(command));
            }
            let label = ui.weak("grid");
            ui.add(DragValue::new(&mut self.snap_step).range(0.1..=50.0).speed(0.1).suffix(" m")).labelled_by(label.id);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (label, command, [r, g, b]) in [
                    ("AI races  F6", Command::Trial, [34, 46, 78]),
                    ("Drive  F5", Command::DriveFromGrid, [14, 128, 76]),
                ] {
                    let button = Button::new(label).fill(Color32::from_rgb(r, g, b)).min_size(egui::vec2(90.0, 20.0));
                    chosen = chosen.or(ui.add_enabled(self.can_run(command), button).clicked().then_some(command));
                }
                self.mode_choice(ui);
                ui.separator();
                let name =
                    printable(&self.storage.name()) + if self.document.is_modified() { " (unsaved)" } else { "" };
                ui.add(Label::new(name).truncate());
            });
        });
        chosen.into_iter().for_each(|command| self.run(command, ui.ctx()));
    }

    /// A menu's entry says what it would do now.
    fn wording(&self, command: Command, usual: &str) -> String {
        let ([undo, redo], is_several) = (self.document.next_steps(), self.selection.len() > 1);
        match (command, undo, redo) {
            (Command::Undo, Some(step), _) | (Command::Redo, _, Some(step)) => {
                format!("{usual} {}", step.to_lowercase())
            }
            (Command::Quit, ..) if self.surroundings.has_title => "Back to the title".into(),
            (Command::Mirror, ..) => format!("Mirror the {}", if is_several { "selection" } else { "track" }),
            (Command::Simplify, ..) => {
                let is_partial = self.selection.iter().filter(|part| part.is_point()).count() > 1;
                format!("Simplify the {}", if is_partial { "selected points" } else { "road" })
            }
            _ => usual.to_owned(),
        }
    }

    fn mode_choice(&mut self, ui: &mut Ui) {
        let (mut id, about) = (self.mode().id().to_owned(), printable(&self.mode().extras().description));
        let modes = self.catalog.modes.iter().map(|mode| (mode.id().to_owned(), mode.name.clone())).collect();
        let size = egui::vec2(120.0, ui.available_height());
        let shown = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            choice(ui, "mode", "", &mut id, modes)
        });
        let label = ui.weak("Mode");
        let response =
            shown.inner.labelled_by(label.id).on_hover_text(format!("For test drives and AI races. {about}"));
        if response.changed() {
            self.set_mode(&id);
        }
    }

    pub(super) fn status_bar(&self, ui: &mut Ui) {
        let hint = if self.drag.is_some() { "Esc cancels." } else { self.tool.hint() };
        let course = self.document.course();
        let kind = if course.is_stage() { "stage" } else { "lap" };
        let length =
            course.road.as_ref().map_or_else(|| "arena".into(), |road| format!("{:.0} m {kind}", road.length()));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(length);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if !self.status.is_empty() {
                    ui.add(Label::new(RichText::new(printable(&self.status)).color(SELECTED)).truncate());
                }
                ui.add(Label::new(hint).truncate());
            });
        });
    }
}
