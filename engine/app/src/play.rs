//! A race that someone is playing: real time, their input, reloads and the pause menu.

use std::sync::Arc;
use std::time::{Instant, SystemTime};

use gilrs::Button;
use pitlane_render::Scene;
use pitlane_script::Game;
use pitlane_sim::{Control, Terrain, seconds};
use winit::keyboard::KeyCode;

use crate::audio::Audio;
use crate::commands::race::closing_errors;
use crate::console::{self, Failure, Outcome};
use crate::controls::{Controls, Switch};
use crate::hud;
use crate::launch::Launch;
use crate::menu::{Choice, Menu};
use crate::preferences::Preferences;
use crate::spectator::{PLAYER, Spectator};
use crate::watch::Reloader;

/// After a longer frame than this, the race slows down instead of jumping.
const LONGEST_FRAME: f64 = 0.25;
const TOAST_SECONDS: f32 = 3.0;

pub(crate) struct Play {
    launch: Launch,
    keeps_seed: bool,
    game: Game,
    reloader: Reloader,
    spectator: Spectator,
    pub(crate) controls: Controls,
    pub(crate) audio: Option<Audio>,
    preferences: Preferences,
    /// Open while the race is paused.
    menu: Option<Menu>,
    toast: Option<(String, Instant)>,
    last_frame: Option<Instant>,
    /// Seconds that the ticks lag behind the clock.
    owed: f64,
    had_errors: bool,
    pub(crate) wants_to_quit: bool,
}

impl Play {
    pub(crate) fn new(mut launch: Launch, keeps_seed: bool) -> Outcome<Self> {
        let reloader = Reloader::new(&launch.selection);
        let game = start(&mut launch, keeps_seed)?;
        let spectator = Spectator::new(&game.world());
        Ok(Self {
            launch,
            keeps_seed,
            game,
            reloader,
            spectator,
            controls: Controls::default(),
            audio: None,
            preferences: Preferences::load(),
            menu: None,
            toast: None,
            last_frame: None,
            owed: 0.0,
            had_errors: false,
            wants_to_quit: false,
        })
    }

    pub(crate) fn switch(&mut self, switch: Switch, down: bool) {
        self.controls.set(switch, down);
        if !down {
            return;
        }
        let rebinding = self.menu.as_mut().and_then(|menu| menu.rebinding.take());
        match (switch, rebinding) {
            (Switch::Key(_), Some(action)) => {
                switch.name().into_iter().for_each(|key| self.preferences.rebind(&action, &key))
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

    /// Reloads what was saved, and runs the ticks that are due.
    pub(crate) fn advance(&mut self) {
        if let Some(line) = self.reloader.poll(&mut self.game) {
            self.toast = Some((line.replacen("reloaded", "Reloaded", 1), Instant::now()));
        }
        let elapsed = self.last_frame.replace(Instant::now()).map_or(0.0, |last| last.elapsed().as_secs_f64());
        match self.menu {
            Some(_) => self.controls.forget_presses(),
            None => self.owed += elapsed.min(LONGEST_FRAME),
        }
        while self.owed >= seconds(1) {
            self.owed -= seconds(1);
            let input = self.controls.take(&self.game.world().catalog, &self.preferences);
            let events = self.game.tick(&[Control::Manual(input)]);
            self.spectator.observe(&self.game.world(), &events);
            if let Some(audio) = &mut self.audio {
                audio.play(&self.game.world(), &events, &self.spectator.camera(1.0));
            }
        }
        if let Some(audio) = &mut self.audio {
            let world = self.game.world();
            audio.hum(
                (self.menu.is_none() && world.bike(PLAYER).is_active()).then(|| world.bike(PLAYER).velocity.length()),
            );
        }
        console::notices(&self.game.scripts().notices());
    }

    pub(crate) fn ui(&mut self, ui: &mut egui::Ui) {
        let blend = self.blend();
        let clicks = self.spectator.hud(ui, &self.game, &self.preferences, blend);
        self.controls.click(clicks);
        match self.menu.as_mut().and_then(|menu| menu.show(ui, &self.game, &mut self.launch, &self.preferences)) {
            Some(Choice::Resume) => self.menu = None,
            Some(Choice::Restart) => self.restart(),
            Some(Choice::Quit) => self.wants_to_quit = true,
            None => {}
        }
        self.toast.take_if(|(_, since)| since.elapsed().as_secs_f32() > TOAST_SECONDS);
        if let Some((text, since)) = &self.toast {
            hud::toast(ui, text, ((TOAST_SECONDS - since.elapsed().as_secs_f32()) * 3.0).clamp(0.0, 1.0));
        }
    }

    pub(crate) fn scene(&self) -> (Arc<Terrain>, Scene) {
        let world = self.game.world();
        (world.terrain.clone(), self.spectator.scene(&world, self.blend()))
    }

    pub(crate) fn finish(&self) -> Outcome {
        console::fail_if(!closing_errors(&self.game).is_empty() || self.had_errors)
    }

    fn blend(&self) -> f32 {
        (self.owed / seconds(1)) as f32
    }

    /// When the new race cannot start, the old one stays, and the menu says why.
    fn restart(&mut self) {
        match start(&mut self.launch, self.keeps_seed) {
            Ok(game) => {
                self.had_errors |= !self.game.all_errors().is_empty();
                self.spectator = Spectator::new(&game.world());
                (self.game, self.menu, self.last_frame) = (game, None, None);
            }
            Err(failure) => {
                self.menu.get_or_insert_default().complaint = Some(match failure {
                    Failure::Message(message) => message,
                    Failure::Reported => "The stock game does not load. Mend its error, then restart.".into(),
                });
            }
        }
    }
}

fn start(launch: &mut Launch, keeps_seed: bool) -> Outcome<Game> {
    if !keeps_seed {
        launch.options.seed = SystemTime::UNIX_EPOCH.elapsed().map_or(1, |now| u64::from(now.subsec_nanos()));
    }
    launch.start()
}
