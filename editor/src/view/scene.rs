//! What the editor puts into the 3D scene: pickups, placed bodies, the grid's bikes, and what a tool is about to place.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use pitlane_render::Scene;
use pitlane_sim::{Color, Frame, Look, Shape};
use pitlane_track::{Course, Part, Placed, PlacedBody, Track, heading};

use crate::model::kinds::{self, Rest};
use crate::{Editor, Tool};

/// Further away a pickup is a dot, which shows where a model would be lost.
const MODEL_DISTANCE: f32 = 170.0;
/// The same for a body, for each metre of its size.
const BODY_DISTANCE: f32 = 120.0;
/// For what no loaded mod defines.
const UNKNOWN: Color = Color([255, 70, 90]);

impl Editor {
    /// All that is in the view but the landscape. Placed bodies are drawn at rest.
    pub fn scene(&self) -> Scene {
        let (mut scene, rests) = (self.scene_without_bodies(), self.rests());
        let bodies = self.document.track().bodies.iter().zip(0..);
        for (body, _) in bodies.filter(|(_, index)| !self.marks.hidden.contains(&Part::Body(*index))) {
            rests.get(body.kind.as_str()).inspect(|rest| self.add_body(&mut scene, body, rest));
        }
        scene
    }

    /// The course whose placed bodies the program may set moving, by running a race on it. It is another
    /// `Arc` after each change, and `None` during a drag or when there is nothing to move. While that race is on this very
    /// course, draw `scene_without_bodies` and add its world's bodies; at any other time draw `scene`.
    pub fn live_course(&self) -> Option<&Arc<Course>> {
        let (document, is_any_hidden) = (&self.document, self.marks.hidden.range(Part::Body(0)..).next().is_some());
        let is_settled = !document.is_mid_gesture() && document.error().is_none();
        (is_settled && !is_any_hidden && !document.track().bodies.is_empty()).then(|| document.course())
    }

    /// For a program that adds the bodies itself: see `live_course`.
    pub fn scene_without_bodies(&self) -> Scene {
        let mut scene = Scene::new(self.view.camera(), self.seconds as f32);
        let (track, course, ghosts, rests) =
            (self.document.track(), self.document.course(), self.ghosts(), self.rests());
        let pickups = track.pickups.iter().zip(0..).filter(|(_, at)| !self.marks.hidden.contains(&Part::Pickup(*at)));
        pickups.map(|(placed, _)| placed).chain(&ghosts.pickups).for_each(|placed| self.add_pickup(&mut scene, placed));
        for body in &ghosts.bodies {
            rests.get(body.kind.as_str()).inspect(|rest| self.add_body(&mut scene, body, rest));
        }
        for (body, index) in track.bodies.iter().zip(0..).filter(|(body, _)| !rests.contains_key(body.kind.as_str())) {
            if !self.marks.hidden.contains(&Part::Body(index)) {
                add_stranger(&mut scene, body.at.vec());
            }
        }
        let (class, bikes) = (&self.catalog.classes[0], self.mode().bikes);
        for slot in 0..bikes {
            let pose = course.start(slot, bikes).0;
            let look = Look { color: Color::of_team(slot as u32 + 1), ..class.look };
            let (position, size) =
                (pose.position + Vec3::Z * class.hover_height, look.size.or(look.model.map(|_| 3.0)));
            let frame = Frame::new(heading(pose.yaw), Vec3::Z).expect("it is level");
            scene.add_dressed_look(&Look { size, ..look }, &class.extras().dress, position, frame);
        }
        scene
    }

    /// For each kind of body that can be placed, by its id.
    pub(crate) fn rests(&self) -> BTreeMap<&str, Rest> {
        kinds::placeable(&self.catalog).map(|kind| (kind.id(), Rest::of(kind))).collect()
    }

    /// What the place tool would add.
    pub(super) fn ghosts(&self) -> Track {
        let Tool::Place { template, .. } = &self.tool else { return Track::default() };
        template.at(&self.ghost_spots(), self.document.course(), &self.catalog)
    }

    pub(super) fn frame_of(&self, body: &PlacedBody) -> Option<Frame> {
        let (forward, up) = self.document.course().facing(body.at.vec(), body.yaw.map(|yaw| yaw as f32));
        Frame::new(forward, up)
    }

    fn add_pickup(&self, scene: &mut Scene, placed: &Placed) {
        let (position, kind) = (placed.at.vec(), kinds::pickup(&self.catalog, placed.kind.as_deref()));
        let distance = self.view.seeming_distance(scene.camera().eye, position);
        match kind {
            _ if distance > MODEL_DISTANCE => {
                scene.add_dot(position, (distance * 0.0065).max(1.4), kind.map_or(UNKNOWN, |kind| kind.look.color));
            }
            Some(kind) => scene.add_pickup_kind(kind, position),
            None => add_stranger(scene, position),
        }
    }

    fn add_body(&self, scene: &mut Scene, body: &PlacedBody, rest: &Rest) {
        let position = body.at.vec();
        let distance = self.view.seeming_distance(scene.camera().eye, position);
        if distance > BODY_DISTANCE * rest.size().max(2.0) {
            scene.add_dot(position, distance * 0.005, rest.look.color);
        } else if let Some(frame) = self.frame_of(body) {
            scene.add_dressed_look(&rest.look, &rest.dress, position, frame);
        }
    }
}

fn add_stranger(scene: &mut Scene, position: Vec3) {
    scene.add_model(&Look { color: UNKNOWN, size: Some(1.5), ..Look::plain(Shape::Gem) }, position, 0.0);
}
