//! Copy, paste and duplicate. The clipboard holds a track's JSON, so things pass between editors, and to and from text.

use std::collections::BTreeSet;

use glam::Vec3;
use pitlane_track::{PICKUP_HEIGHT, Part, Track, TrackFile};

use crate::Editor;
use crate::model::{ground, points, transform};

/// How many frames the system is given to hand over its clipboard.
const PATIENCE: u8 = 3;
/// In metres along the road.
const DUPLICATE_STEP: f32 = 6.0;

#[derive(Default)]
pub(crate) struct Clipboard {
    /// What was last copied or pasted here.
    text: String,
    /// The frames left until that is pasted, for want of an answer from the system.
    waiting: Option<u8>,
}

impl Editor {
    pub(super) fn copy(&mut self, egui: &egui::Context) {
        self.clipboard.text = self.document.track().clone().take_out(&self.selection).to_json();
        egui.copy_text(self.clipboard.text.clone());
    }

    pub(super) fn ask_for_clipboard(&mut self, egui: &egui::Context) {
        egui.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        self.clipboard.waiting = Some(PATIENCE);
    }

    pub(super) fn await_clipboard(&mut self) {
        match self.clipboard.waiting.take() {
            Some(0) if self.drag.is_none() => self.paste(self.clipboard.text.clone()),
            waiting => self.clipboard.waiting = waiting.and_then(|frames| frames.checked_sub(1)),
        }
    }

    pub(super) fn paste(&mut self, text: String) {
        let copies = TrackFile::parse("the clipboard", text.as_bytes()).map(Track::from);
        self.clipboard = Clipboard { text, waiting: None };
        self.status.clear();
        match copies.ok().filter(|copies| copies.parts().next().is_some()) {
            Some(copies) => {
                self.put_down("Paste", copies, self.cursor);
                if self.cursor.is_none() && self.status.is_empty() {
                    self.status = "The pointer is off the road, so it was pasted beside the original.".into();
                }
            }
            None => self.status = "The clipboard holds nothing of a track.".into(),
        }
    }

    pub(super) fn duplicate(&mut self) {
        self.put_down("Duplicate", self.document.track().clone().take_out(&self.selection), None);
    }

    /// Adds copies round a spot on the ground, or else a little further along the road. A road point has no meaning apart
    /// from its road, so its copy is a new point half-way to the next.
    fn put_down(&mut self, label: &str, mut copies: Track, spot: Option<Vec3>) {
        let (course, point) = (self.document.course().clone(), copies.road.first().cloned());
        let all: BTreeSet<Part> = copies.parts().filter(|part| !part.is_point()).collect();
        let Some(centre) = transform::centre(&copies, all.iter().copied()) else {
            let halfway = || {
                let (track, road) = (self.document.track(), self.document.road()?);
                let part = track.parts().find(|part| point.is_some() && track.point(*part) == point.as_ref())?;
                let (way, along) = points::station(road, part)?;
                Some(road.way(way).at(along + points::run(road, part).unwrap_or(40.0) / 2.0).position)
            };
            return spot.or_else(halfway).into_iter().for_each(|near| self.add_point_near(near));
        };
        let onwards = course.road.as_ref().map_or(Vec3::X, |road| road.section_at(road.find(centre)).forward);
        let to = spot.unwrap_or(centre + onwards * DUPLICATE_STEP);
        let is_on_road = course.road.as_ref().is_none_or(|road| ground::footing(road, centre).is_some());
        if is_on_road && [centre, to].iter().any(|at| ground::is_magnetic(&course, *at)) {
            transform::slide(&mut copies, &course, &all, [centre, to]);
        } else {
            // What comes from somewhere else has no ground here to keep its height over, so its lowest part lands on the spot.
            let hover = |part: &Part| if matches!(part, Part::Pickup(_)) { PICKUP_HEIGHT } else { 0.0 };
            let foot =
                all.iter().filter_map(|part| Some(copies.place(*part)?.vec().z - hover(part))).fold(f32::MAX, f32::min);
            let rise = spot.filter(|_| !is_on_road).map_or(0.0, |spot| spot.z - foot);
            transform::shift(&mut copies, &course, &all, (to - centre).with_z(rise));
        }
        self.add(label, copies);
    }
}
