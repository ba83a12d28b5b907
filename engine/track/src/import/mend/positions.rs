//! A receiver's glitches on the map: fixes that leap away, and the scribble that it makes while standing still.

use glam::DVec3;

use crate::import::source::{Sample, median};

/// The most fixes in one spike.
const LONGEST_SPIKE: usize = 8;
/// In metres: the least leap that is a spike, and how far a receiver at rest wanders.
const LEAP: f64 = 10.0;
const WANDER: f64 = 15.0;

/// `place` gives a point's place in metres, at sea level.
pub(super) fn drop_spikes(line: &mut Vec<Sample>, place: fn(DVec3) -> DVec3, notes: &mut Vec<String>) {
    let places: Vec<DVec3> = line.iter().map(|sample| place(sample.at)).collect();
    let mut kept = vec![0];
    while let Some(from) = kept.last().copied().filter(|from| from + 1 < places.len()) {
        let before = places[kept[kept.len().saturating_sub(2)]];
        kept.push(end_of_spike(&places, before, from).unwrap_or(from + 1));
    }
    for _ in 0..2 {
        let strays = strays_at_start(&kept.iter().map(|index| places[*index]).collect::<Vec<_>>());
        kept.drain(..strays);
        kept.reverse();
    }
    if kept.len() < line.len() {
        notes.push(format!("points that leap away from the line are left out: {}", line.len() - kept.len()));
        *line = kept.into_iter().map(|index| line[index]).collect();
    }
}

/// The cosine of the turn at `b`.
fn straightness(a: DVec3, b: DVec3, c: DVec3) -> f64 {
    (b - a).try_normalize().zip((c - b).try_normalize()).map_or(1.0, |(from, to)| from.dot(to))
}

/// The point at which the line is back, if it leaps away after `from`. A drawn hairpin between two long straights is no
/// spike: the line runs smoothly into and out of it.
fn end_of_spike(places: &[DVec3], before: DVec3, from: usize) -> Option<usize> {
    let (start, last) = (places[from], places.len() - 1);
    let out = start.distance(places[from + 1]);
    if out < LEAP {
        return None;
    }
    let around = &places[from.saturating_sub(12)..=(from + 12).min(last)];
    let usual = median(around.windows(2).map(|pair| pair[0].distance(pair[1])));
    (from + 2..=(from + 1 + LONGEST_SPIKE).min(last)).find(|to| {
        let (end, after, steps) = (places[*to], places[(to + 1).min(last)], (to - from) as f64);
        let (leap, across) = (out.min(end.distance(places[to - 1])), start.distance(end));
        let is_far = leap > LEAP.max(usual * if steps > 2.0 { 3.0 } else { 1.3 }) && leap > across / steps * 2.0;
        let is_sharp =
            straightness(before, start, places[from + 1]).min(straightness(places[to - 1], end, after)) < 0.6;
        let goes_on = across < WANDER || straightness(before, start, end).min(straightness(start, end, after)) > 0.5;
        is_far && ((is_sharp && goes_on && across <= LEAP + 2.0 * steps * usual) || leap > 5000.0 + 50.0 * across)
    })
}

/// How many points come before the receiver has found where it is.
fn strays_at_start(places: &[DVec3]) -> usize {
    let steps: Vec<f64> = places.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
    if steps.len() <= 2 * LONGEST_SPIKE {
        return 0;
    }
    let middle = &steps[LONGEST_SPIKE..steps.len() - LONGEST_SPIKE];
    let longest = middle.iter().copied().fold(LEAP, f64::max);
    let is_leap = |i: &usize| {
        let is_sharp = straightness(places[*i], places[i + 1], places[i + 2]) < 0.6;
        let to_end = |from: usize| places[from].distance(places[places.len() - 1]);
        // A straight that is drawn with two points leads on smoothly, or closes the loop.
        let is_astray = to_end(*i) > steps[*i] / 2.0 && (is_sharp || to_end(i + 1) < 2.0 * longest);
        steps[*i] > 1000.0 + 50.0 * longest || (steps[*i] > 5.0 * longest && is_astray && middle.len() > 20)
    };
    (0..LONGEST_SPIKE).rfind(is_leap).map_or(0, |leap| leap + 1)
}

/// Puts one point in the place of each cloud in which the line keeps turning back on itself.
pub(super) fn drop_stops(line: &mut Vec<Sample>, notes: &mut Vec<String>) {
    let turns_back = |i: usize| {
        let [a, b, c] = [i.saturating_sub(1), i, (i + 1).min(line.len() - 1)].map(|i| line[i].at.truncate());
        (b - a).dot(c - b) < 0.0 && a.distance(b).min(b.distance(c)) < WANDER
    };
    let (mut kept, mut from, mut stops) = (Vec::new(), 0, 0);
    while from < line.len() {
        let (mut to, mut turns, mut sum) = (from, 0, DVec3::ZERO);
        for i in (from..line.len()).take_while(|_| turns_back(from)) {
            let middle = if i == from { line[i].at } else { sum / (i - from) as f64 };
            if middle.truncate().distance(line[i].at.truncate()) > WANDER || i > to + 20 {
                break;
            }
            sum += line[i].at;
            if turns_back(i) {
                (to, turns) = (i, turns + 1);
            }
        }
        // Two turns are a step back, unless they are the corners of a drawn hairpin.
        let goes_on = || {
            let (before, after) = (line[from.saturating_sub(1)].at, line[(to + 1).min(line.len() - 1)].at);
            (line[from].at - before).truncate().dot((after - line[to].at).truncate()) >= 0.0
        };
        if turns > 2 || (turns == 2 && goes_on()) {
            let cloud = &line[from..=to];
            let middle = |axis: usize| median(cloud.iter().map(|sample| sample.at[axis]).filter(|x| !x.is_nan()));
            let height = if cloud.iter().all(|sample| sample.at.z.is_nan()) { line[from].at.z } else { middle(2) };
            let stop = Sample { at: DVec3::new(middle(0), middle(1), height), ..line[from] };
            // The cloud's first and last points need not turn back.
            let radius = cloud.iter().map(|sample| sample.apart(&stop)).fold(0.0, f64::max) * 1.2;
            while kept.pop_if(|last: &mut Sample| last.apart(&stop) < radius).is_some() {}
            kept.push(stop);
            from = to + 1 + line[to + 1..].iter().take_while(|next| next.apart(&stop) < radius).count();
            stops += 1;
        } else {
            kept.push(line[from]);
            from += 1;
        }
    }
    if stops > 0 {
        notes.push(format!("places where the line stands still and wanders are made one point each: {stops}"));
        *line = kept;
    }
}
