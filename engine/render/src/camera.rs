//! A point of view, and the camera that chases a bike.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Quat, Vec2, Vec3};
use pitlane_sim::{Bike, BikeId, World};

use crate::Viewport;

const NEAR: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    /// Vertical, in radians.
    pub fov: f32,
}

impl Camera {
    /// Depth runs from 1 at the near plane to 0 at infinity.
    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        directx::perspective_infinite_reverse(self.fov, aspect, NEAR)
            * view::look_at_mat4(self.eye, self.target, self.up)
    }

    /// Where a point appears, from (0, 0) at the top left to (1, 1). `None` behind the camera.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let clip = self.clip_from_world(aspect) * point.extend(1.0);
        (clip.w > NEAR).then(|| Vec2::new(clip.x, -clip.y) / clip.w / 2.0 + 0.5)
    }

    /// For a part of the screen. One that is wider for its height than the whole would see too far to the sides, so it sees
    /// less from top to bottom instead.
    pub fn fitted_to(self, viewport: Viewport) -> Self {
        let zoom = (viewport.size.x / viewport.size.y).max(1.0).powf(0.43);
        Self { fov: 2.0 * ((self.fov / 2.0).tan() / zoom).atan(), ..self }
    }

    pub fn forward(&self) -> Vec3 {
        (self.target - self.eye).normalize_or(Vec3::X)
    }

    pub fn right(&self) -> Vec3 {
        self.forward().cross(self.up).normalize_or(Vec3::NEG_Y)
    }
}

/// Where a chase camera stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    #[default]
    Ahead,
    Behind,
    /// Circles the bike slowly, and keeps it right of the middle, clear of a menu.
    Showcase,
    /// From high beside the bike, where the arc of a throw shows.
    Side,
}

/// Follows a bike. It is advanced once a tick, so it moves the same at any frame rate.
#[derive(Default)]
pub struct Chase {
    view: View,
    /// No shake, no roll and no widening with speed.
    pub steady: bool,
    direction: Vec3,
    up: Vec3,
    pace: f32,
    shake: f32,
    /// A tick ago, and now.
    views: Option<[Camera; 2]>,
    followed: Vec3,
}

impl Chase {
    pub fn shake(&mut self, amount: f32) {
        self.shake = (self.shake + amount).min(1.0);
    }

    pub fn view(&self) -> View {
        self.view
    }

    pub fn set_view(&mut self, view: View) {
        self.views.take_if(|_| view != self.view);
        self.view = view;
    }

    pub fn advance(&mut self, world: &World, id: BikeId) {
        let bike = world.bike(id);
        let jumped = self.views.is_none() || self.followed.distance(bike.previous) > 1.0;
        let ease = |rate: f32| if jumped { 1.0 } else { rate / 60.0 };
        self.direction = self.direction.lerp(looking(bike, self.direction), ease(7.0)).normalize_or(bike.forward());
        self.up =
            self.up.lerp(Vec3::Z.lerp(bike.up, if self.steady { 0.0 } else { 0.6 }), ease(5.0)).normalize_or(Vec3::Z);
        self.pace += ((bike.velocity.length() / 28.0).min(1.8) - self.pace) * ease(4.0);
        self.shake *= if self.steady { 0.0 } else { 0.9 };
        self.followed = bike.position;

        let scale = bike.scale().max(1.0);
        let pivot = bike.position + self.up * 1.0 * scale;
        let pace = if self.steady { 0.7 } else { self.pace };
        let (direction, height, aside) = match self.view {
            View::Ahead => (self.direction, 1.9, 0.0),
            View::Side => (self.direction, 0.0, 0.0),
            View::Behind => (-self.direction, 1.9, 0.0),
            View::Showcase => {
                (Quat::from_rotation_z((world.tick as f32 / 400.0).sin() * 0.7 - 0.3) * self.direction, 0.9, -4.5)
            }
        };
        let arm = (self.up * height - direction * (7.2 - 0.9 * pace)) * scale;
        let blocked = world.terrain.ray(pivot, arm.normalize(), arm.length() + 0.5);
        let length = blocked.map_or(arm.length(), |hit| (hit.distance - 0.5).max(0.5));
        let tremor =
            Vec3::from([1, 2, 3].map(|axis| crate::chance::noise(world.tick as i32, axis) - 0.5)) * self.shake * 0.6;
        let chasing = Camera {
            eye: pivot + arm.normalize() * length + Vec3::Z * (arm.length() - length) * 0.4 + tremor,
            target: pivot + direction * 5.0 + direction.cross(self.up) * aside - self.up * (height - 0.9)
                + tremor * 0.5,
            up: self.up,
            fov: (56.0 + 9.0 * pace * pace.max(1.0)).to_radians(),
        };
        let beside = || Camera {
            eye: vantage(world, bike, direction),
            target: pivot + direction * 6.0 - Vec3::Z,
            up: Vec3::Z,
            fov: 1.1,
        };
        let camera = if self.view == View::Side { beside() } else { chasing };
        self.views = Some([self.views.filter(|_| !jumped).map_or(camera, |[_, last]| last), camera]);
    }

    /// `blend` is how far the frame is from the previous tick to the current one.
    pub fn camera(&self, blend: f32) -> Camera {
        let Some([a, b]) = self.views else {
            return Camera { eye: Vec3::Z * 5.0, target: Vec3::X * 20.0, up: Vec3::Z, fov: 1.0 };
        };
        let fov = a.fov + (b.fov - a.fov) * blend;
        Camera {
            eye: a.eye.lerp(b.eye, blend),
            target: a.target.lerp(b.target, blend),
            up: a.up.lerp(b.up, blend),
            fov,
        }
    }
}

/// Beside and above a bike, but over the road's edge or the arena's floor, where no scenery stands in the way.
fn vantage(world: &World, bike: &Bike, direction: Vec3) -> Vec3 {
    let course = &world.terrain.course;
    let Some(road) = &course.road else {
        let (eye, room) = (bike.position + direction.cross(Vec3::Z) * 14.0 - direction * 5.0, course.arena / 2.0);
        return eye.truncate().clamp(-room, room).extend(bike.position.z + 7.0);
    };
    let section = road.at((bike.distance - 8.0).rem_euclid(f64::from(road.length())) as f32);
    section.point(section.edge(1.0) + 1.0).with_z(bike.position.z.max(section.position.z) + 6.0)
}

/// Between where the bike points and where it goes. The camera does not follow a spin.
fn looking(bike: &Bike, current: Vec3) -> Vec3 {
    let travel = (bike.velocity * Vec3::new(1.0, 1.0, 0.5)).clamp_length_max(20.0) / 40.0;
    if bike.spin.abs() > 0.5 {
        current + travel
    } else if travel.dot(bike.forward()) > 0.0 {
        bike.forward() + travel
    } else {
        bike.forward()
    }
}
