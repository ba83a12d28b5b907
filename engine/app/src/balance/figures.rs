//! The report's tables: each figure is one count over another.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::statistics::{Estimate, RISK, Ratio};
use super::{Study, Variant};

pub(super) const ITEMS: &str = "items";
pub(super) const CLASSES: &str = "classes";
pub(super) const GRID: &str = "grid";
pub(super) const SOURCES: &str = "damage";
pub(super) const FIELD: &str = "field";
/// With fewer races than this, no difference is called real.
const FEWEST_RACES: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Share,
    /// A share that follows from the definitions, and has no noise.
    Given,
    /// With this many decimals.
    Plain(usize),
    Signed(usize),
    /// Signed, and made of rare whole steps.
    Steps,
}

pub(super) struct Measure {
    pub(super) key: &'static str,
    pub(super) label: &'static str,
    amount: &'static str,
    /// `None` is the race.
    base: Option<&'static str>,
    pub(super) form: Form,
}

const fn measure(
    key: &'static str,
    label: &'static str,
    amount: &'static str,
    base: Option<&'static str>,
    form: Form,
) -> Measure {
    Measure { key, label, amount, base, form }
}

const OF_ITEMS: [Measure; 11] = [
    measure("places_gained", "places gained", "places", Some("uses"), Form::Steps),
    measure("metres_gained", "metres gained", "metres", Some("road_uses"), Form::Signed(1)),
    measure("places_a_pickup", "places a pickup", "places_held", Some("pickups"), Form::Steps),
    measure("metres_a_pickup", "metres a pickup", "metres_held", Some("road_pickups"), Form::Signed(1)),
    measure("rolled", "rolled", "rolled", Some("draws"), Form::Share),
    measure("weight", "weight", "expected", Some("draws"), Form::Given),
    measure("held", "held, s", "held", Some("holds"), Form::Plain(2)),
    measure("uses", "uses a race", "uses", None, Form::Plain(1)),
    measure("hit_rate", "hit rate", "landed", Some("uses"), Form::Share),
    measure("self_hits", "self-hits", "backfired", Some("uses"), Form::Share),
    measure("damage", "damage a use", "damage", Some("uses"), Form::Plain(1)),
];
const OF_BIKES: [Measure; 5] = [
    measure("wins", "wins", "wins", Some("starts"), Form::Share),
    measure("place", "mean place", "place", Some("starts"), Form::Plain(2)),
    measure("lap_time", "lap, s", "time", Some("laps"), Form::Plain(2)),
    measure("wrecks", "wrecks a race", "wrecks", Some("starts"), Form::Plain(2)),
    measure("rescues", "rescues a race", "rescues", Some("starts"), Form::Plain(2)),
];
const OF_SOURCES: [Measure; 2] = [
    measure("hits", "hits a race", "hits", None, Form::Plain(1)),
    measure("damage", "damage a race", "damage", None, Form::Plain(0)),
];

/// Each with its key, its title, what its rows are, and its measures.
const TABLES: [(&str, &str, &str, &[Measure]); 5] = [
    (ITEMS, "Items", "item", &OF_ITEMS),
    (CLASSES, "Classes", "class", &OF_BIKES),
    (GRID, "Grid positions", "grid", OF_BIKES.split_at(2).0),
    (SOURCES, "Damage by source", "source", &OF_SOURCES),
    (FIELD, "The whole field", "bikes", OF_BIKES.split_at(2).1),
];

pub(super) struct Table {
    pub(super) key: &'static str,
    pub(super) title: &'static str,
    pub(super) subject: &'static str,
    pub(super) measures: &'static [Measure],
    /// The best first. A cell is `None` when there is nothing to go by, such as the hit rate of an item that nobody used.
    pub(super) rows: Vec<(String, Vec<Option<Estimate>>)>,
}

pub(super) struct Difference {
    pub(super) table: &'static str,
    pub(super) row: String,
    pub(super) measure: &'static Measure,
    pub(super) values: [f64; 2],
    /// The second less the first.
    pub(super) change: Estimate,
    pub(super) beyond_noise: bool,
}

