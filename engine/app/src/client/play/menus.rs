//! Opens the menus over a race, passes them input, and does what is chosen in them.

use std::path::Path;

use winit::keyboard::KeyCode;

use super::Play;
use crate::client::input::{Button, Device, Nav, Signal, Source, Switch};
use crate::client::menu::{Choice, Context, Menu, Offer, Page, RoomView};
use crate::client::preferences::LastRace;
use crate::client::seats::Plug;
use crate::client::stored;
use crate::common::installing::install;
use crate::common::terminal::{self, Failure};
use crate::common::{needs, postcards, storage};

impl Play {
    /// Passes a signal to its seat, and returns what it would mean in a menu. A gamepad that is unplugged pauses the race.
    pub(crate) fn feed(&mut self, source: Source, signal: Signal, is_driving: bool) -> Option<Nav> {
        if let Signal::Labelled(code, typed) = signal {
            if Switch::Key(code).name().is_some_and(|key| self.preferences.learn(&key, typed)) {
                stored::save(&mut self.preferences);
            }
            return None;
        }
        let catalog = self.race.session.world().catalog.clone();
        let device = Device::of(source, signal.pressed(), &catalog, &self.preferences);
        let is_driving = is_driving && self.menu.is_none();
        let whose = |bike| self.race.session.world().bike(bike).name.clone();
        let news = match self.seats.feed(source, signal, device, is_driving) {
            Some(Plug::Out(_)) if !self.seats.is_split() => Some("The gamepad is unplugged".to_owned()),
            Some(Plug::Out(bike)) => Some(format!("{}'s gamepad is unplugged; plug it back in", whose(bike))),
            Some(Plug::In(bike)) => Some(format!("{} is back", whose(bike))),
            None => None,
        };
        if is_driving && news.is_some() && matches!(signal, Signal::Unplugged) {
            self.pause();
        }
        news.into_iter().for_each(|news| self.toast.say(news));
        self.controls.feed(signal)
    }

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
            Switch::Key(Escape) | Switch::Button(Button::Start) => self.pause(),
            _ => {}
        }
        None
    }

    pub(crate) fn pause(&mut self) {
        let is_over = self.seats.have_finished(&self.race.session.world());
        self.menu = Some(Menu::new(if is_over { Page::Over } else { Page::Pause }));
    }

    pub(crate) fn work_menu(&mut self, source: Source, signal: Signal, nav: Option<Nav>) -> Option<Choice> {
        self.owes_click |= nav.is_some();
        self.seats.forget_presses();
        self.use_menu(|menu, cx| menu.signal(source, signal, nav, cx))
    }

    pub(crate) fn show_menu(&mut self, ui: &egui::Ui) -> Option<Choice> {
        self.use_menu(|menu, cx| menu.show(ui, cx))
    }

    fn use_menu(&mut self, work: impl FnOnce(&mut Menu, &mut Context) -> Option<Choice>) -> Option<Choice> {
        let mut menu = self.menu.take()?;
        let choice = work(&mut menu, &mut self.context(None));
        self.menu = Some(menu);
        choice
    }

    /// What a menu shows and changes.
    pub(crate) fn context<'a>(&'a mut self, room: Option<RoomView<'a>>) -> Context<'a> {
        let (game, launch) = (&self.race.session, &mut self.race.launch);
        let (devices, preferences) = (&mut self.devices, &mut self.preferences);
        Context { game, launch, devices, preferences, records: &self.laps.records, room }
    }

    /// Does what a choice means for the race and its menu; rewinding, replays, online games, editing and quitting are for the caller. Returns whether
    /// a new race has begun.
    pub(crate) fn choose(&mut self, choice: &Choice) -> bool {
        if matches!(choice, Choice::Start | Choice::Title) {
            self.conclude();
        }
        if *choice == Choice::NextTrack {
            self.conclude();
            self.menu = Some(Menu::new(Page::Race));
            self.use_menu(|menu, cx| menu.next_track(cx));
            return self.choose(&Choice::Start);
        }
        let is_new = (*choice == Choice::Start || (*choice == Choice::Preview && self.at_title())) && self.restart();
        match choice {
            Choice::Resume | Choice::Rewind | Choice::Replay => self.menu = None,
            Choice::Start if is_new => {
                if self.menu.take().is_some_and(|menu| !menu.is_at_pause()) {
                    self.remember_choices();
                }
            }
            Choice::Preview if is_new => {
                self.race.abandon();
                self.skip_freeze();
            }
            Choice::Title => {
                self.race.close_recording();
                self.race.abandon();
                self.menu = Some(Menu::new(Page::Title));
                if self.race.session.world().race.mode.extras().is_featured {
                    (self.race.launch.options.mode, self.race.launch.track) = (None, None);
                    return self.choose(&Choice::Preview);
                }
            }
            Choice::Install(path) => self.install(path),
            Choice::Start
            | Choice::NextTrack
            | Choice::Preview
            | Choice::Watch(_)
            | Choice::Online(_)
            | Choice::Edit
            | Choice::Quit => {}
        }
        is_new
    }

    /// For the next start of the game, which does not open on an introduction.
    fn remember_choices(&mut self) {
        let is_introduction = self.race.session.world().race.mode.extras().is_featured;
        let earlier = self.preferences.last_race.take().unwrap_or_default();
        let is_own = !is_introduction && self.race.launch.selection.only.is_none();
        self.preferences.last_race = Some(if is_own { LastRace::of(&self.race.launch) } else { earlier });
        stored::save(&mut self.preferences);
    }

    /// When the new race cannot start, the old one stays, and the menu says why.
    fn restart(&mut self) -> bool {
        let started = match &self.menu {
            None => self.race.go_on(),
            Some(menu) if menu.is_at_pause() => self.race.retry(),
            Some(_) => self.race.restart(),
        };
        match started {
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

    /// Installs a mod, a track or a postcard that was dropped on the window. At the title, a track that it brings becomes the chosen one.
    pub(crate) fn install(&mut self, path: &Path) {
        if let Some(file) = self.race.launch.storage.as_ref().filter(|_| postcards::is_one(path)) {
            return self.toast.say(storage::receive(path, file, &self.race.launch.selection).unwrap_or_else(|why| why));
        }
        let installed = install(&self.race.launch.selection, path);
        let said = installed.as_ref().map_or_else(String::clone, |it| it.news.clone());
        let (track, lacks) = installed.map(|it| (it.track, it.lacks)).unwrap_or_default();
        self.offer_to_fetch(lacks, "What you installed", None);
        if let Some(track) = track.filter(|_| self.at_title()) {
            (self.race.launch.track, self.race.launch.recorded) = (Some(track.into()), None);
        }
        terminal::note(&said);
        self.mods_changed(said);
    }

    /// Opens a page that offers missing mods, if there is a source to look in.
    pub(crate) fn offer_to_fetch(
        &mut self,
        ids: impl IntoIterator<Item = String>,
        needer: &'static str,
        then: Option<Choice>,
    ) {
        let offer = Offer::to_fetch(ids, needer, then).filter(|_| needs::has_sources(&self.race.launch.selection));
        offer.into_iter().for_each(|offer| self.offer(offer));
    }

    pub(crate) fn offer(&mut self, offer: Offer) {
        self.menu.get_or_insert_with(|| Menu::new(Page::Offer)).offer(offer);
    }

    /// Shows the news, and has the menus read the mods again.
    pub(crate) fn mods_changed(&mut self, news: String) {
        self.toast.say(news);
        self.menu.iter_mut().for_each(Menu::refresh);
    }
}
