//! What is drawn only when several people race: the lines between their views, their names, and the spare quarter.

use egui::{Align2, Color32, Rect, Stroke, vec2};
use pitlane_render::Camera;
use pitlane_sim::{Bike, World};

use super::Map;
use super::pen::{AMBER, DANGER, DIM, NIGHT, PANEL, PLATE, Pen, WHITE, tint};

/// In metres.
const TAG_RANGE: f32 = 140.0;
const LISTED: usize = 10;

pub(crate) fn dividers(pen: &Pen, views: usize) {
    let stroke = Stroke::new(4.0, NIGHT);
    if views > 1 {
        pen.painter.hline(pen.screen.x_range(), pen.screen.center().y, stroke);
    }
    if views > 2 {
        pen.painter.vline(pen.screen.center().x, pen.screen.y_range(), stroke);
    }
}

/// What a seat that nobody is playing needs.
pub(crate) fn invitation(pen: &Pen, text: &str) {
    let plate = Rect::from_center_size(pen.screen.lerp_inside([0.5, 0.6]), vec2(pen.measure(text, 22.0) + 40.0, 42.0));
    pen.plate(plate, PANEL, Stroke::new(2.0, AMBER));
    pen.text(plate.center(), Align2::CENTER_CENTER, text, 22.0, AMBER);
}

/// The names of the other people who are in sight.
pub(super) fn name_tags(pen: &Pen, world: &World, rider: &Bike, camera: &Camera) {
    let is_seen = |bike: &&Bike| {
        let is_near = (6.0..TAG_RANGE).contains(&bike.position.distance(camera.eye));
        bike.id != rider.id && bike.is_active() && is_near && world.terrain.visible(camera.eye, bike.eye())
    };
    for bike in world.players().filter(is_seen) {
        if let Some(at) = camera.project(bike.eye() + bike.up * 0.3 * bike.scale(), pen.view.aspect_ratio()) {
            let at = pen.view.lerp_inside(at.to_array()) - vec2(0.0, 28.0);
            pen.plate(
                Rect::from_center_size(at, vec2(pen.measure(&bike.name, 15.0) + 16.0, 21.0)),
                PLATE,
                Stroke::NONE,
            );
            pen.text(at, Align2::CENTER_CENTER, &bike.name, 15.0, tint(bike.color()).lerp_to_gamma(WHITE, 0.25));
        }
    }
}

/// For the quarter that three views leave: the whole field, and the map.
pub(crate) fn overview(pen: &Pen, world: &World, is_racing: bool) {
    pen.painter.rect_filled(pen.screen, 0.0, NIGHT);
    if !is_racing {
        return;
    }
    let room = pen.screen.shrink(44.0);
    pen.fitted(room.left_top(), Align2::LEFT_TOP, &world.terrain.course.name.to_uppercase(), 34.0, WHITE, 320.0);
    for (row, bike) in world.standings().into_iter().take(LISTED).enumerate() {
        let rect = Rect::from_min_size(room.left_top() + vec2(0.0, 60.0 + 41.0 * row as f32), vec2(290.0, 36.0));
        pen.plate(rect, PLATE.lerp_to_gamma(DIM, if bike.is_player { 0.3 } else { 0.1 }), Stroke::NONE);
        pen.plate(rect.with_max_x(rect.left() + 8.0), tint(bike.color()), Stroke::NONE);
        pen.text(rect.left_center() + vec2(46.0, 0.0), Align2::RIGHT_CENTER, &bike.place.to_string(), 22.0, DIM);
        let color = if bike.is_active() { WHITE } else { DANGER };
        pen.fitted(rect.left_center() + vec2(60.0, 0.0), Align2::LEFT_CENTER, &bike.name, 22.0, color, 220.0);
    }
    let map = Map::draw(pen, &world.terrain.course, room.with_min_x(room.left() + 350.0).shrink(12.0));
    for bike in world.bikes.iter().rev().filter(|bike| bike.is_active()) {
        let (radius, edge) = if bike.is_player { (12.0, WHITE) } else { (8.0, Color32::BLACK) };
        pen.painter.circle(map.place(bike.position.truncate()), radius, tint(bike.color()), Stroke::new(2.5, edge));
    }
}
