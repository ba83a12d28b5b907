//! The Mods page: a switch for each mod, and beside them what the selected one brings and why it did not load.

use std::path::Path;

use egui::{Color32, Rect, RichText, TextEdit, Ui};
use pitlane_files::printable;
use pitlane_script::{Library, ModInfo, Selection};
use pitlane_sim::{Data, Def, Setting};

use super::{Act, Context, Row, on_or_off, setup};
use crate::client::hud::{AMBER, DIM, PANEL, WHITE, heavy};
use crate::common::installing;
use crate::common::wording::{details, status};

#[derive(Default)]
pub(super) struct ModsPage {
    /// `None` when it must be worked out again.
    mods: Option<Vec<ModInfo>>,
    path: String,
    /// The mod that a second click will remove.
    removing: Option<String>,
    said: String,
}

/// Says how it went. The watch on the mods folder does the rest.
fn install(selection: &Selection, path: &Path) -> String {
    installing::install(selection, path).map_or_else(|message| message, |installed| installed.news(selection))
}

fn library(selection: &Selection) -> Result<&Library, String> {
    let library = selection.library.as_ref().ok_or("This system has no data folder to keep mods in.")?;
    selection.only.is_none().then_some(library).ok_or_else(|| "The command line has chosen the mods.".into())
}

impl ModsPage {
    pub(super) fn refresh(&mut self) {
        self.mods = None;
    }

    fn list(&mut self, selection: &Selection) -> &[ModInfo] {
        self.mods.get_or_insert_with(|| selection.overview())
    }

    pub(super) fn rows(&mut self, selection: &Selection) -> Vec<Row> {
        let row = |(index, info): (usize, &ModInfo)| {
            let value = if info.enabled && !info.loaded { "Not loaded" } else { on_or_off(info.enabled) };
            Row::choice(&info.name, value, "Drop a mod's folder or zip on the window to install it.", Act::Mod(index))
        };
        self.list(selection).iter().enumerate().map(row).collect()
    }

    pub(super) fn toggle(&mut self, selection: &Selection, index: usize) -> Result<(), String> {
        let info = self.list(selection)[index].clone();
        self.refresh();
        library(selection)?.set_enabled(&info.id, !info.enabled)
    }

    pub(super) fn details(&mut self, ui: &Ui, room: Rect, selected: usize, cx: &mut Context) {
        let info = self.list(&cx.launch.selection).get(selected).cloned();
        egui::Area::new(egui::Id::unique("mod details")).fixed_pos(room.min).show(ui.ctx(), |ui| {
            egui::Frame::new().fill(PANEL).corner_radius(10.0).inner_margin(20.0).show(ui, |ui| {
                ui.set_width(room.width() - 40.0);
                ui.style_mut().override_font_id = Some(egui::FontId::proportional(16.0));
                (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) =
                    (egui::vec2(8.0, 9.0), egui::vec2(10.0, 4.0));
                let height = room.height() - 150.0;
                egui::ScrollArea::vertical()
                    .min_scrolled_height(height)
                    .max_height(height)
                    .show(ui, |ui| info.iter().for_each(|info| self.describe(ui, info, cx)));
                ui.separator();
                let label = ui.colored_label(DIM, "Install a folder, a zip or a track");
                ui.horizontal(|ui| {
                    ui.add(TextEdit::singleline(&mut self.path).desired_width(room.width() - 130.0))
                        .labelled_by(label.id);
                    if ui.button("Install").clicked() {
                        (self.said, self.mods) = (install(&cx.launch.selection, Path::new(self.path.trim())), None);
                    }
                });
                if !self.said.is_empty() {
                    ui.colored_label(AMBER, printable(&self.said));
                }
            });
        });
    }

    fn describe(&mut self, ui: &mut Ui, info: &ModInfo, cx: &mut Context) {
        ui.label(RichText::new(printable(&info.name)).font(heavy(26.0)).color(WHITE));
        ui.colored_label(DIM, printable(&format!("{} {}  ·  {}", info.id, info.version, status(info))));
        ui.label(printable(&info.description));
        info.problems.iter().for_each(|problem| _ = ui.colored_label(Color32::LIGHT_RED, printable(problem)));
        details(info).for_each(|line| _ = ui.colored_label(DIM, printable(&line)));
        let catalog = cx.game.world().catalog.clone();
        let own = |id: &str| id.split(':').next() == Some(&info.id);
        let modes = catalog.modes.iter().filter(|it| own(it.id())).map(|it| (&it.name, it.extras()));
        let classes = catalog.classes.iter().filter(|it| own(it.id())).map(|it| (&it.name, it.extras()));
        let items = catalog.items.iter().filter(|it| own(it.id())).map(|it| (&it.name, it.extras()));
        for (name, extras) in modes.chain(classes).chain(items).filter(|(_, it)| !it.description.is_empty()).take(100) {
            ui.label(printable(&format!("{name}: {}", extras.description)));
        }
        for setting in info.settings.iter().filter_map(|id| catalog.settings.get(id)) {
            let before = setup::value_of(cx.launch, setting);
            let mut value = before.clone();
            ui.horizontal_wrapped(|ui| edit(ui, setting, &mut value));
            if value != before {
                setup::set(cx.launch, setting, &value);
            }
        }
        let sure = self.removing.as_ref() == Some(&info.id);
        if info.installed && ui.button(if sure { "Really remove it?" } else { "Remove" }).clicked() {
            self.removing = (!sure).then(|| info.id.clone());
            if sure {
                let removed = library(&cx.launch.selection).and_then(|library| library.remove(&info.id));
                (self.said, self.mods) = (removed.err().unwrap_or_default(), None);
            }
        }
    }
}

fn edit(ui: &mut Ui, setting: &Def<Setting>, value: &mut Data) {
    let label = ui.colored_label(WHITE, printable(&setting.name)).id;
    match value {
        Data::Bool(on) => _ = ui.checkbox(on, printable(&setting.description)),
        Data::Number(number) => {
            _ = ui.add(egui::DragValue::new(number).range(setting.range.0..=setting.range.1)).labelled_by(label)
        }
        _ if setting.choices.is_empty() => {
            let mut text = value.to_string();
            ui.text_edit_singleline(&mut text).labelled_by(label);
            *value = Data::text(&text);
        }
        _ => setting
            .choices
            .iter()
            .for_each(|choice| _ = ui.selectable_value(value, Data::text(choice), printable(choice))),
    }
}
