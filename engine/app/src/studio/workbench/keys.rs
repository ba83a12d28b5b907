//! Where a key or a button goes: to the bike, a menu, the rewind or the tools; and what their choices do.

use pitlane_render::View;
use winit::keyboard::KeyCode;

use super::{Exit, Workbench};
use crate::client::input::{Signal, Switch};
use crate::client::menu::Choice;
use crate::studio::review::{Ask, Review};

impl Workbench {
    pub(crate) fn signal(&mut self, signal: Signal) {
        let pressed = if let Signal::Switch(switch, true) = signal { Some(switch) } else { None };
        let nav = if self.is_typing && pressed.is_some() { None } else { self.play.seat.controls.feed(signal) };
        if pressed.is_some_and(|switch| self.play.rebind(switch)) {
            return;
        }
        let mut choice = None;
        match pressed {
            Some(Switch::Key(key @ (KeyCode::F1 | KeyCode::F2 | KeyCode::F3 | KeyCode::F4))) => self.tools.press(key),
            _ if self.play.menu.is_some() => choice = nav.and_then(|nav| self.play.step_menu(nav)),
            _ if self.is_typing => {}
            Some(switch) if self.review.is_some() => Ask::of(switch).into_iter().for_each(|ask| self.ask(ask)),
            Some(Switch::Key(KeyCode::F6)) => self.choose(Choice::Rewind),
            Some(Switch::Key(KeyCode::F7)) => {
                self.choose(Choice::Rewind);
                self.ask(Ask::Loop);
            }
            Some(switch) => choice = self.play.press(switch),
            None => {}
        }
        choice.into_iter().for_each(|choice| self.choose(choice));
    }

    pub(super) fn ask(&mut self, ask: Ask) {
        let Some(review) = &mut self.review else { return };
        match ask {
            Ask::Leave if review.is_replay => self.play.pause(),
            Ask::Leave | Ask::TakeOver => self.end_review(ask == Ask::TakeOver),
            _ => review.act(ask, &mut self.play.race.session, &mut self.play.seat.spectator),
        }
    }

    /// Drives on from the moment in view, or else from where the race was left.
    fn end_review(&mut self, from_here: bool) {
        let (session, seat) = (&mut self.play.race.session, &mut self.play.seat);
        if self.review.take().is_none() {
            return;
        } else if !from_here {
            session.end_rehearsal();
            session.seek(u64::MAX);
        }
        session.take_over();
        self.play.laps.is_fair &= !from_here;
        (seat.spectator.rider, seat.spectator.free) = (seat.bike, None);
        seat.spectator.cut(&session.world(), View::Ahead);
        seat.controls.forget_presses();
    }

    pub(super) fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Rewind => _ = self.review.get_or_insert_with(|| Review::new(&mut self.play.race.session, false)),
            Choice::Title => self.end_review(false),
            Choice::Edit => self.exit = Some(Exit::Edit),
            Choice::Quit => self.exit = Some(Exit::Quit),
            Choice::Resume | Choice::Start | Choice::Preview => {}
        }
        if self.play.choose(choice) {
            self.review = None;
        }
    }
}
