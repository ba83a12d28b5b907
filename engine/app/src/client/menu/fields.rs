//! The panels beside a page's rows, and the text fields in them.

use egui::{Color32, Key, Rect, RichText, TextEdit, Ui};
use pitlane_files::printable;

use crate::client::hud::{DIM, PANEL, WHITE, heavy};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Field {
    Name,
    Invitation,
    Password,
    Chat,
    Search,
    Address,
    SetName,
    Path,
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
        let height = room.height() - 36.0;
        egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, content).inner
    };
    area.show(ui.ctx(), |ui| frame.show(ui, filled).inner).inner
}

pub(super) fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(printable(text)).size(15.0).color(DIM));
}

pub(super) fn title(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.add(egui::Label::new(RichText::new(printable(text)).font(heavy(24.0)).color(WHITE)).truncate());
}

/// It may have several lines, and leaves no room when it has none.
pub(super) fn paragraph(ui: &mut Ui, text: &str, color: Color32) {
    const LONGEST: usize = 2000;
    if !text.is_empty() {
        let lines: Vec<String> = text[..text.floor_char_boundary(LONGEST)].lines().map(printable).collect();
        ui.add_space(4.0);
        ui.label(RichText::new(lines.join("\n")).size(15.0).color(color));
    }
}
