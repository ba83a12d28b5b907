//! Puts what a mod defines for tracks onto the track of a trial race.

use pitlane_sim::Catalog;
use pitlane_track::{Course, PlacedBody, Point, Track};

const MOST_BODIES: usize = 64;

/// Adds its surfaces, and one of each of its bodies that has `fields` and something to do.
pub(super) fn furnish(course: Course, catalog: &Catalog, is_own: impl Fn(&str) -> bool) -> Option<Course> {
    let Some(road) = &course.road else { return Some(course) };
    let mut track = Track::from(course.file.clone());
    let is_busy = |kind: &&pitlane_sim::Def<pitlane_sim::BodyKind>| {
        let matter = &kind.extras().matter;
        !matter.is_passive || matter.is_target || kind.touch_radius.is_some() || kind.lifetime.is_some()
    };
    let kinds =
        catalog.bodies.iter().filter(|kind| is_own(kind.id()) && kind.extras().fields.is_some()).filter(is_busy);
    for (index, kind) in kinds.take(MOST_BODIES).enumerate() {
        track.bodies.push(PlacedBody::new(kind.id(), Point::rounded(road.at(50.0 + 23.0 * index as f32).position)));
    }
    let surfaces = catalog.surfaces().iter().filter(|surface| is_own(surface.id()));
    track.road.iter_mut().skip(1).zip(surfaces).for_each(|(point, surface)| point.set_surface(Some(surface.id())));
    if track == course.file.clone().into() { Some(course) } else { Course::new(&course.source, track.into()).ok() }
}
