//! A race that someone is playing: real time, their input, reloads and the pause menu.

mod commands;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use pitlane_render::{Scene, View};
use pitlane_script::Session;
use pitlane_sim::{Event, Phase, seconds};
use pitlane_track::Course;

use crate::audio::Audio;
use crate::commands::race::closing_errors;
use crate::console::{self, Failure, Outcome};
use crate::controls::Controls;
use crate::devtools::DevTools;
use crate::launch::Launch;
use crate::menu::{Choice, Menu, Page};
use crate::preferences::Preferences;
use crate::records::Records;
use crate::review::{self, Ask, Review};
use crate::spectator::{PLAYER, Spectator};
use crate::stored::Stored;
use crate::watch::Reloader;
use crate::{hud, replays};

/// After a longer frame than this, the race slows down instead of jumping.
const LONGEST_FRAME: f64 = 0.25;
const TOAST_SECONDS: f32 = 3.0;

/// Where the player has asked to go.
pub(crate) enum Exit {
    Quit,
    Edit,
}

pub(crate) struct Play {
    launch: Launch,
    keeps_seed: bool,
    game: Session,
    /// Whether this race has been given a recording, or an attempt at one.
    is_kept: bool,
    /// It takes the place of driving.
    review: Option<Review>,
    reloader: Reloader,
    spectator: Spectator,
    controls: Controls,
    pub(crate) preferences: Stored<Preferences>,
    records: Stored<Records>,
    /// Whether the race has run untouched by the editor, the tools and reloads, so that its laps can be records.
    is_fair: bool,
    /// Whether a menu has been stepped through since the last frame.
    stepped: bool,
    /// It pauses the race, unless it is the title.
    menu: Option<Menu>,
    tools: DevTools,
    /// Whether a text field has the keyboard.
    typing: bool,
    toast: Option<(String, Instant)>,
    last_frame: Option<Instant>,
    /// Seconds that the ticks lag behind the clock.
    owed: f64,
    had_errors: bool,
    pub(crate) exit: Option<Exit>,
}

impl Play {
    pub(crate) fn new(mut launch: Launch, keeps_seed: bool) -> Outcome<Self> {
        let reloader = Reloader::new(&launch.selection);
        let game = start(&mut launch, keeps_seed)?;
        Ok(Self::with(launch, keeps_seed, reloader, game))
    }

    /// Plays from the start, or stands still `at` a tick.
    pub(crate) fn of_replay(launch: Launch, replay: Session, at: Option<u64>, warning: Option<String>) -> Self {
        let mut play = Self::with(launch.clone(), true, Reloader::new(&launch.selection), replay);
        play.launch = play.launch_of_track();
        let review = play.review.insert(Review::new(&mut play.game, true));
        (review.playing, review.warning) = (at.is_none(), warning);
        play.ask(Ask::Seek(at.unwrap_or(0)));
        play
    }

    fn with(launch: Launch, keeps_seed: bool, reloader: Reloader, game: Session) -> Self {
        let (preferences, records) = (Preferences::load(), Records::load());
        let test_drive = launch.unsaved.as_ref().map(|_| "Test drive: Esc goes back to the editor".to_owned());
        let toast = preferences
            .complaint
            .clone()
            .or(records.complaint.clone())
            .or(test_drive)
            .map(|text| (text, Instant::now()));
        let spectator = Spectator::new(&game.world(), PLAYER);
        let mut play = Self {
            launch,
            keeps_seed,
            game,
            is_kept: false,
            review: None,
            reloader,
            spectator,
            controls: Controls::default(),
            preferences,
            records,
            is_fair: true,
            stepped: false,
            menu: None,
            tools: DevTools::default(),
            typing: false,
            toast,
            last_frame: None,
            owed: 0.0,
            had_errors: false,
            exit: None,
        };
        play.begin();
        play
    }

    /// Opens the title, with the AI racing behind it.
    pub(crate) fn with_title(mut self) -> Self {
        let complaint = self.toast.take().map(|(text, _)| text);
        self.menu.insert(Menu::new(Page::Title)).complaint = complaint;
        self.skip_freeze();
        self
    }

    fn at_title(&self) -> bool {
        self.menu.as_ref().is_some_and(Menu::is_title)
    }

