//! The report as tables for a terminal.

use pitlane_sim::seconds;

use super::figures::{Figures, Table};
use super::statistics::Estimate;
use super::trials::HORIZON;
use super::{Study, Variant};

pub(super) const COMPARISON_HEADINGS: [&str; 5] = ["figure", "A", "B", "B less A", "verdict"];

pub(crate) fn lines(study: &Study, figures: &Figures) -> Vec<String> {
    let mut lines = vec![study.title()];
    for (index, (setup, tables)) in study.setups.iter().zip(&figures.tables).enumerate() {
        lines.extend([String::new(), format!("{} ({})", name(study, index), mods(setup))]);
        for table in tables.iter().filter(|table| !table.rows.is_empty()) {
            lines.push(String::new());
            lines.extend(columns(&cells(table)));
        }
    }
    if study.setups.len() > 1 {
        let shown = figures
            .differences
            .iter()
            .filter(|difference| difference.is_headline())
            .map(|difference| difference.cells());
        lines.push(String::new());
        lines.extend(columns(
            &std::iter::once(COMPARISON_HEADINGS.map(String::from)).chain(shown).map(Vec::from).collect::<Vec<_>>(),
        ));
        lines.extend([String::new(), figures.verdict()]);
    }
    lines.push(String::new());
    lines.extend(notes());
    lines
}

pub(super) fn name(study: &Study, index: usize) -> String {
    let letter = if study.setups.len() > 1 { ["A: ", "B: "][index] } else { "" };
    format!("{letter}{}", study.setups[index].label)
}

pub(super) fn mods(setup: &Variant) -> String {
    setup.mods.iter().map(|stamp| format!("{} {}", stamp.id, stamp.version)).collect::<Vec<_>>().join(", ")
}

pub(super) fn notes() -> [String; 4] {
    [
        "± is the reach of a 95 % confidence interval.".to_owned(),
        format!(
            "Gains are for one use, {} s after it or its last hit, against the same race with that use a dud. Metres are on the average rival.",
            seconds(HORIZON)
        ),
        "A pickup's worth is against the same race with the item taken away at once, and counts what it does while held.".to_owned(),
        "The hit rate is the share of uses that hit another bike or put an effect on one.".to_owned(),
    ]
}

fn cells(table: &Table) -> Vec<Vec<String>> {
    let headings =
        std::iter::once(table.subject).chain(table.measures.iter().map(|measure| measure.label)).map(String::from);
    let row = |(name, cells): &(String, Vec<Option<Estimate>>)| {
        let shown = table.measures.iter().zip(cells).map(|(measure, cell)| {
            cell.map_or("-".into(), |cell| {
                format!("{} {}", measure.form.show(cell.value), measure.form.reach(cell)).trim_end().to_owned()
            })
        });
        std::iter::once(name.clone()).chain(shown).collect()
    };
    std::iter::once(headings.collect()).chain(table.rows.iter().map(row)).collect()
}

fn columns(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let cell = |(column, (text, &width)): (usize, (&String, &usize))| {
        if column == 0 { format!("{text:<width$}") } else { format!("  {text:>width$}") }
    };
    rows.iter().map(|row| row.iter().zip(&widths).enumerate().map(cell).collect()).collect()
}
