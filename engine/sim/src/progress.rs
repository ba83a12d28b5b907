//! Where each bike is along the road: gates, laps, and rescues for a bike that is stuck or has left it.

use glam::Vec3;
use pitlane_track::{Road, Spot, yaw_of};
use serde::Serialize;

use crate::catalog::EngineStat;
use crate::physics::hover_height;
use crate::{Bike, BikeId, DT, Event, Phase, World, ticks};

/// A bike that stays within this distance of one spot with its throttle open is stuck.
const STUCK_RADIUS: f32 = 2.0;
/// In m/s. So is one that creeps along a wall more slowly than this.
const CREEP: f32 = 2.5;
const OFF_ROAD_SECONDS: f64 = 1.0;
const RESCUE_COOLDOWN_SECONDS: f64 = 1.0;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Progress {
    /// Within the lap, on the main road.
    pub(crate) along: f32,
    /// On its own way.
    pub(crate) offset: f32,
    /// Its first lap began part of the way round.
    pub(crate) joined_late: bool,
    /// `along` when the bike was last on the road.
    safe: f32,
    anchor: Vec3,
    stuck_ticks: u64,
    lost_ticks: u64,
    next_rescue: u64,
    /// It waits until this tick, after being carried forwards.
    held_until: u64,
    /// On a branch: its way, and the distance along that.
    #[serde(skip_serializing_if = "Option::is_none")]
    aside: Option<(usize, f32)>,
    /// `aside` when the bike was last on the road.
    #[serde(skip_serializing_if = "Option::is_none")]
    safe_aside: Option<(usize, f32)>,
}

impl Progress {
    /// Its way, and the distance along that.
    pub(crate) fn place(&self) -> (usize, f32) {
        self.aside.unwrap_or((0, self.along))
    }

    pub(crate) fn leave_branches(&mut self) {
        (self.aside, self.safe_aside) = (None, None);
    }

    fn mark_safe(&mut self) {
        (self.safe, self.safe_aside) = (self.along, self.aside);
    }
}

impl Bike {
    /// Starts the count at `distance` from the start line.
    pub(crate) fn start_at(&mut self, road: Option<&Road>, distance: f32) {
        let along = road.map_or(0.0, |road| road.wrap(distance));
        self.progress = Progress { along, safe: along, ..Progress::default() };
        (self.distance, self.gates) = (f64::from(distance), 0);
        self.lap_times.clear();
    }

    /// The same on any way.
    pub(crate) fn start_on(&mut self, road: Option<&Road>, spot: Spot) {
        self.start_at(road, spot.distance);
        self.progress.aside = (spot.way > 0).then_some((spot.way, spot.along));
        self.progress.mark_safe();
    }

    /// For how many seconds it has got nowhere with its throttle open.
    pub fn stuck_for(&self) -> f64 {
        crate::seconds(self.progress.stuck_ticks)
    }

    /// The branch that it is on, from 1.
    pub fn branch(&self) -> Option<usize> {
        self.progress.aside.map(|(way, _)| way)
    }

    pub(crate) fn locate(&self, road: &Road) -> Spot {
        let (way, along) = self.progress.place();
        road.follow(self.position, way, along)
    }

    fn advance(&mut self, road: &Road, to: Spot) {
        self.progress.aside = (to.way > 0).then_some((to.way, to.along));
        self.distance += f64::from(road.ahead(self.progress.along, to.distance));
        (self.progress.along, self.progress.offset) = (to.distance, to.offset);
    }
}

impl World {
    /// Whether a bike is waiting out a rescue that carried it forwards.
    pub fn is_held(&self, id: BikeId) -> bool {
        self.tick < self.bike(id).progress.held_until
    }

