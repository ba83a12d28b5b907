//! What the tool in hand paints: handles, a selection box, or what a click would build.

use egui::{Color32, Pos2, Rect, Stroke, StrokeKind, vec2};
use glam::Vec3;

use super::Grip;
use super::colors::{BRANCH, SELECTED, WARNING};
use super::pen::{OUTLINE, Pen};
use crate::model::shortcut;
use crate::pointer::Drag;
use crate::{Editor, Tool};

impl Editor {
    pub(super) fn paint_tool(&self, pen: &Pen, pointer: Option<Pos2>) {
        match (&self.tool, &self.drag, pointer) {
            (Tool::AddPoint, ..) => self.cursor.into_iter().for_each(|spot| pen.dot(spot, 5.5, Color32::WHITE)),
            (Tool::Select, Some(Drag::Box { corner, .. }), Some(pointer)) => {
                let (area, edge) = (Rect::from_two_pos(*corner, pointer), Stroke::new(1.0, SELECTED));
                pen.painter.rect(area, 0.0, SELECTED.gamma_multiply(0.12), edge, StrokeKind::Inside);
            }
            (Tool::Select, ..) => self.paint_handles(pen, pointer),
            (Tool::Stunt(_), ..) => self.paint_preview(pen, pointer),
            (Tool::Shortcut(places), ..) => self.paint_shortcut(pen, places, pointer),
            (Tool::Reference, ..) => {
                for corners in self.reference.iter().map(|reference| reference.corners()) {
                    pen.bold_path(&[&corners[..], &corners[..1]].concat(), SELECTED);
                    corners.into_iter().for_each(|corner| pen.at(corner, |at| knob(pen, at, SELECTED)));
                }
            }
            (Tool::Place { .. }, ..) => {}
        }
    }

    fn paint_handles(&self, pen: &Pen, pointer: Option<Pos2>) {
        let handles = self.handles(pen.lens);
        let hot = match &self.drag {
            Some(Drag::Handle { grip, .. }) => Some(*grip),
            _ => pointer.and_then(|pointer| handles.iter().find(|handle| handle.is_under(pointer))).map(|it| it.grip),
        };
        for handle in handles.iter().rev() {
            let is_hot = hot == Some(handle.grip);
            let color = if is_hot { SELECTED } else { handle.color };
            if matches!(handle.grip, Grip::Axis(_)) {
                pen.flat_arrow(handle.root.lerp(handle.tip, 0.15), handle.tip, color);
                continue;
            }
            pen.painter.line_segment([handle.root, handle.tip], Stroke::new(1.0, color));
            match handle.grip {
                Grip::Face | Grip::Turn => _ = pen.painter.circle(handle.tip, 6.0, color, OUTLINE),
                _ => knob(pen, handle.tip, color),
            }
            if is_hot || matches!(handle.grip, Grip::Turn | Grip::Scale) {
                pen.flat_label(handle.tip, handle.grip.name(), color);
            }
        }
        let hovered = pointer.filter(|_| hot.is_none()).and_then(|pointer| self.part_at(pen.lens, pointer));
        hovered.inspect(|part| self.paint_outline(pen, *part, Color32::WHITE));
    }

    fn paint_preview(&self, pen: &Pen, pointer: Option<Pos2>) {
        let Some(preview) = &self.preview else { return };
        match &preview.outline {
            Ok(pieces) => pieces.iter().for_each(|rungs| pen.ribbon(rungs, SELECTED)),
            Err(why) => pointer.into_iter().for_each(|at| pen.flat_label(at + vec2(0.0, 10.0), why, WARNING)),
        }
        preview.ramp.iter().for_each(|ramp| pen.wireframe(ramp, Color32::WHITE));
    }

    fn paint_shortcut(&self, pen: &Pen, places: &[Vec3], pointer: Option<Pos2>) {
        let Some(road) = self.document.road() else { return };
        let snapped =
            |at: Vec3| if self.is_on_main_road(at) { road.at(shortcut::end_near(road, at)).position } else { at };
        let line: Vec<Vec3> = places.iter().copied().chain(self.cursor).map(snapped).collect();
        if self.preview.as_ref().is_none_or(|preview| preview.outline.is_err()) {
            pen.bold_path(&line, BRANCH);
        }
        self.paint_preview(pen, pointer);
        line.iter().for_each(|at| pen.dot(*at, 5.5, BRANCH));
        line.first().inspect(|at| pen.label(**at, "LEAVES"));
    }
}

fn knob(pen: &Pen, at: Pos2, color: Color32) {
    pen.painter.rect(Rect::from_center_size(at, vec2(9.0, 9.0)), 2.0, color, OUTLINE, StrokeKind::Outside);
}
