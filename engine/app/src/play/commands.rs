//! Where a key or a button goes: to the bike, a menu, the rewind or the tools; and what their choices do.

use pitlane_render::View;
use winit::keyboard::KeyCode;

use super::{Exit, Play};
use crate::controls::{Nav, Signal, Switch};
use crate::gamepad::Button;
use crate::hud;
use crate::menu::{Choice, Context, Menu, Page};
use crate::review::{Ask, Review};
use crate::spectator::PLAYER;

impl Play {
    pub(crate) fn signal(&mut self, signal: Signal) {
        let pressed = if let Signal::Switch(switch, true) = signal { Some(switch) } else { None };
        let is_finished = self.is_finished();
        let nav = if self.typing && pressed.is_some() { None } else { self.controls.feed(signal) };
        match (pressed, &mut self.menu) {
            (Some(switch), Some(menu)) if menu.rebinding.is_some() => {
                menu.rebind(switch, &self.game.world().catalog, &mut self.preferences)
            }
            (Some(Switch::Key(key @ (KeyCode::F1 | KeyCode::F2 | KeyCode::F3 | KeyCode::F4))), _) => {
                self.tools.press(key)
            }
            (_, Some(_)) => nav.into_iter().for_each(|nav| self.step_menu(nav)),
            _ if self.typing => {}
            (Some(switch), _) if self.review.is_some() => Ask::of(switch).into_iter().for_each(|ask| self.ask(ask)),
            (Some(Switch::Key(KeyCode::F6)), _) => self.choose(Choice::Rewind),
            (Some(Switch::Key(KeyCode::F7)), _) => {
                self.choose(Choice::Rewind);
                self.ask(Ask::Loop);
            }
            (Some(Switch::Key(KeyCode::Escape | KeyCode::F5) | Switch::Button(Button::Start)), _)
                if self.launch.unsaved.is_some() =>
            {
                self.exit = Some(Exit::Edit);
            }
            (Some(Switch::Key(KeyCode::Escape) | Switch::Button(Button::Start)), _) => {
                self.menu = Some(Menu::new(Page::Pause))
            }
            (Some(Switch::Key(KeyCode::Enter | KeyCode::NumpadEnter) | Switch::Button(Button::North)), _)
                if is_finished =>
            {
                self.choose(Choice::Start);
            }
            _ => {}
        }
    }

    pub(super) fn ask(&mut self, ask: Ask) {
        let Some(review) = &mut self.review else { return };
        match ask {
            Ask::Leave if review.is_replay => self.menu = Some(Menu::new(Page::Pause)),
            Ask::Leave | Ask::TakeOver => self.end_review(ask == Ask::TakeOver),
            _ => review.act(ask, &mut self.game, &mut self.spectator),
        }
    }

    /// Drives on from the moment in view, or else from where the race was left.
    fn end_review(&mut self, from_here: bool) {
        if self.review.take().is_none() {
            return;
        } else if !from_here {
            self.game.end_rehearsal();
            self.game.seek(u64::MAX);
        }
        self.game.take_over();
        self.is_fair &= !from_here;
        (self.spectator.rider, self.spectator.free, self.owed) = (PLAYER, None, 0.0);
        self.spectator.cut(&self.game.world(), View::Ahead);
        self.controls.forget_presses();
    }

    pub(super) fn is_finished(&self) -> bool {
        let world = self.game.world();
        hud::shows_results(&world, world.bike(PLAYER))
    }

    fn step_menu(&mut self, nav: Nav) {
        self.stepped = true;
        self.use_menu(|menu, cx| menu.step(nav, cx));
        self.controls.forget_presses();
    }

    pub(super) fn use_menu(&mut self, work: impl FnOnce(&mut Menu, &mut Context) -> Option<Choice>) {
        let Self { game, launch, preferences, records, menu: Some(menu), .. } = self else { return };
        if let Some(choice) = work(menu, &mut Context { game, launch, preferences, records }) {
            self.choose(choice);
        }
    }

    pub(super) fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Resume => self.menu = None,
            Choice::Rewind => {
                self.review.get_or_insert_with(|| Review::new(&mut self.game, false));
                self.menu = None;
            }
            Choice::Start if self.restart() => self.menu = None,
            Choice::Preview if self.at_title() && self.restart() => self.skip_freeze(),
            Choice::Start | Choice::Preview => {}
            Choice::Title => {
                self.end_review(false);
                self.close_recording();
                self.menu = Some(Menu::new(Page::Title));
            }
            Choice::Edit => self.exit = Some(Exit::Edit),
            Choice::Quit => self.exit = Some(Exit::Quit),
        }
    }
}
