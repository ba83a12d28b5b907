//! What is always on the HUD: place, standings, lap, time, hull, slots, speed and the map.

use egui::{Align2, Color32, Pos2, Rect, Stroke, pos2, vec2};
use pitlane_script::{Drawing, HudPart};
use pitlane_sim::{Bike, Phase, World};

use super::Map;
use super::gaps::Gaps;
use super::pen::{ACCENT, AMBER, DANGER, DIM, HULL_SIZE, MARGIN, PLATE, Pen, WHITE, tint};
use crate::client::input::Keymap;
use crate::common::wording::clock;

/// How many bikes the standings list, and how many in a small view.
const LISTED: [usize; 2] = [8, 4];

/// Returns a slot that was clicked. The map makes way for the mods' panels.
pub(super) fn show(
    pen: &Pen,
    world: &World,
    player: &Bike,
    keymap: &Keymap,
    drawn: &Drawing,
    gaps: &Gaps,
) -> Option<usize> {
    let (area, has_laps) = (pen.screen.shrink(MARGIN), world.race.mode.laps && world.terrain.course.road.is_some());
    let has_place = has_laps && drawn.shows(HudPart::Place);
    if has_place {
        place(pen, world, player, area.left_top());
    }
    if drawn.shows(HudPart::Standings) {
        standings(pen, world, player, gaps, area.left_top() + vec2(0.0, if has_place { 84.0 } else { 0.0 }));
    }
    if has_laps && drawn.shows(HudPart::Lap) {
        lap(pen, world, player, area.right_top(), drawn.shows(HudPart::Time));
    } else if drawn.shows(HudPart::Time) {
        let plate = Align2::RIGHT_TOP.anchor_size(area.right_top(), vec2(136.0, 40.0));
        pen.plate(plate, PLATE, Stroke::NONE);
        pen.text(plate.center(), Align2::CENTER_CENTER, &clock(world.race_time()), 26.0, WHITE);
    }
    if drawn.shows(HudPart::Hull) {
        hull(pen, player, Align2::LEFT_BOTTOM.anchor_size(area.left_bottom(), HULL_SIZE));
    }
    let dial = Align2::RIGHT_BOTTOM.anchor_size(area.right_bottom(), vec2(170.0, HULL_SIZE.y));
    if drawn.shows(HudPart::Speed) {
        speed(pen, player, dial);
    }
    let size = vec2(170.0, if pen.is_split() { 110.0 } else { 150.0 });
    let room = Align2::RIGHT_BOTTOM.anchor_size(dial.right_top() - vec2(0.0, 14.0), size);
    let panels = super::widgets::panels(pen, &drawn.widgets);
    if drawn.shows(HudPart::Map) && !panels.iter().any(|panel| panel.intersects(room)) {
        map(pen, world, player, room);
    }
    // Over a timeline, the keys mean other things.
    let is_starting = world.race.phase == Phase::Freeze && world.race.round == 1 && pen.screen == pen.view;
    if is_starting && drawn.shows(HudPart::Keys) {
        keys(pen, world, keymap, area.center_bottom() + vec2(0.0, if pen.is_split() { -80.0 } else { 6.0 }));
    }
    // Beside the dial, where they leave the bike clear.
    let foot = dial.left_bottom() - vec2(10.0, 0.0);
    drawn.shows(HudPart::Slots).then(|| slots(pen, player, keymap, foot)).flatten()
}

fn speed(pen: &Pen, player: &Bike, rect: Rect) {
    pen.plate(rect, PLATE, Stroke::NONE);
    let figure = format!("{:.0}", player.velocity.length() * 3.6);
    pen.text(rect.right_center() - vec2(62.0, 0.0), Align2::RIGHT_CENTER, &figure, 38.0, WHITE);
    pen.text(rect.right_center() + vec2(-14.0, 8.0), Align2::RIGHT_CENTER, "km/h", 15.0, DIM);
}

pub(super) fn ordinal(place: u32) -> &'static str {
    match (place % 10, place / 10) {
        (_, 1) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    }
}

fn place(pen: &Pen, world: &World, player: &Bike, corner: Pos2) {
    let place = player.place;
    let width = pen.measure(&place.to_string(), 62.0) + 84.0;
    pen.plate(Rect::from_min_size(corner, vec2(width, 74.0)), PLATE, Stroke::NONE);
    let color = if place == 1 { AMBER } else { WHITE };
    let number = pen.text(corner + vec2(16.0, 37.0), Align2::LEFT_CENTER, &place.to_string(), 62.0, color);
    pen.text(number.right_center() + vec2(6.0, 0.0), Align2::LEFT_BOTTOM, ordinal(place), 24.0, color);
    pen.text(
        number.right_center() + vec2(4.0, 2.0),
        Align2::LEFT_TOP,
        &format!("of {}", world.standings().len()),
        17.0,
        DIM,
    );
}

