//! A race that someone is playing. It ticks the race with their input, and hands what happens to the camera, the HUD and
//! the sound.

mod clock;
mod laps;
mod live;
mod menus;
mod toast;

use pitlane_files::Stored;
use pitlane_render::View;
use pitlane_sim::Phase;

use self::clock::Clock;
use self::laps::LapKeeper;
pub(crate) use self::live::LiveRace;
use self::toast::Toast;
use super::hud;
use super::menu::{Choice, Menu, Page};
use super::preferences::Preferences;
use super::seat::Seat;
use super::sound::Audio;

pub(crate) struct Play {
    pub(crate) race: LiveRace,
    pub(crate) seat: Seat,
    pub(crate) clock: Clock,
    pub(crate) laps: LapKeeper,
    pub(crate) preferences: Stored<Preferences>,
    pub(crate) toast: Toast,
    /// It pauses the race, unless it is the title.
    pub(crate) menu: Option<Menu>,
    /// Whether a menu has been stepped through since the last frame.
    owes_click: bool,
}

impl Play {
    pub(crate) fn new(race: LiveRace) -> Self {
        let (preferences, laps, mut toast) = (Preferences::load(), LapKeeper::load(), Toast::default());
        let test_drive = race.is_test_drive().then_some("Test drive: Esc goes back to the editor");
        let problem = preferences.problem().or(laps.records.problem());
        if let Some(text) = problem.map(ToString::to_string).or(test_drive.map(str::to_owned)) {
            toast.say(text);
        }
        let seat = Seat::new(&race.session.world());
        let mut play =
            Self { race, seat, clock: Clock::default(), laps, preferences, toast, menu: None, owes_click: false };
        play.begin();
        play
    }

    /// Readies everything for a race that has just started.
    fn begin(&mut self) {
        let world = self.race.session.world();
        self.seat.move_to(&world);
        (self.clock, self.laps.is_fair) = (Clock::default(), !self.race.is_test_drive());
        self.seat.spectator.hud.record = self.laps.records.best(&world.terrain.course).map(|lap| (lap, false));
    }

    /// Opens the title, with the AI racing behind it.
    pub(crate) fn open_title(&mut self) {
        self.menu.insert(Menu::new(Page::Title)).complaint = self.toast.take();
        self.skip_freeze();
    }

    fn at_title(&self) -> bool {
        self.menu.as_ref().is_some_and(Menu::is_title)
    }

    fn skip_freeze(&mut self) {
        self.seat.spectator.chase.set_view(View::Showcase);
        let freeze = pitlane_sim::ticks(self.race.session.world().countdown().min(10.0));
        for _ in 0..=freeze {
            self.tick(None);
        }
    }

    /// Whether the race is over for the player.
    fn is_finished(&self) -> bool {
        let world = self.race.session.world();
        hud::shows_results(&world, world.bike(self.seat.bike))
    }

    /// Whether a menu has stopped the race.
    pub(crate) fn is_paused(&self) -> bool {
        self.menu.is_some() && !self.at_title()
    }

    /// Lets this many seconds of the race pass.
    pub(crate) fn advance(&mut self, game_time: f64, mut audio: Option<&mut Audio>) {
        self.laps.is_fair &= !self.at_title();
        if self.at_title() && self.race.session.world().race.phase == Phase::Over {
            self.choose(Choice::Preview);
        }
        let view = self.view();
        self.seat.spectator.chase.steady = self.preferences.reduced_motion;
        for _ in 0..self.clock.pass(game_time) {
            self.seat.spectator.chase.set_view(view);
            self.tick(audio.as_deref_mut());
        }
    }

    fn view(&self) -> View {
        if self.at_title() || self.is_finished() {
            View::Showcase
        } else if self.seat.controls.looks_behind(&self.race.session.world().catalog, &self.preferences) {
            View::Behind
        } else {
            View::Ahead
        }
    }

    fn tick(&mut self, audio: Option<&mut Audio>) {
        let is_driven = !self.at_title();
        let input = self.seat.controls.take(&self.race.session.world().catalog, &self.preferences);
        let events = self.race.session.tick(is_driven.then_some(input));
        if is_driven {
            self.race.keep_recording();
        }
        let (world, spectator) = (self.race.session.world(), &mut self.seat.spectator);
        spectator.observe(&world, &events);
        if let Some(audio) = audio.filter(|_| self.menu.is_none()) {
            audio.play(&world, &events, self.seat.bike, &spectator.camera(1.0));
        }
        if let Some(lap) = self.laps.observe(&world, &events, self.seat.bike) {
            spectator.hud.set_record(&world, lap);
        }
    }

    /// Keeps up the sounds that no event causes: the engines, while the race `is_moving`, and the menu's clicks.
    pub(crate) fn sound(&mut self, audio: &mut Audio, is_moving: bool) {
        audio.volume = self.preferences.volume;
        let (world, camera) = (self.race.session.world(), self.seat.spectator.camera(1.0));
        audio.hum((self.menu.is_none() && is_moving).then_some((&world, &camera)));
        if std::mem::take(&mut self.owes_click) {
            audio.click();
        }
    }

    /// Draws the HUD, and passes what is clicked on it to the bike.
    pub(crate) fn show_hud(&mut self, ui: &egui::Ui) {
        let clicks = self.seat.spectator.hud(ui, &self.race.session, &self.preferences, self.clock.blend());
        self.seat.controls.click(clicks);
    }
}
