//! What the tools add at a click, and what they show of it beforehand.

use glam::{IVec3, Vec3};
use pitlane_track::Track;

use super::Drag;
use crate::model::kinds::{self, Rest};
use crate::model::placing::{self, Template};
use crate::model::plan::Plan;
use crate::model::{points, shortcut};
use crate::{Editor, Tool};

/// How many forms of a stunt or a shortcut are tried for one that adds no problem.
const TRIES: usize = 24;
/// On a longer road than this, in metres, the preview shows only the first of them.
const QUICK_ROAD: f32 = 1500.0;
/// A preview is made anew when the pointer has moved this far.
const PREVIEW_STEP: f32 = 2.0;

/// The road that a click would build.
pub(crate) struct Preview {
    /// The document's revision, the tool and the place that it is for.
    of: (u64, Tool, IVec3),
    /// The edges of each piece, or why there is none.
    pub(crate) outline: Result<Vec<Vec<[Vec3; 2]>>, String>,
    pub(crate) ramp: Option<pitlane_track::Prop>,
}

impl Editor {
    /// Where the place tool would put things now. A drag that leaves the road gives a row right across it.
    pub(crate) fn ghost_spots(&self) -> Vec<Vec3> {
        let (course, Tool::Place { template, row }) = (self.document.course(), &self.tool) else { return Vec::new() };
        let size = match template {
            Template::Body(id) => Some(kinds::body(&self.catalog, id).map_or(1.0, |kind| Rest::of(kind).size())),
            _ => None,
        };
        match (row, &self.drag, self.cursor) {
            (false, Some(Drag::Row(from)), Some(to)) => placing::row_between(course, *from, to, size),
            (_, Some(Drag::Row(from)), _) => placing::row_across(course, *from),
            (true, None, Some(cursor)) => placing::row_across(course, cursor),
            (false, None, Some(cursor)) => vec![cursor],
            _ => Vec::new(),
        }
    }

    pub(super) fn place(&mut self, template: &Template) {
        let spots = self.ghost_spots();
        let more = template.at(&spots, self.document.course(), &self.catalog);
        match spots.len() {
            0 => self.status = "Click on the road to place it.".into(),
            1 => self.add(&format!("Place {}", template.noun()), more),
            _ => self.add("Place row", more),
        }
    }

    /// Adds things as one step, and selects them.
    pub(crate) fn add(&mut self, label: &str, more: Track) {
        let mut added = Default::default();
        if self.rearrange(label, |track| {
            added = track.take_in(more);
            Ok(())
        }) {
            self.selection = added;
        }
    }

    pub(super) fn add_point(&mut self) {
        self.cursor.into_iter().for_each(|cursor| self.add_point_near(cursor));
    }

    pub(crate) fn add_point_near(&mut self, near: Vec3) {
        let (course, is_built) = (self.document.course().clone(), self.document.error().is_none());
        let road = course.road.as_ref().filter(|_| is_built);
        self.document.change("Add point", |track| self.selection = [points::add(track, road, near)].into());
    }

    /// Whether a place is on the main road, where a shortcut can leave or join it.
    pub(crate) fn is_on_main_road(&self, position: Vec3) -> bool {
        self.document.road().is_some_and(|road| {
            let at = road.project(position);
            at.offset.abs() < road.at(at.distance).width / 2.0 + 1.0 && at.height.abs() < 1.0
        })
    }

    /// What a click would build. `None` where it would build nothing yet.
    fn plan(&self, tries: usize) -> Option<Result<Plan, String>> {
        let (track, road, cursor, known) =
            (self.document.track(), self.document.road()?, self.cursor?, self.catalog.known());
        match &self.tool {
            Tool::Stunt(stunt) => Some(stunt.plan(track, road, road.find(cursor), &known, tries)),
            Tool::Shortcut(places) if self.is_on_main_road(cursor) => {
                let ends = [*places.first()?, cursor].map(|place| shortcut::end_near(road, place));
                Some(shortcut::plan(track, road, ends, &places[1..], &known, tries))
            }
            _ => None,
        }
    }

    /// A click with the tool for a stunt or a shortcut.
    pub(super) fn build(&mut self) {
        let noun = if let Tool::Stunt(stunt) = &self.tool { stunt.name().to_lowercase() } else { "shortcut".into() };
        let may_start = self.cursor.is_some_and(|cursor| self.is_on_main_road(cursor));
        match (self.plan(TRIES), &mut self.tool, self.cursor) {
            (Some(Ok(plan)), ..) => {
                let revision = self.document.revision();
                self.document.change(&format!("Add {noun}"), |track| plan.apply(track));
                if self.document.revision() == revision {
                    return self.status = format!("The track is at its limits, and has no room for another {noun}.");
                }
                (self.tool, self.selection) = (Tool::Select, plan.parts);
                self.status = format!("Added a {noun}. Drag its points to change it, or press F5 to try it.");
            }
            (Some(Err(message)), ..) => self.status = message,
            (None, Tool::Shortcut(places), Some(cursor)) if may_start || !places.is_empty() => places.push(cursor),
            (None, Tool::Shortcut(_), _) => self.status = "A shortcut leaves from the main road: click on that.".into(),
            (None, ..) => self.status = "Click on the road to build it there.".into(),
        }
    }

    pub(super) fn renew_preview(&mut self) {
        let Some(cursor) = self.cursor.filter(|_| matches!(self.tool, Tool::Stunt(_) | Tool::Shortcut(_))) else {
            return self.preview = None;
        };
        let of = (self.document.revision(), self.tool.clone(), (cursor / PREVIEW_STEP).floor().as_ivec3());
        if self.preview.as_ref().is_none_or(|preview| preview.of != of) {
            let tries = if self.document.course().length() < QUICK_ROAD { TRIES } else { 1 };
            self.preview = self.plan(tries).map(|plan| {
                let ramp = plan.as_ref().ok().and_then(|plan| plan.ramp.clone());
                Preview { of, outline: plan.map(|plan| plan.outline()), ramp }
            });
        }
    }
}
