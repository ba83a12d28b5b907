//! The report's pictures, as SVG.

use std::collections::BTreeMap;

use glam::Vec2;

use super::figures::{Figures, Table};
use super::statistics::Estimate;
use super::{TrackInfo, Variant};
use pitlane_files::escape_markup as escape;

const SETUP_COLORS: [&str; 2] = ["#19c8ff", "#ff9a3c"];
const SOURCE_COLORS: [&str; 6] = ["#19c8ff", "#ff5a6e", "#ffd166", "#58e06b", "#c58bff", "#ff9a3c"];
/// Where the bars lie, in a picture 500 wide.
const BARS: (f64, f64) = (130.0, 440.0);

fn cell(table: &Table, row: &str, measure: &str) -> Option<Estimate> {
    let column = table.measures.iter().position(|other| other.key == measure)?;
    table.rows.iter().find(|(name, _)| name == row)?.1[column]
}

fn shortened(name: &str, most: usize) -> String {
    escape(&if name.chars().count() > most {
        name.chars().take(most - 1).chain(['…']).collect()
    } else {
        name.to_owned()
    })
}

/// A bar for each row and set-up, with its confidence interval.
pub(super) fn intervals(figures: &Figures, key: &str, measure: &str) -> String {
    let tables: Vec<&Table> = figures.tables.iter().flatten().filter(|table| table.key == key).collect();
    let mut rows: Vec<&str> = Vec::new();
    for (row, _) in tables.iter().flat_map(|table| &table.rows) {
        rows.extend(
            Some(&**row)
                .filter(|row| !rows.contains(row) && tables.iter().any(|table| cell(table, row, measure).is_some())),
        );
    }
    let Some(form) =
        tables[0].measures.iter().find(|other| other.key == measure).map(|it| it.form).filter(|_| !rows.is_empty())
    else {
        return "<p><small>Nothing to show.</small></p>".into();
    };
    let cells = rows.iter().flat_map(|row| tables.iter().filter_map(|table| cell(table, row, measure)));
    let (low, high) = cells
        .flat_map(|cell| cell.interval.unwrap_or([cell.value; 2]))
        .fold((0.0f64, 0.01f64), |(low, high), end| (low.min(end), high.max(end)));
    let x = |value: f64| BARS.0 + (BARS.1 - BARS.0) * (value - low) / (high - low);
    let pitch = 18.0 * tables.len() as f64 + 8.0;
    let height = pitch * rows.len() as f64;

    let mut svg = String::new();
    let rough = (high - low) / 5.0;
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|digit| digit * 10f64.powf(rough.log10().floor()))
        .into_iter()
        .find(|step| *step >= rough)
        .unwrap_or(rough);
    for line in (low / step).ceil() as i32..=(high / step).floor() as i32 {
        let (value, color) = (f64::from(line) * step, if line == 0 { "#9db0cf" } else { "#263354" });
        let (at, label) = (x(value), form.show(value));
        svg += &format!(
            r#"<path d="M{at:.1} 0V{height}" stroke="{color}"/><text class="faint" x="{at:.1}" y="{}" text-anchor="middle">{label}</text>"#,
            height + 14.0
        );
    }
    for (index, row) in rows.iter().enumerate() {
        let top = pitch * index as f64;
        svg += &format!(
            r#"<text x="{}" y="{}" text-anchor="end">{}</text>"#,
            BARS.0 - 10.0,
            top + pitch / 2.0 + 4.0,
            shortened(row, 18)
        );
        for (setup, table) in tables.iter().enumerate() {
            let Some(Estimate { value, interval }) = cell(table, row, measure) else { continue };
            let (y, color, shown) = (top + 13.0 + 18.0 * setup as f64, SETUP_COLORS[setup], form.show(value));
            svg += &format!(
                r#"<path d="M{:.1} {y}H{:.1}" stroke="{color}" stroke-width="14" opacity=".75"/>"#,
                x(0.0),
                x(value)
            );
            svg += &format!(r#"<text x="498" y="{}" text-anchor="end">{shown}</text>"#, y + 4.0);
            if let Some([from, to]) = interval.map(|ends| ends.map(x)) {
                svg += &format!(r#"<path d="M{from:.1} {}v8m0-4H{to:.1}m0-4v8" stroke="white" fill="none"/>"#, y - 4.0);
            }
            if let Some(weight) = cell(table, row, "weight").filter(|_| measure == "rolled") {
                svg +=
                    &format!(r#"<path d="M{:.1} {}v18" stroke="gold" stroke-width="2.5"/>"#, x(weight.value), y - 9.0);
            }
        }
    }
    format!(r#"<svg role="img" viewBox="0 0 500 {}">{svg}</svg>"#, height + 20.0)
}

/// The track from above, once for each of the commonest sources. A spot's area grows with its hits.
pub(super) fn hit_map(track: &TrackInfo, setup: &Variant) -> String {
    const TILE: Vec2 = Vec2::new(350.0, 270.0);
    const SPOT: f32 = 9.0;
    let outline = || track.outline.iter().map(|point| glam::IVec2::from(*point).as_vec2());
    let (low, high) = outline().fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)));
    let scale = ((TILE - Vec2::new(50.0, 70.0)) / (high - low).max(Vec2::ONE)).min_element();
    let place = |point: Vec2| (point - low.midpoint(high)) * Vec2::new(scale, -scale) + TILE / 2.0 + Vec2::Y * 10.0;
    let road: Vec<String> = outline().map(place).map(|at| format!("{:.1},{:.1}", at.x, at.y)).collect();
    let start = outline().next().filter(|_| track.length > 0.0).map(place);
    let start = start.map_or_else(String::new, |at| format!(r#"<circle cx="{0:.1}" cy="{1:.1}" r="3" fill="white"/><text class="faint" x="{0:.1}" y="{1:.1}" dy="-11" text-anchor="middle">start</text>"#, at.x, at.y));

    let mut sources: BTreeMap<&str, Vec<Vec2>> = BTreeMap::new();
    for (source, places) in setup.races.iter().flat_map(|race| &race.hits) {
        sources
            .entry(source)
            .or_default()
            .extend(places.iter().map(|point| place(glam::IVec2::from(*point).as_vec2())));
    }
    let mut sources: Vec<_> = sources.into_iter().collect();
    sources.sort_by_key(|(_, places)| std::cmp::Reverse(places.len()));
    sources.truncate(12);
    let tiles = sources.iter().enumerate().map(|(index, (source, places))| {
        let mut spots: BTreeMap<[i32; 2], (Vec2, f32)> = BTreeMap::new();
        for at in places {
            let (sum, count) = spots.entry((at / SPOT).as_ivec2().to_array()).or_default();
            (*sum, *count) = (*sum + at, *count + 1.0);
        }
        let most = spots.values().map(|(_, count)| *count).fold(4.0, f32::max);
        let spot = |(sum, count): &(Vec2, f32)| format!(r#"<circle cx="{:.1}" cy="{:.1}" r="{:.1}"/>"#, sum.x / count, sum.y / count, 1.2 + 9.0 * (count / most).sqrt());
        let corner = TILE * Vec2::new((index % 3) as f32, (index / 3) as f32);
        format!(
            r##"<g transform="translate({} {})"><text y="14">{} ({})</text><polygon points="{}" fill="none" stroke="#33426b" stroke-width="9" stroke-linejoin="round"/><g fill="{}" fill-opacity=".6">{}</g>{start}</g>"##,
            corner.x, corner.y, shortened(source, 36), places.len(), road.join(" "), SOURCE_COLORS[index % SOURCE_COLORS.len()], spots.values().map(spot).collect::<String>(),
        )
    });
    match sources.len().div_ceil(3) {
        0 => "<p><small>No bike was hit.</small></p>".into(),
        rows => format!(
            r#"<svg role="img" viewBox="0 0 {} {}">{}</svg>"#,
            TILE.x * 3.0,
            TILE.y * rows as f32,
            tiles.collect::<String>()
        ),
    }
}
