//! What lies along a line: the track, solid bodies, and when asked for other bodies and bikes.

use glam::Vec3;

use super::Body;
use crate::collider::{Collider, first_contact};
use crate::physics::radius;
use crate::{Contact, Entity, World};

/// Of the solids that are near enough to be in the way of one move, no more than this many are looked at.
const CROWD: usize = 256;

/// Where a ray ends.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sighting {
    pub contact: Contact,
    /// `None` for the track.
    pub entity: Option<Entity>,
}

/// Where a moving ball meets a solid.
pub(super) struct Meeting<'a> {
    pub(super) solid: &'a Body,
    /// How far through its move.
    pub(super) time: f32,
    pub(super) normal: Vec3,
}

impl World {
    pub(crate) fn has_solids(&self) -> bool {
        !self.files.solids.is_empty()
    }

    /// Those that may be within `margin` of a move.
    pub(super) fn solids_along(&self, from: Vec3, motion: Vec3, margin: f32) -> impl Iterator<Item = &Body> {
        let is_near = move |solid: &&Body| {
            let from = from - solid.position;
            first_contact(from, from + motion, solid.reach() + margin + 0.1).is_some()
        };
        self.files.solids.along(from, from + motion, margin).filter_map(|id| self.body(id)).filter(is_near)
    }

    /// The first solid that `counts` in the way of a ball.
    pub(super) fn meet_solid(
        &self,
        from: Vec3,
        motion: Vec3,
        radius: f32,
        counts: impl Fn(&Body) -> bool,
    ) -> Option<Meeting<'_>> {
        let near = self.solids_along(from, motion, radius).take(if radius > 0.0 { CROWD } else { usize::MAX });
        let meetings = near.filter(|solid| counts(solid)).filter_map(|solid| {
            let (time, normal) = solid.sweep(from - solid.position, motion, radius)?;
            Some(Meeting { solid, time, normal })
        });
        meetings.min_by(|a, b| a.time.total_cmp(&b.time).then(a.solid.id.cmp(&b.solid.id)))
    }

    /// Where a ray meets the track or a solid that `counts`. `direction` has length 1.
    pub(crate) fn ray(
        &self,
        from: Vec3,
        direction: Vec3,
        reach: f32,
        counts: impl Fn(&Body) -> bool,
    ) -> Option<Sighting> {
        let track = self.terrain.ray(from, direction, reach).map(|contact| Sighting { contact, entity: None });
        let reach = track.map_or(reach, |track| track.contact.distance);
        let meeting = self.has_solids().then(|| self.meet_solid(from, direction * reach, 0.0, counts)).flatten();
        let on_solid = |it: Meeting| sighting(from, direction, it.time * reach, it.normal, Entity::Body(it.solid.id));
        meeting.map(on_solid).or(track)
    }

    /// The first thing between two points. What the line starts inside does not stop it, and nor does a wreck.
    pub fn raycast(&self, from: Vec3, to: Vec3, with_bikes: bool, with_bodies: bool) -> Option<Sighting> {
        let (direction, length) = ((to - from).try_normalize()?, from.distance(to));
        let fixed = self.ray(from, direction, length, |_| true);
        let reach = fixed.map_or(length, |fixed| fixed.contact.distance);
        let bikes = self.bikes.iter().filter(|bike| with_bikes && bike.is_active()).filter_map(|bike| {
            let met = Collider::Ball(radius(bike)).sweep(from - bike.position, direction * reach, 0.0)?;
            Some((met, Entity::Bike(bike.id)))
        });
        let bodies = with_bodies.then(|| self.bodies().filter(|body| !body.matter().is_solid)).into_iter().flatten();
        let bodies = bodies.filter_map(|body| {
            Some((body.sweep(from - body.position, direction * reach, 0.0)?, Entity::Body(body.id)))
        });
        let first = bikes.chain(bodies).min_by(|a, b| a.0.0.total_cmp(&b.0.0));
        first.map(|((time, normal), entity)| sighting(from, direction, time * reach, normal, entity)).or(fixed)
    }

    /// Whether nothing solid lies between two points. A body does not hide what is inside it, or on it.
    pub fn visible(&self, from: Vec3, to: Vec3) -> bool {
        let hides = |solid: &Body| solid.distance_to(from).min(solid.distance_to(to)) > 0.01;
        self.terrain.visible(from, to) && !(self.has_solids() && self.meet_solid(from, to - from, 0.0, hides).is_some())
    }

    /// How many solids a ray between two points has to look at.
    pub fn solids_about(&self, from: Vec3, to: Vec3) -> usize {
        self.files.solids.along(from, to, 0.0).count()
    }

    pub(crate) fn touches_solid(&self, centre: Vec3, radius: f32) -> bool {
        self.solids_along(centre, Vec3::ZERO, radius).any(|solid| solid.distance_to(centre) < radius)
    }
}

fn sighting(from: Vec3, direction: Vec3, distance: f32, normal: Vec3, entity: Entity) -> Sighting {
    Sighting { contact: Contact { distance, position: from + direction * distance, normal }, entity: Some(entity) }
}
