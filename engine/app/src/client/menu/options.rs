//! The Options, Keys and Gamepad pages.

use pitlane_files::Stored;
use pitlane_sim::Catalog;

use super::{Act, Context, Menu, Page, Row, on_or_off, turned};
use crate::client::input::{Button, Device, Keymap, Nav, RIGHT_HALF, Switch};
use crate::client::preferences::{DEAD_ZONES, Graphics, Preferences, UI_SCALES};
use crate::client::stored;

#[derive(Clone, Copy)]
pub(super) enum Preference {
    Volume,
    Quality,
    FullScreen,
    UiScale,
    ReducedMotion,
    Music,
    AutoThrottle,
    SteeringHelp,
    AvoidGreen,
    PauseUnfocused,
    DeadZone,
    Rumble,
}

/// Before the id of a control that is waiting for a gamepad's button.
pub(super) const PAD: &str = "pad/";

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
            Self::Music => preferences.music = tenth(preferences.music, (0.0, 1.0)),
            Self::AutoThrottle => preferences.auto_throttle ^= true,
            Self::SteeringHelp => preferences.steering_help ^= true,
            Self::AvoidGreen => preferences.avoid_green ^= true,
            Self::PauseUnfocused => preferences.pause_unfocused ^= true,
            Self::DeadZone => {
                let next = ((preferences.dead_zone * 50.0).round() + step as f32) / 50.0;
                preferences.dead_zone = next.clamp(DEAD_ZONES.0, DEAD_ZONES.1);
            }
            Self::Rumble => preferences.rumble = tenth(preferences.rumble, (0.0, 1.0)),
        }
    }
}

fn percent(share: f32) -> String {
    format!("{:.0} %", share * 100.0)
}

fn row(label: &str, value: &str, about: &str, preference: Preference) -> Row {
    Row::choice(label, value, about, Act::Preference(preference))
}

pub(super) fn rows(preferences: &Preferences) -> Vec<Row> {
    vec![
        Row::button("Keys", "Rebind the game's keys and the mods'.", Act::Open(Page::Keys)),
        row("Volume", &percent(preferences.volume), "", Preference::Volume),
        row("Music", &percent(preferences.music), "Its share of the volume.", Preference::Music),
        Row::button("Gamepad", "Its buttons, dead zone and rumble.", Act::Open(Page::Pad)),
        row(
            "Auto throttle",
            on_or_off(preferences.auto_throttle),
            "Full throttle unless you brake.",
            Preference::AutoThrottle,
        ),
        row(
            "Steering help",
            on_or_off(preferences.steering_help),
            "Steers you away from walls and edges.",
            Preference::SteeringHelp,
        ),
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
        row(
            "Blue for green",
            on_or_off(preferences.avoid_green),
            "Nothing then relies on telling red from green.",
            Preference::AvoidGreen,
        ),
        row(
            "Pause when away",
            on_or_off(preferences.pause_unfocused),
            "Pauses a race when another window takes the keyboard.",
            Preference::PauseUnfocused,
        ),
    ]
}

pub(super) fn pad(cx: &Context, waiting: Option<&str>) -> Vec<Row> {
    let (catalog, preferences) = (cx.game.world().catalog.clone(), &*cx.preferences);
    let buttons = preferences.pad(&catalog).into_iter().map(|(id, button)| {
        let name = preferences.bindings(&catalog).find(|binding| binding.id == id).map(|binding| binding.name);
        let name = name.or_else(|| Some(&catalog.actions.get(&id)?.name)).unwrap_or(&id).to_owned();
        let id = format!("{PAD}{id}");
        let label = if waiting == Some(&id) { "press a button" } else { button.map_or("none", Button::label) };
        Row::choice(
            &name,
            label,
            "A button that is taken swaps with this one. Start keeps it as it is.",
            Act::Rebind(id),
        )
    });
    let feel = [
        row(
            "Dead zone",
            &percent(preferences.dead_zone),
            "Raise it if the bike steers by itself.",
            Preference::DeadZone,
        ),
        row("Rumble", &percent(preferences.rumble), "", Preference::Rumble),
    ];
    feel.into_iter()
        .chain(buttons)
        .chain([Row::button("Reset all", "Go back to the usual buttons.", Act::ResetButtons)])
        .collect()
}

pub(super) fn keys(cx: &Context, waiting: Option<&str>) -> Vec<Row> {
    let catalog = cx.game.world().catalog.clone();
    let rows = cx.preferences.bindings(&catalog).map(|binding| {
        let key = if waiting == Some(binding.id) { "press a key" } else { cx.preferences.label(binding.key) };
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
        let key = if waiting == Some(&id) { "press a key" } else { cx.preferences.label(keys.key(binding.id)) };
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

impl Menu {
    /// Gives the control that is waiting the key that was pressed. Going back leaves it as it is.
    pub(crate) fn rebind(&mut self, switch: Switch, catalog: &Catalog, preferences: &mut Stored<Preferences>) {
        let Some(id) = self.rebinding.take() else { return };
        match (id.strip_prefix(PAD), switch) {
            (Some(id), Switch::Button(button)) if button != Button::Start => {
                preferences.rebind_button(catalog, id, button);
                return stored::save(preferences);
            }
            (None, _) if switch.nav() != Some(Nav::Back) => {}
            _ => return,
        }
        match switch.name().filter(|_| matches!(switch, Switch::Key(_))) {
            Some(key) => {
                match id.strip_prefix(RIGHT_HALF) {
                    Some(id) => self.complaint = rebind_right(catalog, preferences, id, &key).err(),
                    None => preferences.rebind(catalog, &id, &key),
                }
                stored::save(preferences);
            }
            None => {
                self.complaint =
                    Some("The arrows, Enter, the function keys and the gamepad keep their meanings.".into())
            }
        }
    }
}
