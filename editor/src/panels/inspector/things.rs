//! The fields of pickups, props, markers and placed bodies.

use egui::Ui;
use pitlane_files::printable;
use pitlane_track::{Field, FieldValue, Part, PropShape, Track, range};

use super::fields::Scale;
use crate::Editor;
use crate::model::{kinds, names};
use crate::panels::widgets::row;

impl Editor {
    pub(super) fn pickup_fields(&mut self, ui: &mut Ui, index: usize) {
        let id = self.document.track().pickups[index].kind.clone();
        let kinds =
            self.catalog.pickups.iter().map(|it| ((it.index() > 0).then(|| it.id().to_owned()), it.name.clone()));
        self.choose(ui, ("Kind", &id.clone().unwrap_or_default()), id, kinds.collect(), |track, part, id| {
            if let Part::Pickup(index) = part {
                track.pickups[index].kind.clone_from(id);
            }
        });
    }

    pub(super) fn marker_fields(&mut self, ui: &mut Ui, index: usize) {
        self.text(ui, "Tag", self.document.track().markers[index].tag.clone(), |track, part, tag| {
            if let Part::Marker(index) = part {
                tag.clone_into(&mut track.markers[index].tag);
            }
        });
    }

    pub(super) fn prop_fields(&mut self, ui: &mut Ui, index: usize) {
        let prop = self.document.track().props[index].clone();
        let shapes =
            [PropShape::Crate, PropShape::Wall, PropShape::Ramp].map(|it| (it, names::of_shape(it).to_owned()));
        self.choose(ui, ("Shape", ""), prop.shape(), shapes.into(), |track, part, shape| {
            if let Part::Prop(index) = part {
                track.props[index].shape = Some(*shape);
            }
        });
        for (axis, label) in ["Length", "Width", "Tall"].into_iter().enumerate() {
            self.number(ui, label, prop.size()[axis].into(), Scale::metres(range::SIZE), |track, part, metres| {
                if let Part::Prop(index) = part {
                    let size = track.props[index].size().as_dvec3().to_array();
                    track.props[index].size.get_or_insert(size)[axis] = metres;
                }
            });
        }
    }

    pub(super) fn body_fields(&mut self, ui: &mut Ui, index: usize) {
        let (catalog, body) = (self.catalog.clone(), self.document.track().bodies[index].clone());
        if self.document.road().is_some() {
            let yaw = self.yaw_of(Part::Body(index)).map(crate::model::transform::tidy_yaw);
            self.switch(ui, ("Faces along the road", "facing"), body.yaw.is_none(), |track, part, follows| {
                if let Part::Body(index) = part {
                    track.bodies[index].yaw = yaw.filter(|_| !follows);
                }
            });
        }
        let Some(kind) = kinds::body(&catalog, &body.kind) else {
            ui.weak("No loaded mod defines it. It stays in the file as it is.");
            return;
        };
        for (key, field) in kind.extras().fields.iter().flatten() {
            let value = body.fields.get(key).map_or_else(|| field.default.clone(), |value| field.nearest(value));
            ui.push_id(key, |ui| self.body_field(ui, &body.kind, (key, field), value));
        }
        if !body.fields.is_empty() && row(ui, "", |ui| ui.button("Use the defaults")).clicked() {
            self.document.change("Use the defaults", |track| {
                for part in &self.selection {
                    if let Part::Body(index) = *part {
                        track.bodies[index].fields.clear();
                    }
                }
            });
        }
        if !kind.extras().description.is_empty() {
            ui.weak(printable(&kind.extras().description));
        }
    }

    /// It changes the selected bodies of this kind. A value that is the default is left out of the file.
    fn body_field(&mut self, ui: &mut Ui, kind: &str, (key, field): (&str, &Field), value: FieldValue) {
        let set = |track: &mut Track, part: Part, value: FieldValue| {
            let Part::Body(index) = part else { return };
            let (body, value) = (&mut track.bodies[index], field.nearest(&value));
            if body.kind == kind {
                let _ = if value == field.default {
                    body.fields.remove(key)
                } else {
                    body.fields.insert(key.into(), value)
                };
            }
        };
        let (label, (low, high)) = (names::readable(key), field.range);
        let response = match value {
            FieldValue::Number(number) => {
                let speed = if (high - low).is_finite() { ((high - low) / 200.0).max(0.001) } else { 0.1 };
                let scale = Scale { range: (low, high), unit: "", decimals: if speed < 0.01 { 3 } else { 2 }, speed };
                self.number(ui, &label, number, scale, |track, part, it| set(track, part, FieldValue::Number(it)))
            }
            FieldValue::Switch(is_on) => {
                self.switch(ui, (&label, &label), is_on, |track, part, it| set(track, part, FieldValue::Switch(it)))
            }
            FieldValue::Text(text) if field.choices.is_empty() => {
                self.text(ui, &label, text, |track, part, it| set(track, part, FieldValue::Text(it.to_owned())))
            }
            FieldValue::Text(text) => {
                let choices = field.choices.iter().map(|choice| (choice.clone(), choice.clone())).collect();
                self.choose(ui, (&label, ""), text, choices, |track, part, it| {
                    set(track, part, FieldValue::Text(it.clone()))
                })
            }
            _ => return,
        };
        let range = if (high - low).is_finite() { format!("From {low} to {high}; ") } else { String::new() };
        response.on_hover_text(printable(format!("{} {range}{} by default.", field.description, field.default).trim()));
    }
}
