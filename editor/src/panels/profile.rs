//! The elevation profile: the height of every way against the distance from the start, with points that can be dragged.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, pos2, vec2};
use glam::Vec3;
use pitlane_track::{Part, Road};

use crate::model::{points, transform};
use crate::view::colors::{BRANCH, MAGNETIC, POINT, SELECTED};
use crate::view::round_step;
use crate::{Editor, Tool};

const GRAB_POINTS: f32 = 10.0;
/// The least range of heights that is shown, in metres.
const LEAST_RANGE: f32 = 30.0;

/// A drag. The heights keep their scale while it lasts.
#[derive(Clone, Copy)]
pub(super) struct Lift {
    heights: (f32, f32),
    /// Of the pointer on the screen, and of the point in metres, when it began.
    y: f32,
    z: f32,
}

struct Chart {
    rect: Rect,
    length: f32,
    heights: (f32, f32),
}

impl Chart {
    fn place(&self, distance: f32, z: f32) -> Pos2 {
        self.rect.lerp_inside([distance / self.length, (self.heights.1 - z) / (self.heights.1 - self.heights.0)])
    }

    fn distance(&self, x: f32) -> f32 {
        ((x - self.rect.left()) / self.rect.width()).clamp(0.0, 1.0) * self.length
    }

    /// Up the screen, for each point.
    fn metres(&self) -> f32 {
        (self.heights.1 - self.heights.0) / self.rect.height()
    }

    fn paint_axes(&self, painter: &Painter) {
        let (faint, font) = (Stroke::new(1.0, Color32::from_white_alpha(14)), FontId::proportional(10.0));
        let step = round_step(self.metres() * 22.0).max(1.0);
        for z in
            ((self.heights.0 / step).ceil() as i32..=(self.heights.1 / step).floor() as i32).map(|it| it as f32 * step)
        {
            let at = self.place(0.0, z);
            painter.hline(self.rect.x_range(), at.y, faint);
            painter.text(at - vec2(8.0, 0.0), Align2::RIGHT_CENTER, format!("{z:.0} m"), font.clone(), Color32::GRAY);
        }
        let step = round_step(self.length / self.rect.width() * 70.0);
        for distance in (0..=(self.length / step) as u32).map(|it| it as f32 * step) {
            let at = self.place(distance, self.heights.0);
            painter.vline(at.x, self.rect.y_range(), faint);
            painter.text(
                at + vec2(0.0, 2.0),
                Align2::CENTER_TOP,
                format!("{distance:.0}"),
                font.clone(),
                Color32::GRAY,
            );
        }
    }

    fn paint_way(&self, painter: &Painter, road: &Road, way: usize) {
        let line = road.way(way);
        let steps = (line.length() / self.length * self.rect.width() / 2.0).clamp(8.0, 500.0).ceil();
        let sample = |step: u32| {
            let along = line.length() * step as f32 / steps;
            let (section, stretch) = (line.at(along), line.stretch_at(along));
            let color = match way {
                _ if section.gap => Color32::TRANSPARENT,
                _ if stretch.is_magnetic => MAGNETIC,
                _ if stretch.is_tunnel => Color32::GRAY,
                0 => POINT,
                _ => BRANCH,
            };
            (self.place(on_main(road, way, along), section.position.z), color)
        };
        let (samples, mut fill) = ((0..=steps as u32).map(sample).collect::<Vec<_>>(), Mesh::default());
        for pair in samples.windows(2).filter(|_| way == 0) {
            let first = fill.vertices.len() as u32;
            for (at, _) in pair {
                fill.colored_vertex(*at, pair[0].1.gamma_multiply(0.25));
                fill.colored_vertex(pos2(at.x, self.rect.bottom()), pair[0].1.gamma_multiply(0.03));
            }
            fill.add_triangle(first, first + 1, first + 2);
            fill.add_triangle(first + 1, first + 2, first + 3);
        }
        painter.add(fill);
        samples
            .windows(2)
            .for_each(|pair| _ = painter.line_segment([pair[0].0, pair[1].0], Stroke::new(2.0, pair[0].1)));
    }
}

fn on_main(road: &Road, way: usize, along: f32) -> f32 {
    road.byway(way).map_or(along, |byway| byway.distance(along))
}

