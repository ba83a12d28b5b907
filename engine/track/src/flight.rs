//! How a bike flies over each gap. The hover spring here is the simulation's, and a test there holds the two together.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::{Course, Prop, PropShape, Road, TrackFile, heading};

const DT: f32 = 1.0 / 60.0;
/// How near a gap a ramp must be to serve it.
const RAMP_REACH: f32 = 30.0;
/// The bike is followed from this far before the gap.
const RUN_UP: f32 = 45.0;
/// Its speed is worked out from this far before that.
const APPROACH: f32 = 150.0;
/// Its centre must be this far above the far edge, or it strikes that.
const LEAST_HEIGHT: f32 = 0.3;

/// The bike that jumps are judged for. The default is the stock one, at the pace of the slowest bots.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Flyer {
    pub speed: f32,
    pub thrust: f32,
    /// In radians a second.
    pub turn: f32,
    pub hover_height: f32,
    pub gravity: f32,
    /// The factor on its speed for each surface that has one.
    pub surfaces: BTreeMap<String, f32>,
}

impl Default for Flyer {
    fn default() -> Self {
        Self {
            speed: 28.0 * 0.87,
            thrust: 22.0,
            turn: 1.8,
            hover_height: 1.2,
            gravity: 25.0,
            surfaces: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    Lands,
    /// It is level with the far edge after only this many metres of the gap.
    FallsShort(f32),
    /// The road has turned away from under it.
    MissesTheRoad,
}

/// A gap, and a bike's flight over it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Jump {
    pub way: usize,
    /// The distances along that way of its two edges.
    pub from: f32,
    pub to: f32,
    /// The index of the prop that is its ramp.
    pub ramp: Option<usize>,
    /// Right of the centre line: where a bike should take off, and how far to either side of that it may.
    pub offset: f32,
    pub leeway: f32,
    /// The path of the bike's centre, from before it takes off until it lands or has fallen.
    pub arc: Vec<Vec3>,
    pub outcome: Outcome,
}

impl Course {
    pub fn jumps(&self, flyer: &Flyer) -> Vec<Jump> {
        let Some(main) = &self.road else { return Vec::new() };
        let mut jumps = Vec::new();
        for (way, road) in main.ways().enumerate() {
            let is_gap = |index: isize| road.section(index).gap;
            for first in road.pieces().filter(|index| is_gap(*index as isize) && !is_gap(*index as isize - 1)) {
                let count = (first as isize..).take(road.sections().len()).take_while(|index| is_gap(*index)).count();
                let [from, to] = [first, first + count].map(|index| edge(road, road.distance_of(index)));
                jumps.push(self.file.jump(main, way, (from, to), flyer));
            }
        }
        jumps
    }
}

impl TrackFile {
    pub(crate) fn jump(&self, main: &Road, way: usize, (from, to): (f32, f32), flyer: &Flyer) -> Jump {
        let (road, props) = (main.way(way), &self.props);
        let lip = road.at(from);
        let serves = |(index, prop): (usize, &Prop)| {
            let is_near = prop.at.vec().distance(lip.position) < RAMP_REACH + lip.width;
            let at = (is_near && prop.shape() == PropShape::Ramp).then(|| road.project(prop.at.vec()))?;
            let (before, along) = (road.ahead(at.distance, from), heading(prop.yaw()).dot(lip.forward));
            let is_on_road = at.offset.abs() < road.at(at.distance).width / 2.0 && at.height.abs() < 2.0;
            (is_on_road && along > 0.7 && (-2.0..RAMP_REACH).contains(&before)).then_some((before, index, at.offset))
        };
        let ramp = props.iter().enumerate().filter_map(serves).min_by(|a, b| a.0.total_cmp(&b.0));
        let (offset, leeway) =
            ramp.map_or((0.0, lip.width / 2.0), |(_, index, offset)| (offset, props[index].size().y / 2.0));
        let mut jump = Jump {
            way,
            from,
            to,
            ramp: ramp.map(|it| it.1),
            offset,
            leeway,
            arc: Vec::new(),
            outcome: Outcome::FallsShort(0.0),
        };
        let top_speed = |distance: f32| {
            let surface =
                road.stretch_at(distance).surface.and_then(|index| flyer.surfaces.get(&main.surfaces()[index]));
            flyer.speed * surface.unwrap_or(&1.0).min(1.0)
        };
        jump.fly(road, ramp.map(|it| &props[it.1]), flyer, speed_at(road, way, from - 5.0, flyer, top_speed));
        jump
    }
}

/// The distance of the point that an edge of a gap belongs to, which does not shift as the sections do.
fn edge(road: &Road, distance: f32) -> f32 {
    let before = road.stations()[road.point_before(road.wrap(distance + road.spacing() * 0.51))];
    let shift = road.ahead(distance, before);
    if shift.abs() <= road.spacing() * 1.01 { distance + shift } else { distance }
}

/// How fast a bike is at a distance, after the corners, the surfaces and the standing start before it.
fn speed_at(road: &Road, way: usize, distance: f32, flyer: &Flyer, top_speed: impl Fn(f32) -> f32) -> f32 {
    let start = if way == 0 { (distance - APPROACH).max(-5.0) } else { distance - APPROACH };
    let mut speed: f32 = if way == 0 && start < -4.0 { 1.0 } else { flyer.speed };
    for step in 0..(distance - start) as u32 {
        let here = start + step as f32;
        let bend = ((-3..=3).map(|aside| road.at(here + aside as f32 * 4.0).curvature).sum::<f32>() / 7.0).abs();
        let share = (speed / top_speed(here).max(0.1)).min(1.0);
        speed = (speed * speed + 2.0 * flyer.thrust * (1.0 - share * share * share * share)).sqrt();
        speed = speed.min(top_speed(here)).min(flyer.turn * 0.6 * (bend.max(1e-3).recip() + 4.0));
    }
    speed.max(1.0)
}

/// How high a ramp is under a point, with the normal of its top.
fn on_ramp(ramp: &Prop, position: Vec3) -> Option<(f32, Vec3)> {
    let (size, forward, relative) = (ramp.size(), heading(ramp.yaw()), position - ramp.at.vec());
    let share = relative.dot(forward) / size.x + 0.5;
    ((0.0..=1.0).contains(&share) && forward.cross(relative).z.abs() <= size.y / 2.0)
        .then(|| (ramp.at.vec().z + size.z * share, (Vec3::Z * size.x - forward * size.z).normalize()))
}

impl Jump {
    /// The length of the gap.
    pub fn length(&self) -> f32 {
        self.to - self.from
    }

