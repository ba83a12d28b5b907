//! What can be driven on or hit: the ground, the walls and the props, as triangles.

use glam::{Vec2, Vec3};

use crate::{Prop, PropShape, Road, Section, heading};

const WALL_HEIGHT: f32 = 5.0;
/// Stretches nearer than this in height share one level, and no wall of one may stand on the other.
pub(crate) const HEADROOM: f32 = 3.0;
const TILE: f32 = 25.0;
/// Of a tunnel's roof above the road.
pub const TUNNEL_HEIGHT: f32 = 7.0;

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

/// A piece of a road's wall, with what it stands on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fence {
    /// Its `distance` is along its own way. On a magnetic stretch, its `inward` lies in the surface.
    pub wall: Wall,
    pub way: usize,
    /// The way that it rises at each end: straight up, or from the surface on a magnetic stretch and in a tunnel.
    pub ups: [Vec3; 2],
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
        for road in road.ways() {
            for index in road.pieces() {
                let (a, b) = (road.section(index as isize), road.section(index as isize + 1));
                let stretch = road.stretch(index as isize);
                // A strip whose bank changes is twisted; narrow lanes keep its triangles close to the true surface.
                let lanes = if stretch.is_magnetic { 10 } else { 4 };
                for lane in (0..lanes).filter(|_| !a.gap) {
                    let [left, right] = [lane, lane + 1].map(|line| line as f32 / lanes as f32);
                    self.quad([(a, left), (a, right), (b, right), (b, left)].map(|(section, across)| {
                        section.point(section.edge(-1.0) * (1.0 - across) + section.edge(1.0) * across)
                    }));
                }
                if stretch.is_tunnel {
                    let corner = |(section, side): (&Section, f32)| {
                        section.point(section.edge(side)) + section.up * TUNNEL_HEIGHT
                    };
                    self.quad([(a, -1.0), (a, 1.0), (b, 1.0), (b, -1.0)].map(corner));
                }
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

    pub(crate) fn add_wall(&mut self, wall: &Wall, [near, far]: [Vec3; 2]) {
        let (from, to, height) = (wall.from, wall.to, wall.height);
        self.quad([from + near * -0.5, to + far * -0.5, to + far * height, from + near * height]);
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

impl Road {
    /// The walls along both edges of every way, less any piece that would stand on another stretch or poke through a bridge,
    /// and those across a stage's two ends.
    pub fn fences(&self) -> Vec<Fence> {
        let mut fences = Vec::with_capacity(2 * self.sections().len());
        for (way, road) in self.ways().enumerate() {
            for index in road.pieces().filter(|index| road.sections()[*index].walls) {
                fences.extend([-1.0, 1.0].into_iter().filter_map(|side| self.fence(way, index, side)));
            }
        }
        if !self.is_closed() {
            for (distance, inward) in [(self.extent().0, 1.0), (self.extent().1, -1.0)] {
                let end = self.at(distance);
                let (from, to) = (end.point(end.edge(-1.0)), end.point(end.edge(1.0)));
                let wall = Wall { from, to, height: WALL_HEIGHT, inward: end.forward * inward, distance };
                fences.push(Fence { wall, way: 0, ups: [Vec3::Z; 2] });
            }
        }
        fences
    }

    /// The one on the left (-1) or right (+1) of a piece that has walls, unless it is left out.
    pub fn fence(&self, way: usize, index: usize, side: f32) -> Option<Fence> {
        let road = self.way(way);
        let (a, b, stretch) =
            (road.section(index as isize), road.section(index as isize + 1), road.stretch(index as isize));
        let (from, to, distance) = (a.point(a.edge(side)), b.point(b.edge(side)), road.distance_of(index));
        let middle = from.midpoint(to);
        let clearance = if road.is_upended(index) {
            f32::MAX
        } else {
            self.surfaces_over(middle, -0.6).filter(|rise| *rise > -HEADROOM).fold(f32::MAX, f32::min)
        };
        // A branch as wide as the road starts with its edges on the road's, whose walls then serve both.
        let is_doubled = |byway: &crate::Byway| {
            !(byway.parts..byway.joins).contains(&distance) && {
                let on_road = self.project_from(middle, byway.distance(distance));
                on_road.offset.abs() < self.at(on_road.distance).width / 2.0 + 0.02
            }
        };
        if clearance < HEADROOM || self.byway(way).is_some_and(is_doubled) {
            return None;
        }
        let leans = stretch.is_magnetic || stretch.is_tunnel;
        let inward = if leans { a.right * -side } else { (a.right * -side).with_z(0.0).normalize_or_zero() };
        let height = if stretch.is_tunnel { TUNNEL_HEIGHT } else { WALL_HEIGHT }.min(clearance - 0.5);
        let ups = if leans { [a.up, b.up] } else { [Vec3::Z; 2] };
        Some(Fence { wall: Wall { from, to, height, inward, distance }, way, ups })
    }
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
