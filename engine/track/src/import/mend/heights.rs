//! A receiver's glitches in height: missing, wild, drifting and jittery.

use crate::import::source::{NO_HEIGHT, Sample, stations};

/// A height may be off by this many metres without being wild.
const SLACK: f64 = 4.0;
/// The slope beyond which a step is a cliff, and that of a steep road.
const CLIFF: f64 = 1.0;
const STEEP: f64 = 0.3;
/// How far each way jittery heights are averaged.
const SMOOTHING: f64 = 40.0;

fn known(line: &[Sample]) -> Vec<usize> {
    (0..line.len()).filter(|i| !line[*i].at.z.is_nan()).collect()
}

/// Forgets the heights of stretches that lie beyond a cliff, and of single points far above or below both neighbours.
pub(super) fn drop_wild(line: &mut [Sample], notes: &mut Vec<String>) {
    let (along, known) = (stations(line), known(line));
    let rise = |from: usize, to: usize| line[to].at.z - line[from].at.z;
    let within = |slope: f64, a: usize, b: usize| rise(a, b).abs() <= SLACK + slope * (along[a] - along[b]).abs();
    let is_peak = |k: usize| {
        let (Some(before), at, Some(after)) = (k.checked_sub(1).map(|k| known[k]), known[k], known.get(k + 1)) else {
            return false;
        };
        let is_abrupt = !within(STEEP, before, at) && !within(STEEP, at, *after);
        is_abrupt && rise(before, at) * rise(at, *after) < 0.0 && within(STEEP, before, *after)
    };
    let (mut wild, sound): (Vec<usize>, Vec<usize>) = (0..known.len()).partition(|k| is_peak(*k));
    wild.iter_mut().for_each(|k| *k = known[*k]);
    let sound: Vec<usize> = sound.into_iter().map(|k| known[k]).collect();

    // The longest stretch is trusted, and from it whatever a road could reach.
    let stretches: Vec<&[usize]> = sound.chunk_by(|a, b| within(CLIFF, *a, *b)).collect();
    let Some(longest) = (0..stretches.len()).max_by_key(|i| stretches[*i].len()) else { return };
    let ends = |stretch: &[usize]| [stretch[0], stretch[stretch.len() - 1]];
    let sides: [Vec<&[usize]>; 2] =
        [stretches[..longest].iter().rev().copied().collect(), stretches[longest + 1..].to_vec()];
    for (far, side) in sides.into_iter().enumerate() {
        let mut trusted = ends(stretches[longest])[far];
        for stretch in side {
            if within(STEEP, trusted, ends(stretch)[1 - far]) {
                trusted = ends(stretch)[far];
            } else {
                wild.extend(stretch);
            }
        }
    }
    wild.iter().for_each(|i| line[*i].at.z = NO_HEIGHT);
    notes.extend((!wild.is_empty()).then(|| format!("heights that no road could reach are replaced: {}", wild.len())));
}

/// Gives each point without a height one from its neighbours. `missing` is how many the file left out.
pub(super) fn fill(line: &mut [Sample], missing: usize, notes: &mut Vec<String>) {
    let (along, known) = (stations(line), known(line));
    if known.is_empty() {
        return line.iter_mut().for_each(|sample| sample.at.z = 0.0);
    }
    for i in 0..line.len() {
        let next = known.partition_point(|known| *known < i);
        let (a, b) = (known[next.saturating_sub(1)], known[next.min(known.len() - 1)]);
        if b != i {
            let share = (along[i] - along[a]) / (along[b] - along[a]).max(1e-9);
            line[i].at.z = line[a].at.z + (line[b].at.z - line[a].at.z) * share;
        }
    }
    notes.extend((missing > 0).then(|| format!("missing heights are filled in from their neighbours: {missing}")));
}

/// Where a loop ends at another height than it began, spreads the difference over the lap.
pub(super) fn close_drift(line: &mut [Sample], is_stage: bool, notes: &mut Vec<String>) {
    let (along, last) = (stations(line), line.len() - 1);
    let (drift, gap) = (line[last].at.z - line[0].at.z, line[last].apart(&line[0]));
    if !is_stage && gap < 50.0 && gap < along[last] && drift.abs() > 0.5 + STEEP * gap {
        line.iter_mut().zip(&along).for_each(|(sample, at)| sample.at.z -= drift * at / along[last]);
        notes.push(format!("the height drifts by {:.1} m over the lap, which is evened out", drift.abs()));
    }
}

/// Averages the heights, if the slope keeps changing abruptly.
pub(super) fn smooth(line: &mut [Sample], notes: &mut Vec<String>) {
    let along = stations(line);
    let slope = |i: usize| (line[i + 1].at.z - line[i].at.z) / (along[i + 1] - along[i]).max(1.0);
    let is_bump = |i: &usize| along[i + 1] - along[i - 1] < 4.0 * SMOOTHING && (slope(*i) - slope(i - 1)).abs() > 0.1;
    if (1..line.len() - 1).filter(is_bump).count() * 10 <= line.len() {
        return;
    }
    let (length, gap) = (along[line.len() - 1], line[0].apart(&line[line.len() - 1]));
    // Near ends are averaged with each other, so that a loop stays closed.
    let laps: &[f64] = if gap < SMOOTHING { &[-1.0, 0.0, 1.0] } else { &[0.0] };
    let spread: Vec<f64> = laps.iter().flat_map(|lap| along.iter().map(move |at| at + lap * (length + gap))).collect();
    for _ in 0..3 {
        let mut sums = vec![0.0];
        (0..spread.len()).for_each(|i| sums.push(sums[i] + line[i % line.len()].at.z));
        for (sample, at) in line.iter_mut().zip(&along) {
            let from = spread.partition_point(|other| *other < at - SMOOTHING);
            let to = spread.partition_point(|other| *other <= at + SMOOTHING);
            sample.at.z = (sums[to] - sums[from]) / (to - from) as f64;
        }
    }
    notes.push("the heights jitter, and are smoothed; --no-mend keeps them".into());
}
