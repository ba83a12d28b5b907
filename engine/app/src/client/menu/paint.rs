//! Draws a menu's page, and follows the pointer over it.

use egui::{Align2, Color32, FontId, Mesh, Rect, Stroke, pos2, vec2};
use pitlane_files::printable;

use super::shop::Deed;
use super::{Act, Menu, Page, Row};
use crate::client::hud::{ACCENT, AMBER, DANGER, DIM, NIGHT, PANEL, Pen, SELECTED, WHITE};
use crate::client::input::Nav;

pub(super) const LEFT: f32 = 64.0;
const WIDTH: f32 = 440.0;
const PITCH: f32 = 46.0;
const PICTURE: egui::Vec2 = vec2(60.0, 34.0);

/// The room for a page's details.
pub(super) fn side_panel(pen: &Pen) -> Rect {
    let right = pen.screen.right() - 48.0;
    Rect::from_min_max(pos2((right - 420.0).max(LEFT + WIDTH + 30.0), 60.0), pos2(right, pen.screen.bottom() - 60.0))
}

impl Menu {
    /// Returns what a click means for the row that it selected.
    pub(super) fn paint(&mut self, pen: &Pen, rows: &[Row]) -> Option<Nav> {
        let (page, selected) = *self.open();
        let top = backdrop(pen, page, if self.is_title() { 0.0 } else { 0.45 });
        let fitting = (((pen.screen.bottom() - 104.0 - top) / PITCH) as usize).clamp(1, rows.len());
        self.scroll = self.scroll.clamp((selected + 1).saturating_sub(fitting), selected).min(rows.len() - fitting);
        let (moved, wheel) = pen.painter.ctx().input(|input| {
            let turn = |event: &egui::Event| {
                if let egui::Event::MouseWheel { delta, .. } = event { Some(delta.y) } else { None }
            };
            (input.pointer.is_moving(), input.events.iter().find_map(turn))
        });
        let mut nav = None;
        for (index, row) in rows.iter().enumerate().skip(self.scroll).take(fitting) {
            let width = if rows.iter().any(|row| row.value.is_some()) { WIDTH } else { 320.0 };
            let rect =
                Rect::from_min_size(pos2(LEFT, top + (index - self.scroll) as f32 * PITCH), vec2(width, PITCH - 6.0));
            let (response, back_arrow) =
                (pen.button(rect, ("row", index), &row.label), paint_row(pen, rect, row, index == selected));
            if let Act::Shop(Deed::Get(source, id)) = &row.act {
                let picture = Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(16.0, 0.0), PICTURE);
                self.shop.paint_picture(&pen.painter, picture, source, id);
            }
            if response.clicked() || (response.hovered() && moved) {
                self.open().1 = index;
            }
            let at = response.interact_pointer_pos().filter(|_| response.clicked());
            nav = nav.or(at.map(|at| match row.steps() {
                true if back_arrow.contains(at) => Nav::Left,
                true if back_arrow.translate(vec2(170.0, 0.0)).contains(at) => Nav::Right,
                true if page == Page::Mods && at.x > back_arrow.left() => Nav::Right,
                _ => Nav::Accept,
            }));
            let further = |turn: &f32| if *turn < 0.0 { selected + 1 < rows.len() } else { selected > 0 };
            nav = nav.or(wheel
                .filter(|_| response.hovered())
                .filter(further)
                .map(|turn| if turn < 0.0 { Nav::Down } else { Nav::Up }));
        }
        let foot = top + fitting as f32 * PITCH;
        if fitting < rows.len() {
            let at = |row: usize| pos2(LEFT - 18.0, top + (foot - 6.0 - top) * row as f32 / rows.len() as f32);
            pen.painter.line_segment([at(0), at(rows.len())], Stroke::new(3.0, DIM.gamma_multiply(0.25)));
            pen.painter.line_segment([at(self.scroll), at(self.scroll + fitting)], Stroke::new(3.0, ACCENT));
        }
        let (about, color) = self
            .complaint
            .as_ref()
            .map(|text| (text, DANGER.lerp_to_gamma(WHITE, 0.4)))
            .or(self.news.as_ref().map(|text| (text, AMBER)))
            .unwrap_or((&rows[selected].about, DIM));
        let lines = Vec::from_iter(about.lines().map(printable)).join("\n");
        let about = pen.painter.layout(lines, FontId::proportional(16.0), color, WIDTH + 10.0);
        // A long complaint rises over the rows.
        let highest = pen.screen.bottom() - 48.0 - about.size().y;
        let corner = pos2(LEFT, if self.complaint.is_some() { highest.min(foot + 10.0) } else { foot + 4.0 });
        if self.complaint.is_some() {
            let plate = Rect::from_min_size(corner, about.size()).expand2(vec2(10.0, 6.0));
            pen.painter.rect(plate, 6.0, PANEL, Stroke::new(1.5, DANGER), egui::StrokeKind::Inside);
        }
        pen.painter.galley(corner, about, color);
        let is_left = hints(pen, &[("Arrows", "Choose"), ("Enter", "Accept"), ("Esc", "Back")]);
        nav.or(is_left.then_some(Nav::Back))
    }
}

/// Keys and what they do, at the foot of the page. Returns whether the pointer asks to go back: by a click on the last
/// of them, or by a right click.
pub(super) fn hints(pen: &Pen, hints: &[(&str, &str)]) -> bool {
    let mut at = pos2(LEFT, pen.screen.bottom() - 26.0);
    let mut last = at;
    for (key, what) in hints {
        last = at;
        at.x = pen.text(at, Align2::LEFT_CENTER, key, 14.0, ACCENT).right() + 6.0;
        at.x = pen.text(at, Align2::LEFT_CENTER, what, 14.0, DIM).right() + 22.0;
    }
    let back = Rect::from_two_pos(last, at).expand2(vec2(6.0, 16.0));
    pen.button(back, ("hint", 0), "Go back").clicked()
        || pen.painter.ctx().input(|input| input.pointer.secondary_clicked())
}

