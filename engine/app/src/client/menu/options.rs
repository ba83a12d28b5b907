//! The Options and Keys pages.

use pitlane_sim::Catalog;

use super::{Act, Context, Page, Row, on_or_off, turned};
use crate::client::input::{Device, Keymap, RIGHT_HALF};
use crate::client::preferences::{Graphics, Preferences, UI_SCALES};

#[derive(Clone, Copy)]
pub(super) enum Preference {
    Volume,
    Quality,
    FullScreen,
    UiScale,
    ReducedMotion,
}

impl Preference {
    pub(super) fn step(self, preferences: &mut Preferences, step: i32) {
        let tenth = |value: f32, (low, high)| (((value * 10.0).round() + step as f32) / 10.0).clamp(low, high);
        match self {
            Self::Volume => preferences.volume = tenth(preferences.volume, (0.0, 1.0)),
            Self::Quality => {
                preferences.quality =
                    [Graphics::Auto, Graphics::Low, Graphics::High][turned(preferences.quality as usize, step, 3)]
            }
            Self::FullScreen => preferences.full_screen ^= true,
            Self::UiScale => preferences.ui_scale = tenth(preferences.ui_scale, UI_SCALES),
            Self::ReducedMotion => preferences.reduced_motion ^= true,
        }
    }
}

pub(super) fn rows(preferences: &Preferences) -> Vec<Row> {
    let percent = |share: f32| format!("{:.0} %", share * 100.0);
    let row = |label, value: &str, about, preference| Row::choice(label, value, about, Act::Preference(preference));
    vec![
        Row::button("Keys", "Rebind the game's keys and the mods'.", Act::Open(Page::Keys)),
        row("Volume", &percent(preferences.volume), "", Preference::Volume),
        row(
            "Quality",
            &format!("{:?}", preferences.quality),
            "Low has no bloom, anti-aliasing or distant detail. Auto picks it when there is no GPU.",
            Preference::Quality,
        ),
        row("Full screen", on_or_off(preferences.full_screen), "", Preference::FullScreen),
        row("UI scale", &percent(preferences.ui_scale), "The size of the HUD and the menus.", Preference::UiScale),
        row(
            "Reduced motion",
            on_or_off(preferences.reduced_motion),
            "No camera shake, roll or zoom, and no speed lines.",
            Preference::ReducedMotion,
        ),
    ]
}

pub(super) fn keys(cx: &Context, waiting: Option<&str>) -> Vec<Row> {
    let catalog = cx.game.world().catalog.clone();
    let rows = cx.preferences.bindings(&catalog).map(|binding| {
        let key = if waiting == Some(binding.id) { "press a key" } else { binding.key };
        Row::choice(
            binding.name,
            key,
            "A key that is taken swaps with this one. The arrows always drive.",
            Act::Rebind(binding.id.to_owned()),
        )
    });
    let right =
        Row::button("Right-hand keys", "Those of a second person at this keyboard.", Act::Open(Page::RightKeys));
    std::iter::once(right)
        .chain(rows)
        .chain([Row::button("Reset all", "Go back to the usual keys.", Act::ResetKeys)])
        .collect()
}

pub(super) fn right_keys(cx: &Context, waiting: Option<&str>) -> Vec<Row> {
    let catalog = cx.game.world().catalog.clone();
    let keys = Keymap::new(Device::RightKeys, &catalog, cx.preferences);
    let rows = cx.preferences.bindings(&catalog).filter(|binding| !keys.key(binding.id).is_empty()).map(|binding| {
        let id = format!("{RIGHT_HALF}{}", binding.id);
        let key = if waiting == Some(&id) { "press a key" } else { keys.key(binding.id) };
        Row::choice(binding.name, key, "The arrows drive. Shift, Ctrl and Alt are the right ones.", Act::Rebind(id))
    });
    rows.collect()
}

/// Whatever had that key in the right half gets this control's old one.
pub(super) fn rebind_right(
    catalog: &Catalog,
    preferences: &mut Preferences,
    id: &str,
    key: &str,
) -> Result<(), String> {
    let [left, right] = [Device::LeftKeys, Device::RightKeys].map(|half| Keymap::new(half, catalog, preferences));
    if !left.leaves(key) {
        return Err(format!("{key} belongs to the left half of the keyboard."));
    }
    for (id, key) in right.id_of(key).map(|other| (other, right.key(id))).into_iter().chain([(id, key)]) {
        preferences.keys.insert(format!("{RIGHT_HALF}{id}"), key.to_owned());
    }
    Ok(())
}
