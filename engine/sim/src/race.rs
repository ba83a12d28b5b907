//! The course of a race: the freeze, rounds, places and the end.

use glam::Vec3;
use pitlane_track::{Pose, Road, yaw_of};
use serde::Serialize;

use crate::physics::hover_height;
use crate::queue::News;
use crate::rng::Rng;
use crate::{Bike, BikeId, Def, Event, Leg, Mode, Seat, Sequel, World, seconds};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Freeze,
    Running,
    Intermission,
    Over,
}

#[derive(Clone, Debug, Serialize)]
pub struct Race {
    pub mode: Def<Mode>,
    pub laps: u32,
    pub round: u32,
    pub phase: Phase,
    /// The tick at which a freeze or an intermission ends.
    pub(crate) phase_ends: u64,
    /// Ticks run since the last freeze.
    pub(crate) elapsed: u64,
    /// How many races of its series have come before.
    #[serde(skip)]
    pub(crate) before: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sequel: Option<Box<Sequel>>,
}

impl Bike {
    /// Whether the race need not wait for it.
    fn is_done(&self) -> bool {
        self.finish_time.is_some() || self.retired_at.is_some() || !self.is_ranked()
    }

    fn line_up(&mut self, road: Option<&Road>, ground: Pose, distance: f32) {
        self.home = (ground.position + Vec3::Z * hover_height(self), ground.yaw);
        self.set_down(self.home.0, ground.yaw);
        self.start_at(road, distance);
    }
}

impl World {
    /// Seconds since the freeze ended. It stops with the round.
    pub fn race_time(&self) -> f64 {
        seconds(self.race.elapsed)
    }

    /// Seconds left of a freeze or an intermission, and otherwise 0.
    pub fn countdown(&self) -> f64 {
        match self.race.phase {
            Phase::Freeze | Phase::Intermission => seconds(self.race.phase_ends.saturating_sub(self.tick)),
            Phase::Running | Phase::Over => 0.0,
        }
    }

    /// Makes a freeze or an intermission last this many more ticks. Returns false, and does nothing, at any other time.
    pub fn set_countdown(&mut self, ticks: u64) -> bool {
        let is_counting = matches!(self.race.phase, Phase::Freeze | Phase::Intermission);
        if is_counting {
            self.race.phase_ends = self.tick + ticks;
        }
        is_counting
    }

    /// The bikes that are ranked, by place.
    pub fn standings(&self) -> Vec<&Bike> {
        let mut bikes: Vec<&Bike> = self.bikes.iter().filter(|bike| bike.is_ranked()).collect();
        bikes.sort_by_key(|bike| bike.place);
        bikes
    }

    /// Returns false, and does nothing, unless a round is running.
    pub fn end_round(&mut self, winner: Option<u32>) -> bool {
        let running = self.race.phase == Phase::Running;
        if running {
            (self.race.phase, self.race.phase_ends) = (Phase::Intermission, self.tick + self.race.mode.intermission);
            self.events.push(Event::RoundEnd { winner });
        }
        running
    }

    /// Ends the whole race with the places as they stand. Every bike that has not retired finishes.
    pub fn end_race(&mut self) {
        self.end_race_in_order(&[]);
    }

    /// The same, with these bikes in the first places.
    pub fn end_race_in_order(&mut self, first: &[BikeId]) {
        let first = if self.race.phase == Phase::Over { &[] } else { first };
        self.rank();
        let place = |bike: &Bike| first.iter().position(|id| *id == bike.id).filter(|_| bike.is_ranked());
        let mut order: Vec<_> =
            self.bikes.iter().map(|it| (place(it).unwrap_or(usize::MAX), it.place, it.id)).collect();
        order.sort();
        order.into_iter().zip(1..).for_each(|((.., id), place)| self.bike_mut(id).place = place);
        let now = self.race_time();
        for bike in self.bikes.iter_mut().filter(|bike| !bike.is_done()) {
            bike.finish_time = Some(now);
            self.events.push(Event::Finish { bike: bike.id });
        }
        self.be_over();
    }

    fn be_over(&mut self) {
        if std::mem::replace(&mut self.race.phase, Phase::Over) != Phase::Over {
            self.events.tell(News::RaceEnd);
        }
    }

    /// Takes a bike out for good. It ranks behind all that go on, and ahead of those that retired before it.
    pub fn retire(&mut self, id: BikeId) -> bool {
        let bike = &mut self.bikes[id.index()];
        let racing = bike.retired_at.is_none() && bike.finish_time.is_none();
        if racing {
            bike.retired_at = Some(self.tick);
            bike.effects.clear();
            self.rank();
        }
        racing
    }

    pub(crate) fn begin_round(&mut self, freeze: u64) {
        self.race.round += 1;
        (self.race.phase_ends, self.race.elapsed) = (self.tick + freeze, 0);
        self.race.phase = Phase::Freeze;
        self.place_bodies(|_| true);
        self.events.push(Event::RoundStart { round: self.race.round });
        self.advance_phase();
    }

