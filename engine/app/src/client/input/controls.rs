//! Turns keys and gamepad events into a bike's input. A press shorter than a frame still counts.

use std::collections::HashSet;

use pitlane_sim::{Axis, Catalog, Input};
use winit::keyboard::KeyCode;

use super::keymap::{Device, Keymap};
use super::signal::{Button, Nav, Signal, Stick, Switch};
use crate::client::hud::Clicks;
use crate::client::preferences::{DEAD_ZONE, Preferences};

/// How far a stick goes to count as a step in a menu.
const FLICK: f32 = 0.65;

fn beyond(dead_zone: f32, value: f32) -> f32 {
    value.signum() * (value.abs() - dead_zone).max(0.0) / (1.0 - dead_zone)
}

/// What one person is holding down.
#[derive(Default)]
pub(crate) struct Controls {
    held: HashSet<Switch>,
    /// Went down since the last tick.
    pressed: HashSet<Switch>,
    stick: [f32; 2],
    triggers: [f32; 2],
    clicks: Clicks,
    /// Whether the last press was on a gamepad.
    pub(crate) is_on_pad: bool,
}

impl Controls {
    /// Returns what it would mean in a menu.
    pub(crate) fn feed(&mut self, signal: Signal) -> Option<Nav> {
        match signal {
            Signal::Switch(switch, true) if self.held.insert(switch) => {
                self.pressed.insert(switch);
                self.is_on_pad = matches!(switch, Switch::Button(_));
                return switch.nav();
            }
            Signal::Switch(switch, false) => _ = self.held.remove(&switch),
            Signal::Stick(Stick::X, value) => return self.move_stick(0, value, [Nav::Left, Nav::Right]),
            Signal::Stick(Stick::Y, value) => return self.move_stick(1, value, [Nav::Down, Nav::Up]),
            Signal::Trigger(Button::LeftTrigger, value) => self.triggers[0] = value,
            Signal::Trigger(Button::RightTrigger, value) => self.triggers[1] = value,
            Signal::Unfocused => self.held.retain(|switch| matches!(switch, Switch::Button(_))),
            Signal::Unplugged => {
                self.held.retain(|switch| matches!(switch, Switch::Key(_)));
                (self.stick, self.triggers) = Default::default();
            }
            _ => {}
        }
        None
    }

    fn move_stick(&mut self, axis: usize, value: f32, steps: [Nav; 2]) -> Option<Nav> {
        let before = std::mem::replace(&mut self.stick[axis], value);
        (value.abs() > FLICK && before * value.signum() <= FLICK).then(|| steps[usize::from(value > 0.0)])
    }

    /// A mod's action that has the same key comes first.
    pub(crate) fn looks_behind(&self, catalog: &Catalog, keys: &Keymap) -> bool {
        let is_taken = |switch: Switch| catalog.actions.iter().any(|action| keys.is_for(switch, action.id()));
        self.held.iter().any(|switch| keys.is_for(*switch, "behind") && !is_taken(*switch))
    }

    /// It names buttons to somebody who last pressed one.
    pub(crate) fn keymap(&self, device: Device, catalog: &Catalog, preferences: &Preferences) -> Keymap {
        let mut keys = Keymap::new(device, catalog, preferences);
        keys.is_on_pad |= self.is_on_pad && device == Device::All;
        keys
    }

    pub(crate) fn is_held(&self, switch: Switch) -> bool {
        self.held.contains(&switch)
    }

