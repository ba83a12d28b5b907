//! The engine's own driving: follows the racing line, or crosses an arena. A mod's driver may change what it decides.

use glam::Vec3;
use pitlane_track::{heading, yaw_of};

use crate::angles::wrap_angle;
use crate::catalog::EngineStat;
use crate::hover::turn_rate;
use crate::line::MARGIN;
use crate::route::Route;
use crate::{Axis, Bike, Body, Input, World};

/// How far ahead it looks for a box, and how many it weighs.
const LURE_REACH: f32 = 45.0;
const MAX_LURES: usize = 64;

/// What the AI steers at, on its route.
struct Aim {
    along: f32,
    offset: f32,
    /// How far ahead a solid begins, if one is on the road there.
    solid: Option<f32>,
}

impl Aim {
    fn point(&self, route: &Route) -> Vec3 {
        route.road.at(self.along).point(self.offset)
    }
}

impl World {
    /// What the engine's own driving would do with a bike.
    pub fn pilot(&self, bike: &Bike) -> Input {
        let tempo = bike.tempo();
        let by_its_own_clock = (tempo != 1.0).then(|| Bike { velocity: bike.velocity / tempo, ..bike.clone() });
        let bike = by_its_own_clock.as_ref().unwrap_or(bike);
        let route = self.route(bike);
        let input =
            route.map_or_else(|| self.route_to(bike, self.roam_target(bike)), |route| self.follow(bike, &route));
        let easing = if route.is_some_and(|route| self.ramp_ahead(&route).is_some()) { 0.0 } else { self.easing(bike) };
        let throttle = Axis::new(input.throttle.get().min(bike.driver.pace) * (1.0 - easing));
        Input { throttle, interact: self.prompt(bike.id).is_some_and(|pickup| !bike.was_refused(pickup.id)), ..input }
    }

    /// The rubber band, which ties a bot to the foremost person who is still racing. It only ever lifts the throttle, so a bot
    /// never does what a player could not.
    fn easing(&self, bike: &Bike) -> f64 {
        let racing = self.players().filter(|player| player.finish_time.is_none() && player.retired_at.is_none());
        let chaser = racing.map(|player| player.distance).reduce(f64::max).filter(|_| !bike.is_player);
        let lead = chaser.map_or(0.0, |distance| (bike.distance - distance) / bike.driver.full_lead);
        bike.driver.ease * lead.clamp(0.0, 1.0)
    }

    /// The input that takes a bike towards a point, round anything solid in the way. A body that the point is in is not.
    pub fn route_to(&self, bike: &Bike, target: Vec3) -> Input {
        let speed = bike.velocity.length();
        let distance = bike.position.distance(target);
        let (wanted, room) =
            self.clear_heading(bike, yaw_of(target - bike.position), distance.min(7.0 + speed * 0.7), Some(target));
        let off_course = wrap_angle(wanted - bike.yaw).abs();
        // Slow enough to turn onto the target instead of circling it, and to stop short of what is dead ahead.
        let turning = turn_rate(bike, speed) * room.min(distance).max(4.0) / (2.0 * off_course.clamp(0.05, 1.0));
        let stopping = stopping_speed(bike, self.free_run(bike, bike.yaw, 30.0, Some(target)));
        controls(bike, wrap_angle(wanted - bike.yaw) * 4.0, turning.min(stopping))
    }

    /// The point that the engine's own driving would steer a bike at.
    pub fn aim_of(&self, bike: &Bike) -> Vec3 {
        self.route(bike).map_or_else(|| self.roam_target(bike), |route| self.aim_on_road(bike, &route).point(&route))
    }

    fn aim_on_road(&self, bike: &Bike, route: &Route) -> Aim {
        let along = route.along + look_ahead(bike);
        let ahead = route.road.at(along);
        let on_line = route.line.offsets[route.road.locate(along).0] + bike.bias;
        let mut offset = self.round_rivals(bike, route, self.pickup_lane(bike, route).unwrap_or(on_line));
        if let Some(jump) = self.ramp_ahead(route) {
            let leeway = (jump.leeway - 1.6).max(0.0);
            offset = offset.clamp(jump.offset - leeway, jump.offset + leeway);
        }
        let room = |side: f32| side * (side * ahead.edge(side) - MARGIN * 0.8).max(0.0);
        let offset = offset.clamp(room(-1.0), room(1.0));
        match self.way_past_solids(bike, route, offset) {
            // The line to a point beyond the solid would cut its corner.
            Some((past, solid)) if (0.0..look_ahead(bike)).contains(&solid) && (past - route.offset).abs() > 0.7 => {
                Aim { along: route.along + (solid - 1.0).max(1.0), offset: past, solid: Some(solid) }
            }
            Some((past, solid)) => Aim { along, offset: past, solid: Some(solid) },
            None => Aim { along, offset, solid: None },
        }
    }

