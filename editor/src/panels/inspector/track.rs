//! The fields of the track as a whole, and of the picture that it is traced from.

use egui::{Slider, Ui};
use pitlane_files::printable;
use pitlane_track::range;

use super::ANYWHERE;
use super::fields::Scale;
use crate::model::direction;
use crate::panels::widgets::{heading, row};
use crate::view::Reference;
use crate::{Editor, Tool};

impl Editor {
    pub(super) fn track_fields(&mut self, ui: &mut Ui) {
        let (track, course) = (self.document.shared_track().clone(), self.document.course().clone());
        self.text(ui, "Name", track.name.clone().unwrap_or_default(), |track, _, name| {
            track.name = Some(name.to_owned())
        });
        self.text(ui, "Author", track.author.clone().unwrap_or_default(), |track, _, author| {
            track.author = (!author.is_empty()).then(|| author.to_owned())
        });
        if track.road.is_empty() {
            let size = course.arena.as_dvec2().to_array();
            for (axis, label) in ["Length", "Width"].into_iter().enumerate() {
                self.number(ui, label, size[axis], Scale::metres(range::ARENA), |track, _, metres| {
                    track.arena.get_or_insert(size)[axis] = metres
                });
            }
        }
        if !track.road.is_empty() || track.is_stage() {
            self.stage_field(ui, track.is_stage());
        }
        if !track.is_stage() {
            let laps = track.laps.unwrap_or(3).into();
            self.number(ui, "Laps", laps, Scale::whole(range::LAPS), |track, _, laps| track.laps = Some(laps as u32));
        }
        let themes = self.catalog.themes().iter().map(|theme| (theme.short_id().to_owned(), theme.name.clone()));
        let themes: Vec<_> = themes.collect();
        let theme = track.theme.clone().or_else(|| Some(themes.first()?.0.clone())).unwrap_or_default();
        self.choose(ui, ("Theme", &theme), theme.clone(), themes, |track, _, theme| track.theme = Some(theme.clone()));
        let seeds = Scale::whole((0.0, u32::MAX.into()));
        self.number(ui, "Scenery seed", track.seed.unwrap_or(0).into(), seeds, |track, _, seed| {
            track.seed = Some(seed as u32)
        });
        self.switch(ui, ("Mods scatter pickups", "scattering"), track.scatter(), |track, _, scatter| {
            track.scatter = (!scatter).then_some(false)
        });
        let mods = Vec::from_iter(track.mods_used());
        if !mods.is_empty() {
            ui.weak(printable(&format!("It needs these mods: {}", mods.join(", "))));
        }
    }

    fn stage_field(&mut self, ui: &mut Ui, was_stage: bool) {
        let mut is_stage = was_stage;
        row(ui, "Kind", |ui| {
            ui.selectable_value(&mut is_stage, false, "Circuit")
                .on_hover_text("The last point leads back to the first.");
            ui.selectable_value(&mut is_stage, true, "Stage")
                .on_hover_text("Raced once, from the first point to the last.");
            ui.allocate_response(egui::Vec2::ZERO, egui::Sense::hover())
        });
        if is_stage != was_stage {
            let label = if is_stage { "Make it a stage" } else { "Make it a circuit" };
            self.document.change(label, |track| {
                let mut changed = track.clone();
                match direction::set_stage(&mut changed, is_stage) {
                    Ok(()) => *track = changed,
                    Err(message) => self.status = message,
                }
            });
        }
    }

    pub(super) fn reference_fields(&mut self, ui: &mut Ui) {
        let Some(Reference { laid, .. }) = &mut self.reference else { return };
        heading(ui, &printable(&format!("Tracing {}", laid.path.file_name().unwrap_or_default().display())));
        row(ui, "Opacity", |ui| ui.add(Slider::new(&mut laid.opacity, 0.0..=1.0).show_value(false)));
        let mut degrees = laid.yaw.to_degrees();
        let widths = Scale { speed: 1.0, ..Scale::metres((Reference::WIDTH.0.into(), Reference::WIDTH.1.into())) };
        for (label, value, scale) in [
            ("Across", &mut laid.width, widths),
            ("Centre X", &mut laid.centre.x, Scale::metres(ANYWHERE)),
            ("Centre Y", &mut laid.centre.y, Scale::metres(ANYWHERE)),
            ("Turned", &mut degrees, Scale::degrees(180.0)),
        ] {
            let mut wide = f64::from(*value);
            if scale.show(ui, label, &mut wide).changed() {
                *value = wide as f32;
            }
        }
        if degrees != laid.yaw.to_degrees() {
            laid.yaw = degrees.to_radians();
        }
        ui.horizontal(|ui| {
            let is_held = self.tool == Tool::Reference;
            if ui.add(egui::Button::new("Move and scale").selected(is_held)).clicked() {
                self.tool = if is_held { Tool::Select } else { Tool::Reference };
            }
            if ui.button("Put it away").clicked() {
                (self.reference, self.tool) = (None, Tool::Select);
            }
        });
    }
}
