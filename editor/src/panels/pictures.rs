//! The palette's tiles: pictures of looks, and drawings for the tools.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use egui::{
    Align2, Color32, ColorImage, FontId, Painter, Pos2, Rect, Response, Sense, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use pitlane_sim::{Icon, Look};

use crate::model::stunts::Stunt;
use crate::view::colors::{BRANCH, MAGNETIC, POINT, SELECTED};

const PIXELS: usize = 96;

/// Each look's picture, drawn when it is first seen.
#[derive(Default)]
pub(crate) struct Pictures(BTreeMap<(Icon, [u8; 3]), TextureHandle>);

impl Pictures {
    pub(super) fn paint(&mut self, painter: &Painter, look: &Look, rect: Rect) {
        let texture = self.0.entry((look.icon, look.color.0)).or_insert_with(|| {
            let pixels = pitlane_render::icon(look.icon, look.color, PIXELS);
            let image = ColorImage::from_rgba_premultiplied([PIXELS; 2], &pixels);
            painter.ctx().load_texture("palette", image, TextureOptions::LINEAR)
        });
        painter.image(texture.id(), rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }
}

/// A button with a picture, and its name under that if it is tall enough. `paint` is given the picture's square.
pub(super) fn tile(ui: &mut Ui, size: Vec2, name: &str, is_on: bool, paint: impl FnOnce(&Painter, Rect)) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(egui::Role::Button, ui.is_enabled(), is_on, name));
    if ui.is_rect_visible(rect) {
        let (style, painter) = (ui.style().interact_selectable(&response, is_on), ui.painter_at(rect));
        painter.rect(rect, 5.0, style.weak_bg_fill, style.bg_stroke, StrokeKind::Inside);
        let is_named = size.y > 40.0;
        let room = rect.with_max_y(rect.bottom() - if is_named { 13.0 } else { 0.0 });
        paint(&painter, Rect::from_center_size(room.center(), Vec2::splat(room.size().min_elem() - 7.0)));
        if is_named {
            let mut job =
                egui::text::LayoutJob::simple_singleline(name.into(), FontId::proportional(11.0), style.text_color());
            job.wrap = egui::text::TextWrapping::truncate_at_width(size.x - 2.0);
            let galley = painter.layout_job(job);
            let place = Align2::CENTER_BOTTOM.anchor_size(rect.center_bottom() - vec2(0.0, 2.0), galley.size());
            painter.galley(place.min, galley, style.text_color());
        }
    }
    response
}

/// `shape` goes from 0 to 1, and gives places from (0, 0) at the bottom left to (1, 1). It may be wider than that.
fn curve(painter: &Painter, rect: Rect, color: Color32, shape: impl Fn(f32) -> (f32, f32)) {
    let place = |step: u8| {
        let (x, y) = shape(f32::from(step) / 32.0);
        rect.lerp_inside([x, 1.0 - y])
    };
    painter.line((0..=32).map(place).collect(), Stroke::new(2.0, color));
}

pub(super) fn draw_shortcut(painter: &Painter, rect: Rect) {
    curve(painter, rect, BRANCH, |t| (t * 1.1 - 0.05, 0.15));
    curve(painter, rect, POINT, |t| {
        (t * 1.7 - 0.35, 0.15 + 0.7 * ((t * 1.4 - 0.2).clamp(0.0, 1.0) * PI).sin().powi(2))
    });
}

pub(super) fn draw_stunt(painter: &Painter, rect: Rect, stunt: Stunt) {
    match stunt {
        Stunt::Jump => {
            curve(painter, rect, POINT, |t| (t * 0.55 - 0.35, 0.1 + (t - 0.4).max(0.0) * 0.45));
            curve(painter, rect, SELECTED, |t| (0.28 + t * 0.75, 0.48 + t * 1.6 - t * t * 1.82));
            curve(painter, rect, POINT, |t| (0.85 + t * 0.5, 0.1));
        }
        Stunt::Loop => curve(painter, rect, MAGNETIC, |t| {
            let angle = (t * 1.5 - 0.25).clamp(0.0, 1.0) * TAU;
            (
                0.5 + 0.45 * angle.sin() + (t - 0.5) * 0.3 + (t * 1.5 - 0.25 - angle / TAU) * 2.6,
                0.5 - 0.42 * angle.cos(),
            )
        }),
        Stunt::Corkscrew => {
            for side in [-0.34, 0.34] {
                curve(painter, rect, MAGNETIC, |t| (t * 1.6 - 0.3, 0.5 + side * (t * TAU).cos()));
            }
        }
        Stunt::WallRide => {
            curve(painter, rect, MAGNETIC, |t| (t * 1.6 - 0.3, 0.1));
            curve(painter, rect, MAGNETIC, |t| (t * 1.6 - 0.3, 0.25 + 0.65 * ((t * PI).sin() * 1.2).min(1.0).powi(2)));
        }
    }
}

/// A crate with a plus, for a model of one's own.
pub(super) fn draw_model(painter: &Painter, rect: Rect) {
    let stroke = Stroke::new(1.5, POINT);
    let corner =
        |index: u8| rect.center() + Vec2::angled(f32::from(index) * TAU / 6.0 + PI / 2.0) * rect.width() * 0.42;
    painter.line((0..=6).map(corner).collect(), stroke);
    [0, 2, 4].into_iter().for_each(|index| _ = painter.line_segment([rect.center(), corner(index)], stroke));
    painter.text(rect.right_top() + vec2(2.0, 4.0), Align2::CENTER_CENTER, "+", FontId::proportional(18.0), SELECTED);
}

pub(super) fn draw_eye(painter: &Painter, rect: Rect, color: Color32, is_shut: bool) {
    let (centre, stroke) = (rect.center(), Stroke::new(1.2, color));
    for side in [-3.5, 3.5] {
        let lid = |step: u8| centre + vec2(f32::from(step) * 1.5 - 6.0, side * (f32::from(step) / 8.0 * PI).sin());
        painter.line((0..=8).map(lid).collect(), stroke);
    }
    if is_shut {
        painter.line_segment([centre + vec2(-5.0, 5.0), centre + vec2(5.0, -5.0)], stroke);
    } else {
        painter.circle_filled(centre, 1.8, color);
    }
}

pub(super) fn draw_lock(painter: &Painter, rect: Rect, color: Color32, is_shut: bool) {
    let (centre, shift) = (rect.center(), if is_shut { 0.0 } else { 3.5 });
    painter.rect_filled(Rect::from_center_size(centre + vec2(0.0, 2.5), vec2(9.0, 6.0)), 1.0, color);
    let bow = |step: u8| centre + vec2(shift, -1.0) - Vec2::angled(f32::from(step) / 8.0 * PI) * vec2(2.8, 4.2);
    painter.line((0..=8).map(bow).collect(), Stroke::new(1.3, color));
}
