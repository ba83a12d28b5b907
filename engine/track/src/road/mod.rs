//! The road: a spline, resampled into evenly spaced cross-sections.

mod building;
mod framing;
mod grid;
mod sampling;
mod ways;

use glam::Vec3;

use self::grid::{CELL, Grid};
pub(crate) use self::sampling::spline;
pub use self::ways::{Byway, Spot};

pub(crate) const MIN_LENGTH: f64 = 80.0;
pub(crate) const MAX_LENGTH: f64 = 100_000.0;

/// A cross-section of the road.
#[derive(Clone, Copy, Debug, Default)]
pub struct Section {
    pub position: Vec3,
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub width: f32,
    /// One over the radius; positive turns left.
    pub curvature: f32,
    pub walls: bool,
    pub gap: bool,
}

impl Section {
    /// The point on the surface that lies `offset` metres right of the centre.
    pub fn point(&self, offset: f32) -> Vec3 {
        self.position + self.right * offset
    }

    /// The offset of the left (-1) or right (+1) edge. The inner edge of a very tight corner stops short of the
    /// corner's centre, so that the surface does not fold over.
    pub fn edge(&self, side: f32) -> f32 {
        let inside = -side * self.curvature;
        side * if inside > 0.0 { (self.width / 2.0).min(0.9 / inside) } else { self.width / 2.0 }
    }
}

/// A position in the road's own coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// Along the centre line from the start, from 0 up to the length.
    pub distance: f32,
    /// Right of the centre line.
    pub offset: f32,
    /// Above the surface.
    pub height: f32,
}

/// What the road is like from one section to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stretch {
    pub is_magnetic: bool,
    pub is_tunnel: bool,
    /// Its index in the main road's `surfaces`.
    pub surface: Option<usize>,
    /// For a piece of the main road that leads to or from a branch. The branch has no surface or wall of its own there.
    pub is_borrowed: bool,
}

/// A loop, round which distances wrap, or an open road: a stage or a branch. That goes on for a little before distance 0 and
/// beyond its length, and distances stop at those ends.
#[derive(Debug)]
pub struct Road {
    sections: Vec<Section>,
    stretches: Vec<Stretch>,
    length: f32,
    spacing: f32,
    /// For an open road, the number of sections before distance 0.
    lead: Option<usize>,
    widest: f32,
    /// The distance of each of the file's points.
    stations: Vec<f32>,
    grid: Grid,
    has_magnets: bool,
    surfaces: Vec<String>,
    byways: Vec<Byway>,
}

impl Road {
    /// Of a lap, or from the first point to the last.
    pub fn length(&self) -> f32 {
        self.length
    }

    pub fn is_closed(&self) -> bool {
        self.lead.is_none()
    }

    /// Whether any of its ways has a magnetic stretch.
    pub fn has_magnets(&self) -> bool {
        self.has_magnets
    }

