//! Finds the header and the rows of numbers in CSV, whatever parts its cells and whatever lies above it.

use super::columns::Columns;
use super::numbers::is_number;

/// How far down a header is looked for.
const PREAMBLE: usize = 200;

pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

pub(super) struct Table {
    /// Empty when there is none.
    pub header: Vec<String>,
    /// The row under the header, when that is not of numbers.
    pub units: Vec<String>,
    /// At least one.
    pub rows: Vec<Row>,
}

impl Table {
    /// `None` when there is no row of numbers.
    pub(super) fn parse(text: &str) -> Option<Self> {
        // The delimiter is the one that gives the most rows of numbers. A comma yields to those that cannot mark decimals.
        let count = |delimiter: &u8| rows(text, *delimiter).take(2000).filter(Row::is_data).count();
        let mut rows: Vec<Row> = rows(text, b" ,|\t;".iter().copied().max_by_key(count)?).collect();
        let names_position = |row: &Row| !row.is_data() && Columns::named(&row.cells).position().is_some();
        let named = rows.iter().take(PREAMBLE).position(names_position);
        let after = named.filter(|named| rows[*named..].iter().any(Row::is_data)).unwrap_or(0);
        let mut first = after + rows[after..].iter().position(Row::is_data)?;
        // A damaged first row must not pass for a title.
        let width = rows[first].cells.len();
        let damaged = |row: &Row| !row.is_comment() && row.cells.len() == width && row.numbers() > 0;
        if first > 0 && damaged(&rows[first - 1]) {
            first -= 1;
        }
        let is_header = |row: &Row| row.cells.len() == width && row.numbers() == 0;
        let header = rows[..first].iter().rposition(names_position).or(rows[..first].iter().rposition(is_header));
        let cells = |index: Option<usize>| index.map_or_else(Vec::new, |index| rows[index].cells.clone());
        let (units, header) = (cells(header.map(|row| row + 1).filter(|row| *row < first)), cells(header));
        // A logger that is started again repeats its header.
        rows.drain(..first);
        rows.retain(|row| !row.is_comment() && row.cells != header && row.cells != units);
        (!rows.is_empty()).then_some(Self { header, units, rows })
    }
}

impl Row {
    /// Empty beyond the row's end.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_number(cell)).take(2).count()
    }

    fn is_comment(&self) -> bool {
        self.cells[0].starts_with('#') && self.numbers() == 0
    }

    fn is_data(&self) -> bool {
        !self.cells[0].starts_with('#') && self.numbers() >= 2
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().flatten().filter_map(move |record| {
        let mut cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        cells.retain(|cell| delimiter != b' ' || !cell.is_empty());
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        // The reader's position is that of the blank lines before a record.
        let line = record.position().map_or(0, |position| {
            let blank = text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| **byte == b'\n').count();
            position.line() as usize + blank
        });
        Some(Row { line, cells })
    })
}
