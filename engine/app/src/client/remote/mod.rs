//! A race on a server, as the person at this machine sees, hears and rides it.

pub(crate) mod notices;

use pitlane_net::{Follower, Prediction, Rider};
use pitlane_render::{Scene, View, Viewport};
use pitlane_script::{Game, HudPart};
use pitlane_sim::{Bike, BikeId, Catalog, Event, Input, World};

use super::hud::{self, Pen, Sight};
use super::input::{Controls, Device, Keymap, helped};
use super::play::LapKeeper;
use super::preferences::Preferences;
use super::records::Conditions;
use super::sound::Audio;
use super::spectator::Spectator;

/// One race's view.
pub(crate) struct RemoteView {
    /// The race's number, and the own bike in it.
    race: (u32, Option<BikeId>),
    pub(crate) spectator: Spectator,
    /// As it is shown: eased, and without what is only for others.
    pub(crate) world: World,
    /// Whether this machine has ridden the bike from the start, so that its laps can be records.
    is_fair: bool,
}

impl RemoteView {
    /// Keeps `view` in step with a race: there is one while that is being predicted.
    pub(crate) fn follow(view: &mut Option<Self>, race: Option<&Follower>, laps: &LapKeeper) {
        let Some((race, prediction)) = race.and_then(|race| Some((race, race.prediction()?))) else {
            return *view = None;
        };
        let key = (race.number(), race.bike());
        if view.as_ref().is_none_or(|view| view.race != key) {
            let world = prediction.seen_by(race.bike());
            let mut spectator = Spectator::new(&world, race.bike().unwrap_or(world.standings()[0].id));
            let conditions = Conditions::of(prediction.game(), spectator.rider);
            spectator.hud.record = laps.records.best(&world.terrain.course, &conditions).map(|lap| (lap, false));
            *view = Some(Self { race: key, spectator, is_fair: world.race_time() == 0.0, world });
        }
        view.iter_mut().for_each(|view| view.is_fair &= race.is_untouched());
    }

    /// Whether the own bike is still in the race, as far as the server has said.
    fn is_riding(&self, confirmed: &World) -> bool {
        self.race.1.is_some_and(|own| !hud::shows_results(confirmed, confirmed.bike(own)))
    }

    /// Follows the next bike. Somebody who is riding follows only their own, unless it is a wreck.
    pub(crate) fn watch_next(&mut self, race: &Follower) {
        if !self.must_see_own(race) {
            self.look_at(self.spectator.next_rider(&self.world));
        }
    }

    fn must_see_own(&self, race: &Follower) -> bool {
        let is_riding = race.confirmed().is_some_and(|confirmed| self.is_riding(&confirmed.world()));
        is_riding && self.race.1.and_then(|own| self.world.bikes.get(own.index())).is_some_and(Bike::is_active)
    }

    pub(crate) fn look_at(&mut self, bike: BikeId) {
        (self.spectator.rider, self.spectator.free, self.spectator.hud.foot) = (bike, None, 0.0);
        self.spectator.cut(&self.world, View::Ahead);
    }

    pub(crate) fn scene(&self, blend: f32) -> (Scene, Viewport) {
        (self.spectator.scene(&self.world, blend, Viewport::WHOLE), Viewport::WHOLE)
    }

