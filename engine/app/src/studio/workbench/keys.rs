//! Where a key or a button goes: to the bike, a menu, the rewind or the tools; and what their choices do.

use std::path::Path;

use pitlane_render::View;
use pitlane_script::Recording;
use winit::keyboard::KeyCode;

use super::{Exit, Workbench};
use crate::client::input::{Signal, Source, Switch};
use crate::client::menu::Choice;
use crate::common::launch::selection;
use crate::common::needs;
use crate::common::screening::Screening;
use crate::studio::review::{Ask, Review};

impl Workbench {
    pub(crate) fn signal(&mut self, source: Source, signal: Signal) {
        let pressed = signal.pressed();
        // Typing leaves the gamepads to those who hold them.
        let is_typed = self.is_typing && pressed.is_some() && source == Source::Keyboard;
        let nav = if is_typed { None } else { self.play.feed(source, signal, self.review.is_none()) };
        if pressed.is_some_and(|switch| self.play.rebind(switch)) {
            return;
        }
        let mut choice = None;
        match pressed {
            Some(Switch::Key(key @ (KeyCode::F1 | KeyCode::F2 | KeyCode::F3 | KeyCode::F4))) => self.tools.press(key),
            _ if is_typed => {}
            _ if self.play.menu.is_some() => choice = self.play.work_menu(source, signal, nav),
            Some(switch) if self.review.is_some() => Ask::of(switch).into_iter().for_each(|ask| self.ask(ask)),
            Some(Switch::Key(KeyCode::F6)) => self.choose(Choice::Rewind),
            Some(Switch::Key(KeyCode::F7)) => {
                self.choose(Choice::Rewind);
                self.ask(Ask::Loop);
            }
            _ if self.review.is_some() => {}
            Some(switch) => choice = self.play.press(switch).or_else(|| self.play.work_results(pressed, nav)),
            // With the tools open, the race goes on while a script is edited.
            None if matches!(signal, Signal::Unfocused)
                && self.play.preferences.pause_unfocused
                && !self.tools.open =>
            {
                self.play.pause();
            }
            None => choice = self.play.work_results(None, nav),
        }
        choice.into_iter().for_each(|choice| self.choose(choice));
    }

    pub(super) fn ask(&mut self, ask: Ask) {
        let Some(review) = &mut self.review else { return };
        match ask {
            Ask::Leave if review.is_replay => self.play.pause(),
            Ask::Leave | Ask::TakeOver => self.end_review(ask == Ask::TakeOver),
            _ => review.act(ask, &mut self.play.race.session, self.play.seats.first()),
        }
    }

    /// Drives on from the moment in view, or else from where the race was left.
    fn end_review(&mut self, from_here: bool) {
        let (session, seats) = (&mut self.play.race.session, &mut self.play.seats);
        if self.review.take().is_none() {
            return;
        } else if !from_here {
            session.end_rehearsal();
            session.seek(u64::MAX);
        }
        session.take_over();
        self.play.laps.is_fair &= !from_here;
        for seat in &mut seats.all {
            (seat.spectator.rider, seat.spectator.free) = (seat.bike, None);
            seat.spectator.cut(&session.world(), View::Ahead);
        }
        seats.forget_presses();
    }

    /// Opens the replay that the menu has chosen. When it cannot be, the menu says why.
    fn watch(&mut self, file: &Path) {
        match Screening::open(file, None).map(Screening::for_showing) {
            Ok((replay, launch, warning)) => {
                let home = self.home.take().unwrap_or_else(|| self.play.race.launch.clone());
                *self = Self { home: Some(home), ..Self::of_replay(launch, replay, None, warning) };
            }
            Err(failure) => self.play.complain(failure),
        }
        self.offer_mods_of(file);
    }

    /// Offers the mods that a replay was raced with and that are not here.
    pub(crate) fn offer_mods_of(&mut self, replay: &Path) {
        let missing = Recording::open(replay).map(|it| it.missing_mods(&selection(None))).unwrap_or_default();
        self.play.offer_to_fetch(missing, "This replay", Some(Choice::Watch(replay.to_owned())));
    }

    /// Offers the mods that the track needs and that are not here.
    pub(crate) fn with_offer(mut self) -> Self {
        let missing = needs::not_installed(&self.play.race.course(), &self.play.race.launch.selection);
        self.play.offer_to_fetch(missing, "This track", Some(Choice::Start));
        self
    }

    pub(super) fn choose(&mut self, choice: Choice) {
        // The title's race runs this machine's mods again, and not a replay's.
        if let Some(Ok(bench)) = self.home.take_if(|_| choice == Choice::Title).map(|home| Self::new(home, false)) {
            return *self = bench.with_title();
        }
        match &choice {
            Choice::Watch(file) => self.watch(file),
            Choice::Online(wish) => self.exit = Some(Exit::Online(wish.clone())),
            Choice::Rewind => _ = self.review.get_or_insert_with(|| Review::new(&mut self.play.race.session, false)),
            Choice::Replay => {
                self.review.insert(Review::new(&mut self.play.race.session, false)).playing = true;
                self.ask(Ask::Seek(0));
            }
            Choice::Title => self.end_review(false),
            Choice::Edit => self.exit = Some(Exit::Edit),
            Choice::Quit => self.exit = Some(Exit::Quit),
            Choice::Resume | Choice::Start | Choice::NextTrack | Choice::Preview | Choice::Install(_) => {}
        }
        if self.play.choose(&choice) {
            self.review = None;
        }
    }
}
