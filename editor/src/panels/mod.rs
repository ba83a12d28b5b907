//! The panels round the view.

mod bars;
mod browser;
mod dialogs;
mod inspector;
mod outliner;
mod palette;
mod pictures;
mod problems;
mod profile;
mod shelf;
mod widgets;

use egui::{Panel, ScrollArea, Ui};

use self::shelf::Tab;
use crate::Editor;

/// What the panels remember from frame to frame.
#[derive(Default)]
pub(crate) struct Panels {
    pictures: pictures::Pictures,
    list: outliner::List,
    tab: Tab,
    /// The inspector's field whose edit is still going on, with its value if the track does not hold that.
    field: Option<(egui::Id, f64)>,
    /// The drag in the elevation profile.
    lift: Option<profile::Lift>,
    /// Whether a field had the keyboard in the last frame.
    pub(crate) was_typing: bool,
    /// What the last import changed to make its line raceable.
    pub(crate) import_notes: Vec<String>,
}

impl Panels {
    /// Lets go of what a panel is editing, and returns whether there was anything.
    pub(crate) fn drop_gesture(&mut self) -> bool {
        self.field.take().is_some() | self.lift.take().is_some()
    }

    pub(crate) fn forget_pictures(&mut self) {
        self.pictures = Default::default();
    }

    pub(crate) fn shows_profile(&self) -> bool {
        self.tab == Tab::Profile
    }

    pub(crate) fn toggle_profile(&mut self) {
        self.tab = if self.shows_profile() { Tab::Bodies } else { Tab::Profile };
    }
}

impl Editor {
    pub(crate) fn show_panels(&mut self, ui: &mut Ui) {
        Panel::top("menus").show(ui, |ui| self.menu_bar(ui));
        Panel::bottom("status").show(ui, |ui| self.status_bar(ui));
        Panel::left("left").default_size(200.0).size_range(190.0..=400.0).show(ui, |ui| {
            self.palette(ui);
            self.outliner(ui);
        });
        self.catch_up();
        Panel::right("right").default_size(256.0).size_range(250.0..=500.0).show(ui, |ui| {
            // A panel grows to hold what is in it, so that gets a `Ui` of its own.
            let area = ui.available_rect_before_wrap();
            let inside = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
            ScrollArea::vertical()
                .id_salt("inspector")
                .max_height(area.height() * 0.62)
                .auto_shrink([false, true])
                .show(inside, |ui| self.inspector(ui));
            self.catch_up();
            ScrollArea::vertical().id_salt("findings").auto_shrink(false).show(inside, |ui| self.findings(ui));
            ui.advance_cursor_after_rect(area);
        });
        self.catch_up();
        Panel::bottom("shelf").resizable(false).exact_size(self.shelf_height()).show(ui, |ui| self.shelf(ui));
        self.panels.was_typing = ui.ctx().text_edit_focused();
    }
}
