//! The cards of a mode, a bike and an item, and the one that invites a new player to the introduction.

use egui::{Align2, FontId, Rect, Stroke, vec2};
use pitlane_files::printable;
use pitlane_sim::{BikeId, Class, Def, Item, Mode};

use super::Context;
use crate::client::hud::{ACCENT, AMBER, DIM, PANEL, Pen, WHITE};

const WIDTH: f32 = 310.0;
const PADDING: f32 = 20.0;
const LINE: f32 = 30.0;
/// In characters.
const LONGEST: usize = 300;
const MOST_LINES: usize = 9;

/// Draws a card's name and text at the top right of `room`. Returns the room for `lines` more lines under them.
fn frame(pen: &Pen, room: Rect, name: &str, about: &str, lines: usize) -> Rect {
    let inner = room.width().min(WIDTH) - 2.0 * PADDING;
    let about = printable(about).chars().take(LONGEST).collect();
    let about = pen.painter.layout(about, FontId::proportional(15.0), DIM, inner);
    let top = 62.0 + about.size().y;
    let size = vec2(inner + 2.0 * PADDING, top + lines as f32 * LINE + 10.0);
    let rect = Align2::RIGHT_TOP.anchor_size(room.right_top(), size);
    pen.painter.rect_filled(rect, 10.0, PANEL);
    pen.fitted(rect.min + vec2(PADDING, 14.0), Align2::LEFT_TOP, &name.to_uppercase(), 26.0, WHITE, inner);
    pen.painter.galley(rect.min + vec2(PADDING, 50.0), about, DIM);
    Rect::from_min_size(rect.min + vec2(PADDING, top), vec2(inner, lines as f32 * LINE))
}

fn line(room: Rect, index: usize) -> Rect {
    Rect::from_min_size(room.min + vec2(0.0, index as f32 * LINE), vec2(room.width(), LINE))
}

/// With what its scripts have to say, if it is the one that is running.
pub(super) fn mode(pen: &Pen, room: Rect, cx: &Context, mode: &Def<Mode>) {
    let is_running = cx.game.world().race.mode.id() == mode.id();
    let mut summary = if is_running { cx.game.draw_frame(BikeId(1), 1.0, None).summary } else { Vec::new() };
    summary.truncate(MOST_LINES);
    let room = frame(pen, room, &mode.name, &mode.extras().description, summary.len());
    for (index, (text, icon)) in summary.iter().enumerate() {
        let (start, indent) = (line(room, index).left_center(), if icon.is_some() { 32.0 } else { 0.0 });
        icon.inspect(|(shape, color)| pen.icon(start + vec2(12.0, 0.0), 24.0, *shape, *color, 1.0));
        pen.fitted(start + vec2(indent, 0.0), Align2::LEFT_CENTER, text, 16.0, WHITE, room.width() - indent);
    }
}

/// Each bar is full for the best class, and a third full for the worst.
pub(super) fn bike(pen: &Pen, room: Rect, cx: &Context, class: &Def<Class>) {
    let figures = |class: &Class| {
        let [thrust, turn, grip] = class.handling();
        [class.top_speed().into(), thrust, turn, grip, class.hull]
    };
    let names = ["SPEED", "THRUST", "TURNING", "GRIP", "HULL"];
    let (room, catalog) =
        (frame(pen, room, &class.name, &class.extras().description, 5), cx.game.world().catalog.clone());
    for (index, (name, own)) in names.into_iter().zip(figures(class)).enumerate() {
        let rivals = catalog.classes.iter().filter(|it| !it.extras().is_unselectable);
        let (low, high) =
            rivals.map(|it| figures(it)[index]).fold((own, own), |(low, high), it| (low.min(it), high.max(it)));
        let (share, rect) = (if high > low { (own - low) / (high - low) } else { 0.5 }, line(room, index));
        pen.text(rect.left_center(), Align2::LEFT_CENTER, name, 14.0, WHITE);
        pen.bar(rect.shrink2(vec2(0.0, 9.0)).with_min_x(rect.left() + 90.0), (1.0 + 2.0 * share as f32) / 3.0, ACCENT);
    }
}

pub(super) fn item(pen: &Pen, room: Rect, item: &Def<Item>) {
    let room = frame(pen, room, &item.name, &item.extras().description, 4);
    pen.icon(room.center(), 100.0, item.look.icon, item.look.color, 1.0);
}

/// Returns whether it has been clicked.
pub(super) fn invitation(pen: &Pen, room: Rect, mode: &Def<Mode>) -> bool {
    let room = room.with_min_y(room.bottom() - 170.0);
    let about = format!("New here? {}", mode.extras().description);
    let button = frame(pen, room, &mode.name, &about, 1).expand2(vec2(0.0, 2.0));
    pen.plate(button, PANEL.lerp_to_gamma(AMBER, 0.25), Stroke::new(1.5, AMBER));
    pen.text(button.center(), Align2::CENTER_CENTER, "Press T, or Y on a gamepad", 16.0, WHITE);
    pen.button(button, ("invitation", 0), &mode.name).clicked()
}
