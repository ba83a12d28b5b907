//! What is painted over the scene: the road's points, jumps, markers, problems and the selection.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, vec2};
use glam::Vec3;
use pitlane_track::{Outcome, Part, heading};

use super::Lens;
use super::colors::{BRANCH, LINE, MAGNETIC, POINT, RESCUE, SELECTED, UNTAKEN, WARNING};
use super::pen::{OUTLINE, Pen};
use crate::Editor;
use crate::model::kinds::{self, Rest};

/// More rings than this would be a blur, and slow.
pub(super) const MOST_MARKS: usize = 600;
/// On the screen. Of points that are closer together, only some are drawn.
const POINT_SPACING: f32 = 30.0;

impl Editor {
    pub(crate) fn paint_overlay(&mut self, painter: &Painter, lens: &Lens, pointer: Option<Pos2>) {
        let pen = Pen { painter, lens };
        self.reference.iter_mut().for_each(|reference| reference.paint(&pen));
        if self.view.is_top() {
            pen.grid(self.view.target());
        }
        if let Some(report) = self.trial.as_ref().and_then(|races| races.report_on(self.document.track())) {
            pen.races(report, self.showing.layers);
        }
        self.paint_jumps(&pen);
        self.paint_points(&pen);
        self.paint_ends(&pen);
        let (track, ghosts) = (self.document.track(), self.ghosts());
        let markers = track.markers.iter().zip(0..).filter(|(_, at)| !self.marks.hidden.contains(&Part::Marker(*at)));
        for marker in markers.map(|(marker, _)| marker).chain(&ghosts.markers).take(MOST_MARKS) {
            let at = marker.at.vec();
            pen.arrow(at, at + heading(marker.yaw.unwrap_or(0.0) as f32) * lens.length_at(at, 22.0), UNTAKEN);
            pen.dot(at, 4.0, UNTAKEN);
            pen.label(at, &marker.tag);
        }
        ghosts.props.iter().for_each(|prop| pen.wireframe(prop, Color32::WHITE));
        self.ghost_spots().into_iter().for_each(|spot| pen.ring(spot, 2.0, Color32::WHITE));
        let flaws = self.checked.flaws.iter().filter(|_| !self.document.is_mid_gesture());
        for position in flaws.filter_map(|flaw| flaw.position).take(MOST_MARKS) {
            pen.at(position, |at| {
                let at = at + vec2(13.0, -13.0);
                painter.circle(at, 7.5, WARNING, OUTLINE);
                painter.text(at, Align2::CENTER_CENTER, "!", FontId::proportional(13.0), Color32::BLACK);
            });
        }
        let ringed = self.selection.iter().filter(|part| self.selection.len() == 1 || !part.is_point());
        ringed.take(MOST_MARKS).for_each(|part| self.paint_outline(&pen, *part, SELECTED));
        self.showing.pointed.inspect(|at| pen.ring(*at, 3.0, Color32::WHITE));
        self.paint_tool(&pen, pointer);
    }

    /// From further away there are fewer of them, and they are smaller. The others can still be pointed at.
    fn paint_points(&self, pen: &Pen) {
        let (track, mut last) = (self.document.track(), None::<Pos2>);
        for part in track.parts().take_while(|part| part.is_point()).filter(|part| !self.marks.hidden.contains(part)) {
            let (Some(point), is_selected) = (track.point(part), self.selection.contains(&part)) else { continue };
            let Some(at) = pen.lens.project(point.at.vec()).filter(|_| self.showing.points || is_selected) else {
                continue;
            };
            let is_clear = last.is_none_or(|last| last.distance(at) > if is_selected { 4.0 } else { POINT_SPACING });
            if !(is_clear || is_selected && self.selection.len() == 1) {
                continue;
            }
            last = Some(at);
            let color = match part {
                _ if is_selected => SELECTED,
                _ if self.marks.locked.contains(&part) => Color32::GRAY,
                _ if point.is_magnetic() => MAGNETIC,
                Part::BranchPoint(..) => BRANCH,
                _ => POINT,
            };
            let radius = (point.width() as f32 * 0.2 / pen.lens.length_at(point.at.vec(), 1.0)).clamp(3.5, 5.5);
            pen.dot(point.at.vec(), radius, color);
        }
    }

    fn paint_ends(&self, pen: &Pen) {
        let Some(road) = &self.document.course().road else { return };
        let start = road.at(0.0);
        let reach = start.forward * pen.lens.length_at(start.position, 16.0);
        pen.arrow(start.position + reach, start.position + reach * 3.0, Color32::WHITE);
        pen.label(start.position, "START");
        if !road.is_closed() {
            pen.label(road.at(road.length()).position, "FINISH");
        }
    }

    /// The flight over each gap, which follows a drag.
    fn paint_jumps(&self, pen: &Pen) {
        let (course, is_live) = (self.document.course(), self.document.is_mid_gesture());
        let live = (is_live && self.checked.jumps.len() < 16).then(|| course.jumps(&self.catalog.flyer()));
        for jump in live.as_ref().unwrap_or(&self.checked.jumps).iter().take(MOST_MARKS) {
            let (color, fate) = match jump.outcome {
                Outcome::Lands => (LINE, String::new()),
                Outcome::FallsShort(reach) => (RESCUE, format!(": a bike gets {:.0} m", reach.floor())),
                _ => (RESCUE, ": a bike misses the road".into()),
            };
            pen.bold_path(&jump.arc, color);
            jump.arc
                .last()
                .inspect(|end| if fate.is_empty() { pen.dot(**end, 3.0, color) } else { pen.cross(**end, color) });
            let top = jump.arc.iter().copied().max_by(|a, b| a.z.total_cmp(&b.z));
            if let Some(top) = top.filter(|top| !fate.is_empty() || pen.lens.length_at(*top, 1.0) < 0.6) {
                pen.at(top, |at| {
                    pen.flat_label(at - vec2(0.0, 40.0), &format!("{:.1} m gap{fate}", jump.length()), color)
                });
            }
        }
    }

    pub(super) fn paint_outline(&self, pen: &Pen, part: Part, color: Color32) {
        let track = self.document.track();
        let Some(position) = track.place(part).map(|at| at.vec()) else { return };
        match part {
            Part::Prop(index) => pen.wireframe(&track.props[index], color),
            Part::Body(index) => {
                let body = &track.bodies[index];
                let boxed = kinds::body(&self.catalog, &body.kind).map(Rest::of).zip(self.frame_of(body));
                if let Some((rest, frame)) = boxed {
                    let corner = |x: f32, y: f32, z: f32| {
                        position + frame.to_world(rest.centre + rest.half * Vec3::new(x, y, z))
                    };
                    let around = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
                    let stroke = Stroke::new(1.2, color);
                    [-1.0, 1.0].into_iter().for_each(|z| pen.path(around.map(|(x, y)| corner(x, y, z)), stroke));
                    around[..4].iter().for_each(|(x, y)| pen.path([-1.0, 1.0].map(|z| corner(*x, *y, z)), stroke));
                }
                pen.ring(position, 0.0, color);
            }
            Part::Pad(_) => pen.ring(position, 3.0, color),
            Part::Pickup(_) => pen.ring(position, 1.6, color),
            _ => pen.ring(position, 0.0, color),
        }
    }
}