fn lap(pen: &Pen, world: &World, player: &Bike, corner: Pos2, has_time: bool) {
    let rect = Align2::RIGHT_TOP.anchor_size(corner, vec2(170.0, if has_time { 74.0 } else { 48.0 }));
    pen.plate(rect, PLATE, Stroke::NONE);
    pen.text(rect.left_top() + vec2(20.0, 26.0), Align2::LEFT_CENTER, "LAP", 16.0, DIM);
    pen.text(
        rect.right_top() + vec2(-14.0, 23.0),
        Align2::RIGHT_CENTER,
        &format!("{} / {}", player.lap(), world.race.laps),
        29.0,
        WHITE,
    );
    if !has_time {
        return;
    }
    pen.text(rect.left_top() + vec2(15.0, 57.0), Align2::LEFT_CENTER, "TIME", 14.0, DIM);
    pen.text(rect.right_top() + vec2(-19.0, 56.0), Align2::RIGHT_CENTER, &clock(world.race_time()), 20.0, ACCENT);
    if let Some(best) = player.best_lap() {
        pen.plate(
            Align2::RIGHT_TOP.anchor_size(rect.right_bottom() + vec2(-6.0, 3.0), vec2(124.0, 21.0)),
            PLATE,
            Stroke::NONE,
        );
        pen.text(
            rect.right_bottom() + vec2(-12.0, 5.0),
            Align2::RIGHT_TOP,
            &format!("BEST {}", clock(best)),
            14.0,
            WHITE,
        );
    }
}

fn standings(pen: &Pen, world: &World, player: &Bike, gaps: &Gaps, corner: Pos2) {
    let (bikes, listed) = (world.standings(), LISTED[usize::from(pen.is_split())]);
    let first = (player.place as usize).saturating_sub(listed / 2 + 1).min(bikes.len().saturating_sub(listed));
    for (row, bike) in bikes.iter().skip(first).take(listed).enumerate() {
        let rect = Rect::from_min_size(corner + vec2(-4.0, row as f32 * 24.0), vec2(170.0, 21.0));
        pen.plate(
            rect,
            if bike.id == player.id { Color32::from_rgba_premultiplied(8, 70, 104, 215) } else { PLATE },
            Stroke::NONE,
        );
        pen.plate(rect.with_max_x(rect.left() + 5.0), tint(bike.color()), Stroke::NONE);
        let color = if bike.is_active() { WHITE } else { DANGER };
        pen.text(rect.left_center() + vec2(26.0, 0.0), Align2::RIGHT_CENTER, &bike.place.to_string(), 13.0, DIM);
        pen.fitted(rect.left_center() + vec2(34.0, 0.0), Align2::LEFT_CENTER, &bike.name, 14.0, color, 90.0);
        let figure = match i64::from(bike.place) - i64::from(player.place) {
            _ if !world.race.mode.laps => Some(format!("{:.0}", bike.score)),
            _ if world.race_time() < 3.0 || world.terrain.course.road.is_none() => None,
            -1 => gaps.between(world, bike, player).map(|gap| format!("−{gap:.1}")),
            1 => gaps.between(world, player, bike).map(|gap| format!("+{gap:.1}")),
            _ => None,
        };
        let end = rect.right_center() - vec2(8.0, 0.0);
        figure.inspect(|figure| _ = pen.fitted(end, Align2::RIGHT_CENTER, figure, 14.0, AMBER, 46.0));
    }
}

fn hull(pen: &Pen, player: &Bike, rect: Rect) {
    let share = (player.hull / player.class.hull) as f32;
    let color = match share {
        ..0.3 => DANGER,
        ..0.6 => AMBER,
        _ => Color32::from_rgb(90, 235, 140),
    };
    pen.plate(rect, PLATE, Stroke::NONE);
    let (label, size, ink) =
        if pen.is_split() { (&*player.name, 19.0, tint(player.color())) } else { ("HULL", 15.0, DIM) };
    pen.fitted(rect.left_top() + vec2(18.0, 17.0), Align2::LEFT_CENTER, &label.to_uppercase(), size, ink, 170.0);
    pen.text(
        rect.right_top() + vec2(-12.0, 16.0),
        Align2::RIGHT_CENTER,
        &format!("{:.0}", player.hull.ceil()),
        21.0,
        color,
    );
    pen.bar(
        Rect::from_min_max(rect.left_top() + vec2(14.0, 31.0), rect.right_bottom() - vec2(16.0, 9.0)),
        share,
        color,
    );
}