    fn skip_freeze(&mut self) {
        self.spectator.chase.set_view(View::Showcase);
        let freeze = pitlane_sim::ticks(self.game.world().countdown().min(10.0));
        for _ in 0..=freeze {
            self.tick(None);
        }
    }

    /// Reloads what was saved, and runs the ticks that are due.
    pub(crate) fn advance(&mut self, mut audio: Option<&mut Audio>) {
        if let Some(line) = self.reloader.poll(&mut self.game) {
            self.toast = Some((line.replacen("reloaded", "Reloaded", 1), Instant::now()));
            self.menu.iter_mut().for_each(Menu::refresh);
            self.is_fair = false;
        }
        self.is_fair &= !(self.tools.open || self.tools.paused || self.tools.slow || self.at_title());
        if self.at_title() && self.game.world().race.phase == Phase::Over {
            self.choose(Choice::Preview);
        }
        let elapsed = self.last_frame.replace(Instant::now()).map_or(0.0, |last| last.elapsed().as_secs_f64());
        if let Some(review) = self.review.as_mut().filter(|_| self.menu.is_none()) {
            let events =
                review.advance(elapsed.min(LONGEST_FRAME), &self.controls, &mut self.game, &mut self.spectator);
            audio.iter_mut().for_each(|audio| {
                audio.play(&self.game.world(), &events, self.spectator.rider, &self.spectator.camera(1.0))
            });
        } else if self.menu.is_none() || self.at_title() {
            self.owed += self.tools.game_time(elapsed.min(LONGEST_FRAME));
        }
        let behind = self.controls.looks_behind(&self.game.world().catalog, &self.preferences);
        let view = if self.at_title() || self.is_finished() {
            View::Showcase
        } else if behind {
            View::Behind
        } else {
            View::Ahead
        };
        self.spectator.chase.steady = self.preferences.reduced_motion;
        while self.owed >= seconds(1) {
            self.owed -= seconds(1);
            self.spectator.chase.set_view(view);
            self.tick(audio.as_deref_mut());
        }
        if let Some(audio) = audio {
            audio.volume = self.preferences.volume;
            let (world, camera) = (self.game.world(), self.spectator.camera(1.0));
            let is_moving = self.review.as_ref().map_or(!self.tools.paused, |review| review.playing);
            audio.hum((self.menu.is_none() && is_moving).then_some((&world, &camera)));
            if std::mem::take(&mut self.stepped) {
                audio.click();
            }
        }
        let notices = self.game.scripts().notices();
        console::notices(&notices);
        self.tools.console.hear(&notices);
        if let Some(tick) = replays::tick_of_error(&notices).filter(|_| self.review.is_none()) {
            replays::point_to(&mut self.game, tick);
            let name = self.game.replay_file().map(|file| format!("This race is recorded in {}", file.display()));
            self.toast = name.map(|text| (text, Instant::now())).or(self.toast.take());
        }
    }

    fn tick(&mut self, audio: Option<&mut Audio>) {
        let input = self.controls.take(&self.game.world().catalog, &self.preferences);
        let events = self.game.tick((!self.at_title()).then_some(input));
        if !self.at_title() && !std::mem::replace(&mut self.is_kept, true) {
            replays::keep(&mut self.game, &self.launch.selection);
        }
        let world = self.game.world();
        self.spectator.observe(&world, &events);
        if let Some(audio) = audio.filter(|_| self.menu.is_none()) {
            audio.play(&world, &events, PLAYER, &self.spectator.camera(1.0));
        }
        let lapped = self.is_fair && events.iter().any(|event| matches!(event, Event::Lap { bike: PLAYER, .. }));
        if let Some(lap) =
            world.bike(PLAYER).best_lap().filter(|lap| lapped && self.records.enter(&world.terrain.course, *lap))
        {
            self.records.save();
            self.spectator.hud.set_record(&world, lap);
        }
    }

