//! What the editor draws: pickups and ghosts in the scene, and points, handles, problems and AI trials over it.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, vec2};
use glam::Vec3;
use pitlane_files::printable;
use pitlane_render::Scene;
use pitlane_sim::{Catalog, Color, Frame, Look, Shape};
use pitlane_track::{Placed, Prop, Solids, Thing, TrackFile, heading};

use crate::edits::kind_of;
use crate::handles::Grip;
use crate::view::Lens;
use crate::viewport::Drag;
use crate::{Editor, Tool, Trial};

pub(crate) const SELECTED: Color32 = Color32::from_rgb(255, 214, 64);
pub(crate) const WARNING: Color32 = Color32::from_rgb(255, 150, 50);
pub(crate) const RESCUE: Color32 = Color32::from_rgb(255, 70, 90);
pub(crate) const HIT: Color32 = Color32::from_rgb(255, 226, 120);
pub(crate) const UNTAKEN: Color32 = Color32::from_rgb(255, 110, 235);
pub(crate) const LINE: Color32 = Color32::from_rgb(120, 255, 190);
const POINT: Color32 = Color32::from_rgb(25, 200, 255);
const OUTLINE: Stroke = Stroke { width: 1.5, color: Color32::BLACK };
/// Further away a pickup is a dot, which shows where a model would be lost.
const MODEL_DISTANCE: f32 = 170.0;
/// More rings than this would be a blur, and slow.
const MOST_MARKS: usize = 600;

impl Editor {
    /// All that is in the view but the landscape. Placed bodies are drawn at rest.
    pub fn scene(&self) -> Scene {
        self.scene_without_bodies()
    }

    /// The course whose placed bodies the program may set moving, by running a race without bikes on it. It is another
    /// `Arc` after each change, and `None` during a drag or when there is nothing to move. While that race is on this very
    /// course, draw `scene_without_bodies` and add its world's bodies; at any other time draw `scene`.
    pub fn live_course(&self) -> Option<&Arc<pitlane_track::Course>> {
        (!self.document.is_mid_gesture() && self.document.error().is_none()).then(|| self.document.course())
    }

    /// For a program that adds the bodies itself: see `live_course`.
    pub fn scene_without_bodies(&self) -> Scene {
        let mut scene = Scene::new(self.view.camera(), self.seconds as f32);
        let course = self.document.course();
        for placed in self.document.file().pickups.iter().chain(&self.ghosts().pickups) {
            self.add_pickup(&mut scene, placed);
        }
        let class = &self.catalog.classes[0];
        for slot in 0..self.catalog.modes[0].bikes {
            let pose = course.start(slot, self.catalog.modes[0].bikes).0;
            let look = Look { color: Color::of_team(slot as u32 + 1), ..class.look };
            let (position, size) =
                (pose.position + Vec3::Z * class.hover_height, look.size.or(look.model.map(|_| 3.0)));
            scene.add_dressed_look(
                &Look { size, ..look },
                &class.extras().dress,
                position,
                Frame::new(heading(pose.yaw), Vec3::Z).expect("it is level"),
            );
        }
        scene
    }

    /// What the mods define, as it was last told.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// What the place tool would add.
    fn ghosts(&self) -> TrackFile {
        let Tool::Place { template, .. } = &self.tool else { return TrackFile::default() };
        template.at(&self.ghost_spots(), self.document.course(), &self.catalog)
    }

    fn add_pickup(&self, scene: &mut Scene, placed: &Placed) {
        let (position, kind) = (placed.at.vec(), kind_of(&self.catalog, placed.kind.as_deref()));
        let distance = position.distance(scene.camera().eye);
        match kind {
            _ if distance > MODEL_DISTANCE => scene.add_dot(
                position,
                (distance * 0.0065).max(1.4),
                kind.map_or(Color([255, 70, 90]), |kind| kind.look.color),
            ),
            Some(kind) => scene.add_pickup_kind(kind, position),
            None => scene.add_model(
                &Look { color: Color([255, 70, 90]), size: Some(1.5), ..Look::plain(Shape::Gem) },
                position,
                0.0,
            ),
        }
    }

