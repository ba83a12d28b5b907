//! Draws flat marks over places in the world.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Stroke, vec2};
use glam::Vec3;
use pitlane_files::printable;
use pitlane_track::{Prop, Solids};

use super::Lens;

pub(super) const OUTLINE: Stroke = Stroke { width: 1.5, color: Color32::BLACK };
const SHADE: Color32 = Color32::from_black_alpha(150);

pub(super) struct Pen<'a> {
    pub(super) painter: &'a Painter,
    pub(super) lens: &'a Lens,
}

impl Pen<'_> {
    /// Only if it is in view.
    pub(super) fn at(&self, position: Vec3, draw: impl FnOnce(Pos2)) {
        self.lens.project(position).filter(|at| self.painter.clip_rect().expand(40.0).contains(*at)).map(draw);
    }

    pub(super) fn dot(&self, position: Vec3, radius: f32, color: Color32) {
        self.at(position, |at| _ = self.painter.circle(at, radius, color, OUTLINE));
    }

    /// At least large enough to see.
    pub(super) fn ring(&self, position: Vec3, metres: f32, color: Color32) {
        let radius = (metres / self.lens.length_at(position, 1.0)).max(9.0);
        self.at(position, |at| _ = self.painter.circle_stroke(at, radius, Stroke::new(2.0, color)));
    }

    pub(super) fn cross(&self, position: Vec3, color: Color32) {
        for arm in [vec2(6.0, 6.0), vec2(6.0, -6.0)] {
            self.at(position, |at| _ = self.painter.line_segment([at - arm, at + arm], Stroke::new(3.0, color)));
        }
    }

    pub(super) fn label(&self, position: Vec3, text: &str) {
        self.at(position, |at| self.flat_label(at, text, Color32::WHITE));
    }

    pub(super) fn flat_label(&self, at: Pos2, text: &str, color: Color32) {
        let galley = self.painter.layout_no_wrap(printable(text), FontId::proportional(11.0), color);
        let rect = Align2::CENTER_TOP.anchor_size(at + vec2(0.0, 12.0), galley.size());
        self.painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 3.0, Color32::from_black_alpha(170));
        self.painter.galley(rect.min, galley, color);
    }

    pub(super) fn arrow(&self, from: Vec3, to: Vec3, color: Color32) {
        self.lens.project(from).zip(self.lens.project(to)).inspect(|(from, to)| self.flat_arrow(*from, *to, color));
    }

    pub(super) fn flat_arrow(&self, from: Pos2, to: Pos2, color: Color32) {
        let along = (to - from).normalized();
        self.painter.line_segment([from, to], Stroke::new(4.5, SHADE));
        self.painter.line_segment([from, to], Stroke::new(2.5, color));
        let head =
            vec![to + along * 8.0, to - along * 4.0 + along.rot90() * 6.0, to - along * 4.0 - along.rot90() * 6.0];
        self.painter.add(Shape::convex_polygon(head, color, Stroke::new(1.0, SHADE)));
    }

    pub(super) fn path(&self, points: impl IntoIterator<Item = Vec3>, stroke: Stroke) {
        let points: Vec<Option<Pos2>> = points.into_iter().map(|point| self.lens.project(point)).collect();
        for run in points.split(Option::is_none).filter(|run| run.len() > 1) {
            self.painter.line(run.iter().flatten().copied().collect(), stroke);
        }
    }

    /// With a dark edge, so that it shows against any colour.
    pub(super) fn bold_path(&self, points: &[Vec3], color: Color32) {
        self.path(points.iter().copied(), Stroke::new(4.0, SHADE));
        self.path(points.iter().copied(), Stroke::new(2.0, color));
    }

    /// A clear strip between pairs of points, with its edges drawn.
    pub(super) fn ribbon(&self, rungs: &[[Vec3; 2]], color: Color32) {
        let mut mesh = Mesh::default();
        for pair in rungs.windows(2) {
            let corners = [pair[0][0], pair[0][1], pair[1][1], pair[1][0]].map(|corner| self.lens.project(corner));
            if corners.iter().all(Option::is_some) {
                let first = mesh.vertices.len() as u32;
                corners.into_iter().flatten().for_each(|at| mesh.colored_vertex(at, color.gamma_multiply(0.35)));
                mesh.add_triangle(first, first + 1, first + 2);
                mesh.add_triangle(first, first + 2, first + 3);
            }
        }
        self.painter.add(mesh);
        (0..2).for_each(|side| self.path(rungs.iter().map(|rung| rung[side]), Stroke::new(1.5, color)));
    }

    pub(super) fn wireframe(&self, prop: &Prop, color: Color32) {
        let mut solids = Solids::default();
        solids.add_prop(prop);
        solids
            .vertices
            .chunks(4)
            .for_each(|face| self.path(face.iter().chain(&face[..1]).copied(), Stroke::new(1.5, color)));
    }
}
