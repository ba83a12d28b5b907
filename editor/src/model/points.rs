//! The points of the road and of its branches. Way 0 is the road, and way 1 its first branch.

use std::f64::consts::TAU;

use glam::Vec3;
use pitlane_track::{Part, Point, Road, RoadPoint, Track};

/// One for each of the way's stations, so a branch's begin and end with points of the road.
pub(crate) fn parts_of_way(track: &Track, way: usize) -> Vec<Part> {
    let Some((number, branch)) = way.checked_sub(1).and_then(|at| Some((at, track.branches.get(at)?))) else {
        return (0..track.road.len()).map(Part::Point).collect();
    };
    let own = (0..branch.road.len()).map(|index| Part::BranchPoint(number, index));
    std::iter::once(Part::Point(branch.from)).chain(own).chain([Part::Point(branch.to)]).collect()
}

pub(super) fn of_way(track: &Track, way: usize) -> Vec<&RoadPoint> {
    parts_of_way(track, way).into_iter().filter_map(|part| track.point(part)).collect()
}

/// A point's way, and its distance along that.
pub(crate) fn station(road: &Road, part: Part) -> Option<(usize, f32)> {
    match part {
        Part::Point(index) => Some((0, *road.stations().get(index)?)),
        Part::BranchPoint(branch, index) => {
            Some((branch + 1, *road.byways().get(branch)?.road.stations().get(index + 1)?))
        }
        _ => None,
    }
}

/// How far it is from a point to the next. `None` at the end of a stage.
pub(crate) fn run(road: &Road, part: Part) -> Option<f32> {
    let (way, along) = station(road, part)?;
    let way = road.way(way);
    let next = way.stations().get(way.point_before(along) + 1).copied();
    Some(next.or(way.is_closed().then(|| way.length()))? - along)
}

/// Short to write, and left out when it is nothing.
pub(crate) fn tidy_bank(bank: f64) -> Option<f64> {
    Some((bank * 1000.0).round() / 1000.0).filter(|bank| *bank != 0.0)
}

/// How far the road rolls from one point to the next. Only between two magnetic points may that be over half a turn.
pub(super) fn roll(from: &RoadPoint, to: &RoadPoint) -> f64 {
    let angle = to.bank.unwrap_or(0.0) - from.bank.unwrap_or(0.0);
    if from.is_magnetic() && to.is_magnetic() { angle } else { angle - (angle / TAU).round() * TAU }
}

/// A point that lies on a way and is like it there, so that putting it in changes little.
pub(super) fn sample(track: &Track, road: &Road, way: usize, along: f32) -> RoadPoint {
    let (points, line) = (of_way(track, way), road.way(way));
    let (section, index) = (line.at(along), line.point_before(along));
    let (before, after) = (points[index], points[(index + 1) % points.len()]);
    let mut point = before.clone();
    if way > 0 && index == 0 {
        // A branch begins like its own first point, but plainly.
        point = RoadPoint { walls: after.walls, ..RoadPoint::default() };
        point.set_surface(after.surface());
        point.set_magnetic(before.is_magnetic());
    }
    let bank = if point.is_magnetic() {
        let (start, end) = (line.stations()[index], line.stations().get(index + 1).copied().unwrap_or(line.length()));
        before.bank.unwrap_or(0.0)
            + roll(before, after) * f64::from(((along - start) / (end - start).max(0.1)).min(1.0))
    } else {
        (f64::from(section.right.z.clamp(-1.0, 1.0).asin()).clamp(-0.8, 0.8) * 100.0).round() / 100.0
    };
    let width = Some((f64::from(section.width) * 10.0).round() / 10.0);
    RoadPoint { at: Point::rounded(section.position), width, bank: tidy_bank(bank), ..point }
}

/// Puts a point into a way before its station of that index, and returns what it now is.
pub(super) fn insert(track: &mut Track, way: usize, index: usize, point: RoadPoint) -> Part {
    let Some(branch) = way.checked_sub(1) else {
        track.insert_point(index, point);
        return Part::Point(index);
    };
    let own = &mut track.branches[branch].road;
    let index = index.saturating_sub(1).min(own.len());
    own.insert(index, point);
    Part::BranchPoint(branch, index)
}

/// Adds a point to the nearest stretch, and returns it. On the road it goes on the centre line, and changes little. Beyond
/// an end of a stage it makes that longer. `road` is the one that the track makes, if it makes any.
pub(crate) fn add(track: &mut Track, road: Option<&Road>, near: Vec3) -> Part {
    let Some(road) = road else {
        return insert(track, 0, track.road.len(), RoadPoint { at: Point::rounded(near), ..RoadPoint::default() });
    };
    let spot = road.find(near);
    let (line, section) = (road.way(spot.way), road.section_at(spot));
    let along = spot.along.clamp(0.0, line.length());
    let mut point = sample(track, road, spot.way, along);
    if along != spot.along || spot.offset.abs() >= section.width / 2.0 {
        point.at = Point::rounded(near.with_z(section.position.z));
    }
    insert(track, spot.way, if spot.along < 0.0 { 0 } else { line.point_before(along) + 1 }, point)
}
