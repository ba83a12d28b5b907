//! The pause menu: resume, restart, another track or mode, the mods' settings, and their keys.

use egui::{Align2, Color32, RichText, Ui, vec2};
use pitlane_script::{Game, Mod};
use pitlane_sim::{Data, Def, Setting};
use pitlane_track::input::printable;

use crate::hud::{ACCENT, DIM, heavy};
use crate::launch::Launch;
use crate::mods_screen::ModsScreen;
use crate::preferences::Preferences;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Choice {
    Resume,
    Restart,
    Edit,
    Quit,
}

#[derive(Default)]
pub(crate) struct Menu {
    /// The action that is waiting for its new key.
    pub(crate) rebinding: Option<String>,
    /// Why the last thing that was asked for failed.
    pub(crate) complaint: Option<String>,
    /// Whether the choices differ from the race that is running.
    changed: bool,
    /// Shown instead of the choices for the next race.
    mods: Option<ModsScreen>,
    /// The mods' tracks, and whether each has a road.
    tracks: Option<Vec<(String, bool)>>,
}

impl Menu {
    /// After the mods have changed.
    pub(crate) fn refresh(&mut self) {
        self.tracks = None;
        self.mods.iter_mut().for_each(ModsScreen::refresh);
    }
    /// The choices for the next race go straight into `launch`.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        game: &Game,
        launch: &mut Launch,
        preferences: &Preferences,
    ) -> Option<Choice> {
        ui.painter().rect_filled(ui.ctx().content_rect(), 0.0, Color32::from_black_alpha(130));
        let window =
            egui::Window::new("Paused").title_bar(false).resizable(false).anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0));
        let shown = window.frame(egui::Frame::window(ui.style()).inner_margin(24.0)).show(ui.ctx(), |ui| {
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(17.0));
            (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) = (vec2(8.0, 9.0), vec2(12.0, 5.0));
            ui.label(RichText::new("PAUSED").font(heavy(34.0)).color(Color32::WHITE));
            let restart = if self.changed { "Start with these choices" } else { "Restart" };
            let buttons = [
                ("Resume", Choice::Resume),
                (restart, Choice::Restart),
                ("Edit track", Choice::Edit),
                ("Quit", Choice::Quit),
            ];
            let choice = ui.horizontal(|ui| {
                buttons.map(|(label, choice)| {
                    ui.button(RichText::new(label).font(heavy(20.0))).clicked().then_some(choice)
                })
            });
            if let Some(complaint) = &self.complaint {
                ui.colored_label(Color32::LIGHT_RED, printable(complaint));
            }
            ui.horizontal(|ui| {
                for (label, mods) in [("Next race", false), ("Mods", true)] {
                    if ui.selectable_label(self.mods.is_some() == mods, label).clicked() {
                        self.mods = mods.then(ModsScreen::default);
                    }
                }
            });
            ui.separator();
            ui.spacing_mut().interact_size.y = 30.0;
            ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
            egui::ScrollArea::vertical().min_scrolled_height(470.0).max_height(470.0).show(ui, |ui| {
                if let Some(mods) = &mut self.mods {
                    self.changed |= mods.show(ui, game, launch);
                    return;
                }
                egui::Grid::new("choices").spacing(vec2(24.0, 6.0)).min_row_height(30.0).show(ui, |ui| {
                    self.changed |= next_race(ui, game, self.tracks.get_or_insert_with(|| tracks(game)), launch);
                    self.keys(ui, game, preferences);
                });
            });
            choice.inner.into_iter().flatten().next()
        });
        shown?.inner?
    }

    fn keys(&mut self, ui: &mut Ui, game: &Game, preferences: &Preferences) {
        for action in game.world().catalog.actions.iter().filter(|action| action.key.is_some()) {
            row(ui, &action.name, |ui| {
                let waiting = self.rebinding.as_deref() == Some(action.id());
                let key = if waiting { "press a key" } else { preferences.key_of(action).unwrap_or_default() };
                if ui.button(RichText::new(printable(key)).color(ACCENT)).on_hover_text("Click to rebind").clicked() {
                    self.rebinding = Some(action.id().to_owned());
                }
            });
        }
        row(ui, "Keys", |ui| {
            _ = ui.label("WASD drive · Space fire · 1-4 slot · E take · Backspace rescue · F1 console")
        });
    }
}

fn tracks(game: &Game) -> Vec<(String, bool)> {
    let of_mod = |source: &Mod| {
        let readable =
            source.tracks().filter_map(|name| Some((name.to_owned(), source.track(name)?.ok()?.road.is_some())));
        readable.collect::<Vec<_>>()
    };
    game.scripts().mods().flat_map(of_mod).collect()
}

fn row(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui)) {
    ui.colored_label(DIM, printable(label));
    ui.horizontal(add);
    ui.end_row();
}

/// Returns whether anything was changed.
fn next_race(ui: &mut Ui, game: &Game, tracks: &[(String, bool)], launch: &mut Launch) -> bool {
    let (world, mut changed) = (game.world(), false);
    let chosen = game.scripts().mode(launch.options.mode.as_deref()).unwrap_or_else(|_| world.race.mode.clone());
    row(ui, "Mode", |ui| {
        for mode in world.catalog.modes.iter() {
            if ui.selectable_label(*mode == chosen, printable(&mode.name)).clicked() {
                (launch.options.mode, launch.track, changed) = (Some(mode.id().to_owned()), None, true);
            }
        }
    });
    row(ui, "Track", |ui| {
        let current = launch.track.as_ref().map(|track| track.to_string_lossy().into_owned()).or(chosen.track.clone());
        // A race needs a road, so a mode that counts laps is not offered arenas.
        let names = tracks.iter().filter(|(_, has_road)| *has_road || !chosen.laps).map(|(name, _)| name);
        for name in names.chain(current.iter().filter(|current| tracks.iter().all(|(name, _)| name != *current))) {
            if ui.selectable_label(current.as_ref() == Some(name), printable(name)).clicked() {
                (launch.track, changed) = (Some(name.into()), true);
            }
        }
    });
    for setting in world.catalog.settings.iter() {
        changed |= setting_row(ui, setting, &mut launch.options.settings);
    }
    changed
}

/// Returns whether it was changed. `typed` are the settings for the next race.
pub(crate) fn setting_row(ui: &mut Ui, setting: &Def<Setting>, typed: &mut Vec<(String, String)>) -> bool {
    let value = typed.iter().rfind(|(id, _)| id == setting.id()).and_then(|(_, text)| setting.parse(text).ok());
    let before = value.unwrap_or_else(|| setting.default.clone());
    let mut value = before.clone();
    row(ui, &setting.name, |ui| edit(ui, setting, &mut value));
    if value != before {
        typed.retain(|(id, _)| id != setting.id());
        typed.push((setting.id().to_owned(), value.to_string()));
    }
    value != before
}

fn edit(ui: &mut Ui, setting: &Def<Setting>, value: &mut Data) {
    match value {
        Data::Bool(on) => _ = ui.checkbox(on, printable(&setting.description)),
        Data::Number(number) => _ = ui.add(egui::DragValue::new(number).range(setting.range.0..=setting.range.1)),
        _ if setting.choices.is_empty() => {
            let mut text = value.to_string();
            ui.text_edit_singleline(&mut text);
            *value = Data::text(&text);
        }
        _ => setting
            .choices
            .iter()
            .for_each(|choice| _ = ui.selectable_value(value, Data::text(choice), printable(choice))),
    }
}
