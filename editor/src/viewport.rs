//! What the pointer does in the 3D view: moves the camera, selects, drags and places.

use std::collections::BTreeSet;

use egui::{PointerButton, Pos2, Rect, Response, Sense, Ui};
use glam::Vec3;
use pitlane_track::{Thing, range, yaw_of};

use crate::edits::{self, Template, tidy_yaw};
use crate::ground::{self, Ray};
use crate::handles::Grip;
use crate::view::Lens;
use crate::{Editor, Tool};

const PICK_POINTS: f32 = 11.0;
const SNAP_ANGLE: f32 = std::f32::consts::PI / 12.0;

/// A drag with the left button.
pub(crate) enum Drag {
    Handle {
        grip: Grip,
        pivot: Vec3,
        grabbed: Ray,
    },
    /// A selection box from this corner, which adds to what is kept.
    Box {
        corner: Pos2,
        kept: BTreeSet<Thing>,
    },
    /// A row of things from this spot.
    Row(Vec3),
    Orbit,
}

impl Editor {
    pub(crate) fn viewport(&mut self, ui: &mut Ui) {
        let response = ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Track view"));
        self.move_camera(ui, &response);
        let lens = Lens::new(&self.view, ui.ctx().content_rect());
        let pointer = response.hover_pos().or(response.interact_pointer_pos());
        self.cursor = pointer.and_then(|pointer| self.spot(&lens.ray(pointer)));
        if let Some(pointer) = pointer {
            self.use_pointer(ui, &response, &lens, pointer);
        }
        if !response.dragged_by(PointerButton::Primary) {
            self.end_drag();
        }
        self.paint_overlay(ui.painter(), &lens, pointer);
    }

