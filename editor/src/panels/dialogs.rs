//! The questions about files, and the file browser.

use egui::{Color32, DragValue, Key, Modal, ScrollArea, TextEdit, Ui};
use pitlane_files::printable;
use pitlane_track::range;

use crate::Editor;
use crate::files::{Browser, Dialog, Purpose};

impl Editor {
    pub(crate) fn show_dialog(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let name = self.storage.name();
        let shown = Modal::new(egui::Id::unique("dialog")).show(ui.ctx(), |ui| {
            ui.set_width(440.0);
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
                Dialog::Browse(browser) => browse(ui, browser),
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
    ui.label(printable(text));
    buttons(ui, answers)
}

fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let clicked: Vec<bool> = ui.horizontal(|ui| labels.iter().map(|label| ui.button(*label).clicked()).collect()).inner;
    clicked.iter().position(|clicked| *clicked)
}

fn browse(ui: &mut Ui, browser: &mut Browser) -> Option<usize> {
    let (title, verb) = match browser.purpose {
        Purpose::Open => ("Open a track", "Open"),
        Purpose::Import => ("Import a centre-line CSV, GeoJSON or King Tide track", "Import"),
        Purpose::SaveAs => ("Save the track as", "Save"),
        Purpose::Export => ("Export a copy as plain JSON", "Export"),
        Purpose::Share => ("Share the track as one zip", "Share"),
        Purpose::Model => ("Add a glTF model as scenery", "Add"),
        Purpose::Reference => ("Choose a picture to trace", "Open"),
    };
    ui.heading(title);
    ui.weak(printable(&browser.folder.display().to_string()));
    let mut accepted = false;
    ScrollArea::vertical().min_scrolled_height(200.0).max_height(200.0).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().button_padding = egui::vec2(4.0, 1.0);
        for name in browser.listing() {
            let row = ui.selectable_label(browser.name == name, printable(&name));
            if row.clicked() {
                accepted = name.ends_with('/') || row.double_clicked();
                browser.name = name;
            }
        }
    });
    ui.horizontal(|ui| {
        let label = ui.label("File name");
        let field = ui.add(TextEdit::singleline(&mut browser.name).desired_width(f32::INFINITY)).labelled_by(label.id);
        accepted |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if field.changed() {
            (browser.replacing, browser.error) = (None, None);
        }
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
    });
    if browser.purpose == Purpose::Import {
        ui.horizontal(|ui| import_fields(ui, browser));
    }
    let replacing = browser.replacing.as_ref().map(|path| format!("{} exists already.", path.display()));
    if let Some(message) = browser.error.as_ref().or(replacing.as_ref()) {
        ui.colored_label(Color32::LIGHT_RED, printable(message));
    }
    // Only the button replaces a file: a second Enter is too easily pressed.
    buttons(ui, &[if replacing.is_some() { "Replace it" } else { verb }, "Cancel"])
        .or((accepted && replacing.is_none()).then_some(0))
}

fn import_fields(ui: &mut Ui, browser: &mut Browser) {
    let label = ui.label("Scale");
    ui.add(DragValue::new(&mut browser.import.scale).range(0.001..=1000.0).speed(0.1)).labelled_by(label.id);
    let (mut fixed, mut width) = (browser.import.width.is_some(), browser.import.width.unwrap_or(16.0));
    let label = ui.checkbox(&mut fixed, "Width");
    ui.add_enabled(fixed, DragValue::new(&mut width).range(range::WIDTH.0..=range::WIDTH.1).suffix(" m"))
        .labelled_by(label.id);
    browser.import.width = fixed.then_some(width);
}
