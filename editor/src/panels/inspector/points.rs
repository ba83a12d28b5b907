//! The fields of a point of the road, and of a shortcut.

use egui::Ui;
use pitlane_track::{Part, RoadPoint, Track, range};

use super::fields::Scale;
use crate::Editor;
use crate::model::points::{self, tidy_bank};
use crate::model::{direction, names};
use crate::panels::widgets::heading;

/// In degrees, on magnetic road.
const MOST_ROLL: f64 = 3600.0;

/// A change to a point, for any part.
fn of_point<T>(change: impl Fn(&mut RoadPoint, T)) -> impl Fn(&mut Track, Part, T) {
    move |track, part, value| {
        if let Some(point) = track.point_mut(part) {
            change(point, value);
        }
    }
}

impl Editor {
    pub(super) fn point_fields(&mut self, ui: &mut Ui, part: Part) {
        let Some(point) = self.document.track().point(part).cloned() else { return };
        self.number(
            ui,
            "Width",
            point.width(),
            Scale::metres(range::WIDTH),
            of_point(|it, width| it.width = Some(width)),
        );
        let (bank, most) =
            (point.bank.unwrap_or(0.0).to_degrees().round(), if point.is_magnetic() { MOST_ROLL } else { 45.0 });
        let lean = of_point(|point, degrees: f64| {
            let bank = degrees.to_radians();
            point.bank = tidy_bank(if point.is_magnetic() { bank } else { bank.clamp(range::BANK.0, range::BANK.1) });
        });
        self.number(ui, "Bank", bank, Scale::degrees(most), lean).on_hover_text("Positive raises the right edge.");

        let (is_one, run) = (self.selection.len() == 1, self.document.road().map(|road| points::run(road, part)));
        ui.add_space(4.0);
        match run {
            Some(None) if is_one => _ = ui.weak("The stage finishes here."),
            Some(Some(metres)) if is_one => {
                ui.weak(format!("The {metres:.1} m to the next point"));
                self.stretch_fields(ui, &point);
            }
            _ => self.stretch_fields(ui, &point),
        }
        match part {
            Part::Point(index @ 1..) if is_one && !self.document.track().is_stage() => {
                let is_asked = ui.button("Start the lap here").clicked();
                if is_asked && self.rearrange("Move the start", |it| direction::start_at(it, index)) {
                    self.selection = [Part::Point(0)].into();
                }
            }
            Part::BranchPoint(branch, _) => {
                heading(ui, &names::short(Part::Branch(branch)));
                self.branch_fields(ui, branch);
            }
            _ => {}
        }
    }

    fn stretch_fields(&mut self, ui: &mut Ui, point: &RoadPoint) {
        let own = point.surface().map(|id| if id.contains(':') { id.to_owned() } else { format!("base:{id}") });
        let known = self.catalog.surfaces().iter().map(|surface| (Some(surface.id().to_owned()), surface.name.clone()));
        let choices = std::iter::once((None, "Plain road".to_owned())).chain(known).collect();
        self.choose(ui, ("Surface", point.surface().unwrap_or_default()), own, choices, |track, part, id| {
            track.point_mut(part).into_iter().for_each(|point| point.set_surface(id.as_deref()))
        });
        let walls = of_point(|point, is_on: bool| point.walls = (!is_on).then_some(false));
        self.switch(ui, ("Walls to the next point", "walls"), point.walls != Some(false), walls);
        let gap = of_point(|point, is_on: bool| point.gap = is_on.then_some(true));
        self.switch(ui, ("Gap to the next point", "gap"), point.gap == Some(true), gap);
        self.switch(ui, ("Tunnel to the next point", "tunnel"), point.is_tunnel(), of_point(RoadPoint::set_tunnel));
        self.switch(
            ui,
            ("Magnetic to the next point", "magnets"),
            point.is_magnetic(),
            of_point(RoadPoint::set_magnetic),
        )
        .on_hover_text("Bikes hold to the road at any angle, and the bank has no limit.");
    }

    pub(super) fn branch_fields(&mut self, ui: &mut Ui, number: usize) {
        let track = self.document.track();
        let Some((from, to)) = track.branches.get(number).map(|branch| (branch.from, branch.to)) else { return };
        // On a circuit, the point after the last is the finish line.
        let (count, is_stage) = (track.road.len(), track.is_stage());
        let (end, last) = (if to == 0 { count } else { to }, count.saturating_sub(usize::from(is_stage)));
        if let Some(byway) = self.document.road().and_then(|road| road.byways().get(number)) {
            let (own, saved) = (byway.road.length(), byway.to - byway.from - byway.road.length());
            ui.weak(format!(
                "{own:.0} m, which is {:.0} m {} than the road",
                saved.abs(),
                if saved < 0.0 { "more" } else { "less" }
            ));
        }
        let earlier = Scale::whole((0.0, end.saturating_sub(1) as f64));
        self.number(ui, "Leaves at", from as f64, earlier, |track, _, index| {
            track.branches[number].from = index as usize
        })
        .on_hover_text("The number of a point of the road.");
        let later = Scale::whole(((from + 1).min(last) as f64, last as f64));
        self.number(ui, "Joins at", end as f64, later, |track, _, index| {
            track.branches[number].to = index as usize % count.max(1)
        })
        .on_hover_text(format!("The number of a point of the road; {last} is the finish line."));
        if ui.button("Delete the shortcut").clicked() {
            self.selection.clear();
            self.document.change("Delete shortcut", |track| _ = track.take_out(&[Part::Branch(number)].into()));
        }
    }
}
