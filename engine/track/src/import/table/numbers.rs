//! Numbers as spreadsheets and loggers write them: either decimal mark, thousands, units, and minutes and seconds.

const MARKS: [char; 2] = ['.', ','];

/// How one file's numbers are written.
#[derive(Clone, Copy, Default)]
pub(super) struct Notation {
    /// The mark that parts thousands where it could also mark decimals, as in 1,234.
    thousands: Option<char>,
}

impl Notation {
    /// Told from the cells that can be read in only one way. Without any, a mark is for decimals unless that makes a
    /// column leap, as from 998 to 1,002.
    pub(super) fn of(columns: &[Vec<&str>]) -> Self {
        let shown = |mark| columns.iter().flatten().any(|cell| decimal_mark(&bare(cell)) == Some(mark));
        let leap = |notation: Self| {
            let of_column = |cells: &Vec<&str>| {
                let values: Vec<f64> = cells.iter().filter_map(|cell| notation.number(cell)).collect();
                let (low, high) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), x| (x.min(low), x.max(high)));
                values.windows(2).map(|pair| (pair[1] - pair[0]).abs() / (high - low)).fold(0.0, f64::max)
            };
            columns.iter().take(2).map(of_column).fold(0.0, f64::max)
        };
        let thousands = match MARKS.map(shown) {
            [true, true] => None,
            [true, false] => Some(','),
            [false, true] => Some('.'),
            _ => MARKS.into_iter().find(|mark| leap(Self { thousands: Some(*mark) }) < leap(Self::default()) / 2.0),
        };
        Self { thousands }
    }

    pub(super) fn number(self, cell: &str) -> Option<f64> {
        let cell = bare(cell);
        let unsure = || MARKS.into_iter().find(|mark| cell.contains(*mark) && self.thousands != Some(*mark));
        let mark = decimal_mark(&cell).or_else(unsure);
        let (whole, fraction) = mark.and_then(|mark| cell.rsplit_once(mark)).unwrap_or((&cell, ""));
        let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}']).collect();
        // India's groups are of two digits, but for the last.
        let is_grouped =
            groups[1..].iter().rev().enumerate().all(|(i, group)| group.len() == 3 || (i > 0 && group.len() == 2));
        let point = if fraction.is_empty() { "" } else { "." };
        format!("{}{point}{fraction}", groups.concat()).parse().ok().filter(|x: &f64| is_grouped && x.is_finite())
    }
}

/// Such as -50.125, 50,125 S, W10.5 or 50°7'30"N.
pub(super) fn degrees(cell: &str) -> Option<f64> {
    let is_side = |c: char| "NSEWnsew".contains(c);
    let cell = bare(cell);
    let text = cell.trim_matches(is_side).trim();
    let is_negative = text.starts_with('-')
        || [cell.chars().next(), cell.chars().last()].iter().flatten().any(|c| "SWsw".contains(*c));
    let parts = text.split(['°', 'º', '\'', '′', '’', '"', '″', '”', ' ']).filter(|part| !part.is_empty());
    let parts: Vec<f64> = parts.map(|part| part.replace(',', ".").parse().ok()).collect::<Option<_>>()?;
    let (_, small) = parts.split_first().filter(|(_, small)| small.len() <= 2)?;
    let size: f64 = parts.iter().zip([1.0, 60.0, 3600.0]).map(|(part, per_degree)| part.abs() / per_degree).sum();
    let is_sound = size.is_finite() && small.iter().all(|part| (0.0..=60.0).contains(part));
    is_sound.then_some(if is_negative { -size } else { size })
}

/// Whether it is a number of any kind.
pub(super) fn is_number(cell: &str) -> bool {
    let is_angle = || cell.contains(['°', 'º', 'N', 'S', 'E', 'W']) && cell.contains(['°', 'º', '.', ',']);
    Notation::default().number(cell).is_some() || (is_angle() && degrees(cell).is_some())
}

/// Whether it is how a value that was not measured is written.
pub(super) fn is_blank(cell: &str) -> bool {
    ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"].iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// Without what keeps a spreadsheet from reformatting it, or a unit of metres, and with a plain minus.
fn bare(cell: &str) -> String {
    let cell = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    let cell = cell.trim_start_matches('\'').trim_end_matches('m').trim().replace(['\u{2212}', '\u{2013}'], "-");
    match cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).or(cell.strip_suffix('-')) {
        Some(size) => format!("-{size}"),
        None => cell,
    }
}

/// The decimal mark, if the cell alone shows which it is.
fn decimal_mark(cell: &str) -> Option<char> {
    let last = cell.chars().rfind(|c| MARKS.contains(c))?;
    let (whole, fraction) = cell.trim_start_matches(['-', '+']).rsplit_once(last)?;
    if !whole.chars().chain(fraction.chars()).any(|c| c.is_ascii_digit()) {
        None
    } else if whole.contains(last) {
        MARKS.into_iter().find(|mark| *mark != last)
    } else {
        (fraction.len() != 3 || !(1..=3).contains(&whole.len()) || whole.starts_with('0')).then_some(last)
    }
}
