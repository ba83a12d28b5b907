//! Gamepads, which may be plugged in at any time. Without the feature `gamepad` there never is one.

pub(crate) use self::backend::Gamepads;

#[cfg(not(feature = "gamepad"))]
mod backend {
    use crate::client::input::signal::{Signal, Source};

    pub(crate) struct Gamepads;

    impl Gamepads {
        pub(crate) fn open() -> Self {
            Self
        }

        pub(crate) fn signals(&mut self) -> impl Iterator<Item = (Source, Signal)> {
            std::iter::empty()
        }
    }
}

#[cfg(feature = "gamepad")]
mod backend {
    use gilrs::{Axis, EventType, Gilrs};

    use crate::client::input::signal::{Button, Signal, Source, Stick, Switch};

    pub(crate) struct Gamepads(Option<Gilrs>);

    impl Gamepads {
        pub(crate) fn open() -> Self {
            Self(Gilrs::new().ok())
        }

        /// Those since the last call.
        pub(crate) fn signals(&mut self) -> impl Iterator<Item = (Source, Signal)> {
            std::iter::from_fn(|| self.0.as_mut()?.next_event())
                .filter_map(|event| Some((Source::Pad(event.id.into()), signal(event.event)?)))
        }
    }

    fn signal(event: EventType) -> Option<Signal> {
        Some(match event {
            EventType::ButtonPressed(pressed, _) => Signal::Switch(Switch::Button(button(pressed)?), true),
            EventType::ButtonReleased(released, _) => Signal::Switch(Switch::Button(button(released)?), false),
            EventType::ButtonChanged(changed, value, _) => Signal::Trigger(button(changed)?, value),
            EventType::AxisChanged(Axis::LeftStickX, value, _) => Signal::Stick(Stick::X, value),
            EventType::AxisChanged(Axis::LeftStickY, value, _) => Signal::Stick(Stick::Y, value),
            EventType::Connected => Signal::Plugged,
            EventType::Disconnected => Signal::Unplugged,
            _ => return None,
        })
    }

    fn button(button: gilrs::Button) -> Option<Button> {
        Some(match button {
            gilrs::Button::South => Button::South,
            gilrs::Button::East => Button::East,
            gilrs::Button::North => Button::North,
            gilrs::Button::West => Button::West,
            gilrs::Button::LeftTrigger => Button::LeftBumper,
            gilrs::Button::RightTrigger => Button::RightBumper,
            gilrs::Button::LeftTrigger2 => Button::LeftTrigger,
            gilrs::Button::RightTrigger2 => Button::RightTrigger,
            gilrs::Button::Select => Button::Select,
            gilrs::Button::Start => Button::Start,
            gilrs::Button::LeftThumb => Button::LeftThumb,
            gilrs::Button::RightThumb => Button::RightThumb,
            gilrs::Button::DPadUp => Button::DPadUp,
            gilrs::Button::DPadDown => Button::DPadDown,
            gilrs::Button::DPadLeft => Button::DPadLeft,
            gilrs::Button::DPadRight => Button::DPadRight,
            _ => return None,
        })
    }

    #[test]
    fn plugging_and_unplugging_are_reported() {
        assert!(matches!(signal(EventType::Disconnected), Some(Signal::Unplugged)));
        assert!(matches!(signal(EventType::Connected), Some(Signal::Plugged)));
    }
}