fn slots(pen: &Pen, player: &Bike, keymap: &Keymap, foot: Pos2) -> Option<usize> {
    const PITCH: f32 = 61.0;
    let mut clicked = None;
    // An empty slot takes no room, but for the first.
    let shown = player.slots.iter().enumerate().filter(|(slot, stack)| *slot == 0 || stack.is_some());
    for (column, (slot, stack)) in shown.rev().enumerate() {
        let centre = foot + vec2(-28.0 - column as f32 * PITCH, -HULL_SIZE.y / 2.0);
        let (rect, armed) =
            (Rect::from_center_size(centre, vec2(56.0, HULL_SIZE.y)), player.armed_slot() == Some(slot));
        let edge = stack
            .as_ref()
            .filter(|_| armed)
            .map_or(Stroke::NONE, |stack| Stroke::new(2.5, tint(stack.item.look.color)));
        pen.plate(rect, PLATE.gamma_multiply(if stack.is_some() { 1.0 } else { 0.55 }), edge);
        if let Some(stack) = stack {
            let look = &stack.item.look;
            pen.icon(centre, 44.0, look.icon, look.color, 1.0);
            pen.text(
                rect.right_bottom() - vec2(8.0, 2.0),
                Align2::RIGHT_BOTTOM,
                &format!("×{}", stack.count),
                13.0,
                WHITE,
            );
            if armed {
                let label = format!("{}  ·  {}", stack.item.name, keymap.label("fire")).to_uppercase();
                let middle = pos2(foot.x - pen.measure(&label, 15.0).min(400.0) / 2.0 - 8.0, rect.top() - 16.0);
                pen.plate(
                    Rect::from_center_size(middle, vec2(pen.measure(&label, 15.0).min(400.0) + 24.0, 22.0)),
                    PLATE,
                    Stroke::NONE,
                );
                pen.fitted(middle, Align2::CENTER_CENTER, &label, 15.0, WHITE, 402.0);
            }
            clicked = clicked.or(pen.button(rect, ("slot", slot), &stack.item.name).clicked().then_some(slot));
        }
        let key = &keymap.label(&format!("slot{}", slot + 1));
        pen.fitted(rect.left_top() + vec2(9.0, 2.0), Align2::LEFT_TOP, key, 12.0, DIM, 50.0);
    }
    clicked
}

fn map(pen: &Pen, world: &World, player: &Bike, rect: Rect) {
    let map = Map::draw(pen, &world.terrain.course, rect);
    let beacons = world.pickups.near(player.position, 300.0).take(500).filter(|pickup| pickup.kind.look.beam);
    for pickup in beacons.filter(|pickup| pickup.is_active() && pickup.is_for(player.id)) {
        pen.painter.rect_filled(
            Rect::from_center_size(map.place(pickup.home.truncate()), vec2(5.0, 5.0)),
            0.0,
            tint(pickup.kind.look.color),
        );
    }
    for (body, look) in world.bodies().map(|body| (body, body.look())).filter(|(_, look)| look.beam).take(100) {
        pen.painter.circle_stroke(map.place(body.position.truncate()), 4.5, Stroke::new(2.5, tint(look.color)));
    }
    for bike in world.bikes.iter().rev().filter(|bike| bike.is_active()) {
        let (radius, edge) = if bike.id == player.id { (5.5, WHITE) } else { (4.0, Color32::BLACK) };
        pen.painter.circle(map.place(bike.position.truncate()), radius, tint(bike.color()), Stroke::new(1.5, edge));
    }
}

fn keys(pen: &Pen, world: &World, keymap: &Keymap, centre: Pos2) {
    let menu = if keymap.is_on_pad { "Start" } else { "Esc" }.to_owned();
    let own = [(keymap.driving(), "Drive"), (keymap.label("fire"), "Item"), (menu, "Menu")];
    let of_mods = world.catalog.actions.iter().map(|action| (keymap.label(action.id()), &*action.name));
    let (own_count, mods_count) = if pen.is_split() { (2, 2) } else { (3, 2) };
    let of_mods = of_mods.filter(|(key, _)| !key.is_empty()).take(mods_count);
    let hints: Vec<(String, &str)> = own.into_iter().take(own_count).chain(of_mods).collect();
    let width: f32 = hints.iter().map(|(key, what)| pen.measure(key, 15.0) + pen.measure(what, 15.0) + 28.0).sum();
    pen.plate(Rect::from_center_size(centre, vec2(width + 14.0, 28.0)), PLATE, Stroke::NONE);
    let mut at = centre - vec2(width / 2.0 - 10.0, 0.0);
    for (key, what) in hints {
        at.x = pen.text(at, Align2::LEFT_CENTER, &key, 15.0, ACCENT).right() + 6.0;
        at.x = pen.text(at, Align2::LEFT_CENTER, what, 15.0, WHITE).right() + 22.0;
    }
}
