//! Which way the AI takes at a fork, and the road as it then sees it.

use glam::Vec3;
use pitlane_track::{Jump, Road};

use crate::catalog::EngineStat;
use crate::line::{Effort, Line};
use crate::{Bike, World};

/// In metres: how far before a fork a bike starts to line up for it.
const NOTICE: f32 = 70.0;
/// Even the worse way is taken this often, which keeps a field apart.
const LEAST_SHARE: f32 = 0.15;
/// The seconds that a gap is thought to cost.
const GAP_RISK: f32 = 0.3;

/// The way that a bike means to follow. A branch's road begins before the fork and goes on past the join.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub(crate) main: &'a Road,
    pub(crate) way: usize,
    pub(crate) road: &'a Road,
    pub(crate) line: &'a Line,
    /// Where the bike is on it.
    pub(crate) along: f32,
    pub(crate) offset: f32,
}

impl Route<'_> {
    /// The main road's distance, this far ahead of the bike.
    pub(crate) fn distance(&self, ahead: f32) -> f32 {
        self.main.byway(self.way).map_or(self.along + ahead, |byway| byway.distance(self.along + ahead))
    }

    /// Its own distance and offset for something that lies at those on any way, unless that is no more than `margin` beside it.
    pub(crate) fn place(&self, position: Vec3, (distance, offset): (f32, f32), margin: f32) -> Option<(f32, f32)> {
        if self.main.byways().is_empty() {
            return Some((distance, offset));
        }
        let near = self.main.byway(self.way).map_or(distance, |byway| byway.along(self.main, distance));
        let at = self.road.project_from(position, near);
        let is_on = at.offset.abs() < self.road.at(at.distance).width / 2.0 + margin && at.height.abs() < 4.0 + margin;
        is_on.then_some((at.distance, at.offset))
    }
}

impl World {
    /// `None` in an arena.
    pub(crate) fn route(&self, bike: &Bike) -> Option<Route<'_>> {
        let (main, (on, along)) = (self.terrain.course.road.as_ref()?, bike.progress.place());
        let way = match main.byway(on) {
            Some(byway) if along < byway.joins => on,
            _ => self.fork_ahead(bike, main).unwrap_or(on),
        };
        let (road, line) = (main.way(way), &self.terrain.lines[way]);
        let (along, offset) = if way == on {
            (along, bike.progress.offset)
        } else {
            let near = main.byway(way).map_or(bike.progress.along, |byway| byway.along(main, bike.progress.along));
            let at = road.project_from(bike.position, near);
            (at.distance, at.offset)
        };
        Some(Route { main, way, road, line, along, offset })
    }

    /// The first branch that the bike is coming to and wants, while it can still get there.
    fn fork_ahead(&self, bike: &Bike, main: &Road) -> Option<usize> {
        let near = main.byways().iter().zip(1..).filter_map(|(byway, way)| {
            let ahead = main.ahead(bike.progress.along, byway.from);
            let is_in_reach = || {
                let at = byway.road.project_from(bike.position, byway.along(main, bike.progress.along));
                let beside = at.offset.abs() - byway.road.at(at.distance).width / 2.0;
                at.distance < byway.parts && beside < (byway.parts - at.distance) * 0.3
            };
            let is_due = ahead < NOTICE && ahead > byway.from - byway.distance(byway.parts);
            (is_due && self.prefers(bike, main, way, ahead) && is_in_reach()).then_some((ahead, way))
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, way)| way)
    }

    /// The quicker way is the likelier. The answer is the same all the way up to the fork, and drawn anew for each lap.
    fn prefers(&self, bike: &Bike, main: &Road, way: usize, ahead: f32) -> bool {
        let time = |effort: &Effort| {
            let pace = |surface: Option<usize>| {
                self.surface_of(main, surface).map_or(1.0, |surface| {
                    let [speed, grip] = [EngineStat::TopSpeed, EngineStat::Grip].map(|it| surface.stats.of(it) as f32);
                    (speed * (0.85 + 0.15 * grip.min(1.0))).max(0.01)
                })
            };
            effort.seconds.iter().map(|(surface, seconds)| seconds / pace(*surface)).sum::<f32>()
                + effort.gaps as f32 * GAP_RISK
        };
        let [straight_on, by_branch] = self.terrain.forks[way - 1].each_ref().map(time);
        let share = (0.5 + 0.2 * (straight_on - by_branch)).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
        let lap = ((bike.distance + f64::from(ahead - main.byways()[way - 1].from)) / f64::from(main.length())).round();
        let seed = u64::from(bike.bias.to_bits()) << 32 | u64::from(lap as i32 as u16) << 8 | way as u64;
        (crate::rng::Rng(seed).next() as f32) < share
    }

    /// The jump off a ramp that a bike on this route is coming to, or is in.
    pub(crate) fn ramp_ahead(&self, route: &Route) -> Option<&Jump> {
        let is_due = |jump: &&Jump| {
            let from = match route.main.byway(route.way) {
                Some(byway) if jump.way == 0 => {
                    Some(byway.along(route.main, jump.from)).filter(|it| !(0.0..route.road.length()).contains(it))
                }
                _ => Some(jump.from).filter(|_| jump.way == route.way),
            };
            from.is_some_and(|from| (-3.0..55.0).contains(&route.road.ahead(route.along, from)))
        };
        self.terrain.ramps.iter().find(is_due)
    }
}
