//! From a surveyed line to a road that can be raced and edited: even spacing, corners that a road fits round, room between
//! neighbouring stretches, headroom at crossings, and few points.

use std::collections::{BTreeSet, HashMap};

use glam::{DVec3, IVec2};

use super::line::Line;
use crate::road::spline;
use crate::{Point, RoadPoint, range};

const STEP: f64 = 2.0;
/// How far the road may stray from the shaped line, and its width from that line's.
const TOLERANCE: f64 = 0.35;
const WIDTH_TOLERANCE: f64 = 0.9;
const NARROWEST: f64 = 8.0;
/// Between the edges of two stretches that run side by side.
const VERGE: f64 = 1.6;
const BRIDGE_HEIGHT: f64 = 6.5;
const RAMP_STEPS: isize = 45;

pub(super) fn shape(source: &Line, is_spline: bool, may_narrow: bool, notes: &mut Vec<String>) -> Vec<RoadPoint> {
    let mut line = evenly_spaced(source, is_spline || is_sketch(source));
    line.points.iter_mut().for_each(|(_, width)| *width = width.clamp(range::WIDTH.0, range::WIDTH.1));
    (0..3).for_each(|_| relax(&mut line, |_| true));
    if may_narrow && narrow(&mut line) {
        notes.push("the road is narrowed where two stretches lie close together".into());
    }
    if open_corners(&mut line) {
        notes.push("corners that were tighter than the road is wide are opened out".into());
    }
    if bridge(&mut line) {
        notes.push("a crossing with too little headroom is raised into a bridge".into());
    }
    let point = |(at, width): (DVec3, f64)| RoadPoint {
        at: Point::rounded(at),
        width: Some((width * 10.0).round() / 10.0),
        ..RoadPoint::default()
    };
    fewest_points(&line).into_iter().map(|index| point(line.points[index])).collect()
}

/// A few points that are all far apart are meant as a curve. A survey has short pieces in its corners.
fn is_sketch(line: &Line) -> bool {
    line.pieces().all(|i| line[i].distance(line.at(i, 1)) > 15.0)
}

fn evenly_spaced(source: &Line, curved: bool) -> Line {
    let (mut fine, mut line) = (Line { points: Vec::new(), ..*source }, Line { points: Vec::new(), ..*source });
    let end = source.points.last().filter(|_| !source.closed);
    for i in source.pieces() {
        let ((from, from_width), (to, to_width)) = (source.points[i], source.points[source.towards(i, 1)]);
        let pieces = (from.distance(to) * 4.0).ceil();
        fine.points.extend((0..pieces as usize).map(|piece| piece as f64 / pieces).map(|t| {
            let on_curve = curved.then(|| spline(source.controls(i), t)).filter(|at| at.is_finite());
            (on_curve.unwrap_or(from.lerp(to, t)), from_width + (to_width - from_width) * t)
        }));
    }
    fine.points.extend(end);
    let total = fine.length();
    let (step, mut travelled) = (total / (total / STEP).round(), 0.0);
    for (i, (at, width)) in fine.points.iter().enumerate() {
        let next = fine.at(i, 1);
        let run = at.distance(next);
        let due = line.len() as f64 * step;
        if run > 0.0 && travelled + run > due && due < total - step / 2.0 {
            line.points.push((at.lerp(next, (due - travelled) / run), *width));
        }
        travelled += run;
    }
    line.points.extend(end);
    line
}

/// Moves each chosen point towards the middle of its neighbours.
fn relax(line: &mut Line, chosen: impl Fn(usize) -> bool) {
    let before = line.clone();
    for i in before.pieces().filter(|i| chosen(*i) && before.along(*i, -1).is_some()) {
        line.points[i].0 = before[i].midpoint(before.at(i, -1).midpoint(before.at(i, 1)));
    }
}

fn direction(line: &Line, i: usize) -> DVec3 {
    (line.at(i, 1) - line.at(i, -1)).normalize_or_zero()
}

/// Returns whether any corner had a radius under half its width. Smoothing widens a kink; a whole hairpin that is too
/// tight is pushed outwards.
fn open_corners(line: &mut Line) -> bool {
    // The push that a corner needs: away from its centre, by what its radius lacks.
    let push = |line: &Line, i: usize, spare: f64| {
        let [a, b, c] = [-2, 0, 2].map(|step| line.at(i, step).truncate());
        let bend = 2.0 * (b - a).perp_dot(c - b) / (a.distance(b) * b.distance(c) * a.distance(c)).max(1e-9);
        let lack = line.width(i) / 2.0 * spare - bend.abs().recip();
        (lack > 0.0).then(|| -bend.signum() * lack.min(1.0))
    };
    let was_tight = (0..line.len()).any(|i| push(line, i, 1.0).is_some());
    for _ in 0..150 {
        let tight: Vec<(usize, f64)> = (0..line.len()).filter_map(|i| Some((i, push(line, i, 1.25)?))).collect();
        if tight.is_empty() {
            break;
        }
        let mut sideways = vec![0.0; line.len()];
        for (i, amount) in tight {
            for (step, index) in (-10..=10).filter_map(|step| Some((step, line.along(i, step)?))) {
                sideways[index] += amount * 0.02 * (1.0 + libm::cos(step as f64 / 11.0 * std::f64::consts::PI));
            }
        }
        let left: Vec<DVec3> = (0..line.len()).map(|i| DVec3::Z.cross(direction(line, i))).collect();
        (0..line.len()).for_each(|i| line.points[i].0 += left[i] * sideways[i].clamp(-0.12, 0.12));
        relax(line, |i| sideways[i] != 0.0);
    }
    was_tight
}

