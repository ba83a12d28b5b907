//! Typed values for the selection, or for the track when nothing is selected. A change goes to every selected thing that
//! has that value.

use egui::{ComboBox, DragValue, Grid, Response, TextEdit, Ui};
use pitlane_files::printable;
use pitlane_track::{PropShape, Thing, TrackFile, range};

use super::heading;
use super::outliner::shape_name;
use crate::Editor;
use crate::edits::{kind_of, tidy_yaw};

const ANYWHERE: (f64, f64) = (-100_000.0, 100_000.0);

impl Editor {
    pub(super) fn inspector(&mut self, ui: &mut Ui) {
        let first = self.selection.first().copied();
        heading(
            ui,
            &match first {
                None => "Track".to_owned(),
                Some(thing) if self.selection.len() == 1 => self.name_of(thing),
                Some(_) => format!("{} selected", self.selection.len()),
            },
        );
        Grid::new("fields").num_columns(2).min_col_width(62.0).show(ui, |ui| match first {
            None => self.track_fields(ui),
            Some(thing) => self.thing_fields(ui, thing),
        });
        let busy = |id| ui.ctx().is_being_dragged(id) || ui.memory(|memory| memory.has_focus(id));
        if self.field.take_if(|id| !busy(*id)).is_some() && self.drag.is_none() {
            self.document.commit();
        }
    }

    fn track_fields(&mut self, ui: &mut Ui) {
        let (file, course) = (self.document.file(), self.document.course());
        let (name, laps, mut scatter) = (file.name.clone().unwrap_or_default(), course.laps, file.scatter());
        let (usual, seed) =
            (self.catalog.themes().first().map_or("", |theme| theme.short_id()), file.seed.unwrap_or(0));
        let mut theme = file.theme.clone().unwrap_or_else(|| usual.to_owned());
        let arena = course.road.is_none().then(|| course.arena.as_dvec2().to_array());
        self.text(ui, "Name", name, |file, _, name| file.name = Some(name.to_owned()));
        self.number(ui, ("Laps", ""), laps.into(), range::LAPS, |file, _, laps| file.laps = Some(laps.round() as u32));
        for (size, (axis, label)) in
            arena.into_iter().flat_map(|size| [(0, "Length"), (1, "Width")].map(|field| (size, field)))
        {
            self.number(ui, (label, " m"), size[axis], range::ARENA, |file, _, metres| {
                file.arena.get_or_insert(size)[axis] = metres
            });
        }
        let themes = self.catalog.themes().iter().map(|theme| (theme.short_id().to_owned(), theme.name.clone()));
        let shown = themes.clone().find(|(id, _)| *id == theme).map_or(theme.clone(), |(_, name)| name);
        let response = choose(ui, "Theme", &shown, &mut theme, themes);
        self.apply(&response, "theme", |file, _| file.theme = Some(theme.clone()));
        self.number(ui, ("Scenery seed", ""), seed.into(), (0.0, u32::MAX.into()), |file, _, seed| {
            file.seed = Some(seed.round() as u32)
        });
        let response = row(ui, "", |ui| ui.checkbox(&mut scatter, "Mods scatter pickups"));
        self.apply(&response, "scattering", |file, _| file.scatter = (!scatter).then_some(false));
    }

    fn thing_fields(&mut self, ui: &mut Ui, first: Thing) {
        let at = self.document.file().position(first).unwrap_or_default();
        for (axis, label) in
            ["X", "Y", "Height"].into_iter().enumerate().skip(if self.selection.len() == 1 { 0 } else { 2 })
        {
            self.number(ui, (label, " m"), at.0[axis], ANYWHERE, |file, thing, metres| {
                file.position_mut(thing).0[axis] = metres
            });
        }
        if let Some(yaw) = self.yaw_of(first) {
            let turn = |file: &mut TrackFile, thing, degrees: f64| {
                file.yaw_mut(thing).into_iter().for_each(|yaw| *yaw = Some(tidy_yaw(degrees.to_radians() as f32)))
            };
            self.number(ui, ("Yaw", "°"), f64::from(yaw).to_degrees().round(), (-360.0, 360.0), turn);
        }
        match first {
            Thing::Point(index) => self.point_fields(ui, index),
            Thing::Pickup(index) => self.kind_field(ui, index),
            Thing::Prop(index) => self.prop_fields(ui, index),
            Thing::Marker(index) => {
                self.text(ui, "Tag", self.document.file().markers[index].tag.clone(), |file, thing, tag| {
                    if let Thing::Marker(index) = thing {
                        tag.clone_into(&mut file.markers[index].tag);
                    }
                })
            }
            Thing::Pad(_) => {}
        }
    }

