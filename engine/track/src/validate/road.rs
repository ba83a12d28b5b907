//! Parts of a road that race badly.

use super::{Finding, Fix};
use crate::solids::HEADROOM;
use crate::{Course, Point, Prop, PropShape, Road, Section, Thing, range};

/// A bike rides over a smaller step than this.
const STEP: f32 = 0.45;
/// In degrees.
const STEEPEST: f32 = 45.0;
/// At top speed, off a good ramp.
const LONGEST_JUMP: f32 = 35.0;
/// With nothing to take off from and no drop.
const LEVEL_JUMP: f32 = 10.0;
/// How near a gap a ramp must be to serve it.
const RUN_UP: f32 = 30.0;
/// The radius of the ball that stands for a bike passing a prop.
const BIKE_ROOM: f32 = 0.7;

/// The worst section of each run of bad ones, with its badness. Runs less than 20 m apart count as one.
fn worst_of_each_run(road: &Road, badness: impl Fn(usize, &Section) -> Option<f32>) -> Vec<(usize, f32)> {
    let mut runs: Vec<(usize, f32)> = Vec::new();
    let mut last = 0;
    for (index, badness) in
        road.sections().iter().enumerate().filter_map(|(index, section)| Some((index, badness(index, section)?)))
    {
        match runs.last_mut().filter(|_| index - last < 10) {
            Some(run) if badness > run.1 => *run = (index, badness),
            Some(_) => {}
            None => runs.push((index, badness)),
        }
        last = index;
    }
    runs
}

fn nearest_point(road: &Road, section: usize) -> usize {
    let away = |index: &usize| road.ahead(road.stations()[*index], section as f32 * road.spacing()).abs();
    let before = road.point_before(section as f32 * road.spacing());
    std::cmp::min_by(before, (before + 1) % road.stations().len(), |a, b| away(a).total_cmp(&away(b)))
}

pub(super) fn tight_corners(course: &Course) -> Vec<Finding> {
    let Some(road) = &course.road else { return Vec::new() };
    // Over about 10 m, since a spline's curvature has harmless spikes at its points.
    let bend =
        |index: usize| ((-2..=2).map(|step| road.section(index as isize + step).curvature).sum::<f32>() / 5.0).abs();
    let tightness = |index, section: &Section| Some(bend(index) * section.width / 2.0).filter(|share| *share > 1.0);
    let finding = |(index, _): (usize, f32)| {
        let section = &road.sections()[index];
        let radius = bend(index).recip();
        let message = format!(
            "the corner is too tight: its radius of {radius:.1} m is under half the road's {:.0} m width",
            section.width
        );
        let width = f64::from(radius * 1.9).floor();
        let fix = (width >= range::WIDTH.0 * 2.0).then_some(Fix::Narrow(width));
        Finding {
            position: Some(section.position),
            ..Finding::about(course, Thing::Point(nearest_point(road, index)), message, fix)
        }
    };
    worst_of_each_run(road, tightness).into_iter().map(finding).collect()
}

pub(super) fn low_crossings(course: &Course) -> Vec<Finding> {
    let Some(road) = &course.road else { return Vec::new() };
    let overhang = |_, section: &Section| {
        // A hill's own next sections lie a little higher too.
        let own_slope = section.forward.z.abs() * road.spacing() * 1.5;
        let below = road.surfaces_over(section.position, 0.0).map(|rise| -rise);
        below.filter(|drop| (STEP + own_slope..HEADROOM).contains(drop)).reduce(f32::max)
    };
    let finding = |(index, headroom): (usize, f32)| {
        let point = nearest_point(road, index);
        let raised = Point::rounded(course.file.road[point].at.vec() + glam::Vec3::Z * 6.0);
        let message = format!(
            "the road passes only {headroom:.1} m over another stretch; make it level, or {HEADROOM} m or more"
        );
        let finding = Finding::about(course, Thing::Point(point), message, Some(Fix::Move("Raise it", raised)));
        Finding { position: Some(road.sections()[index].position), ..finding }
    };
    worst_of_each_run(road, overhang).into_iter().map(finding).collect()
}

pub(super) fn cliffs(course: &Course) -> Vec<Finding> {
    let Some(road) = &course.road else { return Vec::new() };
    let slope = |_, section: &Section| {
        Some(libm::asinf(section.forward.z.abs()).to_degrees()).filter(|degrees| *degrees > STEEPEST)
    };
    let finding = |(index, degrees): (usize, f32)| {
        let message = format!(
            "the road is too steep at {degrees:.0}°; keep it under {STEEPEST}° (the third coordinate is the height)"
        );
        Finding::about(course, Thing::Point(nearest_point(road, index)), message, None)
    };
    worst_of_each_run(road, slope).into_iter().map(finding).collect()
}

pub(super) fn long_gaps(course: &Course) -> Vec<Finding> {
    let Some(road) = &course.road else { return Vec::new() };
    let starts =
        (0..road.sections().len() as isize).filter(|index| road.section(*index).gap && !road.section(index - 1).gap);
    let finding = |start: isize| {
        let count = (start..).take_while(|index| road.section(*index).gap).count();
        let (length, from, to) =
            (count as f32 * road.spacing(), road.section(start), road.section(start + count as isize));
        let is_ramp = |prop: &Prop| prop.shape() == PropShape::Ramp && prop.at.vec().distance(from.position) < RUN_UP;
        let level =
            from.forward.z < 0.03 && to.position.z > from.position.z - 1.0 && !course.file.props.iter().any(is_ramp);
        let message = if length > LONGEST_JUMP {
            format!(
                "the gap is {length:.0} m long, and a bike jumps about {LONGEST_JUMP} m at most; add a point to end it sooner"
            )
        } else if level && length > LEVEL_JUMP {
            format!("the gap is {length:.0} m long and has no ramp; put one before it, or lower the far side")
        } else {
            return None;
        };
        Some(Finding::about(course, Thing::Point(nearest_point(road, start as usize)), message, None))
    };
    starts.filter_map(finding).collect()
}

/// Props that each leave no way past them.
pub(super) fn blocks(course: &Course) -> Vec<Finding> {
    let Some(road) = &course.road else { return Vec::new() };
    let blocks = |prop: &Prop| {
        let (section, middle) = (road.at(road.project(prop.at.vec()).distance), prop.at.vec());
        let (left, right) = (section.edge(-1.0) + BIKE_ROOM, section.edge(1.0) - BIKE_ROOM);
        let closed = |step: u8| {
            let lane = section.point(left + (right - left) * f32::from(step) / 16.0) + section.up * (STEP + BIKE_ROOM);
            prop.touches(lane + section.forward * (middle - lane).dot(section.forward), BIKE_ROOM)
        };
        prop.shape() != PropShape::Ramp && (0..=16).all(closed)
    };
    let blocking = course.file.props.iter().enumerate().filter(|(_, prop)| blocks(prop));
    blocking
        .map(|(index, _)| Finding::about(course, Thing::Prop(index), "it blocks the whole road", Some(Fix::Delete)))
        .collect()
}
