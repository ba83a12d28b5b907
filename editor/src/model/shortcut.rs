//! Makes a branch of the places that were clicked: two on the road, and any number between them.

use glam::Vec3;
use pitlane_track::{Branch, Known, Part, Point, Road, RoadPoint, Track};

use super::plan::Plan;
use super::points;

/// An end this near to a point of the road takes that one, in place of a new one.
const SNAP: f32 = 12.0;
const SHORTEST: f32 = 40.0;
const WIDTH: f32 = 12.0;
/// For a branch with no places between its ends: how far it swings on in the road's direction, as a share of the way from
/// end to end, and how many metres it bows to the left.
const FORMS: [(f32, f32); 10] = [
    (1.0, 0.0),
    (0.7, 0.0),
    (1.3, 0.0),
    (0.45, 0.0),
    (1.0, 28.0),
    (1.0, -28.0),
    (0.6, 28.0),
    (0.6, -28.0),
    (1.0, 45.0),
    (1.0, -45.0),
];

/// The distance along the main road at which a click makes a branch leave or join it.
pub(crate) fn end_near(road: &Road, position: Vec3) -> f32 {
    let along = road.project(position).distance.clamp(0.0, road.length());
    let away = |station: &f32| road.ahead(*station, along).abs();
    let nearest = road.stations().iter().copied().min_by(|a, b| away(a).total_cmp(&away(b)));
    nearest.filter(|station| away(station) < SNAP).unwrap_or(along)
}

/// `ends` come from `end_near`, in either order. Up to `tries` forms are tried for one that adds no problem.
pub(crate) fn plan(
    track: &Track,
    road: &Road,
    ends: [f32; 2],
    through: &[Vec3],
    known: &Known,
    tries: usize,
) -> Result<Plan, String> {
    let ([mut from, mut to], mut through) = (ends, through.to_vec());
    if to == 0.0 && road.is_closed() && from > road.length() / 2.0 {
        to = road.length();
    } else if to < from && (road.ahead(from, to) <= 0.0 || road.ahead(from, to) > road.length() * 0.35) {
        (from, to) = (to, from);
        through.reverse();
    } else if to < from {
        return Err("A shortcut cannot pass the start line. End it there, or start the lap somewhere else.".into());
    }
    if to - from < SHORTEST {
        return Err(format!("A shortcut must join the road at least {SHORTEST} m after it leaves."));
    }
    let (start, end) = (road.at(from), road.at(to));
    let chord = end.position - start.position;
    let curve = |(swing, bow): (f32, f32), share: f32| {
        let [out, back] = [start.forward, end.forward].map(|forward| forward * chord.length() * swing);
        let hermite =
            chord * share * share * (3.0 - 2.0 * share) + (out * (1.0 - share) - back * share) * share * (1.0 - share);
        start.position
            + hermite
            + Vec3::Z.cross(chord).normalize_or_zero() * bow * (share * std::f32::consts::PI).sin().powi(2)
    };
    let lines: Vec<Vec<Vec3>> = match (through.first(), through.last()) {
        (Some(first), Some(last)) => {
            // A point on the way out and one on the way back soften a sharp fork.
            let lead = |from: Vec3, forward: Vec3, to: Vec3| from.lerp(to, 0.3) + forward * from.distance(to) * 0.3;
            let (out, back) = (lead(start.position, start.forward, *first), lead(end.position, -end.forward, *last));
            vec![through.clone(), [&[out], &through[..], &[back]].concat()]
        }
        _ => FORMS.map(|form| [0.25, 0.5, 0.75].map(|share| curve(form, share)).into()).into(),
    };
    let plans = lines.into_iter().take(tries).map(|line| build(track, road, [from, to], &line));
    Plan::best(track, known, plans).ok_or_else(|| "No road can be built through these places.".into())
}

fn build(track: &Track, road: &Road, [from, to]: [f32; 2], line: &[Vec3]) -> Plan {
    let mut plan = Plan::new(track);
    let is_new = |along: f32| along < road.length() && !road.stations().contains(&along);
    // The later end goes in first, so that the earlier one's index stays right.
    let [last, first] = [to, from].map(|along| {
        let index = road.point_before(along) + usize::from(is_new(along));
        if is_new(along) {
            plan.track.insert_point(index, points::sample(track, road, 0, along));
        }
        index
    });
    let last = if road.is_closed() && to == road.length() { 0 } else { last + usize::from(is_new(from)) };

    // It climbs evenly from the one end's height to the other's.
    let (start, end) = (road.at(from), road.at(to));
    let corners: Vec<Vec3> = [&[start.position], line, &[end.position]].concat();
    let legs: Vec<f32> = corners.windows(2).map(|pair| pair[0].truncate().distance(pair[1].truncate())).collect();
    let (total, mut gone) = (legs.iter().sum::<f32>().max(1.0), 0.0);
    let width = Some(f64::from(WIDTH.min(start.width).round()));
    let point = |(at, leg): (&Vec3, &f32)| {
        gone += leg;
        let at = Point::rounded(at.with_z(start.position.z + (end.position.z - start.position.z) * gone / total));
        RoadPoint { at, width, ..RoadPoint::default() }
    };
    plan.parts = (0..line.len()).map(|index| Part::BranchPoint(track.branches.len(), index)).collect();
    plan.track.branches.push(Branch::new(first, last, line.iter().zip(&legs).map(point).collect()));
    plan
}
