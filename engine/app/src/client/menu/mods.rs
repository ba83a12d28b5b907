//! The Mods page, with a switch for each mod, and a mod's own page, with its settings. Beside both is what the mod brings, and
//! why it did not load.

use egui::{Color32, Rect, Ui};
use pitlane_index::{Owned, Stock};
use pitlane_script::{Library, ModInfo, Selection};
use pitlane_sim::Data;
use pitlane_track::owner_of;

use super::fields::{caption, panel, paragraph, title};
use super::shop::Deed;
use super::{Act, Context, Row, on_or_off, setup};
use crate::client::hud::{DIM, WHITE};
use crate::common::installing::home;
use crate::common::wording::{details, provenance, status};

/// What a row of a mod's own page does to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tweak {
    Switch,
    Pin,
    Remove,
}

#[derive(Default)]
pub(super) struct ModsPage {
    /// `None` when it must be worked out again.
    mods: Option<Vec<ModInfo>>,
    /// The id of the mod whose page is open.
    pub(super) open: String,
    /// Whether a second press will remove it.
    is_removing: bool,
}

fn library(selection: &Selection) -> Result<&Library, String> {
    let library = selection.library.as_ref().ok_or("This system has no data folder to keep mods in.")?;
    selection.only.is_none().then_some(library).ok_or_else(|| "The command line has chosen the mods.".into())
}

fn state(info: &ModInfo) -> &'static str {
    if info.enabled && !info.loaded { "Not loaded" } else { on_or_off(info.enabled) }
}

impl ModsPage {
    pub(super) fn refresh(&mut self) {
        self.mods = None;
    }

    fn list(&mut self, selection: &Selection) -> &[ModInfo] {
        self.mods.get_or_insert_with(|| selection.overview())
    }

    fn find(&mut self, selection: &Selection, id: &str) -> Option<ModInfo> {
        self.list(selection).iter().find(|info| info.id == id).cloned()
    }

    pub(super) fn rows(&mut self, selection: &Selection) -> Vec<Row> {
        self.is_removing = false;
        let about = "Left and right switch it. Enter opens its settings.";
        let row = |info: &ModInfo| Row::choice(&info.name, state(info), about, Act::Mod(info.id.clone()));
        self.list(selection).iter().map(row).collect()
    }

    /// Those of the mod whose page is open.
    pub(super) fn own_rows(&mut self, cx: &Context, stock: &Stock) -> Vec<Row> {
        let Some(info) = self.find(&cx.launch.selection, &self.open.clone()) else { return Vec::new() };
        let mut rows =
            vec![Row::choice(&info.name, state(&info), "What needs it goes off with it.", Act::Tweak(Tweak::Switch))];
        let catalog = cx.game.world().catalog.clone();
        rows.extend(info.settings.iter().filter_map(|id| setup::setting_row(cx, catalog.settings.get(id)?)));
        if let Some(owned) = stock.mods.get(&info.id) {
            let pin = Row::choice(
                "Pinned",
                on_or_off(owned.is_pinned),
                "A pinned mod is not updated.",
                Act::Tweak(Tweak::Pin),
            );
            let back = Row::button(
                "Roll back",
                "Go back to the version that it had before.",
                Act::Shop(Deed::Rollback(info.id.clone())),
            );
            rows.extend(owned.origin.as_ref().map(|_| pin).into_iter().chain(owned.kept.first().map(|_| back)));
        }
        let label = if self.is_removing { "Really remove it?" } else { "Remove" };
        rows.extend(info.installed.then(|| Row::button(label, "", Act::Tweak(Tweak::Remove))));
        rows
    }

    /// Returns whether the mod has gone.
    pub(super) fn tweak(
        &mut self,
        selection: &Selection,
        id: &str,
        tweak: Tweak,
        stock: &Stock,
    ) -> Result<bool, String> {
        let (library, info) = (library(selection)?, self.find(selection, id).ok_or("That mod has gone.")?);
        let is_pinned = stock.mods.get(id).is_some_and(|owned| owned.is_pinned);
        let is_sure = std::mem::replace(&mut self.is_removing, tweak == Tweak::Remove);
        self.refresh();
        match tweak {
            Tweak::Switch => library.set_enabled(id, !info.enabled).map(|()| false),
            Tweak::Pin => home(selection)?.pin(id, !is_pinned).map(|()| false),
            Tweak::Remove if is_sure => library.remove(id).and_then(|_| home(selection)?.pin(id, false)).map(|()| true),
            Tweak::Remove => Ok(false),
        }
    }

    pub(super) fn details(&mut self, ui: &Ui, room: Rect, id: &str, stock: &Stock, cx: &mut Context) {
        if let Some(info) = self.find(&cx.launch.selection, id) {
            panel(ui, room, |ui| describe(ui, &info, stock.mods.get(id), cx));
        }
    }
}

fn describe(ui: &mut Ui, info: &ModInfo, owned: Option<&Owned>, cx: &mut Context) {
    title(ui, &info.name);
    paragraph(ui, &format!("{} {}  ·  {}", info.id, info.version, status(info)), DIM);
    paragraph(ui, &info.description, WHITE);
    info.problems.iter().for_each(|problem| paragraph(ui, problem, Color32::LIGHT_RED));
    owned.and_then(provenance).into_iter().chain(details(info)).for_each(|line| paragraph(ui, &line, DIM));
    let catalog = cx.game.world().catalog.clone();
    let own = |id: &str| owner_of(id) == info.id;
    let modes = catalog.modes.iter().filter(|it| own(it.id())).map(|it| (&it.name, it.extras()));
    let classes = catalog.classes.iter().filter(|it| own(it.id())).map(|it| (&it.name, it.extras()));
    let items = catalog.items.iter().filter(|it| own(it.id())).map(|it| (&it.name, it.extras()));
    for (name, extras) in modes.chain(classes).chain(items).filter(|(_, it)| !it.description.is_empty()).take(100) {
        paragraph(ui, &format!("{name}: {}", extras.description), WHITE);
    }
    // Free text has no row, and is typed here.
    for setting in info.settings.iter().filter_map(|id| catalog.settings.get(id)).filter(|it| it.choices.is_empty()) {
        if let value @ Data::Text(_) = setup::value_of(cx.launch, setting) {
            let mut text = value.to_string();
            caption(ui, &setting.name);
            if ui.text_edit_singleline(&mut text).changed() {
                setup::set(cx.launch, setting, &Data::text(&text));
            }
        }
    }
}
