//! A race that people are playing. It ticks the race with their input, and hands what happens to the camera, the HUD and
//! the sound.

mod clock;
mod laps;
mod live;
mod menus;
mod toast;
mod way_on;

use pitlane_files::Stored;
use pitlane_render::View;
use pitlane_sim::Phase;

pub(crate) use self::clock::Clock;
pub(crate) use self::laps::LapKeeper;
pub(crate) use self::live::LiveRace;
use self::toast::Toast;
use super::hud;
use super::input::{Controls, Device};
use super::menu::{Choice, Menu, Page};
use super::preferences::Preferences;
use super::records::Conditions;
use super::seats::{Hands, LocalSeats};
use super::sound::{Audio, Listener};
use crate::common::needs;

pub(crate) struct Play {
    pub(crate) race: LiveRace,
    pub(crate) seats: LocalSeats,
    /// Every key and gamepad together, for menus and for looking back at a race.
    pub(crate) controls: Controls,
    /// What the next race's seats are played with, when that has been chosen anew.
    devices: Option<Vec<Device>>,
    pub(crate) clock: Clock,
    pub(crate) laps: LapKeeper,
    pub(crate) preferences: Stored<Preferences>,
    pub(crate) toast: Toast,
    /// It pauses the race, unless it is the title.
    pub(crate) menu: Option<Menu>,
    /// Whether a menu has been stepped through since the last frame.
    owes_click: bool,
    /// For how many ticks the race has been over for everybody.
    results_shown: u64,
    /// Which of the buttons under the results is chosen.
    way_on: usize,
    /// Whether, at the last tick, the players had finished, and whether everybody had. Storage is saved as each comes true.
    stage: [bool; 2],
}

impl Play {
    pub(crate) fn new(race: LiveRace) -> Self {
        let (preferences, laps, mut toast) = (Preferences::load(), LapKeeper::load(), Toast::default());
        let test_drive = race.is_test_drive().then_some("Test drive: Esc goes back to the editor");
        let problem = preferences.problem().or(laps.records.problem());
        if let Some(text) = problem.map(ToString::to_string).or(test_drive.map(str::to_owned)) {
            toast.say(text);
        }
        let seats = LocalSeats::new(&race.session.world());
        let (controls, devices, clock, menu) = Default::default();
        let mut play = Self {
            race,
            seats,
            controls,
            devices,
            clock,
            laps,
            preferences,
            toast,
            menu,
            owes_click: false,
            results_shown: 0,
            way_on: 0,
            stage: [false; 2],
        };
        play.begin();
        play
    }

    /// Readies everything for a race that has just started.
    fn begin(&mut self) {
        let world = self.race.session.world();
        self.seats.move_to(&world, self.devices.take());
        (self.clock, self.laps.is_fair) =
            (Clock::default(), !self.race.is_test_drive() && self.race.launch.exec.is_empty());
        self.stage = [false; 2];
        (self.results_shown, self.way_on) = (0, 0);
        for seat in &mut self.seats.all {
            let best = self.laps.records.best(&world.terrain.course, &Conditions::of(&self.race.session, seat.bike));
            seat.spectator.hud.record = best.map(|lap| (lap, false));
        }
        // Behind the title, the track's card says it.
        if !self.at_title()
            && let Some(unmet) =
                needs::unmet(&world.terrain.course, self.race.session.scripts(), &self.race.launch.selection)
        {
            self.toast.say(format!("This track {}", unmet.replace('`', "")));
        }
    }

    /// Opens the title, with the AI racing behind it.
    pub(crate) fn open_title(&mut self) {
        self.menu.insert(Menu::new(Page::Title)).complaint = self.toast.take();
        self.race.abandon();
        self.skip_freeze();
    }

    pub(crate) fn at_title(&self) -> bool {
        self.menu.as_ref().is_some_and(Menu::is_title)
    }

    fn skip_freeze(&mut self) {
        self.seats.first().chase.set_view(View::Showcase);
        let freeze = pitlane_sim::ticks(self.race.session.world().countdown().min(10.0));
        for _ in 0..=freeze {
            self.tick(None);
        }
    }

    /// Whether a menu has stopped the race.
    pub(crate) fn is_paused(&self) -> bool {
        self.menu.is_some() && !self.at_title()
    }

    /// Lets this many seconds of the race pass.
    pub(crate) fn advance(&mut self, game_time: f64, mut audio: Option<&mut Audio>) {
        self.laps.is_fair &= !self.at_title();
        if self.at_title() && self.race.session.world().race.phase == Phase::Over {
            self.choose(&Choice::Preview);
        }
        for _ in 0..self.clock.pass(game_time) {
            self.aim_cameras();
            self.tick(audio.as_deref_mut());
        }
    }

    fn aim_cameras(&mut self) {
        let (at_title, world) = (self.at_title(), self.race.session.world());
        for seat in &mut self.seats.all {
            let view = if at_title || hud::shows_results(&world, world.bike(seat.bike)) {
                View::Showcase
            } else if seat.controls.looks_behind(&world.catalog, &seat.keys(&world.catalog, &self.preferences)) {
                View::Behind
            } else {
                View::Ahead
            };
            seat.spectator.chase.steady = self.preferences.reduced_motion;
            seat.spectator.chase.set_view(view);
        }
    }

    fn tick(&mut self, audio: Option<&mut Audio>) {
        let is_driven = !self.at_title();
        let inputs = self.seats.take_inputs(&self.race.session.world(), &self.preferences);
        let events = self.race.session.tick_with(if is_driven { &inputs } else { &[] });
        if is_driven {
            self.race.keep_recording();
        }
        let world = self.race.session.world();
        self.seats.observe(&world, &events);
        self.results_shown = if self.seats.have_finished(&world) { self.results_shown + 1 } else { 0 };
        if let Some(audio) = audio.filter(|_| self.menu.is_none()) {
            audio.play(&world, &events, &self.seats.listeners());
        }
        // The autopilot sets no records.
        self.laps.is_fair &= self.seats.all.iter().all(|seat| !matches!(seat.hands, Hands::Unplugged(_)));
        for index in 0..self.seats.all.len() {
            if let Some(lap) = self.laps.observe(&self.race.session, &events, self.seats.all[index].bike) {
                self.seats.all[index].spectator.hud.set_record(&world, lap);
                self.seats.all.iter_mut().for_each(|seat| seat.spectator.hud.record = Some((lap, true)));
            }
        }
        let stage = [self.results_shown > 0, world.race.phase == Phase::Over];
        drop(world);
        if std::mem::replace(&mut self.stage, stage) != stage && stage[0] && is_driven {
            self.race.save_storage().into_iter().for_each(|news| self.toast.say(news));
        }
    }

    /// Before the race is left: when the players have finished it, it gets its end.
    pub(crate) fn conclude(&mut self) {
        if !self.at_title() && self.seats.have_finished(&self.race.session.world()) {
            self.race.conclude();
        }
    }

    /// Keeps up the sounds that no event causes: the engines, while the race `is_moving`, and the menu's clicks.
    pub(crate) fn sound(&mut self, audio: &mut Audio, is_moving: bool, listeners: &[Listener]) {
        audio.volume = self.preferences.volume;
        audio.play_music((!self.at_title()).then_some(&self.race.session.world()), self.preferences.music);
        audio.hum((self.menu.is_none() && is_moving).then_some((&self.race.session.world(), listeners)));
        if std::mem::take(&mut self.owes_click) {
            audio.click();
        }
    }
}