    fn follow(&self, bike: &Bike, route: &Route) -> Input {
        let (speed, aim) = (bike.velocity.length(), self.aim_on_road(bike, route));
        let (error, reach, careful) =
            if bike.is_clinging() { steer_on_magnet(bike, route, &aim) } else { self.steer(bike, route, &aim) };
        let limit = match self.ramp_ahead(route) {
            _ if error.abs() > 1.0 => 7.0,
            Some(jump) if jump.way == route.way && route.road.ahead(route.along, jump.from) < 25.0 => careful,
            _ => self.corner_speed(bike, route).min(careful),
        };
        controls(bike, 2.4 * speed.max(8.0) * error / reach, limit.min(parking_speed(bike, route)))
    }

    /// The angle to turn by, the distance to do so in, and the speed that what is in the way allows.
    fn steer(&self, bike: &Bike, route: &Route, aim: &Aim) -> (f32, f32, f32) {
        let (point, mut reach) = (aim.point(route), look_ahead(bike));
        let mut wanted = yaw_of(point - bike.position);

        let course = &self.terrain.course;
        let blocked =
            |step: u8| course.touches_prop(bike.position + heading(wanted) * f32::from(step) * reach / 3.0, 2.0);
        // A ramp is steep enough to look like a wall.
        if self.ramp_ahead(route).is_none() && (1..=5).any(blocked) {
            wanted = self.clear_heading(bike, wanted, reach * 1.6, None).0;
        }
        let mut careful = f32::MAX;
        if aim.solid.is_some_and(|ahead| ahead < reach) {
            reach = reach.min(point.distance(bike.position)).max(4.0);
            wanted = self.clear_heading(bike, wanted, reach.min(6.0), None).0;
            let run = self.free_run(bike, bike.yaw, reach, None);
            careful = if run < reach { stopping_speed(bike, run) + 5.0 } else { careful };
        }

        // Pure pursuit, from between where the bike points and where it slides.
        let is_moving = bike.velocity.length() > 5.0;
        let slip = if is_moving { wrap_angle(yaw_of(bike.velocity) - bike.yaw).clamp(-0.5, 0.5) } else { 0.0 };
        (wrap_angle(wanted - bike.yaw - 0.6 * slip), reach, careful)
    }

    /// The offset of the pickup that is worth steering for, if there is one.
    fn pickup_lane(&self, bike: &Bike, route: &Route) -> Option<f32> {
        let (from, to, length) = (route.distance(0.0), route.distance(LURE_REACH), route.main.length());
        let past_the_line =
            (to > length && route.main.is_closed()).then(|| self.pickups.lures(Some((0.0, to - length))));
        let ahead = self.pickups.lures(Some((from, to))).chain(past_the_line.into_iter().flatten());
        let detours = ahead.take(MAX_LURES).filter(|pickup| pickup.is_wanted_by(bike)).filter_map(|pickup| {
            let (along, offset) = route.place(pickup.home, pickup.on_road?, 0.0)?;
            let (ahead, aside) = (route.road.ahead(route.along, along), (offset - route.offset).abs());
            (ahead > 1.0 && ahead < LURE_REACH && aside < ahead * 0.3 + 1.5).then_some((aside + ahead * 0.1, offset))
        });
        detours.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, offset)| offset)
    }

    /// The fastest speed from which the bike can still brake for every corner ahead.
    fn corner_speed(&self, bike: &Bike, Route { main, road, line, along, .. }: &Route) -> f32 {
        let speed = bike.velocity.length();
        let brake = bike.class.brake.max(1.0) * 0.8;
        let rate = |grip: f32| turn_rate(bike, speed) * bike.driver.cornering * (grip / 4.0).clamp(0.6, 1.0);
        let (here, own_grip) = (rate(bike.engine_stat(EngineStat::Grip)), bike.class.stats.of(EngineStat::Grip));
        let first = road.locate(*along).0;
        let steps = ((speed * speed / (2.0 * brake) + 8.0) / road.spacing()).min(200.0) as usize;
        let has_surfaces = !main.surfaces().is_empty();
        let allowed = (0..=steps).map(|step| {
            let index = road.index((first + step) as isize);
            let surface = has_surfaces.then(|| self.surface_of(main, road.stretch(index as isize).surface)).flatten();
            let there = surface.map_or(here, |it| here.min(rate((own_grip * it.stats.of(EngineStat::Grip)) as f32)));
            let corner = line.radii[index] * there;
            corner * corner + 2.0 * brake * step as f32 * road.spacing()
        });
        allowed.fold(f32::MAX, f32::min).sqrt()
    }

    /// In an arena: the nearest pickup that the bike has a use for, or else a lap of the floor.
    fn roam_target(&self, bike: &Bike) -> Vec3 {
        let empty = |pickup: &&crate::Pickup| pickup.item.as_ref().is_some_and(|item| bike.slots[item.slot].is_none());
        let wanted = self.pickups.lures(None).take(MAX_LURES).filter(|pickup| pickup.is_wanted_by(bike)).filter(empty);
        let away = |position: &Vec3| position.distance_squared(bike.position);
        let nearest = wanted.map(|pickup| pickup.position).min_by(|a, b| away(a).total_cmp(&away(b)));
        let circuit = (self.terrain.course.arena * (0.28 + 0.08 * bike.bias)).extend(0.0);
        nearest.unwrap_or_else(|| heading(yaw_of(bike.position) + 0.7) * circuit + Vec3::Z * bike.position.z)
    }

    /// The heading nearest to `wanted` with `reach` metres free, or else the one with most, and how much that is.
    fn clear_heading(&self, bike: &Bike, wanted: f32, reach: f32, goal: Option<Vec3>) -> (f32, f32) {
        // Trying the side that the bike already points to first keeps it from dithering.
        let side = wrap_angle(bike.yaw - wanted).signum();
        let mut best = (wanted, 0.0);
        for turn in [0.0, 0.2, -0.2, 0.45, -0.45, 0.75, 1.1, -0.75, -1.1, 1.6, -1.6, 2.3, -2.3] {
            let run = self.free_run(bike, wanted + turn * side, reach, goal);
            if run >= reach {
                return (wanted + turn * side, reach);
            } else if run > best.1 {
                best = (wanted + turn * side, run);
            }
        }
        best
    }

    /// How far the bike could go on a heading before something upright stops it, other than a body that holds its goal.
    fn free_run(&self, bike: &Bike, yaw: f32, reach: f32, goal: Option<Vec3>) -> f32 {
        let direction = heading(yaw).reject_from_normalized(bike.up).normalize_or(Vec3::X);
        let flank = direction.cross(bike.up) * 1.2;
        let counts =
            |solid: &Body| solid.carrier() != Some(bike.id) && goal.is_none_or(|goal| solid.distance_to(goal) > 0.0);
        let ray = |side: Vec3| Some(self.ray(bike.position + side, direction, reach, counts)?.contact);
        let rays = [Vec3::ZERO, flank, -flank].map(ray);
        rays.into_iter().flatten().filter(|hit| hit.normal.z < 0.5).map(|hit| hit.distance).fold(reach, f32::min)
    }
}

