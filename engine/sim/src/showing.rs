//! Moves things to where the eye sees them, which is between two ticks and, online, on the way from a wrong guess.

use glam::Vec3;

use crate::World;

/// Where things really are.
pub struct Stance {
    bikes: Vec<(Vec3, f32)>,
    bodies: Vec<Vec3>,
}

impl World {
    /// Shifts each bike, with what it carries: by how much now and a tick ago, and by how much it turns.
    pub fn nudge_bikes(&mut self, nudges: &[(Vec3, Vec3, f32)]) {
        for (bike, (now, before, turn)) in self.bikes.iter_mut().zip(nudges) {
            (bike.position, bike.previous, bike.yaw) = (bike.position + now, bike.previous + before, bike.yaw + turn);
        }
        self.each_awake_body(|body| {
            if let Some((now, before, _)) = body.carrier().and_then(|bike| nudges.get(bike.index())) {
                (body.position, body.previous) = (body.position + now, body.previous + before);
            }
        });
    }

    /// Puts bikes and bodies `blend` of the way through their last move, for something that only reads. The bikes' moves are those
    /// of `shown`, if that is given. `take_stance` must follow.
    pub fn show_between(&mut self, blend: f32, shown: Option<&Self>) -> Stance {
        let mut stance =
            Stance { bikes: self.bikes.iter().map(|bike| (bike.position, bike.yaw)).collect(), bodies: Vec::new() };
        for bike in &mut self.bikes {
            let seen = shown.and_then(|shown| shown.bikes.get(bike.id.index())).unwrap_or(bike);
            (bike.position, bike.yaw) = (seen.previous.lerp(seen.position, blend), seen.yaw);
        }
        self.each_awake_body(|body| {
            stance.bodies.push(body.position);
            body.position = body.previous.lerp(body.position, blend);
        });
        stance
    }

    pub fn take_stance(&mut self, Stance { bikes, bodies }: Stance) {
        self.bikes.iter_mut().zip(bikes).for_each(|(bike, real)| (bike.position, bike.yaw) = real);
        let mut bodies = bodies.into_iter();
        self.each_awake_body(|body| body.position = bodies.next().unwrap_or(body.position));
    }
}
