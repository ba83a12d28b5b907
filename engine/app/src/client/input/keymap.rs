//! Which key does what for one person, who has the whole keyboard, half of it, or a gamepad.

use std::collections::BTreeMap;

use pitlane_sim::Catalog;
use winit::keyboard::KeyCode;

use super::signal::{Button, Source, Switch};
use crate::client::preferences::Preferences;

/// Before the id of a control in the options, it means that of the keyboard's right half.
pub(crate) const RIGHT_HALF: &str = "right/";

/// The right half's keys for the game's own controls. The arrows drive.
const RIGHT: [(&str, &str); 8] = [
    ("fire", "Enter"),
    ("interact", "Slash"),
    ("behind", "Period"),
    ("rescue", "Backspace"),
    ("slot1", "7"),
    ("slot2", "8"),
    ("slot3", "9"),
    ("slot4", "0"),
];
/// What the right half hands out to the mods' actions, and the left half to its rescue.
const SPARE_RIGHT: [&str; 14] =
    ["L", "K", "J", "P", "O", "I", "U", "M", "Comma", "Semicolon", "Quote", "BracketLeft", "BracketRight", "Minus"];
const SPARE_LEFT: [&str; 5] = ["R", "F", "T", "X", "Z"];
/// A keyboard has one of these in each half.
const TWINS: [&str; 3] = ["Shift", "Ctrl", "Alt"];

/// What one person plays with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Device {
    /// The keyboard and every gamepad, for someone who plays alone.
    All,
    LeftKeys,
    RightKeys,
    Pad(usize),
}

impl Device {
    /// The gamepad, or the half of the keyboard, that something belongs to. `None` for a key that neither half uses.
    pub(crate) fn of(
        source: Source,
        key: Option<Switch>,
        catalog: &Catalog,
        preferences: &Preferences,
    ) -> Option<Self> {
        use KeyCode::*;
        match (source, key) {
            (Source::Pad(pad), _) => Some(Self::Pad(pad)),
            (_, Some(Switch::Key(ShiftRight | ControlRight | AltRight))) => Some(Self::RightKeys),
            (_, Some(Switch::Key(ArrowUp | ArrowDown | ArrowLeft | ArrowRight))) => Some(Self::RightKeys),
            (_, key) => {
                let name = name_of(key?)?;
                [Self::LeftKeys, Self::RightKeys]
                    .into_iter()
                    .find(|half| Keymap::new(*half, catalog, preferences).uses(&name))
            }
        }
    }

    /// What moves down a list, and what takes the thing there.
    pub(crate) fn choosing(self) -> [&'static str; 2] {
        match self {
            Self::All | Self::LeftKeys => ["S", "Space"],
            Self::RightKeys => ["↓", "Enter"],
            Self::Pad(_) => ["↓", "A"],
        }
    }

    pub(crate) fn name(self) -> String {
        match self {
            Self::All => "Any controls".into(),
            Self::LeftKeys => "Left keys".into(),
            Self::RightKeys => "Right keys".into(),
            Self::Pad(pad) => format!("Gamepad {}", pad + 1),
        }
    }
}

fn name_of(switch: Switch) -> Option<String> {
    if matches!(switch, Switch::Key(KeyCode::Enter | KeyCode::NumpadEnter)) {
        Some("Enter".into())
    } else {
        switch.name()
    }
}

/// The key and the button of each control and action, by its id.
#[derive(Clone)]
pub(crate) struct Keymap {
    pub(crate) device: Device,
    /// Whether to name a gamepad's buttons, and not keys.
    pub(crate) is_on_pad: bool,
    pub(super) dead_zone: f32,
    keys: Vec<(String, String)>,
    buttons: Vec<(String, Option<Button>)>,
    labels: BTreeMap<String, String>,
}

impl Keymap {
    pub(crate) fn new(device: Device, catalog: &Catalog, preferences: &Preferences) -> Self {
        let keys = preferences.bindings(catalog).map(|binding| (binding.id.to_owned(), binding.key.to_owned()));
        let (buttons, labels, dead_zone) =
            (preferences.pad(catalog), preferences.key_labels.clone(), preferences.dead_zone);
        let whole = Self { device, is_on_pad: false, dead_zone, keys: keys.collect(), buttons, labels };
        match device {
            Device::All => whole,
            Device::LeftKeys => whole.left_half(),
            Device::RightKeys => whole.left_half().right_half(preferences),
            Device::Pad(_) => Self { is_on_pad: true, keys: Vec::new(), ..whole },
        }
    }

    /// The player's own keys, but for Backspace, which is on the right.
    fn left_half(mut self) -> Self {
        let spare = SPARE_LEFT.into_iter().find(|key| !self.uses(key)).unwrap_or_default();
        self.keys.iter_mut().filter(|(_, key)| key == "Backspace").for_each(|(_, key)| spare.clone_into(key));
        self
    }

