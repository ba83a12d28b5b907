//! What comes and goes on the HUD: the countdown, banners, the prompt and the feed.

use egui::{Align2, Color32, Pos2, Rect, Stroke, vec2};
use pitlane_script::{Drawing, HudPart, Widget};
use pitlane_sim::{Bike, BikeId, Cue, Event, Phase, World, seconds, ticks};

use super::pen::{AMBER, DANGER, MARGIN, PLATE, Pen, WHITE, tint};
use crate::client::input::Keymap;

const FEED_LINES: usize = 5;
const BANNERS: usize = 3;

struct Message {
    text: String,
    color: Color32,
    until: u64,
}

#[derive(Default)]
pub(super) struct Callouts {
    feed: Vec<Message>,
    banners: Vec<Message>,
}

impl Callouts {
    pub(super) fn announce(&mut self, world: &World, text: &str) {
        self.banners.push(Message { text: text.to_owned(), color: AMBER, until: world.tick + ticks(2.0) });
    }

    pub(super) fn observe(&mut self, world: &World, events: &[Event], rider: BikeId) {
        let message = |text: &str, color, seconds: f64| Message {
            text: text.to_owned(),
            color,
            until: world.tick + ticks(seconds),
        };
        let for_player = |to: &Option<BikeId>| to.is_none_or(|bike| bike == rider);
        for event in events {
            match event {
                Event::Cue(Cue::Feed { text, color, to }) if for_player(to) => {
                    self.feed.push(message(text, tint(*color).lerp_to_gamma(WHITE, 0.35), 4.0))
                }
                Event::Cue(Cue::Banner { text, color, to, seconds }) if for_player(to) => {
                    self.banners.retain(|banner| banner.text != *text);
                    self.banners.push(message(text, tint(*color), f64::from(*seconds)));
                }
                Event::Lap { bike, lap } if *bike == rider && world.race.mode.laps && lap + 1 == world.race.laps => {
                    self.announce(world, "FINAL LAP");
                }
                _ => {}
            }
        }
        for (list, most) in [(&mut self.feed, FEED_LINES), (&mut self.banners, BANNERS)] {
            list.retain(|message| message.until > world.tick);
            list.drain(..list.len().saturating_sub(most));
        }
    }

    /// Banners stack under the countdown, so that none covers another.
    pub(super) fn show(&self, pen: &Pen, world: &World, rider: &Bike, drawn: &Drawing, keys: &Keymap) {
        let fade = |message: &Message| {
            message.color.gamma_multiply((seconds(message.until.saturating_sub(world.tick)) as f32 * 4.0).min(1.0))
        };
        // The countdown starts lower, clear of the gantry's lights.
        let is_starting =
            world.race.phase == Phase::Freeze || (world.race.phase == Phase::Running && world.race_time() < 0.8);
        let mut at = pen.screen.center_top() + vec2(0.0, if is_starting { 170.0 } else { 98.0 });
        let mut line = |text: &str, size: f32, color: Color32| {
            // The countdown is large enough to read without a plate.
            if size < 60.0 {
                let plate = Align2::CENTER_TOP.anchor_size(at, vec2(pen.measure(text, size) + 36.0, size * 1.18));
                pen.plate(plate, PLATE.gamma_multiply(f32::from(color.a()) / 255.0), Stroke::NONE);
            }
            at.y = pen.text(at, Align2::CENTER_TOP, text, size, color).bottom() + 5.0;
        };
        match world.race.phase {
            _ if !drawn.shows(HudPart::Banners) => {}
            Phase::Freeze => line(&format!("{:.0}", world.countdown().ceil()), 96.0, WHITE),
            _ if is_starting => line("GO!", 96.0, Color32::from_rgb(90, 245, 140)),
            _ => {}
        }

        if !drawn.shows(HudPart::Banners) {
        } else if rider.wrecked_at.is_some() {
            line("WRECKED", 44.0, DANGER);
        } else if world.is_held(rider.id) {
            line("RESCUING", 44.0, AMBER);
        } else if wrong_way(world, rider) {
            line("WRONG WAY", 44.0, DANGER);
        }
        self.banners
            .iter()
            .filter(|_| drawn.shows(HudPart::Banners))
            .for_each(|banner| line(&banner.text, 32.0, fade(banner)));
        for widget in &drawn.widgets {
            if let Widget::Banner { text, color } = widget {
                line(text, 24.0, tint(*color));
            }
        }
        if world.race.phase == Phase::Freeze && world.race.round == 1 && drawn.shows(HudPart::Banners) {
            goal(pen, world, at);
            at.y += 40.0;
        }
        let is_stuck = rider.stuck_for() > 0.9 && world.race.phase == Phase::Running && drawn.shows(HudPart::Banners);
        let own = is_stuck.then_some("Stuck? {brake} backs off, and {rescue} puts you on the road");
        for text in drawn.prompts.iter().take(BANNERS).map(String::as_str).chain(own) {
            at = super::prompts::show(pen, at, text, keys);
        }
        collecting(pen, world, rider, &keys.label("interact"));
        // The feed starts below any panel that is in its place.
        let column =
            Rect::from_min_size(pen.screen.right_top() + vec2(-360.0, 136.0), vec2(360.0, 27.0 * FEED_LINES as f32));
        let panels = super::widgets::panels(pen, &drawn.widgets).into_iter().filter(|panel| panel.intersects(column));
        let top = panels.map(|panel| panel.bottom() + 34.0).fold(column.top(), f32::max);
        for (row, message) in self.feed.iter().filter(|_| drawn.shows(HudPart::Feed)).enumerate() {
            let corner = pen.screen.right_top() + vec2(-MARGIN, top + row as f32 * 27.0);
            let rect =
                Align2::RIGHT_TOP.anchor_size(corner, vec2(pen.measure(&message.text, 15.0).min(340.0) + 24.0, 24.0));
            pen.plate(rect, PLATE.gamma_multiply(f32::from(fade(message).a()) / 255.0), Stroke::NONE);
            pen.fitted(rect.center(), Align2::CENTER_CENTER, &message.text, 15.0, fade(message), 342.0);
        }
    }
}

