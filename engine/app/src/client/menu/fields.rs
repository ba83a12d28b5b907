//! The panels beside a page's rows, and the text fields in them.

use egui::{Key, Rect, RichText, TextEdit, Ui};
use pitlane_files::printable;

use crate::client::hud::{DIM, PANEL};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Field {
    Name,
    Invitation,
    Password,
    Chat,
}

impl Field {
    /// Returns whether Enter was pressed in it. It takes the keyboard only after this frame's keys, one of which asked for that.
    pub(super) fn show(self, ui: &mut Ui, text: &mut String, hint: &str, limit: usize, focus: Option<Self>) -> bool {
        let field = TextEdit::singleline(text).id(egui::Id::unique(self)).hint_text(hint).char_limit(limit);
        let field = field.password(self == Self::Password).font(egui::FontId::proportional(17.0)).margin(6);
        let response = ui.add(field.background_color(PANEL.lerp_to_gamma(DIM, 0.16)).desired_width(f32::INFINITY));
        if focus == Some(self) {
            response.request_focus();
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }
}

pub(super) fn panel<T>(ui: &Ui, room: Rect, content: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = egui::Frame::new().fill(PANEL).corner_radius(10).inner_margin(18);
    let area = egui::Area::new(egui::Id::unique("side panel")).fixed_pos(room.min);
    let filled = |ui: &mut Ui| {
        ui.set_width(room.width() - 36.0);
        content(ui)
    };
    area.show(ui.ctx(), |ui| frame.show(ui, filled).inner).inner
}

pub(super) fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(printable(text)).size(15.0).color(DIM));
}
