//! What an online game lays over the screen: what it is waiting for, the state of the connection, and the chat.

use std::time::Duration;

use egui::{Align2, Color32, Rect, Stroke, vec2};
use pitlane_files::describe_size;
use pitlane_net::{Progress, Remark};

use crate::client::hud::{ACCENT, AMBER, DANGER, DIM, PANEL, PLATE, Pen, SELECTED, WHITE};

/// A round trip longer than this is a poor connection, and so is a silence longer than that.
const SLOW: Duration = Duration::from_millis(250);
const SILENT: Duration = Duration::from_millis(400);

/// In the middle of the screen, while there is nothing to play yet. Returns what has been clicked: to go on, or to give up.
pub(crate) fn waiting(pen: &Pen, place: &str, mods: &[String], progress: Progress) -> Option<bool> {
    let size = |bytes: u64| describe_size(bytes as usize);
    let (title, detail, share) = match progress {
        Progress::Asking(bytes) => (
            format!("DOWNLOAD {}?", size(bytes)),
            if mods.is_empty() { "Its track".to_owned() } else { format!("Its mods: {}", mods.join(", ")) },
            None,
        ),
        Progress::Downloading(done, all @ 1..) => {
            ("DOWNLOADING".into(), format!("{} of {}", size(done), size(all)), Some((done, all)))
        }
        Progress::CatchingUp(done, all @ 61..) => {
            ("CATCHING UP".into(), "with the race that is under way".into(), Some((done, all)))
        }
        Progress::Connecting => ("CONNECTING".into(), String::new(), None),
        _ => ("GETTING READY".into(), String::new(), None),
    };
    let panel = Rect::from_center_size(pen.screen.center(), vec2(600.0, 240.0));
    let at = |y: f32| panel.center_top() + vec2(0.0, y);
    pen.painter.rect_filled(pen.screen, 0.0, Color32::from_black_alpha(110));
    pen.painter.rect_filled(panel, 10.0, PANEL);
    pen.text(at(44.0), Align2::CENTER_CENTER, &title, 34.0, WHITE);
    pen.fitted(at(86.0), Align2::CENTER_CENTER, place, 19.0, ACCENT, 560.0);
    pen.fitted(at(118.0), Align2::CENTER_CENTER, &detail, 17.0, DIM, 560.0);
    if let Some((done, all)) = share {
        pen.bar(Rect::from_center_size(at(150.0), vec2(480.0, 14.0)), done as f32 / all as f32, ACCENT);
    }
    let is_asking = matches!(progress, Progress::Asking(_));
    if is_asking {
        pen.text(
            at(146.0),
            Align2::CENTER_CENTER,
            "Nothing is installed, and mods run in the usual sandbox.",
            15.0,
            DIM,
        );
    }
    let answers =
        [("Enter  Download", true), ("Esc  Leave", false)].into_iter().filter(|(_, goes_on)| is_asking || !goes_on);
    let button = |(label, goes_on): (&str, bool)| {
        let aside = if !is_asking {
            0.0
        } else if goes_on {
            -115.0
        } else {
            115.0
        };
        let rect = Rect::from_center_size(at(198.0) + vec2(aside, 0.0), vec2(210.0, 40.0));
        pen.plate(rect, if goes_on { SELECTED } else { PANEL.lerp_to_gamma(DIM, 0.16) }, Stroke::NONE);
        pen.text(rect.center(), Align2::CENTER_CENTER, label, 18.0, WHITE);
        pen.button(rect, ("answer", goes_on.into()), label).clicked().then_some(goes_on)
    };
    answers.map(button).fold(None, Option::or)
}

fn chip(pen: &Pen, at: egui::Pos2, align: Align2, text: &str, size: f32, color: Color32) {
    let rect = align.anchor_size(at, vec2(pen.measure(text, size).min(480.0) + 22.0, size + 9.0));
    pen.plate(rect, PLATE, Stroke::NONE);
    pen.fitted(rect.center(), Align2::CENTER_CENTER, text, size, color, 482.0);
}

/// The round trip, small while it is good.
pub(crate) fn connection(pen: &Pen, round_trip: Duration, silence: Duration) {
    let (text, size, color) = match round_trip.as_millis() {
        _ if silence > SILENT => (format!("NO ANSWER FROM THE SERVER  {:.0} s", silence.as_secs_f32()), 18.0, DANGER),
        ping if round_trip > SLOW => (format!("POOR CONNECTION  {ping} ms"), 15.0, AMBER),
        ping => (format!("{ping} ms"), 12.0, DIM),
    };
    chip(pen, pen.screen.right_top() + vec2(-210.0, 26.0), Align2::RIGHT_TOP, &text, size, color);
}

pub(crate) fn paused(pen: &Pen) {
    chip(pen, pen.screen.lerp_inside([0.5, 0.42]), Align2::CENTER_CENTER, "PAUSED BY THE HOST", 34.0, WHITE);
}

pub(super) fn watching(pen: &Pen, name: &str) {
    let text = format!("WATCHING {}  ·  TAB FOR THE NEXT", name.to_uppercase());
    chip(pen, pen.screen.center_top() + vec2(0.0, 26.0), Align2::CENTER_TOP, &text, 18.0, AMBER);
}

/// Where a line of chat is typed in a race. The latest lines are above it.
pub(crate) fn chat_corner(pen: &Pen) -> egui::Pos2 {
    pen.screen.left_bottom() + vec2(112.0, -240.0)
}

/// The latest last.
pub(crate) fn chat(pen: &Pen, lines: &[Remark]) {
    for (row, Remark { from, text, .. }) in lines.iter().rev().enumerate() {
        let (line, color) = from.as_ref().map_or((text.clone(), DIM), |name| (format!("{name}: {text}"), WHITE));
        chip(pen, chat_corner(pen) - vec2(0.0, 4.0 + 27.0 * row as f32), Align2::LEFT_BOTTOM, &line, 15.0, color);
    }
}
