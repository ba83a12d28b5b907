//! The HUD, laid out for a screen 720 points high, or 560 in one view of a split screen.

mod callouts;
mod cursor;
mod dashboard;
mod gaps;
mod map;
mod overlay;
mod pen;
mod prompts;
mod results;
mod screen_effects;
mod split;
mod widgets;

pub(crate) use map::Map;
pub(crate) use overlay::{MEND_IT, errors, errors_with_advice, toast};
pub(crate) use pen::{
    ACCENT, AMBER, DANGER, DIM, NIGHT, OWN, PANEL, PLATE, Pen, READY, SELECTED, WHITE, avoids_green, heavy,
    install_style, set_avoids_green, tint, without_green,
};
use pitlane_render::Camera;
use pitlane_script::{Drawing, DrawnResults, HudPart};
use pitlane_sim::{Bike, BikeId, Command, Event, Phase, World};
pub(crate) use split::{dividers, invitation, overview};

use self::callouts::Callouts;
use self::cursor::Cursor;
use self::gaps::Gaps;
use self::screen_effects::Hurts;
use crate::client::input::Keymap;
use crate::client::preferences::Preferences;

/// What the player asked for by clicking the HUD.
#[derive(Default)]
pub(crate) struct Clicks {
    pub(crate) select: Option<usize>,
    pub(crate) command: Option<Command>,
}

/// What a HUD is drawn from.
pub(crate) struct Sight<'a> {
    pub(crate) world: &'a World,
    pub(crate) rider: &'a Bike,
    /// By the mods.
    pub(crate) drawn: &'a Drawing,
    pub(crate) camera: &'a Camera,
}

#[derive(Default)]
pub(crate) struct Hud {
    callouts: Callouts,
    hurts: Hurts,
    gaps: Gaps,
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
        self.gaps.observe(world);
    }

    pub(crate) fn set_record(&mut self, world: &World, lap: f64) {
        if self.record.replace((lap, true)).is_some() {
            self.callouts.announce(world, "YOUR BEST LAP");
        }
    }

    pub(crate) fn show(&mut self, pen: &Pen, sight: &Sight, keys: &Keymap, preferences: &Preferences) -> Clicks {
        let &Sight { world, rider, drawn, .. } = sight;
        let is_done = shows_results(world, rider) && drawn.shows(HudPart::Results);
        if is_done && pen.is_split() {
            results::waiting(pen, rider);
        } else if is_done && self.foot == 0.0 {
            self.show_results(pen, world, Some(rider), drawn.results.as_ref(), "");
        } else {
            return self.show_riding(pen, sight, keys, preferences);
        }
        Clicks::default()
    }

    pub(crate) fn show_riding(&mut self, pen: &Pen, sight: &Sight, keys: &Keymap, preferences: &Preferences) -> Clicks {
        let (pen, &Sight { world, rider, drawn, camera }) = (&pen.above(self.foot), sight);
        let is_frozen = world.race.phase == Phase::Freeze && self.foot == 0.0;
        let pressed = self.cursor.advance(&drawn.widgets, is_frozen);
        for (color, opacity) in &drawn.tints {
            pen.painter.rect_filled(pen.view, 0.0, tint(*color).gamma_multiply(*opacity));
        }
        if !preferences.reduced_motion {
            screen_effects::speed_lines(pen, world, rider);
        }
        self.hurts.show(pen, world, rider, camera);
        if drawn.shows(HudPart::Names) {
            split::name_tags(pen, world, rider, camera);
        }
        let select = dashboard::show(pen, world, rider, keys, drawn, &self.gaps);
        let command = widgets::show(pen, drawn, camera, keys, is_frozen.then_some(&self.cursor)).or(pressed);
        self.callouts.show(pen, world, rider, drawn, keys);
        Clicks { select, command }
    }

    /// The table for one rider, or for all the players: a mode's `own`, or else the usual one. `footer` says what can be done next.
    pub(crate) fn show_results(
        &self,
        pen: &Pen,
        world: &World,
        rider: Option<&Bike>,
        own: Option<&DrawnResults>,
        footer: &str,
    ) {
        results::show(pen, world, rider, own, self.record, footer);
    }
}
