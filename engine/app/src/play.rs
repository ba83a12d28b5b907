//! A race that someone is playing: real time, their input, reloads and the pause menu.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use gilrs::Button;
use pitlane_render::Scene;
use pitlane_script::Game;
use pitlane_sim::{Control, seconds};
use pitlane_track::Course;
use winit::keyboard::KeyCode;

use crate::audio::Audio;
use crate::commands::race::closing_errors;
use crate::console::{self, Failure, Outcome};
use crate::controls::{Controls, Switch};
use crate::devtools::DevTools;
use crate::hud;
use crate::launch::Launch;
use crate::menu::{Choice, Menu};
use crate::preferences::Preferences;
use crate::spectator::{PLAYER, Spectator};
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
    pub(crate) controls: Controls,

    preferences: Preferences,
    /// Open while the race is paused.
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
        let spectator = Spectator::new(&game.world());
        let toast =
            launch.unsaved.as_ref().map(|_| ("Test drive: Esc goes back to the editor".to_owned(), Instant::now()));
        Ok(Self {
            launch,
            keeps_seed,
            game,
            reloader,
            spectator,
            controls: Controls::default(),

            preferences: Preferences::load(),
            menu: None,
            tools: DevTools::default(),
            typing: false,
            toast,
            last_frame: None,
            owed: 0.0,
            had_errors: false,
            exit: None,
        })
    }

    pub(crate) fn switch(&mut self, switch: Switch, down: bool) {
        self.controls.set(switch, down && !self.typing);
        if !down {
            return;
        }
        let rebinding = self.menu.as_mut().and_then(|menu| menu.rebinding.take());
        match (switch, rebinding) {
            (Switch::Key(KeyCode::Escape), Some(_)) => {}
            (Switch::Key(_), Some(action)) => {
                self.menu.get_or_insert_default().complaint = self.rebind(&action, switch).err()
            }
            (Switch::Key(KeyCode::F1), _) => {
                (self.tools.open, self.tools.console.wants_focus) = (!self.tools.open, true)
            }
            (Switch::Key(KeyCode::F2), _) => self.tools.paused = !self.tools.paused,
            (Switch::Key(KeyCode::F3), _) => self.tools.step(),
            (Switch::Key(KeyCode::F4), _) => self.tools.slow = !self.tools.slow,
            _ if self.typing => {}
            (Switch::Key(KeyCode::Escape | KeyCode::F5) | Switch::Button(Button::Start), _)
                if self.launch.unsaved.is_some() =>
            {
                self.exit = Some(Exit::Edit);
            }
            (Switch::Key(KeyCode::Escape) | Switch::Button(Button::Start), _) => {
                self.menu = self.menu.is_none().then(Menu::default);
            }
            (Switch::Key(KeyCode::Enter | KeyCode::NumpadEnter) | Switch::Button(Button::North), _)
                if self.menu.is_none() && hud::shows_results(&self.game.world()) =>
            {
                self.restart();
            }
            _ => {}
        }
    }

    fn rebind(&mut self, action: &str, switch: Switch) -> Result<(), String> {
        let key =
            switch.name().ok_or("That key is the game's own. Use another letter or digit, Shift, Ctrl, Alt or Tab.")?;
        let key = self.preferences.check_free(&self.game.world().catalog, action, key)?;
        self.preferences.rebind(action, &key);
        Ok(())
    }

    /// Reloads what was saved, and runs the ticks that are due.
    pub(crate) fn advance(&mut self, mut audio: Option<&mut Audio>) {
        if let Some(line) = self.reloader.poll(&mut self.game) {
            self.toast = Some((line.replacen("reloaded", "Reloaded", 1), Instant::now()));
            self.menu.iter_mut().for_each(Menu::refresh);
        }
        let elapsed = self.last_frame.replace(Instant::now()).map_or(0.0, |last| last.elapsed().as_secs_f64());
        match self.menu {
            Some(_) => self.controls.forget_presses(),
            None => self.owed += self.tools.game_time(elapsed.min(LONGEST_FRAME)),
        }
        while self.owed >= seconds(1) {
            self.owed -= seconds(1);
            let input = self.controls.take(&self.game.world().catalog, &self.preferences);
            let events = self.game.tick(&[Control::Manual(input)]);
            self.spectator.observe(&self.game.world(), &events);
            if let Some(audio) = &mut audio {
                audio.play(&self.game.world(), &events, &self.spectator.camera(1.0));
            }
        }
        if let Some(audio) = audio {
            let world = self.game.world();
            audio.hum(
                (self.menu.is_none() && world.bike(PLAYER).is_active()).then(|| world.bike(PLAYER).velocity.length()),
            );
        }
        let notices = self.game.scripts().notices();
        console::notices(&notices);
        self.tools.console.hear(&notices);
    }

    pub(crate) fn ui(&mut self, ui: &mut egui::Ui) {
        let blend = self.blend();
        let clicks = self.spectator.hud(ui, &self.game, &self.preferences, blend);
        self.controls.click(clicks);
        match self.menu.as_mut().and_then(|menu| menu.show(ui, &self.game, &mut self.launch, &self.preferences)) {
            Some(Choice::Resume) => self.menu = None,
            Some(Choice::Restart) => self.restart(),
            Some(Choice::Edit) => self.exit = Some(Exit::Edit),
            Some(Choice::Quit) => self.exit = Some(Exit::Quit),
            None => {}
        }
        self.tools.show(ui, &mut self.game);
        self.typing = ui.ctx().text_edit_focused();
        self.toast.take_if(|(_, since)| since.elapsed().as_secs_f32() > TOAST_SECONDS);
        if let Some((text, since)) = &self.toast {
            hud::toast(ui, text, ((TOAST_SECONDS - since.elapsed().as_secs_f32()) * 3.0).clamp(0.0, 1.0));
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
        let said = crate::mods_screen::install(&self.launch.selection, path);
        console::note(&said);
        self.toast = Some((said, Instant::now()));
        self.menu.iter_mut().for_each(Menu::refresh);
    }

    pub(crate) fn complain(&mut self, failure: Failure) {
        self.menu.get_or_insert_default().complaint = Some(failure.into_message());
    }

    pub(crate) fn finish(&self) -> Outcome {
        console::fail_if(!closing_errors(&self.game).is_empty() || self.had_errors)
    }

    fn blend(&self) -> f32 {
        (self.owed / seconds(1)) as f32
    }

    /// When the new race cannot start, the old one stays, and the menu says why.
    fn restart(&mut self) {
        // What was chosen may belong to a mod that has since been switched off.
        let catalog = self.game.world().catalog.clone();
        self.launch.options.settings.retain(|(id, _)| catalog.settings.get(id).is_some());
        self.launch.options.mode.take_if(|mode| self.game.scripts().mode(Some(mode)).is_err());
        match start(&mut self.launch, self.keeps_seed) {
            Ok(game) => {
                self.had_errors |= !self.game.all_errors().is_empty();
                self.spectator = Spectator::new(&game.world());
                (self.game, self.menu, self.last_frame) = (game, None, None);
            }
            Err(failure) => self.complain(failure),
        }
    }
}

fn start(launch: &mut Launch, keeps_seed: bool) -> Outcome<Game> {
    if !keeps_seed {
        launch.options.seed = SystemTime::UNIX_EPOCH.elapsed().map_or(1, |now| u64::from(now.subsec_nanos()));
    }
    launch.start()
}
