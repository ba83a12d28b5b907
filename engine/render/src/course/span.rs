//! A piece of one way, from a section to the next, with what its meshes need to know of the rest.

use glam::Vec3;
use pitlane_track::{Road, Section, Stretch};

use super::bores::shelter;
use super::carve::trim;
use super::clearance::Neighbour;
use crate::mesh::Mesh;

pub(super) struct Span<'a> {
    pub(super) way: usize,
    /// That way.
    pub(super) road: &'a Road,
    pub(super) index: usize,
    /// How many pieces long it is. Only a sketch has any of more than one.
    pub(super) pieces: usize,
    pub(super) ends: [&'a Section; 2],
    pub(super) stretch: Stretch,
    pub(super) neighbours: Vec<Neighbour<'a>>,
}

impl<'a> Span<'a> {
    /// Those of every way, as yet without neighbours.
    pub(super) fn all(main: &'a Road) -> impl Iterator<Item = Self> {
        main.ways().enumerate().flat_map(|(way, road)| {
            road.pieces().map(move |index| {
                let (ends, stretch) =
                    ([0, 1].map(|step| road.section((index + step) as isize)), road.stretch(index as isize));
                Self { way, road, index, pieces: 1, ends, stretch, neighbours: Vec::new() }
            })
        })
    }

    /// The index of the section at its near end, 0, or its far one.
    pub(super) fn index_of(&self, end: usize) -> usize {
        self.index + end * self.pieces
    }

    /// What the road is like this many pieces on, or back.
    pub(super) fn stretch_after(&self, steps: isize) -> Stretch {
        self.road.stretch(self.index as isize + steps + if steps > 0 { self.pieces as isize - 1 } else { 0 })
    }

    /// At one of its ends.
    pub(super) fn shelter(&self, end: usize) -> f32 {
        if self.stretch.is_tunnel { shelter(self.road, self.index_of(end) as isize) } else { 0.0 }
    }

    /// The ways that have the surface where they overlap it.
    pub(super) fn elders(&self) -> impl Iterator<Item = &Neighbour<'a>> {
        self.neighbours.iter().filter(|other| other.way < self.way)
    }

    /// Cuts from the triangles from `first` on what is on those ways, but for a seam.
    pub(super) fn give_way(&self, mesh: &mut Mesh, first: usize) {
        self.elders().for_each(|other| trim(mesh, first, |point: Vec3| other.beside(point) + 0.1));
    }
}

/// A spline's own curvature wavers, and kerbs and chevrons would come and go with it.
pub(super) fn smooth_curvature(road: &Road, distance: f32) -> f32 {
    (-7..=7).map(|step| road.at(distance + step as f32 * 3.0).curvature).sum::<f32>() / 15.0
}
