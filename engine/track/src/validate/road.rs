//! Parts of a road that race badly.

use super::{Fix, Flaw, Way};
use crate::solids::HEADROOM;
use crate::{Part, Point, Prop, PropShape, Road, Section, Track, range};

/// A bike rides over a smaller step than this.
const STEP: f32 = 0.45;
/// In degrees.
const STEEPEST: f32 = 45.0;
/// In metres: the least radius of a magnetic crest or dip.
const TIGHTEST_LOOP: f32 = 9.0;
/// How steeply the edge of a magnetic road may rise against its centre as it rolls.
const FASTEST_ROLL: f32 = 0.9;
/// The radius of the ball that stands for a bike passing a prop.
const BIKE_ROOM: f32 = 0.7;

/// The worst section of each run of bad ones, by its distance and with its badness. Runs less than 20 m apart count as one.
fn worst_of_each_run(road: &Road, badness: impl Fn(usize, &Section) -> Option<f32>) -> Vec<(f32, f32)> {
    let mut runs: Vec<(f32, f32)> = Vec::new();
    let mut last = 0;
    for (index, badness) in road.pieces().filter_map(|index| Some((index, badness(index, &road.sections()[index])?))) {
        match runs.last_mut().filter(|_| index - last < 10) {
            Some(run) if badness > run.1 => *run = (road.distance_of(index), badness),
            Some(_) => {}
            None => runs.push((road.distance_of(index), badness)),
        }
        last = index;
    }
    runs
}

pub(super) fn tight_corners(way: Way) -> Vec<Flaw> {
    let road = way.road;
    // Over about 10 m, since a spline's curvature has harmless spikes at its points.
    let bend =
        |index: usize| ((-2..=2).map(|step| road.section(index as isize + step).curvature).sum::<f32>() / 5.0).abs();
    let tightness = |index, section: &Section| Some(bend(index) * section.width / 2.0).filter(|share| *share > 1.0);
    let flaw = |(distance, share): (f32, f32)| {
        let width = road.at(distance).width;
        let radius = width / 2.0 / share;
        let message =
            format!("the corner is too tight: its radius of {radius:.1} m is under half the road's {width:.0} m width");
        let narrower = f64::from(radius * 1.9).floor();
        way.flaw(distance, message, (narrower >= range::WIDTH.0 * 2.0).then_some(Fix::Narrow(narrower)))
    };
    worst_of_each_run(road, tightness).into_iter().map(flaw).collect()
}

pub(super) fn low_crossings(way: Way) -> Vec<Flaw> {
    let overhang = |index: usize, section: &Section| {
        // A hill's own next sections lie a little higher too.
        let own_slope = section.forward.z.abs() * way.road.spacing() * 1.5;
        let below = way.main.surfaces_over(section.position, 0.0).map(|rise| -rise);
        below.filter(|drop| (STEP + own_slope..HEADROOM).contains(drop) && !way.road.is_upended(index)).reduce(f32::max)
    };
    let flaw = |(distance, headroom): (f32, f32)| {
        let raised = way.track.place(way.point_near(distance)).map(|at| Point::rounded(at.vec() + glam::Vec3::Z * 6.0));
        let message = format!(
            "the road passes only {headroom:.1} m over another stretch; make it level, or {HEADROOM} m or more"
        );
        way.flaw(distance, message, raised.map(|to| Fix::Move("Raise it", to)))
    };
    worst_of_each_run(way.road, overhang).into_iter().map(flaw).collect()
}

pub(super) fn cliffs(way: Way) -> Vec<Flaw> {
    let is_plain = |index: usize| !way.road.stretch(index as isize).is_magnetic;
    let slope = |index, section: &Section| {
        Some(libm::asinf(section.forward.z.abs().min(1.0)).to_degrees()).filter(|it| *it > STEEPEST && is_plain(index))
    };
    // Beside a magnetic stretch, whose bank has no limit.
    let tilt = |index, section: &Section| {
        Some(libm::acosf(section.up.z.clamp(-1.0, 1.0)).to_degrees())
            .filter(|it| *it > 62.0 && is_plain(index) && slope(index, section).is_none())
    };
    let steep = worst_of_each_run(way.road, slope).into_iter().map(|(distance, degrees)| {
        let message = format!(
            "the road is too steep at {degrees:.0}°; keep it under {STEEPEST}° (the third coordinate is the height), or make it magnetic"
        );
        way.flaw(distance, message, None)
    });
    let tilted = worst_of_each_run(way.road, tilt).into_iter().map(|(distance, degrees)| {
        way.flaw(distance, format!("the road leans {degrees:.0}° where it is not magnetic, and bikes slide off"), None)
    });
    steep.chain(tilted).collect()
}

