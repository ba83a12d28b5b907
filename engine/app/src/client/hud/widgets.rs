//! Draws what scripts asked for in `on.draw`.

use egui::{Align2, Color32, Pos2, Rect, Stroke, vec2};
use pitlane_render::Camera;
use pitlane_script::{Anchor, Drawing, Place, Widget};
use pitlane_sim::Command;

use super::cursor::Cursor;
use super::pen::{ACCENT, AMBER, DIM, HULL_SIZE, MARGIN, PLATE, Pen, WHITE, tint};
use crate::client::input::{Device, Keymap};

const GAUGE_HEIGHT: f32 = 38.0;

/// Returns the command of a button that was clicked. There is a `cursor` while keys can work the buttons too.
pub(super) fn show(
    pen: &Pen,
    drawing: &Drawing,
    camera: &Camera,
    keys: &Keymap,
    cursor: Option<&Cursor>,
) -> Option<Command> {
    let mut gauge_foot = pen.screen.left_bottom() + vec2(MARGIN, -MARGIN - HULL_SIZE.y - 6.0);
    let (drawn, mut clicked, mut buttons, mut described) = (&drawing.widgets, None, Vec::new(), None);
    let rect = |place: &Place, size: glam::Vec2| {
        Some(align(place.align).anchor_size(point(pen, place, camera)?, vec2(size.x, size.y)))
    };
    let mut draw = |index: usize, widget: &Widget| {
        match widget {
            Widget::Text { place, text, size, color } => {
                _ = pen.text(point(pen, place, camera)?, align(place.align), text, *size, tint(*color))
            }
            Widget::Panel { place, size, color, opacity } => {
                _ = pen.painter.rect_filled(rect(place, *size)?, 6.0, tint(*color).gamma_multiply(*opacity))
            }
            Widget::Bar { place, size, value, color } => pen.bar(rect(place, *size)?, *value, tint(*color)),
            Widget::Icon { place, shape, size, color } => {
                pen.icon(rect(place, glam::Vec2::splat(*size))?.center(), *size, *shape, *color, 1.0)
            }
            Widget::Button { place, size, text, detail, icon, color, command } => {
                let (rect, enabled) = (rect(place, *size)?, command.is_some());
                let same_as_key = command.as_ref().filter(|command| command.value.is_none() && detail.is_empty());
                let detail = &same_as_key.map_or(detail.clone(), |command| keys.label(&command.action));
                let (size, ink) = if same_as_key.is_some() { (16.0, ACCENT) } else { (13.0, DIM) };
                let response = pen.button(rect, ("button", index), text);
                let is_chosen = cursor.is_some_and(|cursor| cursor.at == Some(buttons.len()));
                buttons.push(rect);
                if response.hovered() || (is_chosen && described.is_none()) {
                    described = drawing.descriptions.get(&index).map(|text| (rect, text));
                }
                let fill = match (enabled, response.hovered() || is_chosen) {
                    (true, true) => Color32::from_rgb(44, 70, 122),
                    (true, false) => Color32::from_rgb(26, 40, 76),
                    (false, _) => Color32::from_rgb(18, 23, 38),
                };
                let edge = Stroke::new(1.5, if enabled { tint(*color) } else { Color32::from_gray(58) });
                pen.plate(rect, fill, if is_chosen { Stroke::new(4.0, AMBER) } else { edge });
                if is_chosen {
                    pen.text(rect.left_center() - vec2(4.0, 0.0), Align2::RIGHT_CENTER, "▶", 26.0, AMBER);
                }
                icon.inspect(|shape| {
                    pen.icon(
                        rect.left_center() + vec2(28.0, 0.0),
                        rect.height() * 0.68,
                        *shape,
                        *color,
                        if enabled { 1.0 } else { 0.4 },
                    )
                });
                let indent = if icon.is_some() { 56.0 } else { 16.0 };
                let (at, room) = (rect.left_center() + vec2(indent, 0.0), rect.width() - indent - 8.0);
                let label = if detail.is_empty() { Align2::LEFT_CENTER } else { Align2::LEFT_BOTTOM };
                pen.fitted(
                    at + vec2(0.0, 1.0),
                    label,
                    text,
                    16.0,
                    if enabled { WHITE } else { Color32::from_gray(150) },
                    room,
                );
                pen.fitted(at + vec2(0.0, 2.0), Align2::LEFT_TOP, detail, size, ink, room);
                clicked = clicked.take().or(command.clone().filter(|_| response.clicked()));
            }
            Widget::Gauge { label, text, value, icon, color } => {
                let rect = Align2::LEFT_BOTTOM.anchor_size(gauge_foot, vec2(HULL_SIZE.x, GAUGE_HEIGHT));
                gauge_foot.y -= GAUGE_HEIGHT + 5.0;
                pen.plate(rect, PLATE, Stroke::NONE);
                icon.inspect(|shape| pen.icon(rect.left_center() + vec2(24.0, 0.0), 27.0, *shape, *color, 1.0));
                let left = rect.left_top() + vec2(if icon.is_some() { 46.0 } else { 16.0 }, 0.0);
                pen.fitted(left + vec2(0.0, 13.0), Align2::LEFT_CENTER, label, 13.0, WHITE, 130.0);
                pen.fitted(
                    rect.right_top() + vec2(-12.0, 13.0),
                    Align2::RIGHT_CENTER,
                    text,
                    15.0,
                    tint(*color).lerp_to_gamma(WHITE, 0.5),
                    90.0,
                );
                pen.bar(
                    Rect::from_min_max(left + vec2(-2.0, 24.0), rect.right_bottom() - vec2(15.0, 7.0)),
                    *value,
                    tint(*color),
                );
            }
            // The callouts stack these with their own.
            Widget::Banner { .. } => {}
        }
        Some(())
    };
    drawn.iter().enumerate().for_each(|(index, widget)| _ = draw(index, widget));
    if let Some(all) = buttons.into_iter().reduce(Rect::union).filter(|_| cursor.is_some()) {
        let [down, accept] = if keys.is_on_pad { Device::Pad(0) } else { keys.device }.choosing();
        let (hint, at) = (format!("{down} chooses, {accept} takes"), all.center_bottom() + vec2(0.0, 24.0));
        pen.plate(Rect::from_center_size(at, vec2(pen.measure(&hint, 14.0) + 20.0, 20.0)), PLATE, Stroke::NONE);
        pen.text(at, Align2::CENTER_CENTER, &hint, 14.0, DIM);
    }
    described.into_iter().for_each(|(button, text)| describe(pen, button, text));
    clicked
}

