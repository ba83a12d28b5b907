//! The tools, and the kinds of pickup that the loaded mods define.

use egui::{Button, Color32, ScrollArea, Ui, vec2};
use pitlane_files::printable;
use pitlane_track::PropShape;

use super::heading;
use crate::edits::Template;
use crate::{Editor, Tool};

impl Editor {
    pub(super) fn palette(&mut self, ui: &mut Ui) {
        heading(ui, "Tools");
        let place = |template| Tool::Place { template, row: false };
        let pickup = Template::Pickup(self.pickup_kind.clone());
        let tools = [
            ("Select", Tool::Select),
            ("+ Point", Tool::AddPoint),
            ("+ Pickup", place(pickup.clone())),
            ("+ Row", Tool::Place { template: pickup, row: true }),
            ("+ Pad", place(Template::Pad)),
            ("+ Marker", place(Template::Marker)),
            ("+ Crate", place(Template::Prop(PropShape::Crate))),
            ("+ Wall", place(Template::Prop(PropShape::Wall))),
            ("+ Ramp", place(Template::Prop(PropShape::Ramp))),
        ];
        let size = vec2((ui.available_width() - ui.spacing().item_spacing.x) / 2.0, 24.0).floor();
        for pair in tools.chunks(2) {
            ui.horizontal(|ui| {
                for (label, tool) in pair {
                    if ui.add_sized(size, Button::new(*label).selected(self.tool == *tool)).clicked() {
                        self.tool = tool.clone();
                        self.status.clear();
                    }
                }
            });
        }

        heading(ui, "Pickup to place");
        let catalog = self.catalog.clone();
        ScrollArea::vertical().id_salt("kinds").max_height(130.0).auto_shrink([false, true]).show(ui, |ui| {
            for kind in catalog.pickups.iter() {
                let id = (kind.index() > 0).then(|| kind.id().to_owned());
                ui.horizontal(|ui| {
                    let ([r, g, b], swatch) = (kind.look.color.0, ui.allocate_space(vec2(10.0, 10.0)).1);
                    ui.painter().rect_filled(swatch, 2.0, Color32::from_rgb(r, g, b));
                    if ui
                        .selectable_label(self.pickup_kind == id, printable(&kind.name))
                        .on_hover_text(kind.id())
                        .clicked()
                    {
                        let row = matches!(self.tool, Tool::Place { row: true, .. });
                        (self.pickup_kind, self.tool) =
                            (id.clone(), Tool::Place { template: Template::Pickup(id), row });
                    }
                });
            }
        });
    }
}
