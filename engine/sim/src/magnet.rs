//! Magnetic road: it holds a bike at any angle, and carries its frame and its speed round with the surface.

use glam::Vec3;
use pitlane_track::{Course, heading, yaw_of};
use serde::Serialize;

use crate::angles::wrap_angle;
use crate::{Bike, Contact, World};

/// How far above the surface a bike is still held.
const REACH: f32 = 6.0;

/// The frame of a bike that a yaw cannot describe.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Cling {
    /// The way that it points, at right angles to `normal`.
    pub(crate) nose: Vec3,
    pub(crate) normal: Vec3,
    /// False while it falls from a magnet, until it is upright again.
    is_held: bool,
}

/// `vector`, after the least turn that takes one direction to the other.
fn carry(vector: Vec3, from: Vec3, to: Vec3) -> Vec3 {
    let (axis, cosine) = (from.cross(to), from.dot(to));
    vector * cosine + axis.cross(vector) + axis * (axis.dot(vector) / (1.0 + cosine).max(0.01))
}

impl Cling {
    /// Positive turns left.
    pub(crate) fn turn(&mut self, angle: f32) {
        let turn = heading(angle);
        self.nose = (self.nose * turn.x + self.normal.cross(self.nose) * turn.y).normalize_or(self.nose);
    }
}

impl Bike {
    /// Whether magnetic road holds it.
    pub fn is_clinging(&self) -> bool {
        self.cling.is_some_and(|cling| cling.is_held)
    }

    /// The way that things fall away from, where it is.
    pub(crate) fn skyward(&self) -> Vec3 {
        self.cling.filter(|cling| cling.is_held).map_or(Vec3::Z, |cling| cling.normal)
    }

    /// After it has been put somewhere with a yaw: stands it on the magnetic road there, or else upright.
    pub(crate) fn stand(&mut self, course: &Course) {
        if course.road.as_ref().is_some_and(|road| road.magnet_at(self.position).is_some()) {
            let (nose, normal) = course.facing(self.position, Some(self.yaw));
            (self.up, self.cling) = (normal, Some(Cling { nose, normal, is_held: true }));
        } else if self.cling.take().is_some() {
            self.up = Vec3::Z;
        }
    }

    fn let_go(&mut self) {
        if self.cling.is_some() && self.up.z > 0.5 {
            (self.yaw, self.cling) = (yaw_of(self.forward()), None);
        } else if self.cling.is_some() {
            let (forward, right) = (self.forward(), self.right());
            // One that is right upside down must start to roll one way.
            self.up = (self.up + right * 0.01).normalize();
            self.cling = Some(Cling { nose: forward, normal: self.up, is_held: false });
        }
    }
}

impl World {
    /// Lets magnetic road take hold of a bike, or let it go. Returns that road, if it holds the bike.
    pub(crate) fn magnetise(&mut self, index: usize) -> Option<Contact> {
        let (bike, road) = (&mut self.bikes[index], self.terrain.course.road.as_ref());
        let spot = road.filter(|road| road.has_magnets()).map(|road| (road, bike.locate(road)));
        let Some((road, spot)) = spot.filter(|(road, spot)| {
            let is_over = road.holds(*spot, 0.5) && (-0.5..REACH).contains(&spot.height);
            is_over && road.stretch_of(*spot).is_magnetic && !road.section_at(*spot).gap
        }) else {
            bike.let_go();
            return None;
        };
        let (section, normal) = (road.section_at(spot), road.way(spot.way).normal(spot.along, spot.offset));
        let mut nose = bike.forward();
        if let Some(cling) = bike.cling.filter(|cling| cling.is_held) {
            [nose, bike.velocity, bike.up] =
                [cling.nose, bike.velocity, bike.up].map(|it| carry(it, cling.normal, normal));
        }
        let nose = nose.reject_from_normalized(normal).normalize_or(section.forward);
        bike.cling = Some(Cling { nose, normal, is_held: true });
        // As `Course::facing` reads a yaw.
        bike.yaw =
            wrap_angle(yaw_of(section.forward) + libm::atan2f(-nose.dot(section.right), nose.dot(section.forward)));
        let distance = spot.height * normal.dot(section.up);
        Some(Contact { distance, position: bike.position - normal * distance, normal })
    }
}
