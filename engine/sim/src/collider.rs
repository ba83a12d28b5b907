//! The shapes that bodies have, and where a moving ball meets one. All is in the shape's own frame.

use std::sync::Arc;

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::query::{Ray, ShapeCastOptions, cast_shapes};
use rapier3d::parry::shape::{Ball, SharedShape};
use serde::Serialize;

/// A ball that is nearer than this to a surface has met it.
const NEAR: f32 = 0.001;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Collider {
    Ball(f32),
    /// Half of its length, width and height.
    Box(Vec3),
    Mesh(Arc<Mesh>),
}

/// Triangles about the origin. They are a surface, with no inside.
#[derive(Debug)]
pub struct Mesh {
    corners: Vec<Vec3>,
    shape: SharedShape,
    half: Vec3,
}

impl Mesh {
    /// Each three corners are a triangle. `None` when there is none, or one is out of all reason.
    pub fn new(corners: Vec<Vec3>) -> Option<Self> {
        let is_sound = corners.iter().all(|corner| corner.is_finite() && corner.length() < 1000.0);
        let triangles = (0..corners.len() as u32 / 3).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
        let shape = is_sound.then(|| SharedShape::trimesh(corners.clone(), triangles).ok())??;
        Some(Self { half: corners.iter().fold(Vec3::splat(0.01), |half, it| half.max(it.abs())), corners, shape })
    }

    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }
}

/// Which way something is turned: its own X, Y and Z, which are forward, left and up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Frame([Vec3; 3]);

impl Frame {
    pub(crate) const LEVEL: Self = Self([Vec3::X, Vec3::Y, Vec3::Z]);

    /// Its up is as near to `up` as can be. `None` when `forward` has no length.
    pub fn new(forward: Vec3, up: Vec3) -> Option<Self> {
        let forward = forward.try_normalize()?;
        let across = [up.normalize_or_zero(), Vec3::Z, Vec3::NEG_X].map(|up| up.cross(forward));
        let left = across.into_iter().find(|left| left.length_squared() > 1e-6)?.normalize();
        Some(Self([forward, left, forward.cross(left)]))
    }

    pub fn axes(self) -> [Vec3; 3] {
        self.0
    }

    pub fn to_world(self, local: Vec3) -> Vec3 {
        self.0[0] * local.x + self.0[1] * local.y + self.0[2] * local.z
    }

    pub(crate) fn to_local(self, world: Vec3) -> Vec3 {
        Vec3::from(self.0.map(|axis| axis.dot(world)))
    }
}

/// Where a point is, as seen from a surface.
pub(crate) struct Gap {
    /// Negative inside.
    pub(crate) width: f32,
    /// Away from the surface.
    pub(crate) normal: Vec3,
}

impl Collider {
    /// Half the sides of the box round it.
    pub fn half(&self) -> Vec3 {
        match self {
            Self::Ball(radius) => Vec3::splat(*radius),
            Self::Box(half) => *half,
            Self::Mesh(mesh) => mesh.half,
        }
    }

    /// The radius of the ball round it.
    pub fn reach(&self) -> f32 {
        if let Self::Ball(radius) = self { *radius } else { self.half().length() }
    }

    /// How far it reaches in a direction of length 1, at most.
    pub(crate) fn reach_along(&self, direction: Vec3) -> f32 {
        if let Self::Ball(radius) = self { *radius } else { self.half().dot(direction.abs()) }
    }

    /// The balls that stand for it when it moves: their radius, and their centres.
    pub(crate) fn feet(&self) -> (f32, Vec<Vec3>) {
        let radius = self.half().min_element();
        let along = |inset: f32| match inset {
            ..0.01 => vec![0.0],
            _ if inset < radius => vec![-inset, inset],
            _ => vec![-inset, 0.0, inset],
        };
        let [xs, ys, zs] = (self.half() - radius).to_array().map(along);
        let rows = xs.iter().flat_map(|x| ys.iter().map(move |y| (*x, *y)));
        (radius, rows.flat_map(|(x, y)| zs.iter().map(move |z| Vec3::new(x, y, *z))).collect())
    }

