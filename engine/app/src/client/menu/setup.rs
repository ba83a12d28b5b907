//! The page that sets up a race: its mode, its track and the mods' settings.

use pitlane_sim::{Class, Data, Def, Mode, Setting};
use pitlane_track::bare_name;

use super::tracks::{Tracks, mode};
use super::{Act, Choice, Context, Page, Row, on_or_off, turned};
use crate::common::launch::Launch;

/// What the menu goes up to. The command line goes further.
const MOST_LAPS: u32 = 20;
const MOST_BIKES: usize = 16;

pub(super) fn value_of(launch: &Launch, setting: &Def<Setting>) -> Data {
    let typed = launch.options.settings.iter().rfind(|(id, _)| id == setting.id());
    typed.and_then(|(_, text)| setting.parse(text).ok()).unwrap_or_else(|| setting.default.clone())
}

pub(super) fn set(launch: &mut Launch, setting: &Def<Setting>, value: &Data) {
    launch.options.settings.retain(|(id, _)| id != setting.id());
    launch.options.settings.push((setting.id().to_owned(), value.to_string()));
}

pub(super) fn rows(cx: &Context, tracks: &mut Tracks) -> Vec<Row> {
    let (players, mode, options) = (cx.launch.seats.len(), mode(cx), &cx.launch.options);
    let start = if players > 1 { format!("Start with {players} players") } else { "Start".to_owned() };
    let mut rows =
        vec![Row::button(&start, "", Act::Choose(Choice::Start)), Row::choice("Mode", &mode.name, "", Act::Mode)];
    if !mode.extras().has_own_track {
        rows.push(tracks.row(cx));
        rows.extend(tracks.fetch_row(cx));
    }
    rows.extend(settings(cx, true));
    if mode.laps {
        let laps = options.laps.map_or("Usual".to_owned(), |laps| laps.to_string());
        rows.push(Row::choice(
            "Laps",
            laps,
            "Usual is what the track says. A stage, and some modes, keep their own.",
            Act::Laps,
        ));
    }
    if mode.bikes > 1 {
        rows.push(Row::choice("Bikes", field(cx), "The players, and bots for the rest.", Act::Field));
    }
    rows.push(Row::button("Items", "What each item does.", Act::Open(Page::Items)));
    if !settings(cx, false).is_empty() {
        rows.push(Row::button("More settings", "The mods' finer settings.", Act::Open(Page::Settings)));
    }
    rows
}

pub(super) fn settings(cx: &Context, featured: bool) -> Vec<Row> {
    let catalog = cx.game.world().catalog.clone();
    // A setting that picks a bike means nothing to people who have each picked their own.
    let is_class = |choice: &String| catalog.classes.iter().any(|class| bare_name(class.id()) == choice);
    let have_picked = cx.launch.seats.iter().all(|seat| seat.class.is_some());
    let is_moot =
        |setting: &Setting| have_picked && !setting.choices.is_empty() && setting.choices.iter().all(is_class);
    let shown = catalog.settings.iter().filter(|setting| !is_moot(setting) && setting.extras().is_featured == featured);
    shown.filter_map(|setting| setting_row(cx, setting)).collect()
}

pub(super) fn items(cx: &Context) -> Vec<Row> {
    let catalog = cx.game.world().catalog.clone();
    catalog.items.iter().map(|item| Row::button(&item.name, "", Act::Item(item.index()))).collect()
}

/// The bike that a setting's value names.
pub(super) fn class_of(cx: &Context, id: &str) -> Option<Def<Class>> {
    let catalog = cx.game.world().catalog.clone();
    let value = value_of(cx.launch, catalog.settings.get(id)?).to_string();
    catalog.classes.iter().find(|class| bare_name(class.id()) == value).cloned()
}

/// Whether the mode's card is shown, and not the track's.
pub(super) fn has_card(cx: &Context, is_selected: bool) -> bool {
    let mode = mode(cx);
    mode.extras().has_own_track || (is_selected && !mode.extras().description.is_empty())
}

fn field(cx: &Context) -> usize {
    cx.launch.options.bikes.unwrap_or(mode(cx).bikes).max(cx.launch.seats.len())
}

pub(super) fn step_field(cx: &mut Context, step: i32) {
    let fewest = cx.launch.seats.len().max(1);
    cx.launch.options.bikes =
        Some(field(cx).saturating_add_signed(step as isize).clamp(fewest, MOST_BIKES.max(fewest)));
}

/// Before the first number comes the track's own.
pub(super) fn step_laps(cx: &mut Context, step: i32) {
    let laps = turned(cx.launch.options.laps.unwrap_or(0).min(MOST_LAPS) as usize, step, MOST_LAPS as usize + 1);
    cx.launch.options.laps = Some(laps as u32).filter(|laps| *laps > 0);
}

/// The mode that a player is offered until they have started a race from the menu.
pub(super) fn introduction(cx: &Context) -> Option<Def<Mode>> {
    let catalog = cx.game.world().catalog.clone();
    catalog.modes.iter().find(|mode| mode.extras().is_featured && cx.preferences.last_race.is_none()).cloned()
}

/// The track and the field go back to the mode's own.
pub(super) fn take_mode(launch: &mut Launch, mode: &Def<Mode>) {
    (launch.options.mode, launch.track, launch.options.bikes) = (Some(mode.id().to_owned()), None, None);
}

/// `None` for free text, which is typed on its mod's page.
pub(super) fn setting_row(cx: &Context, setting: &Def<Setting>) -> Option<Row> {
    let capital = |(index, c): (usize, char)| if index == 0 { c.to_ascii_uppercase() } else { c };
    let value = match value_of(cx.launch, setting) {
        Data::Bool(on) => on_or_off(on).to_owned(),
        Data::Text(_) if setting.choices.is_empty() => return None,
        other => other.to_string().chars().enumerate().map(capital).collect(),
    };
    Some(Row::choice(&setting.name, value, &setting.description, Act::Setting(setting.id().to_owned())))
}

pub(super) fn step_mode(cx: &mut Context, step: i32) {
    let modes = &cx.game.world().catalog.modes;
    let next = &modes[turned(mode(cx).index(), step, modes.len())];
    take_mode(cx.launch, next);
}

pub(super) fn step_setting(cx: &mut Context, id: &str, step: i32) {
    let Some(setting) = cx.game.world().catalog.settings.get(id).cloned() else { return };
    let (low, high) = setting.range;
    let next = match value_of(cx.launch, &setting) {
        Data::Bool(on) => Data::Bool(!on),
        Data::Number(number) => {
            let is_fine = high - low <= 2.0 || matches!(setting.default, Data::Number(usual) if usual.fract() != 0.0);
            Data::Number((number + f64::from(step) * if is_fine { 0.1 } else { 1.0 }).clamp(low, high))
        }
        text => {
            let index = setting.choices.iter().position(|choice| Data::text(choice) == text).unwrap_or(0);
            setting.choices.get(turned(index, step, setting.choices.len())).map_or(text, |choice| Data::text(choice))
        }
    };
    set(cx.launch, &setting, &next);
}