    /// The full ids of the surfaces on all of its ways.
    pub fn surfaces(&self) -> &[String] {
        &self.surfaces
    }

    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// The indices of the sections from which its own road, or a gap in it, runs to the next.
    pub fn pieces(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.sections.len() - usize::from(!self.is_closed())).filter(|index| !self.stretches[*index].is_borrowed)
    }

    /// How far along the road each of the file's points lies.
    pub fn stations(&self) -> &[f32] {
        &self.stations
    }

    /// The index of the file's point at or before `distance`.
    pub fn point_before(&self, distance: f32) -> usize {
        self.stations.partition_point(|station| *station <= distance).max(1) - 1
    }

    /// The distance from one section to the next.
    pub fn spacing(&self) -> f32 {
        self.spacing
    }

    /// An index, counted round a loop or stopped at the ends.
    #[inline]
    pub fn index(&self, index: isize) -> usize {
        match self.sections.len() as isize {
            count if (0..count).contains(&index) => index as usize,
            count if self.is_closed() => index.rem_euclid(count) as usize,
            count => index.clamp(0, count - 1) as usize,
        }
    }

    pub fn section(&self, index: isize) -> &Section {
        &self.sections[self.index(index)]
    }

    pub fn stretch(&self, index: isize) -> Stretch {
        self.stretches[self.index(index)]
    }

    pub fn stretch_at(&self, distance: f32) -> Stretch {
        self.stretches[self.locate(distance).0]
    }

    /// The distance of the section of that index.
    pub fn distance_of(&self, index: usize) -> f32 {
        (index as f32 - self.lead.unwrap_or(0) as f32) * self.spacing
    }

    /// The least and the greatest distance.
    pub fn extent(&self) -> (f32, f32) {
        if self.is_closed() {
            (0.0, self.length)
        } else {
            (self.distance_of(0), self.distance_of(self.sections.len() - 1))
        }
    }

    /// A distance, counted round a loop or stopped at the ends.
    #[inline]
    pub fn wrap(&self, distance: f32) -> f32 {
        match self.is_closed() {
            // The remainder is a slow call, and within a lap either way these give the same bits.
            true if (0.0..self.length).contains(&distance) => distance,
            true if distance < 0.0 && distance > -self.length => distance + self.length,
            true if (self.length..2.0 * self.length).contains(&distance) => distance - self.length,
            true => distance.rem_euclid(self.length),
            false => distance.clamp(self.extent().0, self.extent().1),
        }
    }

    /// The index of the section at or before `distance`, and how far towards the next one it lies.
    #[inline]
    pub fn locate(&self, distance: f32) -> (usize, f32) {
        let place = self.wrap(distance) / self.spacing + self.lead.unwrap_or(0) as f32;
        (self.index(place as isize), place - place as i32 as f32)
    }

    /// The cross-section at any distance.
    #[inline]
    pub fn at(&self, distance: f32) -> Section {
        let (index, t) = self.locate(distance);
        let (a, b) = (&self.sections[index], self.section(index as isize + 1));
        Section {
            position: a.position.lerp(b.position, t),
            forward: a.forward.lerp(b.forward, t).normalize_or(a.forward),
            right: a.right.lerp(b.right, t).normalize_or(a.right),
            up: a.up.lerp(b.up, t).normalize_or(a.up),
            width: a.width + (b.width - a.width) * t,
            curvature: a.curvature + (b.curvature - a.curvature) * t,
            ..*a
        }
    }

    /// The normal of the surface, which leans off a section's `up` beside the centre of a road that twists.
    pub fn normal(&self, distance: f32, offset: f32) -> Vec3 {
        let [before, here, after] = [-self.spacing, 0.0, self.spacing].map(|step| self.at(distance + step));
        here.right.cross(after.point(offset) - before.point(offset)).normalize_or(here.up)
    }

    /// How far ahead of `from` the distance `to` lies, on a loop by the shorter way round; negative when behind.
    #[inline]
    pub fn ahead(&self, from: f32, to: f32) -> f32 {
        if self.is_closed() { self.wrap(to - from + self.length / 2.0) - self.length / 2.0 } else { to - from }
    }

    /// Projects onto the nearest stretch of this way. `find` looks at the branches too.
    pub fn project(&self, position: Vec3) -> Projection {
        let nearest = self.nearest_within(position, CELL).or_else(|| self.nearest_of(position, 0..self.sections.len()));
        self.project_from(position, self.distance_of(nearest.unwrap_or(0)))
    }

    fn nearest_within(&self, position: Vec3, reach: f32) -> Option<usize> {
        let nearest = self.nearest_of(position, self.grid.near(position, reach));
        nearest.filter(|index| self.sections[*index].position.distance_squared(position) <= reach * reach)
    }

    fn nearest_of(&self, position: Vec3, indices: impl Iterator<Item = usize>) -> Option<usize> {
        let measured = indices.map(|index| (index, self.sections[index].position.distance_squared(position)));
        measured.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// Projects onto the stretch around `distance`, so that a crossing or a neighbouring stretch causes no jump.
    pub fn project_from(&self, position: Vec3, distance: f32) -> Projection {
        let start = self.locate(distance).0 as isize;
        let measured =
            (start - 6..=start + 7).map(|index| (index, self.section(index).position.distance_squared(position)));
        let nearest = measured.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(start, |(index, _)| index);
        let section = self.section(nearest);
        let along = (position - section.position).dot(section.forward).clamp(-self.spacing, self.spacing);
        let reached =
            if self.is_closed() { nearest as f32 * self.spacing } else { self.distance_of(self.index(nearest)) };
        let distance = self.wrap(reached + along);
        let section = self.at(distance);
        let relative = position - section.position;
        Projection { distance, offset: relative.dot(section.right), height: relative.dot(section.up) }
    }

    /// For each piece of any way within `margin` of straight above or below `position`, how far above it that lies. Magnetic
    /// pieces that stand on edge or hang upside down are left out.
    pub fn surfaces_over(&self, position: Vec3, margin: f32) -> impl Iterator<Item = f32> + '_ {
        self.ways().flat_map(move |road| {
            let reach = road.spacing * 0.75 + margin.max(0.0);
            road.grid.near(position, road.widest / 2.0 + reach).filter_map(move |index| {
                let section = &road.sections[index];
                let relative = (position - section.position).truncate();
                let across = section.right.truncate();
                if relative.perp_dot(across).abs() > reach || road.is_upended(index) {
                    return None;
                }
                let offset = relative.dot(across) / across.length_squared();
                (offset > section.edge(-1.0) - margin && offset < section.edge(1.0) + margin)
                    .then(|| section.point(offset).z - position.z)
            })
        })
    }

    /// Whether only its magnets could hold a bike on a section.
    pub fn is_upended(&self, index: usize) -> bool {
        self.stretches[index].is_magnetic && self.sections[index].up.z < 0.7
    }

    /// The indices of this way's sections that may lie within `reach` on the map.
    pub(crate) fn near(&self, position: Vec3, reach: f32) -> impl Iterator<Item = usize> + '_ {
        self.grid.near(position, reach + self.widest / 2.0)
    }
}
