//! A line that tells the rider what to do, with their own keys in it.

use egui::{Align2, Pos2, Stroke, vec2};

use super::pen::{AMBER, PANEL, Pen, WHITE};
use crate::client::input::Keymap;

/// Words, and where `{control}` stood that control's key.
fn pieces(text: &str, keys: &Keymap) -> Vec<(String, bool)> {
    let (mut all, mut rest) = (Vec::new(), text);
    while let Some((before, (id, after))) =
        rest.split_once('{').and_then(|(it, rest)| Some((it, rest.split_once('}')?)))
    {
        let label = Some(keys.label(id)).filter(|label| !label.is_empty()).unwrap_or("(no key)".into());
        all.extend([(before.to_owned(), false), (label, true)]);
        rest = after;
    }
    all.into_iter().chain([(rest.to_owned(), false)]).collect()
}

/// Returns where the next line goes.
pub(super) fn show(pen: &Pen, top: Pos2, text: &str, keys: &Keymap) -> Pos2 {
    let pieces = pieces(text, keys);
    let width = |size: f32| pieces.iter().map(|(text, _)| pen.measure(text, size)).sum::<f32>();
    let size = (23.0 * (pen.screen.width() - 160.0) / width(23.0).max(1.0)).clamp(10.0, 23.0).floor();
    let plate = Align2::CENTER_TOP.anchor_size(top, vec2(width(size) + 40.0, size + 16.0));
    pen.plate(plate, PANEL, Stroke::NONE);
    let mut at = plate.left_center() + vec2(20.0, 0.0);
    for (text, is_key) in &pieces {
        at.x = pen.text(at, Align2::LEFT_CENTER, text, size, if *is_key { AMBER } else { WHITE }).right();
    }
    plate.center_bottom() + vec2(0.0, 4.0)
}
