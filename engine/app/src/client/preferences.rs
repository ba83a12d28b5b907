//! The player's options.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pitlane_files::Stored;
use pitlane_render::{Gpu, Quality};
use pitlane_script::Scripts;
use pitlane_sim::{Action, Catalog, Def, MAX_BIKES};
use serde::{Deserialize, Serialize};

use crate::common::folders::folders;
use crate::common::launch::Launch;

pub(crate) const DEAD_ZONE: f32 = 0.12;
pub(crate) const DEAD_ZONES: (f32, f32) = (0.0, 0.5);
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
    /// The same for a gamepad's buttons.
    pub(crate) buttons: BTreeMap<String, String>,
    /// What is printed on the player's keys, where that is not their name. It is learnt as they are pressed.
    pub(crate) key_labels: BTreeMap<String, String>,
    pub(crate) dead_zone: f32,
    pub(crate) rumble: f32,
    pub(crate) auto_throttle: bool,
    pub(crate) steering_help: bool,
    pub(crate) avoid_green: bool,
    pub(crate) pause_unfocused: bool,
    pub(crate) volume: f32,
    /// As a share of `volume`.
    pub(crate) music: f32,
    pub(crate) quality: Graphics,
    pub(crate) full_screen: bool,
    pub(crate) ui_scale: f32,
    pub(crate) reduced_motion: bool,
    /// What others see online.
    pub(crate) name: String,
    /// `None` until a race has been started from the menu.
    pub(crate) last_race: Option<LastRace>,
}

/// What was chosen in the menu.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct LastRace {
    mode: Option<String>,
    track: Option<PathBuf>,
    laps: Option<u32>,
    bikes: Option<usize>,
    settings: BTreeMap<String, String>,
}

impl LastRace {
    pub(crate) fn of(Launch { options, track, .. }: &Launch) -> Self {
        let (mode, settings) = (options.mode.clone(), options.settings.iter().cloned().collect());
        Self { mode, track: track.clone(), laps: options.laps, bikes: options.bikes, settings }
    }

    /// The settings of mods that have gone are left out.
    pub(crate) fn again(self, mut launch: Launch) -> Launch {
        let (scripts, options) = (Scripts::load(&launch.selection.gather()), &mut launch.options);
        let is_valid = |(id, text): &(String, String)| {
            scripts.catalog().and_then(|it| it.settings.get(id)).is_some_and(|setting| setting.parse(text).is_ok())
        };
        options.settings = self.settings.into_iter().filter(is_valid).collect();
        (options.laps, options.bikes) =
            (self.laps.map(|it| it.clamp(1, 999)), self.bikes.map(|it| it.clamp(1, MAX_BIKES)));
        if scripts.mode(self.mode.as_deref()).is_ok() {
            (options.mode, launch.track) = (self.mode, self.track);
        }
        launch
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            keys: BTreeMap::new(),
            buttons: BTreeMap::new(),
            key_labels: BTreeMap::new(),
            dead_zone: DEAD_ZONE,
            rumble: 0.7,
            auto_throttle: false,
            steering_help: false,
            avoid_green: false,
            pause_unfocused: true,
            volume: 0.7,
            music: 0.6,
            last_race: None,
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
        (stored.music, stored.rumble) = (stored.music.clamp(0.0, 1.0), stored.rumble.clamp(0.0, 1.0));
        stored.dead_zone = stored.dead_zone.clamp(DEAD_ZONES.0, DEAD_ZONES.1);
        stored
    }

    pub(crate) fn name(&self) -> &str {
        Some(self.name.trim()).filter(|name| !name.is_empty()).unwrap_or("Player")
    }

    /// What is printed on a key, as far as is known.
    pub(crate) fn label<'a>(&'a self, key: &'a str) -> &'a str {
        self.key_labels.get(key).map_or(key, String::as_str)
    }

    /// Notes what a key types. Returns whether that is news.
    pub(crate) fn learn(&mut self, key: &str, typed: char) -> bool {
        let label = typed.to_uppercase().to_string();
        let is_news =
            self.label(key) != label && !typed.is_whitespace() && !key.ends_with(|c: char| c.is_ascii_digit());
        if is_news {
            self.key_labels.insert(key.to_owned(), label);
        }
        is_news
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