    pub(crate) fn ui(&mut self, ui: &mut egui::Ui) {
        if self.menu.is_some() {
            self.use_menu(|menu, cx| menu.show(ui, cx));
        } else if let Some(review) = &self.review {
            let ask = review.show(ui, &self.game, &mut self.spectator);
            if self.spectator.free.is_none() && self.game.rehearsal().is_none() {
                self.spectator.hud(ui, &self.game, &self.preferences, self.blend());
            }
            ask.into_iter().for_each(|ask| self.ask(ask));
        } else {
            self.controls.click(self.spectator.hud(ui, &self.game, &self.preferences, self.blend()));
        }
        hud::errors(&hud::Pen::new(ui), &self.game.open_errors());
        self.tools.show(ui, &mut self.game);
        self.typing = ui.ctx().text_edit_focused();
        // A long message stays for long enough to be read.
        let left = |(text, since): &(String, Instant)| {
            TOAST_SECONDS.max(text.len() as f32 / 16.0) - since.elapsed().as_secs_f32()
        };
        self.toast.take_if(|toast| left(toast) < 0.0);
        if let Some(toast) = &self.toast {
            hud::toast(ui, &toast.0, (left(toast) * 3.0).clamp(0.0, 1.0));
        }
    }

    pub(crate) fn scene(&self) -> Scene {
        let mut scene = self.spectator.scene(&self.game.world(), self.blend());
        review::draw_traces(&mut scene, &self.game);
        scene
    }

    pub(crate) fn course(&self) -> Arc<Course> {
        self.game.world().terrain.course.clone()
    }

    /// The launch with the track that is being raced, whatever the menu has chosen since.
    pub(crate) fn launch_of_track(&self) -> Launch {
        let source = PathBuf::from(&self.course().source);
        let track = if source.is_file() { Some(source) } else { source.file_stem().map(PathBuf::from) };
        Launch { track, ..self.launch.clone() }
    }

    /// A folder or a zip that was dropped on the window.
    pub(crate) fn install(&mut self, path: &std::path::Path) {
        let said = crate::menu::install(&self.launch.selection, path);
        console::note(&said);
        self.toast = Some((said, Instant::now()));
        self.menu.iter_mut().for_each(Menu::refresh);
    }

    pub(crate) fn complain(&mut self, failure: Failure) {
        self.menu.get_or_insert_with(|| Menu::new(Page::Pause)).complaint = Some(failure.into_message());
    }

    pub(crate) fn finish(&self) -> Outcome {
        console::fail_if(!closing_errors(&self.game).is_empty() || self.had_errors)
    }

    fn close_recording(&mut self) {
        self.game.stop_recording().unwrap_or_else(console::warning);
    }

    fn blend(&self) -> f32 {
        self.review.as_ref().map_or((self.owed / seconds(1)) as f32, Review::blend)
    }

    /// When the new race cannot start, the old one stays, and the menu says why.
    fn restart(&mut self) -> bool {
        // What was chosen may belong to a mod that has since been switched off.
        let catalog = self.game.world().catalog.clone();
        self.launch.options.settings.retain(|(id, _)| catalog.settings.get(id).is_some());
        self.launch.options.mode.take_if(|mode| self.game.scripts().mode(Some(mode)).is_err());
        match start(&mut self.launch, self.keeps_seed) {
            Ok(game) => {
                self.had_errors |= !self.game.all_errors().is_empty();
                self.close_recording();
                (self.game, self.is_kept, self.review) = (game, false, None);
                self.begin();
                return true;
            }
            Err(failure) => self.complain(failure),
        }
        false
    }

    fn begin(&mut self) {
        let world = self.game.world();
        (self.spectator, self.last_frame, self.is_fair) =
            (Spectator::new(&world, PLAYER), None, self.launch.unsaved.is_none());
        self.spectator.hud.record = self.records.best(&world.terrain.course).map(|lap| (lap, false));
    }
}

impl Drop for Play {
    fn drop(&mut self) {
        // After a panic the race cannot be read, and the file is whole up to its last second.
        if !std::thread::panicking() {
            self.close_recording();
        }
    }
}

fn start(launch: &mut Launch, keeps_seed: bool) -> Outcome<Session> {
    if !keeps_seed {
        launch.options.seed = SystemTime::UNIX_EPOCH.elapsed().map_or(1, |now| u64::from(now.subsec_nanos()));
    }
    Ok(Session::new(launch.start()?, &launch.options).rewindable())
}

#[cfg(test)]
mod tests;
