//! The questions about files.

use egui::{Key, Modal, Ui};
use pitlane_files::printable;

use super::browser::browse;
use super::widgets::buttons;
use crate::Editor;
use crate::files::Dialog;

impl Editor {
    pub(crate) fn show_dialog(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let name = self.storage.name();
        let shown = Modal::new(egui::Id::unique("dialog")).show(ui.ctx(), |ui| {
            ui.set_width(480.0);
            ui.spacing_mut().button_padding = egui::vec2(10.0, 4.0);
            match &mut dialog {
                Dialog::Unsaved(_) => ask(
                    ui,
                    "Unsaved changes",
                    &format!("{name} has changes that are not saved."),
                    &["Save them", "Discard them", "Cancel"],
                ),
                Dialog::ChangedOnDisk(_) => ask(
                    ui,
                    "Changed on disk",
                    &format!("Something else has changed {name}, and you have unsaved changes."),
                    &["Load theirs", "Keep mine"],
                ),
                Dialog::Recover(draft) => {
                    let of = draft
                        .path
                        .as_ref()
                        .map_or_else(|| "an untitled track".into(), |path| path.display().to_string());
                    ask(
                        ui,
                        "Unsaved work was found",
                        &format!("The editor stopped without saving changes to {of}."),
                        &["Recover", "Discard them", "Later"],
                    )
                }
                Dialog::Model(path) => ask(
                    ui,
                    "Add a model",
                    &format!(
                        "{} becomes scenery. Bikes bump into a solid model, and pass through any other.",
                        path.file_name().unwrap_or_default().display()
                    ),
                    &["Solid", "Not solid", "Cancel"],
                ),
                Dialog::Shared(message) => ask(ui, "Ready to share", message, &["OK"]),
                Dialog::Failed(message) => ask(ui, "A problem with the file", message, &["OK"]),
                Dialog::Browse(browser) => browse(ui, browser, &self.surroundings),
            }
        });
        let escaped = ui.input(|input| input.key_pressed(Key::Escape));
        match (dialog, shown.inner) {
            (dialog, None) if !escaped => self.dialog = Some(dialog),
            (Dialog::Unsaved(leaving), Some(0)) => self.save(Some(leaving)),
            (Dialog::Unsaved(leaving), Some(1)) => self.go_on(leaving),
            (Dialog::ChangedOnDisk(theirs), Some(0)) => self.take_from_disk(*theirs),
            (Dialog::ChangedOnDisk(_), _) => self.document.set_saved(false),
            (Dialog::Recover(draft), Some(0)) => self.recover(*draft),
            (Dialog::Recover(draft), Some(1)) => _ = std::fs::remove_file(draft.kept_in),
            (Dialog::Model(path), Some(answer @ 0..=1)) => self.ask_for_model(path, answer == 0),
            (Dialog::Browse(browser), Some(0)) => self.accept(browser),
            _ => {}
        }
    }
}

/// Returns the index of the answer that was clicked.
fn ask(ui: &mut Ui, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    ui.heading(title);
    text.lines().for_each(|line| _ = ui.label(printable(line)));
    buttons(ui, answers)
}
