//! Turns a road's points into evenly spaced cross-sections, by a centripetal Catmull-Rom spline.

use std::f64::consts::TAU;

use glam::DVec3;

use super::{MAX_LENGTH, Section, Stretch};
use crate::file::RoadPoint;

const SPACING: f64 = 2.0;

/// A section that has no frame yet.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) section: Section,
    pub(super) stretch: Stretch,
    pub(super) bank: f32,
}

pub(super) struct Samples {
    /// An open line has one at each end.
    pub(super) all: Vec<Sample>,
    /// The distance of each point.
    pub(super) stations: Vec<f32>,
    pub(super) length: f64,
}

/// How a line ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ends {
    Joined,
    /// Straight on.
    Free,
    /// In these directions.
    Aimed([DVec3; 2]),
}

/// What all the ways of one track share.
#[derive(Default)]
pub(super) struct Sampler {
    /// The ids that `Stretch::surface` counts.
    pub(super) surfaces: Vec<String>,
    /// Whether a gap ends at its very points. Version 1 ends it at the next sections.
    pub(super) has_exact_gaps: bool,
    /// Of the ways so far.
    pub(super) length: f64,
}

pub(super) fn at(point: &RoadPoint) -> DVec3 {
    point.at.0.into()
}

/// Drops repeated points, and on a loop a last point that repeats the first.
pub(super) fn distinct(points: &[RoadPoint], is_closed: bool) -> Vec<&RoadPoint> {
    let same = |a: &RoadPoint, b: &RoadPoint| {
        let apart = at(a) - at(b);
        apart.truncate().length() < 0.05 && (apart.z.abs() < 0.05 || !a.is_magnetic())
    };
    let mut kept: Vec<&RoadPoint> = points.iter().collect();
    kept.dedup_by(|later, earlier| same(earlier, later));
    while is_closed && kept.len() > 1 && same(kept[kept.len() - 1], kept[0]) {
        kept.pop();
    }
    kept
}

/// The curve between `p[1]` and `p[2]`, by the Barry-Goldman pyramid.
pub(crate) fn spline(p: [DVec3; 4], fraction: f64) -> DVec3 {
    Span::new(p).at(fraction)
}

struct Span {
    p: [DVec3; 4],
    knots: [f64; 4],
}

impl Span {
    fn new(p: [DVec3; 4]) -> Self {
        let mut knots = [0.0; 4];
        for i in 1..4 {
            knots[i] = knots[i - 1] + p[i].distance(p[i - 1]).sqrt();
        }
        Self { p, knots }
    }

    fn at(&self, fraction: f64) -> DVec3 {
        let Self { p, knots } = self;
        let t = knots[1] + (knots[2] - knots[1]) * fraction;
        let mix = |a: DVec3, b: DVec3, from: usize, to: usize| a.lerp(b, (t - knots[from]) / (knots[to] - knots[from]));
        let (a, b, c) = (mix(p[0], p[1], 0, 1), mix(p[1], p[2], 1, 2), mix(p[2], p[3], 2, 3));
        mix(mix(a, b, 0, 2), mix(b, c, 1, 3), 1, 2)
    }
}

fn spans(points: &[&RoadPoint], ends: Ends) -> Vec<Span> {
    let (count, place) = (points.len(), |index: usize| at(points[index % points.len()]));
    // The mirror image of the next point makes the curve leave an end in a given direction.
    let beyond = |end: DVec3, next: DVec3, inwards: Option<DVec3>| match inwards {
        Some(way) => next - way * 2.0 * (next - end).dot(way).max(0.3 * next.distance(end)),
        None => end * 2.0 - next,
    };
    let aims = if let Ends::Aimed([start, end]) = ends { [Some(start), Some(-end)] } else { [None; 2] };
    let (first, last) = match ends {
        Ends::Joined => (place(count - 1), vec![place(0), place(1)]),
        _ => (beyond(place(0), place(1), aims[0]), vec![beyond(place(count - 1), place(count - 2), aims[1])]),
    };
    let controls: Vec<DVec3> = std::iter::once(first).chain((0..count).map(place)).chain(last).collect();
    controls.windows(4).map(|p| Span::new([p[0], p[1], p[2], p[3]])).collect()
}

