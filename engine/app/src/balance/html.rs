//! The report as one page that needs no other file, no script and no network.

use super::figures::{CLASSES, Figures, GRID, ITEMS, Table};
use super::text::{COMPARISON_HEADINGS, mods, name, notes};
use super::{Study, charts};
use pitlane_files::escape_markup as escape;

const STYLE: &str = include_str!("report.css");

pub(crate) fn page(study: &Study, figures: &Figures) -> String {
    let title = escape(&study.title());
    let mut body = format!("<header><h1>Balance report</h1><p>{title}</p>");
    for (index, setup) in study.setups.iter().enumerate() {
        let (name, mods) = (escape(&name(study, index)), escape(&mods(setup)));
        body += &format!("<p><b class=\"setup{index}\">{name}</b> <small>{mods}</small></p>");
    }
    body += "</header>\n";
    for (seed, report) in study.errors() {
        let line = report.line.map_or_else(String::new, |line| format!(":{line}"));
        let text = format!(
            "{}/{}{line}: {} ({} times, first with seed {seed})",
            report.mod_id, report.file, report.message, report.count
        );
        body += &format!("<p class=\"error\">{}</p>\n", escape(&text));
    }
    if study.unfinished() > 0 {
        body += &format!("<p class=\"error\">Races that were given up unfinished: {}.</p>\n", study.unfinished());
    }
    if study.setups.len() > 1 {
        body += &section("What differs", &comparison(figures));
    }
    let chart = |title: &str, table: &str, measure: &str| section(title, &charts::intervals(figures, table, measure));
    body += &pair(
        chart("Places gained by one use", ITEMS, "places_gained"),
        chart("Metres gained by one use", ITEMS, "metres_gained"),
    );
    body += &pair(
        chart("Places that a pickup is worth", ITEMS, "places_a_pickup"),
        chart("Metres that a pickup is worth", ITEMS, "metres_a_pickup"),
    );
    body += &pair(chart("Hit rate", ITEMS, "hit_rate"), chart("Rolled, against the weight (marked)", ITEMS, "rolled"));
    body += &pair(chart("Wins by class", CLASSES, "wins"), chart("Wins by grid position", GRID, "wins"));
    for (index, (setup, tables)) in study.setups.iter().zip(&figures.tables).enumerate() {
        let titled = |title: &str| {
            if study.setups.len() > 1 { format!("{title} ({})", name(study, index)) } else { title.to_owned() }
        };
        let [items, classes, grid, sources, field] =
            [0, 1, 2, 3, 4].map(|which| section(&titled(tables[which].title), &table(&tables[which])));
        body += &[
            section(&titled("Where bikes were hit"), &charts::hit_map(&study.track, setup)),
            items,
            classes,
            pair(grid, sources),
            field,
        ]
        .concat();
    }
    let footer = format!("{} Pitlane {}.", notes().join(" "), escape(&study.build));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>Balance: {title}</title>\n<style>\n{STYLE}</style>\n{body}<footer>{footer}</footer>\n</html>\n"
    )
}

fn section(title: &str, content: &str) -> String {
    format!("<section><h2>{}</h2>{content}</section>\n", escape(title))
}

fn pair(left: String, right: String) -> String {
    format!("<div class=\"pair\">{left}{right}</div>\n")
}

fn headings<'a>(labels: impl IntoIterator<Item = &'a str>) -> String {
    format!("<tr>{}</tr>", labels.into_iter().map(|label| format!("<th>{label}</th>")).collect::<String>())
}

fn table(table: &Table) -> String {
    let mut rows = headings(std::iter::once(table.subject).chain(table.measures.iter().map(|measure| measure.label)));
    for (name, cells) in &table.rows {
        let cells = table.measures.iter().zip(cells).map(|(measure, cell)| match cell {
            Some(cell) => {
                format!("<td>{} <small>{}</small></td>", measure.form.show(cell.value), measure.form.reach(*cell))
            }
            None => "<td>–</td>".to_owned(),
        });
        rows += &format!("<tr><td>{}</td>{}</tr>\n", escape(name), cells.collect::<String>());
    }
    format!("<table>{rows}</table>")
}

fn comparison(figures: &Figures) -> String {
    let mut shown: Vec<_> = figures.differences.iter().filter(|difference| difference.is_headline()).collect();
    shown.sort_by_key(|difference| !difference.beyond_noise);
    let rows = shown.into_iter().map(|difference| {
        let cells = difference.cells().map(|cell| format!("<td>{}</td>", escape(&cell))).concat();
        format!("<tr class=\"{}\">{cells}</tr>\n", if difference.beyond_noise { "real" } else { "noise" })
    });
    format!("<p>{}</p><table>{}{}</table>", figures.verdict(), headings(COMPARISON_HEADINGS), rows.collect::<String>())
}
