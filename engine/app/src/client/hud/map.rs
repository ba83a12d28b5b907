//! A track's outline from above.

use egui::{Pos2, Rect, Stroke, vec2};
use glam::Vec2;
use pitlane_track::Course;

use super::pen::{AMBER, PLATE, Pen, WHITE};

pub(crate) struct Map {
    centre: Pos2,
    middle: Vec2,
    scale: f32,
}

impl Map {
    pub(crate) fn draw(pen: &Pen, course: &Course, rect: Rect) -> Self {
        let outline = course.outline(200);
        let (low, high) = outline.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), p| (low.min(*p), high.max(*p)));
        let scale = (Vec2::new(rect.width(), rect.height()) / (high - low)).min_element();
        let map = Self { centre: rect.center(), middle: low.midpoint(high), scale };
        let (points, weight): (Vec<Pos2>, _) =
            (outline.into_iter().map(|point| map.place(point)).collect(), rect.height() / 55.0);
        for stroke in [Stroke::new(weight + 4.5, PLATE), Stroke::new(weight, WHITE)] {
            pen.painter.add(egui::Shape::closed_line(points.clone(), stroke));
        }
        if course.road.is_some() {
            let across = (points[1] - points[0]).normalized().rot90() * weight * 2.2;
            pen.painter.line_segment([points[0] - across, points[0] + across], Stroke::new(weight, AMBER));
        }
        map
    }

    pub(crate) fn place(&self, point: Vec2) -> Pos2 {
        let offset = (point - self.middle) * self.scale;
        self.centre + vec2(offset.x, -offset.y)
    }
}
