//! Moves, turns, scales and mirrors parts. `course` is always the one that the track made before the change.

use std::collections::BTreeSet;
use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use pitlane_track::{Course, Part, Point, Track, range, yaw_of};

use super::ground;
use super::points::tidy_bank;

/// The least and the greatest factor of one scaling.
pub(crate) const SCALES: (f32, f32) = (0.1, 10.0);

/// Within one turn, and short to write.
pub(crate) fn tidy_yaw(yaw: f32) -> f64 {
    (f64::from((yaw + PI).rem_euclid(TAU) - PI) * 1000.0).round() / 1000.0 + 0.0
}

pub(crate) fn centre(track: &Track, parts: impl IntoIterator<Item = Part>) -> Option<Vec3> {
    let (low, high) = bounds(track, parts)?;
    Some(low.midpoint(high))
}

pub(crate) fn bounds(track: &Track, parts: impl IntoIterator<Item = Part>) -> Option<(Vec3, Vec3)> {
    let positions = parts.into_iter().filter_map(|part| track.place(part)).map(|at| (at.vec(), at.vec()));
    positions.reduce(|(low, high), (at, _)| (low.min(at), high.max(at)))
}

pub(crate) fn has_points(parts: &BTreeSet<Part>) -> bool {
    parts.iter().any(|part| part.is_point())
}

/// Unless the road moves too or the move is vertical, each thing keeps its height above the surface.
fn relocate(track: &mut Track, course: &Course, parts: &BTreeSet<Part>, map: impl Fn(Vec3) -> Vec3) {
    let road_moves = has_points(parts);
    for part in parts {
        let Some(at) = track.place_mut(*part) else { continue };
        let (from, to) = (at.vec(), map(at.vec()));
        let climb = || Some(ground::height(course, to)? - ground::height(course, from)?);
        let climb = if to.z == from.z && !road_moves { climb().unwrap_or(0.0) } else { 0.0 };
        if to != from {
            *at = Point::rounded(to + Vec3::Z * climb);
        }
    }
}

/// Gives each part that faces a way of its own another. One that follows the road goes on doing so if that moves too.
fn reface(track: &mut Track, course: &Course, parts: &BTreeSet<Part>, map: impl Fn(f32) -> f32) {
    let road_moves = has_points(parts);
    for part in parts {
        let along = |at: Point| course.road.as_ref().map_or(0.0, |it| yaw_of(it.section_at(it.find(at.vec())).forward));
        let unsaid = match part {
            Part::Pad(_) | Part::Body(_) => track.place(*part).filter(|_| !road_moves).map(along),
            Part::Prop(_) => Some(0.0),
            _ => None,
        };
        if let Some(yaw) = track.facing_mut(*part) {
            *yaw = yaw.map(|yaw| yaw as f32).or(unsaid).map(|yaw| tidy_yaw(map(yaw)));
        }
    }
}

pub(crate) fn shift(track: &mut Track, course: &Course, parts: &BTreeSet<Part>, by: Vec3) {
    relocate(track, course, parts, |at| at + by);
}

/// Moves things along and across the road as far as it is from one place on it to another, however the road leans.
pub(crate) fn slide(track: &mut Track, course: &Course, parts: &BTreeSet<Part>, [from, to]: [Vec3; 2]) {
    let Some(road) = &course.road else { return shift(track, course, parts, (to - from).with_z(0.0)) };
    let (start, end) = (road.find(from), road.find(to));
    for part in parts {
        let Some(at) = track.place_mut(*part) else { continue };
        let Some(spot) = ground::footing(road, at.vec()).filter(|spot| spot.way == start.way) else {
            *at = Point::rounded(at.vec() + to - from);
            continue;
        };
        let (was, is) = (
            road.section_at(spot),
            road.way(end.way).at(end.along + road.way(start.way).ahead(start.along, spot.along)),
        );
        *at = Point::rounded(is.point(spot.offset + end.offset - start.offset) + is.up * spot.height);
        if let Some(Some(yaw)) = track.facing_mut(*part) {
            *yaw = tidy_yaw(*yaw as f32 + yaw_of(is.forward) - yaw_of(was.forward));
        }
    }
}

/// About their centre, anticlockwise from above.
pub(crate) fn turn(track: &mut Track, course: &Course, parts: &BTreeSet<Part>, angle: f32) {
    let Some(pivot) = centre(track, parts.iter().copied()).filter(|_| angle != 0.0) else { return };
    reface(track, course, parts, |yaw| yaw + angle);
    relocate(track, course, parts, |at| (pivot + Quat::from_rotation_z(angle) * (at - pivot)).with_z(at.z));
}

/// About their centre. A road keeps its width and its slopes, and what lies on it is left to be carried.
pub(crate) fn scale(track: &mut Track, course: &Course, parts: &BTreeSet<Part>, factor: f32) {
    let Some((low, high)) = bounds(track, parts.iter().copied()).filter(|_| factor != 1.0) else { return };
    let (pivot, factor) = (low.midpoint(high).with_z(low.z), factor.clamp(SCALES.0, SCALES.1));
    if has_points(parts) {
        let is_on_road = |at: Point| course.road.as_ref().is_some_and(|road| ground::footing(road, at.vec()).is_some());
        let moved = parts.iter().filter(|part| part.is_point() || !track.place(**part).is_some_and(is_on_road));
        return relocate(track, course, &moved.copied().collect(), |at| pivot + (at - pivot) * factor);
    }
    relocate(track, course, parts, |at| (pivot + (at - pivot) * factor).with_z(at.z));
    for part in parts {
        if let Part::Prop(index) = *part {
            let size = Point::rounded(track.props[index].size() * factor).0;
            track.props[index].size = Some(size.map(|side| side.clamp(range::SIZE.0, range::SIZE.1)));
        }
    }
}

/// Swaps east and west about the X of `middle`, which makes left turns right ones.
pub(crate) fn mirror(track: &mut Track, course: &Course, parts: &BTreeSet<Part>, middle: f32) {
    reface(track, course, parts, |yaw| PI - yaw);
    relocate(track, course, parts, |at| at.with_x(2.0 * middle - at.x));
    for part in parts {
        track.point_mut(*part).into_iter().for_each(|point| point.bank = point.bank.and_then(|bank| tidy_bank(-bank)));
    }
}
