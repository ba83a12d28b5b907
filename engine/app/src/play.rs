//! A race that someone is playing: real time, their input, reloads and the pause menu.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use gilrs::Button;
use pitlane_render::{Scene, View};
use pitlane_script::Game;
use pitlane_sim::{Control, Event, Phase, seconds};
use pitlane_track::Course;
use winit::keyboard::KeyCode;

use crate::audio::Audio;
use crate::commands::race::closing_errors;
use crate::console::{self, Failure, Outcome};
use crate::controls::{Controls, Nav, Signal, Switch};
use crate::devtools::DevTools;
use crate::hud;
use crate::launch::Launch;
use crate::menu::{Choice, Context, Menu, Page};
use crate::preferences::Preferences;
use crate::records::Records;
use crate::spectator::{PLAYER, Spectator};
use crate::stored::Stored;
use crate::watch::Reloader;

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
    game: Game,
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
        Ok(play)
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

    fn is_finished(&self) -> bool {
        let world = self.game.world();
        hud::shows_results(&world, world.bike(PLAYER))
    }

    fn step_menu(&mut self, nav: Nav) {
        self.stepped = true;
        self.use_menu(|menu, cx| menu.step(nav, cx));
        self.controls.forget_presses();
    }

    fn use_menu(&mut self, work: impl FnOnce(&mut Menu, &mut Context) -> Option<Choice>) {
        let Self { game, launch, preferences, records, menu: Some(menu), .. } = self else { return };
        if let Some(choice) = work(menu, &mut Context { game, launch, preferences, records }) {
            self.choose(choice);
        }
    }

    fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Resume => self.menu = None,
            Choice::Start if self.restart() => self.menu = None,
            Choice::Preview if self.at_title() && self.restart() => self.skip_freeze(),
            Choice::Start | Choice::Preview => {}
            Choice::Title => self.menu = Some(Menu::new(Page::Title)),
            Choice::Edit => self.exit = Some(Exit::Edit),
            Choice::Quit => self.exit = Some(Exit::Quit),
        }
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
        if self.menu.is_none() || self.at_title() {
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
            audio.hum((self.menu.is_none() && !self.tools.paused).then_some((&world, &camera)));
            if std::mem::take(&mut self.stepped) {
                audio.click();
            }
        }
        let notices = self.game.scripts().notices();
        console::notices(&notices);
        self.tools.console.hear(&notices);
    }

    fn tick(&mut self, audio: Option<&mut Audio>) {
        let input = self.controls.take(&self.game.world().catalog, &self.preferences);
        let events = self.game.tick(&[if self.at_title() { Control::Auto } else { Control::Manual(input) }]);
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
            hud::errors(&hud::Pen::new(ui), &self.game.open_errors());
        } else {
            self.controls.click(self.spectator.hud(ui, &self.game, &self.preferences, self.blend()));
        }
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
        self.spectator.scene(&self.game.world(), self.blend())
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

    fn blend(&self) -> f32 {
        (self.owed / seconds(1)) as f32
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
                self.game = game;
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

fn start(launch: &mut Launch, keeps_seed: bool) -> Outcome<Game> {
    if !keeps_seed {
        launch.options.seed = SystemTime::UNIX_EPOCH.elapsed().map_or(1, |now| u64::from(now.subsec_nanos()));
    }
    launch.start()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(play: &mut Play, buttons: &[Button]) {
        for (button, down) in buttons.iter().flat_map(|button| [(button, true), (button, false)]) {
            play.signal(Signal::Switch(Switch::Button(*button), down));
        }
    }

    fn play() -> Play {
        Play::new(Launch::new(None, &Default::default()), true).ok().unwrap()
    }

    #[test]
    fn a_gamepad_alone_goes_from_the_title_to_a_chosen_race_and_pauses_it() {
        use Button::*;
        let mut play = play().with_title();
        press(&mut play, &[South, DPadDown, DPadDown, DPadRight, DPadDown, DPadRight, DPadUp, DPadUp, DPadUp, South]);
        assert!(play.menu.is_none());
        assert_eq!((&*play.course().name, play.game.world().tick), ("Mesa", 0));
        assert_eq!(play.game.world().bikes[1].driver.id(), "base:ace");
        press(&mut play, &[Start]);
        assert!(play.menu.is_some());
        press(&mut play, &[East]);
        assert!(play.menu.is_none());
    }

    #[test]
    fn the_camera_the_hud_and_the_frame_rate_never_change_the_race() {
        let hash = |frame: usize, watched: bool| {
            let (mut play, egui) = (play(), egui::Context::default());
            hud::install_style(&egui);
            play.signal(Signal::Trigger(Button::RightTrigger2, 1.0));
            play.signal(Signal::Switch(Switch::Button(Button::RightThumb), watched));
            play.preferences.reduced_motion = watched;
            for _ in 0..420 / frame {
                (play.owed, play.last_frame) = (seconds(frame as u64) + 0.001, None);
                play.advance(None);
                if watched {
                    egui.run_ui(Default::default(), |ui| play.ui(ui)).textures_delta.clear();
                    play.scene();
                }
            }
            (play.game.world().tick, play.game.hash())
        };
        assert_eq!(hash(1, false), hash(7, true));
    }
}
