//! A centre line in metres, which is a loop or has two ends.

use std::ops::{Index, Range};

use glam::DVec3;

/// Positions along a loop or a stage, each with its width.
#[derive(Clone)]
pub(super) struct Line {
    pub points: Vec<(DVec3, f64)>,
    pub closed: bool,
}

impl Line {
    pub(super) fn len(&self) -> usize {
        self.points.len()
    }

    /// The index that lies `steps` on: round a loop, and nowhere beyond a stage's ends.
    pub(super) fn along(&self, index: usize, steps: isize) -> Option<usize> {
        let (moved, count) = (index as isize + steps, self.len() as isize);
        (self.closed || (0..count).contains(&moved)).then(|| moved.rem_euclid(count) as usize)
    }

    /// The same, but stopping at a stage's ends.
    pub(super) fn towards(&self, index: usize, steps: isize) -> usize {
        self.along(index, steps).unwrap_or(if steps < 0 { 0 } else { self.len() - 1 })
    }

    pub(super) fn at(&self, index: usize, steps: isize) -> DVec3 {
        self.points[self.towards(index, steps)].0
    }

    pub(super) fn width(&self, index: usize) -> f64 {
        self.points[index].1
    }

    /// The indices of the points that have a next one.
    pub(super) fn pieces(&self) -> Range<usize> {
        0..self.len() - usize::from(!self.closed)
    }

    pub(super) fn length(&self) -> f64 {
        self.pieces().map(|i| self[i].distance(self.at(i, 1))).sum()
    }

    /// The four points of the spline from this one to the next. A stage goes straight on beyond its ends.
    pub(super) fn controls(&self, index: usize) -> [DVec3; 4] {
        let (from, to) = (self[index], self.at(index, 1));
        let outer = |steps, beyond| self.along(index, steps).map_or(beyond, |i| self[i]);
        [outer(-1, from * 2.0 - to), from, to, outer(2, to * 2.0 - from)]
    }
}

impl Index<usize> for Line {
    type Output = DVec3;

    fn index(&self, index: usize) -> &DVec3 {
        &self.points[index].0
    }
}