    pub(crate) fn advance_phase(&mut self) {
        match self.race.phase {
            Phase::Freeze if self.tick >= self.race.phase_ends => {
                self.race.phase = Phase::Running;
                self.events.push(Event::Go);
            }
            Phase::Intermission if self.tick >= self.race.phase_ends => {
                self.clear_round();
                self.begin_round(self.race.mode.freeze);
            }
            Phase::Running if self.bikes.iter().all(Bike::is_done) && self.bikes.iter().any(Bike::is_ranked) => {
                self.be_over()
            }
            _ => {}
        }
    }

    /// What was thrown or dropped goes, and timed effects with it. What the bikes hold stays.
    fn clear_round(&mut self) {
        self.retain_bodies(|_| false);
        self.retain_timers(|_| false);
        self.reset_pickups();
        let road = self.terrain.course.road.as_ref();
        for bike in self.bikes.iter_mut().filter(|bike| bike.retired_at.is_none()) {
            let (position, yaw) = bike.home;
            bike.set_down(position, yaw);
            bike.start_at(road, road.map_or(0.0, |road| road.ahead(0.0, road.project(position).distance)));
            bike.effects.retain(|running| running.until.is_none());
            (bike.hull, bike.wrecked_at, bike.finish_time) = (bike.class.hull, None, None);
        }
    }

    /// Where a bike starts, and how far along the road that is. On a road the first bikes, which are the seats, start last.
    pub(crate) fn grid_place(&self, index: usize, count: usize) -> (Pose, f32) {
        let course = &self.terrain.course;
        course.start(if course.road.is_some() { count - 1 - index } else { index }, count)
    }

    /// Starts a bike from a point on the ground instead of the grid, facing along the road.
    pub fn start_from(&mut self, id: BikeId, ground: Vec3) {
        let (bike, course) = (&mut self.bikes[id.index()], &self.terrain.course);
        let (road, spot) =
            (course.road.as_ref(), course.road.as_ref().map(|road| road.find(ground)).unwrap_or_default());
        let forward = road.map_or(-ground, |road| road.section_at(spot).forward);
        bike.set_down(ground + course.up_at(ground) * hover_height(bike), yaw_of(forward));
        bike.start_on(road, spot);
        bike.stand(course);
        bike.progress.joined_late = true;
    }

    /// Deals out the classes and the grid places anew, so that over many races neither goes with a bike's id. Teams keep
    /// their line-up, and an arena its starts.
    pub fn shuffle_field(&mut self, seed: u64) {
        let (mut rng, terrain, count) = (Rng(!seed), self.terrain.clone(), self.grid_size());
        let mut deal = || {
            let mut order: Vec<usize> = (0..count).collect();
            order.sort_by_cached_key(|_| rng.next().to_bits());
            order
        };
        let classes: Vec<_> = deal().into_iter().map(|index| self.bikes[index].class.clone()).collect();
        for (index, (class, place)) in classes.into_iter().zip(deal()).enumerate() {
            if self.race.mode.teams.is_none() {
                self.bikes[index].set_class(class);
            }
            if let Some(road) = &terrain.course.road {
                let (pose, distance) = self.grid_place(place, count);
                self.bikes[index].line_up(Some(road), pose, distance);
            }
        }
        self.rank();
    }

    pub(crate) fn fill_grid(&mut self, count: usize, seats: &[Seat], leg: &Leg) {
        let terrain = self.terrain.clone();
        let road = terrain.course.road.as_ref();
        let mut from_the_front: Vec<usize> =
            (0..count).map(|slot| if road.is_some() { count - 1 - slot } else { slot }).collect();
        from_the_front
            .sort_by_key(|index| leg.grid.iter().position(|id| *id as usize == index + 1).unwrap_or(usize::MAX));
        for (index, seat) in self.deal_seats(count, seats, leg).into_iter().enumerate() {
            let (pose, distance) =
                terrain.course.start(from_the_front.iter().position(|it| *it == index).unwrap_or(index), count);
            let team = self.race.mode.teams.map(|teams| index as u32 % teams + 1);
            let id = self.add_bike(crate::Entrant { pose, is_player: false, team, class: None });
            self.set_seat(id, seat);
            self.bike_mut(id).line_up(road, pose, distance);
        }
        self.repaint_bots();
        self.rank();
    }

    pub(crate) fn rank(&mut self) {
        if self.race.phase == Phase::Over {
            return;
        }
        let by_laps = self.race.mode.laps && self.terrain.course.road.is_some();
        let key = |bike: &Bike| match (bike.retired_at, bike.finish_time) {
            _ if !bike.is_ranked() => (3, f64::from(bike.is_removed()), 0.0),
            (Some(tick), _) => (2, -(tick as f64), f64::from(bike.place)),
            (_, Some(time)) => (0, time, 0.0),
            _ if by_laps => (1, -bike.distance, 0.0),
            _ => (1, -bike.score, -bike.damage_dealt),
        };
        let mut order: Vec<_> = self.bikes.iter().map(|bike| (key(bike), bike.id)).collect();
        order.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        for (index, (_, id)) in order.into_iter().enumerate() {
            self.bike_mut(id).place = index as u32 + 1;
        }
    }
}
