//! The engine's own driving: follows the racing line, or crosses an arena. A mod's driver may change what it decides.

use glam::Vec3;
use pitlane_track::{Road, heading, yaw_of};

use crate::catalog::EngineStat;
use crate::hover::{turn_rate, wrap_angle};
use crate::line::{Line, MARGIN};
use crate::{Axis, Bike, Body, Input, World};

/// The room that the AI wants between its centre and a rival's.
const PASSING_ROOM: f32 = 2.8;
/// How far ahead it looks for a box, and how many it weighs.
const LURE_REACH: f32 = 45.0;
const MAX_LURES: usize = 64;

impl World {
    pub(crate) fn pilot(&self, bike: &Bike) -> Input {
        let input = match (&self.terrain.course.road, &self.terrain.line) {
            (Some(road), Some(line)) => self.follow(bike, road, line),
            _ => self.route_to(bike, self.roam_target(bike)),
        };
        let throttle = Axis::new(input.throttle.get().min(bike.driver.pace) * (1.0 - self.easing(bike)));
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
        match (&self.terrain.course.road, &self.terrain.line) {
            (Some(road), Some(line)) => self.aim_on_road(bike, road, line).0,
            _ => self.roam_target(bike),
        }
    }

    /// With how far ahead a solid begins, if one is on the road there.
    fn aim_on_road(&self, bike: &Bike, road: &Road, line: &Line) -> (Vec3, Option<f32>) {
        let distance = bike.progress.along + look_ahead(bike);
        let ahead = road.at(distance);
        let on_line = line.offsets[road.locate(distance).0] + bike.bias;
        let offset = self.round_rivals(bike, road, self.pickup_lane(bike, road).unwrap_or(on_line));
        let room = |side: f32| side * (side * ahead.edge(side) - MARGIN * 0.8).max(0.0);
        let offset = offset.clamp(room(-1.0), room(1.0));
        match self.way_past_solids(bike, road, offset) {
            // The line to a point beyond the solid would cut its corner.
            Some((past, solid))
                if (0.0..look_ahead(bike)).contains(&solid) && (past - bike.progress.offset).abs() > 0.7 =>
            {
                (road.at(bike.progress.along + (solid - 1.0).max(1.0)).point(past), Some(solid))
            }
            Some((past, solid)) => (ahead.point(past), Some(solid)),
            None => (ahead.point(offset), None),
        }
    }

    fn follow(&self, bike: &Bike, road: &Road, line: &Line) -> Input {
        let (speed, mut reach) = (bike.velocity.length(), look_ahead(bike));
        let (aim, solid) = self.aim_on_road(bike, road, line);
        let mut wanted = yaw_of(aim - bike.position);

        let course = &self.terrain.course;
        let blocked =
            |step: u8| course.touches_prop(bike.position + heading(wanted) * f32::from(step) * reach / 3.0, 2.0);
        if (1..=5).any(blocked) {
            wanted = self.clear_heading(bike, wanted, reach * 1.6, None).0;
        }
        let mut careful = f32::MAX;
        if solid.is_some_and(|ahead| ahead < reach) {
            reach = reach.min(aim.distance(bike.position)).max(4.0);
            wanted = self.clear_heading(bike, wanted, reach.min(6.0), None).0;
            let run = self.free_run(bike, bike.yaw, reach, None);
            careful = if run < reach { stopping_speed(bike, run) + 5.0 } else { careful };
        }

        // Pure pursuit, from between where the bike points and where it slides.
        let slip = if speed > 5.0 { wrap_angle(yaw_of(bike.velocity) - bike.yaw).clamp(-0.5, 0.5) } else { 0.0 };
        let error = wrap_angle(wanted - bike.yaw - 0.6 * slip);
        let limit = if error.abs() > 1.0 { 7.0 } else { corner_speed(bike, road, line).min(careful) };
        controls(bike, 2.4 * speed.max(8.0) * error / reach, limit)
    }

    /// The offset of the pickup that is worth steering for, if there is one.
    fn pickup_lane(&self, bike: &Bike, road: &Road) -> Option<f32> {
        let (from, to) = (bike.progress.along, bike.progress.along + LURE_REACH);
        let past_the_line = (to > road.length()).then(|| self.pickups.lures(Some((0.0, to - road.length()))));
        let ahead = self.pickups.lures(Some((from, to))).chain(past_the_line.into_iter().flatten());
        let detours = ahead.take(MAX_LURES).filter_map(|pickup| {
            let (distance, offset) = pickup.on_road?;
            let (ahead, aside) = (road.ahead(bike.progress.along, distance), (offset - bike.progress.offset).abs());
            let in_reach = ahead > 1.0 && ahead < LURE_REACH && aside < ahead * 0.3 + 1.5;
            (in_reach && pickup.is_wanted_by(bike)).then_some((aside + ahead * 0.1, offset))
        });
        detours.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, offset)| offset)
    }

    /// Moves `offset` to the roomier side of the nearest rival that is in the way.
    fn round_rivals(&self, bike: &Bike, road: &Road, offset: f32) -> f32 {
        let in_the_way =
            self.bikes.iter().filter(|other| other.id != bike.id && other.is_active()).filter_map(|other| {
                let ahead = road.ahead(bike.progress.along, other.progress.along);
                let closing = (bike.velocity - other.velocity).dot(bike.forward()).max(0.0);
                let near = ahead > -2.0 && ahead < 5.0 + closing * 1.1;
                let (low, high) = (offset.min(bike.progress.offset), offset.max(bike.progress.offset));
                let crossed = (low - PASSING_ROOM..high + PASSING_ROOM).contains(&other.progress.offset);
                (near && crossed).then_some((ahead, other.progress.offset))
            });
        let Some((ahead, theirs)) = in_the_way.min_by(|a, b| a.0.total_cmp(&b.0)) else { return offset };
        let side = (bike.progress.offset - theirs).signum();
        let fits = side * (road.at(bike.progress.along + ahead).edge(side) - theirs) > PASSING_ROOM + 1.2;
        let side = if fits || ahead < 3.0 { side } else { -side };
        theirs + side * (side * (offset - theirs)).max(PASSING_ROOM)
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

/// The fastest speed from which the bike can still brake for every corner ahead.
fn corner_speed(bike: &Bike, road: &Road, line: &Line) -> f32 {
    let speed = bike.velocity.length();
    let brake = bike.class.brake.max(1.0) * 0.8;
    let grip = (bike.engine_stat(EngineStat::Grip) / 4.0).clamp(0.6, 1.0);
    let rate = turn_rate(bike, speed) * bike.driver.cornering * grip;
    let first = road.locate(bike.progress.along).0;
    let steps = ((speed * speed / (2.0 * brake) + 8.0) / road.spacing()).min(200.0) as usize;
    let allowed = (0..=steps).map(|step| {
        let corner = line.radii[(first + step) % line.radii.len()] * rate;
        corner * corner + 2.0 * brake * step as f32 * road.spacing()
    });
    allowed.fold(f32::MAX, f32::min).sqrt()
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
