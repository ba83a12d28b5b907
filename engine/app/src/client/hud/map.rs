//! A track's outline from above.

use egui::{Color32, Pos2, Rect, Stroke, vec2};
use glam::Vec2;
use pitlane_track::{Course, heading};

use super::pen::{AMBER, DIM, PLATE, Pen, WHITE};

const BRANCH: Color32 = Color32::from_rgb(140, 215, 255);

pub(crate) struct Map {
    centre: Pos2,
    middle: Vec2,
    scale: f32,
}

impl Map {
    pub(crate) fn draw(pen: &Pen, course: &Course, rect: Rect) -> Self {
        let plan = course.plan(course.length() / 200.0);
        let (low, high) =
            plan.iter().flatten().fold((Vec2::MAX, Vec2::MIN), |(low, high), p| (low.min(*p), high.max(*p)));
        // A stage may be a straight line.
        let scale = (Vec2::new(rect.width(), rect.height()) / (high - low).max(Vec2::ONE)).min_element();
        let (map, weight) = (Self { centre: rect.center(), middle: low.midpoint(high), scale }, rect.height() / 55.0);
        let line = |way: usize, stroke: Stroke| {
            let mut points: Vec<Pos2> = plan[way].iter().map(|point| map.place(*point)).collect();
            pen.painter.add(if way == 0 && !course.is_stage() {
                points.pop();
                egui::Shape::closed_line(points, stroke)
            } else {
                egui::Shape::line(points, stroke)
            });
        };
        if course.road.is_none() {
            map.floor(pen, course);
        }
        // Branches are thinner and lie under the road, and no edge cuts across a fork.
        let width = |way: usize| if way == 0 { weight } else { weight * 0.7 };
        (0..plan.len()).for_each(|way| line(way, Stroke::new(width(way) + 4.5, PLATE)));
        (0..plan.len()).rev().for_each(|way| line(way, Stroke::new(width(way), if way == 0 { WHITE } else { BRANCH })));
        if course.road.is_some() {
            let [start, next] = [0, 1].map(|index| map.place(plan[0][index]));
            let across = (next - start).normalized().rot90() * weight * 2.2;
            pen.painter.line_segment([start - across, start + across], Stroke::new(weight, AMBER));
        }
        if let Some(finish) = plan[0].last().filter(|_| course.is_stage()) {
            flag(pen, map.place(*finish), (weight * 1.6).max(3.5));
        }
        map
    }

    /// An arena's floor, with what stands and lies on it.
    fn floor(&self, pen: &Pen, course: &Course) {
        const MOST: usize = 400;
        let half = course.arena / 2.0;
        pen.painter.rect_filled(Rect::from_two_pos(self.place(-half), self.place(half)), 0.0, PLATE);
        for prop in course.file.props.iter().take(MOST) {
            let (centre, along) = (prop.at.vec().truncate(), heading(prop.yaw()).truncate());
            let size = (prop.size().truncate() / 2.0).max(Vec2::splat(0.8 / self.scale));
            let corner = |[x, y]: [f32; 2]| self.place(centre + along * size.x * x + along.perp() * size.y * y);
            let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(corner);
            pen.painter.add(egui::Shape::convex_polygon(corners.into(), DIM.gamma_multiply(0.8), Stroke::NONE));
        }
        for pickup in course.file.pickups.iter().take(MOST) {
            pen.painter.circle_filled(self.place(pickup.at.vec().truncate()), 1.5, AMBER.gamma_multiply(0.8));
        }
    }

    pub(crate) fn place(&self, point: Vec2) -> Pos2 {
        let offset = (point - self.middle) * self.scale;
        self.centre + vec2(offset.x, -offset.y)
    }
}

/// Three chequers each way, of this size.
fn flag(pen: &Pen, centre: Pos2, size: f32) {
    pen.painter.rect_filled(Rect::from_center_size(centre, vec2(size, size) * 3.0).expand(1.5), 1.0, Color32::BLACK);
    for step in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(0.0, 0.0), vec2(-1.0, 1.0), vec2(1.0, 1.0)] {
        pen.painter.rect_filled(Rect::from_center_size(centre + step * size, vec2(size, size)), 0.0, WHITE);
    }
}
