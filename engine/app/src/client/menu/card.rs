//! A track's card: its map, its size and record, and what keeps it from being raced as it was made.

use egui::{Align2, Color32, FontId, Rect, vec2};
use pitlane_files::printable;
use pitlane_track::Course;

use super::Context;
use super::tracks::Entry;
use crate::client::hud::{AMBER, DANGER, DIM, Map, PANEL, Pen, WHITE};
use crate::common::wording::{clock, count};

const SIDE: f32 = 310.0;
const PADDING: f32 = 20.0;
/// In characters.
const LONGEST_REMARK: usize = 500;

pub(super) fn show(pen: &Pen, room: Rect, cx: &Context, entry: &Entry) {
    let built = entry.built(cx);
    let height = if built.is_ok() { SIDE + 20.0 } else { 80.0 };
    let rect = Align2::RIGHT_TOP.anchor_size(room.right_top(), vec2(room.width().min(SIDE), height));
    let line = |down: f32, text: &str, size, color| {
        let corner = rect.left_top() + vec2(PADDING, down);
        pen.fitted(corner, Align2::LEFT_TOP, text, size, color, rect.width() - 2.0 * PADDING);
    };
    pen.painter.rect_filled(rect, 10.0, PANEL);
    line(14.0, &entry.name().to_uppercase(), 26.0, WHITE);
    let (course, unmet) = match built {
        Ok(built) => built,
        Err(problem) => {
            line(48.0, "It cannot be raced", 15.0, DIM);
            return remark(pen, rect, &problem.to_string(), DANGER.lerp_to_gamma(WHITE, 0.4));
        }
    };
    let author = course.file.unknown.get("author").and_then(|author| author.as_str());
    line(48.0, &figures(course, cx.launch.options.laps), 15.0, DIM);
    line(68.0, &author.map_or(entry.origin.clone(), |author| format!("By {author}")), 13.0, DIM);
    Map::draw(pen, course, Rect::from_min_max(rect.min + vec2(24.0, 104.0), rect.max - vec2(24.0, 46.0)));
    if let Some(best) = cx.records.best_ever(course) {
        let what = if course.is_stage() { "TIME" } else { "LAP" };
        line(height - 32.0, &format!("BEST {what}  {}", clock(best)), 16.0, AMBER);
    }
    if let Some(unmet) = unmet {
        remark(pen, rect, &format!("It {}. Until then, parts of it are missing.", unmet.replace('`', "")), AMBER);
    }
}

/// Such as "1240 m  ·  3 laps  ·  1 fork". `laps` are the player's choice, which a stage does not take.
fn figures(course: &Course, laps: Option<u32>) -> String {
    let Some(road) = &course.road else { return "Arena".to_owned() };
    let laps = if course.is_stage() { "stage".into() } else { count(laps.unwrap_or(course.laps) as usize, "lap") };
    let forks = Some(road.byways().len()).filter(|forks| *forks > 0).map(|forks| count(forks, "fork"));
    Vec::from_iter([format!("{:.0} m", road.length()), laps].into_iter().chain(forks)).join("  ·  ")
}

/// On a panel of its own, under the card.
fn remark(pen: &Pen, card: Rect, text: &str, color: Color32) {
    let text: String = printable(text).chars().take(LONGEST_REMARK).collect();
    let galley = pen.painter.layout(text, FontId::proportional(15.0), color, card.width() - 2.0 * PADDING);
    let rect = Rect::from_min_size(card.left_bottom() + vec2(0.0, 8.0), vec2(card.width(), galley.size().y + 24.0));
    pen.painter.rect_filled(rect, 10.0, PANEL);
    pen.painter.galley(rect.min + vec2(PADDING, 12.0), galley, color);
}
