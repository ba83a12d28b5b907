//! The inputs of a tick, and runs of those packed small: each tick is stored as how it differs from the one before.

use pitlane_sim::{Axis, Command, Input, MAX_BIKES, SLOTS};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{MAX_TICKS, PAGE};

/// An axis travels as one byte, in steps of this.
const STEP: f64 = 0.008;
/// In bytes, for an action's id and its value together.
const MAX_COMMAND: usize = 256;

/// An `Input` as it travels. Whatever its bits are, it is one that a player could make.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Steering {
    /// Throttle, brake, steer and pitch.
    axes: [i8; 4],
    actions: u64,
    presses: Option<Box<Presses>>,
}

/// What lasts for only one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Presses {
    fire: bool,
    interact: bool,
    rescue: bool,
    claim: Option<u32>,
    select: Option<u8>,
    command: Option<Command>,
}

impl Presses {
    fn checked(mut self) -> Option<Box<Self>> {
        self.select.take_if(|slot| usize::from(*slot) >= SLOTS);
        self.command.take_if(|it| it.action.len() + it.value.as_ref().map_or(0, String::len) > MAX_COMMAND);
        (self != Self::default()).then(|| Box::new(self))
    }
}

impl Steering {
    pub(crate) fn of(input: Input) -> Self {
        let Input { throttle, brake, steer, pitch, fire, interact, rescue, claim, select, actions, command } = input;
        let presses =
            Presses { fire, interact, rescue, claim, select: select.and_then(|it| it.try_into().ok()), command };
        let axes = [throttle, brake, steer, pitch].map(|axis| (axis.get() / STEP).round() as i8);
        Self { axes, actions, presses: presses.checked() }
    }

    pub(crate) fn input(&self) -> Input {
        let [throttle, brake, steer, pitch] = self.axes;
        let [throttle, brake, steer, pitch] =
            [throttle.max(0), brake.max(0), steer, pitch].map(|steps| Axis::new(f64::from(steps) * STEP));
        let Presses { fire, interact, rescue, claim, select, command } =
            self.presses.as_deref().cloned().unwrap_or_default();
        let (select, actions) = (select.map(usize::from), self.actions);
        Input { throttle, brake, steer, pitch, fire, interact, rescue, claim, select, actions, command }
    }

    /// What goes on into the next tick if the rider moves no finger.
    pub(crate) fn held(&self) -> Self {
        Self { presses: None, ..*self }
    }

    /// Takes over the presses of an input that came too late, unless it has its own.
    pub(crate) fn make_up_for(&mut self, late: Self) {
        self.presses = self.presses.take().or(late.presses);
    }

    pub(crate) fn has_presses(&self) -> bool {
        self.presses.is_some()
    }

    /// Drops a command unless it `may_have` one.
    pub(crate) fn ration_command(&mut self, may_have: impl FnOnce() -> bool) {
        self.presses.as_mut().and_then(|presses| presses.command.take_if(|_| !may_have()));
    }

    fn pack(&self, before: &Self, out: &mut Vec<u8>) {
        let mask = out.len();
        out.push(0);
        for (axis, value) in self.axes.iter().enumerate().filter(|(axis, value)| before.axes[*axis] != **value) {
            out[mask] |= 1 << axis;
            out.push(*value as u8);
        }
        out[mask] |= put(out, (self.actions != before.actions).then_some(self.actions)) << 4;
        out[mask] |= put(out, self.presses.as_ref()) << 5;
    }

    fn unpack(before: &Self, bytes: &mut &[u8]) -> Option<Self> {
        let (mask, mut steering) = (take::<u8>(bytes)?, before.held());
        for (axis, value) in steering.axes.iter_mut().enumerate() {
            *value = take_if(bytes, mask, axis)?.unwrap_or(*value);
        }
        steering.actions = take_if(bytes, mask, 4)?.unwrap_or(before.actions);
        steering.presses = take_if(bytes, mask, 5)?.and_then(Presses::checked);
        Some(steering)
    }
}

