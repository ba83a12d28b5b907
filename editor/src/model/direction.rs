//! Where the race starts and ends, and which way round it goes.

use std::f32::consts::PI;
use std::f64::consts::TAU;

use pitlane_track::{Course, Flyer, Part, Point, PropShape, RoadPoint, Track, range, yaw_of};

use super::ground;
use super::points::{roll, tidy_bank};
use super::transform::tidy_yaw;

/// Makes a point of a circuit its first.
pub(crate) fn start_at(track: &mut Track, index: usize) -> Result<(), String> {
    let count = track.road.len();
    for (number, branch) in track.branches.iter_mut().enumerate() {
        if branch.from < index && (index < branch.to || branch.to == 0) {
            return Err(format!("Shortcut {number} goes round this point, and no shortcut may pass the start line."));
        }
        (branch.from, branch.to) = ((branch.from + count - index) % count, (branch.to + count - index) % count);
    }
    track.road.rotate_left(index);
    Ok(())
}

/// A stage lacks the stretch from the last point back to the first.
pub(crate) fn set_stage(track: &mut Track, is_stage: bool) -> Result<(), String> {
    let last = track.road.len().saturating_sub(1);
    for (number, branch) in track.branches.iter_mut().enumerate().filter(|(_, branch)| is_stage && branch.to == 0) {
        if branch.from == last {
            return Err(format!("Shortcut {number} leaves from the last point, where a stage would end."));
        }
        branch.to = last;
    }
    track.closed = is_stage.then_some(false);
    Ok(())
}

/// Turns the race round. The road keeps its shape, and each jump's ramp goes to the other side of its gap. `course` is the
/// one that the track makes.
pub(crate) fn reverse(track: &mut Track, course: &Course) {
    let Some(road) = &course.road else { return };
    for part in track.parts().filter(|part| !matches!(part, Part::Pickup(_)) && !part.is_point()) {
        let is_even = matches!(part, Part::Prop(index) if track.props[index].shape() != PropShape::Ramp);
        if is_even || track.place(part).and_then(|at| ground::footing(road, at.vec())).is_none() {
            continue;
        }
        // Only a prop without a yaw does not follow the road.
        if let Some(yaw) = track.facing_mut(part).filter(|yaw| yaw.is_some() || matches!(part, Part::Prop(_))) {
            *yaw = Some(tidy_yaw(yaw.unwrap_or(0.0) as f32 + PI));
        }
    }
    for (jump, index) in course.jumps(&Flyer::default()).iter().filter_map(|jump| Some((jump, jump.ramp?))) {
        let (way, ramp) = (road.way(jump.way), &mut track.props[index]);
        let was = way.project(ramp.at.vec());
        let section = way.at(jump.to + way.ahead(was.distance, jump.from));
        ramp.at = Point::rounded(section.point(was.offset) + section.up * was.height);
        ramp.yaw = Some(tidy_yaw(yaw_of(-section.forward)));
    }
    let (count, is_closed) = (track.road.len(), !track.is_stage());
    track.road = reversed(&track.road, is_closed);
    let renumber = |index: usize| if is_closed { (count - index) % count } else { count - 1 - index };
    for branch in &mut track.branches {
        (branch.from, branch.to) = (renumber(branch.to), renumber(branch.from));
        branch.road = reversed(&branch.road, false);
    }
}

/// What a point says of the stretch after it goes to that stretch's other end. A loop keeps its first point.
fn reversed(points: &[RoadPoint], is_closed: bool) -> Vec<RoadPoint> {
    let count = points.len();
    let mut turned: Vec<RoadPoint> = Vec::with_capacity(count);
    for index in (0..count).rev().map(|index| (index + usize::from(is_closed)) % count) {
        let (mut point, stretch) = (points[index].clone(), &points[(index + count - 1) % count]);
        if is_closed || index > 0 {
            (point.walls, point.gap) = (stretch.walls, stretch.gap);
            point.set_surface(stretch.surface());
            point.set_tunnel(stretch.is_tunnel());
            point.set_magnetic(stretch.is_magnetic());
        } else {
            point.gap = None;
            point.set_tunnel(false);
            point.set_magnetic(false);
        }
        let own = -points[index].bank.unwrap_or(0.0);
        let bank = match turned.last().filter(|last| last.is_magnetic() && point.is_magnetic()) {
            Some(last) => last.bank.unwrap_or(0.0) + roll(&points[index], &points[(index + 1) % count]),
            None => own - (own / TAU).round() * TAU,
        };
        point.bank = tidy_bank(if point.is_magnetic() { bank } else { bank.clamp(range::BANK.0, range::BANK.1) });
        turned.push(point);
    }
    turned
}
