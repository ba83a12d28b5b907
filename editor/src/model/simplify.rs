//! Takes out the points that the road's shape can do without.

use std::collections::BTreeSet;

use pitlane_track::{Part, Road, RoadPoint, Track};

use super::document::bare;
use super::points::{of_way, parts_of_way};

/// In metres: how far the road's edges may stray.
pub(crate) const TOLERANCE: f32 = 0.75;
/// A point shapes two stretches on either side, so those this far apart can be tried at once.
const APART: usize = 4;
const MOST_ROUNDS: usize = 80;

/// Those among the points that `may_go` allows. The ends of a stage, a branch, a gap and any other kind of stretch stay.
pub(crate) fn spare_points(track: &Track, original: &Road, may_go: impl Fn(Part) -> bool) -> BTreeSet<Part> {
    let mut thinned = bare(track);
    let mut spare = BTreeSet::new();
    for way in 0..=track.branches.len() {
        let (parts, points, line) = (parts_of_way(track, way), of_way(track, way), original.way(way));
        let is_end = |index: usize| {
            (!line.is_closed() && index + 1 == parts.len())
                || (way == 0 && track.branches.iter().any(|branch| branch.from == index || branch.to == index))
                || (way > 0 && (index == 1 || index + 2 == parts.len()))
        };
        let is_free = |index: usize| {
            index > 0 && !is_end(index) && may_go(parts[index]) && is_alike(points[index - 1], points[index])
        };
        // The original index of each station that is left.
        let mut kept: Vec<usize> = (0..parts.len()).collect();
        let mut idle = 0;
        for round in 0..MOST_ROUNDS {
            let mut tried: Vec<usize> =
                (round % APART..kept.len()).step_by(APART).filter(|at| is_free(kept[*at])).collect();
            let names = parts_of_way(&thinned, way);
            let mut trial = thinned.clone();
            trial.take_out(&tried.iter().map(|at| names[*at]).collect());
            let Ok(Some(road)) = trial.build_road() else { break };
            let (road, mut gone) = (road.way(way), 0);
            tried.retain(|at| {
                // From two stations before it to two after, as far as it had a say.
                let before = at.saturating_sub(2);
                let to = kept.get(at + 2).map_or(line.length(), |index| line.stations()[*index]);
                let start = road.stations()[before - gone.min(before)];
                gone += 1;
                keeps_to(line, (line.stations()[kept[before]], to), road, start)
            });
            thinned.take_out(&tried.iter().map(|at| names[*at]).collect());
            spare.extend(tried.iter().rev().map(|at| parts[kept.remove(*at)]));
            idle = if tried.is_empty() { idle + 1 } else { 0 };
            if idle == APART {
                break;
            }
        }
    }
    spare
}

fn is_alike(a: &RoadPoint, b: &RoadPoint) -> bool {
    (a.walls, a.gap, &a.unknown) == (b.walls, b.gap, &b.unknown) && !a.is_magnetic()
}

/// Whether `new`, from its distance `along`, stays close to a stretch of `old`.
fn keeps_to(old: &Road, (from, to): (f32, f32), new: &Road, mut along: f32) -> bool {
    (0..=((to - from) / 3.0) as u32).all(|step| {
        let was = old.at(from + step as f32 * 3.0);
        along = new.project_from(was.position, along).distance;
        let is = new.at(along);
        let strays = |side: f32| (was.point(was.width * side) - is.point(is.width * side)).reject_from(was.forward);
        was.position.distance(is.position) < TOLERANCE
            && [-0.5, 0.5].iter().all(|side| strays(*side).length() < TOLERANCE)
    })
}
