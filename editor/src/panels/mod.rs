//! The panels round the view.

mod bars;
mod dialogs;
mod inspector;
mod outliner;
mod palette;
mod problems;

use egui::{Color32, Panel, RichText, ScrollArea, Ui};

use crate::Editor;

impl Editor {
    pub(crate) fn panels(&mut self, ui: &mut Ui) {
        Panel::top("menus").show(ui, |ui| self.menu_bar(ui));
        Panel::bottom("status").show(ui, |ui| self.status_bar(ui));
        Panel::left("left").default_size(200.0).size_range(170.0..=400.0).show(ui, |ui| {
            self.palette(ui);
            self.outliner(ui);
        });
        Panel::right("right").default_size(250.0).size_range(230.0..=500.0).show(ui, |ui| {
            ScrollArea::vertical()
                .id_salt("inspector")
                .max_height(ui.available_height() * 0.6)
                .show(ui, |ui| self.inspector(ui));
            self.trial_summary(ui);
            self.problems(ui);
        });
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text).size(14.0).color(Color32::from_rgb(25, 200, 255)));
    ui.separator();
}
