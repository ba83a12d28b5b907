//! The HUD, laid out for a screen 720 points high.

mod callouts;
mod dashboard;
mod overlay;
mod pen;
mod results;
mod widgets;

use pitlane_render::Camera;
use pitlane_script::Game;
use pitlane_sim::{Command, Event, Phase, World};

pub(crate) use overlay::toast;
pub(crate) use pen::{ACCENT, DIM, heavy, install_style};

use self::callouts::Callouts;
use self::pen::Pen;
use crate::preferences::Preferences;
use crate::spectator::PLAYER;

/// What the player asked for by clicking the HUD.
#[derive(Default)]
pub(crate) struct Clicks {
    pub(crate) select: Option<usize>,
    pub(crate) command: Option<Command>,
}

#[derive(Default)]
pub(crate) struct Hud {
    callouts: Callouts,
}

/// The scale that makes a window 720 points high, or wide enough if it is narrow.
pub(crate) fn pixels_per_point([width, height]: [u32; 2]) -> f32 {
    (height as f32 / 720.0).min(width as f32 / 1100.0).max(0.1)
}

/// Whether the race is over for the player.
pub(crate) fn shows_results(world: &World) -> bool {
    let player = world.bike(PLAYER);
    world.race.phase == Phase::Over || player.finish_time.is_some() || player.retired_at.is_some()
}

impl Hud {
    pub(crate) fn observe(&mut self, world: &World, events: &[Event]) {
        self.callouts.observe(world, events);
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut egui::Ui,
        game: &Game,
        preferences: &Preferences,
        camera: &Camera,
    ) -> Clicks {
        let drawn = game.draw(PLAYER);
        let (world, pen) = (game.world(), Pen::new(ui));
        let mut clicks = Clicks::default();
        if shows_results(&world) {
            results::show(&pen, &world);
        } else {
            self.callouts.show_hurt(&pen, &world, camera);
            clicks.select = dashboard::show(&pen, &world, preferences);
            clicks.command = widgets::show(&pen, &drawn, camera);
            self.callouts.show(&pen, &world, &drawn);
        }
        overlay::errors(&pen, &game.open_errors());
        clicks
    }
}