    fn fly(&mut self, road: &Road, ramp: Option<&Prop>, flyer: &Flyer, speed: f32) {
        let is_road = |distance: &f32| !road.at(*distance).gap;
        let run_up = (2..RUN_UP as u32).map(|back| self.from - back as f32).take_while(is_road).last();
        let mut distance = run_up.unwrap_or(self.from - 1.0);
        let start = road.at(distance);
        let (mut position, mut velocity) =
            (start.point(self.offset) + start.up * flyer.hover_height, start.forward * speed);
        // In a file of version 1 the far edge may lie a section late.
        let (far, mut is_across) = (road.at(self.to).point(self.offset).z, false);
        for _ in 0..600 {
            let place = road.project_from(position, distance);
            distance += road.ahead(distance, place.distance);
            let section = road.at(distance);
            let is_over_gap = (self.from..self.to + road.spacing() / 2.0).contains(&distance);
            let surface = (!is_over_gap).then_some((place.height, section.up));
            let top =
                ramp.and_then(|ramp| on_ramp(ramp, position)).map(|(z, normal)| ((position.z - z) * normal.z, normal));
            let ground = top.into_iter().chain(surface).min_by(|a, b| a.0.total_cmp(&b.0));
            if distance > self.from - 20.0 {
                self.arc.push(position);
            }
            if distance >= self.from && !is_across && (position.z > far + LEAST_HEIGHT || velocity.z > 0.0) {
                self.outcome = Outcome::FallsShort((distance - self.from - road.spacing() / 2.0).max(0.0));
            }
            if distance > self.from && !is_over_gap {
                if !is_across && place.height < LEAST_HEIGHT {
                    return;
                }
                is_across = true;
                if place.offset.abs() > section.width / 2.0 - 0.5
                    || (section.gap && place.height < flyer.hover_height + 0.5)
                {
                    self.outcome = Outcome::MissesTheRoad;
                    return;
                } else if place.height < flyer.hover_height + 0.5 {
                    self.outcome = Outcome::Lands;
                    return;
                }
            } else if distance > self.from && position.z < far - 8.0 && velocity.z < 0.0 {
                return;
            }
            match ground.filter(|(height, _)| *height < flyer.hover_height + 0.5) {
                Some((height, normal)) => {
                    let forward = section.forward.reject_from_normalized(normal).normalize_or(section.forward);
                    let rise = velocity.dot(normal);
                    let lift = (110.0 * (flyer.hover_height - height) - 15.0 * rise).max(-0.8 * flyer.gravity);
                    let along = velocity.reject_from_normalized(normal).length().min(speed);
                    // The bike's ball stops what the spring cannot.
                    let rise = (rise + lift * DT).max((flyer.hover_height * 0.75 - height).min(0.0) / DT);
                    velocity = forward * along + normal * rise;
                }
                None => velocity.z -= flyer.gravity * DT,
            }
            position += velocity * DT;
        }
    }
}
