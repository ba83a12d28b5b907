//! The file browser, with Open's shelves of recent and bundled tracks, and the options of an import.

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Color32, DragValue, Key, ScrollArea, TextEdit, Ui};
use pitlane_files::printable;
use pitlane_track::{ImportSettings, UpAxis, range};

use super::widgets::buttons;
use crate::Surroundings;
use crate::files::{Browser, Purpose, Shelf};

/// Returns 0 to go on, and 1 to cancel.
pub(super) fn browse(ui: &mut Ui, browser: &mut Browser, surroundings: &Surroundings) -> Option<usize> {
    let (title, verb) = match browser.purpose {
        Purpose::Open => ("Open a track", "Open"),
        Purpose::Import => ("Import a line: GPX, KML, KMZ, CSV, GeoJSON or King Tide", "Import"),
        Purpose::SaveAs => ("Save the track as", "Save"),
        Purpose::Export => ("Export a copy as plain JSON", "Export"),
        Purpose::Share => ("Share the track as one zip", "Share"),
        Purpose::Model => ("Add a glTF model as scenery", "Add it"),
        Purpose::Reference => ("Choose a picture to trace", "Open"),
    };
    ui.heading(title);
    if browser.purpose == Purpose::Open {
        ui.horizontal(|ui| shelves(ui, browser));
    }
    let is_home = surroundings.tracks.as_ref() == Some(&browser.folder);
    let place = match browser.shelf {
        Shelf::Files if is_home => "Your tracks, which are in the game's menu".to_owned(),
        Shelf::Files => printable(&browser.folder.display().to_string()),
        Shelf::Recent => "The latest first".to_owned(),
        Shelf::Bundled => "The game's and the mods' tracks, which open as copies".to_owned(),
    };
    ui.horizontal_wrapped(|ui| {
        ui.weak(place).on_hover_text(printable(&browser.folder.display().to_string()));
        let is_away =
            browser.shelf == Shelf::Files && !is_home && matches!(browser.purpose, Purpose::Open | Purpose::SaveAs);
        if let Some(home) = surroundings.tracks.as_ref().filter(|_| is_away && ui.link("Go to your tracks").clicked()) {
            browser.error = std::fs::create_dir_all(home).err().map(|error| format!("{}: {error}", home.display()));
            browser.folder.clone_from(home);
        }
    });
    let mut accepted = list(ui, browser, surroundings);
    if browser.shelf == Shelf::Files {
        accepted |= ui.horizontal(|ui| name_field(ui, browser)).inner;
    }
    if browser.purpose == Purpose::Import {
        import_fields(ui, &mut browser.import);
    }
    let replacing = browser.replacing.as_ref().map(|path| format!("{} exists already.", path.display()));
    if let Some(message) = browser.error.as_ref().or(replacing.as_ref()) {
        ui.colored_label(Color32::LIGHT_RED, printable(message));
    }
    // Only the button replaces a file: a second Enter is too easily pressed.
    buttons(ui, &[if replacing.is_some() { "Replace it" } else { verb }, "Cancel"])
        .or((accepted && replacing.is_none()).then_some(0))
}

fn shelves(ui: &mut Ui, browser: &mut Browser) {
    for (shelf, label) in [(Shelf::Files, "Files"), (Shelf::Recent, "Recent"), (Shelf::Bundled, "Bundled")] {
        if ui.selectable_value(&mut browser.shelf, shelf, label).changed() {
            (browser.name, browser.error) = (String::new(), None);
        }
    }
}

