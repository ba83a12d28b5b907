//! The page that sets up a race: its mode, its track and the mods' settings.

use pitlane_sim::{Data, Def, Mode, Setting};

use super::tracks::Tracks;
use super::{Act, Choice, Context, Row, on_or_off, turned};
use crate::common::launch::Launch;

pub(super) fn mode(cx: &Context) -> Def<Mode> {
    cx.game.scripts().mode(cx.launch.options.mode.as_deref()).unwrap_or_else(|_| cx.game.world().race.mode.clone())
}

pub(super) fn value_of(launch: &Launch, setting: &Def<Setting>) -> Data {
    let typed = launch.options.settings.iter().rfind(|(id, _)| id == setting.id());
    typed.and_then(|(_, text)| setting.parse(text).ok()).unwrap_or_else(|| setting.default.clone())
}

pub(super) fn set(launch: &mut Launch, setting: &Def<Setting>, value: &Data) {
    launch.options.settings.retain(|(id, _)| id != setting.id());
    launch.options.settings.push((setting.id().to_owned(), value.to_string()));
}

pub(super) fn rows(cx: &Context, tracks: &mut Tracks) -> Vec<Row> {
    let players = cx.launch.seats.len();
    let start = if players > 1 { format!("Start with {players} players") } else { "Start".to_owned() };
    let mut rows = vec![
        Row::button(&start, "", Act::Choose(Choice::Start)),
        Row::choice("Mode", &mode(cx).name, &mode(cx).extras().description, Act::Mode),
        tracks.row(cx),
    ];
    rows.extend(tracks.fetch_row(cx));
    let catalog = cx.game.world().catalog.clone();
    // A setting that picks a bike means nothing to people who have each picked their own.
    let is_class = |choice: &String| catalog.classes.iter().any(|class| class.id().split(':').nth(1) == Some(choice));
    let have_picked = cx.launch.seats.iter().all(|seat| seat.class.is_some());
    let is_moot =
        |setting: &Setting| have_picked && !setting.choices.is_empty() && setting.choices.iter().all(is_class);
    rows.extend(catalog.settings.iter().filter(|setting| !is_moot(setting)).filter_map(|it| setting_row(cx, it)));
    rows
}

/// `None` for free text, which is typed on its mod's page.
pub(super) fn setting_row(cx: &Context, setting: &Def<Setting>) -> Option<Row> {
    let capital = |(index, c): (usize, char)| if index == 0 { c.to_ascii_uppercase() } else { c };
    let value = match value_of(cx.launch, setting) {
        Data::Bool(on) => on_or_off(on).to_owned(),
        Data::Text(_) if setting.choices.is_empty() => return None,
        other => other.to_string().chars().enumerate().map(capital).collect(),
    };
    let catalog = cx.game.world().catalog.clone();
    let picked = catalog.classes.iter().find(|class| class.id().split(':').nth(1) == Some(&value.to_lowercase()));
    let about = picked.map(|class| &class.extras().description).filter(|about| !about.is_empty());
    Some(Row::choice(
        &setting.name,
        value,
        about.unwrap_or(&setting.description),
        Act::Setting(setting.id().to_owned()),
    ))
}

pub(super) fn step_mode(cx: &mut Context, step: i32) {
    let modes = &cx.game.world().catalog.modes;
    let next = &modes[turned(mode(cx).index(), step, modes.len())];
    (cx.launch.options.mode, cx.launch.track) = (Some(next.id().to_owned()), None);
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
