//! The camera that chases a bike.

use glam::{Quat, Vec3};
use pitlane_sim::{Bike, BikeId, World};
use pitlane_track::{Road, Spot, TUNNEL_HEIGHT};

use crate::camera::{Camera, NEAR};

/// In radians a tick: the fastest that the camera rolls after a bike.
const ROLL: f32 = 0.11;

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
    /// No shake, no widening with speed, and no roll but on magnetic road.
    pub steady: bool,
    direction: Vec3,
    up: Vec3,
    /// From 0, where the sky is up, to 1, where the bike's own up is, as on magnetic road.
    hold: f32,
    /// From 0 to 1: how far it crouches and widens, to see round the inside of a loop.
    peek: f32,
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
        let place = world.terrain.course.road.as_ref().zip(world.spot_of(bike));
        let sky = self.turn(bike, jumped);
        self.peek +=
            (place.filter(|_| bike.is_clinging()).map_or(0.0, |place| rise_ahead(place, bike)) - self.peek) * ease(4.0);
        self.pace += ((bike.velocity.length() / 28.0).min(1.8) - self.pace) * ease(4.0);
        self.shake *= if self.steady { 0.0 } else { 0.9 };
        self.followed = bike.position;

        let scale = bike.scale().max(1.0);
        let pivot = bike.position + self.up * 1.0 * scale;
        let pace = if self.steady { 0.7 } else { self.pace };
        let peek = if self.view == View::Ahead { self.peek } else { 0.0 };
        let (direction, height, aside) = match self.view {
            View::Ahead => (self.direction, 1.9 - 0.9 * peek, 0.0),
            View::Side => (self.direction, 0.0, 0.0),
            View::Behind => (-self.direction, 1.9, 0.0),
            View::Showcase => {
                (Quat::from_axis_angle(sky, (world.tick as f32 / 400.0).sin() * 0.7 - 0.3) * self.direction, 0.9, -4.5)
            }
        };
        let arm = (self.up * height - direction * (7.2 - 0.9 * pace)) * scale;
        let tunnel = place.filter(|(road, spot)| is_by_tunnel(road, *spot));
        let under_roof =
            |point: Vec3| tunnel.map_or(point, |(road, spot)| under_roof(road.way(spot.way), spot.along, point));
        let pivot = under_roof(pivot);
        let arm = if tunnel.is_some() { under_roof(pivot + arm) - pivot } else { arm };
        let blocked = world.terrain.ray(pivot, arm.normalize(), arm.length() + 0.5);
        let length = blocked.map_or(arm.length(), |hit| (hit.distance - 0.5).max(0.5));
        let tremor =
            Vec3::from([1, 2, 3].map(|axis| crate::chance::noise(world.tick as i32, axis) - 0.5)) * self.shake * 0.6;
        let eye = under_roof(pivot + arm.normalize() * length + sky * (arm.length() - length) * 0.4 + tremor);
        let chasing = Camera {
            eye: if tunnel.is_some() || self.hold > 0.0 { in_sight(world, bike.position, eye) } else { eye },
            target: pivot + direction * 5.0 + direction.cross(self.up) * aside - self.up * (height - 0.9)
                + tremor * 0.5,
            up: self.up,
            fov: (56.0 + 9.0 * pace * pace.max(1.0) + if self.steady { 0.0 } else { 8.0 * peek }).to_radians(),
        };
        let beside = || Camera {
            eye: vantage(world, bike, direction, if tunnel.is_some() { 1.0 } else { self.hold }),
            target: pivot + direction * 6.0 - sky,
            up: sky,
            fov: 1.1,
        };
        let camera = if self.view == View::Side { beside() } else { chasing };
        self.views = Some([self.views.filter(|_| !jumped).map_or(camera, |[_, last]| last), camera]);
    }

    /// Eases its direction and its up after a bike's. Returns what it takes for straight up.
    fn turn(&mut self, bike: &Bike, jumped: bool) -> Vec3 {
        let ease = |rate: f32| if jumped { 1.0 } else { rate / 60.0 };
        // One that falls from a magnet is followed until it is upright.
        let is_held = bike.is_clinging() || bike.up.z < if self.hold > 0.0 && !jumped { 0.5 } else { 0.0 };
        self.hold += (f32::from(is_held) - self.hold) * ease(if is_held { 6.0 } else { 3.0 });
        if self.hold < 0.005 {
            self.hold = 0.0;
        }
        let (hold, lean) = (self.hold, if self.steady { 0.0 } else { 0.6 });
        let sky = |up: Vec3| Vec3::Z.lerp(up, hold).normalize_or(up);
        let (wanted, up) =
            (looking(bike, self.direction, sky(bike.up)), Vec3::Z.lerp(bike.up, lean + (1.0 - lean) * hold));
        self.direction = self.direction.lerp(wanted, ease(7.0 + 6.0 * hold)).normalize_or(bike.forward());
        if hold == 0.0 {
            self.up = self.up.lerp(up, ease(5.0)).normalize_or(Vec3::Z);
            return Vec3::Z;
        }
        let up = up.normalize_or(bike.up);
        let step = (self.up.angle_between(up) * ease(5.0 + 6.0 * hold)).min(ROLL);
        let up = if jumped { up } else { self.up.rotate_towards(up, step) };
        // It never comes near the direction, about which the picture would then spin.
        self.up = (up - self.direction * up.dot(self.direction) * hold * ease(20.0)).normalize_or(bike.up);
        sky(self.up)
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

/// Beside and above a bike, but over the road's edge or the arena's floor, where no scenery stands in the way. As far as it is
/// `confined`, it keeps within a tunnel's lining and a magnet's hoops.
fn vantage(world: &World, bike: &Bike, direction: Vec3, confined: f32) -> Vec3 {
    let course = &world.terrain.course;
    let Some((road, spot)) = course.road.as_ref().zip(world.spot_of(bike)) else {
        let (eye, room) = (bike.position + direction.cross(Vec3::Z) * 14.0 - direction * 5.0, course.arena / 2.0);
        return eye.truncate().clamp(-room, room).extend(bike.position.z + 7.0);
    };
    let section = road.way(spot.way).at(spot.along - 8.0);
    let open = section.point(section.edge(1.0) + 1.0).with_z(bike.position.z.max(section.position.z) + 6.0);
    open.lerp(section.point(section.edge(1.0) - 1.5) + section.up * 5.0, confined)
}

/// From 0 to 1: how much the road ahead curves up over a bike.
fn rise_ahead((road, spot): (&Road, Spot), bike: &Bike) -> f32 {
    let (way, here) = (road.way(spot.way), road.section_at(spot));
    let ahead = way.at(spot.along + 16.0 * bike.forward().dot(here.forward));
    ((ahead.position - here.position).dot(here.up) / 4.0).clamp(0.0, 1.0)
}

/// Whether a bike is in a tunnel, or so near to one that its camera may be.
fn is_by_tunnel(road: &Road, spot: Spot) -> bool {
    let is_tunnel = |step: i8| road.way(spot.way).stretch_at(spot.along + f32::from(step) * 4.0).is_tunnel;
    (0.0..TUNNEL_HEIGHT).contains(&spot.height) && road.holds(spot, 2.0) && (-4..=4).any(is_tunnel)
}

fn under_roof(way: &Road, along: f32, point: Vec3) -> Vec3 {
    let at = way.project_from(point, along);
    point - way.at(at.distance).up * (at.height - TUNNEL_HEIGHT + 0.7).max(0.0)
}

/// The eye, or as near to it as nothing hides the bike from.
fn in_sight(world: &World, bike: Vec3, eye: Vec3) -> Vec3 {
    let (way, length) = (eye - bike).normalize_and_length();
    world.terrain.ray(bike, way, length + NEAR).map_or(eye, |hit| bike + way * (hit.distance - NEAR).max(0.2))
}

/// Between where the bike points and where it goes. The camera does not follow a spin.
fn looking(bike: &Bike, current: Vec3, sky: Vec3) -> Vec3 {
    let travel = (bike.velocity - sky * bike.velocity.dot(sky) * 0.5).clamp_length_max(20.0) / 40.0;
    if bike.spin.abs() > 0.5 {
        current + travel
    } else if travel.dot(bike.forward()) > 0.0 {
        bike.forward() + travel
    } else {
        bike.forward()
    }
}