    fn point_fields(&mut self, ui: &mut Ui, index: usize) {
        fn each(file: &mut TrackFile, thing: Thing, change: impl FnOnce(&mut pitlane_track::RoadPoint)) {
            if let Thing::Point(index) = thing {
                change(&mut file.road[index]);
            }
        }
        let point = self.document.file().road[index].clone();
        self.number(ui, ("Width", " m"), point.width(), range::WIDTH, |file, thing, width| {
            each(file, thing, |point| point.width = Some(width))
        });
        self.number(
            ui,
            ("Bank", "°"),
            point.bank.unwrap_or(0.0).to_degrees().round(),
            (-45.0, 45.0),
            |file, thing, degrees| {
                each(file, thing, |point| point.bank = (degrees != 0.0).then(|| tidy_yaw(degrees.to_radians() as f32)));
            },
        );
        let (mut walls, mut gap) = (point.walls != Some(false), point.gap == Some(true));
        let response = row(ui, "", |ui| ui.checkbox(&mut walls, "Walls to the next point"));
        self.apply(&response, "walls", |file, thing| {
            each(file, thing, |point| point.walls = (!walls).then_some(false))
        });
        let response = row(ui, "", |ui| ui.checkbox(&mut gap, "Gap to the next point"));
        self.apply(&response, "gap", |file, thing| each(file, thing, |point| point.gap = gap.then_some(true)));
        if self.selection.len() == 1 && index > 0 && row(ui, "", |ui| ui.button("Start the lap here")).clicked() {
            self.document.edit("Move the start", |file| file.road.rotate_left(index));
            self.selection = [Thing::Point(0)].into();
        }
    }

    fn kind_field(&mut self, ui: &mut Ui, index: usize) {
        let (catalog, mut id) = (self.catalog.clone(), self.document.file().pickups[index].kind.clone());
        let shown =
            printable(kind_of(&catalog, id.as_deref()).map_or(id.as_deref().unwrap_or_default(), |kind| &kind.name));
        let choices = catalog
            .pickups
            .iter()
            .map(|kind| ((kind.index() > 0).then(|| kind.id().to_owned()), printable(&kind.name)));
        let response = choose(ui, "Kind", &shown, &mut id, choices);
        self.apply(&response, "kind", |file, thing| {
            if let Thing::Pickup(index) = thing {
                file.pickups[index].kind.clone_from(&id);
            }
        });
    }

    fn prop_fields(&mut self, ui: &mut Ui, index: usize) {
        let prop = self.document.file().props[index].clone();
        let (mut shape, shapes) = (prop.shape(), [PropShape::Crate, PropShape::Wall, PropShape::Ramp]);
        let response = choose(
            ui,
            "Shape",
            shape_name(shape),
            &mut shape,
            shapes.map(|shape| (shape, shape_name(shape).to_owned())),
        );
        self.apply(&response, "shape", |file, thing| {
            if let Thing::Prop(index) = thing {
                file.props[index].shape = Some(shape);
            }
        });
        for (axis, label) in ["Length", "Width", "Tall"].into_iter().enumerate() {
            self.number(ui, (label, " m"), prop.size()[axis].into(), range::SIZE, |file, thing, metres| {
                if let Thing::Prop(index) = thing {
                    let size = file.props[index].size().as_dvec3().to_array();
                    file.props[index].size.get_or_insert(size)[axis] = metres;
                }
            });
        }
    }

    fn number(
        &mut self,
        ui: &mut Ui,
        (label, unit): (&str, &str),
        mut value: f64,
        (low, high): (f64, f64),
        set: impl Fn(&mut TrackFile, Thing, f64),
    ) {
        let field =
            DragValue::new(&mut value).range(low..=high).clamp_existing_to_range(false).update_while_editing(false);
        let decimals = if unit == " m" { 0..=2 } else { 0..=0 };
        let response = row(ui, label, |ui| {
            ui.add(field.speed(0.2).min_decimals(*decimals.start()).max_decimals(*decimals.end()).suffix(unit))
        });
        if value.is_finite() {
            self.apply(&response, &label.to_lowercase(), |file, thing| {
                set(file, thing, (value.clamp(low, high) * 100.0).round() / 100.0)
            });
        }
    }

    fn text(&mut self, ui: &mut Ui, label: &str, mut value: String, set: impl Fn(&mut TrackFile, Thing, &str)) {
        let response = row(ui, label, |ui| ui.add(TextEdit::singleline(&mut value).char_limit(200)));
        self.apply(&response, &label.to_lowercase(), |file, thing| set(file, thing, &value));
    }

    /// All of one field's changes, while it is dragged or has the keyboard, are one step.
    fn apply(&mut self, response: &Response, what: &str, set: impl Fn(&mut TrackFile, Thing)) {
        if !response.changed() {
            return;
        }
        if self.field.replace(response.id) != Some(response.id) || !self.document.is_mid_gesture() {
            self.document.begin(&format!("Change {what}"));
        }
        // The track's own fields ignore the thing, and need one call.
        let things = self.selection.iter().copied().chain(self.selection.is_empty().then_some(Thing::Point(0)));
        self.document.update(|file| things.for_each(|thing| set(file, thing)));
    }
}

fn row(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> Response) -> Response {
    let response = if label.is_empty() {
        ui.allocate_space(egui::Vec2::ZERO);
        add(ui)
    } else {
        let label = ui.label(label);
        add(ui).labelled_by(label.id)
    };
    ui.end_row();
    response
}

fn choose<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    shown: &str,
    value: &mut T,
    choices: impl IntoIterator<Item = (T, String)>,
) -> Response {
    row(ui, label, |ui| {
        let list = |ui: &mut Ui| {
            choices
                .into_iter()
                .fold(false, |changed, (choice, name)| ui.selectable_value(value, choice, name).changed() || changed)
        };
        let mut shown = ComboBox::from_id_salt(label).selected_text(shown).show_ui(ui, list);
        if shown.inner == Some(true) {
            shown.response.mark_changed();
        }
        shown.response
    })
}
