//! Puts a map's parts together into lines: a recording over its pauses, and drawn pieces end to end.

use glam::DVec3;

use super::Feature;
use crate::import::earth::ground;

/// Ends this near, in metres, are the same place.
const TOUCHING: f64 = 3.0;
/// Only so many of the longest parts are looked at, since each is compared with all the others.
const MAX_PARTS: usize = 5000;

pub(super) struct Line {
    pub name: Option<String>,
    pub points: Vec<DVec3>,
    pub length: f64,
    pub parts: usize,
    pub widest_gap: f64,
    feature: usize,
    /// The widest gap that is crossed to another part of the same feature.
    reach: f64,
    /// The place of the start and of the end, each with the direction that leads out of the line there.
    ends: [(DVec3, DVec3); 2],
}

impl Line {
    /// `None` without any points.
    fn new(points: &[DVec3], feature: usize, name: &Option<String>) -> Option<Self> {
        let mut places: Vec<DVec3> = points.iter().copied().map(ground).collect();
        places.dedup();
        let last = places.len().checked_sub(1)?;
        let end = |at: usize, inner: usize| (places[at], (places[at] - places[inner]).normalize_or_zero());
        Some(Self {
            name: name.clone(),
            points: points.to_vec(),
            length: places.windows(2).map(|pair| pair[0].distance(pair[1])).sum(),
            parts: 1,
            widest_gap: 0.0,
            feature,
            reach: 0.0,
            ends: [end(0, last.min(1)), end(last, last.saturating_sub(1))],
        })
    }

    /// From this line's end to the start (0) or the end (1) of another.
    fn gap(&self, other: &Self, end: usize) -> f64 {
        self.ends[1].0.distance(other.ends[end].0)
    }

    fn is_ring(&self) -> bool {
        self.gap(self, 0) <= TOUCHING.min(self.length / 10.0)
    }

    fn reverse(&mut self) {
        self.points.reverse();
        self.ends.reverse();
    }

    fn append(&mut self, next: Self) {
        let gap = self.gap(&next, 0);
        self.widest_gap = self.widest_gap.max(gap).max(next.widest_gap);
        self.length += gap + next.length;
        self.parts += next.parts;
        self.ends[1] = next.ends[1];
        self.points.extend(next.points);
    }

    /// Goes on from its end for as long as a part does. At a fork it keeps to its name, and then to its direction.
    fn extend(&mut self, parts: &mut Vec<Self>) {
        while !self.is_ring() {
            let cost = |(index, end): (usize, usize)| {
                let part = &parts[index];
                let gap = self.gap(part, end);
                // A gap is not crossed when the line's own start is nearer.
                let fits =
                    gap <= TOUCHING || (part.feature == self.feature && gap <= self.reach.min(self.gap(self, 0)));
                (fits && !part.is_ring()).then(|| {
                    let turn = self.ends[1].1.dot(part.ends[end].1);
                    ((gap.max(TOUCHING), part.name != self.name, turn), index, end)
                })
            };
            let choices = (0..parts.len()).flat_map(|index| [(index, 0), (index, 1)]).filter_map(cost);
            let Some((_, index, end)) = choices.reduce(|best, other| if other.0 < best.0 { other } else { best })
            else {
                return;
            };
            let mut next = parts.remove(index);
            if end == 1 {
                next.reverse();
            }
            self.append(next);
        }
    }
}

/// The longest comes first.
pub(super) fn lines<'a>(features: impl IntoIterator<Item = &'a Feature>) -> Vec<Line> {
    let longest_first = |a: &Line, b: &Line| b.length.total_cmp(&a.length);
    let mut parts: Vec<Line> = features.into_iter().enumerate().flat_map(parts_of).collect();
    if parts.len() > MAX_PARTS {
        parts.sort_by(longest_first);
        parts.truncate(MAX_PARTS);
    }
    let mut lines = Vec::new();
    while !parts.is_empty() {
        // It starts from the longest part, which is unlikely to be a side road, but a loop starts where the file's does.
        let longest = (0..parts.len()).min_by(|a, b| longest_first(&parts[*a], &parts[*b])).unwrap_or(0);
        let starts: Vec<DVec3> = parts.iter().map(|part| part.points[0]).collect();
        let mut line = parts.remove(longest);
        for _ in 0..2 {
            line.extend(&mut parts);
            line.reverse();
        }
        if line.parts > 1 && line.is_ring() {
            let place = |start: &DVec3| line.points.iter().position(|at| at.truncate() == start.truncate());
            let first = starts.iter().find_map(place).unwrap_or(0);
            line.points.rotate_left(first);
            line.points.push(line.points[0]);
        }
        lines.push(line);
    }
    lines.sort_by(longest_first);
    lines
}

fn parts_of((index, feature): (usize, &Feature)) -> Vec<Line> {
    let parts: Vec<Line> = feature.parts.iter().filter_map(|part| Line::new(part, index, &feature.name)).collect();
    let reach = (parts.iter().map(|part| part.length).sum::<f64>() / 3.0).max(50.0);
    let mut joined: Vec<Line> = Vec::new();
    for part in parts {
        match joined.last_mut().filter(|last| feature.is_recording && last.gap(&part, 0) <= reach) {
            Some(last) => last.append(part),
            None => joined.push(Line { reach, ..part }),
        }
    }
    joined.retain(|line| line.length > 0.0);
    joined
}
