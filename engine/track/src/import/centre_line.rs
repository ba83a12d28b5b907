//! Reads a centre line from CSV: x, y, and optionally the widths to the right and left, as spreadsheets save it.

use glam::DVec3;
use pitlane_files::Problem;

use super::Sample;

const EXPECTED: &str = "expected CSV rows of x, y, width to the right, width to the left";

/// Which column holds what.
struct Columns {
    x: usize,
    y: usize,
    z: Option<usize>,
    sides: Option<(usize, usize)>,
}

struct Row {
    line: usize,
    cells: Vec<String>,
}

pub(super) fn read(file: &str, text: &str) -> Result<Vec<Sample>, Problem> {
    // The delimiter is the one that gives the most rows of numbers. The comma comes last, since it also marks decimals.
    let tables = [b' ', b',', b'|', b'\t', b';'].map(|delimiter| rows(text, delimiter));
    let rows = tables.into_iter().max_by_key(|rows| rows.iter().filter(|row| is_data(row)).count()).unwrap_or_default();
    let Some(first) = rows.iter().position(is_data) else {
        return Err(Problem::new(file, format!("no row of numbers was found; {EXPECTED}")).at_line(1));
    };
    // A damaged first row must not pass for a title.
    let has_number = |row: &Row| row.cells.iter().any(|cell| number(cell).is_some());
    let damaged = |row: &Row| !is_comment(row) && row.cells.len() == rows[first].cells.len() && has_number(row);
    let first = if first > 0 && damaged(&rows[first - 1]) { first - 1 } else { first };
    let named = rows[..first].iter().rev().find_map(|row| named_columns(&row.cells));
    let columns = named.map_or_else(|| plain_columns(&rows[first].cells), Ok);
    let columns = columns.map_err(|message| Problem::new(file, message).at_line(rows[first].line))?;
    let data = rows[first..].iter().filter(|row| !is_comment(row));
    data.map(|row| sample(&row.cells, &columns).map_err(|message| Problem::new(file, message).at_line(row.line)))
        .collect()
}

fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records().flatten() {
        let mut cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        cells.retain(|cell| delimiter != b' ' || !cell.is_empty());
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        // The reader's position is that of the blank lines before a record.
        let line = record.position().map_or(0, |position| {
            let blank = text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| **byte == b'\n').count();
            position.line() as usize + blank
        });
        if !cells.is_empty() {
            rows.push(Row { line, cells });
        }
    }
    rows
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('\u{2212}', "-").parse().ok().filter(|x: &f64| x.is_finite())
}

fn is_comment(row: &Row) -> bool {
    row.cells[0].starts_with('#') && !row.cells[1..].iter().any(|cell| number(cell).is_some())
}

fn is_data(row: &Row) -> bool {
    !row.cells[0].starts_with('#') && row.cells.iter().filter(|cell| number(cell).is_some()).count() >= 2
}

fn named_columns(header: &[String]) -> Option<Columns> {
    let names: Vec<String> = header.iter().map(|cell| cell.to_lowercase()).collect();
    let find = |word: &str| names.iter().position(|name| name.split(|c: char| !c.is_alphabetic()).any(|w| w == word));
    let whole = find("width").map(|column| (column, column));
    let sides = find("right").zip(find("left"));
    // Widths that cannot be told by their names are left to their positions.
    if sides.or(whole).is_none()
        && find("z").is_none()
        && (header.len() == 4 || find("right").or(find("left")).is_some())
    {
        return None;
    }
    Some(Columns { x: find("x")?, y: find("y")?, z: find("z"), sides: sides.or(whole) })
}

fn plain_columns(cells: &[String]) -> Result<Columns, String> {
    let x = cells.iter().take_while(|cell| cell.is_empty()).count();
    match cells.len() - x {
        2 => Ok(Columns { x, y: x + 1, z: None, sides: None }),
        4 => Ok(Columns { x, y: x + 1, z: None, sides: Some((x + 2, x + 3)) }),
        count => Err(format!(
            "{count} columns, and no header that names them all (x, y, z, and width or both right and left); {EXPECTED}"
        )),
    }
}

fn sample(cells: &[String], columns: &Columns) -> Result<Sample, String> {
    let read = |column: usize| match cells.get(column).filter(|cell| !cell.is_empty()) {
        Some(cell) => number(cell).ok_or_else(|| format!("column {}: `{cell}` is not a number", column + 1)),
        None => Err(format!("column {} is missing", column + 1)),
    };
    let width = |column: usize| match read(column)? {
        width if width < 0.0 => Err(format!("column {}: a width cannot be negative", column + 1)),
        width => Ok(width),
    };
    let at = DVec3::new(read(columns.x)?, read(columns.y)?, columns.z.map_or(Ok(0.0), read)?);
    let sides = match columns.sides {
        Some((whole, same)) if whole == same => Some((width(whole)? / 2.0, width(whole)? / 2.0)),
        Some((right, left)) => Some((width(right)?, width(left)?)),
        None => None,
    };
    Ok(Sample { at, sides })
}