    pub(crate) fn paint_overlay(&self, painter: &Painter, lens: &Lens, pointer: Option<Pos2>) {
        let pen = Pen { painter, lens };
        let file = self.document.file();
        if let Some(report) = self.trial.as_ref().and_then(|races| races.report.as_ref()) {
            pen.trial(&report.trial);
        }
        for (index, point) in file.road.iter().enumerate() {
            let selected = self.selection.contains(&Thing::Point(index));
            pen.at(point.at.vec(), |at| _ = painter.circle(at, 5.5, if selected { SELECTED } else { POINT }, OUTLINE));
        }
        if let Some(start) = self.document.course().road.as_ref().map(|road| road.at(0.0)) {
            let reach = lens.length_at(start.position, 16.0);
            pen.arrow(
                start.position + start.forward * reach,
                start.position + start.forward * reach * 3.0,
                Color32::WHITE,
            );
            pen.label(start.position, "START");
        }
        let ghosts = self.ghosts();
        for marker in file.markers.iter().chain(&ghosts.markers).take(MOST_MARKS) {
            let at = marker.at.vec();
            pen.arrow(at, at + heading(marker.yaw.unwrap_or(0.0) as f32) * lens.length_at(at, 22.0), UNTAKEN);
            pen.at(at, |at| _ = painter.circle(at, 4.0, UNTAKEN, OUTLINE));
            pen.label(at, &marker.tag);
        }
        ghosts.props.iter().for_each(|prop| pen.wireframe(prop, Color32::WHITE));
        self.ghost_spots().into_iter().for_each(|spot| pen.ring(spot, 2.0, Color32::WHITE));
        for position in self
            .findings
            .1
            .iter()
            .filter_map(|finding| finding.position)
            .take(MOST_MARKS)
            .filter(|_| self.drag.is_none())
        {
            pen.at(position, |at| {
                painter.circle(at + vec2(13.0, -13.0), 7.5, WARNING, OUTLINE);
                painter.text(
                    at + vec2(13.0, -13.0),
                    Align2::CENTER_CENTER,
                    "!",
                    FontId::proportional(13.0),
                    Color32::BLACK,
                );
            });
        }
        self.selection.iter().take(MOST_MARKS).for_each(|thing| pen.outline(file, *thing, SELECTED));
        self.paint_tool(&pen, pointer);
    }

    fn paint_tool(&self, pen: &Pen, pointer: Option<Pos2>) {
        let painter = pen.painter;
        match (&self.tool, &self.drag, pointer) {
            (Tool::AddPoint, ..) => self
                .cursor
                .into_iter()
                .for_each(|spot| pen.at(spot, |at| _ = painter.circle(at, 5.5, Color32::WHITE, OUTLINE))),
            (Tool::Select, Some(Drag::Box { corner, .. }), Some(pointer)) => {
                let area = Rect::from_two_pos(*corner, pointer);
                painter.rect(area, 0.0, SELECTED.gamma_multiply(0.12), Stroke::new(1.0, SELECTED), StrokeKind::Inside);
            }
            (Tool::Select, ..) => {
                let handles = self.handles(pen.lens);
                let hot = match &self.drag {
                    Some(Drag::Handle { grip, .. }) => Some(*grip),
                    _ => handles
                        .iter()
                        .find(|handle| pointer.is_some_and(|pointer| handle.is_under(pointer)))
                        .map(|handle| handle.grip),
                };
                for handle in handles.iter().rev() {
                    let color = if hot == Some(handle.grip) { SELECTED } else { handle.color };
                    if matches!(handle.grip, Grip::Axis(_)) {
                        pen.flat_arrow(handle.root.lerp(handle.tip, 0.15), handle.tip, color);
                    } else {
                        painter.line_segment([handle.root, handle.tip], Stroke::new(1.0, color));
                        painter.rect(
                            Rect::from_center_size(handle.tip, vec2(9.0, 9.0)),
                            2.0,
                            color,
                            OUTLINE,
                            StrokeKind::Outside,
                        );
                    }
                }
                let hovered = pointer.filter(|_| hot.is_none()).and_then(|pointer| self.thing_at(pen.lens, pointer));
                hovered.inspect(|thing| pen.outline(self.document.file(), *thing, Color32::WHITE));
            }
            (Tool::Place { .. }, ..) => {}
        }
    }
}

