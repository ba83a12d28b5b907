//! The racing line: the path between the road's edges that bends least.

use glam::Vec2;
use pitlane_track::Road;

/// How far the line keeps from an edge.
pub(crate) const MARGIN: f32 = 2.2;

/// One entry for each section of the road.
pub(crate) struct Line {
    pub(crate) offsets: Vec<f32>,
    pub(crate) radii: Vec<f32>,
}

impl Line {
    pub(crate) fn new(road: &Road) -> Self {
        let sections = road.sections();
        let count = sections.len();
        let mut offsets = vec![0.0; count];
        let mut points: Vec<Vec2> = sections.iter().map(|section| section.position.truncate()).collect();
        let curvature = |points: &[Vec2], i: usize, step: usize| {
            let [a, b, c] = [count - step, 0, step].map(|ahead| points[(i + ahead) % count]);
            2.0 * (b - a).perp_dot(c - b) / (a.distance(b) * b.distance(c) * a.distance(c)).max(1e-3)
        };
        // Moves each point until its curvature is the mean of its neighbours', far ones first.
        for step in [8, 4, 2, 1].into_iter().flat_map(|step| [step; 40]) {
            for (i, section) in sections.iter().enumerate() {
                let [before, after] = [count - step, step].map(|ahead| (i + ahead) % count);
                let [back, ahead] = [before, after].map(|other| points[other].distance(points[i]).max(0.1));
                let wanted = (curvature(&points, before, step) * ahead + curvature(&points, after, step) * back)
                    / (back + ahead);
                let shift = (wanted - curvature(&points, i, step)) * back * ahead / 2.0;
                let margin = if section.walls { MARGIN } else { 2.0 * MARGIN };
                let (left, right) = ((section.edge(-1.0) + margin).min(0.0), (section.edge(1.0) - margin).max(0.0));
                offsets[i] = (offsets[i] + shift * 0.6).clamp(left, right);
                points[i] = section.point(offsets[i]).truncate();
            }
        }
        let radius = |i: usize| curvature(&points, i, 3).abs().recip().clamp(3.0, 1000.0);
        Self { radii: (0..count).map(radius).collect(), offsets }
    }
}