/// Shades the race and writes the page's heading. Returns where its content begins.
pub(super) fn backdrop(pen: &Pen, page: Page, veil: f32) -> f32 {
    shade(pen, veil);
    heading(pen, page)
}

/// Darkens the left of the screen, and the rest by `veil`.
fn shade(pen: &Pen, veil: f32) {
    let mut mesh = Mesh::default();
    for (x, opacity) in [(0.0, 0.92), (300.0, 0.78), (720.0, veil), (pen.screen.right().max(721.0), veil)] {
        [0.0, pen.screen.bottom()]
            .into_iter()
            .for_each(|y| mesh.colored_vertex(pos2(x, y), NIGHT.gamma_multiply(opacity)));
    }
    (0..6).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    pen.painter.add(mesh);
}

/// Returns where the rows begin.
fn heading(pen: &Pen, page: Page) -> f32 {
    let (text, size, top) = match page {
        Page::Title => ("PITLANE", 104.0, pen.screen.height() * 0.05),
        Page::Pause => ("PAUSED", 52.0, 44.0),
        Page::Over => ("RACE OVER", 52.0, 44.0),
        Page::Settings => ("MORE SETTINGS", 52.0, 44.0),
        Page::Items => ("ITEMS", 52.0, 44.0),
        Page::Pad => ("GAMEPAD", 52.0, 44.0),
        Page::Race => ("NEW RACE", 52.0, 44.0),
        Page::Tracks => ("TRACKS", 52.0, 44.0),
        Page::Lobby => ("SPLIT SCREEN", 52.0, 44.0),
        Page::Replays => ("REPLAYS", 52.0, 44.0),
        Page::RightKeys => ("RIGHT-HAND KEYS", 52.0, 44.0),
        Page::Online | Page::RaceOnline => ("ONLINE", 52.0, 44.0),
        Page::Room => ("LOBBY", 52.0, 44.0),
        Page::People => ("PLAYERS", 52.0, 44.0),
        Page::Options => ("OPTIONS", 52.0, 44.0),
        Page::Keys => ("KEYS", 52.0, 44.0),
        Page::Mods | Page::Mod | Page::Offer => ("MODS", 52.0, 44.0),
        Page::Browse => ("GET MODS", 52.0, 44.0),
        Page::Sources => ("SOURCES", 52.0, 44.0),
        Page::Updates => ("UPDATES", 52.0, 44.0),
        Page::Sets => ("SETS", 52.0, 44.0),
        Page::Files => ("INSTALL A FILE", 52.0, 44.0),
    };
    let title = pen.text(pos2(LEFT, top), Align2::LEFT_TOP, text, size, WHITE);
    for (from, to, color) in [(0.0, 0.66, ACCENT), (0.68, 0.86, Color32::from_rgb(255, 64, 170)), (0.88, 0.96, AMBER)] {
        let stripe = Rect::from_min_max(title.lerp_inside([from, 0.97]), title.lerp_inside([to, 1.04]));
        pen.plate(stripe, color, Stroke::NONE);
    }
    if page != Page::Title {
        return title.bottom() + 26.0;
    }
    pen.text(
        title.left_bottom() + vec2(0.0, 16.0),
        Align2::LEFT_TOP,
        "HOVER-BIKE COMBAT RACING, MADE TO BE MODDED",
        17.0,
        DIM,
    )
    .bottom()
        + 34.0
}

/// Returns where the arrow that steps back is.
fn paint_row(pen: &Pen, rect: Rect, row: &Row, selected: bool) -> Rect {
    let fill = if selected { SELECTED } else { PANEL.lerp_to_gamma(DIM, 0.08) };
    pen.plate(rect, fill, if selected { Stroke::new(1.5, ACCENT) } else { Stroke::NONE });
    if selected {
        pen.plate(rect.with_max_x(rect.left() + 7.0), WHITE, Stroke::NONE);
    }
    let (middle, color) = (rect.right_center() - vec2(112.0, 0.0), if selected { WHITE } else { ACCENT });
    let end = match &row.value {
        Some(value) if row.steps() => {
            pen.fitted(middle, Align2::CENTER_CENTER, value, 18.0, color, 150.0).left().min(middle.x - 96.0)
        }
        Some(value) => {
            pen.fitted(rect.right_center() - vec2(20.0, 0.0), Align2::RIGHT_CENTER, value, 18.0, color, 190.0).left()
        }
        None => rect.right(),
    };
    let start = rect.left_center()
        + vec2(if matches!(row.act, Act::Shop(Deed::Get(..))) { 26.0 + PICTURE.x } else { 22.0 }, 0.0);
    pen.fitted(start, Align2::LEFT_CENTER, &row.label.to_uppercase(), 19.0, WHITE, end - 10.0 - start.x);
    for side in [-1.0, 1.0].into_iter().filter(|_| row.steps()) {
        let corners = [(94.0, 0.0), (84.0, 7.0), (84.0, -7.0)].map(|(x, y)| middle + vec2(x, y) * side);
        pen.painter.add(egui::Shape::convex_polygon(
            corners.into(),
            if selected { WHITE } else { DIM.gamma_multiply(0.5) },
            Stroke::NONE,
        ));
    }
    Rect::from_center_size(middle - vec2(85.0, 0.0), vec2(50.0, rect.height()))
}
