//! What every format is read into, and measures along it.

use glam::DVec3;
use pitlane_files::printable;

/// The height of a point that has none, until it is filled in.
pub(super) const NO_HEIGHT: f64 = f64::NAN;

#[derive(Default)]
pub(super) struct Source {
    pub name: Option<String>,
    pub laps: Option<u32>,
    pub kind: Kind,
    pub line: Vec<Sample>,
    /// Whether the line's points are a spline's, and not close along the road.
    pub is_spline: bool,
    pub pickups: Vec<DVec3>,
    pub pads: Vec<DVec3>,
}

/// What a source's numbers are. Z is up in each.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    /// Metres, once scaled.
    #[default]
    Survey,
    /// Longitude and latitude in degrees, and height in metres.
    Degrees,
    /// Another game's track, which has no glitches to mend.
    Game,
}

/// A point of the source's centre line, with the road's extent to its right and left when the source has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sample {
    pub at: DVec3,
    pub sides: Option<(f64, f64)>,
}

impl Source {
    pub(super) fn scale(&mut self, scale: f64) {
        for sample in &mut self.line {
            sample.at *= scale;
            sample.sides = sample.sides.map(|(right, left)| (right * scale, left * scale));
        }
        self.pickups.iter_mut().chain(&mut self.pads).for_each(|at| *at *= scale);
    }
}

impl Sample {
    pub(super) fn new(at: DVec3) -> Self {
        Self { at, sides: None }
    }

    /// The distance on the map.
    pub(super) fn apart(&self, other: &Self) -> f64 {
        self.at.truncate().distance(other.at.truncate())
    }
}

/// How far along the line each point lies, on the map.
pub(super) fn stations(line: &[Sample]) -> Vec<f64> {
    let step = |so_far: &mut f64, i: usize| {
        *so_far += line[i].apart(&line[i.saturating_sub(1)]);
        Some(*so_far)
    };
    (0..line.len()).scan(0.0, step).collect()
}

/// 0 when there are no values.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// Text of the file, short and safe enough for a message.
pub(super) fn quoted(text: &str) -> String {
    let start: String = text.chars().take(60).collect();
    format!("`{}{}`", printable(&start), if start.len() < text.len() { "…" } else { "" })
}

/// The first few of a list, for a message.
pub(super) fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().checked_sub(8).filter(|more| *more > 0).map(|more| format!("and {more} more"));
    items.take(8).chain(more).collect::<Vec<_>>().join(", ")
}
