//! Everything about a course that never changes in a race: its solid mesh, queries against it, and the racing line.

use std::sync::Arc;

use glam::Vec3;
use pitlane_track::{Course, Flyer, Jump, PlacedBody};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query::{Ray, RayCast, RayIntersection, ShapeCastOptions, cast_shapes};
use rapier3d::parry::shape::{Ball, SharedShape, TriMeshFlags};

use crate::line::{Effort, Line};

/// Things that stay this far apart do not touch, whatever the rounding.
pub(crate) const CLEARANCE: f32 = 0.02;

/// In triangles. Smoothing the edges of one huge mesh takes far longer than in step with its size.
const PIECE: usize = 12_000;

pub struct Terrain {
    pub course: Arc<Course>,
    /// `None` when the whole road is a gap.
    pub(crate) mesh: Option<SharedShape>,
    /// The same triangles as rapier needs them, with no bump at the edges between them.
    pub(crate) pieces: Vec<SharedShape>,
    /// For each way.
    pub(crate) lines: Vec<Line>,
    /// For each branch: the stretch that it replaces, and itself.
    pub(crate) forks: Vec<[Effort; 2]>,
    /// The jumps that have a ramp.
    pub(crate) ramps: Vec<Jump>,
    pub(crate) bodies: Vec<PlacedBody>,
    /// Below this height, things have fallen out of the world.
    pub(crate) abyss: f32,
}

/// Where a ray or a swept ball meets the track.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub distance: f32,
    /// On the surface.
    pub position: Vec3,
    /// Points back at where the ray or the ball came from.
    pub normal: Vec3,
}

impl Terrain {
    pub fn new(course: impl Into<Arc<Course>>) -> Self {
        let course = course.into();
        let solids = course.solids();
        let abyss = solids.vertices.iter().map(|vertex| vertex.z).fold(0.0, f32::min) - 100.0;
        let piece = |triangles: &[[u32; 3]]| {
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
            let corners = triangles.iter().flatten().map(|index| solids.vertices[*index as usize]).collect();
            SharedShape::trimesh_with_flags(
                corners,
                (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect(),
                flags,
            )
            .ok()
        };
        let pieces: Vec<SharedShape> = solids.triangles.chunks(PIECE).filter_map(piece).collect();
        let mesh = if pieces.len() > 1 {
            SharedShape::trimesh(solids.vertices, solids.triangles).ok()
        } else {
            pieces.first().cloned()
        };
        let lines: Vec<Line> = course.road.iter().flat_map(|road| road.ways()).map(Line::new).collect();
        let forks = course.road.iter().flat_map(|main| {
            main.byways().iter().zip(&lines[1..]).map(|(byway, line)| {
                [
                    Effort::of(main, &lines[0], (byway.from, byway.to)),
                    Effort::of(&byway.road, line, (0.0, byway.road.length())),
                ]
            })
        });
        let ramps = course.jumps(&Flyer::default()).into_iter().filter(|jump| jump.ramp.is_some()).collect();
        Self { forks: forks.collect(), lines, ramps, bodies: course.file.placed_bodies(), course, mesh, pieces, abyss }
    }

    /// `direction` has length 1.
    pub fn ray(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<Contact> {
        let mesh = self.mesh.as_ref()?;
        let cast = |from: Vec3| cast_ray(mesh, &Ray::new(from, direction), reach);
        // Rounding lets a ray slip between two triangles. The centre line is such a seam, and rescues put bikes on it.
        let beside = || cast(from + Vec3::new(0.0031, 0.0047, 0.0));
        let hit = cast(from).or_else(|| (direction.z < -0.9).then(beside)?)?;
        let normal = if hit.normal.dot(direction) > 0.0 { -hit.normal } else { hit.normal };
        Some(Contact { distance: hit.time_of_impact, position: from + direction * hit.time_of_impact, normal })
    }

    /// Whether no road, wall or prop lies between two points.
    pub fn visible(&self, from: Vec3, to: Vec3) -> bool {
        // The margin lets a point that lies on a surface be seen.
        const MARGIN: f32 = 0.01;
        let (direction, length) = (to - from).normalize_and_length();
        length <= 2.0 * MARGIN || self.ray(from + direction * MARGIN, direction, length - 2.0 * MARGIN).is_none()
    }

    /// Whether a ball surely touches nothing on its way along `motion`. It is far quicker than a sweep, and may say no in vain.
    pub(crate) fn is_clear(&self, from: Vec3, motion: Vec3, radius: f32) -> bool {
        let Some(mesh) = self.mesh.as_ref().and_then(|mesh| mesh.as_trimesh()) else { return true };
        let (to, radius) = (from + motion, radius + CLEARANCE);
        mesh.bvh().intersect_aabb(&Aabb::new(from.min(to) - radius, from.max(to) + radius)).all(|index| {
            let triangle = mesh.triangle(index);
            let normal = (triangle.b - triangle.a).cross(triangle.c - triangle.a);
            let [start, end] = [from, to].map(|point| (point - triangle.a).dot(normal));
            start * end > 0.0 && (start * start).min(end * end) > radius * radius * normal.length_squared()
        })
    }

    /// Moves a ball along `motion` until it touches.
    pub(crate) fn sweep(&self, from: Vec3, motion: Vec3, radius: f32) -> Option<Contact> {
        let mesh = self.mesh.as_ref().filter(|_| !self.is_clear(from, motion, radius))?;
        let options = ShapeCastOptions { max_time_of_impact: 1.0, stop_at_penetration: false, ..Default::default() };
        let start = Pose::from_translation(from);
        let hit =
            cast_shapes(&Pose::IDENTITY, Vec3::ZERO, &**mesh, &start, motion, &Ball::new(radius), options).ok()??;
        // The cast's own normal is approximate, and would make a bouncing body drift sideways.
        let centre = from + motion * hit.time_of_impact;
        let position = mesh.project_local_point(centre, false).point;
        let normal = (centre - position).normalize_or(-motion.normalize_or(Vec3::NEG_Z));
        Some(Contact { distance: motion.length() * hit.time_of_impact, position, normal })
    }
}

/// What parry's own cast gives. A short ray, such as a bike's to the ground, is answered sooner by trying each triangle near it.
fn cast_ray(mesh: &SharedShape, ray: &Ray, reach: f32) -> Option<RayIntersection> {
    const SHORT: f32 = 4.0;
    let thorough = || mesh.cast_local_ray_and_get_normal(ray, reach, false);
    let Some(mesh) = mesh.as_trimesh().filter(|_| reach <= SHORT) else { return thorough() };
    let (from, to) = (ray.origin, ray.point_at(reach));
    let around = Aabb::new(from.min(to) - CLEARANCE, from.max(to) + CLEARANCE);
    let mut hits = mesh.bvh().intersect_aabb(&around).filter_map(|index| {
        let triangle = mesh.triangle(index);
        Some((triangle, triangle.cast_local_ray_and_get_normal(ray, reach, false)?))
    });
    let (triangle, hit) = hits.next()?;
    // Where it only grazes the triangle's box, or meets two, rounding decides.
    let is_plain =
        triangle.local_aabb().cast_local_ray(ray, reach, true).is_some_and(|time| time.max(hit.time_of_impact) < reach);
    if is_plain && hits.next().is_none() { Some(hit) } else { thorough() }
}