/// Magnetic stretches that bend or roll faster than a bike can follow.
pub(super) fn kinks(way: Way) -> Vec<Flaw> {
    let road = way.road;
    let over = |index: usize, measure: fn(&Section, &Section, &Section) -> f32| {
        let [before, here, after] = [-2, 0, 2].map(|step| road.section(index as isize + step));
        road.stretch(index as isize).is_magnetic.then(|| measure(before, here, after).abs() / (4.0 * road.spacing()))
    };
    let bend = |index, _: &Section| {
        over(index, |before, here, after| (after.forward - before.forward).dot(here.up))
            .filter(|it| *it > TIGHTEST_LOOP.recip())
    };
    let roll = |index, _: &Section| {
        over(index, |before, here, after| (after.right - before.right).dot(here.up) * here.width / 2.0)
            .filter(|it| *it > FASTEST_ROLL)
    };
    let bends = worst_of_each_run(road, bend).into_iter().map(|(distance, bend)| {
        let message = format!(
            "the magnetic road bends up or down with a radius of {:.0} m, and needs {TIGHTEST_LOOP} m",
            bend.recip().floor()
        );
        way.flaw(distance, message, None)
    });
    let rolls = worst_of_each_run(road, roll).into_iter().map(|(distance, _)| {
        way.flaw(
            distance,
            "the road rolls too fast; spread its bank (in radians) over a longer stretch, or narrow it",
            None,
        )
    });
    bends.chain(rolls).collect()
}

/// Where a loop or a wall ride cuts through the room that bikes need on another stretch.
pub(super) fn collisions(way: Way) -> Vec<Flaw> {
    let cuts = |index: usize, section: &Section| {
        let across = (0..=8).map(|step| section.point(section.width * (step as f32 / 8.0 - 0.5) * 0.95));
        let across = across.flat_map(|at| [at, at + section.up * 2.0]).filter(|_| way.road.is_upended(index));
        let is_in_the_way = |at: glam::Vec3| {
            way.main.ways().enumerate().any(|(number, road)| {
                let is_elsewhere = |other: &usize| {
                    number != way.number || road.ahead(road.distance_of(index), road.distance_of(*other)).abs() > 25.0
                };
                road.near(at, HEADROOM).filter(is_elsewhere).map(|other| &road.sections()[other]).any(|other| {
                    let relative = at - other.position;
                    relative.dot(other.forward).abs() < road.spacing()
                        && relative.dot(other.right).abs() < other.width / 2.0
                        && (-0.5..HEADROOM).contains(&relative.dot(other.up))
                })
            })
        };
        across.into_iter().any(is_in_the_way).then_some(1.0)
    };
    let flaw =
        |(distance, _)| way.flaw(distance, "the road cuts through another stretch; move one of them aside", None);
    worst_of_each_run(way.road, cuts).into_iter().map(flaw).collect()
}

/// Props that each leave no way past them.
pub(super) fn blocks(track: &Track, road: &Road) -> Vec<Flaw> {
    let blocks = |prop: &Prop| {
        let (section, middle) = (road.section_at(road.find(prop.at.vec())), prop.at.vec());
        let (left, right) = (section.edge(-1.0) + BIKE_ROOM, section.edge(1.0) - BIKE_ROOM);
        let closed = |step: u8| {
            let lane = section.point(left + (right - left) * f32::from(step) / 16.0) + section.up * (STEP + BIKE_ROOM);
            prop.touches(lane + section.forward * (middle - lane).dot(section.forward), BIKE_ROOM)
        };
        prop.shape() != PropShape::Ramp && (0..=16).all(closed)
    };
    let blocking = track.props.iter().enumerate().filter(|(_, prop)| blocks(prop));
    blocking
        .map(|(index, _)| Flaw::about(track, Part::Prop(index), "it blocks the whole road", Some(Fix::Delete)))
        .collect()
}