    /// Where a bike is on the road; `None` in an arena.
    pub fn spot_of(&self, bike: &Bike) -> Option<Spot> {
        let road = self.terrain.course.road.as_ref()?;
        // A bike that is only posed has not been followed.
        Some(
            Some(bike.locate(road))
                .filter(|spot| road.holds(*spot, 2.0) && spot.height.abs() < 10.0)
                .unwrap_or_else(|| road.find(bike.position)),
        )
    }

    /// Its distance changes by the shorter way round the road, so no chain of moves backwards gains a lap.
    pub fn teleport(&mut self, id: BikeId, position: Vec3, yaw: Option<f32>) {
        let bike = &mut self.bikes[id.index()];
        (bike.position, bike.previous, bike.yaw) = (position, position, yaw.unwrap_or(bike.yaw));
        if let Some(road) = &self.terrain.course.road {
            bike.advance(road, road.find(position));
            bike.stand(&self.terrain.course);
        }
    }

    /// Says how far a bike has come, over all laps, to within the half lap that its place on the road decides. The gates that it
    /// has passed stay passed, and those that it has been carried beyond count.
    pub fn set_distance(&mut self, id: BikeId, distance: f64) {
        let (bike, Some(road)) = (&mut self.bikes[id.index()], &self.terrain.course.road) else { return };
        let distance = if road.is_closed() { distance } else { road.wrap(distance as f32).into() };
        let along = if road.is_closed() { distance.rem_euclid(f64::from(road.length())) } else { distance } as f32;
        // Where the road crosses itself, the stretch that was named is the one.
        let near = road.follow(bike.position, 0, along);
        let is_there = road.section_at(near).point(near.offset).distance(bike.position) < 10.0
            && (road.byways().is_empty() || road.holds(near, 2.0));
        (bike.distance, bike.progress.along) = (distance, along);
        bike.advance(road, if is_there { near } else { road.find(bike.position) });
        bike.progress.mark_safe();
    }

    pub(crate) fn track_progress(&mut self) {
        for id in self.bike_ids() {
            let lost = self.follow_road(id);
            self.find_surface(id);
            self.count_gates(id);
            let bike = &mut self.bikes[id.index()];
            let moved = bike.position.distance(bike.progress.anchor) > STUCK_RADIUS
                && (!bike.is_player || bike.velocity.length() > CREEP * bike.tempo());
            // A bike that a mod has slowed to a halt is not stuck.
            let trying = bike.input.throttle.f32() * bike.engine_stat(EngineStat::TopSpeed) > 4.0
                && bike.engine_stat(EngineStat::Thrust) > 2.0;
            if moved || !trying {
                (bike.progress.anchor, bike.progress.stuck_ticks) = (bike.position, 0);
            } else {
                bike.progress.stuck_ticks += 1;
            }
            let stuck = bike.progress.stuck_ticks >= self.race.mode.rescue_after;
            let asked = bike.input.rescue && self.tick >= bike.progress.next_rescue;
            if (lost || stuck || asked) && bike.is_active() && self.race.phase != Phase::Freeze {
                let from = bike.position;
                bike.rescues += 1;
                self.put_back(id);
                self.events.push(Event::Rescue { bike: id, from });
            }
        }
    }

    /// Returns whether the bike has left the road or the arena.
    pub(crate) fn follow_road(&mut self, id: BikeId) -> bool {
        let (bike, course) = (&mut self.bikes[id.index()], &self.terrain.course);
        let Some(road) = &course.road else {
            return bike.position.z < -5.0 || (bike.position.truncate().abs() - course.arena / 2.0).max_element() > 2.0;
        };
        let here = bike.locate(road);
        let section = road.section_at(here);
        let outside = here.offset.abs() - section.width / 2.0;
        bike.advance(road, here);
        if bike.grounded && outside < 0.0 && !section.gap {
            bike.progress.mark_safe();
        }
        bike.progress.lost_ticks = if outside > 2.0 || here.height < -1.0 { bike.progress.lost_ticks + 1 } else { 0 };
        here.height < -8.0 || bike.progress.lost_ticks > ticks(OFF_ROAD_SECONDS)
    }

