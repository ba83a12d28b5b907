//! Keys and gamepads, from what the device reports to a bike's input.

mod buttons;
mod controls;
mod gamepad;
mod help;
mod keymap;
mod signal;

pub(crate) use self::help::helped;
pub(crate) use controls::Controls;
pub(crate) use gamepad::Gamepads;
pub(crate) use keymap::{Device, Keymap, RIGHT_HALF};
pub(crate) use signal::{Button, Nav, Signal, Source, Switch};
