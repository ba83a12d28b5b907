//! The menu bar, with the view's and the try-out's buttons, and the status bar.

use egui::{Align, Button, Color32, DragValue, Layout, MenuBar, Ui};
use pitlane_files::printable;

use crate::commands::{Command, MENUS};
use crate::{Editor, Tool};

impl Editor {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        let mut chosen = None;
        MenuBar::new().ui(ui, |ui| {
            for (title, entries) in MENUS {
                ui.menu_button(title, |ui| {
                    for (command, label, shortcut) in entries {
                        let step = [Command::Undo, Command::Redo]
                            .iter()
                            .zip(self.document.next_steps())
                            .find(|(own, _)| *own == command);
                        let label = step
                            .and_then(|(_, step)| step)
                            .map_or((*label).to_owned(), |step| format!("{label} {}", step.to_lowercase()));
                        let is_back = *command == Command::Quit && self.surroundings.has_title;
                        let label = if is_back { "Back to the title".to_owned() } else { label };
                        let button = Button::new(label).shortcut_text(ui.ctx().format_shortcut(shortcut));
                        chosen =
                            chosen.or(ui.add_enabled(self.can_run(*command), button).clicked().then_some(*command));
                    }
                });
            }
            ui.separator();
            let mut toggle = |ui: &mut Ui, on: bool, label: &str, command| {
                chosen = chosen.or(ui.selectable_label(on, label).clicked().then_some(command))
            };
            toggle(ui, self.view.is_from_above(), "Top", Command::TopView);
            toggle(ui, self.snap, "Snap", Command::Snap);
            let label = ui.weak("grid");
            ui.add(DragValue::new(&mut self.snap_step).range(0.1..=50.0).speed(0.1).suffix(" m")).labelled_by(label.id);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (label, command, fill) in [
                    ("AI races  F6", Command::Trial, [34, 46, 78]),
                    ("Drive  F5", Command::DriveFromGrid, [14, 128, 76]),
                ] {
                    let button = Button::new(label)
                        .fill(Color32::from_rgb(fill[0], fill[1], fill[2]))
                        .min_size(egui::vec2(90.0, 20.0));
                    chosen = chosen.or(ui.add_enabled(self.can_run(command), button).clicked().then_some(command));
                }
                ui.label(printable(&self.storage.name()) + if self.document.is_modified() { " (unsaved)" } else { "" });
            });
        });
        chosen.into_iter().for_each(|command| self.run(command, ui.ctx()));
    }

    pub(super) fn status_bar(&self, ui: &mut Ui) {
        let hint = match &self.tool {
            _ if self.drag.is_some() => "Esc cancels.",
            Tool::Place { row: true, .. } => "Click the road to place a row across it. Esc or a right click stops.",
            Tool::Place { .. } => "Click the road to place one, or drag for a row. Esc or a right click stops.",
            Tool::AddPoint => "Click on the road or beside it to add a point. Esc or a right click stops.",
            Tool::Select => {
                "Drag a blue point to shape the road; double-click the road to add one.  Right drag orbits, middle or Shift + right drag pans, the wheel zooms."
            }
        };
        let length = self
            .document
            .course()
            .road
            .as_ref()
            .map_or_else(|| "arena".into(), |road| format!("{:.0} m", road.length()));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(length);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if !self.status.is_empty() {
                    ui.add(
                        egui::Label::new(egui::RichText::new(printable(&self.status)).color(crate::overlay::SELECTED))
                            .truncate(),
                    );
                }
                ui.add(egui::Label::new(hint).truncate());
            });
        });
    }
}