    fn count_gates(&mut self, id: BikeId) {
        let per_lap = self.terrain.course.gates();
        let spacing = f64::from(self.terrain.course.length()) / f64::from(per_lap);
        let (now, laps) = (self.race_time(), if self.terrain.course.is_stage() { 1 } else { self.race.laps });
        let bike = &mut self.bikes[id.index()];
        let counting = spacing > 0.0 && self.race.phase == Phase::Running && bike.progress.lost_ticks == 0;
        while counting && bike.is_active() && bike.is_ranked() && bike.finish_time.is_none() {
            let past = bike.distance - f64::from(bike.gates) * spacing;
            if past < 0.0 {
                break;
            }
            if bike.gates > 0 && bike.gates.is_multiple_of(per_lap) {
                // Two bikes that cross in one tick are told apart by how far past the line they are.
                let time = now - (past / f64::from(bike.velocity.length().max(1.0))).min(f64::from(DT));
                bike.lap_times.push(time);
                let lap = bike.lap_times.len() as u32;
                self.events.push(Event::Lap { bike: id, lap });
                if self.race.mode.laps && lap >= laps {
                    bike.finish_time = Some(time);
                    self.events.push(Event::Finish { bike: id });
                }
            }
            bike.gates += 1;
        }
    }

    /// Sets a bike down at rest: on the road where it last was, or on its starting place in an arena.
    pub(crate) fn put_back(&mut self, id: BikeId) {
        let terrain = self.terrain.clone();
        let bike = self.bike(id);
        let (before, speed) = (bike.distance, f64::from(bike.class.top_speed() * bike.tempo()).max(10.0));
        let (position, yaw) = match &terrain.course.road {
            None => bike.home,
            Some(road) => {
                let spot = self.free_place(bike, road);
                let section = road.section_at(spot);
                let position = section.point(spot.offset) + section.up * hover_height(bike);
                self.bike_mut(id).advance(road, spot);
                (position, yaw_of(section.forward))
            }
        };
        // Being carried over a gap takes as long as driving that far, or falling in would be a short cut.
        let held_until = self.tick + ticks((self.bike(id).distance - before - 3.0).max(0.0) / speed);
        let next_rescue = held_until + ticks(RESCUE_COOLDOWN_SECONDS);
        let bike = self.bike_mut(id);
        bike.set_down(position, yaw);
        bike.stand(&terrain.course);
        bike.progress = Progress { next_rescue, held_until, stuck_ticks: 0, lost_ticks: 0, ..bike.progress };
    }

    /// A spot near where the bike last was that is clear of props and other bikes. It lies beyond any gap
    /// just ahead, which could not be jumped from a standstill.
    fn free_place(&self, bike: &Bike, main: &Road) -> Spot {
        let course = &self.terrain.course;
        let (way, start) = bike.progress.safe_aside.unwrap_or((0, bike.progress.safe));
        let road = main.way(way);
        let mut distances = (0..100).map(|step| road.wrap(start + step as f32 * 3.0));
        let place = distances.find_map(|distance| {
            if (-1..12).any(|step| road.at(distance + step as f32 * 2.0).gap) {
                return None;
            }
            let section = road.at(distance);
            let mut offsets = [0.0, 0.25, -0.25].into_iter().map(|share| share * section.width);
            let free = offsets.find(|offset| {
                let spot = section.point(*offset) + section.up * hover_height(bike);
                let is_taken = |at: Vec3| course.touches_prop(at, 1.5) || self.touches_solid(at, 1.0);
                !(0..3).any(|step| is_taken(spot + section.forward * (step as f32 * 3.0)))
                    && !self.bikes.iter().any(|other| other.id != bike.id && other.position.distance(spot) < 2.5)
            });
            free.map(|offset| (distance, offset))
        });
        let (along, offset) = place.unwrap_or((start, 0.0));
        main.spot(way, along, offset)
    }
}
