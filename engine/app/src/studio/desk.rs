//! Moves the window between a race, an online game and the track editor.

use std::path::Path;

use pitlane_net::{Conditions, DEFAULT_PORT};

use super::editing::{Editing, Next};
use super::online::Online;
use super::workbench::{Exit, Workbench};
use crate::client::input::{Signal, Source};
use crate::client::menu::{Menu, Offer, Page, Wish};
use crate::client::preferences::Preferences;
use crate::client::screen::{Frame, Landscape};
use crate::client::sound::Audio;
use crate::client::window::{Activity, Display, Step};
use crate::common::installing::home;
use crate::common::terminal::{self, Outcome};
use crate::online::orders::Terms;

/// It shows the race if there is one, and otherwise the editor. With both, the race is a test drive. An online game
/// comes before the title's race.
pub(crate) struct Desk {
    race: Option<Workbench>,
    online: Option<Online>,
    editing: Option<Editing>,
}

impl Desk {
    pub(crate) fn racing(race: Workbench) -> Self {
        Self { race: Some(race), online: None, editing: None }
    }

    pub(crate) fn online(title: Workbench, online: Online) -> Self {
        Self { online: Some(online), ..Self::racing(title) }
    }

    pub(crate) fn editing(editing: Editing) -> Self {
        Self { race: None, online: None, editing: Some(editing) }
    }

    pub(crate) fn run(mut self, display: Display) -> Outcome {
        display.run(&mut self)?;
        self.race.iter_mut().for_each(|race| race.play.conclude());
        self.race.filter(|_| self.editing.is_none()).map_or(Ok(()), |race| race.play.race.finish())
    }

    fn go_online(&mut self, wish: Wish) -> Step {
        let Some(Workbench { play, .. }) = &mut self.race else { return Step::Stay };
        let online = match wish {
            Wish::Join(call) => Ok(Online::join(call)),
            Wish::Host { password } => {
                let (mut terms, name) = (Terms::new(play.race.launch.clone()), play.preferences.name());
                (terms.rules.name, terms.rules.password) =
                    (format!("{name}'s game"), Some(password).filter(|it| !it.is_empty()));
                Online::host(
                    Terms { listen: Some(([0, 0, 0, 0], DEFAULT_PORT).into()), ..terms },
                    name,
                    Conditions::default(),
                    false,
                )
            }
            _ => return Step::Stay,
        };
        self.online = online.map_err(|failure| play.complain(failure)).ok();
        // The keys that are down will come up unheard.
        play.controls = Default::default();
        Step::LeaveRace
    }

    /// Goes back to the menu, which says why unless the player has simply left, and offers the server's mods.
    fn go_offline(&mut self, reason: Option<String>) -> Step {
        let theirs = self.online.take().map(Online::into_mods).unwrap_or_default();
        if let Some(Workbench { play, .. }) = self.race.as_mut().filter(|_| !theirs.is_empty()) {
            let offer = home(&play.race.launch.selection).ok().and_then(|home| Offer::to_keep(theirs, &home.stock()));
            offer.into_iter().for_each(|offer| play.offer(offer));
        }
        if let Some((race, reason)) = self.race.as_mut().zip(reason) {
            terminal::note(&reason);
            let menu = race.play.menu.get_or_insert_with(|| Menu::new(Page::Title));
            menu.complaint = Some(reason);
        }
        Step::LeaveRace
    }

    /// Goes back from a test drive, or opens the editor.
    fn go_to_editor(&mut self) -> Step {
        let Some(race) = &mut self.race else { return Step::Stay };
        let open = || {
            let (home, course) = race.for_the_editor();
            Editing::from_game(home, course.as_deref())
        };
        match self.editing.take().map_or_else(open, Ok) {
            Ok(editing) => {
                *self = Self::editing(editing);
                Step::LeaveRace
            }
            Err(failure) => {
                race.play.complain(failure);
                Step::Stay
            }
        }
    }
}

impl Activity for Desk {
    fn signal(&mut self, source: Source, signal: Signal) {
        match (&mut self.race, &mut self.online) {
            (Some(race), Some(online)) => online.signal(source, signal, &mut race.play),
            (Some(race), None) => race.signal(source, signal),
            (None, _) => {}
        }
    }

    fn drop_file(&mut self, path: &Path) {
        match (&mut self.race, &mut self.editing) {
            (Some(race), _) => race.play.install(path),
            (None, editing) => editing.iter_mut().for_each(|editing| editing.drop_file(path)),
        }
    }

    /// The editor first asks about unsaved work.
    fn may_close(&mut self) -> bool {
        let Some(editing) = &mut self.editing else { return true };
        self.race = None;
        editing.ask_to_quit();
        false
    }

    fn next_step(&mut self) -> Step {
        if let Some(reason) = self.online.as_mut().and_then(|online| online.ending.take()) {
            return self.go_offline(reason);
        } else if let Some(race) = &mut self.race {
            return match race.exit.take() {
                Some(Exit::Online(wish)) => self.go_online(wish),
                Some(Exit::Quit) => Step::Quit,
                Some(Exit::Edit) => self.go_to_editor(),
                None => Step::Stay,
            };
        }
        match self.editing.as_mut().and_then(Editing::advance) {
            Some(Next::Quit) => return Step::Quit,
            Some(Next::Drive(race)) => self.race = Some(*race),
            Some(Next::Title(title)) => {
                *self = Self::racing(*title);
                return Step::LeaveRace;
            }
            None => {}
        }
        Step::Stay
    }

    fn take_jolts(&mut self) -> Vec<(Option<usize>, f32)> {
        match (&mut self.race, &mut self.online) {
            (_, Some(online)) => Vec::from_iter(online.take_jolt().map(|strength| (None, strength))),
            (Some(Workbench { play, .. }), _) => {
                Some(play.seats.take_jolts()).filter(|_| play.menu.is_none()).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.race.as_ref()?.play.preferences)
    }

    fn frame(&mut self, egui: &egui::Context, input: egui::RawInput, audio: Option<&mut Audio>) -> Option<Frame> {
        if let Some((race, online)) = self.race.as_mut().zip(self.online.as_mut()) {
            return Some(online.frame(race, egui, input, audio));
        } else if let Some(race) = &mut self.race {
            let elapsed = race.play.clock.start_frame();
            race.advance(elapsed, audio);
            let ui = egui.run_ui(input, |ui| race.ui(ui));
            let (views, landscape) = (race.views(), Landscape::of(&race.play.race.session.world()));
            return Some(Frame { ui, views, landscape, title: "Pitlane".into() });
        }
        Some(self.editing.as_mut()?.frame(egui, input))
    }
}
