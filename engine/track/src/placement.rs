//! Chooses places for pickups: rows of boxes for an import, and scattered spots for kinds that a track leaves out.

use glam::{Vec2, Vec3};

use crate::file::{Placed, Point};
use crate::{Course, PICKUP_HEIGHT, Prop, Road, Section, heading};

const ROW_INTERVAL: f32 = 320.0;
const GRID_CLEARANCE: f32 = 12.0;

/// Rows of standard boxes across the road, each on the straightest part of its stretch.
pub(crate) fn box_rows(road: &Road) -> Vec<Placed> {
    let rows = (road.length() / ROW_INTERVAL).round().max(1.0);
    let stretch = road.length() / rows;
    let bend = |distance: f32| (-4..=4).map(|i| road.at(distance + i as f32 * 5.0).curvature.abs()).sum::<f32>();
    let mut boxes = Vec::new();
    for row in 0..rows as u32 {
        let candidates = (6..=13).map(|step| (row as f32 + step as f32 / 20.0) * stretch);
        let distance = candidates.min_by(|a, b| bend(*a).total_cmp(&bend(*b))).unwrap_or(0.0);
        let row = road.at(distance).row(PICKUP_HEIGHT);
        boxes.extend(row.map(|at| Placed { at: Point::rounded(at), ..Placed::default() }));
    }
    boxes
}

impl Section {
    /// Places `height` above the surface, evenly spread across it.
    pub fn row(self, height: f32) -> impl Iterator<Item = Vec3> {
        let (left, right) = (self.edge(-1.0), self.edge(1.0));
        let count = ((right - left) / 4.0).clamp(1.0, 5.0).floor();
        let offset =
            move |column: u32| left.midpoint(right) + ((column as f32 + 0.5) / count - 0.5) * (right - left) * 0.85;
        (0..count as u32).map(move |column| self.point(offset(column)) + self.up * height)
    }
}

impl Road {
    /// The point nearest to `position` that is `height` above the surface and `margin` inside the edges.
    pub fn settle(&self, position: Vec3, margin: f32, height: f32) -> Vec3 {
        let at = self.find(position);
        let section = self.section_at(at);
        let offset = at.offset.clamp((section.edge(-1.0) + margin).min(0.0), (section.edge(1.0) - margin).max(0.0));
        section.point(offset) + section.up * height
    }
}

impl Course {
    /// A spot for a pickup of `radius`, clear of the grid, the props and everything in `taken` (centre and radius).
    /// Of several candidates the loneliest wins, which spreads pickups out. `random` gives numbers from 0 to 1.
    pub fn free_spot(
        &self,
        radius: f32,
        height: f32,
        taken: &[(Vec3, f32)],
        random: &mut impl FnMut() -> f32,
    ) -> Option<Vec3> {
        let grid: Vec<Vec3> = (0..8).map(|slot| self.start(slot, 8).0.position).collect();
        let room = |spot: &Vec3| taken.iter().map(|(at, r)| at.distance(*spot) - r - radius).fold(f32::MAX, f32::min);
        let candidates = (0..200).filter_map(|_| self.ground_spot(radius, height, random(), random() * 2.0 - 1.0));
        candidates
            .filter(|spot| grid.iter().all(|start| start.distance(*spot) > GRID_CLEARANCE))
            .filter(|spot| !self.touches_prop(*spot, radius + 1.0) && room(spot) > 1.0)
            .take(6)
            .max_by(|a, b| room(a).total_cmp(&room(b)))
    }

    fn ground_spot(&self, radius: f32, height: f32, along: f32, across: f32) -> Option<Vec3> {
        let Some(road) = &self.road else {
            let reach = (self.arena / 2.0 - radius - 3.0).max(Vec2::ZERO);
            return Some((Vec2::new(along * 2.0 - 1.0, across) * reach).extend(height));
        };
        let section = road.at(along * road.length());
        let reach = (section.edge(1.0).min(-section.edge(-1.0)) - radius - 0.5).max(0.0);
        (!section.gap).then(|| section.point(across * reach) + section.up * height)
    }

    /// Whether a ball at `position` overlaps the box of any prop.
    pub fn touches_prop(&self, position: Vec3, radius: f32) -> bool {
        self.file.props.iter().any(|prop| prop.touches(position, radius))
    }
}

impl Prop {
    /// Whether a ball at `position` overlaps its box.
    pub fn touches(&self, position: Vec3, radius: f32) -> bool {
        let (half, relative) = (self.size() / 2.0, position - self.at.vec());
        if relative.length() > half.length() + half.z + radius {
            return false;
        }
        let forward = heading(self.yaw());
        let local = Vec3::new(relative.dot(forward), forward.cross(relative).z, relative.z - half.z);
        (local.abs() - half).max(Vec3::ZERO).length() <= radius
    }
}