/// Draws over places in the world.
struct Pen<'a> {
    painter: &'a Painter,
    lens: &'a Lens,
}

impl Pen<'_> {
    fn at(&self, position: Vec3, draw: impl FnOnce(Pos2)) {
        self.lens.project(position).filter(|at| self.painter.clip_rect().expand(40.0).contains(*at)).map(draw);
    }

    /// At least large enough to see.
    fn ring(&self, position: Vec3, metres: f32, color: Color32) {
        let radius = (metres / self.lens.length_at(position, 1.0)).max(9.0);
        self.at(position, |at| _ = self.painter.circle_stroke(at, radius, Stroke::new(2.0, color)));
    }

    fn label(&self, position: Vec3, text: &str) {
        self.at(position, |at| {
            let galley = self.painter.layout_no_wrap(printable(text), FontId::proportional(11.0), Color32::WHITE);
            let rect = Align2::CENTER_TOP.anchor_size(at + vec2(0.0, 12.0), galley.size());
            self.painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 3.0, Color32::from_black_alpha(170));
            self.painter.galley(rect.min, galley, Color32::WHITE);
        });
    }

    fn arrow(&self, from: Vec3, to: Vec3, color: Color32) {
        self.lens.project(from).zip(self.lens.project(to)).inspect(|(from, to)| self.flat_arrow(*from, *to, color));
    }

    fn flat_arrow(&self, from: Pos2, to: Pos2, color: Color32) {
        let along = (to - from).normalized();
        self.painter.line_segment([from, to], Stroke::new(4.5, Color32::from_black_alpha(150)));
        self.painter.line_segment([from, to], Stroke::new(2.5, color));
        let head =
            vec![to + along * 8.0, to - along * 4.0 + along.rot90() * 6.0, to - along * 4.0 - along.rot90() * 6.0];
        self.painter.add(egui::Shape::convex_polygon(head, color, Stroke::new(1.0, Color32::from_black_alpha(150))));
    }

    fn path(&self, points: impl IntoIterator<Item = Vec3>, stroke: Stroke) {
        let points: Vec<Option<Pos2>> = points.into_iter().map(|point| self.lens.project(point)).collect();
        for run in points.split(Option::is_none).filter(|run| run.len() > 1) {
            self.painter.line(run.iter().flatten().copied().collect(), stroke);
        }
    }

    fn wireframe(&self, prop: &Prop, color: Color32) {
        let mut solids = Solids::default();
        solids.add_prop(prop);
        solids
            .vertices
            .chunks(4)
            .for_each(|face| self.path(face.iter().chain(&face[..1]).copied(), Stroke::new(1.5, color)));
    }

    fn outline(&self, file: &TrackFile, thing: Thing, color: Color32) {
        let metres = match thing {
            Thing::Prop(index) => return self.wireframe(&file.props[index], color),
            Thing::Pad(_) => 3.0,
            Thing::Pickup(_) => 1.6,
            Thing::Point(_) | Thing::Marker(_) => 0.0,
        };
        file.position(thing).inspect(|at| self.ring(at.vec(), metres, color));
    }

    fn trial(&self, trial: &Trial) {
        trial
            .lines
            .iter()
            .for_each(|line| self.path(line.iter().copied(), Stroke::new(1.0, LINE.gamma_multiply(0.45))));
        trial.hits.iter().take(MOST_MARKS).for_each(|hit| {
            self.at(*hit, |at| _ = self.painter.circle(at, 3.0, HIT, Stroke::new(1.0, Color32::BLACK)))
        });
        trial.untaken.iter().take(MOST_MARKS).for_each(|spot| self.ring(*spot, 2.0, UNTAKEN));
        for (rescue, arm) in trial
            .rescues
            .iter()
            .take(MOST_MARKS)
            .flat_map(|rescue| [(rescue, vec2(6.0, 6.0)), (rescue, vec2(6.0, -6.0))])
        {
            self.at(*rescue, |at| _ = self.painter.line_segment([at - arm, at + arm], Stroke::new(3.0, RESCUE)));
        }
    }
}