pub(crate) struct Figures {
    /// For each set-up.
    pub(super) tables: Vec<Vec<Table>>,
    pub(super) differences: Vec<Difference>,
    pub(super) races: usize,
}

impl Figures {
    pub(crate) fn of(study: &Study) -> Self {
        let tables: Vec<Vec<Table>> =
            study.setups.iter().map(|setup| TABLES.iter().map(|spec| table(setup, spec)).collect()).collect();
        let differences =
            if let [first, second] = &study.setups[..] { compare(&tables[0], [first, second]) } else { Vec::new() };
        Self { tables, differences, races: study.seeds().len() }
    }

    /// What the comparison comes to, in a sentence.
    pub(super) fn verdict(&self) -> String {
        let (all, real) =
            (self.differences.len(), self.differences.iter().filter(|difference| difference.beyond_noise).count());
        match real {
            _ if self.races < FEWEST_RACES => {
                format!("Fewer than {FEWEST_RACES} races cannot tell a difference from noise.")
            }
            0 if self.differences.iter().all(|difference| difference.change.value == 0.0) => {
                "Every figure is the same in both.".into()
            }
            0 => format!("All {all} differences are within noise. More races could show a small one."),
            _ => format!("Beyond noise: {real} of {all} differences. The others are within noise."),
        }
    }

    pub(crate) fn to_json(&self, study: &Study) -> Value {
        let of_setup = |tables: &Vec<Table>| {
            Value::Object(tables.iter().map(|table| (table.key.to_owned(), table.to_json())).collect())
        };
        let difference = |it: &Difference| {
            json!({
                "table": it.table, "row": it.row, "figure": it.measure.key, "first": round(it.values[0]), "second": round(it.values[1]),
                "change": estimate(it.change), "beyond_noise": it.beyond_noise,
            })
        };
        let mut report = of_setup(&self.tables[0]);
        (report["races"], report["unfinished"]) = (json!(self.races), json!(study.unfinished()));
        report["errors"] = json!(study.errors().into_iter().map(|(_, report)| report).collect::<Vec<_>>());
        if let Some(second) = self.tables.get(1) {
            report["versus"] = of_setup(second);
            (report["differences"], report["verdict"]) =
                (self.differences.iter().map(difference).collect(), json!(self.verdict()));
        }
        report["study"] = json!(study);
        report
    }
}

impl Table {
    fn to_json(&self) -> Value {
        let cell = |(measure, cell): (&Measure, &Option<Estimate>)| (measure.key.to_owned(), json!(cell.map(estimate)));
        let row = |cells: &Vec<_>| Value::Object(self.measures.iter().zip(cells).map(cell).collect());
        Value::Object(self.rows.iter().map(|(name, cells)| (name.clone(), row(cells))).collect::<Map<_, _>>())
    }
}

