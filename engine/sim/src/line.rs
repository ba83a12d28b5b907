//! The racing line: the path between the road's edges that bends least.

use glam::Vec2;
use pitlane_track::{Road, heading};

/// How far the line keeps from an edge.
pub(crate) const MARGIN: f32 = 2.2;
/// In sections: how far the line of a road that has been unrolled is worked out beyond its ends.
const PADDING: usize = 48;
const WIDEST_STEP: usize = 8;

/// One entry for each section of the road.
pub(crate) struct Line {
    pub(crate) offsets: Vec<f32>,
    pub(crate) radii: Vec<f32>,
}

/// A section on a flat sheet: its centre, its right, and the least and the greatest offset that the line may have.
struct Rung(Vec2, Vec2, (f32, f32));

/// With how many lie beyond each end. A plain loop is taken from above; any other road is unrolled.
fn rungs(road: &Road) -> (Vec<Rung>, usize) {
    let room = |index: isize| {
        let section = road.section(index);
        let margin = if section.walls && !road.is_upended(road.index(index)) { MARGIN } else { 2.0 * MARGIN };
        ((section.edge(-1.0) + margin).min(0.0), (section.edge(1.0) - margin).max(0.0))
    };
    if road.is_closed() && !road.has_magnets() {
        let sections = road.sections().iter().zip(0..);
        return (
            sections.map(|(it, index)| Rung(it.position.truncate(), it.right.truncate(), room(index))).collect(),
            0,
        );
    }
    let (mut centre, mut yaw) = (Vec2::ZERO, 0.0);
    let unrolled = (-(PADDING as isize)..(road.sections().len() + PADDING) as isize).map(|index| {
        let turn = road.section(index).curvature * road.spacing();
        let rung = Rung(centre, -heading(yaw + turn / 2.0).truncate().perp(), room(index));
        yaw = crate::angles::wrap_angle(yaw + turn);
        centre += heading(yaw).truncate() * road.spacing();
        rung
    });
    (unrolled.collect(), PADDING)
}

/// For a crest that would throw a bike off the road as that turns away: the radius of a corner that is as slow as it must be taken.
fn crest(road: &Road, index: usize) -> f32 {
    let [before, here, after] = [-2, 0, 2].map(|step| road.section(index as isize + step));
    let fall = (before.forward - after.forward).dot(here.up) / (4.0 * road.spacing());
    let landing = road.at(road.distance_of(index) + 24.0);
    let is_beside =
        (here.position + here.forward * 24.0 - landing.position).dot(landing.right).abs() > landing.width / 3.0;
    let is_a_jump = || (0..15).any(|step| road.section(index as isize + step).gap);
    let throws = fall > 0.01 && is_beside && !road.stretch(index as isize).is_magnetic && !is_a_jump();
    if throws { (14.0 / fall).sqrt().max(8.0) } else { f32::MAX }
}

impl Line {
    pub(crate) fn new(road: &Road) -> Self {
        let (rungs, padding) = rungs(road);
        let (count, fixed) = (rungs.len(), padding.min(2 * WIDEST_STEP));
        let mut offsets = vec![0.0; count];
        let mut points: Vec<Vec2> = rungs.iter().map(|rung| rung.0).collect();
        let curvature = |points: &[Vec2], i: usize, step: usize| {
            let [a, b, c] = [count - step, 0, step].map(|ahead| points[(i + ahead) % count]);
            2.0 * (b - a).perp_dot(c - b) / (a.distance(b) * b.distance(c) * a.distance(c)).max(1e-3)
        };
        // Moves each point until its curvature is the mean of its neighbours', far ones first.
        for step in [WIDEST_STEP, 4, 2, 1].into_iter().flat_map(|step| [step; 40]) {
            for (i, Rung(centre, right, room)) in rungs.iter().enumerate().take(count - fixed).skip(fixed) {
                let [before, after] = [count - step, step].map(|ahead| (i + ahead) % count);
                let [back, ahead] = [before, after].map(|other| points[other].distance(points[i]).max(0.1));
                let wanted = (curvature(&points, before, step) * ahead + curvature(&points, after, step) * back)
                    / (back + ahead);
                let shift = (wanted - curvature(&points, i, step)) * back * ahead / 2.0;
                offsets[i] = (offsets[i] + shift * 0.6).clamp(room.0, room.1);
                points[i] = centre + right * offsets[i];
            }
        }
        let radius = |i: usize| curvature(&points, i, 3).abs().recip().clamp(3.0, 1000.0);
        let is_plain = padding == 0 && road.byways().is_empty();
        let crest = |i: usize| if is_plain { f32::MAX } else { crest(road, i - padding) };
        Self {
            radii: (padding..count - padding).map(|i| radius(i).min(crest(i))).collect(),
            offsets: offsets[padding..count - padding].into(),
        }
    }
}

/// How long a stretch of one way takes a stock bike.
#[derive(Default)]
pub(crate) struct Effort {
    /// By surface.
    pub(crate) seconds: Vec<(Option<usize>, f32)>,
    pub(crate) gaps: usize,
}

impl Effort {
    pub(crate) fn of(road: &Road, line: &Line, (from, to): (f32, f32)) -> Self {
        let mut effort = Self::default();
        for step in 0..((to - from) / road.spacing()) as u32 {
            let index = road.locate(from + step as f32 * road.spacing()).0;
            let (surface, section) = (road.stretch(index as isize).surface, &road.sections()[index]);
            effort.gaps += usize::from(section.gap && !road.section(index as isize - 1).gap);
            // A narrow road leaves no room to pass or to slide.
            let speed = (line.radii[index] * 1.25).min(28.0) * (0.8 + section.width / 60.0).min(1.0);
            match effort.seconds.iter_mut().find(|(it, _)| *it == surface) {
                Some((_, seconds)) => *seconds += road.spacing() / speed,
                None => effort.seconds.push((surface, road.spacing() / speed)),
            }
        }
        effort
    }
}