impl Editor {
    pub(super) fn profile(&mut self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Elevation chart"));
        let course = self.document.course().clone();
        let Some(road) = &course.road else {
            let font = FontId::proportional(13.0);
            painter.text(response.rect.center(), Align2::CENTER_CENTER, "An arena is flat.", font, Color32::GRAY);
            return;
        };
        let track = self.document.track();
        let (low, high) =
            transform::bounds(track, track.parts().take_while(|part| part.is_point())).unwrap_or_default();
        let half = ((high.z - low.z) * 0.65).max(LEAST_RANGE / 2.0);
        let fitting = (low.z.midpoint(high.z) - half, low.z.midpoint(high.z) + half);
        let rect = Rect::from_min_max(response.rect.min + vec2(44.0, 6.0), response.rect.max - vec2(14.0, 16.0));
        if rect.size().min_elem() < 10.0 {
            return;
        }
        let chart =
            Chart { rect, length: road.length(), heights: self.panels.lift.map_or(fitting, |lift| lift.heights) };
        chart.paint_axes(&painter);
        (0..=road.byways().len()).for_each(|way| chart.paint_way(&painter, road, way));

        let dot = |part: Part| {
            let (way, along) = points::station(road, part).filter(|_| self.marks.is_free(part))?;
            Some((part, chart.place(on_main(road, way, along), track.place(part)?.vec().z)))
        };
        let dots: Vec<(Part, Pos2)> = track.parts().take_while(|part| part.is_point()).filter_map(dot).collect();
        let mut last = pos2(f32::MIN, 0.0);
        for (part, at) in &dots {
            let is_selected = self.selection.contains(part);
            if is_selected || last.distance(*at) > 9.0 {
                let color = if is_selected {
                    SELECTED
                } else if matches!(part, Part::Point(_)) {
                    POINT
                } else {
                    BRANCH
                };
                painter.circle(*at, 4.0, color, Stroke::new(1.0, Color32::BLACK));
                last = *at;
            }
        }
        if let Some(pointer) = response.hover_pos().filter(|_| self.panels.lift.is_none()) {
            let section = road.at(chart.distance(pointer.x));
            painter.vline(
                pointer.x.clamp(rect.left(), rect.right()),
                rect.y_range(),
                Stroke::new(1.0, Color32::from_white_alpha(60)),
            );
            let slope = section.forward.z.clamp(-1.0, 1.0).asin().to_degrees().round() + 0.0;
            let text = format!("{:.1} m high, slope {slope}°", section.position.z);
            painter.text(rect.right_top(), Align2::RIGHT_TOP, text, FontId::proportional(11.0), Color32::WHITE);
            self.showing.pointed = Some(section.position);
        }
        self.use_profile(ui, &response, &chart, &dots);
    }

    fn use_profile(&mut self, ui: &Ui, response: &Response, chart: &Chart, dots: &[(Part, Pos2)]) {
        let (adding, origin) =
            ui.input(|input| (input.modifiers.shift || input.modifiers.command, input.pointer.press_origin()));
        let under = |pointer: Pos2| {
            let near = dots.iter().map(|(part, at)| (*part, at.distance(pointer))).filter(|it| it.1 < GRAB_POINTS);
            near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(part, _)| part)
        };
        let pointer = response.interact_pointer_pos();
        if let Some((from, part)) =
            origin.filter(|_| response.drag_started()).and_then(|from| Some((from, under(from)?)))
        {
            if !self.selection.contains(&part) {
                self.select(Some(part), adding);
            }
            let z = self.document.track().place(part).unwrap_or_default().vec().z;
            (self.tool, self.panels.lift) = (Tool::Select, Some(Lift { heights: chart.heights, y: from.y, z }));
            self.document.begin("Change height");
        } else if let Some(pointer) = pointer.filter(|_| response.clicked()) {
            match (under(pointer), self.showing.pointed) {
                (None, Some(near)) if response.double_clicked() => self.add_point_near(near),
                (part, _) => self.select(part, adding),
            }
        }
        if let Some((lift, pointer)) = self.panels.lift.zip(pointer).filter(|_| response.dragged()) {
            let to = self.snapped(Vec3::Z * ((lift.z + (lift.y - pointer.y) * chart.metres()) * 10.0).round() / 10.0);
            let (course, mut lifted) = (self.document.settled_course(), self.selection.clone());
            lifted.retain(|part| part.is_point());
            self.document.adjust(|track| transform::shift(track, &course, &lifted, to - Vec3::Z * lift.z));
            self.status = format!("{:.1} m", to.z);
        } else if self.panels.lift.take().is_some() {
            self.document.commit();
        }
    }
}
