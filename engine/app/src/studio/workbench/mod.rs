//! A race that is being played, with the modder's tools round it: saves reload, F1 to F4 work the panel, and F6 and F7
//! rewind.

mod keys;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use pitlane_render::{Scene, Viewport};
use pitlane_script::Session;
use pitlane_track::Course;

use super::devtools::DevTools;
use super::review::{self, Ask, Review};
use crate::client::hud;
use crate::client::menu::Wish;
use crate::client::play::{LiveRace, Play};
use crate::client::sound::Audio;
use crate::common::launch::Launch;
use crate::common::reloader::Reloader;
use crate::common::replays;
use crate::common::terminal::{self, Outcome};

/// Where the player has asked to go.
pub(super) enum Exit {
    Quit,
    Edit,
    Online(Wish),
}

pub(crate) struct Workbench {
    pub(super) play: Play,
    reloader: Reloader,
    tools: DevTools,
    /// It takes the place of driving.
    review: Option<Review>,
    /// While a replay from the title is open: the choices to go back to.
    home: Option<Launch>,
    /// Whether a text field has the keyboard.
    is_typing: bool,
    pub(super) exit: Option<Exit>,
}

impl Workbench {
    pub(crate) fn new(launch: Launch, keeps_seed: bool) -> Outcome<Self> {
        let reloader = Reloader::new(&launch.selection);
        Ok(Self::round(LiveRace::start(launch, keeps_seed)?, reloader))
    }

    /// Plays a replay from the start, or stands still `at` a tick.
    pub(crate) fn of_replay(launch: Launch, replay: Session, at: Option<u64>, warning: Option<String>) -> Self {
        let reloader = Reloader::new(&launch.selection);
        let mut bench = Self::round(LiveRace::of_replay(launch, replay), reloader);
        let review = bench.review.insert(Review::new(&mut bench.play.race.session, true));
        (review.playing, review.warning) = (at.is_none(), warning);
        bench.ask(Ask::Seek(at.unwrap_or(0)));
        bench
    }

    fn round(race: LiveRace, reloader: Reloader) -> Self {
        Self {
            play: Play::new(race),
            reloader,
            tools: DevTools::default(),
            review: None,
            home: None,
            is_typing: false,
            exit: None,
        }
    }

    pub(crate) fn with_title(mut self) -> Self {
        self.play.open_title();
        self
    }

    /// The title's choices, and the track to edit: the one that is raced, unless it is only there for show.
    pub(super) fn for_the_editor(&self) -> (Launch, Option<Arc<Course>>) {
        let race = &self.play.race;
        let is_chosen = !self.play.at_title() || race.launch.track.is_some();
        (self.home.as_ref().unwrap_or(&race.launch).clone(), is_chosen.then(|| race.course()))
    }

    /// Reloads what was saved, and runs the ticks that are due after `elapsed` real seconds.
    pub(super) fn advance(&mut self, elapsed: f64, mut audio: Option<&mut Audio>) {
        let play = &mut self.play;
        let ids =
            |session: &Session| BTreeSet::from_iter(session.scripts().mods().map(|source| source.id().to_owned()));
        let before = ids(&play.race.session);
        if let Some(what) = self.reloader.poll(&mut play.race.session) {
            let after = ids(&play.race.session);
            let switched =
                [("Off", before.difference(&after)), ("On", after.difference(&before))].map(|(state, ids)| {
                    Some(Vec::from_iter(ids.cloned()).join(", "))
                        .filter(|ids| !ids.is_empty())
                        .map(|ids| format!("{state}: {ids}"))
                });
            let switched = switched.into_iter().flatten().reduce(|off, on| format!("{off}.  {on}"));
            play.mods_changed(switched.unwrap_or(format!("Reloaded{what}")));
            play.laps.is_fair = false;
        }
        play.laps.is_fair &= !(self.tools.open || self.tools.paused || self.tools.slow);
        let mut game_time = 0.0;
        if let Some(review) = self.review.as_mut().filter(|_| play.menu.is_none()) {
            let (session, spectator) = (&mut play.race.session, play.seats.first());
            let events = review.advance(elapsed, &play.controls, session, spectator);
            if let Some(audio) = &mut audio {
                audio.play(&session.world(), &events, &[spectator.listener()]);
            }
        } else if !play.is_paused() {
            game_time = self.tools.game_time(elapsed);
        }
        play.advance(game_time, audio.as_deref_mut());
        if let Some(audio) = audio {
            let mut listeners = play.seats.listeners();
            listeners.truncate(if self.review.is_some() { 1 } else { listeners.len() });
            play.sound(audio, self.review.as_ref().map_or(!self.tools.paused, |review| review.playing), &listeners);
        }
        self.pass_on_notices();
    }

    /// Lets the title's race run on behind something else, unheard.
    pub(super) fn idle(&mut self, elapsed: f64) {
        self.play.advance(elapsed, None);
        self.play.race.session.scripts().notices();
    }

    /// Shows what the scripts have printed or reported, and after an error where the race is recorded.
    fn pass_on_notices(&mut self) {
        let session = &mut self.play.race.session;
        let notices = session.scripts().notices();
        terminal::notices(&notices);
        self.tools.console.hear(&notices);
        if let Some(tick) = replays::tick_of_error(&notices).filter(|_| self.review.is_none()) {
            replays::point_to(session, tick);
            if let Some(file) = session.replay_file() {
                self.play.toast.say(format!("This race is recorded in {}", file.display()));
            }
        }
    }

    pub(super) fn ui(&mut self, ui: &mut egui::Ui) {
        let play = &mut self.play;
        if play.menu.is_some() {
            play.show_menu(ui).into_iter().for_each(|choice| self.choose(choice));
        } else if let Some(review) = &self.review {
            let ask = review.show_with_hud(ui, &play.race.session, play.seats.first(), &play.preferences);
            ask.into_iter().for_each(|ask| self.ask(ask));
        } else {
            play.seats.show_huds(ui, &play.race.session, &play.preferences, play.clock.blend());
            play.show_ways_on(ui).into_iter().for_each(|choice| self.choose(choice));
        }
        let (play, blend) = (&self.play, self.review.as_ref().map_or(self.play.clock.blend(), Review::blend));
        self.tools.hear_events(&play.race.session);
        if play.menu.is_none() {
            let whole =
                self.review.as_ref().map(|_| vec![(play.seats.all[0].spectator.camera(blend), Viewport::WHOLE)]);
            self.tools.look_into(ui, &play.race.session, &whole.unwrap_or_else(|| play.seats.cameras(blend)), blend);
        }
        hud::errors(&hud::Pen::new(ui), &self.play.race.session.open_errors());
        if let Some(line) = self.tools.show(ui, &self.play.race.session) {
            self.tools.console.answer(self.play.race.session.console_as(line.me, &line.mod_id, &line.text));
        }
        self.is_typing = ui.ctx().text_edit_focused();
        self.play.toast.show(ui);
    }

    /// One for each seat; behind the title and in a review there is only one.
    pub(super) fn views(&self) -> Vec<(Scene, Viewport)> {
        let (play, world) = (&self.play, self.play.race.session.world());
        if self.review.is_none() && !play.at_title() {
            return play.seats.scenes(&world, play.clock.blend());
        }
        let blend = self.review.as_ref().map_or(play.clock.blend(), Review::blend);
        let mut scene = play.seats.all[0].spectator.scene(&world, blend, Viewport::WHOLE);
        review::draw_traces(&mut scene, &play.race.session);
        vec![(scene, Viewport::WHOLE)]
    }
}
