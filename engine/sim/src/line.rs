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
        let around = |points: &[Vec2], i: usize, step: usize| [count - step, step].map(|d| points[(i + d) % count]);
        // Moves each point towards the cubic through its neighbours, far ones first.
        for step in [8, 4, 2, 1].into_iter().flat_map(|step| [step; 24]) {
            for (i, section) in sections.iter().enumerate() {
                let ([a, b], [far_a, far_b]) = (around(&points, i, step), around(&points, i, 2 * step));
                let smooth = ((a + b) * 4.0 - far_a - far_b) / 6.0;
                let margin = if section.walls { MARGIN } else { 2.0 * MARGIN };
                let (left, right) = ((section.edge(-1.0) + margin).min(0.0), (section.edge(1.0) - margin).max(0.0));
                offsets[i] = (offsets[i] + (smooth - points[i]).dot(section.right.truncate()) * 0.6).clamp(left, right);
                points[i] = section.point(offsets[i]).truncate();
            }
        }
        let radius = |i: usize| {
            let [a, b] = around(&points, i, 3);
            let sides = a.distance(points[i]) * b.distance(points[i]) * a.distance(b);
            (sides / (2.0 * (points[i] - a).perp_dot(b - a).abs()).max(1e-3)).clamp(3.0, 1000.0)
        };
        Self { radii: (0..count).map(radius).collect(), offsets }
    }
}