/// In metres.
fn look_ahead(bike: &Bike) -> f32 {
    4.0 + bike.velocity.length() * bike.driver.look_ahead
}

/// The speed from which it can about stop in this many metres.
fn stopping_speed(bike: &Bike, room: f32) -> f32 {
    (2.0 * bike.class.brake * room).sqrt() * 0.8 + 3.0
}

/// As `steer` gives them, on the road unrolled, since a loop has no plan.
fn steer_on_magnet(bike: &Bike, route: &Route, aim: &Aim) -> (f32, f32, f32) {
    let (reach, section) = ((aim.along - route.along).max(4.0), route.road.at(route.along));
    let bend = (0..4).map(|step| route.road.at(route.along + reach * step as f32 / 5.0).curvature).sum::<f32>() / 4.0;
    let wanted = libm::atan2f(route.offset - aim.offset, reach) + bend * reach / 2.0;
    let angle = |way: Vec3| libm::atan2f(-way.dot(section.right), way.dot(section.forward));
    let nose = angle(bike.forward());
    let slip =
        if bike.velocity.length() > 5.0 { wrap_angle(angle(bike.velocity) - nose).clamp(-0.5, 0.5) } else { 0.0 };
    (wrap_angle(wanted - nose - 0.6 * slip), reach, f32::MAX)
}

/// Beyond a stage's finish, the speed that stops a bike short of the end and of those that came before it.
fn parking_speed(bike: &Bike, route: &Route) -> f32 {
    if route.main.is_closed() {
        return f32::MAX;
    }
    let bay = route.main.extent().1 - 8.0 - 5.0 * (bike.place.saturating_sub(1) % 10) as f32;
    (1.2 * bike.class.brake * (bay - bike.progress.along).max(0.0)).sqrt()
}

/// The controls for a yaw rate, positive to the left, and a speed limit.
fn controls(bike: &Bike, yaw_rate: f32, limit: f32) -> Input {
    let speed = bike.velocity.dot(bike.forward());
    let top = bike.engine_stat(EngineStat::TopSpeed).max(0.1);
    Input {
        throttle: Axis::new(limit / top),
        brake: Axis::new(((speed - limit) / 2.0).max(0.0)),
        steer: Axis::new(-yaw_rate / turn_rate(bike, speed.abs()).max(0.01)),
        ..Input::default()
    }
}

impl crate::Pickup {
    /// The AI goes for any box, and for a dropped item when its slot is empty.
    fn is_wanted_by(&self, bike: &Bike) -> bool {
        let has_room = |item: &crate::Def<crate::Item>| bike.slots[item.slot].is_none() || self.kind.pool.is_some();
        self.is_active() && self.is_for(bike.id) && self.item.as_ref().is_some_and(has_room)
    }
}