impl Sampler {
    /// `points` are those of `all` that are distinct: at least three for a loop, and else two.
    pub(super) fn sample(&mut self, all: &[RoadPoint], points: &[&RoadPoint], ends: Ends) -> Result<Samples, String> {
        let spans = spans(points, ends);
        let (mut steps, mut starts) = (Vec::new(), Vec::new());
        let (mut length, mut last) = (0.0, at(points[0]));
        for (i, span) in spans.iter().enumerate() {
            starts.push(length);
            let pieces = span.p[1].distance(span.p[2]).ceil().max(8.0);
            for piece in 0..pieces as usize {
                let next = span.at((piece + 1) as f64 / pieces);
                let run = last.distance(next);
                steps.push((length, run, i, piece as f64 / pieces, 1.0 / pieces));
                (length, last) = (length + run, next);
                if self.length + length > MAX_LENGTH {
                    return Err(format!("its length is over the limit of {} km", MAX_LENGTH / 1000.0));
                }
            }
        }
        starts.push(length);
        self.length += length;

        let total = (length / SPACING).round().max(1.0);
        let mut distances: Vec<f64> = (0..total as usize + usize::from(ends != Ends::Joined))
            .map(|index| index as f64 * length / total)
            .collect();
        for i in (1..spans.len()).filter(|i| self.has_exact_gaps && is_gap(points[*i]) != is_gap(points[i - 1])) {
            let nearest = (starts[i] * total / length).round() as usize;
            distances
                .iter_mut()
                .take(total as usize)
                .skip(1)
                .nth(nearest.max(1) - 1)
                .into_iter()
                .for_each(|it| *it = starts[i]);
        }
        let stretches: Vec<Stretch> = points.iter().map(|point| self.stretch(point)).collect();
        let banks = banks(points, &starts);
        let mut step = 0;
        let samples = distances.into_iter().map(|distance| {
            while steps.get(step + 1).is_some_and(|next| next.0 <= distance) {
                step += 1;
            }
            let (start, run, i, from, share) = steps[step];
            let t = from + share * (distance - start) / run.max(1e-9);
            let (a, b) = (points[i], points[(i + 1) % points.len()]);
            let ease = |a: f64, b: f64| a + (b - a) * t * t * (3.0 - 2.0 * t);
            let section = Section {
                position: spans[i].at(t).as_vec3(),
                width: ease(a.width(), b.width()) as f32,
                walls: (a.walls != Some(false) || stretches[i].is_tunnel) && !is_gap(a),
                gap: is_gap(a),
                ..Section::default()
            };
            let [from, to, leaving, arriving] = banks[i];
            let bank = ease(from, to) + t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
            Sample { section, stretch: stretches[i], bank: bank as f32 }
        });
        let samples = samples.collect();

        // A repeated point lies where the one before it does.
        let mut kept = points.iter().zip(starts).peekable();
        let station = |last: &mut f32, point: &RoadPoint| {
            *last = kept.next_if(|(kept, _)| std::ptr::eq(**kept, point)).map_or(*last, |(_, start)| start as f32);
            Some(*last)
        };
        Ok(Samples { all: samples, stations: all.iter().scan(0.0, station).collect(), length })
    }

    fn stretch(&mut self, point: &RoadPoint) -> Stretch {
        let surface = point.surface().map(|id| {
            let id = if id.contains(':') { id.to_owned() } else { format!("base:{id}") };
            self.surfaces.iter().position(|known| *known == id).unwrap_or_else(|| {
                self.surfaces.push(id);
                self.surfaces.len() - 1
            })
        });
        Stretch { is_magnetic: point.is_magnetic(), is_tunnel: point.is_tunnel(), surface, is_borrowed: false }
    }
}

fn is_gap(point: &RoadPoint) -> bool {
    point.gap == Some(true)
}

/// For each span: the bank at its two ends, and how fast that changes there, for the whole span. A roll goes on through a
/// magnetic point without a pause, and a magnetic stretch ends by the shortest way to the bank that follows it.
fn banks(points: &[&RoadPoint], starts: &[f64]) -> Vec<[f64; 4]> {
    let ends = |i: usize| {
        let (a, b) = (points[i], points[(i + 1) % points.len()]);
        let (from, to) = (a.bank.unwrap_or(0.0), b.bank.unwrap_or(0.0));
        let is_last = !b.is_magnetic() || i + 1 == points.len();
        let turns = |angle: f64| (angle / TAU).round() * TAU;
        match (a.is_magnetic(), is_last) {
            (true, true) => (from, to + turns(from - to)),
            (false, _) => (from, to - turns(to)),
            (true, false) => (from, to),
        }
    };
    let (count, run) = (starts.len() - 1, |i: usize| (starts[i + 1] - starts[i]).max(1e-9));
    let rate = |i: usize| (ends(i).1 - ends(i).0) / run(i);
    let through = |i: usize| {
        let rolls =
            i > 0 && i < count && points[i].is_magnetic() && points[i - 1].is_magnetic() && rate(i - 1) * rate(i) > 0.0;
        if rolls { 2.0 * rate(i - 1) * rate(i) / (rate(i - 1) + rate(i)) } else { 0.0 }
    };
    (0..count).map(|i| [ends(i).0, ends(i).1, through(i) * run(i), through(i + 1) * run(i)]).collect()
}
