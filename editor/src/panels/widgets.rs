//! Small pieces that several panels use.

use egui::{ComboBox, Response, RichText, Ui};
use pitlane_files::printable;

use crate::view::colors::POINT;

/// The width of the labels in a form.
const LABEL_WIDTH: f32 = 84.0;

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.add(egui::Label::new(RichText::new(text).size(14.0).color(POINT)).truncate());
    ui.separator();
}

/// Returns the index of the one that was clicked.
pub(super) fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let clicked: Vec<bool> = ui.horizontal(|ui| labels.iter().map(|label| ui.button(*label).clicked()).collect()).inner;
    clicked.iter().position(|clicked| *clicked)
}

/// One line of a form.
pub(super) fn row(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> Response) -> Response {
    let line = |ui: &mut Ui| {
        let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
            ui.set_min_size(size);
            (!label.is_empty()).then(|| ui.add(egui::Label::new(label).truncate()).id)
        });
        label.inner.into_iter().fold(add(ui), Response::labelled_by)
    };
    ui.horizontal(line).inner
}

/// A list that drops down. `shown` is for a value that is none of the choices.
pub(super) fn choice<T: PartialEq>(
    ui: &mut Ui,
    salt: &str,
    shown: &str,
    value: &mut T,
    choices: Vec<(T, String)>,
) -> Response {
    let shown = printable(choices.iter().find(|(choice, _)| choice == value).map_or(shown, |(_, name)| name));
    let list = |ui: &mut Ui| {
        let offer = |(choice, name): (T, String)| ui.selectable_value(value, choice, printable(&name)).changed();
        choices.into_iter().map(offer).filter(|is_changed| *is_changed).count() > 0
    };
    let combo = ComboBox::from_id_salt(salt).width(ui.available_width().min(140.0)).height(360.0).truncate();
    let mut shown = combo.selected_text(shown).show_ui(ui, list);
    if shown.inner == Some(true) {
        shown.response.mark_changed();
    }
    shown.response
}
