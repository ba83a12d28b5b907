//! The commands that change much of a track at once.

use std::collections::BTreeSet;

use pitlane_track::{Part, Track};

use crate::Editor;
use crate::model::simplify::{TOLERANCE, spare_points};
use crate::model::{boxes, direction, transform};

impl Editor {
    /// A change that puts every thing where it belongs by itself, as one step. One that is refused says why.
    pub(crate) fn rearrange(&mut self, label: &str, change: impl FnOnce(&mut Track) -> Result<(), String>) -> bool {
        let mut track = self.document.track().clone();
        let outcome = change(&mut track).and_then(|()| track.check_limits());
        if outcome.is_ok() && track != *self.document.track() {
            track.update_needs();
            self.document.replace(label, track);
        }
        outcome.map_err(|message| self.status = message).is_ok()
    }

    /// The selection if it is of several things, and else the whole track.
    pub(super) fn mirror(&mut self) {
        let (course, track) = (self.document.course().clone(), self.document.track());
        if self.selection.len() > 1 {
            let middle = transform::centre(track, self.selection.iter().copied()).unwrap_or_default().x;
            return self.document.change("Mirror", |track| transform::mirror(track, &course, &self.selection, middle));
        }
        let all: BTreeSet<Part> = track.parts().collect();
        // In whole metres, so that the points stay as round as they were. An arena's floor is about the origin.
        let middle = transform::centre(track, (0..track.road.len()).map(Part::Point)).unwrap_or_default().x.round();
        self.rearrange("Mirror", |track| {
            transform::mirror(track, &course, &all, middle);
            Ok(())
        });
        self.status = "East and west have changed places.".into();
    }

    pub(super) fn reverse(&mut self) {
        let course = self.document.course().clone();
        self.selection.clear();
        self.rearrange("Reverse", |track| {
            direction::reverse(track, &course);
            Ok(())
        });
        self.status = "The race now goes the other way.".into();
    }

    /// The selected points if there are several, and else all.
    pub(super) fn simplify(&mut self) {
        let Some(road) = self.document.road() else { return };
        let is_partial = self.selection.iter().filter(|part| part.is_point()).count() > 1;
        let may_go = |part: Part| self.marks.is_free(part) && (!is_partial || self.selection.contains(&part));
        let (spare, count) =
            (spare_points(self.document.track(), road, may_go), self.document.track().points().count());
        self.status = match spare.len() {
            0 => format!("No point can go without the road moving by over {TOLERANCE} m."),
            gone => format!(
                "{count} points are now {}, and the road is within about {TOLERANCE} m of where it was.",
                count - gone
            ),
        };
        if !spare.is_empty() {
            self.selection.clear();
            self.document.change("Simplify", |track| _ = track.take_out(&spare));
        }
    }

    pub(super) fn spread_boxes(&mut self) {
        let course = self.document.course().clone();
        self.document.change("Spread the boxes", |track| self.status = boxes::spread(track, &course));
    }
}