    /// The results are the confirmed game's, and all else the predicted one's.
    pub(crate) fn show(&mut self, ui: &egui::Ui, race: &Follower, controls: &mut Controls, preferences: &Preferences) {
        let Some((confirmed, prediction)) = race.confirmed().zip(race.prediction()) else { return };
        let (pen, own, confirmed) = (Pen::new(ui), self.race.1, confirmed.world());
        if let Some(own) = own.filter(|own| self.spectator.rider != *own && self.must_see_own(race)) {
            self.look_at(own);
        }
        self.spectator.draw(prediction.game(), race.blend(), Some(&self.world));
        let (rider, is_own) = (self.spectator.rider, own == Some(self.spectator.rider));
        // What mods show to another rider is that rider's own, but for what is in the world.
        if !is_own {
            let all = std::mem::take(&mut self.spectator.drawing);
            let kept = &mut self.spectator.drawing;
            (kept.lines, kept.looks, kept.results) = (all.lines, all.looks, all.results);
        }
        let drawn = &self.spectator.drawing;
        if (race.has_ended() || (is_own && !self.is_riding(&confirmed))) && drawn.shows(HudPart::Results) {
            let footer = match race.has_ended() {
                true if confirmed.race.sequel().is_some() => "The next race starts in a moment",
                true => "Back to the lobby in a moment",
                false => "Tab  watch the others      Esc  menu",
            };
            let own = own.map(|own| confirmed.bike(own));
            return self.spectator.hud.show_results(&pen, &confirmed, own, drawn.results.as_ref(), footer);
        }
        let (keys, camera) =
            (controls.keymap(Device::All, &self.world.catalog, preferences), self.spectator.camera(race.blend()));
        let sight = Sight { world: &self.world, rider: self.world.bike(rider), drawn, camera: &camera };
        let clicks = self.spectator.hud.show_riding(&pen, &sight, &keys, preferences);
        if is_own {
            controls.click(clicks);
        } else {
            notices::watching(&pen, &self.world.bike(rider).name);
        }
    }
}

/// The person at this machine, for one frame.
pub(crate) struct Person<'a> {
    pub(crate) view: Option<&'a mut RemoteView>,
    /// `None` while they are in a menu, and the autopilot rides.
    pub(crate) controls: Option<&'a mut Controls>,
    pub(crate) preferences: &'a Preferences,
    pub(crate) laps: &'a mut LapKeeper,
    pub(crate) audio: Option<&'a mut Audio>,
}

impl Person<'_> {
    fn keys(&self, catalog: &Catalog) -> Keymap {
        Keymap::new(Device::All, catalog, self.preferences)
    }
}

impl Rider for Person<'_> {
    fn input(&mut self, predicted: &Game, bike: BikeId) -> Input {
        let catalog = predicted.world().catalog.clone();
        let keys = self.keys(&catalog);
        self.view.iter_mut().for_each(|view| view.is_fair &= self.controls.is_some());
        let own = self.controls.as_mut().map(|controls| controls.take(&catalog, &keys));
        own.map_or_else(|| predicted.suggest(bike), |own| helped(own, &predicted.world(), bike, self.preferences))
    }

    fn observe(&mut self, prediction: &Prediction, events: &[Event]) {
        let catalog = prediction.game().world().catalog.clone();
        let looks_behind =
            self.controls.as_ref().is_some_and(|controls| controls.looks_behind(&catalog, &self.keys(&catalog)));
        let Some(RemoteView { race, spectator, world, .. }) = self.view.as_deref_mut() else { return };
        *world = prediction.seen_by(race.1);
        let own = world.bikes.get(spectator.rider.index()).filter(|bike| race.1 == Some(bike.id));
        let is_done = own.is_some_and(|own| hud::shows_results(world, own));
        spectator.chase.steady = self.preferences.reduced_motion;
        spectator.chase.set_view(match (is_done, looks_behind) {
            (true, _) => View::Showcase,
            (_, true) => View::Behind,
            _ => View::Ahead,
        });
        spectator.observe(world, events);
        self.audio.iter_mut().for_each(|audio| audio.play(world, events, &[spectator.listener()]));
    }

    fn confirm(&mut self, confirmed: &Game, events: &[Event]) {
        let (world, Some(view)) = (confirmed.world(), self.view.as_deref_mut()) else { return };
        let own = view.race.1.filter(|own| view.is_fair && own.index() < world.bikes.len());
        let was_fair = std::mem::replace(&mut self.laps.is_fair, true);
        if let Some(lap) = own.and_then(|own| self.laps.observe(confirmed, events, own)) {
            view.spectator.hud.set_record(&view.world, lap);
        }
        self.laps.is_fair = was_fair;
    }
}