/// What the mode is about, while the first countdown runs.
fn goal(pen: &Pen, world: &World, top: Pos2) {
    let text = &world.race.mode.extras().description;
    if !text.is_empty() {
        let width = pen.measure(text, 18.0).min(pen.screen.width() - 120.0);
        let plate = Align2::CENTER_TOP.anchor_size(top, vec2(width + 40.0, 34.0));
        pen.plate(plate, PLATE, Stroke::new(1.5, AMBER));
        pen.fitted(plate.center(), Align2::CENTER_CENTER, text, 18.0, WHITE, width + 2.0);
    }
}

/// The prompt for a pickup that asks for a key, and how many are on their way.
fn collecting(pen: &Pen, world: &World, rider: &Bike, key: &str) {
    let middle = pen.screen.lerp_inside([0.5, 0.4]);
    if let Some(pickup) = world.prompt(rider.id) {
        let name = pickup.item.as_ref().map_or(&pickup.kind.name, |item| &item.name);
        let label = if pickup.count > 1 { format!("{name} ×{}", pickup.count) } else { name.clone() };
        let cap = vec2(pen.measure(key, 26.0) + 24.0, 38.0);
        let plate = Rect::from_center_size(middle, vec2(cap.x + pen.measure(&label, 26.0).min(400.0) + 46.0, 52.0));
        let cap = Align2::LEFT_CENTER.anchor_size(plate.left_center() + vec2(10.0, 0.0), cap);
        pen.plate(plate, PLATE, Stroke::new(2.0, AMBER));
        pen.plate(cap, Color32::from_rgb(200, 120, 0), Stroke::NONE);
        pen.text(cap.center(), Align2::CENTER_CENTER, key, 26.0, WHITE);
        pen.fitted(cap.right_center() + vec2(14.0, 0.0), Align2::LEFT_CENTER, &label, 26.0, WHITE, 402.0);
    }
    if !rider.incoming().is_empty() {
        let at = pen.screen.lerp_inside([0.5, 0.66]) + vec2(120.0, 0.0);
        pen.text(at, Align2::LEFT_CENTER, &format!("+{} incoming", rider.incoming().len()), 22.0, AMBER);
    }
}

fn wrong_way(world: &World, rider: &Bike) -> bool {
    let place = world.terrain.course.road.as_ref().zip(world.spot_of(rider));
    let along = place.map(|(road, spot)| road.section_at(spot).forward);
    world.race.mode.laps
        && along.is_some_and(|along| rider.velocity.dot(along) < -4.0 && rider.forward().dot(along) < -0.3)
}
