//! The page that sets up a race: its mode, its track and the mods' settings.

use egui::{Align2, Rect, vec2};
use pitlane_script::Mod;
use pitlane_sim::{Data, Def, Mode, Setting};
use pitlane_track::Course;

use super::{Act, Choice, Context, Row, on_or_off, turned};
use crate::client::hud::{AMBER, DIM, Map, PANEL, Pen, WHITE};
use crate::common::launch::{Launch, open_track};
use crate::common::wording::{clock, count};

/// The mods' tracks, and one that the command line named, each by what a launch calls it. Read when first needed.
#[derive(Default)]
pub(super) struct Tracks(Option<Vec<(String, Course)>>);

impl Tracks {
    /// Those that suit the mode, and the index of the chosen one. A mode that counts laps is offered no arenas.
    fn on_offer(&mut self, cx: &Context) -> (Vec<&(String, Course)>, usize) {
        let (scripts, mode) = (cx.game.scripts(), mode(cx));
        let chosen = cx.launch.track.as_ref().map(|track| track.to_string_lossy().into_owned()).or(mode.track.clone());
        let all = self.0.get_or_insert_with(|| {
            let mut names: Vec<&str> = scripts.mods().flat_map(Mod::tracks).collect();
            names.extend(chosen.as_deref().filter(|chosen| !names.contains(chosen)));
            let open =
                |name: &str| Some((name.to_owned(), open_track(name.as_ref(), scripts, &cx.launch.selection).ok()?));
            names.into_iter().filter_map(open).collect()
        });
        let suits =
            |(name, course): &&(String, Course)| course.road.is_some() || !mode.laps || Some(name) == chosen.as_ref();
        let offered: Vec<_> = all.iter().filter(suits).collect();
        let index = offered.iter().position(|(name, _)| Some(name) == chosen.as_ref());
        (offered, index.unwrap_or(0))
    }
}

fn mode(cx: &Context) -> Def<Mode> {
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
    let (offered, index) = tracks.on_offer(cx);
    let players = cx.launch.seats.len();
    let start = if players > 1 { format!("Start with {players} players") } else { "Start".to_owned() };
    let mut rows = vec![
        Row::button(&start, "", Act::Choose(Choice::Start)),
        Row::choice("Mode", &mode(cx).name, &mode(cx).extras().description, Act::Mode),
        Row::choice("Track", offered.get(index).map_or("", |(_, course)| &course.name), "", Act::Track),
    ];
    let catalog = cx.game.world().catalog.clone();
    // A setting that picks a bike means nothing to people who have each picked their own.
    let is_class = |choice: &String| catalog.classes.iter().any(|class| class.id().split(':').nth(1) == Some(choice));
    let have_picked = cx.launch.seats.iter().all(|seat| seat.class.is_some());
    let is_moot =
        |setting: &Setting| have_picked && !setting.choices.is_empty() && setting.choices.iter().all(is_class);
    for setting in catalog.settings.iter().filter(|setting| !is_moot(setting)) {
        let value = match value_of(cx.launch, setting) {
            Data::Bool(on) => on_or_off(on).to_owned(),
            // Free text is typed on its mod's page.
            Data::Text(_) if setting.choices.is_empty() => continue,
            other => other
                .to_string()
                .chars()
                .enumerate()
                .map(|(index, c)| if index == 0 { c.to_ascii_uppercase() } else { c })
                .collect(),
        };
        let picked = catalog.classes.iter().find(|class| class.id().split(':').nth(1) == Some(&value.to_lowercase()));
        let about = picked.map(|class| &class.extras().description).filter(|about| !about.is_empty());
        rows.push(Row::choice(
            &setting.name,
            value,
            about.unwrap_or(&setting.description),
            Act::Setting(setting.id().to_owned()),
        ));
    }
    rows
}

pub(super) fn step_mode(cx: &mut Context, step: i32) {
    let modes = &cx.game.world().catalog.modes;
    let next = &modes[turned(mode(cx).index(), step, modes.len())];
    (cx.launch.options.mode, cx.launch.track) = (Some(next.id().to_owned()), None);
}

pub(super) fn step_track(cx: &mut Context, tracks: &mut Tracks, step: i32) {
    let (offered, index) = tracks.on_offer(cx);
    cx.launch.track = offered.get(turned(index, step, offered.len())).map(|(name, _)| name.into());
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

/// The chosen track's map, size and record.
pub(super) fn card(pen: &Pen, room: Rect, cx: &Context, tracks: &mut Tracks) {
    let (offered, index) = tracks.on_offer(cx);
    let Some((_, course)) = offered.get(index) else { return };
    let rect = Align2::RIGHT_TOP.anchor_size(room.right_top(), vec2(room.width().min(290.0), 290.0));
    pen.painter.rect_filled(rect, 10.0, PANEL);
    pen.fitted(
        rect.left_top() + vec2(20.0, 14.0),
        Align2::LEFT_TOP,
        &course.name.to_uppercase(),
        26.0,
        WHITE,
        rect.width() - 40.0,
    );
    let laps = count(cx.launch.options.laps.unwrap_or(course.laps) as usize, "lap");
    let size = if course.road.is_some() { format!("{:.0} m  ·  {laps}", course.length()) } else { "Arena".to_owned() };
    pen.text(rect.left_top() + vec2(20.0, 48.0), Align2::LEFT_TOP, &size, 15.0, DIM);
    Map::draw(pen, course, Rect::from_min_max(rect.min + vec2(24.0, 84.0), rect.max - vec2(24.0, 46.0)));
    if let Some(lap) = cx.records.best(course) {
        pen.text(
            rect.left_bottom() + vec2(20.0, -12.0),
            Align2::LEFT_BOTTOM,
            &format!("BEST LAP  {}", clock(lap)),
            16.0,
            AMBER,
        );
    }
}