    /// Keys that this, the left half, does not use: those chosen in the options, then the usual ones, then spare ones.
    fn right_half(self, preferences: &Preferences) -> Self {
        let is_driving = |id: &str| ["throttle", "brake", "left", "right"].contains(&id);
        let keys = self.keys.iter().filter(|(id, _)| !is_driving(id)).map(|(id, _)| (id.clone(), String::new()));
        let mut right = Self { keys: keys.collect(), ..self.clone() };
        let chosen = |id: &str| Vec::from_iter(preferences.keys.get(&format!("{RIGHT_HALF}{id}")).map(String::as_str));
        let usual =
            |id: &str| Vec::from_iter(lookup(&RIGHT, id).or(TWINS.into_iter().find(|twin| *twin == self.key(id))));
        // Each has a spare key of its own, so that losing one to the left half moves no other.
        let unusual: Vec<String> =
            right.keys.iter().map(|(id, _)| id.clone()).filter(|id| usual(id).is_empty()).collect();
        let spare =
            |id: &str| Vec::from_iter(unusual.iter().zip(SPARE_RIGHT).find(|(it, _)| *it == id).map(|(_, key)| key));
        for offer in [&chosen as &dyn Fn(&str) -> _, &usual, &spare, &|_: &str| SPARE_RIGHT.to_vec()] {
            for index in 0..right.keys.len() {
                let (id, key) = &right.keys[index];
                let is_free = |key: &&str| !right.uses(key) && self.leaves(key);
                if let Some(free) = offer(id).into_iter().find(is_free).filter(|_| key.is_empty()) {
                    free.clone_into(&mut right.keys[index].1);
                }
            }
        }
        right
    }

    /// Whether the other half of the keyboard may have a key.
    pub(crate) fn leaves(&self, key: &str) -> bool {
        TWINS.contains(&key) || !self.uses(key)
    }

    fn uses(&self, key: &str) -> bool {
        self.id_of(key).is_some()
    }

    pub(crate) fn id_of(&self, key: &str) -> Option<&str> {
        self.keys.iter().find(|(_, used)| used == key).map(|(id, _)| &**id)
    }

    /// Empty for a control that has none.
    pub(crate) fn key(&self, id: &str) -> &str {
        self.keys.iter().find(|(known, _)| known == id).map_or("", |(_, key)| key)
    }

    pub(crate) fn is_for(&self, switch: Switch, id: &str) -> bool {
        match switch {
            Switch::Button(button) => self.button(id) == Some(button),
            key => name_of(key).is_some_and(|name| name == self.key(id)),
        }
    }

    pub(super) fn button(&self, id: &str) -> Option<Button> {
        self.buttons.iter().find(|(known, _)| known == id)?.1
    }

    /// What to tell someone to press for a control, or for "steer". Empty if they have nothing.
    pub(crate) fn label(&self, id: &str) -> String {
        match (id, self.device) {
            ("steer", _) if self.is_on_pad => "the stick".into(),
            _ if self.is_on_pad => self.button(id).map_or("", Button::label).into(),
            ("steer", _) => format!("{} {}", self.label("left"), self.label("right")),
            ("throttle", Device::RightKeys) => "↑".into(),
            ("brake", Device::RightKeys) => "↓".into(),
            ("left", Device::RightKeys) => "←".into(),
            ("right", Device::RightKeys) => "→".into(),
            _ => self.labels.get(self.key(id)).map_or(self.key(id), String::as_str).into(),
        }
    }

    /// What to tell someone that they drive with.
    pub(crate) fn driving(&self) -> String {
        match self.device {
            _ if self.is_on_pad => format!("{}, stick", self.label("throttle")),
            Device::RightKeys => "Arrows".into(),
            _ => ["throttle", "left", "brake", "right"].map(|id| self.label(id)).concat(),
        }
    }
}

fn lookup(table: &[(&str, &'static str)], id: &str) -> Option<&'static str> {
    table.iter().find(|(known, _)| *known == id).map(|(_, key)| *key)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::launch::{Launch, load};

    #[test]
    fn each_half_has_a_key_of_its_own_for_everything_however_the_left_is_rebound() {
        let scripts = load(&Launch::stock().selection).ok().unwrap();
        let (catalog, mut preferences) = (scripts.catalog().unwrap(), Preferences::default());
        for (id, key) in [("fire", "Space"), ("throttle", "L"), ("interact", "Slash"), ("behind", "R")] {
            preferences.rebind(catalog, id, key);
            let [left, right] =
                [Device::LeftKeys, Device::RightKeys].map(|half| Keymap::new(half, catalog, &preferences));
            assert_eq!(right.key("loot:need"), "J");
            let mut keys: Vec<&str> = left.keys.iter().chain(&right.keys).map(|(_, key)| &**key).collect();
            keys.sort_unstable();
            let shared: Vec<&str> = keys.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
            assert_eq!(
                (shared, keys.contains(&""), right.keys.len()),
                (vec!["Ctrl", "Shift"], false, left.keys.len() - 4)
            );
        }
    }
}
