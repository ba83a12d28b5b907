//! Opens the menus over a race, passes them input, and does what is chosen in them.

use std::path::Path;

use winit::keyboard::KeyCode;

use super::Play;
use crate::client::input::{Button, Nav, Switch};
use crate::client::menu::{self, Choice, Context, Menu, Page};
use crate::common::terminal::{self, Failure};

impl Play {
    /// Gives a key to the control that is waiting for one. Returns whether any was.
    pub(crate) fn rebind(&mut self, switch: Switch) -> bool {
        let Some(menu) = self.menu.as_mut().filter(|menu| menu.rebinding.is_some()) else { return false };
        menu.rebind(switch, &self.race.session.world().catalog, &mut self.preferences);
        true
    }

    /// What a key that is pressed while driving asks for, beyond driving.
    pub(crate) fn press(&mut self, switch: Switch) -> Option<Choice> {
        use KeyCode::*;
        match switch {
            Switch::Key(Escape | F5) | Switch::Button(Button::Start) if self.race.is_test_drive() => {
                return Some(Choice::Edit);
            }
            Switch::Key(Enter | NumpadEnter) | Switch::Button(Button::North) if self.is_finished() => {
                return Some(Choice::Start);
            }
            Switch::Key(Escape) | Switch::Button(Button::Start) => self.pause(),
            _ => {}
        }
        None
    }

    pub(crate) fn pause(&mut self) {
        self.menu = Some(Menu::new(Page::Pause));
    }

    pub(crate) fn step_menu(&mut self, nav: Nav) -> Option<Choice> {
        self.owes_click = true;
        self.seat.controls.forget_presses();
        self.use_menu(|menu, cx| menu.step(nav, cx))
    }

    pub(crate) fn show_menu(&mut self, ui: &egui::Ui) -> Option<Choice> {
        self.use_menu(|menu, cx| menu.show(ui, cx))
    }

    fn use_menu(&mut self, work: impl FnOnce(&mut Menu, &mut Context) -> Option<Choice>) -> Option<Choice> {
        let (game, launch) = (&self.race.session, &mut self.race.launch);
        let mut cx = Context { game, launch, preferences: &mut self.preferences, records: &self.laps.records };
        work(self.menu.as_mut()?, &mut cx)
    }

    /// Does what a choice means for the race and its menu; rewinding, editing and quitting are for the caller. Returns whether
    /// a new race has begun.
    pub(crate) fn choose(&mut self, choice: Choice) -> bool {
        let is_new = (choice == Choice::Start || (choice == Choice::Preview && self.at_title())) && self.restart();
        match choice {
            Choice::Resume | Choice::Rewind => self.menu = None,
            Choice::Start if is_new => self.menu = None,
            Choice::Preview if is_new => self.skip_freeze(),
            Choice::Title => {
                self.race.close_recording();
                self.menu = Some(Menu::new(Page::Title));
            }
            Choice::Start | Choice::Preview | Choice::Edit | Choice::Quit => {}
        }
        is_new
    }

    /// When the new race cannot start, the old one stays, and the menu says why.
    fn restart(&mut self) -> bool {
        match self.race.restart() {
            Ok(()) => {
                self.begin();
                true
            }
            Err(failure) => {
                self.complain(failure);
                false
            }
        }
    }

    pub(crate) fn complain(&mut self, failure: Failure) {
        self.menu.get_or_insert_with(|| Menu::new(Page::Pause)).complaint = Some(failure.into_message());
    }

    /// Installs a folder or a zip that was dropped on the window.
    pub(crate) fn install(&mut self, path: &Path) {
        let said = menu::install(&self.race.launch.selection, path);
        terminal::note(&said);
        self.mods_changed(said);
    }

    /// Shows the news, and has the menus read the mods again.
    pub(crate) fn mods_changed(&mut self, news: String) {
        self.toast.say(news);
        self.menu.iter_mut().for_each(Menu::refresh);
    }
}