    /// The left stick, and the right trigger less the left.
    pub(crate) fn analog(&self) -> [f32; 3] {
        [beyond(DEAD_ZONE, self.stick[0]), beyond(DEAD_ZONE, self.stick[1]), self.triggers[1] - self.triggers[0]]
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
    pub(crate) fn take(&mut self, catalog: &Catalog, keys: &Keymap) -> Input {
        use KeyCode::*;
        let (pressed, clicks) = (std::mem::take(&mut self.pressed), std::mem::take(&mut self.clicks));
        let down = || self.held.union(&pressed);
        let is_bound = |switch: &Switch, id: &str| keys.is_for(*switch, id);
        let level = |id, arrow| f32::from(down().any(|switch| *switch == Switch::Key(arrow) || is_bound(switch, id)));
        let on_keys = |id, arrow| {
            let keys = down().filter(|switch| matches!(switch, Switch::Key(_)));
            f32::from(keys.into_iter().any(|switch| *switch == Switch::Key(arrow) || is_bound(switch, id)))
        };
        // A trigger counts by how far it is pulled.
        let pedal = |id, arrow| match keys.button(id) {
            Some(Button::LeftTrigger) => on_keys(id, arrow).max(self.triggers[0]),
            Some(Button::RightTrigger) => on_keys(id, arrow).max(self.triggers[1]),
            _ => level(id, arrow),
        };
        let tapped = |id: &str| pressed.iter().any(|switch| is_bound(switch, id));
        let held = catalog.actions.iter().filter(|action| down().any(|switch| is_bound(switch, action.id())));
        let [across, up] = self.stick.map(|value| beyond(keys.dead_zone, value));
        Input {
            throttle: Axis::new(pedal("throttle", ArrowUp)),
            brake: Axis::new(pedal("brake", ArrowDown)),
            steer: Axis::new(level("right", ArrowRight) - level("left", ArrowLeft) + across),
            pitch: Axis::new(on_keys("brake", ArrowDown) - up),
            fire: tapped("fire"),
            interact: tapped("interact"),
            rescue: tapped("rescue"),
            claim: None,
            select: ["slot1", "slot2", "slot3", "slot4"].into_iter().position(tapped).or(clicks.select),
            actions: held.fold(0, |bits, action| bits | 1 << action.index()),
            command: clicks.command,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::launch::{Launch, load};

    fn take(controls: &mut Controls) -> Input {
        let scripts = load(&Launch::stock().selection).ok().unwrap();
        let catalog = scripts.catalog().unwrap();
        controls.take(catalog, &Keymap::new(Device::All, catalog, &Preferences::default()))
    }

    fn after(switch: Switch) -> Input {
        let mut controls = Controls::default();
        controls.feed(Signal::Switch(switch, true));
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
        controls.feed(Signal::Switch(Switch::Key(KeyCode::Space), true));
        controls.feed(Signal::Switch(Switch::Key(KeyCode::Space), false));
        assert_eq!([take(&mut controls).fire, take(&mut controls).fire], [true, false]);
        controls.feed(Signal::Switch(Switch::Key(KeyCode::Space), true));
        assert!(take(&mut controls).fire);
        controls.feed(Signal::Switch(Switch::Key(KeyCode::Space), true));
        assert!(!take(&mut controls).fire);
    }

    #[test]
    fn a_gamepad_drives_with_stick_and_triggers_and_fires_with_south() {
        let mut controls = Controls::default();
        controls.feed(Signal::Stick(Stick::X, 0.05));
        assert_eq!(take(&mut controls).steer.get(), 0.0);
        controls.feed(Signal::Stick(Stick::X, -1.0));
        controls.feed(Signal::Trigger(Button::RightTrigger, 0.75));
        controls.feed(Signal::Trigger(Button::LeftTrigger, 0.25));
        let input = take(&mut controls);
        assert_eq!([input.steer, input.throttle, input.brake].map(Axis::get), [-1.0, 0.75, 0.25]);
        assert!(after(Switch::Button(Button::South)).fire);
    }

    #[test]
    fn unplugging_a_gamepad_lets_go_of_it_and_not_of_the_keys() {
        let mut controls = Controls::default();
        controls.feed(Signal::Trigger(Button::RightTrigger, 1.0));
        controls.feed(Signal::Switch(Switch::Key(KeyCode::KeyD), true));
        controls.feed(Signal::Unplugged);
        assert_eq!(take(&mut controls), Input { steer: Axis::new(1.0), ..Input::default() });
    }

    #[test]
    fn a_stick_steps_through_a_menu_once_for_each_flick() {
        let mut controls = Controls::default();
        let steps = [-0.3, -0.9, -1.0, 0.0, -0.9, 0.9].map(|value| controls.feed(Signal::Stick(Stick::Y, value)));
        assert_eq!(steps, [None, Some(Nav::Down), None, None, Some(Nav::Down), Some(Nav::Up)]);
    }

    #[test]
    fn a_gamepads_buttons_and_dead_zone_can_be_changed_and_a_key_goes_by_what_it_types() {
        let scripts = load(&Launch::stock().selection).ok().unwrap();
        let (catalog, mut preferences, mut controls) =
            (scripts.catalog().unwrap(), Preferences::default(), Controls::default());
        preferences.rebind_button(catalog, "throttle", Button::South);
        preferences.dead_zone = 0.4;
        [("W", 'z'), ("1", '&'), ("Space", ' ')].iter().for_each(|(key, typed)| _ = preferences.learn(key, *typed));
        let keys = Keymap::new(Device::All, catalog, &preferences);
        assert_eq!(["throttle", "slot1", "fire"].map(|id| keys.label(id)), ["Z", "1", "Space"]);
        controls.feed(Signal::Stick(Stick::X, 0.35));
        controls.feed(Signal::Switch(Switch::Button(Button::South), true));
        assert_eq!(controls.take(catalog, &keys), Input { throttle: Axis::new(1.0), ..Input::default() });
        controls.feed(Signal::Switch(Switch::Button(Button::RightTrigger), true));
        assert!(controls.take(catalog, &keys).fire);
    }

    #[test]
    fn rebinding_to_a_taken_key_swaps_the_two() {
        let scripts = load(&Launch::stock().selection).ok().unwrap();
        let (catalog, mut preferences, mut controls) =
            (scripts.catalog().unwrap(), Preferences::default(), Controls::default());
        preferences.rebind(catalog, "fire", "Q");
        let keys = Keymap::new(Device::All, catalog, &preferences);
        controls.feed(Signal::Switch(Switch::Key(KeyCode::Space), true));
        assert!(controls.looks_behind(catalog, &keys) && !controls.take(catalog, &keys).fire);
        controls.feed(Signal::Switch(Switch::Key(KeyCode::KeyQ), true));
        assert!(controls.take(catalog, &keys).fire);
    }
}
