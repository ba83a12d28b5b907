//! Keeps what lies on the road on it, when the road is moved, raised, widened or banked.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::Vec3;
use pitlane_track::{Part, Point, Road, RoadPoint, Section, Spot, Track, range, yaw_of};

use super::ground::{self, ABOVE, BESIDE};
use super::points::of_way;
use super::transform::tidy_yaw;

/// In metres. Sections shift by less than this when a distant point moves.
const SAME: f32 = 0.05;

/// The road as it was, and where things lay on it. They go by position: an edit may renumber them, and one that it moves
/// itself is no longer found.
pub(super) struct Anchors {
    road: Option<Road>,
    /// Each is worked out when the edit reaches it; `None` for what is not on the road.
    places: HashMap<[u64; 3], OnceCell<Option<Spot>>>,
}

/// A stretch between two points that are still there, which has changed.
#[derive(Clone, Copy)]
struct Span {
    /// In the new road.
    way: usize,
    /// Where it starts and how long it is, before and after.
    old: (f32, f32),
    new: (f32, f32),
    /// Whether points have been put into it.
    has_grown: bool,
}

impl Anchors {
    pub(super) fn new(track: &Track) -> Self {
        let things = track.parts().filter(|part| !part.is_point()).filter_map(|part| track.place(part));
        Self { road: track.build_road().ok().flatten(), places: things.map(|at| (key(at), OnceCell::new())).collect() }
    }

    pub(super) fn carry(&self, before: &Track, after: &mut Track, new: &Road) {
        let Some(old) = &self.road else { return };
        let spans: Vec<_> = (0..=before.branches.len()).map(|way| spans((before, old), (after, new), way)).collect();
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for (way, span) in old.ways().zip(&spans).flat_map(|(way, own)| own.iter().flatten().map(move |it| (way, it))) {
            let steps = (span.old.1 / 8.0).ceil();
            for section in (0..=steps as u32).map(|step| way.at(span.old.0 + span.old.1 * step as f32 / steps)) {
                let reach = section.width / 2.0 + BESIDE + ABOVE;
                (low, high) = (low.min(section.position - reach), high.max(section.position + reach));
            }
        }
        let within = |track: &Track, part: Part| {
            let at = track.place(part).filter(|_| !part.is_point())?;
            (at.vec().cmpge(low).all() && at.vec().cmple(high).all()).then_some(at)
        };
        for part in after.parts() {
            let Some(at) = within(after, part) else { continue };
            let footing = self.places.get(&key(at)).map(|spot| spot.get_or_init(|| ground::footing(old, at.vec())));
            let Some(Some(spot)) = footing else { continue };
            let (way, own) = (old.way(spot.way), &spans[spot.way]);
            let Some(Some(span)) = own.get(way.point_before(spot.along)).or(own.last()) else { continue };
            let was = way.at(spot.along);
            follow(after, part, spot, &was, &span.successor(way, spot.along, &was, new.way(span.way)));
        }
    }
}

impl Span {
    /// The same share of the way along it; or where it has grown, which says that the rest should stay, the nearest place.
    fn successor(&self, old: &Road, along: f32, was: &Section, new: &Road) -> Section {
        let past = if old.is_closed() { (along - self.old.0).rem_euclid(old.length()) } else { along - self.old.0 };
        let inside = past.clamp(0.0, self.old.1);
        if !self.has_grown || inside != past {
            return new.at(self.new.0 + inside / self.old.1 * self.new.1 + (past - inside));
        }
        let away = |along: &f32| new.at(*along).position.distance_squared(was.position);
        let metres = (0..=self.new.1 as u32).step_by(2).map(|step| self.new.0 + step as f32);
        let nearest = metres.min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(self.new.0);
        new.at(new.project_from(was.position, nearest).distance)
    }
}

/// Gives a thing the same share of the width, the same height and the same turn from the road as it had.
fn follow(track: &mut Track, part: Part, spot: &Spot, was: &Section, is: &Section) {
    let place = |section: &Section| section.point(spot.offset * section.width / was.width) + section.up * spot.height;
    let shift = place(is) - place(was);
    if shift.length() > 0.02 {
        track.place_mut(part).into_iter().for_each(|at| *at = Point::rounded(at.vec() + shift));
        if let Some(Some(yaw)) = track.facing_mut(part) {
            *yaw = tidy_yaw(*yaw as f32 + yaw_of(is.forward) - yaw_of(was.forward));
        }
    }
    // A ramp that spanned the road still does.
    if let Part::Prop(index) = part
        && track.props[index].shape() == pitlane_track::PropShape::Ramp
        && let Some([_, width, _]) = &mut track.props[index].size
        && (*width as f32 - was.width).abs() < 1.0
        && (is.width - was.width).abs() > 0.1
    {
        *width = f64::from(is.width).round().clamp(range::SIZE.0, range::SIZE.1);
    }
}

fn key(at: Point) -> [u64; 3] {
    at.0.map(f64::to_bits)
}

/// For the stretch after each old point of a way: what has become of it. `None` where it has not changed, or is gone.
fn spans((before, old): (&Track, &Road), (after, new): (&Track, &Road), way: usize) -> Vec<Option<Span>> {
    let renumbered = way > 0 && before.branches.len() != after.branches.len();
    let find = || after.branches.iter().position(|branch| branch.road == before.branches[way - 1].road);
    let Some(new_way) = (if renumbered { find().map(|index| index + 1) } else { Some(way) }) else { return Vec::new() };
    let (was, is, old, new) = (of_way(before, way), of_way(after, new_way), old.way(way), new.way(new_way));
    let (count, heirs) = (was.len(), heirs(&was, &is));
    let reach = |road: &Road, from: usize, to: usize| {
        let (start, run) = (road.stations()[from], road.stations()[to] - road.stations()[from]);
        Some((start, if road.is_closed() { run.rem_euclid(road.length()) } else { run })).filter(|it| it.1 > 0.0)
    };
    let span = |index: usize| {
        let kept = |step: usize| Some(((index + step) % count, heirs[(index + step) % count]?));
        let (from, to) = ((1..=count).rev().find_map(kept)?, (1..=count).find_map(kept)?);
        let has_grown = (to.1 + is.len() - from.1) % is.len() > 1;
        let span = Span { way: new_way, old: reach(old, from.0, to.0)?, new: reach(new, from.1, to.1)?, has_grown };
        let differs = |share: f32| {
            let (a, b) = (old.at(span.old.0 + span.old.1 * share), new.at(span.new.0 + span.new.1 * share));
            [-0.5, 0.5].iter().any(|side| a.point(a.width * side).distance(b.point(b.width * side)) > SAME)
        };
        (was[from.0].at != is[from.1].at || was[to.0].at != is[to.1].at || [0.2, 0.5, 0.8].into_iter().any(differs))
            .then_some(span)
    };
    (0..count - usize::from(!old.is_closed())).map(span).collect()
}

/// The new index of each old point that is still there.
fn heirs(old: &[&RoadPoint], new: &[&RoadPoint]) -> Vec<Option<usize>> {
    let by_position: HashMap<[u64; 3], usize> =
        new.iter().zip(0..).map(|(point, index)| (key(point.at), index)).collect();
    let found = old.iter().map(|point| by_position.get(&key(point.at)).copied());
    // As many points, none of which is where another was, have only been moved.
    let is_own = |(heir, index): (Option<usize>, usize)| heir.is_none() || old[index].at == new[index].at;
    if old.len() == new.len() && found.clone().zip(0..).all(is_own) {
        (0..old.len()).map(Some).collect()
    } else {
        found.collect()
    }
}
