//! The modder's panel in a race: time controls, a console, each mod's state, a look into the world, its events, and a profiler.

mod console;
mod inspector;
mod overlay;
mod views;

use egui::{Ui, vec2};
use pitlane_render::{Camera, Viewport};
use pitlane_script::Game;
use pitlane_sim::Entity;
use winit::keyboard::KeyCode;

pub(crate) use self::console::{Console, Line};
use self::inspector::EventList;
use self::overlay::{Layers, Overlay};
use crate::client::hud::Pen;

const SLOW_MOTION: f64 = 0.2;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Console,
    State,
    World,
    Events,
    Profiler,
}

/// Whose time the race runs by.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Clock {
    #[default]
    Own,
    OwnServer,
    OtherServer,
}

#[derive(Default)]
pub(crate) struct DevTools {
    pub(crate) open: bool,
    pub(crate) paused: bool,
    pub(crate) slow: bool,
    /// A server's can be stopped by its host, but not stepped or slowed.
    pub(crate) clock: Clock,
    /// Single steps that have been asked for.
    steps: u32,
    page: Page,
    pub(crate) console: Console,
    layers: Layers,
    /// What has been clicked on.
    picked: Option<Entity>,
    events: EventList,
    /// The tick at which the profile began.
    profiled_from: u64,
    /// In seconds, smoothed.
    frame_time: f32,
}

impl DevTools {
    pub(crate) fn press(&mut self, key: KeyCode) {
        match key {
            KeyCode::F1 => (self.open, self.console.wants_focus) = (!self.open, true),
            KeyCode::F2 if self.clock != Clock::OtherServer => self.paused ^= true,
            KeyCode::F3 => self.step(),
            KeyCode::F4 => self.slow ^= true,
            _ => {}
        }
    }

    fn step(&mut self) {
        (self.paused, self.steps) = (true, self.steps + 1);
    }

    /// How much game time passes in this much real time.
    pub(crate) fn game_time(&mut self, real: f64) -> f64 {
        let speed = if self.paused {
            0.0
        } else if self.slow {
            SLOW_MOTION
        } else {
            1.0
        };
        real * speed + pitlane_sim::seconds(std::mem::take(&mut self.steps).into())
    }

    /// Notes what has happened since the last frame.
    pub(crate) fn hear_events(&mut self, game: &Game) {
        self.events.hear(game);
    }

    /// Draws what is switched on over each view. While the panel is open, a click picks a bike or a body.
    pub(crate) fn look_into(&mut self, ui: &Ui, game: &Game, views: &[(Camera, Viewport)], blend: f32) {
        let is_free = self.open && !ui.ctx().is_pointer_over_egui();
        let click =
            ui.input(|input| input.pointer.interact_pos().filter(|_| is_free && input.pointer.primary_clicked()));
        for (camera, viewport) in views.iter().filter(|_| self.open || self.layers != Layers::default()) {
            Pen::within(ui, *viewport, |pen| {
                let overlay = Overlay { pen, camera: *camera, blend };
                overlay.draw(game, self.layers, self.picked.filter(|_| self.open));
                if let Some(entity) = click.and_then(|click| overlay.pick(&game.world(), click)) {
                    (self.picked, self.page) = (Some(entity), Page::World);
                }
            });
        }
    }

    /// Returns a line that has been entered in the console, which wants an `answer`.
    pub(crate) fn show(&mut self, ui: &Ui, game: &Game) -> Option<Line> {
        let profiling = self.open && self.page == Page::Profiler;
        if profiling != game.is_profiling() {
            game.set_profiling(profiling);
            self.profiled_from = game.world().tick;
        }
        if !self.open {
            let sign = match (self.paused, self.clock) {
                (true, Clock::Own) => Some("Paused: F2 goes on, F3 steps"),
                (true, _) => Some("Paused for everybody: F2 goes on"),
                (false, _) => self.slow.then_some("Slow motion: F4 ends it"),
            };
            sign.into_iter().for_each(|sign| crate::client::hud::toast(ui, sign, 1.0));
            return None;
        }
        let window = egui::Window::new("Modder's tools").default_pos([170.0, 26.0]).default_size(vec2(620.0, 300.0));
        window.collapsible(false).show(ui.ctx(), |ui| {
            ui.horizontal(|ui| {
                for (page, label) in [
                    (Page::Console, "Console"),
                    (Page::State, "State"),
                    (Page::World, "World"),
                    (Page::Events, "Events"),
                    (Page::Profiler, "Profiler"),
                ] {
                    ui.selectable_value(&mut self.page, page, label);
                }
                ui.separator();
                if self.clock != Clock::OtherServer {
                    ui.toggle_value(&mut self.paused, "Pause F2");
                }
                if self.clock == Clock::Own {
                    if ui.button("Step F3").clicked() {
                        self.step();
                    }
                    ui.toggle_value(&mut self.slow, "Slow F4");
                }
                self.frame_time += (ui.input(|input| input.unstable_dt) - self.frame_time) * 0.05;
                ui.weak(format!("tick {}, {:.0} fps", game.world().tick, 1.0 / self.frame_time));
            });
            ui.separator();
            match self.page {
                Page::Console => self.console.show(ui, game),
                Page::State => views::state(ui, game),
                Page::World => {
                    ui.horizontal(|ui| {
                        ui.checkbox(&mut self.layers.colliders, "Colliders");
                        ui.checkbox(&mut self.layers.touches, "Touch radii");
                        ui.checkbox(&mut self.layers.aims, "The AI's aim");
                    });
                    inspector::show(ui, game, self.picked);
                }
                Page::Events => self.events.show(ui),
                Page::Profiler => views::profile(ui, game, game.world().tick.saturating_sub(self.profiled_from)),
            }
        });
        self.console.entered.take()
    }
}