    fn move_camera(&mut self, ui: &Ui, response: &Response) {
        let (shift, zoom) = ui
            .input(|input| (input.modifiers.shift, (-input.smooth_scroll_delta.y * 0.003).exp() / input.zoom_delta()));
        let screen = ui.ctx().content_rect();
        let orbiting = response.dragged_by(PointerButton::Secondary) || matches!(self.drag, Some(Drag::Orbit));
        if response.dragged_by(PointerButton::Middle) || (orbiting && shift) {
            self.view.pan(response.drag_delta(), screen.height());
        } else if orbiting {
            self.view.orbit(response.drag_delta());
        }
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            let ray = Lens::new(&self.view, screen).ray(pointer);
            self.view.zoom(zoom, ground::pick(self.document.course(), &ray).or(ray.at_height(self.view.height())));
        }
    }

    /// The ground under a ray, snapped. Only a new road point can go where there is no ground.
    fn spot(&self, ray: &Ray) -> Option<Vec3> {
        let course = self.document.course();
        let Some(point) = ground::pick(course, ray) else {
            return ray
                .at_height(self.view.height())
                .filter(|_| self.tool == Tool::AddPoint)
                .map(|point| self.snapped(point));
        };
        let point = self.snapped(point).with_z(point.z);
        Some(point.with_z(ground::height(course, point).unwrap_or(point.z)))
    }

    fn snapped(&self, point: Vec3) -> Vec3 {
        if self.snap { (point / self.snap_step).round() * self.snap_step } else { point }
    }

    fn use_pointer(&mut self, ui: &Ui, response: &Response, lens: &Lens, pointer: Pos2) {
        let (modifiers, pressed_at) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        let adding = modifiers.shift || modifiers.command;
        if response.drag_started_by(PointerButton::Primary) {
            let from = pressed_at.unwrap_or(pointer);
            self.drag = if modifiers.alt { Some(Drag::Orbit) } else { self.start_drag(lens, from, adding) };
        }
        if response.dragged_by(PointerButton::Primary) {
            self.continue_drag(lens, pointer);
        } else if response.secondary_clicked() {
            self.tool = Tool::Select;
        } else if response.clicked() {
            match (self.tool.clone(), self.thing_at(lens, pointer)) {
                (Tool::Place { template, .. }, _) => self.place(&template),
                (Tool::AddPoint, _) => self.add_point(),
                (Tool::Select, None) if response.double_clicked() && self.document.course().road.is_some() => {
                    self.add_point()
                }
                (Tool::Select, thing) => self.select(thing, adding),
            }
        }
    }

    /// With `adding`, it toggles the thing and keeps the rest.
    pub(crate) fn select(&mut self, thing: Option<Thing>, adding: bool) {
        if !adding {
            self.selection.clear();
        }
        if let Some(thing) = thing.filter(|thing| !self.selection.remove(thing)) {
            self.selection.insert(thing);
        }
    }

    pub(crate) fn thing_at(&self, lens: &Lens, pointer: Pos2) -> Option<Thing> {
        let file = self.document.file();
        let miss = |thing: Thing| {
            let (centre, radius) = match thing {
                Thing::Prop(index) => {
                    (file.props[index].size().z / 2.0, file.props[index].size().truncate().element_sum() / 4.0)
                }
                Thing::Pad(_) => (0.0, 2.0),
                Thing::Point(_) => (0.0, 0.0),
                _ => (0.0, 1.1),
            };
            let position = file.position(thing)?.vec() + Vec3::Z * centre;
            let miss = lens.project(position)?.distance(pointer);
            (miss < PICK_POINTS.max(radius / lens.length_at(position, 1.0))).then_some((miss, thing))
        };
        file.things().filter_map(miss).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, thing)| thing)
    }

    fn start_drag(&mut self, lens: &Lens, from: Pos2, adding: bool) -> Option<Drag> {
        let grabbed = lens.ray(from);
        match self.tool {
            Tool::Place { .. } => return self.spot(&grabbed).map(Drag::Row),
            Tool::AddPoint => return None,
            Tool::Select => {}
        }
        let handle = self.handles(lens).into_iter().find(|handle| handle.is_under(from));
        let (grip, pivot) = match (handle, self.thing_at(lens, from)) {
            (Some(handle), _) => (handle.grip, edits::centre(self.document.file(), self.selection.iter().copied())?),
            (None, Some(thing)) => {
                if !self.selection.contains(&thing) {
                    self.select(Some(thing), adding);
                }
                (Grip::Body, self.document.file().position(thing)?.vec())
            }
            (None, None) => {
                return Some(Drag::Box {
                    corner: from,
                    kept: if adding { self.selection.clone() } else { BTreeSet::new() },
                });
            }
        };
        self.document.begin(match grip {
            Grip::Body | Grip::Axis(_) => "Move",
            Grip::Width(_) => "Change width",
            Grip::Turn => "Turn",
        });
        Some(Drag::Handle { grip, pivot, grabbed })
    }

    fn continue_drag(&mut self, lens: &Lens, pointer: Pos2) {
        match &self.drag {
            Some(Drag::Handle { grip, pivot, grabbed }) => _ = self.pull(*grip, *pivot, *grabbed, lens.ray(pointer)),
            Some(Drag::Box { corner, kept }) => {
                let (file, area) = (self.document.file(), Rect::from_two_pos(*corner, pointer));
                let inside = |thing: &Thing| {
                    file.position(*thing).and_then(|at| lens.project(at.vec())).is_some_and(|at| area.contains(at))
                };
                self.selection = file.things().filter(inside).chain(kept.iter().copied()).collect();
            }
            _ => {}
        }
    }

    /// Sets the gesture to where the pointer now is. `None` when it points past the horizon.
    fn pull(&mut self, grip: Grip, pivot: Vec3, grabbed: Ray, now: Ray) -> Option<()> {
        let (course, selection) = (self.document.course().clone(), &self.selection);
        let step = if self.snap { self.snap_step } else { 0.1 };
        let by = match grip {
            Grip::Body => {
                (self.snapped(pivot + now.at_height(pivot.z)? - grabbed.at_height(pivot.z)?) - pivot).with_z(0.0)
            }
            Grip::Axis(axis) => {
                let to = pivot + axis * (now.along_axis(pivot, axis)? - grabbed.along_axis(pivot, axis)?);
                (self.snapped(to) - pivot) * axis
            }
            Grip::Width(out) => {
                let width =
                    (f64::from((now.along_axis(pivot, out)? * 2.0 / step).round() * step) * 10.0).round() / 10.0;
                let &Thing::Point(index) = selection.first()? else { return None };
                self.document.update(|file| file.road[index].width = Some(width.clamp(range::WIDTH.0, range::WIDTH.1)));
                return Some(());
            }
            Grip::Turn => {
                let (thing, yaw) = (*selection.first()?, yaw_of(now.at_height(pivot.z)? - pivot));
                let yaw = tidy_yaw(if self.snap { (yaw / SNAP_ANGLE).round() * SNAP_ANGLE } else { yaw });
                self.document.update(|file| file.yaw_mut(thing).into_iter().for_each(|own| *own = Some(yaw)));
                return Some(());
            }
        };
        self.document.update(|file| edits::shift(file, &course, selection, by));
        Some(())
    }

    fn end_drag(&mut self) {
        match (&self.drag, self.tool.clone()) {
            (Some(Drag::Handle { .. }), _) => self.document.commit(),
            (Some(Drag::Row(_)), Tool::Place { template, .. }) => self.place(&template),
            _ => {}
        }
        self.drag = None;
    }

    /// Where the place tool would put things now. A drag that leaves the road gives a row right across it.
    pub(crate) fn ghost_spots(&self) -> Vec<Vec3> {
        let course = self.document.course();
        match (&self.tool, &self.drag, self.cursor) {
            (Tool::Place { row: false, .. }, Some(Drag::Row(from)), Some(to)) => edits::row_between(course, *from, to),
            (Tool::Place { .. }, Some(Drag::Row(from)), _) => edits::row_across(course, *from),
            (Tool::Place { row: true, .. }, None, Some(cursor)) => edits::row_across(course, cursor),
            (Tool::Place { .. }, None, Some(cursor)) => vec![cursor],
            _ => Vec::new(),
        }
    }

    fn place(&mut self, template: &Template) {
        let spots = self.ghost_spots();
        let more = template.at(&spots, self.document.course(), &self.catalog);
        match spots.len() {
            0 => self.status = "Click on the road to place it.".into(),
            1 => self.add(&format!("Place {}", template.noun()), more),
            _ => self.add("Place row", more),
        }
    }

    /// Adds things as one step, and selects them.
    pub(crate) fn add(&mut self, label: &str, more: pitlane_track::TrackFile) {
        let mut trial = self.document.file().clone();
        let added = trial.append(more);
        self.status = trial.check_limits().err().unwrap_or_default();
        if self.status.is_empty() {
            self.document.edit(label, |file| *file = trial);
            self.selection = added;
        }
    }

    fn add_point(&mut self) {
        self.cursor.into_iter().for_each(|cursor| self.add_point_near(cursor));
    }

    pub(crate) fn add_point_near(&mut self, near: Vec3) {
        let (course, selection) = (self.document.course().clone(), &mut self.selection);
        self.document.edit("Add point", |file| *selection = [edits::add_point(file, &course, near)].into());
        self.drop_stale_selection();
    }

    pub(crate) fn drop_stale_selection(&mut self) {
        self.selection.retain(|thing| self.document.file().position(*thing).is_some());
    }
}
