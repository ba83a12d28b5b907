//! The player's options.

use std::collections::BTreeMap;

use pitlane_files::Stored;
use pitlane_render::{Gpu, Quality};
use pitlane_sim::{Action, Catalog, Def};
use serde::{Deserialize, Serialize};

use crate::common::folders::folders;

pub(crate) const UI_SCALES: (f32, f32) = (0.7, 1.3);

/// The game's own controls: an id, a name and the usual key. A mod's ids have a colon, so none clashes.
const OWN: [(&str, &str, &str); 12] = [
    ("throttle", "Throttle", "W"),
    ("brake", "Brake", "S"),
    ("left", "Steer left", "A"),
    ("right", "Steer right", "D"),
    ("fire", "Use item", "Space"),
    ("interact", "Take", "E"),
    ("behind", "Look behind", "Q"),
    ("rescue", "Rescue", "Backspace"),
    ("slot1", "Slot 1", "1"),
    ("slot2", "Slot 2", "2"),
    ("slot3", "Slot 3", "3"),
    ("slot4", "Slot 4", "4"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Graphics {
    // Low on a software adapter, and otherwise high.
    #[default]
    Auto,
    Low,
    High,
}

impl Graphics {
    pub(crate) fn on(self, gpu: &Gpu) -> Quality {
        if self == Self::Low || (self == Self::Auto && gpu.is_software()) { Quality::Low } else { Quality::High }
    }
}

#[derive(Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// The keys that differ from the usual ones, by the id of a control or an action.
    pub(crate) keys: BTreeMap<String, String>,
    pub(crate) volume: f32,
    pub(crate) quality: Graphics,
    pub(crate) full_screen: bool,
    pub(crate) ui_scale: f32,
    pub(crate) reduced_motion: bool,
    /// What others see online.
    pub(crate) name: String,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            keys: BTreeMap::new(),
            volume: 0.7,
            quality: Graphics::Auto,
            full_screen: false,
            ui_scale: 1.0,
            reduced_motion: false,
            name: String::new(),
        }
    }
}

pub(crate) struct Binding<'a> {
    pub(crate) id: &'a str,
    pub(crate) name: &'a str,
    pub(crate) key: &'a str,
}

impl Preferences {
    pub(crate) fn load() -> Stored<Self> {
        let mut stored = super::stored::open::<Self>(folders().map(|folders| folders.config.join("settings.json")));
        (stored.volume, stored.ui_scale) =
            (stored.volume.clamp(0.0, 1.0), stored.ui_scale.clamp(UI_SCALES.0, UI_SCALES.1));
        stored
    }

    pub(crate) fn name(&self) -> &str {
        Some(self.name.trim()).filter(|name| !name.is_empty()).unwrap_or("Player")
    }

    /// The key for one of the game's own controls.
    fn key(&self, id: &str) -> &str {
        self.keys.get(id).map_or_else(|| OWN.iter().find(|own| own.0 == id).map_or("", |own| own.2), String::as_str)
    }

    fn key_of<'a>(&'a self, action: &'a Def<Action>) -> Option<&'a str> {
        self.keys.get(action.id()).or(action.key.as_ref()).map(String::as_str)
    }

    pub(crate) fn bindings<'a>(&'a self, catalog: &'a Catalog) -> impl Iterator<Item = Binding<'a>> {
        let of_mods = catalog
            .actions
            .iter()
            .filter_map(|action| Some(Binding { id: action.id(), name: &action.name, key: self.key_of(action)? }));
        OWN.iter().map(|(id, name, _)| Binding { id, name, key: self.key(id) }).chain(of_mods)
    }

    /// Whatever had that key gets this one's old key, so that no control is left without one.
    pub(crate) fn rebind(&mut self, catalog: &Catalog, id: &str, key: &str) {
        let old = self.bindings(catalog).find(|binding| binding.id == id).map(|binding| binding.key.to_owned());
        let other = self.bindings(catalog).find(|binding| binding.key == key).map(|binding| binding.id.to_owned());
        self.keys.extend(other.zip(old));
        self.keys.insert(id.to_owned(), key.to_owned());
    }
}
