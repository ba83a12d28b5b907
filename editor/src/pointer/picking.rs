//! What is under the pointer, and the selection.

use egui::{Pos2, Rect};
use glam::Vec3;
use pitlane_track::Part;

use crate::Editor;
use crate::view::Lens;

const PICK_POINTS: f32 = 11.0;

impl Editor {
    /// With `adding`, it toggles the part and keeps the rest.
    pub(crate) fn select(&mut self, part: Option<Part>, adding: bool) {
        if !adding {
            self.selection.clear();
        }
        if let Some(part) = part.filter(|part| !self.selection.remove(part)) {
            self.selection.insert(part);
        }
    }

    fn pickable(&self) -> impl Iterator<Item = Part> {
        let is_shown = |part: &Part| self.showing.points || !part.is_point() || self.selection.contains(part);
        self.document.track().parts().filter(move |part| is_shown(part) && self.marks.is_free(*part))
    }

    /// What the pointer is right on comes before a large thing that it is merely within.
    pub(crate) fn part_at(&self, lens: &Lens, pointer: Pos2) -> Option<Part> {
        let (track, rests) = (self.document.track(), self.rests());
        let miss = |part: Part| {
            let foot = track.place(part)?.vec();
            let (rise, radius) = match part {
                Part::Prop(index) => {
                    (track.props[index].size().z / 2.0, track.props[index].size().truncate().element_sum() / 4.0)
                }
                Part::Body(index) => (rests.get(track.bodies[index].kind.as_str()))
                    .map_or((0.0, 1.1), |rest| (rest.centre.z, rest.half.max_element() * 0.8)),
                Part::Pad(_) => (0.0, 2.0),
                _ => (0.0, if part.is_point() { 0.0 } else { 1.1 }),
            };
            let middle = foot + Vec3::Z * rise;
            let off = lens.project(middle)?.distance(pointer);
            let nearest = if rise == 0.0 { off } else { off.min(lens.project(foot)?.distance(pointer)) };
            (nearest < PICK_POINTS || off < radius / lens.length_at(middle, 1.0)).then_some((nearest, part))
        };
        self.pickable().filter_map(miss).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, part)| part)
    }

    pub(super) fn parts_within(&self, lens: &Lens, area: Rect) -> impl Iterator<Item = Part> {
        let on_screen = |part: &Part| lens.project(self.document.track().place(*part)?.vec());
        self.pickable().filter(move |part| on_screen(part).is_some_and(|at| area.contains(at)))
    }
}
