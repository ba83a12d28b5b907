//! How a replay stores one bike's input.

use pitlane_sim::{Axis, Command, Input};
use serde::{Deserialize, Serialize};

/// One bike's input over some ticks.
#[derive(Serialize, Deserialize)]
pub(super) struct Stretch {
    /// Throttle, brake, steer and pitch: how each changes from tick to tick, in thousandths and from 0, without trailing zeros.
    /// A stick moves in every tick, and only a little, so this packs far better than its values.
    axes: [Vec<i16>; 4],
    /// Each for some ticks. `None` is the autopilot.
    buttons: Vec<(u8, Option<Buttons>)>,
}

/// Version 1's form: one input for some ticks, with the axes in thousandths, or none for the autopilot.
#[derive(Serialize, Deserialize)]
pub(super) struct Held(u8, Option<[i16; 4]>, Buttons);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Buttons {
    #[serde(skip_serializing_if = "is_default")]
    fire: bool,
    #[serde(skip_serializing_if = "is_default")]
    interact: bool,
    #[serde(skip_serializing_if = "is_default")]
    rescue: bool,
    #[serde(skip_serializing_if = "is_default")]
    claim: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    select: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    actions: u64,
    #[serde(skip_serializing_if = "is_default")]
    command: Option<Command>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn take_apart(input: &Input) -> ([i16; 4], Buttons) {
    let Input { throttle, brake, steer, pitch, fire, interact, rescue, claim, select, actions, command } =
        input.clone();
    let axes = [throttle, brake, steer, pitch].map(|axis| (axis.get() * 1000.0).round() as i16);
    let select = select.and_then(|slot| slot.try_into().ok());
    (axes, Buttons { fire, interact, rescue, claim, select, actions, command })
}

fn put_together(axes: [i16; 4], buttons: &Buttons) -> Input {
    let [throttle, brake, steer, pitch] = axes.map(|axis| Axis::new(f64::from(axis) / 1000.0));
    let Buttons { fire, interact, rescue, claim, select, actions, command } = buttons.clone();
    Input {
        throttle,
        brake,
        steer,
        pitch,
        fire,
        interact,
        rescue,
        claim,
        select: select.map(usize::from),
        actions,
        command,
    }
}

impl Stretch {
    /// Of up to 255 ticks.
    pub(super) fn of(inputs: &[&Option<Input>]) -> Self {
        let (values, buttons): (Vec<_>, Vec<_>) =
            inputs.iter().map(|input| input.as_ref().map(take_apart).unzip()).unzip();
        let axes = [0, 1, 2, 3].map(|axis| {
            let (values, mut last) = (values.iter().map(|values| values.unwrap_or_default()[axis]), 0);
            let mut changes: Vec<i16> = values.map(|value| value - std::mem::replace(&mut last, value)).collect();
            changes.truncate(changes.iter().rposition(|change| *change != 0).map_or(0, |last| last + 1));
            changes
        });
        Self { axes, buttons: buttons.chunk_by(|a, b| a == b).map(|run| (run.len() as u8, run[0].clone())).collect() }
    }

    /// One for each tick.
    pub(super) fn inputs(&self) -> impl Iterator<Item = Option<Input>> {
        let buttons = self.buttons.iter().flat_map(|(ticks, buttons)| std::iter::repeat_n(buttons, (*ticks).into()));
        buttons.enumerate().scan([0i16; 4], |values, (tick, buttons)| {
            for (value, changes) in values.iter_mut().zip(&self.axes) {
                *value = value.saturating_add(changes.get(tick).copied().unwrap_or(0));
            }
            Some(buttons.as_ref().map(|buttons| put_together(*values, buttons)))
        })
    }
}

impl Held {
    /// One for each tick.
    pub(super) fn inputs(&self) -> impl Iterator<Item = Option<Input>> {
        std::iter::repeat_n(self.1.map(|axes| put_together(axes, &self.2)), self.0.into())
    }
}
