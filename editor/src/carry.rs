//! Keeps what lies on the road on it, when the road is moved, raised, widened or banked.

use std::collections::HashMap;

use glam::Vec3;
use pitlane_track::{Point, Projection, Road, RoadPoint, Section, Thing, TrackFile, yaw_of};

/// Things further than this from the surface are scenery, and stay where they are.
const BESIDE: f32 = 3.0;
const ABOVE: f32 = 12.0;

/// The road as it was, and where things lay on it. They go by position: an edit may renumber them, and one that it moves
/// itself is no longer found.
pub(crate) struct Anchors {
    road: Option<Road>,
    /// Filled in as the edit reaches them; `None` for what is not on the road.
    places: HashMap<[u64; 3], Option<Projection>>,
}

impl Anchors {
    pub(crate) fn new(file: &TrackFile) -> Self {
        Self { road: file.build_road().ok().flatten(), places: HashMap::new() }
    }

    pub(crate) fn carry(&mut self, before: &TrackFile, after: &mut TrackFile, new: &Road) {
        let Some(old) = &self.road else { return };
        let spans = spans(&before.road, &after.road);
        let changed = old
            .sections()
            .iter()
            .enumerate()
            .filter(|(index, _)| spans[old.point_before(*index as f32 * old.spacing())].is_some());
        let (low, high) = changed.fold((Vec3::MAX, Vec3::MIN), |(low, high), (_, section)| {
            let reach = section.width / 2.0 + BESIDE + ABOVE;
            (low.min(section.position - reach), high.max(section.position + reach))
        });
        let within = |file: &TrackFile, thing: Thing| {
            let at = file.position(thing).filter(|_| !matches!(thing, Thing::Point(_)))?;
            (at.vec().cmpge(low).all() && at.vec().cmple(high).all()).then_some(at)
        };
        for at in before.things().filter_map(|thing| within(before, thing)) {
            self.places.entry(at.0.map(f64::to_bits)).or_insert_with(|| {
                let beside = |place: &Projection| place.offset.abs() < old.at(place.distance).width / 2.0 + BESIDE;
                Some(old.project(at.vec())).filter(|place| beside(place) && (-BESIDE..ABOVE).contains(&place.height))
            });
        }
        for thing in after.things() {
            let Some(at) = within(after, thing) else { continue };
            let Some(Some(place)) = self.places.get(&at.0.map(f64::to_bits)) else { continue };
            let Some([from, to]) = spans[old.point_before(place.distance)] else { continue };

            // The same share of the way between the two points round it, and the same share of the width.
            let reach = |road: &Road, from: usize, to: usize| {
                (road.stations()[to] - road.stations()[from]).rem_euclid(road.length())
            };
            let share =
                (place.distance - old.stations()[from.0]).rem_euclid(old.length()) / reach(old, from.0, to.0).max(0.01);
            let (was, is) = (old.at(place.distance), new.at(new.stations()[from.1] + share * reach(new, from.1, to.1)));
            let spot =
                |section: &Section| section.point(place.offset * section.width / was.width) + section.up * place.height;
            let shift: Vec3 = spot(&is) - spot(&was);
            if shift.length() > 0.02 {
                *after.position_mut(thing) = Point::rounded(at.vec() + shift);
                if let Some(Some(yaw)) = after.yaw_mut(thing) {
                    *yaw = crate::edits::tidy_yaw(*yaw as f32 + yaw_of(is.forward) - yaw_of(was.forward));
                }
            }
        }
    }
}

/// For the stretch after each old point: the points on either side that are still there, each as its old and its new index.
/// `None` where the road has not changed.
fn spans(old: &[RoadPoint], new: &[RoadPoint]) -> Vec<Option<[(usize, usize); 2]>> {
    let count = old.len();
    let successors: Vec<Option<usize>> = if count == new.len() && !is_rotation(old, new) {
        (0..count).map(Some).collect()
    } else {
        let by_position: HashMap<[u64; 3], usize> =
            new.iter().enumerate().map(|(index, point)| (point.at.0.map(f64::to_bits), index)).collect();
        old.iter().map(|point| by_position.get(&point.at.0.map(f64::to_bits)).copied()).collect()
    };
    let span = |index: usize| {
        let kept = |step: usize| Some(((index + step) % count, successors[(index + step) % count]?));
        let (from, to) = ((1..=count).rev().find_map(kept)?, (1..=count).find_map(kept)?);
        // A stretch is shaped by four points: its own two, and one beyond each.
        let untouched = (0..4)
            .all(|step| old[(index + count - 1 + step) % count] == new[(from.1 + new.len() - 1 + step) % new.len()]);
        (!untouched && from != to).then_some([from, to])
    };
    (0..count).map(span).collect()
}

/// Whether only the start line has moved.
fn is_rotation(old: &[RoadPoint], new: &[RoadPoint]) -> bool {
    let shift = old.iter().position(|point| *point == new[0]).filter(|shift| *shift > 0);
    shift.is_some_and(|shift| old.iter().cycle().skip(shift).zip(new).all(|(a, b)| a == b))
}