/// One tick of the tape.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    /// How many of the tape's changes come before it.
    pub(crate) changes: u32,
    /// By the index of their bike, in order. Every other bike drives itself.
    pub(crate) riders: Vec<(u8, Steering)>,
    /// Of the state after it, once a second.
    pub(crate) hash: Option<u64>,
}

impl Frame {
    /// By bike.
    pub(crate) fn inputs(&self) -> Vec<Option<Input>> {
        let mut inputs = vec![None; self.riders.last().map_or(0, |(bike, _)| usize::from(*bike) + 1)];
        self.riders.iter().for_each(|(bike, steering)| inputs[usize::from(*bike)] = Some(steering.input()));
        inputs
    }

    pub(crate) fn of_rider(&self, bike: u8) -> Option<&Steering> {
        self.riders.iter().find(|(rider, _)| *rider == bike).map(|(_, steering)| steering)
    }

    /// A bit for each bike that has input.
    fn roster(&self) -> u64 {
        self.riders.iter().fold(0, |bits, (bike, _)| bits | 1 << bike)
    }

    fn pack(&self, before: &Self, out: &mut Vec<u8>) {
        let mask = out.len();
        out.push(0);
        out[mask] |= put(out, (self.changes != before.changes).then_some(self.changes));
        out[mask] |= put(out, (self.roster() != before.roster()).then_some(self.roster())) << 1;
        out[mask] |= put(out, self.hash.map(u64::to_le_bytes)) << 2;
        for (bike, steering) in &self.riders {
            steering.pack(before.of_rider(*bike).unwrap_or(&Steering::default()), out);
        }
    }

    fn unpack(before: &Self, bytes: &mut &[u8]) -> Option<Self> {
        let mask = take(bytes)?;
        let changes = take_if(bytes, mask, 0)?.unwrap_or(before.changes);
        let roster = take_if(bytes, mask, 1)?.unwrap_or(before.roster());
        let hash = take_if(bytes, mask, 2)?.map(u64::from_le_bytes);
        let bikes = (0..MAX_BIKES as u8).filter(|bike| roster >> bike & 1 == 1).take(pitlane_sim::MAX_SEATS);
        let rider =
            |bike| Some((bike, Steering::unpack(before.of_rider(bike).unwrap_or(&Steering::default()), bytes)?));
        Some(Self { changes, riders: bikes.map(rider).collect::<Option<_>>()?, hash })
    }
}

/// The frames of some ticks in a row.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Page {
    first: u64,
    bytes: Vec<u8>,
}

impl Page {
    /// Of the frames from tick `first` on, as many as fit in `room` bytes, and how many those are.
    pub(crate) fn of<'a>(first: u64, frames: impl IntoIterator<Item = &'a Frame>, room: usize) -> (Self, usize) {
        let (mut bytes, mut count, mut before) = (Vec::new(), 0, None);
        for frame in frames {
            let size = bytes.len();
            frame.pack(before.replace(frame).unwrap_or(&Frame::default()), &mut bytes);
            if bytes.len() > room {
                bytes.truncate(size);
                break;
            }
            count += 1;
        }
        (Self { first, bytes }, count)
    }

    /// Each with its tick. `None` when they are not frames.
    pub(crate) fn frames(&self) -> Option<Vec<(u64, Frame)>> {
        let (mut frames, mut bytes) = (Vec::<(u64, Frame)>::new(), &self.bytes[..]);
        while !bytes.is_empty() {
            if frames.len() as u64 == PAGE || self.first > MAX_TICKS {
                return None;
            }
            let frame = Frame::unpack(frames.last().map_or(&Frame::default(), |(_, frame)| frame), &mut bytes)?;
            frames.push((self.first + frames.len() as u64, frame));
        }
        Some(frames)
    }
}

/// Writes a value if there is one, and returns the bit that says so.
fn put(out: &mut Vec<u8>, value: Option<impl Serialize>) -> u8 {
    value.map(|value| out.extend(super::encode(&value))).is_some().into()
}

fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}

/// Reads a value if its bit is set. The outer `None` is a failure.
fn take_if<T: DeserializeOwned>(bytes: &mut &[u8], mask: u8, bit: usize) -> Option<Option<T>> {
    if mask >> bit & 1 == 1 { take(bytes).map(Some) } else { Some(None) }
}
