//! The handles on the selection: arrows that move it, and knobs that widen a road point, or turn and scale things.

use egui::{Color32, Pos2};
use glam::Vec3;
use pitlane_track::{Part, heading, yaw_of};

use super::Lens;
use crate::Editor;
use crate::model::points::station;
use crate::model::transform::centre;

const ARROW_POINTS: f32 = 70.0;
const GRAB_POINTS: f32 = 9.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    /// The thing itself, which slides over the ground.
    Body,
    Axis(Vec3),
    /// With the direction from the road's centre to this edge.
    Width(Vec3),
    /// Points one thing at the pointer.
    Face,
    /// Turns several about their centre.
    Turn,
    Scale,
}

impl Grip {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Body | Self::Axis(_) => "move",
            Self::Width(_) => "width",
            Self::Face | Self::Turn => "turn",
            Self::Scale => "scale",
        }
    }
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
        let track = self.document.track();
        let Some(pivot) = centre(track, self.selection.iter().copied()) else { return Vec::new() };
        let (arm, mut tips) = (lens.length_at(pivot, ARROW_POINTS), Vec::new());
        let (right, back) = (lens.camera.right(), lens.camera.right().cross(Vec3::Z));
        match self.selection.first().copied().filter(|_| self.selection.len() == 1) {
            Some(part) if let Some(point) = track.point(part) => {
                let section =
                    self.document.road().and_then(|road| station(road, part).map(|(way, at)| road.way(way).at(at)));
                let half = point.width() as f32 / 2.0;
                // From far away they would cover the point itself.
                for out in section.filter(|_| half > arm * 0.25).iter().flat_map(|it| [it.right, -it.right]) {
                    tips.push((Grip::Width(out), out * half, Color32::WHITE));
                }
            }
            Some(part) => {
                tips.extend(self.yaw_of(part).map(|yaw| (Grip::Face, heading(yaw) * arm * 1.4, Color32::YELLOW)))
            }
            None => {
                tips.push((Grip::Turn, -right * arm * 1.1, Color32::YELLOW));
                tips.push((Grip::Scale, (back - right * 0.5) * arm, Color32::WHITE));
            }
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
    pub(crate) fn yaw_of(&self, part: Part) -> Option<f32> {
        let track = self.document.track();
        let yaw = match part {
            Part::Pad(index) => track.pads[index].yaw,
            Part::Body(index) => track.bodies[index].yaw,
            Part::Prop(index) => return Some(track.props[index].yaw()),
            Part::Marker(index) => return Some(track.markers[index].yaw.unwrap_or(0.0) as f32),
            _ => return None,
        };
        let position = track.place(part)?.vec();
        Some(yaw.map_or_else(|| yaw_of(self.document.course().facing(position, None).0), |yaw| yaw as f32))
    }
}
