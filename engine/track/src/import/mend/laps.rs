//! Finds where a recording goes round again, and keeps one lap of it.

use std::collections::HashMap;

use glam::{DVec2, I64Vec2};

use crate::import::source::{Sample, median, stations};
use crate::road::MIN_LENGTH;

/// In metres: how far apart the line is probed, how far two laps may lie apart, and over how much a lap is led back into
/// its own start.
const STEP: f64 = 4.0;
const NEAR: f64 = 12.0;
const SEAM: f64 = 150.0;
/// Of a line's length, what is looked at.
const MAX_PROBES: usize = 250_000;

pub(super) fn keep_one(line: &mut Vec<Sample>, is_stage: bool, notes: &mut Vec<String>) {
    let along = stations(line);
    let total = along[line.len() - 1];
    if total < MIN_LENGTH {
        return;
    }
    let at = |distance: f64| {
        let next = along.partition_point(|station| *station <= distance).clamp(1, line.len() - 1);
        let share = (distance - along[next - 1]) / (along[next] - along[next - 1]).max(1e-9);
        Sample { at: line[next - 1].at.lerp(line[next].at, share.clamp(0.0, 1.0)), ..line[next - 1] }
    };
    let probes: Vec<DVec2> =
        (0..=((total / STEP) as usize).min(MAX_PROBES)).map(|i| at(i as f64 * STEP).at.truncate()).collect();
    let laps = laps_from(&probes);
    let usual = median(laps.iter().flatten().copied());
    let is_usual = |lap: &Option<f64>| lap.is_some_and(|lap| (lap - usual).abs() <= NEAR + usual * 0.03);
    let Some(first) = laps.iter().position(is_usual) else { return };
    let (from, lap) = (first as f64 * STEP, laps[first].unwrap_or(usual));
    let (start, end) = (at(from), at(from + lap));

    // A circuit may well run beside or over itself for a while. A recording does so for most of a lap, or up to its end.
    let repeated = laps.iter().filter(|lap| is_usual(lap)).count() as f64 * STEP;
    let is_closed = line[0].apart(&line[line.len() - 1]) < 0.5;
    let overruns = first == 0 && total - lap > 0.5 && total - lap < repeated + NEAR;
    let has_tails = repeated > 100.0 && lap > total / 2.0;
    let is_mostly_laps = repeated > lap * 0.6 && repeated + lap > total / 3.0;
    let is_level = (end.at.z - start.at.z).abs() < 4.0 + lap * 0.01;
    if !is_level || !(is_mostly_laps || (!is_stage && !is_closed && (overruns || has_tails))) {
        return;
    }
    let miss = start.at - end.at;
    let seam = SEAM.min(lap / 3.0);
    let led_back = |(sample, station): (&Sample, &f64)| {
        let (gone, left) = (station - from, from + lap - station);
        let shift = (miss.truncate() * (1.0 - left / seam).max(0.0)).extend(miss.z * gone / lap);
        (gone > 0.5 && left > 0.5).then_some(Sample { at: sample.at + shift, ..*sample })
    };
    let inner = line.iter().zip(&along).filter_map(led_back);
    *line = [start].into_iter().chain(inner).chain([start]).collect();
    notes.push(if total > lap * 1.5 {
        format!("the line goes round {:.1} times, and one lap is kept; --no-mend keeps it all", total / lap)
    } else {
        format!("{:.0} m of the line lie outside its one lap, and are left out; --no-mend keeps them", total - lap)
    });
}

/// For each probe, how far it is until the line next passes there in the same direction.
fn laps_from(probes: &[DVec2]) -> Vec<Option<f64>> {
    let heading = |i: usize| (probes[(i + 2).min(probes.len() - 1)] - probes[i.saturating_sub(2)]).normalize_or_zero();
    let cell = |at: DVec2| ((at - probes[0]) / NEAR).floor().as_i64vec2();
    let mut cells: HashMap<I64Vec2, Vec<usize>> = HashMap::new();
    probes.iter().enumerate().for_each(|(i, at)| cells.entry(cell(*at)).or_default().push(i));
    let lap = |i: usize| {
        let away = |j: usize| probes[i].distance(probes[j]);
        let first_in = |indices: &Vec<usize>| {
            let later = &indices[indices.partition_point(|j| *j < i + (MIN_LENGTH / STEP) as usize)..];
            later.iter().take(32).copied().find(|j| away(*j) < NEAR && heading(i).dot(heading(*j)) > 0.8)
        };
        let around = (0..9).filter_map(|n| cells.get(&(cell(probes[i]) + I64Vec2::new(n % 3 - 1, n / 3 - 1))));
        let met = around.filter_map(first_in).min()?;
        let nearest = (met..probes.len().min(met + 8)).min_by(|a, b| away(*a).total_cmp(&away(*b)))?;
        Some((nearest - i) as f64 * STEP + (probes[i] - probes[nearest]).dot(heading(nearest)))
    };
    (0..probes.len()).map(lap).collect()
}