/// For each point, the nearest one of another stretch within `reach`, and how far away that is on the map.
fn neighbours(line: &Line, reach: f64) -> Vec<Option<(usize, f64)>> {
    let cell = |at: DVec3| (at.truncate() / reach).floor().as_ivec2();
    let mut cells: HashMap<IVec2, Vec<usize>> = HashMap::new();
    (0..line.len()).for_each(|i| cells.entry(cell(line[i])).or_default().push(i));
    let lap = if line.closed { line.len() } else { usize::MAX };
    let nearest = |i: usize| {
        let around = (0..9).filter_map(|n| cells.get(&(cell(line[i]) + IVec2::new(n % 3 - 1, n / 3 - 1)))).flatten();
        let measured = around.map(|j| (*j, line[i].truncate().distance(line[*j].truncate())));
        // Another stretch is much further away along the road than across the map.
        let along = |j: usize| i.abs_diff(j).min(lap - i.abs_diff(j)) as f64 * STEP;
        measured
            .filter(|(j, apart)| *apart < reach && along(*j) > (apart * 2.0).max(20.0))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    };
    (0..line.len()).map(nearest).collect()
}

/// Returns whether any width was reduced. Stretches that cross keep their width.
fn narrow(line: &mut Line) -> bool {
    let widest = line.points.iter().map(|(_, width)| *width).fold(0.0, f64::max);
    let near = neighbours(line, widest + VERGE);
    let crosses = |i: usize| (-20..=20).any(|step| near[line.towards(i, step)].is_some_and(|(_, apart)| apart < STEP));
    let room = |i: usize| match near[i] {
        Some((j, apart)) if (line[i].z - line[j].z).abs() < 3.0 && !crosses(i) => (apart - VERGE).max(NARROWEST),
        _ => f64::MAX,
    };
    let rooms: Vec<f64> = (0..line.len()).map(room).collect();
    let mut narrowed = false;
    for i in 0..line.len() {
        // The width changes by at most 0.3 m a step.
        let allowed = (-40..=40)
            .map(|step: isize| rooms[line.towards(i, step)] + 0.3 * (step.abs() - 2).max(0) as f64)
            .fold(f64::MAX, f64::min);
        let width = &mut line.points[i].1;
        narrowed |= allowed < *width - 0.5;
        *width = width.min(allowed);
    }
    narrowed
}

/// Returns whether it raised the upper road at a crossing that was neither level nor high enough.
fn bridge(line: &mut Line) -> bool {
    let mut lifts = vec![0.0f64; line.len()];
    for (i, (j, _)) in neighbours(line, STEP * 1.5).into_iter().enumerate().filter_map(|(i, near)| Some((i, near?))) {
        let headroom = line[i].z - line[j].z;
        for step in (-RAMP_STEPS..=RAMP_STEPS).filter(|_| (0.1..4.0).contains(&headroom)) {
            let Some(lift) = line.along(i, step).map(|index| &mut lifts[index]) else { continue };
            *lift = lift.max(
                (BRIDGE_HEIGHT - headroom)
                    * (0.5 + 0.5 * libm::cos(step as f64 / RAMP_STEPS as f64 * std::f64::consts::PI)),
            );
        }
    }
    line.points.iter_mut().zip(&lifts).for_each(|((at, _), lift)| at.z += lift);
    lifts.iter().any(|lift| *lift > 0.0)
}

/// The indices of a spline that follows the line: spans are halved until each fits.
fn fewest_points(line: &Line) -> BTreeSet<usize> {
    let count = line.len();
    let mut kept: BTreeSet<usize> = (0..count).step_by((count / 6).clamp(1, 64)).filter(|i| count - i > 3).collect();
    kept.extend((!line.closed).then_some(count - 1));
    loop {
        let knots: Vec<usize> = kept.iter().copied().collect();
        let road = Line { points: knots.iter().map(|i| line.points[*i]).collect(), ..*line };
        let split = |k: usize| {
            let (from, to) = (knots[k], knots.get(k + 1).copied().unwrap_or(count));
            let controls = road.controls(k);
            let fits = (1..8).map(|eighth| f64::from(eighth) / 8.0).all(|t| {
                let at = spline(controls, t);
                let misses = (from..to).map(|i| (distance_to_piece(at, line[i], line.at(i, 1)), i));
                let (miss, i) = misses.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
                let width = line.width(from) + (line.width(to % count) - line.width(from)) * t * t * (3.0 - 2.0 * t);
                miss <= TOLERANCE && (width - line.width(i)).abs() <= WIDTH_TOLERANCE
            });
            // A span far longer than its neighbour kinks the spline where they meet.
            let span =
                |step: isize| Some((knots[road.along(k, step + 1)?] + count - knots[road.along(k, step)?]) % count);
            ((!fits || [-1, 1].into_iter().filter_map(span).any(|beside| to - from > 3 * beside)) && to - from >= 4)
                .then_some(from.midpoint(to))
        };
        let more: Vec<usize> = road.pieces().filter_map(split).collect();
        if more.is_empty() {
            return kept;
        }
        kept.extend(more);
    }
}

fn distance_to_piece(point: DVec3, from: DVec3, to: DVec3) -> f64 {
    let t = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
    from.lerp(to, t).distance(point)
}
