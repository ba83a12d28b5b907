//! What a modder sees over the race: what reloaded, and errors until they are mended.

use std::path::Path;

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Stroke, StrokeKind, TextFormat, vec2};
use pitlane_files::printable;
use pitlane_script::Report;

use super::pen::{DANGER, DIM, Pen, WHITE, heavy};

const SHOWN: usize = 3;
pub(crate) const MEND_IT: &str = "Mend the file and save it; nothing needs a restart.";

pub(crate) fn toast(ui: &egui::Ui, text: &str, opacity: f32) {
    let pen = Pen::new(ui);
    let galley =
        pen.painter.layout(printable(text), heavy(17.0), Color32::PLACEHOLDER, (pen.screen.width() - 500.0).max(300.0));
    let rect = Align2::CENTER_BOTTOM.anchor_size(pen.screen.center_bottom() - vec2(0.0, 158.0), galley.size());
    pen.plate(
        rect.expand2(vec2(20.0, 7.0)),
        Color32::from_rgb(14, 128, 76).gamma_multiply(0.94 * opacity),
        Stroke::NONE,
    );
    pen.painter.galley(rect.min, galley, WHITE.gamma_multiply(opacity));
}

pub(crate) fn errors(pen: &Pen, errors: &[Report]) {
    errors_with_advice(pen, errors, MEND_IT);
}

pub(crate) fn errors_with_advice(pen: &Pen, errors: &[Report], advice: &str) {
    if errors.is_empty() {
        return;
    }
    let mut job = LayoutJob::default();
    job.wrap.max_width = (pen.screen.width() - 480.0).min(760.0);
    let mut add = |text: &str, end: &str, font: FontId, color| {
        job.append(&(printable(text) + end), 0.0, TextFormat::simple(font, color))
    };
    for report in errors.iter().take(SHOWN) {
        let line = report.line.map_or_else(String::new, |line| format!(":{line}"));
        add(
            &format!("{}{line}", Path::new(&report.mod_id).join(&report.file).display()),
            "   ",
            heavy(17.0),
            Color32::from_rgb(255, 140, 145),
        );
        let times = if report.count > 1 { format!("  ×{}", report.count) } else { String::new() };
        let tick = report.tick.map_or_else(String::new, |tick| format!("  tick {tick}"));
        add(
            &format!("{}{tick}{times}", report.hook.as_deref().unwrap_or_default()),
            "\n",
            FontId::proportional(14.0),
            DIM,
        );
        add(&report.message.chars().take(400).collect::<String>(), "\n", FontId::proportional(16.0), WHITE);
        if let Some(excerpt) = &report.excerpt {
            add(&format!("  {excerpt}"), "\n", FontId::monospace(14.0), Color32::from_rgb(255, 214, 140));
        }
    }
    let more =
        if errors.len() > SHOWN { format!("{} more in the terminal. ", errors.len() - SHOWN) } else { String::new() };
    add(&format!("{more}{advice}"), "", FontId::proportional(13.0), DIM);
    let galley = pen.painter.layout_job(job);
    let rect = Align2::CENTER_TOP.anchor_size(pen.screen.center_top() + vec2(0.0, 108.0), galley.size());
    let fill = Color32::from_rgba_premultiplied(34, 6, 12, 238);
    pen.painter.rect(rect.expand(12.0), 6.0, fill, Stroke::new(2.0, DANGER), StrokeKind::Outside);
    pen.painter.galley(rect.min, galley, WHITE);
}
