//! Works the mods' buttons with keys or a gamepad, in a freeze, when those have no bike to drive.

use pitlane_script::Widget;
use pitlane_sim::Command;

use crate::client::input::Nav;

/// It starts above the first button, so that nobody presses one by opening the throttle.
#[derive(Default)]
pub(crate) struct Cursor {
    /// The button that it is on, counting buttons alone.
    pub(super) at: Option<usize>,
    /// The steps since the last frame.
    steps: Vec<Nav>,
}

impl Cursor {
    pub(crate) fn step(&mut self, nav: Nav) {
        self.steps.push(nav);
    }

    /// Takes the steps over what has been drawn, and returns the command of a button that they have pressed.
    pub(super) fn advance(&mut self, drawn: &[Widget], is_frozen: bool) -> Option<Command> {
        let command =
            |widget: &Widget| if let Widget::Button { command, .. } = widget { Some(command.clone()) } else { None };
        let buttons: Vec<Option<Command>> = drawn.iter().filter_map(command).collect();
        let Some(last) = buttons.len().checked_sub(1).filter(|_| is_frozen) else {
            *self = Self::default();
            return None;
        };
        let mut pressed = None;
        for nav in self.steps.drain(..) {
            match nav {
                Nav::Down => self.at = Some(self.at.map_or(0, |at| (at + 1).min(last))),
                Nav::Up => self.at = self.at.and_then(|at| at.checked_sub(1)),
                Nav::Accept => pressed = pressed.or(self.at.and_then(|at| buttons.get(at)?.clone())),
                Nav::Left | Nav::Right | Nav::Back => {}
            }
        }
        pressed
    }
}
