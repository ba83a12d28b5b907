//! Reads a line from CSV, in metres or in degrees, as spreadsheets and loggers save it.

mod columns;
mod numbers;
mod rows;

use glam::DVec3;
use pitlane_files::Problem;

use self::columns::{ADVICE, Columns, Role};
use self::numbers::{Notation, degrees, is_blank};
use self::rows::{Row, Table};
use super::settings::{ImportSettings, UpAxis};
use super::source::{Kind, NO_HEIGHT, Sample, Source, median, quoted, some_of};

pub(super) fn read(
    file: &str,
    text: &str,
    settings: &ImportSettings,
    notes: &mut Vec<String>,
) -> Result<Source, Problem> {
    let table = Table::parse(text).ok_or_else(|| {
        let expected = "expected GPX, KML, KMZ, GeoJSON, or CSV of x and y or of latitude and longitude";
        Problem::new(file, format!("no row of numbers was found; {expected}")).at_line(1)
    })?;
    let at_first_row = |message: String| Problem::new(file, message).at_line(table.rows[0].line);
    let columns = match &settings.columns {
        Some(list) => {
            Columns::given(list, &table.header).map_err(|cause| Problem::new(file, format!("--columns: {cause}")))?
        }
        None => Columns::guess(&table.header, &table.rows[0].cells, notes).map_err(at_first_row)?,
    };
    let unused = table.header.iter().enumerate().filter(|(column, name)| !columns.is_used(*column) && !name.is_empty());
    let unused: Vec<String> = unused.map(|(_, name)| quoted(name)).collect();
    if settings.columns.is_none() && !unused.is_empty() {
        notes.push(format!("these columns are not used: {}; --columns changes that", some_of(unused.into_iter())));
    }

    let reader = Reader::new(&table, &columns);
    let mut line = Vec::new();
    for row in &table.rows {
        line.extend(reader.sample(row).map_err(|message| Problem::new(file, message).at_line(row.line))?);
    }
    if line.len() < table.rows.len() {
        notes.push(format!("rows without a position are left out: {}", table.rows.len() - line.len()));
    }
    if settings.up == Some(UpAxis::Y) && (columns.in_degrees() || columns.get(Role::Z).is_none()) {
        return Err(at_first_row("--up y needs columns of x, y and z".into()));
    }
    if columns.in_degrees() {
        return Ok(Source { kind: Kind::Degrees, line, ..Source::default() });
    }
    let stands_on_edge = settings.up.is_none() && stands_on_edge(&line);
    if stands_on_edge {
        notes.push("y is taken for the height, since the line would stand on edge; --up z keeps it so".into());
    }
    if stands_on_edge || settings.up == Some(UpAxis::Y) {
        line.retain(|sample| !sample.at.z.is_nan());
        line.iter_mut().for_each(|Sample { at, .. }| *at = DVec3::new(at.x, -at.z, at.y));
    }
    if settings.columns.is_none() && seems_in_degrees(&line, settings.scale) {
        let message = "these numbers look like degrees, and no header says which is the latitude; pass --columns in \
                       their order, such as --columns lat,lon or --columns _,lon,lat (or --scale, if they are lengths)";
        return Err(at_first_row(message.into()));
    }
    Ok(Source { line, ..Source::default() })
}

struct Reader<'a> {
    columns: &'a Columns,
    notation: Notation,
    /// The metres in each column's unit.
    units: Vec<f64>,
}

impl<'a> Reader<'a> {
    fn new(table: &Table, columns: &'a Columns) -> Self {
        let roles = [Role::X, Role::Y, Role::Longitude, Role::Latitude, Role::Z, Role::Width, Role::Right, Role::Left];
        let cells = |column: usize| table.rows.iter().map(|row| row.cell(column)).collect();
        let used: Vec<Vec<&str>> = roles.into_iter().filter_map(|role| columns.get(role)).map(cells).collect();
        let unit = |(column, heading): (usize, &String)| {
            columns::unit(heading).min(table.units.get(column).map_or(1.0, |unit| columns::unit(unit)))
        };
        Self { columns, notation: Notation::of(&used), units: table.header.iter().enumerate().map(unit).collect() }
    }

    /// `None` for a logger's row without a fix.
    fn sample(&self, row: &Row) -> Result<Option<Sample>, String> {
        let Some((east, north)) = self.columns.position() else { return Ok(None) };
        let (x, y) = if !self.columns.in_degrees() {
            (self.length(row, east)?, self.length(row, north)?)
        } else if is_blank(row.cell(east)) || is_blank(row.cell(north)) {
            return Ok(None);
        } else {
            (angle(row, east, "longitude", 360.0)?, angle(row, north, "latitude", 90.0)?)
        };
        let z = match self.columns.get(Role::Z) {
            Some(column) if is_blank(row.cell(column)) => NO_HEIGHT,
            Some(column) => self.length(row, column)?,
            None => 0.0,
        };
        let width = |column: usize| match self.length(row, column)? {
            width if width < 0.0 => Err(format!("column {}: a width cannot be negative; {ADVICE}", column + 1)),
            width => Ok(width),
        };
        let sides = match [Role::Right, Role::Left, Role::Width].map(|role| self.columns.get(role)) {
            [Some(right), Some(left), _] => Some((width(right)?, width(left)?)),
            [_, _, Some(whole)] => Some((width(whole)? / 2.0, width(whole)? / 2.0)),
            _ => None,
        };
        Ok(Some(Sample { at: DVec3::new(x, y, z), sides }))
    }

    fn length(&self, row: &Row, column: usize) -> Result<f64, String> {
        match (row.cell(column), self.notation.number(row.cell(column))) {
            ("", _) => Err(format!("column {} is missing", column + 1)),
            (cell, None) => Err(format!("column {}: {} is not a number", column + 1, quoted(cell))),
            (_, Some(length)) => Ok(length * self.units.get(column).unwrap_or(&1.0)),
        }
    }
}

fn angle(row: &Row, column: usize, what: &str, limit: f64) -> Result<f64, String> {
    let angle = degrees(row.cell(column)).filter(|angle| angle.abs() <= limit);
    let angle = angle
        .ok_or_else(|| format!("column {}: {} is not a {what} in degrees", column + 1, quoted(row.cell(column))))?;
    // Some loggers give the hemisphere a column of its own.
    let other_side = if what == "latitude" { "S" } else { "W" };
    Ok(if row.cell(column + 1) == other_side { -angle.abs() } else { angle })
}

/// How far a typical point lies from the middle, along one axis.
fn spread(line: &[Sample], axis: usize) -> f64 {
    let values = || line.iter().map(|sample| sample.at[axis]).filter(|value| !value.is_nan());
    let middle = median(values());
    median(values().map(|value| (value - middle).abs()))
}

/// Whether it is too steep to be a road with Z up, and would not be with Y up.
fn stands_on_edge(line: &[Sample]) -> bool {
    let steep = |axis: usize| {
        let steps = line.windows(2).map(|pair| pair[1].at - pair[0].at);
        steps.filter(|step| step[axis].abs() > step.length() * 0.7).count()
    };
    steep(2) > 4 * steep(1) && spread(line, 2) > 2.0 * spread(line, 1)
}

/// Whether x or y keeps changing, and yet moves by far less than a road's width.
fn seems_in_degrees(line: &[Sample], scale: f64) -> bool {
    [0, 1].into_iter().any(|axis| {
        let spread = spread(line, axis);
        spread > 0.0 && spread * scale < 0.1 && line.iter().all(|sample| sample.at[axis].abs() <= 360.0)
    })
}
