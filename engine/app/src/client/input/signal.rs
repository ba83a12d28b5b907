//! Keys, buttons and sticks in the game's own terms, whichever library reported them.

#![cfg_attr(not(feature = "gamepad"), allow(dead_code))]

use winit::keyboard::KeyCode;

/// A button of a gamepad.
#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Button {
    South,
    East,
    North,
    West,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    LeftThumb,
    RightThumb,
    DPadUp,
    DPadDown,
    DPadLeft,
    DPadRight,
}

/// An axis of the left stick.
#[derive(Clone, Copy)]
pub(crate) enum Stick {
    X,
    Y,
}

/// A step in a menu.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Nav {
    Up,
    Down,
    Left,
    Right,
    Accept,
    Back,
}

/// Anything that is either down or up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Switch {
    Key(KeyCode),
    Button(Button),
}

impl Switch {
    /// What the options and `define.action` call a key. `None` for one that cannot be rebound, and for a button.
    pub(crate) fn name(self) -> Option<String> {
        let name = match self {
            Self::Button(_) => return None,
            Self::Key(KeyCode::ShiftLeft | KeyCode::ShiftRight) => "Shift",
            Self::Key(KeyCode::ControlLeft | KeyCode::ControlRight) => "Ctrl",
            Self::Key(KeyCode::AltLeft | KeyCode::AltRight) => "Alt",
            Self::Key(KeyCode::Tab) => "Tab",
            Self::Key(code) => {
                let name = format!("{code:?}");
                let is_function = name.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok());
                let is_fixed = is_function || name.starts_with("Arrow") || name.ends_with("Enter") || name == "Escape";
                return (!is_fixed).then(|| name.trim_start_matches("Key").trim_start_matches("Digit").to_owned());
            }
        };
        Some(name.to_owned())
    }

    pub(crate) fn nav(self) -> Option<Nav> {
        use KeyCode::*;
        Some(match self {
            Self::Key(ArrowUp | KeyW) | Self::Button(Button::DPadUp) => Nav::Up,
            Self::Key(ArrowDown | KeyS) | Self::Button(Button::DPadDown) => Nav::Down,
            Self::Key(ArrowLeft | KeyA) | Self::Button(Button::DPadLeft) => Nav::Left,
            Self::Key(ArrowRight | KeyD) | Self::Button(Button::DPadRight) => Nav::Right,
            Self::Key(Enter | NumpadEnter | Space) | Self::Button(Button::South) => Nav::Accept,
            Self::Key(Escape) | Self::Button(Button::East | Button::Start) => Nav::Back,
            _ => return None,
        })
    }
}

/// What a keyboard or a gamepad reports.
#[derive(Clone, Copy)]
pub(crate) enum Signal {
    Switch(Switch, bool),
    Stick(Stick, f32),
    Trigger(Button, f32),
    /// The key that is about to be reported types this.
    Labelled(KeyCode, char),
    /// The window has lost the keyboard.
    Unfocused,
    Plugged,
    Unplugged,
}

impl Signal {
    pub(crate) fn pressed(self) -> Option<Switch> {
        if let Self::Switch(switch, true) = self { Some(switch) } else { None }
    }
}

/// What has reported a signal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    Keyboard,
    /// By a number that stays with it while the game runs.
    Pad(usize),
}
