//! What comes and goes on the HUD: the countdown, banners, the feed, and the marks of a hit.

use egui::{Align2, Color32, Mesh, Rect, Stroke, vec2};
use glam::Vec3;
use pitlane_render::Camera;
use pitlane_script::Widget;
use pitlane_sim::{BikeId, Cue, Event, Phase, World, seconds, ticks};

use super::dashboard::MARGIN;
use super::pen::{AMBER, DANGER, PLATE, Pen, WHITE, tint};
use crate::spectator::PLAYER;

const FEED_LINES: usize = 5;
const BANNERS: usize = 3;
const HURT_SECONDS: f64 = 0.9;

struct Message {
    text: String,
    color: Color32,
    until: u64,
}

struct Hurt {
    from: Option<Vec3>,
    strength: f32,
    until: u64,
}

#[derive(Default)]
pub(super) struct Callouts {
    feed: Vec<Message>,
    banners: Vec<Message>,
    hurts: Vec<Hurt>,
}

impl Callouts {
    pub(super) fn observe(&mut self, world: &World, events: &[Event]) {
        let message = |text: &str, color, seconds: f64| Message {
            text: text.to_owned(),
            color,
            until: world.tick + ticks(seconds),
        };
        let for_player = |to: &Option<BikeId>| to.is_none_or(|bike| bike == PLAYER);
        for event in events {
            match event {
                Event::Cue(Cue::Feed { text, color, to }) if for_player(to) => {
                    self.feed.push(message(text, tint(*color), 4.0))
                }
                Event::Cue(Cue::Banner { text, color, to, seconds }) if for_player(to) => {
                    self.banners.retain(|banner| banner.text != *text);
                    self.banners.push(message(text, tint(*color), f64::from(*seconds)));
                }
                Event::Lap { bike: PLAYER, lap } if world.race.mode.laps && lap + 1 == world.race.laps => {
                    self.banners.push(message("FINAL LAP", AMBER, 2.0));
                }
                Event::Hit { bike: PLAYER, hit } => {
                    let from = hit.from.or(hit.by.map(|by| world.bike(by).position));
                    let strength = (0.3 + hit.damage as f32 / 40.0).min(1.0);
                    self.hurts.push(Hurt { from, strength, until: world.tick + ticks(HURT_SECONDS) });
                }
                _ => {}
            }
        }
        for (list, most) in [(&mut self.feed, FEED_LINES), (&mut self.banners, BANNERS)] {
            list.retain(|message| message.until > world.tick);
            list.drain(..list.len().saturating_sub(most));
        }
        self.hurts.retain(|hurt| hurt.until > world.tick);
        self.hurts.drain(..self.hurts.len().saturating_sub(8));
    }

    /// Banners stack under the countdown, so that none covers another.
    pub(super) fn show(&self, pen: &Pen, world: &World, drawn: &[Widget]) {
        let fade = |message: &Message| {
            message.color.gamma_multiply((seconds(message.until - world.tick) as f32 * 4.0).min(1.0))
        };
        let mut at = pen.screen.center_top() + vec2(0.0, 98.0);
        let mut line = |text: &str, size: f32, color: Color32| {
            // The countdown is large enough to read without a plate.
            if size < 60.0 {
                let plate = Align2::CENTER_TOP.anchor_size(at, vec2(pen.measure(text, size) + 36.0, size * 1.18));
                pen.plate(plate, PLATE.gamma_multiply(f32::from(color.a()) / 255.0), Stroke::NONE);
            }
            at.y = pen.text(at, Align2::CENTER_TOP, text, size, color).bottom() + 5.0;
        };
        match world.race.phase {
            Phase::Freeze => line(&format!("{:.0}", world.countdown().ceil()), 96.0, WHITE),
            Phase::Running if world.race_time() < 0.8 => line("GO!", 96.0, Color32::from_rgb(90, 245, 140)),
            _ => {}
        }
        let player = world.bike(PLAYER);
        if player.wrecked_at.is_some() {
            line("WRECKED", 44.0, DANGER);
        } else if world.is_held(PLAYER) {
            line("RESCUING", 44.0, AMBER);
        } else if wrong_way(world) {
            line("WRONG WAY", 44.0, DANGER);
        }
        self.banners.iter().for_each(|banner| line(&banner.text, 32.0, fade(banner)));
        for widget in drawn {
            if let Widget::Banner { text, color } = widget {
                line(text, 24.0, tint(*color));
            }
        }
        if let Some(pickup) = world.prompt(PLAYER) {
            line(
                &format!("E  ·  take {}", pickup.item.as_ref().map_or(&pickup.kind.name, |item| &item.name)),
                22.0,
                WHITE,
            );
        }

        for (row, message) in self.feed.iter().enumerate() {
            let corner = pen.screen.right_top() + vec2(-MARGIN, 136.0 + row as f32 * 27.0);
            let rect =
                Align2::RIGHT_TOP.anchor_size(corner, vec2(pen.measure(&message.text, 15.0).min(340.0) + 24.0, 24.0));
            pen.plate(rect, PLATE.gamma_multiply(f32::from(fade(message).a()) / 255.0), Stroke::NONE);
            pen.fitted(rect.center(), Align2::CENTER_CENTER, &message.text, 15.0, fade(message), 342.0);
        }
    }

    /// A red vignette, and a wedge that points at each source.
    pub(super) fn show_hurt(&self, pen: &Pen, world: &World, camera: &Camera) {
        let strength = |hurt: &Hurt| hurt.strength * (seconds(hurt.until - world.tick) / HURT_SECONDS) as f32;
        let Some(worst) = self.hurts.iter().map(strength).reduce(f32::max) else { return };
        let mut mesh = Mesh::default();
        let corners = |rect: Rect| [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
        for (outer, inner) in corners(pen.screen).into_iter().zip(corners(pen.screen.shrink(170.0))) {
            mesh.colored_vertex(outer, Color32::from_rgb(220, 10, 30).gamma_multiply(worst * 0.65));
            mesh.colored_vertex(inner, Color32::TRANSPARENT);
        }
        (0..8).for_each(|i| mesh.add_triangle(i, (i + 1) % 8, (i + 2) % 8));
        pen.painter.add(mesh);

        for (hurt, from) in self.hurts.iter().filter_map(|hurt| Some((hurt, hurt.from?))) {
            let away = from - world.bike(PLAYER).position;
            let out = vec2(away.dot(camera.right()), -away.dot(camera.forward().with_z(0.0))).normalized();
            let base = pen.screen.center() + out * 170.0;
            let corners = vec![base + out * 34.0, base + out.rot90() * 40.0, base - out.rot90() * 40.0];
            pen.painter.add(egui::Shape::convex_polygon(
                corners,
                DANGER.gamma_multiply((strength(hurt) * 2.0).min(0.9)),
                Stroke::NONE,
            ));
        }
    }
}

fn wrong_way(world: &World) -> bool {
    let player = world.bike(PLAYER);
    let along = world.terrain.course.road.as_ref().map(|road| road.at(player.distance as f32).forward);
    world.race.mode.laps
        && along.is_some_and(|along| player.velocity.dot(along) < -4.0 && player.forward().dot(along) < -0.3)
}
