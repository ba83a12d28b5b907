//! Where a key or a button goes in an online game, and what the menus' choices do there.

use pitlane_net::Progress;
use winit::keyboard::KeyCode;

use super::Online;
use crate::client::input::{Button, Nav, Signal, Source, Switch};
use crate::client::menu::{Choice, Menu, Page, Wish};
use crate::client::play::Play;
use crate::online::orders::Order;
use crate::studio::review::{Ask, Review};

impl Online {
    pub(crate) fn signal(&mut self, source: Source, signal: Signal, play: &mut Play) {
        use KeyCode::*;
        let pressed = signal.pressed();
        let is_typed = self.is_typing && pressed.is_some() && source == Source::Keyboard;
        let nav = if is_typed { None } else { self.controls.feed(signal) };
        if let Some((menu, switch)) = self.menu.as_mut().filter(|menu| menu.rebinding.is_some()).zip(pressed) {
            return menu.rebind(switch, &play.race.session.world().catalog, &mut play.preferences);
        }
        match pressed {
            Some(Switch::Key(key @ (F1 | F2))) => self.tools.press(key),
            _ if is_typed => {}
            _ if self.waiting().is_some() => nav
                .filter(|nav| matches!(nav, Nav::Accept | Nav::Back))
                .into_iter()
                .for_each(|nav| self.answer(nav == Nav::Accept)),
            _ if self.menu.is_some() => {
                self.controls.forget_presses();
                let choice = self.use_menu(play, |menu, cx| menu.signal(source, signal, nav, cx));
                choice.into_iter().for_each(|choice| self.choose(choice, play));
            }
            Some(switch) if self.review.is_some() => Ask::of(switch).into_iter().for_each(|ask| self.ask(ask, play)),
            Some(Switch::Key(Escape) | Switch::Button(Button::Start)) => self.menu = Some(Menu::new(Page::RaceOnline)),
            Some(Switch::Key(Enter | NumpadEnter)) => self.chat.open(),
            Some(Switch::Key(F3 | F4 | F7)) => play.toast.say("Online there is no step, slow motion or loop".into()),
            Some(Switch::Key(F6)) => self.choose(Choice::Rewind, play),
            _ => self.ride(pressed, nav),
        }
    }

    fn ride(&mut self, pressed: Option<Switch>, nav: Option<Nav>) {
        let Some((view, race)) = self.view.as_mut().zip(self.visit.as_ref().and_then(|visit| visit.client.race()))
        else {
            return;
        };
        nav.into_iter().for_each(|nav| view.spectator.hud.cursor.step(nav));
        if matches!(pressed, Some(Switch::Key(KeyCode::Tab) | Switch::Button(Button::DPadRight))) {
            view.watch_next(race);
        }
    }

    /// To what the game is waiting for: go on, or give up.
    pub(super) fn answer(&mut self, goes_on: bool) {
        match &mut self.visit {
            _ if !goes_on => self.ending = Some(None),
            Some(visit) if matches!(visit.client.progress(), Progress::Asking(_)) => visit.client.accept_download(),
            _ => {}
        }
    }

    pub(super) fn choose(&mut self, choice: Choice, play: &mut Play) {
        let Some(visit) = &mut self.visit else { return };
        match choice {
            Choice::Resume if self.view.is_some() => self.menu = None,
            Choice::Preview => {
                visit.order(Order::Plan(play.race.launch.clone().into()));
                play.choose(&Choice::Preview);
            }
            Choice::Start => visit.order(Order::Start),
            Choice::Rewind if visit.is_host() => {
                let copy = visit.client.race().and_then(|race| race.confirmed()?.fork().ok());
                (self.review, self.menu) = (copy.map(|mut session| (Review::new(&mut session, false), session)), None);
            }
            Choice::Rewind => play.toast.say("Online, only the host can rewind".into()),
            Choice::Online(Wish::Choose(choices)) => visit.client.choose(choices),
            Choice::Online(Wish::Say(line)) => visit.client.say(&line),
            Choice::Online(Wish::CopyInvitation) => {
                self.chat.copied = visit.invitation.as_ref().map(ToString::to_string);
                play.toast.say("The invitation is on the clipboard".into());
            }
            Choice::Online(Wish::Pause(is_paused)) => self.tools.paused = is_paused,
            Choice::Online(Wish::EndRace) => {
                visit.order(Order::EndRace);
                self.menu = None;
            }
            Choice::Online(Wish::Kick { player_id, is_ban }) => visit.order(Order::Kick { player_id, is_ban }),
            Choice::Online(Wish::Leave) => self.ending = Some(None),
            _ => {}
        }
    }

    pub(super) fn ask(&mut self, ask: Ask, play: &mut Play) {
        let (Some((review, session)), Some(view), Some(visit)) = (&mut self.review, &mut self.view, &self.visit) else {
            return;
        };
        match ask {
            Ask::Loop => play.toast.say("Online there is no loop: take over from an earlier moment instead".into()),
            Ask::Leave | Ask::TakeOver => {
                if ask == Ask::TakeOver {
                    visit.order(Order::Rewind(session.now()));
                    self.tools.paused = false;
                }
                view.look_at(visit.client.race().and_then(|race| race.bike()).unwrap_or(view.spectator.rider));
                self.review = None;
                self.controls.forget_presses();
            }
            _ => review.act(ask, session, &mut view.spectator),
        }
    }
}
