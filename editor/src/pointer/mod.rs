//! What the pointer does in the 3D view: moves the camera, selects, drags and places.

mod building;
mod dragging;
mod picking;

use egui::{PointerButton, Pos2, Response, Sense, Ui};
use glam::Vec3;

pub(crate) use self::building::Preview;
pub(crate) use self::dragging::Drag;
use crate::model::ground::{self, Ray};
use crate::view::Lens;
use crate::{Editor, Tool};

impl Editor {
    pub(crate) fn viewport(&mut self, ui: &mut Ui) {
        self.catch_up();
        let response = ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Track view"));
        self.move_camera(ui, &response);
        let lens = Lens::new(&self.view, ui.ctx().content_rect());
        let pointer = response.hover_pos().or(response.interact_pointer_pos());
        if !matches!(self.drag, Some(Drag::Handle { .. })) {
            self.cursor = pointer.and_then(|pointer| self.spot(&lens.ray(pointer), self.tool.goes_anywhere()));
        }
        if let Some(pointer) = pointer {
            self.last_pointed = Some(lens.ray(pointer));
            self.use_pointer(ui, &response, &lens, pointer);
        }
        if !response.dragged_by(PointerButton::Primary) {
            self.end_drag();
        }
        self.catch_up();
        self.renew_preview();
        self.paint_overlay(ui.painter(), &lens, pointer);
    }

    fn move_camera(&mut self, ui: &Ui, response: &Response) {
        let (shift, zoom) = ui
            .input(|input| (input.modifiers.shift, (-input.smooth_scroll_delta.y * 0.003).exp() / input.zoom_delta()));
        let screen = ui.ctx().content_rect();
        let orbiting = response.dragged_by(PointerButton::Secondary) || matches!(self.drag, Some(Drag::Orbit));
        if response.dragged_by(PointerButton::Middle) || (orbiting && (shift || self.view.is_top())) {
            self.view.pan(response.drag_delta(), screen.height());
        } else if orbiting {
            self.view.orbit(response.drag_delta());
        }
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            let ray = Lens::new(&self.view, screen).ray(pointer);
            self.view.zoom(zoom, ground::pick(self.document.course(), &ray).or(ray.at_height(self.view.target().z)));
        }
    }

    /// The ground under a ray, snapped. With `anywhere` there is a spot beside the road too.
    pub(crate) fn spot(&self, ray: &Ray, anywhere: bool) -> Option<Vec3> {
        let course = self.document.course();
        let Some(point) = ground::pick(course, ray) else {
            let point = anywhere.then(|| ground::beside(course, ray, self.view.target().z))??;
            return Some(self.snapped(point).with_z(point.z));
        };
        let point = if ground::is_magnetic(course, point) { point } else { self.snapped(point).with_z(point.z) };
        Some(ground::settle(course, point).unwrap_or(point))
    }

    pub(crate) fn snapped(&self, point: Vec3) -> Vec3 {
        if self.snap { (point / self.snap_step).round() * self.snap_step } else { point }
    }

    fn use_pointer(&mut self, ui: &Ui, response: &Response, lens: &Lens, pointer: Pos2) {
        let (modifiers, pressed_at) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        let adding = modifiers.shift || modifiers.command;
        if response.drag_started_by(PointerButton::Primary) {
            let from = pressed_at.unwrap_or(pointer);
            self.status.clear();
            self.drag = if modifiers.alt { Some(Drag::Orbit) } else { self.start_drag(lens, from, adding) };
        }
        if response.dragged_by(PointerButton::Primary) {
            self.continue_drag(lens, pointer);
        } else if response.secondary_clicked() {
            self.tool = Tool::Select;
        } else if response.clicked() {
            self.status.clear();
            match (self.tool.clone(), self.part_at(lens, pointer)) {
                (Tool::Place { template, .. }, _) => self.place(&template),
                (Tool::AddPoint, _) => self.add_point(),
                (Tool::Stunt(_) | Tool::Shortcut(_), _) => self.build(),
                (Tool::Reference, _) => {}
                (Tool::Select, None) if response.double_clicked() && self.document.course().road.is_some() => {
                    self.add_point()
                }
                (Tool::Select, part) => self.select(part, adding),
            }
        }
    }
}
