//! The tools, and the kinds of pickup that the loaded mods define.

use egui::{Button, ScrollArea, Ui, vec2};
use pitlane_files::printable;
use pitlane_track::PropShape;

use super::pictures::{draw_shortcut, draw_stunt, tile};
use super::widgets::heading;
use crate::commands::Command;
use crate::model::kinds;
use crate::model::placing::Template;
use crate::model::stunts::Stunt;
use crate::{Editor, Tool};

const GAP: f32 = 4.0;

impl Editor {
    pub(super) fn palette(&mut self, ui: &mut Ui) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            self.plain_tools(ui);
            self.road_tools(ui);
            self.pickup_kinds(ui);
        });
    }

    fn plain_tools(&mut self, ui: &mut Ui) {
        heading(ui, "Tools");
        let (pickup, prop) = (Template::Pickup(self.pickup_kind.clone()), |shape| Tool::place(Template::Prop(shape)));
        let lines = [
            vec![("Select", Tool::Select), ("+ Point", Tool::AddPoint)],
            vec![("+ Pickup", Tool::place(pickup.clone())), ("+ Row", Tool::Place { template: pickup, row: true })],
            vec![("+ Pad", Tool::place(Template::Pad)), ("+ Marker", Tool::place(Template::Marker))],
            vec![
                ("+ Crate", prop(PropShape::Crate)),
                ("+ Wall", prop(PropShape::Wall)),
                ("+ Ramp", prop(PropShape::Ramp)),
            ],
        ];
        for line in lines {
            let size = vec2(share_of(ui, line.len()), 24.0);
            ui.horizontal(|ui| {
                ui.spacing_mut().button_padding.x = 1.0;
                for (label, tool) in line {
                    if ui.add_sized(size, Button::new(label).selected(self.tool == tool)).clicked() {
                        self.tool = tool;
                        self.status.clear();
                    }
                }
            });
        }
    }

    fn road_tools(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        let commands: Vec<Command> = std::iter::once(Command::Shortcut).chain(Stunt::ALL.map(Command::Stunt)).collect();
        let mut chosen = None;
        for line in [&commands[..2], &commands[2..]] {
            let size = vec2(share_of(ui, line.len()), 46.0);
            ui.horizontal(|ui| {
                if !self.can_run(Command::Shortcut) {
                    ui.disable();
                }
                for command in line.iter().copied() {
                    let is_on = self.is_on(command);
                    let response = match command {
                        Command::Stunt(stunt) => {
                            tile(ui, size, stunt.name(), is_on, |it, rect| draw_stunt(it, rect, stunt))
                        }
                        _ => tile(ui, size, "Shortcut", is_on, draw_shortcut),
                    };
                    chosen =
                        chosen.or(response.on_disabled_hover_text("It needs a road.").clicked().then_some(command));
                }
            });
        }
        chosen.into_iter().for_each(|command| self.run(command, ui.ctx()));
    }

    fn pickup_kinds(&mut self, ui: &mut Ui) {
        let catalog = self.catalog.clone();
        let chosen = kinds::pickup(&catalog, self.pickup_kind.as_deref()).map_or("none", |kind| &kind.name);
        heading(ui, &format!("Pickup to place: {}", printable(chosen)));
        let columns = (ui.available_width() / 31.0) as usize;
        let size = egui::Vec2::splat(share_of(ui, columns));
        ScrollArea::vertical().id_salt("kinds").max_height(size.y * 3.4).auto_shrink([false, true]).show(ui, |ui| {
            for line in catalog.pickups.chunks(columns.max(1)) {
                ui.horizontal(|ui| {
                    for kind in line {
                        let (id, name) = ((kind.index() > 0).then(|| kind.id().to_owned()), printable(&kind.name));
                        let paint = |painter: &_, rect| self.panels.pictures.paint(painter, &kind.look, rect);
                        let response = tile(ui, size, &name, self.pickup_kind == id, paint);
                        if response.on_hover_text(format!("{name} ({})", printable(kind.id()))).clicked() {
                            let row = matches!(self.tool, Tool::Place { row: true, .. });
                            (self.pickup_kind, self.tool) =
                                (id.clone(), Tool::Place { template: Template::Pickup(id), row });
                        }
                    }
                });
            }
        });
    }
}

/// The width of each of so many things in a line.
fn share_of(ui: &Ui, count: usize) -> f32 {
    ((ui.available_width() + GAP) / count.max(1) as f32 - GAP).floor()
}
