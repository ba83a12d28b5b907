//! What is drawn over the whole view: the marks of a hit, and speed lines.

use egui::{Color32, Mesh, Rect, Stroke, Vec2, vec2};
use glam::Vec3;
use pitlane_render::Camera;
use pitlane_sim::{Bike, BikeId, Event, World, seconds, ticks};

use super::pen::{DANGER, Pen, WHITE};

const HURT_SECONDS: f64 = 0.9;

struct Hurt {
    from: Option<Vec3>,
    strength: f32,
    until: u64,
}

#[derive(Default)]
pub(super) struct Hurts(Vec<Hurt>);

impl Hurts {
    pub(super) fn observe(&mut self, world: &World, events: &[Event], rider: BikeId) {
        for event in events {
            if let Event::Hit { bike, hit } = event
                && *bike == rider
            {
                let from = hit.from.or(hit.by.map(|by| world.bike(by).position));
                let strength = (0.3 + hit.damage as f32 / 40.0).min(1.0);
                self.0.push(Hurt { from, strength, until: world.tick + ticks(HURT_SECONDS) });
            }
        }
        self.0.retain(|hurt| hurt.until > world.tick);
        self.0.drain(..self.0.len().saturating_sub(8));
    }

    /// A red vignette, and a wedge that points at each source.
    pub(super) fn show(&self, pen: &Pen, world: &World, rider: &Bike, camera: &Camera) {
        let strength =
            |hurt: &Hurt| hurt.strength * (seconds(hurt.until.saturating_sub(world.tick)) / HURT_SECONDS) as f32;
        let Some(worst) = self.0.iter().map(strength).reduce(f32::max) else { return };
        let mut mesh = Mesh::default();
        let corners = |rect: Rect| [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
        for (outer, inner) in corners(pen.screen).into_iter().zip(corners(pen.screen.shrink(170.0))) {
            mesh.colored_vertex(outer, Color32::from_rgb(220, 10, 30).gamma_multiply(worst * 0.65));
            mesh.colored_vertex(inner, Color32::TRANSPARENT);
        }
        (0..8).for_each(|i| mesh.add_triangle(i, (i + 1) % 8, (i + 2) % 8));
        pen.painter.add(mesh);

        for (hurt, from) in self.0.iter().filter_map(|hurt| Some((hurt, hurt.from?))) {
            let away = from - rider.position;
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

/// They show under an effect or on a surface that asks for them, and above the class's top speed, as after a pad.
pub(super) fn speed_lines(pen: &Pen, world: &World, rider: &Bike) {
    let asked = rider.effects.iter().any(|running| running.effect.look.is_some_and(|look| look.speed_lines))
        || rider.surface().is_some_and(|surface| surface.look.speed_lines);
    let over = rider.velocity.length() / rider.class.top_speed().max(1.0) - 1.08;
    let strength = if asked { 1.0 } else { (over * 4.0).min(1.0) };
    let mut mesh = Mesh::default();
    for line in (0..44).filter(|_| strength > 0.0) {
        let run = seconds(world.tick % 36_000) as f32 * 3.5 + line as f32 * 0.618;
        let out = Vec2::angled(line as f32 * 2.4 + run.floor() * 1.7);
        let at = |share: f32| pen.screen.center() + out * pen.screen.size() * share;
        let (start, first) = (0.26 + 0.3 * run.fract(), mesh.vertices.len() as u32);
        mesh.colored_vertex(at(start), Color32::TRANSPARENT);
        for side in [-2.6, 2.6] {
            mesh.colored_vertex(at(start + 0.22) + out.rot90() * side, WHITE.gamma_multiply(0.5 * strength));
        }
        mesh.add_triangle(first, first + 1, first + 2);
    }
    pen.painter.add(mesh);
}
