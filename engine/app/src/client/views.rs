//! Shares the screen between the seats: a scene and a HUD for each.

use pitlane_render::{Camera, Scene, Viewport};
use pitlane_script::{Game, HudPart};
use pitlane_sim::{Event, World};

use super::hud::{self, Pen, Sight};
use super::preferences::Preferences;
use super::seats::{Hands, LocalSeats};
use super::sound::Listener;

impl LocalSeats {
    /// Once after each tick.
    pub(crate) fn observe(&mut self, world: &World, events: &[Event]) {
        self.all.iter_mut().for_each(|seat| seat.spectator.observe(world, events));
    }

    pub(crate) fn listeners(&self) -> Vec<Listener> {
        self.all.iter().map(|seat| seat.spectator.listener()).collect()
    }

    /// Whether the race is over for all of them.
    pub(crate) fn have_finished(&self, world: &World) -> bool {
        self.all.iter().all(|seat| hud::shows_results(world, world.bike(seat.bike)))
    }

    pub(crate) fn cameras(&self, blend: f32) -> Vec<(Camera, Viewport)> {
        let places = (0..).map(|index| Viewport::split(index, self.all.len()));
        self.all
            .iter()
            .zip(places)
            .map(|(seat, place)| (seat.spectator.camera(blend).fitted_to(place), place))
            .collect()
    }

    pub(crate) fn scenes(&self, world: &World, blend: f32) -> Vec<(Scene, Viewport)> {
        let places = (0..).map(|index| Viewport::split(index, self.all.len()));
        self.all.iter().zip(places).map(|(seat, place)| (seat.spectator.scene(world, blend, place), place)).collect()
    }

    /// Draws each HUD, and passes what is clicked on it to its bike.
    pub(crate) fn show_huds(&mut self, ui: &egui::Ui, game: &Game, preferences: &Preferences, blend: f32) {
        let (count, catalog) = (self.all.len(), game.world().catalog.clone());
        self.all.iter_mut().for_each(|seat| seat.spectator.draw(game, blend, None));
        let world = game.world();
        let is_over = count > 1 && self.have_finished(&world) && self.all[0].spectator.drawing.shows(HudPart::Results);
        for (index, seat) in self.all.iter_mut().enumerate().filter(|_| !is_over) {
            let (keys, spectator) = (seat.keys(&catalog, preferences), &mut seat.spectator);
            let place = Viewport::split(index, count);
            let camera = spectator.camera(blend).fitted_to(place);
            let clicks = Pen::within(ui, place, |pen| {
                let sight = Sight {
                    world: &world,
                    rider: world.bike(spectator.rider),
                    drawn: &spectator.drawing,
                    camera: &camera,
                };
                let clicks = spectator.hud.show(pen, &sight, &keys, preferences);
                match seat.hands {
                    Hands::On(_) => {}
                    Hands::Awaited => hud::invitation(pen, "PRESS A KEY OR A BUTTON TO JOIN"),
                    Hands::Unplugged(_) => hud::invitation(pen, "PLUG THE GAMEPAD BACK IN"),
                }
                clicks
            });
            seat.controls.click(clicks);
        }
        if count == 3 {
            Pen::within(ui, Viewport::split(3, count), |pen| hud::overview(pen, &world, !is_over));
        }
        hud::dividers(&Pen::new(ui), count);
        if is_over {
            let first = &self.all[0].spectator;
            first.hud.show_results(&Pen::new(ui), &world, None, first.drawing.results.as_ref(), "");
        }
    }
}
