//! Keys and gamepads, from what the device reports to a bike's input.

mod controls;
mod gamepad;
mod signal;

pub(crate) use controls::Controls;
pub(crate) use gamepad::Gamepads;
pub(crate) use signal::{Button, Nav, Signal, Switch};
