//! Builds a jump, a loop, a corkscrew or a wall ride into the road, out of ordinary points that can be edited afterwards.

use std::f32::consts::TAU;

use glam::Vec3;
use pitlane_track::{Known, Point, Road, RoadPoint, Spot, Track};

use super::placing::ramp_between;
use super::plan::Plan;
use super::points::{self, tidy_bank};

/// Points this near to a stunt's ends make way for it too.
const MARGIN: f32 = 5.0;
/// What stays plain road before the start line, for the grid, and after it.
const GRID: (f32, f32) = (30.0, 8.0);
/// How far from the click a stunt may be put, to fit.
const LEEWAY: f32 = 75.0;
const LOOP_RADIUS: f32 = 17.0;
/// How far above the road the axis of a corkscrew lies.
const BARREL_RADIUS: f32 = 6.0;
/// A road that goes upside down is no wider than this.
const ROLLING_WIDTH: f32 = 12.0;
const WALL_BANK: f32 = 1.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stunt {
    Jump,
    Loop,
    Corkscrew,
    WallRide,
}

impl Stunt {
    pub(crate) const ALL: [Self; 4] = [Self::Jump, Self::Loop, Self::Corkscrew, Self::WallRide];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Jump => "Jump",
            Self::Loop => "Loop",
            Self::Corkscrew => "Corkscrew",
            Self::WallRide => "Wall ride",
        }
    }

    /// How much of the road it replaces.
    fn length(self) -> f32 {
        match self {
            Self::Jump => 64.0,
            Self::Loop => 104.0,
            Self::Corkscrew => 100.0,
            Self::WallRide => 104.0,
        }
    }

    /// As near to `spot` as there is room. Up to `tries` forms and places are tried for one that adds no problem.
    pub(crate) fn plan(
        self,
        track: &Track,
        road: &Road,
        spot: Spot,
        known: &Known,
        tries: usize,
    ) -> Result<Plan, String> {
        let (half, line) = (self.length() / 2.0, road.way(spot.way));
        let shifts =
            (0..=(LEEWAY / 5.0) as u32 * 2).map(|step| step.div_ceil(2) as f32 * [-5.0, 5.0][step as usize % 2]);
        let places = shifts.map(|shift| line.wrap(spot.along.round() + shift));
        let places = places.filter(|middle| has_room(road, spot.way, middle - half - MARGIN, middle + half + MARGIN));
        let sites = places.step_by(2).map(|middle| Site { track, road, way: spot.way, middle, half });
        let plans = sites.flat_map(|site| [false, true].map(|is_other| (site, is_other)));
        Plan::best(track, known, plans.take(tries).map(|(site, is_other)| site.build(self, is_other))).ok_or_else(
            || {
                let (name, length) = (self.name().to_lowercase(), self.length() + 2.0 * MARGIN);
                format!(
                    "A {name} needs {length:.0} m of plain road, clear of the start, forks, tunnels and other stunts."
                )
            },
        )
    }
}

fn has_room(road: &Road, way: usize, from: f32, to: f32) -> bool {
    let line = road.way(way);
    let (first, last) = match road.byway(way) {
        Some(byway) => (byway.parts, byway.joins),
        None => (GRID.1, line.length() - if line.is_closed() { GRID.0 } else { 0.0 }),
    };
    let is_plain = |step: u32| {
        let (along, stretch) = (from + step as f32, line.stretch_at(from + step as f32));
        !(line.at(along).gap || stretch.is_magnetic || stretch.is_tunnel)
    };
    let mut mouths = (road.byways().iter().filter(|_| way == 0))
        .flat_map(|byway| [(byway.from, byway.distance(byway.parts)), (byway.distance(byway.joins), byway.to)]);
    from > first && to < last && (0..=(to - from) as u32).all(is_plain) && mouths.all(|(a, b)| b < from || a > to)
}

/// The stretch that a stunt replaces.
#[derive(Clone, Copy)]
struct Site<'a> {
    track: &'a Track,
    road: &'a Road,
    way: usize,
    middle: f32,
    half: f32,
}

fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Site<'_> {
    /// Each stunt has another form, for where the first does not fit.
    fn build(self, stunt: Stunt, is_other: bool) -> Plan {
        let line = self.road.way(self.way);
        let turning = line.at(self.middle - self.half).forward.cross(line.at(self.middle + self.half).forward).z;
        let side = if (turning >= 0.0) != is_other { 1.0 } else { -1.0 };
        let mut plan = Plan::new(self.track);
        let new = match stunt {
            Stunt::Jump => self.jump(if is_other { 11.0 } else { 15.0 }, &mut plan),
            Stunt::Loop => self.loop_the_loop(side),
            Stunt::Corkscrew => self.corkscrew(side),
            Stunt::WallRide => self.wall_ride(side),
        };
        let (from, to) = (self.middle - self.half - MARGIN, self.middle + self.half + MARGIN);
        let replaced = points::parts_of_way(self.track, self.way).into_iter().zip(line.stations());
        let replaced = replaced.filter(|(_, along)| **along > from && **along < to).map(|(part, _)| part).collect();
        // The new points go in first, so that a branch is never left without any.
        for (point, index) in new.into_iter().zip(line.stations().partition_point(|along| *along < to)..) {
            points::insert(&mut plan.track, self.way, index, point);
        }
        let count = plan.track.points().count() - self.track.points().count();
        plan.track.take_out(&replaced);
        let names = points::parts_of_way(&plan.track, self.way).into_iter();
        plan.parts = names.skip(line.point_before(from) + 1).take(count).collect();
        plan
    }

    /// The road's own point, this far from the middle.
    fn plain(self, ahead: f32) -> RoadPoint {
        points::sample(self.track, self.road, self.way, self.middle + ahead)
    }

    /// The middle of the road there, with level directions along it and to the right.
    fn frame(self, ahead: f32) -> [Vec3; 3] {
        let section = self.road.way(self.way).at(self.middle + ahead);
        let forward = section.forward.with_z(0.0).normalize_or(Vec3::X);
        [section.position, forward, forward.cross(Vec3::Z)]
    }

    fn magnetic(self, ahead: f32, at: Vec3, width: f32, bank: f32) -> RoadPoint {
        let mut point = RoadPoint { at: Point::rounded(at), walls: None, ..self.plain(ahead) };
        point.set_magnetic(true);
        (point.width, point.bank) = (Some((f64::from(width) * 10.0).round() / 10.0), tidy_bank(bank.into()));
        point
    }

    fn width(self) -> f32 {
        self.road.way(self.way).at(self.middle).width
    }

    /// The road is made straight from the run-up to the landing, as a bike flies straight.
    fn jump(self, gap: f32, plan: &mut Plan) -> Vec<RoadPoint> {
        let [from, to] = [-self.half, self.half].map(|ahead| self.frame(ahead)[0]);
        let bulge = (self.frame(0.0)[0] - from.midpoint(to)) * 0.6;
        let at = |ahead: f32| from.midpoint(to) + bulge + (to - from).normalize_or_zero() * ahead;
        let straight = |ahead: f32| RoadPoint { at: Point::rounded(at(ahead)), bank: None, ..self.plain(0.0) };
        let lip = -gap / 2.0 - 2.0;
        plan.ramp = Some(ramp_between(at(lip - 10.0), at(lip), self.width(), 2.5));
        let edge = RoadPoint { gap: Some(true), ..straight(lip) };
        vec![self.plain(-self.half), edge, straight(lip + gap), self.plain(self.half)]
    }

    /// The road swings to one side, goes over the top, and comes down on the other.
    fn loop_the_loop(self, side: f32) -> Vec<RoadPoint> {
        const STEPS: u8 = 8;
        let width = self.width().min(ROLLING_WIDTH);
        let (aside, [middle, forward, right]) = (side * (width / 2.0 + 1.5), self.frame(0.0));
        let lane = |way: f32| {
            let at = middle + (forward * 20.0 + right * aside) * way;
            let mut point =
                self.magnetic(20.0 * way, at.with_z(middle.z.midpoint(self.frame(20.0 * way)[0].z)), width, 0.0);
            point.set_magnetic(way < 0.0);
            point
        };
        let round = (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS)).map(|share| {
            let (sin, cos) = (share * TAU).sin_cos();
            let at = (forward * sin + Vec3::Z * (1.0 - cos)) * LOOP_RADIUS + right * aside * (2.0 * ease(share) - 1.0);
            self.magnetic(0.0, middle + at, width, 0.0)
        });
        [self.plain(-self.half), lane(-1.0)]
            .into_iter()
            .chain(round)
            .chain([lane(1.0), self.plain(self.half)])
            .collect()
    }

    /// A whole roll, round the inside of a barrel.
    fn corkscrew(self, side: f32) -> Vec<RoadPoint> {
        self.rolled(|share, [middle, _, right]| {
            let bank = side * TAU * ease(share).midpoint(share);
            let radius = BARREL_RADIUS * ease(4.0 * share.min(1.0 - share));
            (
                middle + (Vec3::Z * (1.0 - bank.cos()) + right * bank.sin()) * radius,
                self.width().min(ROLLING_WIDTH),
                bank,
            )
        })
    }

    /// The outer edge rises until the road stands almost upright on its inner one.
    fn wall_ride(self, side: f32) -> Vec<RoadPoint> {
        self.rolled(|share, [middle, ..]| {
            let (lean, width) = (WALL_BANK * ease(share.min(1.0 - share) / 0.375), self.width().min(18.0));
            (middle + Vec3::Z * lean.sin() * width / 2.0, width, lean * side)
        })
    }

    /// Magnetic from end to end. `shape` gives a position, a width and a bank for a share of the way and the frame there.
    fn rolled(self, shape: impl Fn(f32, [Vec3; 3]) -> (Vec3, f32, f32)) -> Vec<RoadPoint> {
        const STEPS: u8 = 8;
        let mut first = self.plain(-self.half);
        first.set_magnetic(true);
        let inner = (1..STEPS).map(|step| f32::from(step) / f32::from(STEPS)).map(|share| {
            let ahead = self.half * (2.0 * share - 1.0);
            let (at, width, bank) = shape(share, self.frame(ahead));
            self.magnetic(ahead, at, width, bank)
        });
        std::iter::once(first).chain(inner).chain([self.plain(self.half)]).collect()
    }
}
