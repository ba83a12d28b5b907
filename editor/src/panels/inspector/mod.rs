//! Typed values for the selection, or for the track when nothing is selected. A change goes to every selected thing that
//! has that value.

mod fields;
mod points;
mod things;
mod track;

use egui::Ui;
use pitlane_track::{Part, Track};

use self::fields::Scale;
use super::widgets::heading;
use crate::Editor;
use crate::model::names;
use crate::model::transform::{self, SCALES, tidy_yaw};

const ANYWHERE: (f64, f64) = (-100_000.0, 100_000.0);

impl Editor {
    pub(super) fn inspector(&mut self, ui: &mut Ui) {
        match self.selection.first().copied() {
            None => {
                self.reference_fields(ui);
                heading(ui, "Track");
                self.track_fields(ui);
            }
            Some(first) => {
                let name = match self.selection.len() {
                    1 => names::full(self.document.track(), &self.catalog, first),
                    count => format!("{count} selected"),
                };
                heading(ui, &name);
                // A field that is being typed in must not go on to the next selection.
                ui.push_id(first, |ui| self.part_fields(ui, first));
            }
        }
        let busy = |id| ui.ctx().is_being_dragged(id) || ui.memory(|memory| memory.has_focus(id));
        if self.panels.field.take_if(|(id, _)| !busy(*id)).is_some()
            && self.drag.is_none()
            && self.panels.lift.is_none()
        {
            self.document.commit();
        }
    }

    fn part_fields(&mut self, ui: &mut Ui, first: Part) {
        if self.selection.len() > 1 {
            self.group_fields(ui);
        } else if let Some(at) = self.document.track().place(first) {
            for (axis, label) in ["X", "Y", "Height"].into_iter().enumerate() {
                self.number(ui, label, at.0[axis], Scale::metres(ANYWHERE), |track, part, metres| {
                    track.place_mut(part).into_iter().for_each(|at| at.0[axis] = metres)
                });
            }
        }
        if let Some(yaw) = self.yaw_of(first) {
            let turn = |track: &mut Track, part, degrees: f64| {
                track.facing_mut(part).into_iter().for_each(|yaw| *yaw = Some(tidy_yaw(degrees.to_radians() as f32)))
            };
            self.number(ui, "Yaw", f64::from(yaw).to_degrees().round(), Scale::degrees(360.0), turn);
        }
        match first {
            Part::Point(_) | Part::BranchPoint(..) => self.point_fields(ui, first),
            Part::Branch(branch) => self.branch_fields(ui, branch),
            Part::Pickup(index) => self.pickup_fields(ui, index),
            Part::Prop(index) => self.prop_fields(ui, index),
            Part::Marker(index) => self.marker_fields(ui, index),
            Part::Body(index) => self.body_fields(ui, index),
            _ => {}
        }
    }

    fn group_fields(&mut self, ui: &mut Ui) {
        let first = self.selection.first().and_then(|first| self.document.track().place(*first));
        self.number(ui, "Height", first.unwrap_or_default().0[2], Scale::metres(ANYWHERE), |track, part, metres| {
            track.place_mut(part).into_iter().for_each(|at| at.0[2] = metres)
        });
        self.relative(ui, ("Turn by", "Turn"), 0.0, Scale::degrees(360.0), |track, course, parts, degrees| {
            transform::turn(track, course, parts, degrees.to_radians() as f32)
        });
        let percent = Scale {
            range: ((SCALES.0 * 100.0).round().into(), (SCALES.1 * 100.0).into()),
            unit: " %",
            ..Scale::degrees(0.0)
        };
        self.relative(ui, ("Scale by", "Scale"), 100.0, percent, |track, course, parts, percent| {
            transform::scale(track, course, parts, percent as f32 / 100.0)
        });
    }
}
