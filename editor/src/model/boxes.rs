//! Spreads the standard boxes evenly over a track.

use glam::Vec3;
use pitlane_track::{Course, PICKUP_HEIGHT, Placed, Point, Road, Spot, Track};

use super::ground;

/// Boxes within this many metres along the road are one row.
const ROW_DEPTH: f32 = 6.0;
/// For a track that has no boxes yet.
const USUAL_INTERVAL: f32 = 280.0;
/// A row keeps this far from a gap, a prop or a body.
const CLEARANCE: f32 = 14.0;
/// And this far behind the start line, where the grid is.
const GRID: f32 = 35.0;

/// Moves the rows of the main road to even distances, or the boxes of an arena apart. Those on a shortcut are its reward,
/// and stay. A track without any gets some. Returns what it did.
pub(crate) fn spread(track: &mut Track, course: &Course) -> String {
    let Some(road) = &course.road else { return spread_in_arena(track, course) };
    let on_road = |(index, placed): (usize, &Placed)| {
        let spot = ground::footing(road, placed.at.vec()).filter(|spot| spot.way == 0 && placed.kind.is_none())?;
        Some((index, spot))
    };
    let mut boxes: Vec<_> = track.pickups.iter().enumerate().filter_map(on_road).collect();
    boxes.sort_by(|a, b| a.1.along.total_cmp(&b.1.along));
    let mut rows: Vec<Vec<(usize, Spot)>> = Vec::new();
    for next in boxes {
        match rows.last_mut().filter(|row| next.1.along - row[0].1.along < ROW_DEPTH) {
            Some(row) => row.push(next),
            None => rows.push(vec![next]),
        }
    }
    let count = if rows.is_empty() { (road.length() / USUAL_INTERVAL).round().max(1.0) as usize } else { rows.len() };
    let interval = road.length() / count as f32;
    let bodies: Vec<Vec3> = track.bodies.iter().map(|body| body.at.vec()).collect();
    for number in 0..count {
        let section = road.at(clear_place(course, road, &bodies, (number as f32 + 0.5) * interval, interval / 2.0));
        let Some(row) = rows.get(number) else {
            let placed = |at| Placed { at: Point::rounded(at), ..Placed::default() };
            track.pickups.extend(section.row(PICKUP_HEIGHT).map(placed));
            continue;
        };
        for (index, spot) in row {
            let offset = spot.offset * section.width / road.section_at(*spot).width;
            let offset = offset.min(section.edge(1.0) - 1.0).max(section.edge(-1.0) + 1.0);
            track.pickups[*index].at = Point::rounded(section.point(offset) + section.up * PICKUP_HEIGHT);
        }
    }
    format!("There is now a row of boxes about every {interval:.0} m, {count} in all.")
}

/// The nearest distance within `reach` where every bike can drive through a row in peace.
fn clear_place(course: &Course, road: &Road, bodies: &[Vec3], wanted: f32, reach: f32) -> f32 {
    let is_clear = |along: &f32| {
        let section = road.at(*along);
        let near = |step: i8| road.locate(along + f32::from(step) * CLEARANCE / 3.0).0;
        (CLEARANCE..road.length() - GRID).contains(along)
            && (-6..=3).map(near).all(|index| !road.sections()[index].gap && !road.is_upended(index))
            && !course.touches_prop(section.position, section.width / 2.0 + 2.0)
            && bodies.iter().all(|body| body.distance(section.position) > section.width / 2.0 + 2.0)
    };
    // A row on a stretch that a shortcut goes round is missed by half the field.
    let is_met = |along: &f32| road.byways().iter().all(|byway| !(byway.from..byway.to).contains(along));
    let places = (0..=(reach / 3.0) as u32).flat_map(|step| [-3.0, 3.0].map(|side| wanted + side * step as f32));
    let nearby = places.clone().take_while(|along| (along - wanted).abs() < reach / 2.0);
    nearby.filter(is_met).chain(places).find(is_clear).unwrap_or(wanted)
}

fn spread_in_arena(track: &mut Track, course: &Course) -> String {
    if track.pickups.iter().all(|placed| placed.kind.is_some()) {
        track.pickups.extend(vec![Placed::default(); 8]);
    }
    // A low-discrepancy sequence in two dimensions, so that the same arena always gets the same places.
    let mut draws = 0u32;
    let mut evenly = || {
        draws += 1;
        (f64::from(draws.div_ceil(2)) * [0.569_840_291, 0.754_877_666][draws as usize % 2]).fract() as f32
    };
    let mut taken: Vec<(Vec3, f32)> =
        track.pickups.iter().filter(|it| it.kind.is_some()).map(|it| (it.at.vec(), 2.0)).collect();
    let mut moved = 0;
    for placed in track.pickups.iter_mut().filter(|placed| placed.kind.is_none()) {
        let Some(spot) = course.free_spot(2.0, PICKUP_HEIGHT, &taken, &mut evenly) else { break };
        (placed.at, moved) = (Point::rounded(spot), moved + 1);
        taken.push((spot, 2.0));
    }
    format!("Boxes spread over the floor: {moved}.")
}
