//! Shows bodies, and what scripts draw in the world.

use glam::{Affine3A, Mat3, Quat, Vec3};
use pitlane_sim::{Body, Collider, Color, Dress, Fit, Frame, Look, Shape};

use crate::mesh::Paint;
use crate::scene::{BIKE_LENGTH, Scene, facing};

impl Scene {
    /// `up` is away from the magnetic road that it is on, or else skywards.
    pub(crate) fn add_body(&mut self, body: &Body, look: &Look, blend: f32, up: Vec3) {
        let upright = Quat::from_rotation_arc(Vec3::Z, up);
        let velocity = upright.inverse() * body.velocity;
        let position = body.previous.lerp(body.position, blend);
        let is_disc = look.shape == Shape::Disc && look.model.is_none();
        let usual = body.kind.touch_radius.filter(|_| is_disc).unwrap_or(body.kind.radius) * 2.0;
        let rotation = match look.shape {
            _ if let Some(frame) = body.facing() => rotation_of(frame),
            _ if is_disc => Quat::from_rotation_arc(Vec3::Z, body.touching.unwrap_or(up)),
            // What stands on its own origin stays upright.
            _ if body.dress().fit == Fit::Own => upright * facing(velocity.with_z(0.0)),
            _ if look.model.is_some() => upright * facing(velocity),
            Shape::Rocket | Shape::Cone | Shape::Capsule | Shape::Streak | Shape::Flame => upright * facing(velocity),
            _ if body.matter().is_solid || body.dress().fit != Fit::Across => Quat::IDENTITY,
            _ if body.touching.is_some() => upright * Quat::from_rotation_z(self.time + body.id as f32),
            _ => upright * facing(velocity) * Quat::from_rotation_y(self.time * 9.0),
        };
        let size = match body.collider() {
            // A model keeps its proportions.
            Collider::Box(half) if look.size.is_none() && look.model.is_some() => Vec3::splat(half.max_element() * 2.0),
            Collider::Box(half) if look.size.is_none() => half * 2.0,
            _ => Vec3::splat(look.size.unwrap_or(usual)),
        };
        if size.x > 0.0 {
            self.place(look, &body.dress(), Affine3A::from_scale_rotation_translation(size, rotation, position));
        }
        if look.beam {
            self.add_beam(position, up, look.color);
        }
        if look.glow > 0.3 && !is_disc {
            let share = if look.shape == Shape::Streak { 0.25 } else { 1.1 };
            self.halo(position, size.min_element() * share, look.color, look.glow * 0.4);
        }
    }

    /// A shape or a model, turned any way.
    pub fn add_look(&mut self, look: &Look, position: Vec3, frame: Frame) {
        self.add_dressed_look(look, &Dress::default(), position, frame);
    }

    /// The same, with the rest of what a look can say.
    pub fn add_dressed_look(&mut self, look: &Look, dress: &Dress, position: Vec3, frame: Frame) {
        let is_bike = matches!(look.shape, Shape::Bike | Shape::LightBike | Shape::TwinBike | Shape::HeavyBike);
        let own_size = if is_bike && look.model.is_none() { BIKE_LENGTH } else { 1.0 };
        self.add_dressed(look, dress, position, rotation_of(frame), look.size.map_or(1.0, |size| size / own_size));
        if look.beam {
            self.add_beam(position, Vec3::Z, look.color);
        }
    }

    /// A line of light that is `width` metres across, and fades to both sides beyond that.
    pub fn add_ray(&mut self, [from, to]: [Vec3; 2], width: f32, color: Color, opacity: f32) {
        let eye = self.camera.eye;
        let vertex = |at: Vec3, side: f32| {
            let across = (to - from).cross(eye - at).normalize_or_zero() * width / 2.0;
            Paint::light(color).opacity(if side.abs() > 1.0 { 0.0 } else { opacity }).at(at + across * side, Vec3::ZERO)
        };
        for [a, b] in [[-1.6, -0.6], [-0.6, 0.6], [0.6, 1.6]] {
            self.ribbons.patch([vertex(from, a), vertex(to, a), vertex(to, b), vertex(from, b)]);
        }
    }
}

fn rotation_of(frame: Frame) -> Quat {
    let [forward, left, up] = frame.axes();
    Quat::from_mat3(&Mat3::from_cols(forward, left, up))
}
