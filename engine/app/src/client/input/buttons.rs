//! Which button of a gamepad does what.

use pitlane_sim::Catalog;

use super::signal::Button::{self, *};
use crate::client::preferences::Preferences;

/// The game's own controls. The stick steers, and Start pauses.
const OWN: [(&str, Button); 10] = [
    ("throttle", RightTrigger),
    ("brake", LeftTrigger),
    ("fire", South),
    ("interact", LeftThumb),
    ("behind", RightThumb),
    ("rescue", Select),
    ("slot1", DPadUp),
    ("slot2", DPadRight),
    ("slot3", DPadDown),
    ("slot4", DPadLeft),
];

impl Button {
    /// What is printed on most gamepads.
    pub(crate) fn label(self) -> &'static str {
        match self {
            South => "A",
            East => "B",
            West => "X",
            North => "Y",
            LeftBumper => "LB",
            RightBumper => "RB",
            LeftTrigger => "LT",
            RightTrigger => "RT",
            Select => "Select",
            Start => "Start",
            LeftThumb => "L3",
            RightThumb => "R3",
            DPadUp => "↑",
            DPadDown => "↓",
            DPadLeft => "←",
            DPadRight => "→",
        }
    }
}

impl Preferences {
    /// Each control and action that a gamepad can have, by its id, with its button if it has one.
    pub(crate) fn pad(&self, catalog: &Catalog) -> Vec<(String, Option<Button>)> {
        let actions = catalog.actions.iter().filter(|it| it.key.is_some() || it.button.is_some());
        let of_mods = actions.map(|action| (action.id(), action.button.as_ref().and_then(|name| name.parse().ok())));
        let all = OWN.into_iter().map(|(id, button)| (id, Some(button))).chain(of_mods);
        all.map(|(id, usual)| (id.to_owned(), self.buttons.get(id).map_or(usual, |name| name.parse().ok()))).collect()
    }

    /// Whatever had that button gets this one's old button.
    pub(crate) fn rebind_button(&mut self, catalog: &Catalog, id: &str, button: Button) {
        let all = self.pad(catalog);
        let old = all.iter().find(|(own, _)| own == id).and_then(|(_, old)| *old).map_or("", <&str>::from);
        self.buttons
            .extend(all.into_iter().filter(|(_, its)| *its == Some(button)).map(|(other, _)| (other, old.into())));
        self.buttons.insert(id.to_owned(), <&str>::from(button).to_owned());
    }
}
