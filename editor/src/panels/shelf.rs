//! The panel under the view: the bodies that the loaded mods let a track place, or the elevation profile.

use egui::{ScrollArea, Ui, vec2};
use pitlane_files::printable;

use super::pictures::{draw_model, tile};
use crate::commands::Command;
use crate::model::placing::Template;
use crate::model::{kinds, names};
use crate::{Editor, Tool};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tab {
    #[default]
    Bodies,
    Profile,
    /// Only the tabs show.
    Folded,
}

impl Editor {
    pub(super) fn shelf_height(&self) -> f32 {
        match self.panels.tab {
            Tab::Bodies => 98.0,
            Tab::Profile => 170.0,
            Tab::Folded => 26.0,
        }
    }

    pub(super) fn shelf(&mut self, ui: &mut Ui) {
        ui.add_space(2.0);
        let shown = self.panels.tab;
        ui.horizontal(|ui| {
            for (tab, label) in [(Tab::Bodies, "Hazards and scenery"), (Tab::Profile, "Elevation")] {
                if ui.selectable_label(shown == tab, label).clicked() {
                    self.panels.tab = if shown == tab { Tab::Folded } else { tab };
                }
            }
            if shown == Tab::Profile {
                ui.weak("Drag a point up or down. Double-click to add one.");
            }
        });
        self.showing.pointed = None;
        match shown {
            Tab::Bodies => _ = ScrollArea::horizontal().show(ui, |ui| ui.horizontal(|ui| self.body_kinds(ui))),
            Tab::Profile => self.profile(ui),
            Tab::Folded => {}
        }
        if !self.panels.shows_profile() && self.panels.lift.take().is_some() {
            self.document.commit();
        }
    }

    fn body_kinds(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (catalog, size) = (self.catalog.clone(), vec2(70.0, 66.0));
        let own = tile(ui, size, "Your model…", false, draw_model);
        if own.on_hover_text("A glTF file becomes scenery. You can also drop one on the view.").clicked() {
            self.run(Command::AddModel, ui.ctx());
        }
        for kind in kinds::placeable(&catalog) {
            let (tool, extras) = (Tool::place(Template::Body(kind.id().to_owned())), kind.extras());
            let paint = |painter: &_, rect| self.panels.pictures.paint(painter, &kind.look, rect);
            let response = tile(ui, size, &names::of_body(kind), self.tool == tool, paint);
            if response.on_hover_text(printable(format!("{} ({})", extras.description, kind.id()).trim())).clicked() {
                self.tool = tool;
                self.status.clear();
            }
        }
        if kinds::placeable(&catalog).next().is_none() {
            ui.weak("  No loaded mod has a body to place. One that is defined with `fields` appears here.");
        }
    }
}
