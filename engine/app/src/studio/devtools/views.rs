//! The pages that only show: state, and the profile.

use egui::{CollapsingHeader, Color32, Grid, RichText, ScrollArea, Ui};
use pitlane_files::printable;
use pitlane_script::{Game, show};
use pitlane_sim::Data;

use crate::client::hud::ACCENT;

const SHOWN_ENTRIES: usize = 100;

pub(super) fn state(ui: &mut Ui, game: &Game) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (id, parts) in game.states() {
            CollapsingHeader::new(RichText::new(&id).color(ACCENT)).default_open(true).show(ui, |ui| {
                parts.iter().take(SHOWN_ENTRIES).for_each(|(name, data)| tree(ui, name, data));
            });
        }
    });
}

pub(super) fn tree(ui: &mut Ui, name: &str, data: &Data) {
    let text = |text: &str| RichText::new(printable(&text.chars().take(200).collect::<String>())).monospace();
    match data {
        Data::Table(entries) if !entries.is_empty() => {
            CollapsingHeader::new(text(name)).default_open(name == "state").show(ui, |ui| {
                entries
                    .iter()
                    .take(SHOWN_ENTRIES)
                    .for_each(|(key, value)| tree(ui, show(key).trim_matches('"'), value));
                if entries.len() > SHOWN_ENTRIES {
                    ui.weak(format!("and {} more", entries.len() - SHOWN_ENTRIES));
                }
            });
        }
        _ => _ = ui.label(text(&format!("{name} = {}", show(data)))),
    }
}

/// Averaged over the `ticks` since the page was opened.
pub(super) fn profile(ui: &mut Ui, game: &Game, ticks: u64) {
    let a_tick = |amount: f64| amount / ticks.max(1) as f64;
    let mark = |name: &str, off: bool| format!("{name}{}", if off { " (off)" } else { "" });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Grid::new("profile").striped(true).min_col_width(70.0).show(ui, |ui| {
            let mut row = |cells: [String; 5], color| {
                cells.into_iter().for_each(|cell| _ = ui.colored_label(color, cell));
                ui.end_row();
            };
            row(
                ["Mod and hook", "µs a tick", "Calls a tick", "Peak budget", "Memory"].map(String::from),
                Color32::GRAY,
            );
            for profile in game.profile() {
                let time: f64 = profile.hooks.iter().map(|hook| hook.time.as_secs_f64() * 1e6).sum();
                let memory = format!("{} KiB", profile.memory >> 10);
                row(
                    [
                        mark(&profile.id, profile.off),
                        format!("{:.1}", a_tick(time)),
                        String::new(),
                        String::new(),
                        memory,
                    ],
                    ACCENT,
                );
                for hook in profile.hooks {
                    let [time, calls] =
                        [hook.time.as_secs_f64() * 1e6, hook.calls as f64].map(|total| format!("{:.1}", a_tick(total)));
                    let cells = [
                        format!("    {}", mark(&hook.label, hook.off)),
                        time,
                        calls,
                        format!("{:.1} %", hook.budget * 100.0),
                        String::new(),
                    ];
                    row(cells, if hook.off { Color32::LIGHT_RED } else { Color32::WHITE });
                }
            }
        });
    });
}
