//! Places on a road that has branches. Way 0 is the road itself, and way 1 its first branch.

use glam::Vec3;

use super::{Projection, Road, Section, Stretch};

/// A bike changes ways only where their distances agree to within this many metres.
const SAME_PLACE: f32 = 12.0;
/// How far above a magnetic stretch its pull reaches.
const FIELD: f32 = 8.0;

/// A branch, built.
#[derive(Debug)]
#[non_exhaustive]
pub struct Byway {
    /// Its stations are the point that it leaves, its own points, and the point that it joins. Before distance 0 and from its
    /// length on, it borrows sections of the main road.
    pub road: Road,
    /// The main road's distances at its two ends.
    pub from: f32,
    pub to: f32,
    /// Its own distances between which it is clear of the main road.
    pub parts: f32,
    pub joins: f32,
    /// Whether it gets clear at all.
    pub(crate) is_apart: bool,
    /// The main road's distance for each of its own sections.
    pub(super) mapped: Vec<f32>,
}

/// A position on any of the ways.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Spot {
    pub way: usize,
    /// Along that way.
    pub along: f32,
    /// Right of its centre line.
    pub offset: f32,
    /// Above its surface.
    pub height: f32,
    /// What it counts as on the main road.
    pub distance: f32,
}

impl Byway {
    /// The main road's distance for one of its own.
    pub fn distance(&self, along: f32) -> f32 {
        let within = along.clamp(0.0, self.road.length);
        let place = within / self.road.spacing;
        let index = (place as usize).min(self.mapped.len() - 2);
        self.mapped[index] + (self.mapped[index + 1] - self.mapped[index]) * (place - index as f32) + (along - within)
    }

    /// Its own distance for one of the main road's.
    pub fn along(&self, main: &Road, distance: f32) -> f32 {
        let middle = self.from.midpoint(self.to);
        let distance = middle + main.ahead(middle, distance);
        let within = distance.clamp(self.from, self.to);
        let index = self.mapped.partition_point(|it| *it <= within).clamp(1, self.mapped.len() - 1) - 1;
        let share = (within - self.mapped[index]) / (self.mapped[index + 1] - self.mapped[index]).max(1e-3);
        (index as f32 + share.min(1.0)) * self.road.spacing + (distance - within)
    }
}

impl Road {
    pub fn byways(&self) -> &[Byway] {
        &self.byways
    }

    /// The road itself, and then each branch.
    pub fn ways(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::once(self).chain(self.byways.iter().map(|byway| &byway.road))
    }

    /// `None` for the road itself.
    pub fn byway(&self, way: usize) -> Option<&Byway> {
        self.byways.get(way.checked_sub(1)?)
    }

    pub fn way(&self, way: usize) -> &Self {
        self.byway(way).map_or(self, |byway| &byway.road)
    }

    pub fn section_at(&self, spot: Spot) -> Section {
        self.way(spot.way).at(spot.along)
    }

    pub fn stretch_of(&self, spot: Spot) -> Stretch {
        self.way(spot.way).stretch_at(spot.along)
    }

    /// The place on the surface of a way at one of its own distances.
    pub fn spot(&self, way: usize, along: f32, offset: f32) -> Spot {
        let projection = Projection { distance: along, offset, height: 0.0 };
        self.spot_of(way, projection, self.way(way).at(along).point(offset))
    }

    fn spot_of(&self, way: usize, Projection { distance: along, offset, height }: Projection, position: Vec3) -> Spot {
        let Some(byway) = self.byway(way) else { return Spot { way: 0, along, offset, height, distance: along } };
        // Where the two overlap, a bike must count as far on one as on the other, whichever side of the branch it is on.
        let (distance, overlap) = (byway.distance(along), 1.0 - (along - byway.parts).min(byway.joins - along) / 30.0);
        let aside = || (position - byway.road.at(along).position).dot(self.at(distance).forward);
        let distance = self.wrap(if overlap > 0.0 { distance + aside() * overlap.min(1.0) } else { distance });
        Spot { way, along, offset, height, distance }
    }

    /// Whether a spot is over the surface of its own way, and no further than `margin` beside it.
    pub fn holds(&self, spot: Spot, margin: f32) -> bool {
        let road = self.way(spot.way);
        !road.stretch_at(spot.along).is_borrowed && spot.offset.abs() < road.at(spot.along).width / 2.0 + margin
    }

    /// The nearest place on any way. Where a branch overlaps the road, that is on the road.
    pub fn find(&self, position: Vec3) -> Spot {
        let main = self.spot_of(0, self.project(position), position);
        if self.byways.is_empty() {
            return main;
        }
        let away = |spot: &Spot| {
            let section = self.section_at(*spot);
            let nearest = section.point(spot.offset.clamp(-section.width / 2.0, section.width / 2.0));
            nearest.distance(position) + if spot.way > 0 { 0.3 } else { 0.0 }
        };
        let reach = away(&main).min(200.0);
        let branches = self.byways.iter().zip(1..).filter_map(|(Byway { road, .. }, way)| {
            let nearest = road.nearest_within(position, reach + road.widest / 2.0 + road.spacing)?;
            Some(self.spot_of(way, road.project_from(position, road.distance_of(nearest)), position))
        });
        branches.fold(main, |best, spot| if away(&spot) < away(&best) { spot } else { best })
    }

    /// Where something is that was on `way` at `along` a moment ago. It keeps to that way until it has left it for another at
    /// about the same distance, so that neither a fork nor a crossing causes a jump.
    pub fn follow(&self, position: Vec3, way: usize, along: f32) -> Spot {
        let here = self.spot_of(way, self.way(way).project_from(position, along), position);
        let is_on = |spot: &Spot| self.holds(*spot, 0.0) && (-1.0..6.0).contains(&spot.height);
        if self.byways.is_empty() || is_on(&here) {
            return here;
        }
        let on = |way: usize| {
            let along = self.byway(way).map_or(here.distance, |byway| byway.along(self, here.distance));
            self.spot_of(way, self.way(way).project_from(position, along), position)
        };
        let others = (0..=self.byways.len()).filter(|other| *other != here.way).map(on);
        let next = others.filter(is_on).find(|spot| self.ahead(here.distance, spot.distance).abs() < SAME_PLACE);
        next.unwrap_or_else(|| if self.stretch_of(here).is_borrowed { on(0) } else { here })
    }

    /// The magnetic section that holds things at a position, if one does.
    pub fn magnet_at(&self, position: Vec3) -> Option<Section> {
        if !self.has_magnets {
            return None;
        }
        let near = self.ways().filter_map(|road| {
            let nearest = road.nearest_within(position, road.widest / 2.0 + FIELD)?;
            Some((road, road.project_from(position, road.distance_of(nearest))))
        });
        let over = near.filter(|(road, at)| {
            (-1.0..FIELD).contains(&at.height) && at.offset.abs() < road.at(at.distance).width / 2.0 + 2.0
        });
        let (road, at) = over.min_by(|a, b| a.1.height.total_cmp(&b.1.height))?;
        road.stretch_at(at.distance).is_magnetic.then(|| road.at(at.distance))
    }
}