/// Returns whether a row was opened.
fn list(ui: &mut Ui, browser: &mut Browser, surroundings: &Surroundings) -> bool {
    // Each row's name for the browser, its label, and a note.
    let rows: Vec<[String; 3]> = match browser.shelf {
        Shelf::Files => browser.listing().into_iter().map(|name| [name.clone(), name, String::new()]).collect(),
        Shelf::Recent => (browser.recent.iter())
            .map(|path| [Some(path.as_os_str()), path.file_name(), path.parent().and_then(|it| it.file_name())])
            .map(|parts| parts.map(|part| part.unwrap_or_default().display().to_string()))
            .collect(),
        Shelf::Bundled => (surroundings.bundled.iter())
            .map(|track| (track.id.clone(), track.id.split_once(':').unwrap_or(("", &track.id))))
            .map(|(id, (owner, name))| [id, crate::model::names::readable(name), owner.to_owned()])
            .collect(),
    };
    let mut accepted = false;
    ScrollArea::vertical().min_scrolled_height(220.0).max_height(220.0).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().button_padding = egui::vec2(4.0, 1.0);
        if rows.is_empty() {
            ui.weak("None yet.");
        }
        for [name, label, note] in rows {
            let button = Button::selectable(browser.name == name, printable(&label)).truncate();
            let button = if note.is_empty() { button.right_text(()) } else { button.shortcut_text(printable(&note)) };
            let row = ui.add(button.min_size(egui::vec2(ui.available_width(), 0.0)));
            if row.clicked() {
                accepted = !name.ends_with('/') && row.double_clicked();
                browser.choose(name);
            }
        }
    });
    accepted
}

/// Returns whether Enter was pressed in it.
fn name_field(ui: &mut Ui, browser: &mut Browser) -> bool {
    let label = ui.label("File name");
    let field = ui.add(TextEdit::singleline(&mut browser.name).desired_width(f32::INFINITY)).labelled_by(label.id);
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if field.changed() {
        (browser.replacing, browser.error) = (None, None);
    }
    if browser.is_fresh {
        // All but the ending, so that typing replaces the name.
        let stem = browser.name.rsplit_once('.').map_or(&*browser.name, |(stem, _)| stem);
        let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(stem.chars().count()))));
        state.store(ui.ctx(), field.id);
        browser.is_fresh = !field.has_focus();
    }
    if browser.is_fresh || ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    entered
}

fn import_fields(ui: &mut Ui, settings: &mut ImportSettings) {
    ui.horizontal(|ui| {
        let label = ui.label("Scale");
        ui.add(DragValue::new(&mut settings.scale).range(0.001..=1000.0).speed(0.1)).labelled_by(label.id);
        let (mut fixed, mut width) = (settings.width.is_some(), settings.width.unwrap_or(16.0));
        let label = ui.checkbox(&mut fixed, "Width");
        ui.add_enabled(fixed, DragValue::new(&mut width).range(range::WIDTH.0..=range::WIDTH.1).suffix(" m"))
            .labelled_by(label.id);
        settings.width = fixed.then_some(width);
        ui.checkbox(&mut settings.mend, "Mend")
            .on_hover_text("Takes out a receiver's glitches, and keeps one lap of several.");
    });
    ui.horizontal(|ui| {
        ui.label("Make it");
        for (closed, label) in [(None, "As its ends lie"), (Some(true), "A circuit"), (Some(false), "A stage")] {
            ui.selectable_value(&mut settings.closed, closed, label);
        }
    });
    ui.horizontal(|ui| {
        ui.label("Up").on_hover_text("Which of a table's columns is the height.");
        for (up, label) in [(None, "As it looks"), (Some(UpAxis::Z), "Z is up"), (Some(UpAxis::Y), "Y is up")] {
            ui.selectable_value(&mut settings.up, up, label);
        }
    });
    ui.horizontal(|ui| {
        for (value, label, hint) in
            [(&mut settings.columns, "Columns", "such as _,lat,lon"), (&mut settings.line, "Line", "name or number")]
        {
            let (label, mut text) = (ui.label(label), value.take().unwrap_or_default());
            ui.add(TextEdit::singleline(&mut text).hint_text(hint).desired_width(140.0)).labelled_by(label.id);
            *value = (!text.is_empty()).then_some(text);
        }
    });
}
