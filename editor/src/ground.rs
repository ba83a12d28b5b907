//! The surface that things are put on: the road, or an arena's floor.

use glam::Vec3;
use pitlane_track::Course;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
}

impl Ray {
    /// How far along it meets a plane, if it does within sight.
    fn reach(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        Some((point - self.origin).dot(normal) / self.direction.dot(normal))
            .filter(|reach| (0.0..30_000.0).contains(reach))
    }

    pub(crate) fn at_height(&self, z: f32) -> Option<Vec3> {
        self.reach(Vec3::Z * z, Vec3::Z).map(|reach| self.origin + self.direction * reach)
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
    let hits = road.sections().iter().filter_map(|section| {
        let reach = ray.reach(section.position, section.up)?;
        let relative = ray.origin + ray.direction * reach - section.position;
        let inside = (section.edge(-1.0)..section.edge(1.0)).contains(&relative.dot(section.right));
        (inside && relative.dot(section.forward).abs() < road.spacing()).then_some(reach)
    });
    hits.reduce(f32::min).map(|reach| ray.origin + ray.direction * reach)
}

/// The height of the surface at a place on the map. Where there are several, the one nearest to `position` counts.
pub(crate) fn height(course: &Course, position: Vec3) -> Option<f32> {
    let Some(road) = &course.road else { return Some(0.0) };
    let rise = road.surfaces_over(position, 0.5).min_by(|a, b| a.abs().total_cmp(&b.abs()))?;
    // That is the height of a nearby section; the slope gives the rest.
    let near = position + Vec3::Z * rise;
    let section = road.at(road.project(near).distance);
    Some(near.z - (near - section.position).dot(section.up) / section.up.z.max(0.1))
}
