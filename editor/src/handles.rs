//! The handles on the selection: arrows that move it, knobs for a road point's width, and one that turns a thing.

use egui::{Color32, Pos2};
use glam::Vec3;
use pitlane_track::{Thing, heading};

use crate::Editor;
use crate::edits::centre;
use crate::view::Lens;

const ARROW_POINTS: f32 = 70.0;
const GRAB_POINTS: f32 = 9.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    /// The thing itself, which slides over the ground.
    Body,
    Axis(Vec3),
    /// With the direction from the road's centre to this edge.
    Width(Vec3),
    Turn,
}

pub(crate) struct Handle {
    pub(crate) grip: Grip,
    pub(crate) root: Pos2,
    pub(crate) tip: Pos2,
    pub(crate) color: Color32,
}

impl Handle {
    /// An arrow can be taken along its outer part, which leaves the thing itself free to be dragged.
    pub(crate) fn is_under(&self, pointer: Pos2) -> bool {
        let shaft = self.tip - self.root;
        let from = if matches!(self.grip, Grip::Axis(_)) { 0.35 } else { 1.0 };
        let along = ((pointer - self.root).dot(shaft) / shaft.length_sq().max(1.0)).clamp(from, 1.0);
        (self.root + shaft * along).distance(pointer) < GRAB_POINTS
    }
}

impl Editor {
    /// The knobs come first, so that they win where they lie on an arrow.
    pub(crate) fn handles(&self, lens: &Lens) -> Vec<Handle> {
        let (file, course) = (self.document.file(), self.document.course());
        let Some(pivot) = centre(file, self.selection.iter().copied()) else { return Vec::new() };
        let arm = lens.length_at(pivot, ARROW_POINTS);
        let mut tips = Vec::new();
        match self.selection.first().filter(|_| self.selection.len() == 1) {
            Some(&Thing::Point(index)) => {
                let section = course.road.as_ref().and_then(|road| Some(road.at(*road.stations().get(index)?)));
                let half = file.road[index].width() as f32 / 2.0;
                // From far away they would cover the point itself.
                for out in
                    section.filter(|_| half > arm * 0.25).iter().flat_map(|section| [section.right, -section.right])
                {
                    tips.push((Grip::Width(out), out * half, Color32::WHITE));
                }
            }
            Some(thing) => {
                tips.extend(self.yaw_of(*thing).map(|yaw| (Grip::Turn, heading(yaw) * arm * 1.4, Color32::YELLOW)))
            }
            None => {}
        }
        let colors = [Color32::from_rgb(255, 84, 84), Color32::from_rgb(96, 232, 96), Color32::from_rgb(90, 150, 255)];
        let axes =
            Vec3::AXES.into_iter().zip(colors).rev().filter(|(axis, _)| axis.dot(lens.camera.forward()).abs() < 0.97);
        tips.extend(axes.map(|(axis, color)| (Grip::Axis(axis), axis * arm, color)));
        let handle = |(grip, reach, color): (Grip, Vec3, Color32)| {
            Some(Handle { grip, color, root: lens.project(pivot)?, tip: lens.project(pivot + reach)? })
        };
        tips.into_iter().filter_map(handle).collect()
    }

    /// The way that a thing faces, if it faces any.
    pub(crate) fn yaw_of(&self, thing: Thing) -> Option<f32> {
        match thing {
            Thing::Point(_) | Thing::Pickup(_) => None,
            Thing::Pad(index) => self.document.course().pads.get(index).map(|pad| pad.yaw),
            Thing::Prop(index) => Some(self.document.file().props[index].yaw()),
            Thing::Marker(index) => Some(self.document.file().markers[index].yaw.unwrap_or(0.0) as f32),
        }
    }
}