fn round(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

fn estimate(Estimate { value, interval }: Estimate) -> Value {
    json!({ "value": round(value), "low": interval.map(|ends| round(ends[0])), "high": interval.map(|ends| round(ends[1])) })
}

fn ratio(setup: &Variant, table: &str, row: &str, measure: &Measure) -> Option<Ratio> {
    let parts = |race: &super::RaceCounts| {
        [race.count(table, row, measure.amount), measure.base.map_or(1.0, |base| race.count(table, row, base))]
    };
    Ratio::new(&setup.races.iter().map(parts).collect::<Vec<_>>())
}

fn table(
    setup: &Variant,
    &(key, title, subject, measures): &(&'static str, &'static str, &'static str, &'static [Measure]),
) -> Table {
    let names: BTreeSet<&String> =
        setup.races.iter().filter_map(|race| race.counts.get(key)).flat_map(|rows| rows.keys()).collect();
    let cell = |name: &str, measure: &Measure| {
        ratio(setup, key, name, measure).map(|ratio| match measure.form {
            Form::Share => ratio.share(),
            Form::Given => Estimate { interval: None, ..ratio.estimate() },
            Form::Steps => ratio.of_rare_steps(),
            _ => ratio.estimate(),
        })
    };
    let row = |name: &String| (name.clone(), measures.iter().map(|measure| cell(name, measure)).collect::<Vec<_>>());
    let mut rows: Vec<_> = names.into_iter().map(row).collect();
    let rank = |(name, cells): &(String, Vec<Option<Estimate>>)| match key {
        GRID => name.parse().unwrap_or(0.0),
        _ => cells[0].map_or(f64::INFINITY, |first| 0.0 - first.value),
    };
    rows.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    Table { key, title, subject, measures, rows }
}

/// Among dozens of differences a few would pass a test by chance, so they share the risk between them.
fn compare(tables: &[Table], setups: [&Variant; 2]) -> Vec<Difference> {
    let mut pairs = Vec::new();
    for table in tables {
        for ((row, _), measure) in
            table.rows.iter().flat_map(|row| table.measures.iter().map(move |measure| (row, measure)))
        {
            if let ([Some(first), Some(second)], false) =
                (setups.map(|setup| ratio(setup, table.key, row, measure)), measure.form == Form::Given)
            {
                pairs.push((table.key, row.clone(), measure, first, second));
            }
        }
    }
    let risk = RISK / pairs.len() as f64;
    let difference = |(table, row, measure, first, second): (_, _, _, Ratio, Ratio)| {
        let change = second.less(&first, risk);
        let is_clear = change.interval.is_some_and(|[low, high]| low > 1e-9 || high < -1e-9);
        let beyond_noise = is_clear && first.races.min(second.races) >= FEWEST_RACES;
        Difference {
            table,
            row,
            measure,
            values: [first.estimate().value, second.estimate().value],
            change,
            beyond_noise,
        }
    };
    pairs.into_iter().map(difference).collect()
}

impl Form {
    pub(super) fn show(self, value: f64) -> String {
        match self {
            Self::Share | Self::Given => format!("{:.0}%", value * 100.0),
            Self::Steps => Self::Signed(2).show(value),
            Self::Plain(decimals) => format!("{value:.decimals$}"),
            Self::Signed(decimals) => {
                // What rounds to nothing is no loss.
                let is_nothing = value.abs() * 10_f64.powi(decimals as i32) < 0.5;
                format!("{:+.decimals$}", if is_nothing { 0.0 } else { value })
            }
        }
    }

    /// How far the interval reaches from the value, on its longer side.
    pub(super) fn reach(self, estimate: Estimate) -> String {
        let reach = estimate.interval.map(|[low, high]| (high - estimate.value).max(estimate.value - low));
        reach.map_or_else(String::new, |reach| format!("±{}", self.show(reach).trim_matches(['+', '%'])))
    }

    pub(super) fn change(self, change: Estimate) -> String {
        let sign = if change.value >= 0.0 { "+" } else { "" };
        format!("{sign}{} {}", self.show(change.value).trim_start_matches('+'), self.reach(change))
    }
}

impl Difference {
    /// Those worth a line even when they are within noise.
    pub(super) fn is_headline(&self) -> bool {
        self.beyond_noise
            || self.table == FIELD
            || (self.table != GRID && ["places_gained", "wins"].contains(&self.measure.key))
    }

    /// What is compared, both values, the change and the verdict.
    pub(super) fn cells(&self) -> [String; 5] {
        let (form, grid) = (self.measure.form, if self.table == GRID { "grid " } else { "" });
        let verdict = if self.beyond_noise { "beyond noise" } else { "within noise" };
        let [first, second] = self.values.map(|value| form.show(value));
        [
            format!("{grid}{}: {}", self.row, self.measure.label),
            first,
            second,
            form.change(self.change),
            verdict.to_owned(),
        ]
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_figure_that_rounds_to_nothing_has_no_minus() {
        assert_eq!([-0.0, -0.04, -0.06].map(|value| super::Form::Signed(1).show(value)), ["+0.0", "+0.0", "-0.1"]);
    }
}
