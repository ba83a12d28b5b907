//! The menu's Mods page: what is there, switches, settings, and why a mod did not load.

use std::path::Path;

use egui::{Color32, RichText, TextEdit, Ui};
use pitlane_script::{Game, ModInfo, Selection};
use pitlane_track::input::printable;

use crate::commands::mods::{details, status};
use crate::hud::{DIM, heavy};
use crate::launch::Launch;
use crate::menu::setting_row;

#[derive(Default)]
pub(crate) struct ModsScreen {
    /// `None` when it must be worked out again.
    mods: Option<Vec<ModInfo>>,
    path: String,
    /// The mod that a second click will remove.
    removing: Option<String>,
    said: String,
}

/// Installs a folder or a zip, and says how that went. The watch on the mods folder does the rest.
pub(crate) fn install(selection: &Selection, path: &Path) -> String {
    match selection.install(path) {
        Ok(source) if selection.only.is_some() => {
            format!("Installed {}; it loads in a game without --mod", source.id())
        }
        Ok(source) => format!("Installed {}", source.id()),
        Err(message) => message,
    }
}

impl ModsScreen {
    pub(crate) fn refresh(&mut self) {
        self.mods = None;
    }

    /// Returns whether a setting was changed, which takes a new race.
    pub(crate) fn show(&mut self, ui: &mut Ui, game: &Game, launch: &mut Launch) -> bool {
        ui.set_width(620.0);
        ui.horizontal(|ui| {
            let label = ui.colored_label(DIM, "Drop a mod on the window, or name it");
            ui.add(TextEdit::singleline(&mut self.path).desired_width(220.0)).labelled_by(label.id);
            if ui.button("Install").clicked() {
                (self.said, self.mods) = (install(&launch.selection, Path::new(self.path.trim())), None);
            }
        });
        if !self.said.is_empty() {
            ui.colored_label(Color32::YELLOW, printable(&self.said));
        }
        let mut changed = false;
        for info in self.mods.get_or_insert_with(|| launch.selection.overview()).clone() {
            ui.separator();
            ui.push_id(&info.path, |ui| {
                ui.horizontal(|ui| self.heading(ui, &info, &launch.selection));
                let small = |text: &str, color| RichText::new(printable(text)).size(14.0).color(color);
                let about: Vec<String> = Some(info.description.clone())
                    .filter(|text| !text.is_empty())
                    .into_iter()
                    .chain(details(&info))
                    .collect();
                ui.label(small(&about.join("  ·  "), DIM));
                info.problems.iter().for_each(|problem| _ = ui.label(small(problem, Color32::LIGHT_RED)));
                let catalog = game.world().catalog.clone();
                egui::Grid::new("settings").show(ui, |ui| {
                    for setting in info.settings.iter().filter_map(|id| catalog.settings.get(id)) {
                        changed |= setting_row(ui, setting, &mut launch.options.settings);
                    }
                });
            });
        }
        changed
    }

    fn heading(&mut self, ui: &mut Ui, info: &ModInfo, selection: &Selection) {
        // With --mod, the command line has chosen.
        let library = selection.library.as_ref().filter(|_| selection.only.is_none() && info.id != "base");
        let mut enabled = info.enabled;
        let switch = ui.add_enabled(
            library.is_some(),
            egui::Checkbox::new(&mut enabled, RichText::new(printable(&info.name)).font(heavy(18.0))),
        );
        ui.colored_label(DIM, format!("{}  {}", info.version, status(info)));
        let Some(library) = library else { return };
        let mut outcome = switch.changed().then(|| library.set_enabled(&info.id, enabled));
        let sure = self.removing.as_ref() == Some(&info.id);
        if info.installed && ui.button(if sure { "Really remove it?" } else { "Remove" }).clicked() {
            self.removing = (!sure).then(|| info.id.clone());
            outcome = sure.then(|| library.remove(&info.id).map(drop));
        }
        if let Some(outcome) = outcome {
            (self.said, self.mods) = (outcome.err().unwrap_or_default(), None);
        }
    }
}
