//! What a menu is made of: its pages, their rows, and what a row can do.

use std::path::PathBuf;

use pitlane_net::Invitation;

use super::fields::Field;
use super::mods::Tweak;
use super::options::Preference;
use super::room::{self, Wish};
use super::shop::{Deed, Offer};

/// What the menu leaves to the game.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choice {
    Resume,
    Rewind,
    Start,
    NextTrack,
    /// That of the race that has just been run.
    Replay,
    /// Another track, mode or setting has been chosen.
    Preview,
    Title,
    Watch(PathBuf),
    Online(Wish),
    /// A mod or a track, as if it had been dropped on the window.
    Install(PathBuf),
    Edit,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Page {
    Title,
    Pause,
    /// The pause menu, once the race is over.
    Over,
    Race,
    /// The settings that are not featured.
    Settings,
    Items,
    Tracks,
    Lobby,
    Replays,
    Online,
    /// An online game's lobby, its menu in a race, and the host's list of who is there.
    Room,
    RaceOnline,
    People,
    Options,
    Keys,
    RightKeys,
    Pad,
    Mods,
    /// One mod's own.
    Mod,
    Browse,
    Sources,
    Updates,
    Sets,
    Files,
    Offer,
}

#[derive(Clone)]
pub(super) enum Act {
    Choose(Choice),
    Open(Page),
    Back,
    /// Sets up a race for one.
    Alone,
    /// Gives a text field the keyboard.
    Type(Field),
    Host,
    /// That game, or the one in the field for an invitation.
    Join(Option<Invitation>),
    Pick(room::Pick),
    Mode,
    Track,
    Laps,
    Field,
    /// Only shows an item, by its index.
    Item(usize),
    /// By its place in the list.
    TakeTrack(usize),
    Setting(String),
    Preference(Preference),
    Rebind(String),
    ResetKeys,
    ResetButtons,
    /// By its id.
    Mod(String),
    Tweak(Tweak),
    Shop(Deed),
    Offer(Offer),
}

#[derive(Clone)]
pub(super) struct Row {
    pub(super) label: String,
    pub(super) value: Option<String>,
    pub(super) about: String,
    pub(super) act: Act,
}

impl Row {
    pub(super) fn button(label: &str, about: &str, act: Act) -> Self {
        Self { label: label.to_owned(), value: None, about: about.to_owned(), act }
    }

    pub(super) fn choice(label: &str, value: impl ToString, about: &str, act: Act) -> Self {
        Self { value: Some(value.to_string()), ..Self::button(label, about, act) }
    }

    /// Whether left and right change it.
    pub(super) fn steps(&self) -> bool {
        use Act::*;
        self.value.is_some()
            && matches!(
                self.act,
                Pick(_) | Mode | Track | Laps | Field | Setting(_) | Preference(_) | Mod(_) | Tweak(_)
            )
    }
}
