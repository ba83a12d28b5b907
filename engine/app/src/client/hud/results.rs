//! The results table.

use std::collections::BTreeSet;

use egui::{Align2, Color32, Rect, Stroke, pos2, vec2};
use pitlane_sim::{Bike, World};

use super::dashboard::ordinal;
use super::pen::{ACCENT, AMBER, DIM, PANEL, PLATE, Pen, WHITE, tint};
use crate::common::wording::clock;

const ROWS: usize = 10;
const ROW_HEIGHT: f32 = 36.0;
const COLUMN_WIDTH: f32 = 104.0;

type Column<'a> = (String, Box<dyn Fn(&Bike) -> String + 'a>);

/// In the view of somebody who has finished while others on the screen race on.
pub(super) fn waiting(pen: &Pen, rider: &Bike) {
    let panel = Rect::from_center_size(pen.screen.lerp_inside([0.5, 0.24]), vec2(460.0, 150.0));
    pen.painter.rect_filled(panel, 10.0, PANEL);
    let result = match rider.finish_time {
        Some(time) => format!("{}{}  ·  {}", rider.place, ordinal(rider.place).to_uppercase(), clock(time)),
        None => "OUT".to_owned(),
    };
    let ink = if rider.place == 1 { AMBER } else { WHITE };
    for (y, text, size, color) in [
        (28.0, &*rider.name.to_uppercase(), 22.0, tint(rider.color())),
        (76.0, &*result, 46.0, ink),
        (124.0, "Waiting for the others", 18.0, DIM),
    ] {
        pen.fitted(panel.center_top() + vec2(0.0, y), Align2::CENTER_CENTER, text, size, color, 430.0);
    }
}

/// The table for one rider, or for all the players.
pub(super) fn show(pen: &Pen, world: &World, rider: Option<&Bike>, record: Option<(f64, bool)>, footer: &str) {
    let is_ours = |bike: &Bike| rider.map_or(bike.is_player, |rider| rider.id == bike.id);
    let (mut bikes, drops) = (world.standings(), crate::common::telemetry::summary(world));
    let (columns, mut others) =
        (columns(world), ROWS.saturating_sub(bikes.iter().filter(|bike| is_ours(bike)).count()));
    bikes.retain(|bike| is_ours(bike) || others.checked_sub(1).inspect(|left| others = *left).is_some());
    let (title, is_win) = match rider {
        Some(rider) => (format!("YOU FINISHED {}{}", rider.place, ordinal(rider.place)), rider.place == 1),
        None if world.race.mode.teams.is_some_and(|teams| teams > 1) => ("RESULTS".to_owned(), false),
        None => (format!("{} WINS", bikes[0].name), bikes[0].is_player),
    };
    let size = vec2(
        270.0 + COLUMN_WIDTH * columns.len() as f32,
        180.0 + ROW_HEIGHT * (bikes.len() + drops.iter().len()) as f32,
    );
    let panel = Rect::from_center_size(pen.screen.center(), size);
    pen.painter.rect_filled(panel, 10.0, PANEL);
    pen.text(
        panel.center_top() + vec2(0.0, 16.0),
        Align2::CENTER_TOP,
        &title.to_uppercase(),
        36.0,
        if is_win { AMBER } else { WHITE },
    );
    let lap = record
        .map(|(lap, is_new)| format!("  ·  {} {}", if is_new { "NEW LAP RECORD" } else { "lap record" }, clock(lap)));
    let subtitle = format!("{}  ·  {}{}", world.terrain.course.name, world.race.mode.name, lap.unwrap_or_default());
    let color = if record.is_some_and(|(_, is_new)| is_new) { AMBER } else { DIM };
    pen.fitted(panel.center_top() + vec2(0.0, 62.0), Align2::CENTER_TOP, &subtitle, 16.0, color, size.x - 40.0);

    let right_of = |column: usize| panel.left() + 234.0 + COLUMN_WIDTH * (column + 1) as f32;
    for (column, (heading, _)) in columns.iter().enumerate() {
        pen.fitted(
            pos2(right_of(column), panel.top() + 110.0),
            Align2::RIGHT_CENTER,
            &heading.to_uppercase(),
            13.0,
            DIM,
            COLUMN_WIDTH - 6.0,
        );
    }
    for (row, bike) in bikes.iter().enumerate() {
        let rect = Rect::from_min_size(
            panel.left_top() + vec2(22.0, 124.0 + ROW_HEIGHT * row as f32),
            vec2(size.x - 44.0, ROW_HEIGHT - 4.0),
        );
        pen.plate(
            rect,
            if is_ours(bike) { Color32::from_rgb(10, 84, 124) } else { PLATE.lerp_to_gamma(DIM, 0.13) },
            Stroke::NONE,
        );
        pen.plate(rect.with_max_x(rect.left() + 6.0), tint(bike.color()), Stroke::NONE);
        pen.text(rect.left_center() + vec2(40.0, 0.0), Align2::RIGHT_CENTER, &bike.place.to_string(), 19.0, WHITE);
        pen.fitted(rect.left_center() + vec2(56.0, 0.0), Align2::LEFT_CENTER, &bike.name, 18.0, WHITE, 150.0);
        for (column, (_, cell)) in columns.iter().enumerate() {
            pen.fitted(
                pos2(right_of(column), rect.center().y),
                Align2::RIGHT_CENTER,
                &cell(bike),
                16.0,
                WHITE,
                COLUMN_WIDTH - 6.0,
            );
        }
    }
    if let Some(drops) = &drops {
        pen.fitted(panel.center_bottom() - vec2(0.0, 68.0), Align2::CENTER_CENTER, drops, 14.0, DIM, size.x - 30.0);
    }
    pen.text(panel.center_bottom() - vec2(0.0, 28.0), Align2::CENTER_CENTER, footer, 16.0, ACCENT);
}

fn columns(world: &World) -> Vec<Column<'_>> {
    let mut columns: Vec<Column> = Vec::new();
    if world.bikes.iter().any(|bike| bike.class != world.bikes[0].class) {
        columns.push(("Bike".into(), Box::new(|bike| bike.class.name.clone())));
    }
    if world.race.mode.laps {
        let unfinished = |bike: &Bike| if bike.retired_at.is_some() { "out" } else { "racing" }.to_owned();
        columns.push(("Time".into(), Box::new(move |bike| bike.finish_time.map_or_else(|| unfinished(bike), clock))));
        columns.push(("Best lap".into(), Box::new(|bike| bike.best_lap().map(clock).unwrap_or_default())));
    } else {
        columns.push(("Score".into(), Box::new(|bike| ((bike.score * 10.0).round() / 10.0).to_string())));
    }
    columns.push(("Damage".into(), Box::new(|bike| format!("{:.0}", bike.damage_dealt))));
    columns.push(("Wrecked".into(), Box::new(|bike| bike.wrecks.to_string())));
    for name in world.bikes.iter().flat_map(|bike| bike.figures.keys()).collect::<BTreeSet<_>>() {
        columns
            .push((name.clone(), Box::new(|bike| bike.figures.get(name).map(ToString::to_string).unwrap_or_default())));
    }
    columns.truncate(8);
    columns
}
