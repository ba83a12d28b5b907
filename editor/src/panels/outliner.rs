//! Everything in the track, as a list that can be filtered, with what is hidden or locked. Only the rows in view are laid out.

use std::collections::BTreeSet;

use egui::{
    Align, Button, Color32, Layout, Painter, Rect, RichText, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2,
};
use pitlane_track::Part;

use super::pictures::{draw_eye, draw_lock};
use super::widgets::heading;
use crate::model::names;
use crate::view::colors::SELECTED;
use crate::{Editor, Tool};

const ROW_HEIGHT: f32 = 18.0;

#[derive(Default)]
pub(super) struct List {
    filter: String,
    /// The titles of the groups that are folded.
    folded: BTreeSet<String>,
    /// With the track and the filter that they were made for, since naming every part takes a while.
    groups: (Option<(std::sync::Arc<pitlane_track::Track>, String)>, Vec<Group>),
}

struct Group {
    title: String,
    /// Those that pass the filter.
    parts: Vec<Part>,
    /// A branch that has no points of its own can only be selected as a whole.
    whole: Option<Part>,
}

impl Editor {
    pub(super) fn outliner(&mut self, ui: &mut Ui) {
        heading(ui, "In this track");
        let filter = TextEdit::singleline(&mut self.panels.list.filter).hint_text("Filter, such as: gap");
        let filter = ui.add(filter.desired_width(ui.available_width() - 8.0));
        filter.widget_info(|| WidgetInfo::labeled(egui::Role::TextInput, true, "Filter"));
        let (mut of, mut groups) = std::mem::take(&mut self.panels.list.groups);
        let (track, wanted) = (self.document.shared_track(), self.panels.list.filter.to_lowercase());
        let is_current = |(own, filter): &(_, String)| {
            (std::sync::Arc::ptr_eq(own, track) || self.document.is_mid_gesture()) && *filter == wanted
        };
        if !of.as_ref().is_some_and(is_current) {
            (groups, of) = (self.groups(&wanted), Some((track.clone(), wanted)));
        }
        let rows_of =
            |group: &Group| if self.panels.list.folded.contains(&group.title) { 1 } else { group.parts.len() + 1 };
        let lengths: Vec<usize> = groups.iter().map(rows_of).collect();
        ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
        let list = ScrollArea::vertical().id_salt("outliner").auto_shrink(false);
        list.show_rows(ui, ROW_HEIGHT, lengths.iter().sum(), |ui, shown| {
            let rows =
                groups.iter().zip(&lengths).flat_map(|(group, length)| (0..*length).map(move |row| (group, row)));
            for (group, row) in rows.skip(shown.start).take(shown.len()) {
                ui.allocate_ui_with_layout(
                    vec2(ui.available_width(), ROW_HEIGHT),
                    Layout::right_to_left(Align::Center),
                    |ui| {
                        ui.add_space(8.0);
                        match row.checked_sub(1) {
                            Some(index) => self.part_row(ui, group.parts[index]),
                            None => self.group_row(ui, group),
                        }
                    },
                );
            }
        });
        self.panels.list.groups = (of, groups);
    }

    fn groups(&self, filter: &str) -> Vec<Group> {
        let track = self.document.track();
        let passes = |part: &Part| {
            let text = || {
                format!("{} {}", names::full(track, &self.catalog, *part), names::notes(track, *part)).to_lowercase()
            };
            filter.split_whitespace().all(|word| text().contains(word))
        };
        let group = |title: &str, count: usize, part: &dyn Fn(usize) -> Part| Group {
            title: title.to_owned(),
            parts: (0..count).map(part).filter(passes).collect(),
            whole: None,
        };
        let branches = track.branches.iter().enumerate().map(|(number, branch)| Group {
            whole: Some(Part::Branch(number)).filter(|whole| branch.road.is_empty() && passes(whole)),
            ..group(&names::short(Part::Branch(number)), branch.road.len(), &|index| Part::BranchPoint(number, index))
        });
        let things = [
            group("Hazards and scenery", track.bodies.len(), &Part::Body),
            group("Pickups", track.pickups.len(), &Part::Pickup),
            group("Pads", track.pads.len(), &Part::Pad),
            group("Props", track.props.len(), &Part::Prop),
            group("Markers", track.markers.len(), &Part::Marker),
        ];
        let all = std::iter::once(group("Road", track.road.len(), &Part::Point)).chain(branches).chain(things);
        all.filter(|group| !group.parts.is_empty() || group.whole.is_some()).collect()
    }

    fn group_row(&mut self, ui: &mut Ui, group: &Group) {
        self.mark_switches(ui, &group.title, &group.parts);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let folded = &mut self.panels.list.folded;
            let arrow = ui.allocate_response(vec2(12.0, 12.0), Sense::click());
            arrow.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Fold {}", group.title)));
            egui::collapsing_header::paint_default_icon(
                ui,
                if folded.contains(&group.title) { 0.0 } else { 1.0 },
                &arrow,
            );
            if arrow.clicked() && !folded.remove(&group.title) {
                folded.insert(group.title.clone());
            }
            let title = RichText::new(format!("{} ({})", group.title, group.parts.len())).strong();
            if ui.add(Button::selectable(false, title).truncate()).on_hover_text("Selects them all").clicked() {
                (self.tool, self.selection) = (Tool::Select, group.parts.iter().copied().chain(group.whole).collect());
            }
        });
    }

    fn part_row(&mut self, ui: &mut Ui, part: Part) {
        let track = self.document.track();
        if track.place(part).is_none() {
            return;
        }
        let (name, notes) = (names::full(track, &self.catalog, part), names::notes(track, part));
        self.mark_switches(ui, &name, &[part]);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add_space(12.0);
            let button = Button::selectable(self.selection.contains(&part), name).truncate();
            let row = ui.add_enabled(self.marks.is_free(part), button);
            if !notes.is_empty() && ui.available_width() > 24.0 {
                ui.add(egui::Label::new(RichText::new(notes).size(11.0).weak()).truncate());
            }
            if row.clicked() {
                self.tool = Tool::Select;
                self.select(Some(part), ui.input(|input| input.modifiers.shift || input.modifiers.command));
            }
            if row.double_clicked() {
                self.frame_selection();
            }
        });
    }

    fn mark_switches(&mut self, ui: &mut Ui, name: &str, parts: &[Part]) {
        type Draw = fn(&Painter, Rect, Color32, bool);
        let switches: [(_, _, Draw); 2] = [
            (&mut self.marks.locked, ["Lock", "Unlock"], draw_lock),
            (&mut self.marks.hidden, ["Hide", "Show"], draw_eye),
        ];
        for (marked, verbs, draw) in switches {
            let is_on = !parts.is_empty() && parts.iter().all(|part| marked.contains(part));
            let (switch, verb) =
                (ui.allocate_response(vec2(17.0, ROW_HEIGHT), Sense::click()), verbs[usize::from(is_on)]);
            switch.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("{verb} {name}")));
            let idle = Color32::from_rgb(74, 88, 122);
            draw(
                ui.painter(),
                switch.rect,
                if is_on {
                    SELECTED
                } else if switch.hovered() {
                    Color32::WHITE
                } else {
                    idle
                },
                is_on,
            );
            if switch.on_hover_text(verb).clicked() {
                parts.iter().for_each(|part| _ = if is_on { marked.remove(part) } else { marked.insert(*part) });
            }
        }
    }
}
