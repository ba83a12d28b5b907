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

        pub(crate) fn rumble(&mut self, _: Option<usize>, _: f32) {}
    }
}

#[cfg(feature = "gamepad")]
mod backend {
    use std::collections::BTreeMap;

    use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Ticks};
    use gilrs::{Axis, EventType, Gilrs};

    use crate::client::input::signal::{Button, Signal, Source, Stick, Switch};

    pub(crate) struct Gamepads {
        gilrs: Option<Gilrs>,
        /// The one on which a button was last pressed.
        latest: Option<usize>,
        /// An effect stops when it is dropped.
        rumbling: BTreeMap<usize, Effect>,
    }

    impl Gamepads {
        pub(crate) fn open() -> Self {
            Self { gilrs: Gilrs::new().ok(), latest: None, rumbling: BTreeMap::new() }
        }

        /// Those since the last call.
        pub(crate) fn signals(&mut self) -> impl Iterator<Item = (Source, Signal)> {
            let Self { gilrs, latest, .. } = self;
            std::iter::from_fn(|| gilrs.as_mut()?.next_event()).filter_map(|event| {
                let signal = signal(event.event)?;
                *latest = signal.pressed().map(|_| event.id.into()).or(*latest);
                Some((Source::Pad(event.id.into()), signal))
            })
        }

        /// Shakes a gamepad for a moment, or the one that was last used. The strength is from 0 to 1.
        pub(crate) fn rumble(&mut self, pad: Option<usize>, strength: f32) {
            let Some((gilrs, pad)) = self.gilrs.as_mut().zip(pad.or(self.latest)) else { return };
            let able = gilrs.gamepads().find(|(id, it)| usize::from(*id) == pad && it.is_ff_supported());
            let Some(id) = able.map(|(id, _)| id) else { return };
            let kind = BaseEffectType::Strong { magnitude: (strength * f32::from(u16::MAX)) as u16 };
            let (mut builder, time) = (EffectBuilder::new(), Ticks::from_ms(100 + (strength * 200.0) as u32));
            builder.add_effect(BaseEffect { kind, ..Default::default() }).repeat(Repeat::For(time)).gamepads(&[id]);
            self.rumbling.extend(builder.finish(gilrs).ok().filter(|it| it.play().is_ok()).map(|it| (pad, it)));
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
