//! The surface that things are put on: any way of the road, or an arena's floor.

use glam::Vec3;
use pitlane_track::{Course, Road, Spot};

/// Things further than this from the surface are scenery, and are not on the road.
pub(super) const BESIDE: f32 = 3.0;
pub(super) const ABOVE: f32 = 12.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
}

impl Ray {
    /// How far along it meets a plane, if it does within sight.
    fn reach(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        Some((point - self.origin).dot(normal) / self.direction.dot(normal))
            .filter(|reach| (0.0..self.origin.z.abs() + 30_000.0).contains(reach))
    }

    pub(crate) fn at_height(&self, z: f32) -> Option<Vec3> {
        self.reach(Vec3::Z * z, Vec3::Z).map(|reach| (self.origin + self.direction * reach).with_z(z))
    }

    /// How far along an axis through `point` the ray passes nearest to it.
    pub(crate) fn along_axis(&self, point: Vec3, axis: Vec3) -> Option<f32> {
        let facing = self.direction.reject_from_normalized(axis).try_normalize()?;
        self.reach(point, facing).map(|reach| (self.origin + self.direction * reach - point).dot(axis))
    }
}

/// Where a ray first meets the road or the floor.
pub(crate) fn pick(course: &Course, ray: &Ray) -> Option<Vec3> {
    let Some(road) = &course.road else {
        return ray.at_height(0.0).filter(|point| point.truncate().abs().cmple(course.arena / 2.0).all());
    };
    let sections = road.ways().flat_map(|way| way.pieces().map(move |index| (&way.sections()[index], way.spacing())));
    let hits = sections.filter_map(|(section, spacing)| {
        let reach = ray.reach(section.position, section.up)?;
        let relative = ray.origin + ray.direction * reach - section.position;
        let inside = relative.dot(section.forward).abs() < spacing
            && (section.edge(-1.0)..section.edge(1.0)).contains(&relative.dot(section.right));
        inside.then_some(reach)
    });
    hits.reduce(f32::min).map(|reach| ray.origin + ray.direction * reach)
}

/// Where a ray passes beside the road, level with the nearest stretch of it. `guess` is a height to start from.
pub(crate) fn beside(course: &Course, ray: &Ray, guess: f32) -> Option<Vec3> {
    let Some(road) = &course.road else { return ray.at_height(0.0) };
    let section = road.section_at(road.find(ray.at_height(guess)?));
    // The top of a loop is no level to put things at.
    ray.at_height(if section.up.z > 0.7 { section.position.z } else { guess })
}

/// The height of the surface at a place on the map. Where there are several, the one nearest to `position` counts.
pub(crate) fn height(course: &Course, position: Vec3) -> Option<f32> {
    let Some(road) = &course.road else { return Some(0.0) };
    let rise = road.surfaces_over(position, 0.5).min_by(|a, b| a.abs().total_cmp(&b.abs()))?;
    // That is the height of a nearby section; the slope gives the rest.
    let near = position + Vec3::Z * rise;
    let section = road.section_at(road.find(near));
    Some(near.z - (near - section.position).dot(section.up) / section.up.z.max(0.1))
}

/// Where on the road something lies, if it does.
pub(crate) fn footing(road: &Road, position: Vec3) -> Option<Spot> {
    let spot = road.find(position);
    let section = road.section_at(spot);
    let is_on = spot.offset.abs() < section.width / 2.0 + BESIDE
        && (position - section.position).dot(section.forward).abs() < BESIDE
        && (-BESIDE..ABOVE).contains(&spot.height);
    is_on.then_some(spot)
}

pub(crate) fn is_magnetic(course: &Course, position: Vec3) -> bool {
    course.road.as_ref().is_some_and(|road| road.magnet_at(position).is_some())
}

/// The place on the surface that is nearest to one close by: straight under it, or on magnetic road square to that.
pub(crate) fn settle(course: &Course, position: Vec3) -> Option<Vec3> {
    match course.road.as_ref().and_then(|road| road.magnet_at(position)) {
        Some(section) => Some(section.point((position - section.position).dot(section.right))),
        None => Some(position.with_z(height(course, position)?)),
    }
}