/// On the side of a button that has more room.
fn describe(pen: &Pen, button: Rect, text: &str) {
    let width = pen.measure(text, 15.0).min(520.0);
    let (side, at) = match button.center().x > pen.screen.center().x {
        true => (Align2::RIGHT_CENTER, button.left_center() - vec2(30.0, 0.0)),
        false => (Align2::LEFT_CENTER, button.right_center() + vec2(12.0, 0.0)),
    };
    let plate = side.anchor_size(at, vec2(width + 28.0, 30.0));
    pen.plate(plate, super::pen::PANEL, Stroke::new(1.5, DIM));
    pen.fitted(plate.center(), Align2::CENTER_CENTER, text, 15.0, WHITE, width + 2.0);
}

/// Where the panels are that stay in one place.
pub(super) fn panels(pen: &Pen, drawn: &[Widget]) -> Vec<Rect> {
    let rect = |widget: &Widget| match widget {
        Widget::Panel { place, size, .. } if place.over.is_none() => {
            let at = align(place.anchor).pos_in_rect(&pen.screen) + vec2(place.offset.x, place.offset.y);
            Some(align(place.align).anchor_size(at, vec2(size.x, size.y)))
        }
        _ => None,
    };
    drawn.iter().filter_map(rect).collect()
}

/// `None` for a place in the world that is behind the camera.
fn point(pen: &Pen, place: &Place, camera: &Camera) -> Option<Pos2> {
    let origin = match place.over {
        Some(position) => pen.view.lerp_inside(camera.project(position, pen.view.aspect_ratio())?.to_array()),
        None => align(place.anchor).pos_in_rect(&pen.screen),
    };
    Some(origin + vec2(place.offset.x, place.offset.y))
}

fn align(anchor: Anchor) -> Align2 {
    match anchor {
        Anchor::TopLeft => Align2::LEFT_TOP,
        Anchor::Top => Align2::CENTER_TOP,
        Anchor::TopRight => Align2::RIGHT_TOP,
        Anchor::Left => Align2::LEFT_CENTER,
        Anchor::Center => Align2::CENTER_CENTER,
        Anchor::Right => Align2::RIGHT_CENTER,
        Anchor::BottomLeft => Align2::LEFT_BOTTOM,
        Anchor::Bottom => Align2::CENTER_BOTTOM,
        Anchor::BottomRight => Align2::RIGHT_BOTTOM,
    }
}
