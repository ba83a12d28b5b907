//! Pickups and pads that no bike would meet as their designer means it to.

use glam::Vec3;

use super::{Fix, Flaw, USUAL_FIELD};
use crate::{Course, PICKUP_HEIGHT, Point, Road, Section, Thing, Track};

/// A bike's centre and a box's radius reach this high.
const REACH: f32 = 3.6;
const GRID_CLEARANCE: f32 = 3.0;
const EDGE_MARGIN: f32 = 1.5;

pub(super) fn misplaced(course: &Course, track: &Track) -> Vec<Flaw> {
    let grid: Vec<Vec3> = (0..USUAL_FIELD).map(|slot| course.start(slot, USUAL_FIELD).0.position).collect();
    let finding = |thing: Thing| {
        let height = match thing {
            Thing::Pickup(_) => PICKUP_HEIGHT,
            Thing::Pad(_) => 0.0,
            _ => return None,
        };
        let position = course.file.position(thing)?.vec();
        let (message, fix) =
            off_the_ground(course, position, height).or_else(|| in_the_way(course, &grid, position, height))?;
        Some(Flaw::about(track, thing.into(), message, Some(fix)))
    };
    course.file.things().filter_map(finding).collect()
}

fn off_the_ground(course: &Course, position: Vec3, height: f32) -> Option<(String, Fix)> {
    let (outside, above, in_flight, ground) = match &course.road {
        Some(road) => {
            let at = road.find(position);
            let section = road.section_at(at);
            let outside = (at.offset - section.edge(1.0)).max(section.edge(-1.0) - at.offset);
            (outside, at.height, is_near_jump(course, &section), "road")
        }
        None => (
            (position.truncate().abs() - course.arena / 2.0).max_element(),
            position.z,
            !course.file.props.is_empty(),
            "floor",
        ),
    };
    let (message, label) = if outside > 0.0 {
        (format!("it is {outside:.1} m off the {ground}"), "Move it on")
    } else if above < -0.3 {
        (format!("it is buried {:.1} m under the {ground}", -above), "Lift it")
    } else if above > if height > 0.0 { REACH } else { 1.0 } && !in_flight {
        (format!("it floats {above:.1} m above the {ground}, out of reach"), "Lower it")
    } else {
        return None;
    };
    let reach = course.arena / 2.0 - EDGE_MARGIN;
    let on_floor = || position.truncate().clamp(-reach, reach).extend(height);
    let to = course.road.as_ref().map_or_else(on_floor, |road| road.settle(position, EDGE_MARGIN, height));
    Some((message, Fix::Move(label, Point::rounded(to))))
}

/// Near a gap or a ramp, something high up may be meant for a bike in the air.
fn is_near_jump(course: &Course, here: &Section) -> bool {
    let is_ramp =
        |prop: &crate::Prop| prop.shape() == crate::PropShape::Ramp && prop.at.vec().distance(here.position) < 40.0;
    here.gap || course.file.props.iter().any(is_ramp)
}

fn in_the_way(course: &Course, grid: &[Vec3], position: Vec3, height: f32) -> Option<(String, Fix)> {
    if grid.iter().any(|start| start.distance(position) < GRID_CLEARANCE) {
        let ahead = |road: &Road| {
            // Mirrored in the line, so that two pickups stay apart.
            let section = road.at(30.0 + road.ahead(0.0, road.project(position).distance).abs());
            let to = road.settle(section.point(road.project(position).offset), EDGE_MARGIN, height);
            Fix::Move("Move it past the line", Point::rounded(to))
        };
        Some(("it lies on the start grid".into(), course.road.as_ref().map_or(Fix::Delete, ahead)))
    } else {
        let solid =
            |prop: &crate::Prop| prop.shape() != crate::PropShape::Ramp && prop.touches(position + Vec3::Z * 0.1, 0.0);
        course.file.props.iter().any(solid).then(|| ("it is buried in a prop".into(), Fix::Delete))
    }
}
