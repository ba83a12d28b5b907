//! The HUD, laid out for a screen 720 points high, or 560 in one view of a split screen.

mod callouts;
mod cursor;
mod dashboard;
mod map;
mod overlay;
mod pen;
mod results;
mod screen_effects;
mod split;
mod widgets;

pub(crate) use map::Map;
pub(crate) use overlay::{errors, toast};
pub(crate) use pen::{ACCENT, AMBER, DANGER, DIM, PANEL, Pen, WHITE, heavy, install_style, tint};
use pitlane_render::Camera;
use pitlane_script::Game;
use pitlane_sim::{Bike, BikeId, Command, Event, Phase, World};
pub(crate) use split::{dividers, invitation, overview};

use self::callouts::Callouts;
use self::cursor::Cursor;
use self::screen_effects::Hurts;
use crate::client::input::Keymap;
use crate::client::preferences::Preferences;

/// What the player asked for by clicking the HUD.
#[derive(Default)]
pub(crate) struct Clicks {
    pub(crate) select: Option<usize>,
    pub(crate) command: Option<Command>,
}

#[derive(Default)]
pub(crate) struct Hud {
    callouts: Callouts,
    hurts: Hurts,
    pub(crate) cursor: Cursor,
    /// The best lap ever on this track, and whether it was set in this race.
    pub(crate) record: Option<(f64, bool)>,
    /// Points at the foot of the screen that a timeline takes.
    pub(crate) foot: f32,
}

/// The scale that makes a window 720 points high, or wide enough if it is narrow.
pub(crate) fn pixels_per_point([width, height]: [u32; 2]) -> f32 {
    (height as f32 / 720.0).min(width as f32 / 1100.0).max(0.1)
}

/// Whether the race is over for this bike.
pub(crate) fn shows_results(world: &World, rider: &Bike) -> bool {
    world.race.phase == Phase::Over || rider.finish_time.is_some() || rider.retired_at.is_some()
}

impl Hud {
    pub(crate) fn observe(&mut self, world: &World, events: &[Event], rider: BikeId) {
        self.callouts.observe(world, events, rider);
        self.hurts.observe(world, events, rider);
    }

    pub(crate) fn set_record(&mut self, world: &World, lap: f64) {
        if self.record.replace((lap, true)).is_some() {
            self.callouts.announce(world, "LAP RECORD");
        }
    }

    pub(crate) fn show(
        &mut self,
        pen: &Pen,
        game: &Game,
        rider: BikeId,
        keys: &Keymap,
        preferences: &Preferences,
        camera: &Camera,
    ) -> Clicks {
        let drawn = game.draw(rider);
        let (world, pen) = (game.world(), &pen.above(self.foot));
        let (rider, mut clicks) = (world.bike(rider), Clicks::default());
        let is_frozen = world.race.phase == Phase::Freeze && self.foot == 0.0;
        let pressed = self.cursor.advance(&drawn, is_frozen);
        if shows_results(&world, rider) && pen.is_split() {
            results::waiting(pen, rider);
        } else if shows_results(&world, rider) && self.foot == 0.0 {
            results::show(pen, &world, Some(rider), self.record);
        } else {
            if !preferences.reduced_motion {
                screen_effects::speed_lines(pen, &world, rider);
            }
            self.hurts.show(pen, &world, rider, camera);
            split::name_tags(pen, &world, rider, camera);
            clicks.select = dashboard::show(pen, &world, rider, keys, &widgets::panels(pen, &drawn));
            clicks.command = widgets::show(pen, &drawn, camera, keys, is_frozen.then_some(&self.cursor)).or(pressed);
            self.callouts.show(pen, &world, rider, &drawn, keys);
        }
        clicks
    }

    /// One table for everybody on a split screen.
    pub(crate) fn show_shared_results(&self, pen: &Pen, world: &World) {
        results::show(pen, world, None, self.record);
    }
}