    /// From inside, the way out is the shortest that does not lead against `up`, where the ground is.
    pub(crate) fn gap(&self, point: Vec3, up: Vec3) -> Gap {
        let from = |surface: Vec3| Gap { width: point.distance(surface), normal: (point - surface).normalize_or(up) };
        match self {
            Self::Ball(radius) => Gap { width: point.length() - radius, normal: point.normalize_or(up) },
            Self::Box(half) if point.abs().cmpgt(*half).any() => from(point.clamp(-*half, *half)),
            Self::Box(half) => {
                let faces = [Vec3::NEG_X, Vec3::X, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z].into_iter();
                let gaps = faces.map(|normal| Gap { width: point.dot(normal) - half.dot(normal.abs()), normal });
                let open = gaps.filter(|gap| gap.normal.dot(up) > -0.5 || gap.width > -NEAR);
                open.reduce(|best, gap| if gap.width > best.width { gap } else { best }).expect("one face is not below")
            }
            Self::Mesh(mesh) => from(mesh.shape.project_local_point(point, false).point),
        }
    }

    /// How far through its move a ball meets the surface, and the normal there. One whose centre starts inside meets nothing.
    pub(crate) fn sweep(&self, from: Vec3, motion: Vec3, radius: f32) -> Option<(f32, Vec3)> {
        if let Self::Mesh(mesh) = self {
            return mesh.sweep(from, motion, radius);
        }
        // The shape lies behind the plane that touches its nearest point, so the ball is safe as far as that plane.
        let mut time = 0.0;
        for _ in 0..24 {
            let Gap { width, normal } = self.gap(from + motion * time, Vec3::Z);
            let closing = -motion.dot(normal);
            if time == 0.0 && (width < -NEAR || closing <= 0.0) {
                return None;
            } else if width - radius <= NEAR {
                return Some((time, normal));
            }
            // Rounding must not carry a ray inside.
            time += (width - radius - NEAR / 2.0) / closing;
            if closing <= 0.0 || time > 1.0 {
                return None;
            }
        }
        Some((time, self.gap(from + motion * time, Vec3::Z).normal))
    }
}

impl Mesh {
    fn sweep(&self, from: Vec3, motion: Vec3, radius: f32) -> Option<(f32, Vec3)> {
        if radius == 0.0 {
            let hit = self.shape.cast_local_ray_and_get_normal(&Ray::new(from, motion), 1.0, false)?;
            return Some((hit.time_of_impact, hit.normal * -hit.normal.dot(motion).signum()));
        }
        let options = ShapeCastOptions { max_time_of_impact: 1.0, stop_at_penetration: false, ..Default::default() };
        let (start, ball) = (Pose::from_translation(from), Ball::new(radius));
        let hit = cast_shapes(&Pose::IDENTITY, Vec3::ZERO, &*self.shape, &start, motion, &ball, options).ok()??;
        let centre = from + motion * hit.time_of_impact;
        let away = centre - self.shape.project_local_point(centre, false).point;
        Some((hit.time_of_impact, away.normalize_or(-motion.normalize_or(Vec3::NEG_Z))))
    }
}

/// How far through a move from `from` to `to` a point first is within `radius` of the origin.
pub(crate) fn first_contact(from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
    let outside = from.length_squared() - radius * radius;
    if outside <= 0.0 {
        return Some(0.0);
    }
    let motion = to - from;
    let approach = -from.dot(motion);
    let discriminant = approach * approach - motion.length_squared() * outside;
    let time =
        (approach > 0.0 && discriminant >= 0.0).then(|| (approach - discriminant.sqrt()) / motion.length_squared());
    time.filter(|time| *time <= 1.0)
}
