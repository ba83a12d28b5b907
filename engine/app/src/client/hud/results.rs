//! The results table.

use std::collections::BTreeSet;

use egui::{Align2, Rect, Stroke, pos2, vec2};
use pitlane_script::DrawnResults;
use pitlane_sim::{Bike, BikeId, World};

use super::dashboard::ordinal;
use super::pen::{ACCENT, AMBER, DIM, OWN, PANEL, PLATE, Pen, WHITE, tint};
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

/// One line of the table.
struct Row<'a> {
    place: usize,
    bike: Option<&'a Bike>,
    name: String,
    cells: Vec<String>,
}

/// The headings and the rows.
fn contents<'a>(world: &'a World, own: Option<&DrawnResults>) -> (Vec<String>, Vec<Row<'a>>) {
    if let Some(own) = own {
        let row = |((bike, name, cells), place): (&(Option<BikeId>, String, Vec<String>), usize)| Row {
            place,
            bike: bike.and_then(|bike| world.bikes.get(bike.index())),
            name: name.clone(),
            cells: cells.clone(),
        };
        return (own.columns.clone(), own.rows.iter().zip(1..).map(row).collect());
    }
    let columns = columns(world);
    let row = |bike: &'a Bike| {
        let cells = columns.iter().map(|(_, cell)| cell(bike)).collect();
        Row { place: bike.place as usize, bike: Some(bike), name: bike.name.clone(), cells }
    };
    (columns.iter().map(|(heading, _)| heading.clone()).collect(), world.standings().into_iter().map(row).collect())
}

/// The table for one rider, or for all the players.
pub(super) fn show(
    pen: &Pen,
    world: &World,
    rider: Option<&Bike>,
    own: Option<&DrawnResults>,
    record: Option<(f64, bool)>,
    footer: &str,
) {
    let is_ours = |row: &Row| row.bike.is_some_and(|bike| rider.map_or(bike.is_player, |rider| rider.id == bike.id));
    let ((columns, mut rows), drops) = (
        contents(world, own),
        crate::common::telemetry::summary(world).filter(|_| own.is_none() && world.race.mode.teams == Some(1)),
    );
    let mut others = ROWS.saturating_sub(rows.iter().filter(|row| is_ours(row)).count());
    rows.retain(|row| is_ours(row) || others.checked_sub(1).inspect(|left| others = *left).is_some());
    let (title, is_win) = match (rider, world.standings().first()) {
        (Some(rider), Some(first)) if world.race.mode.teams.is_some_and(|teams| teams > 1) => {
            let is_win = first.team == rider.team;
            (if is_win { "YOUR TEAM WINS" } else { "YOUR TEAM HAS LOST" }.to_owned(), is_win)
        }
        (Some(rider), _) => (format!("YOU FINISHED {}{}", rider.place, ordinal(rider.place)), rider.place == 1),
        (None, Some(first)) if world.race.mode.teams.is_none_or(|teams| teams < 2) => {
            (format!("{} WINS", first.name), first.is_player)
        }
        (None, _) => ("RESULTS".to_owned(), false),
    };
    let title = own.and_then(|own| own.title.clone()).unwrap_or(title);
    let size = vec2(
        270.0 + COLUMN_WIDTH * columns.len().max(3) as f32,
        if footer.is_empty() { 146.0 } else { 180.0 } + ROW_HEIGHT * (rows.len() + drops.iter().len()) as f32,
    );
    let panel = Rect::from_center_size(pen.screen.center() - vec2(0.0, 20.0), size);
    pen.painter.rect_filled(panel, 10.0, PANEL);
    pen.fitted(
        panel.center_top() + vec2(0.0, 16.0),
        Align2::CENTER_TOP,
        &title.to_uppercase(),
        36.0,
        if is_win { AMBER } else { WHITE },
        size.x - 40.0,
    );
    let lap = record.map(|(lap, is_new)| {
        format!("  ·  {} {}", if is_new { "YOUR BEST LAP YET" } else { "your best lap" }, clock(lap))
    });
    let subtitle = format!("{}  ·  {}{}", world.terrain.course.name, world.race.mode.name, lap.unwrap_or_default());
    let color = if record.is_some_and(|(_, is_new)| is_new) { AMBER } else { DIM };
    pen.fitted(panel.center_top() + vec2(0.0, 62.0), Align2::CENTER_TOP, &subtitle, 16.0, color, size.x - 40.0);

    let right_of = |column: usize| panel.right() - 36.0 - COLUMN_WIDTH * (columns.len() - 1 - column) as f32;
    for (column, heading) in columns.iter().enumerate() {
        pen.fitted(
            pos2(right_of(column), panel.top() + 110.0),
            Align2::RIGHT_CENTER,
            &heading.to_uppercase(),
            13.0,
            DIM,
            COLUMN_WIDTH - 6.0,
        );
    }
    for (line, row) in rows.iter().enumerate() {
        let rect = Rect::from_min_size(
            panel.left_top() + vec2(22.0, 124.0 + ROW_HEIGHT * line as f32),
            vec2(size.x - 44.0, ROW_HEIGHT - 4.0),
        );
        pen.plate(rect, if is_ours(row) { OWN } else { PLATE.lerp_to_gamma(DIM, 0.13) }, Stroke::NONE);
        pen.plate(rect.with_max_x(rect.left() + 6.0), row.bike.map_or(DIM, |bike| tint(bike.color())), Stroke::NONE);
        pen.text(rect.left_center() + vec2(40.0, 0.0), Align2::RIGHT_CENTER, &row.place.to_string(), 19.0, WHITE);
        pen.fitted(rect.left_center() + vec2(56.0, 0.0), Align2::LEFT_CENTER, &row.name, 18.0, WHITE, 150.0);
        for (column, cell) in row.cells.iter().enumerate() {
            pen.fitted(
                pos2(right_of(column), rect.center().y),
                Align2::RIGHT_CENTER,
                cell,
                16.0,
                WHITE,
                COLUMN_WIDTH - 6.0,
            );
        }
    }
    if let Some(drops) = &drops {
        pen.fitted(
            panel.center_top() + vec2(0.0, 142.0 + ROW_HEIGHT * rows.len() as f32),
            Align2::CENTER_CENTER,
            drops,
            14.0,
            DIM,
            size.x - 30.0,
        );
    }
    pen.text(panel.center_bottom() - vec2(0.0, 28.0), Align2::CENTER_CENTER, footer, 16.0, ACCENT);
}

fn columns(world: &World) -> Vec<Column<'_>> {
    let mut columns: Vec<Column> = Vec::new();
    if world.standings().iter().any(|bike| bike.class != world.bikes[0].class) {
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
    for name in world.standings().into_iter().flat_map(|bike| bike.figures.keys()).collect::<BTreeSet<_>>() {
        columns
            .push((name.clone(), Box::new(|bike| bike.figures.get(name).map(ToString::to_string).unwrap_or_default())));
    }
    columns.truncate(8);
    columns
}
