//! Everything in the track, as a list. Only the rows in view are laid out.

use egui::{ScrollArea, Ui};
use pitlane_files::printable;
use pitlane_track::{PropShape, Thing};

use super::heading;
use crate::edits::kind_of;
use crate::{Editor, Tool};

impl Editor {
    pub(super) fn outliner(&mut self, ui: &mut Ui) {
        heading(ui, "In this track");
        let things: Vec<Thing> = self.document.file().things().collect();
        ScrollArea::vertical().id_salt("outliner").auto_shrink(false).show_rows(
            ui,
            ui.spacing().interact_size.y,
            things.len(),
            |ui, rows| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                for thing in &things[rows] {
                    let row = ui.selectable_label(self.selection.contains(thing), self.name_of(*thing));
                    if row.clicked() {
                        self.tool = Tool::Select;
                        self.select(Some(*thing), ui.input(|input| input.modifiers.shift || input.modifiers.command));
                    }
                    if row.double_clicked() {
                        self.frame_selection();
                    }
                }
            },
        );
    }

    /// Numbered as in the file and in `pitlane check`, from 0.
    pub(super) fn name_of(&self, thing: Thing) -> String {
        let file = self.document.file();
        printable(&match thing {
            Thing::Point(index) => format!("Point {index}{}", if index == 0 { " (start)" } else { "" }),
            Thing::Pickup(index) => {
                let id = file.pickups[index].kind.as_deref();
                format!(
                    "Pickup {index}: {}",
                    kind_of(&self.catalog, id).map_or(id.unwrap_or_default(), |kind| &kind.name)
                )
            }
            Thing::Pad(index) => format!("Pad {index}"),
            Thing::Prop(index) => format!("Prop {index}: {}", shape_name(file.props[index].shape())),
            Thing::Marker(index) => format!("Marker {index}: {}", file.markers[index].tag),
        })
    }
}

pub(super) fn shape_name(shape: PropShape) -> &'static str {
    match shape {
        PropShape::Crate => "crate",
        PropShape::Wall => "wall",
        PropShape::Ramp => "ramp",
    }
}
