//! Where the ways of a road meet each other, and the room that riders need on them.

use glam::Vec3;
use pitlane_track::{Projection, Road, Section};

use super::bores::CROWN;
use super::squares::Squares;

/// Above the surface.
const HEADROOM: f32 = 6.0;
/// Ways that differ less than this in height are one surface where they overlap.
const FLUSH: f32 = 0.5;

/// Every piece of every way, by its way and its index.
pub(super) struct Clearance<'a> {
    road: &'a Road,
    pieces: Squares<(usize, usize)>,
    widest: f32,
}

/// Another way, about a place where it shares its surface with a piece of road.
#[derive(Clone, Copy)]
pub(super) struct Neighbour<'a> {
    pub(super) way: usize,
    pub(super) road: &'a Road,
    along: f32,
}

impl Neighbour<'_> {
    /// Where a point lies on it, and its cross-section there.
    pub(super) fn place(&self, point: Vec3) -> (Projection, Section) {
        let at = self.road.project_from(point, self.along);
        (at, self.road.at(at.distance))
    }

    /// How far beside its surface a point lies; negative over it.
    pub(super) fn beside(&self, point: Vec3) -> f32 {
        let (at, section) = self.place(point);
        at.offset.abs() - section.edge(at.offset.signum()).abs()
    }

    /// How far its surface goes on from a point, in a direction across it.
    pub(super) fn beyond(&self, point: Vec3, outwards: Vec3) -> f32 {
        let (at, section) = self.place(point);
        let side = outwards.dot(section.right).signum();
        if at.offset.abs() < section.width / 2.0 { (section.edge(side) - at.offset) * side } else { 0.0 }
    }
}

impl<'a> Clearance<'a> {
    pub(super) fn new(road: &'a Road) -> Self {
        let (mut pieces, mut widest) = (Squares::default(), 0.0_f32);
        for (way, own) in road.ways().enumerate() {
            for index in own.pieces() {
                pieces.add(own.sections()[index].position, (way, index));
                widest = widest.max(own.sections()[index].width);
            }
        }
        Self { road, pieces, widest }
    }

    /// The way, index and section of those whose surface may be within `reach` on the map.
    fn near(&self, point: Vec3, reach: f32) -> impl Iterator<Item = (usize, usize, &'a Section)> {
        let found = self.pieces.near(point, reach + self.widest / 2.0);
        found.map(|(way, index)| (*way, *index, &self.road.way(*way).sections()[*index]))
    }

    /// The other ways that overlap a piece, or are about to.
    pub(super) fn neighbours(&self, way: usize, index: usize) -> Vec<Neighbour<'a>> {
        if self.road.byways().is_empty() {
            return Vec::new();
        }
        let own = &self.road.way(way).sections()[index];
        let measured = self.near(own.position, own.width / 2.0 + 8.0).filter(|(other, ..)| *other != way);
        let mut all: Vec<_> =
            measured.map(|(way, index, it)| (way, it.position.distance(own.position), index)).collect();
        all.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        all.dedup_by_key(|(way, ..)| *way);
        let nearest = all.into_iter().map(|(way, _, index)| {
            let road = self.road.way(way);
            Neighbour { way, road, along: road.distance_of(index) }
        });
        let is_flush = |other: &Neighbour| {
            [own.edge(-1.0), 0.0, own.edge(1.0)].into_iter().any(|offset| {
                let (at, section) = other.place(own.point(offset));
                let is_there = !section.gap && !other.road.stretch_at(at.distance).is_borrowed;
                is_there && at.offset.abs() < section.width / 2.0 + 6.0 && at.height.abs() < FLUSH
            })
        };
        nearest.filter(is_flush).collect()
    }

    /// Whether a point is within `margin` of a deck or the room over it. The road round `own`, a way and an index, does not count.
    pub(super) fn is_in_the_way(&self, point: Vec3, margin: f32, own: Option<(usize, usize)>) -> bool {
        self.near(point, HEADROOM + margin).any(|(way, index, section)| {
            let relative = point - section.position;
            relative.dot(section.forward).abs() < 1.5 + margin
                && relative.dot(section.right).abs() < section.width / 2.0 + margin
                && (-1.0 - margin..HEADROOM + margin).contains(&relative.dot(section.up))
                && own.is_none_or(|own| own.0 != way || own.1.abs_diff(index) > 6)
        })
    }

    /// The same for any point of a line.
    pub(super) fn is_crossed(&self, [from, to]: [Vec3; 2], margin: f32, own: Option<(usize, usize)>) -> bool {
        let steps = (from.distance(to) / 3.0).ceil().clamp(1.0, 200.0);
        (0..=steps as u32).any(|step| self.is_in_the_way(from.lerp(to, step as f32 / steps), margin, own))
    }

    /// Whether something that stands within `reach` of a point, and goes no lower, would be in a tunnel's shell.
    pub(super) fn has_tunnel_near(&self, point: Vec3, reach: f32) -> bool {
        self.near(point, reach + 3.0).any(|(way, index, section)| {
            self.road.way(way).stretch(index as isize).is_tunnel
                && point.z < section.position.z + CROWN
                && (point - section.position).truncate().length() < reach + section.width / 2.0 + 3.0
        })
    }

    /// Whether a magnetic stretch, with its hoops, passes within `reach` on the map.
    pub(super) fn has_magnet_near(&self, point: Vec3, reach: f32) -> bool {
        self.road.has_magnets()
            && self.near(point, reach + HEADROOM).any(|(way, index, section)| {
                self.road.way(way).stretch(index as isize).is_magnetic
                    && (point - section.position).truncate().length() < reach + section.width / 2.0 + HEADROOM
            })
    }
}
