//! Says which lines the tests have run: for people, and as lcov for tools.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

/// How often each line of a script has run, by the script's path.
pub(super) type Counts = Vec<(PathBuf, BTreeMap<u32, u64>)>;

fn covered(lines: &BTreeMap<u32, u64>) -> usize {
    lines.values().filter(|hits| **hits > 0).count()
}

pub(super) fn lcov(counts: &Counts) -> String {
    let record = |(file, lines): &(PathBuf, BTreeMap<u32, u64>)| {
        let entries: String = lines.iter().map(|(line, hits)| format!("DA:{line},{hits}\n")).collect();
        let name = pitlane_files::printable(&file.to_string_lossy());
        format!("TN:\nSF:{name}\n{entries}LF:{}\nLH:{}\nend_of_record\n", lines.len(), covered(lines))
    };
    counts.iter().map(record).collect()
}

/// A line for each script, and one for all.
pub(super) fn summary(counts: &Counts) -> Vec<String> {
    let share = |hit: usize, all: usize| format!("{:>3} %", (hit * 100).checked_div(all).unwrap_or(100));
    let describe = |(file, lines): &(PathBuf, BTreeMap<u32, u64>)| {
        let lines_in_order = Vec::from_iter(lines);
        let runs = lines_in_order.chunk_by(|a, b| (*a.1 == 0) == (*b.1 == 0)).filter(|run| *run[0].1 == 0);
        let span = |run: &[(&u32, &u64)]| match run {
            [first, .., last] => format!("{}-{}", first.0, last.0),
            _ => run[0].0.to_string(),
        };
        let missed = runs.map(span).collect::<Vec<_>>().join(", ");
        let missed = if missed.is_empty() { missed } else { format!("; not run: {missed}") };
        format!("{}  {}{missed}", share(covered(lines), lines.len()), file.display())
    };
    let (hit, all) = counts.iter().fold((0, 0), |(hit, all), (_, lines)| (hit + covered(lines), all + lines.len()));
    let total = format!("{}  {hit} of {all} lines were run", share(hit, all));
    counts.iter().map(describe).chain(Some(total).filter(|_| all > 0)).collect()
}

pub(super) fn to_json(counts: &Counts) -> Value {
    let entry = |(file, lines): &(PathBuf, BTreeMap<u32, u64>)| {
        let uncovered = Vec::from_iter(lines.iter().filter(|(_, hits)| **hits == 0).map(|(line, _)| line));
        json!({ "file": file.display().to_string(), "lines": lines.len(), "uncovered": uncovered })
    };
    counts.iter().map(entry).collect()
}
