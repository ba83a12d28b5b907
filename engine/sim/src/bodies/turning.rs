//! A solid that is turned a little at a time sweeps what is in its way, as one that moves does.

use glam::Vec3;
use serde::Serialize;

use super::touching::Loose;
use super::{Body, SKIN};
use crate::collider::Frame;
use crate::extras::Feels;
use crate::physics::radius;
use crate::{BikeId, DT, World};

/// The cosine of 30°. A larger turn is a jump, which touches nothing on the way.
const LARGEST_SWEEP: f32 = 0.866;

/// What is left to do of a turn, at the solid's next move. Bikes are pushed at once, since they may move before that.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Turn {
    from: Frame,
    knocked: Vec<BikeId>,
}

/// How a turn has struck a ball.
struct Blow {
    /// Where the ball has been pushed to.
    to: Vec3,
    normal: Vec3,
    /// The velocity that turning gives the solid there.
    swing: Vec3,
}

impl World {
    /// Gives a body a facing. A solid pushes what it sweeps on the way there, unless it is new.
    pub fn turn_body(&mut self, id: u32, facing: Frame) {
        let Some(index) = self.body_index(id) else { return };
        let (body, from) = (&self.bodies[index], self.bodies[index].frame());
        let has_corners = body.matter().is_solid && body.matter().collider.is_some();
        let is_small = from.axes().iter().zip(facing.axes()).all(|(old, new)| old.dot(new) >= LARGEST_SWEEP);
        let sweeps = has_corners && is_small && body.born < self.tick;
        let earlier = self.change_body(id, |body| {
            body.set_facing(facing);
            body.more().turn.take()
        });
        if !sweeps {
            return;
        }
        let mut turn = earlier.flatten().unwrap_or(Turn { from, knocked: Vec::new() });
        for bike in self.bike_ids() {
            let (solid, rider) = (&self.bodies[index], self.bike(bike));
            let blow = self.blow(solid, from, rider.position, radius(rider), |other| other.carrier() != Some(bike));
            if let Some(blow) = blow.filter(|_| solid.carrier() != Some(bike) && rider.retired_at.is_none()) {
                self.bike_mut(bike).position = blow.to;
                self.exchange_speed(id, bike, blow.normal, blow.swing);
                turn.knocked.extend(Some(bike).filter(|bike| !turn.knocked.contains(bike)));
            }
        }
        self.bodies[index].more().turn = Some(turn);
    }

    /// Before a body's move: pushes the bodies that its turn has swept, and notes the bikes as touched.
    pub(super) fn finish_turn(&mut self, index: usize, loose: &mut Loose) {
        let Some(turn) = self.bodies[index].more.as_mut().and_then(|more| more.turn.take()) else { return };
        let solid = &self.bodies[index];
        self.files.bumps.extend(turn.knocked.iter().map(|bike| (solid.id, *bike)));
        for other in self.bodies_by(solid, solid.reach(), Feels::All, loose) {
            let (solid, body) = (&self.bodies[index], &self.bodies[other]);
            let size = body.collider().half().min_element();
            if other != index
                && !body.is_unstoppable()
                && let Some(blow) = self.blow(solid, turn.from, body.position, size, |it| it.id != body.id)
            {
                self.shove(other, blow.to, blow.normal, solid.velocity + blow.swing);
            }
        }
    }

    /// Seen from the solid, it is the ball that moves.
    fn blow(&self, solid: &Body, from: Frame, ball: Vec3, size: f32, counts: impl Fn(&Body) -> bool) -> Option<Blow> {
        let (facing, arm) =
            (solid.frame(), Some(ball - solid.position).filter(|it| it.length() < solid.reach() + size)?);
        let (start, motion) = (from.to_local(arm), facing.to_local(arm) - from.to_local(arm));
        let (time, normal) = solid.collider().sweep(start, motion, size)?;
        let (normal, stroke) = (facing.to_world(normal), facing.to_world(-motion));
        let push = normal * (stroke.dot(normal).max(0.0) * (1.0 - time) + SKIN);
        let to = self.slide(ball, push, size, |other| other.id != solid.id && counts(other));
        Some(Blow { to, normal, swing: stroke / DT })
    }
}
