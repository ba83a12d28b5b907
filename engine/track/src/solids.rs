//! What can be driven on or hit: the ground, the walls and the props, as triangles.

use glam::{Vec2, Vec3};

use crate::{Prop, PropShape, Road, heading};

const WALL_HEIGHT: f32 = 5.0;
/// Stretches nearer than this in height share one level, and no wall of one may stand on the other.
pub(crate) const HEADROOM: f32 = 3.0;
const TILE: f32 = 25.0;

/// An upright piece of wall between two points on the ground.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub from: Vec3,
    pub to: Vec3,
    pub height: f32,
    /// Horizontal, towards the side that is driven on.
    pub inward: Vec3,
    /// Along the road, for patterns.
    pub distance: f32,
}

/// A triangle mesh.
#[derive(Debug, Default)]
pub struct Solids {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Solids {
    fn quad(&mut self, corners: [Vec3; 4]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        for [a, b, c] in [[0, 1, 2], [0, 2, 3]] {
            if (corners[b] - corners[a]).cross(corners[c] - corners[a]).length() > 1e-4 {
                self.triangles.push([a, b, c].map(|corner| first + corner as u32));
            }
        }
    }

    pub(crate) fn add_road(&mut self, road: &Road) {
        // A strip whose bank changes is twisted; narrow lanes keep its triangles close to the true surface.
        const LANES: usize = 4;
        for (index, a) in road.sections().iter().enumerate().filter(|(_, section)| !section.gap) {
            let b = road.section(index as isize + 1);
            for lane in 0..LANES {
                let [left, right] = [lane, lane + 1].map(|line| line as f32 / LANES as f32);
                self.quad([(a, left), (a, right), (b, right), (b, left)].map(|(section, across)| {
                    section.point(section.edge(-1.0) * (1.0 - across) + section.edge(1.0) * across)
                }));
            }
        }
    }

    /// In tiles, because sweeps against huge triangles lose precision.
    pub(crate) fn add_floor(&mut self, size: Vec2) {
        let tiles = (size / TILE).ceil();
        for (x, y) in (0..tiles.y as u32).flat_map(|y| (0..tiles.x as u32).map(move |x| (x, y))) {
            let corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)];
            self.quad(corners.map(|(x, y)| ((Vec2::new(x as f32, y as f32) / tiles - 0.5) * size).extend(0.0)));
        }
    }

    pub(crate) fn add_wall(&mut self, wall: &Wall) {
        let (down, up) = (Vec3::Z * -0.5, Vec3::Z * wall.height);
        self.quad([wall.from + down, wall.to + down, wall.to + up, wall.from + up]);
    }

    /// A box, or for a ramp a wedge that rises along its yaw.
    pub fn add_prop(&mut self, prop: &Prop) {
        let (size, forward) = (prop.size(), heading(prop.yaw()));
        let corner = |x: f32, y: f32, top: f32| {
            let height = if prop.shape() == PropShape::Ramp && x < 0.0 { 0.0 } else { size.z * top };
            prop.at.vec()
                + forward * (x * size.x / 2.0)
                + forward.cross(Vec3::NEG_Z) * (y * size.y / 2.0)
                + Vec3::Z * height
        };
        let ring = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        self.quad(ring.map(|(x, y)| corner(x, y, 1.0)));
        for side in 0..4 {
            let ((x0, y0), (x1, y1)) = (ring[side], ring[(side + 1) % 4]);
            self.quad([corner(x0, y0, 0.0), corner(x1, y1, 0.0), corner(x1, y1, 1.0), corner(x0, y0, 1.0)]);
        }
    }
}

/// The walls along both edges, less any piece that would stand on another stretch or poke through a bridge.
pub(crate) fn road_walls(road: &Road) -> Vec<Wall> {
    let mut walls = Vec::new();
    for (index, a) in road.sections().iter().enumerate().filter(|(_, section)| section.walls) {
        let b = road.section(index as isize + 1);
        for side in [-1.0, 1.0] {
            let (from, to) = (a.point(a.edge(side)), b.point(b.edge(side)));
            let above = road.surfaces_over(from.midpoint(to), -0.6).filter(|rise| *rise > -HEADROOM);
            let clearance = above.fold(f32::MAX, f32::min);
            if clearance >= HEADROOM {
                let inward = (a.right * -side).with_z(0.0).normalize_or_zero();
                let distance = index as f32 * road.spacing();
                walls.push(Wall { from, to, height: WALL_HEIGHT.min(clearance - 0.5), inward, distance });
            }
        }
    }
    walls
}

pub(crate) fn arena_walls(size: Vec2) -> Vec<Wall> {
    let corners =
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| (size * Vec2::new(x, y)).extend(0.0));
    let mut walls = Vec::new();
    for side in 0..4 {
        let (start, end) = (corners[side], corners[(side + 1) % 4]);
        let pieces = (start.distance(end) / 8.0).ceil();
        walls.extend((0..pieces as u32).map(|piece| Wall {
            from: start.lerp(end, piece as f32 / pieces),
            to: start.lerp(end, (piece + 1) as f32 / pieces),
            height: WALL_HEIGHT,
            inward: Vec3::Z.cross(end - start).normalize(),
            distance: start.distance(end) * piece as f32 / pieces,
        }));
    }
    walls
}
