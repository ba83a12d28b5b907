//! Turns keys and gamepad events into a bike's input. A press shorter than a frame still counts.

use std::collections::HashSet;

use gilrs::{Axis as Stick, Button};
use pitlane_sim::{Axis, Catalog, Input};
use winit::keyboard::KeyCode;

use crate::hud::Clicks;
use crate::preferences::Preferences;

const DEAD_ZONE: f32 = 0.12;
const DRIVING_KEYS: [&str; 9] = ["W", "A", "S", "D", "E", "1", "2", "3", "4"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Switch {
    Key(KeyCode),
    Button(Button),
}

impl Switch {
    /// The name that `define.action` uses for it, unless the game has its own use for it.
    pub(crate) fn name(self) -> Option<String> {
        let name = match self {
            Self::Button(Button::East) => "east",
            Self::Button(Button::West) => "west",
            Self::Button(Button::North) => "north",
            Self::Button(Button::LeftTrigger) => "left_bumper",
            Self::Button(Button::RightTrigger) => "right_bumper",
            Self::Button(_) => return None,
            Self::Key(KeyCode::ShiftLeft | KeyCode::ShiftRight) => "Shift",
            Self::Key(KeyCode::ControlLeft | KeyCode::ControlRight) => "Ctrl",
            Self::Key(KeyCode::AltLeft | KeyCode::AltRight) => "Alt",
            Self::Key(KeyCode::Tab) => "Tab",
            Self::Key(code) => {
                let name = format!("{code:?}");
                let name = name.strip_prefix("Key").or(name.strip_prefix("Digit"))?;
                return (!DRIVING_KEYS.contains(&name)).then(|| name.to_owned());
            }
        };
        Some(name.to_owned())
    }
}

#[derive(Default)]
pub(crate) struct Controls {
    held: HashSet<Switch>,
    /// Went down since the last tick.
    pressed: HashSet<Switch>,
    stick: [f32; 2],
    triggers: [f32; 2],
    clicks: Clicks,
}

impl Controls {
    pub(crate) fn set(&mut self, switch: Switch, down: bool) {
        if !down {
            self.held.remove(&switch);
        } else if self.held.insert(switch) {
            self.pressed.insert(switch);
        }
    }

    pub(crate) fn move_stick(&mut self, axis: Stick, value: f32) {
        let value = value.signum() * (value.abs() - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE);
        match axis {
            Stick::LeftStickX => self.stick[0] = value,
            Stick::LeftStickY => self.stick[1] = value,
            _ => {}
        }
    }

    pub(crate) fn pull_trigger(&mut self, button: Button, value: f32) {
        match button {
            Button::LeftTrigger2 => self.triggers[0] = value,
            Button::RightTrigger2 => self.triggers[1] = value,
            _ => {}
        }
    }

    pub(crate) fn click(&mut self, clicks: Clicks) {
        self.clicks = Clicks {
            select: clicks.select.or(self.clicks.select),
            command: clicks.command.or(self.clicks.command.take()),
        };
    }

    /// Forgets the presses that a menu has had.
    pub(crate) fn forget_presses(&mut self) {
        (self.pressed, self.clicks) = Default::default();
    }

    /// The input for one tick.
    pub(crate) fn take(&mut self, catalog: &Catalog, preferences: &Preferences) -> Input {
        use KeyCode::*;
        let (pressed, clicks) = (std::mem::take(&mut self.pressed), std::mem::take(&mut self.clicks));
        let down = || self.held.union(&pressed);
        let level = |keys: [KeyCode; 2]| f32::from(down().any(|switch| keys.map(Switch::Key).contains(switch)));
        let tapped = |key, button| pressed.contains(&Switch::Key(key)) || pressed.contains(&Switch::Button(button));
        let slots = [
            (Digit1, Button::DPadUp),
            (Digit2, Button::DPadRight),
            (Digit3, Button::DPadDown),
            (Digit4, Button::DPadLeft),
        ];

        let names: Vec<String> = down().filter_map(|switch| switch.name()).collect();
        let is_down = |name: Option<&str>| names.iter().any(|down| Some(&**down) == name);
        let held = catalog
            .actions
            .iter()
            .filter(|action| is_down(preferences.key_of(action)) || is_down(action.button.as_deref()));
        let (throttle, brake) = (level([KeyW, ArrowUp]), level([KeyS, ArrowDown]));
        Input {
            throttle: Axis::new(throttle.max(self.triggers[1])),
            brake: Axis::new(brake.max(self.triggers[0])),
            steer: Axis::new(level([KeyD, ArrowRight]) - level([KeyA, ArrowLeft]) + self.stick[0]),
            pitch: Axis::new(brake - self.stick[1]),
            fire: tapped(Space, Button::South),
            interact: tapped(KeyE, Button::LeftThumb),
            rescue: tapped(Backspace, Button::Select),
            select: slots.iter().position(|(key, button)| tapped(*key, *button)).or(clicks.select),
            actions: held.fold(0, |bits, action| bits | 1 << action.index()),
            command: clicks.command,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::launch::{Launch, load};

    fn take(controls: &mut Controls) -> Input {
        let scripts = load(&Launch::new(None, &Default::default()).selection).ok().unwrap();
        controls.take(scripts.catalog().unwrap(), &Preferences::default())
    }

    fn after(switch: Switch) -> Input {
        let mut controls = Controls::default();
        controls.set(switch, true);
        take(&mut controls)
    }

    #[test]
    fn each_key_does_what_the_manual_says() {
        use KeyCode::*;
        let key = |code| after(Switch::Key(code));
        for [up, down, left, right] in [[KeyW, KeyS, KeyA, KeyD], [ArrowUp, ArrowDown, ArrowLeft, ArrowRight]] {
            assert_eq!(
                [key(up).throttle, key(down).brake, key(left).steer, key(right).steer].map(Axis::get),
                [1.0, 1.0, -1.0, 1.0]
            );
        }
        assert!(key(Space).fire && key(KeyE).interact && key(Backspace).rescue);
        assert_eq!([Digit1, Digit2, Digit3, Digit4].map(|code| key(code).select), [0, 1, 2, 3].map(Some));
    }

    #[test]
    fn a_tap_between_ticks_fires_once_and_a_held_key_does_not_repeat() {
        let mut controls = Controls::default();
        controls.set(Switch::Key(KeyCode::Space), true);
        controls.set(Switch::Key(KeyCode::Space), false);
        assert_eq!([take(&mut controls).fire, take(&mut controls).fire], [true, false]);
        controls.set(Switch::Key(KeyCode::Space), true);
        assert!(take(&mut controls).fire);
        controls.set(Switch::Key(KeyCode::Space), true);
        assert!(!take(&mut controls).fire);
    }

    #[test]
    fn a_gamepad_drives_with_stick_and_triggers_and_fires_with_south() {
        let mut controls = Controls::default();
        controls.move_stick(Stick::LeftStickX, 0.05);
        assert_eq!(take(&mut controls).steer.get(), 0.0);
        controls.move_stick(Stick::LeftStickX, -1.0);
        controls.pull_trigger(Button::RightTrigger2, 0.75);
        controls.pull_trigger(Button::LeftTrigger2, 0.25);
        let input = take(&mut controls);
        assert_eq!([input.steer, input.throttle, input.brake].map(Axis::get), [-1.0, 0.75, 0.25]);
        assert!(after(Switch::Button(Button::South)).fire);
    }
}
