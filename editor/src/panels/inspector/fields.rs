//! The inspector's kinds of field. All of one field's changes, while it is dragged or has the keyboard, are one step.

use std::collections::BTreeSet;

use egui::{DragValue, Response, TextEdit, Ui};
use pitlane_track::{Course, Part, Track};

use crate::Editor;
use crate::panels::widgets::{choice, row};

/// What a number may be, and how it is shown.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub(super) range: (f64, f64),
    pub(super) unit: &'static str,
    pub(super) decimals: u8,
    /// For each point that it is dragged.
    pub(super) speed: f64,
}

impl Scale {
    pub(super) fn metres(range: (f64, f64)) -> Self {
        Self { range, unit: " m", decimals: 2, speed: 0.2 }
    }

    pub(super) fn degrees(most: f64) -> Self {
        Self { range: (-most, most), unit: "°", decimals: 0, speed: 0.5 }
    }

    pub(super) fn whole(range: (f64, f64)) -> Self {
        Self { range, unit: "", decimals: 0, speed: 0.1 }
    }

    /// A field for a value, which it leaves within the range. One that is not a number is no change.
    pub(super) fn show(self, ui: &mut Ui, label: &str, value: &mut f64) -> Response {
        let (before, (low, high)) = (*value, self.range);
        let field = DragValue::new(value).range(low..=high).clamp_existing_to_range(false).update_while_editing(false);
        let field = field.speed(self.speed).min_decimals(0).max_decimals(self.decimals.into()).suffix(self.unit);
        let response = row(ui, label, |ui| ui.add(field));
        let power = 10f64.powi(self.decimals.into());
        if response.changed() {
            *value = Some(((*value * power).round() / power).max(low).min(high))
                .filter(|it| it.is_finite())
                .unwrap_or(before);
        }
        response
    }
}

impl Editor {
    pub(super) fn number(
        &mut self,
        ui: &mut Ui,
        label: &str,
        mut value: f64,
        scale: Scale,
        set: impl Fn(&mut Track, Part, f64),
    ) -> Response {
        let response = scale.show(ui, label, &mut value);
        self.apply(&response, label, |track, part| set(track, part, value));
        response
    }

    /// A number that says how much to change the whole selection by, and is back at `rest` when that is done.
    pub(super) fn relative(
        &mut self,
        ui: &mut Ui,
        (label, step): (&str, &str),
        rest: f64,
        scale: Scale,
        change: impl FnOnce(&mut Track, &Course, &BTreeSet<Part>, f64),
    ) {
        let (key, held) = (ui.scope_id().with(label), self.panels.field);
        let own: Option<egui::Id> = ui.data(|data| data.get_temp(key));
        let mut value = held.filter(|(id, _)| Some(*id) == own).map_or(rest, |(_, value)| value);
        let response = scale.show(ui, label, &mut value);
        ui.data_mut(|data| data.insert_temp(key, response.id));
        if response.changed() {
            self.hold(&response, step, value);
            let course = self.document.settled_course();
            self.document.adjust(|track| change(track, &course, &self.selection, value));
        }
    }

    pub(super) fn text(
        &mut self,
        ui: &mut Ui,
        label: &str,
        mut value: String,
        set: impl Fn(&mut Track, Part, &str),
    ) -> Response {
        let response = row(ui, label, |ui| {
            ui.add(TextEdit::singleline(&mut value).char_limit(200).desired_width(ui.available_width() - 12.0))
        });
        self.apply(&response, label, |track, part| set(track, part, &value));
        response
    }

    /// `what` names the step.
    pub(super) fn switch(
        &mut self,
        ui: &mut Ui,
        (label, what): (&str, &str),
        mut is_on: bool,
        set: impl Fn(&mut Track, Part, bool),
    ) -> Response {
        let response = ui.checkbox(&mut is_on, label);
        self.apply(&response, what, |track, part| set(track, part, is_on));
        response
    }

    /// `shown` is for a value that is none of the choices.
    pub(super) fn choose<T: PartialEq>(
        &mut self,
        ui: &mut Ui,
        (label, shown): (&str, &str),
        mut value: T,
        choices: Vec<(T, String)>,
        set: impl Fn(&mut Track, Part, &T),
    ) -> Response {
        let response = row(ui, label, |ui| choice(ui, label, shown, &mut value, choices));
        self.apply(&response, label, |track, part| set(track, part, &value));
        response
    }

    fn apply(&mut self, response: &Response, what: &str, set: impl Fn(&mut Track, Part)) {
        if response.changed() {
            self.hold(response, &format!("Change {}", what.to_lowercase()), 0.0);
            // The track's own fields ignore the part, and need one call.
            let parts = self.selection.iter().copied().chain(self.selection.is_empty().then_some(Part::Point(0)));
            self.document.adjust(|track| parts.for_each(|part| set(track, part)));
        }
    }

    fn hold(&mut self, response: &Response, step: &str, value: f64) {
        let held = self.panels.field.replace((response.id, value));
        if held.is_none_or(|(id, _)| id != response.id) || !self.document.is_mid_gesture() {
            self.document.begin(step);
        }
    }
}
