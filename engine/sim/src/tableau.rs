//! How a race looks at one tick, in a few whole numbers. A replay keeps these, so that it can be shown without being run.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use crate::{Axis, Bike, DT, Input, MAX_BIKES, Phase, World};

const COLUMNS: usize = 15;
/// The first columns of a row change steadily, so the next value is guessed from the last two.
const STEADY: usize = 5;
/// A bike that is further than this many metres from where it was has been moved, and has not driven.
const JUMP: f32 = 32.0;
const MAX_LAPS: i32 = 10_000;

type Row = [i32; COLUMNS];

/// A row for the race, and one for each bike. docs/formats.md lists the columns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tableau(Box<[Row]>);

impl Tableau {
    pub fn tick(&self) -> u64 {
        u64::from(self.0[0][0] as u32)
    }

    pub fn bikes(&self) -> usize {
        self.0.len() - 1
    }

    /// How each row differs from the guess, without its trailing zeros. `earlier` are the two before it, the latest first.
    pub fn encode(&self, earlier: [Option<&Self>; 2]) -> Vec<Vec<i32>> {
        let encode = |(index, row): (usize, &Row)| {
            let mut misses: Vec<i32> = row.iter().zip(guess(earlier, index)).map(|(a, b)| a.wrapping_sub(b)).collect();
            misses.truncate(misses.iter().rposition(|miss| *miss != 0).map_or(0, |last| last + 1));
            misses
        };
        self.0.iter().enumerate().map(encode).collect()
    }

    /// `None` when `encode` cannot have given these rows.
    pub fn decode(rows: &[Vec<i32>], earlier: [Option<&Self>; 2]) -> Option<Self> {
        let decode = |(index, misses): (usize, &Vec<i32>)| {
            let mut row = guess(earlier, index);
            row.iter_mut().zip(misses).for_each(|(value, miss)| *value = value.wrapping_add(*miss));
            row
        };
        (1..=MAX_BIKES + 1).contains(&rows.len()).then(|| Self(rows.iter().enumerate().map(decode).collect()))
    }
}

fn guess(earlier: [Option<&Tableau>; 2], index: usize) -> Row {
    let [last, before] = earlier.map(|tableau| tableau?.0.get(index).copied());
    let mut row = last.unwrap_or_default();
    for (value, before) in row.iter_mut().zip(before.into_iter().flatten()).take(STEADY) {
        *value = value.wrapping_mul(2).wrapping_sub(before);
    }
    row
}

fn row_of(bike: &Bike) -> Row {
    let status = match (bike.retired_at, bike.wrecked_at) {
        (Some(_), _) => 2,
        (_, Some(_)) => 1,
        _ => 0,
    };
    let [x, y, z] = bike.position.to_array().map(f64::from);
    let numbers = [
        x * 100.0,
        y * 100.0,
        z * 100.0,
        bike.distance,
        f64::from(bike.yaw) * 100.0,
        f64::from(bike.lean) * 10.0,
        f64::from(bike.up.x) * 50.0,
        f64::from(bike.up.y) * 50.0,
        bike.input.throttle.get() * 2.0,
        bike.hull.ceil(),
        bike.place.into(),
        f64::from(status + 4 * u8::from(bike.finish_time.is_some())),
        bike.lap_times.len() as f64,
        bike.best_lap().unwrap_or(0.0) * 1000.0,
        bike.score,
    ];
    numbers.map(|number| number.round() as i32)
}

impl World {
    pub fn tableau(&self) -> Tableau {
        let (race, mut first) = (&self.race, Row::default());
        (first[0], first[1]) = (self.tick as i32, race.elapsed as i32);
        first[STEADY..][..3].copy_from_slice(&[race.phase as i32, race.round as i32, race.phase_ends as i32]);
        Tableau(std::iter::once(first).chain(self.bikes.iter().map(row_of)).collect())
    }

    /// Makes the race look as it did at a tick between two tableaus. It is then only fit to be shown: it has no bodies, and its
    /// bikes hold nothing.
    pub fn pose(&mut self, before: &Tableau, after: &Tableau, tick: u64) {
        let (span, passed) = (after.tick().saturating_sub(before.tick()), tick.saturating_sub(before.tick()));
        let share = |passed: f32| (passed / span.max(1) as f32).min(1.0);
        let latest = if passed >= span { after } else { before };
        let (first, race) = (latest.0[0].map(|number| u64::from(number as u32)), &mut self.race);
        race.phase = [Phase::Freeze, Phase::Running, Phase::Intermission, Phase::Over][first[STEADY] as usize % 4];
        (race.round, race.phase_ends) = (first[STEADY + 1] as u32, first[STEADY + 2]);
        race.elapsed = first[1] + if race.phase == Phase::Running { tick.saturating_sub(latest.tick()) } else { 0 };
        self.tick = tick;
        self.retain_bodies(|_| false);
        for (bike, rows) in self.bikes.iter_mut().zip(before.0.iter().zip(&after.0).zip(&latest.0).skip(1)) {
            let ((from, to), latest) = rows;
            let is_jump = position(from).distance(position(to)) > JUMP;
            let (from, to) = if is_jump { (latest, latest) } else { (from, to) };
            bike.place_between(from, to, share(passed as f32));
            bike.stand_as_shown(&self.terrain.course);
            bike.velocity = (position(to) - position(from)) / (span.max(1) as f32 * DT);
            bike.previous = bike.position - bike.velocity * DT;
            bike.take_standing(latest, tick);
        }
    }
}

fn position(row: &Row) -> Vec3 {
    Vec3::new(row[0] as f32, row[1] as f32, row[2] as f32) / 100.0
}

impl Bike {
    fn place_between(&mut self, from: &Row, to: &Row, share: f32) {
        let between = |column: usize| from[column] as f32 + (to[column] as f32 - from[column] as f32) * share;
        let turn = ((to[4] as f32 - from[4] as f32) / 100.0 + PI).rem_euclid(TAU) - PI;
        let tilt = glam::vec2(between(6), between(7)).clamp_length_max(49.0) / 50.0;
        (self.position, self.distance) = (position(from).lerp(position(to), share), between(3).into());
        (self.yaw, self.lean, self.spin) = (from[4] as f32 / 100.0 + turn * share, between(5) / 10.0, 0.0);
        self.up = tilt.extend((1.0 - tilt.length_squared()).sqrt());
    }

    /// A row has no room for a bike that is on its side, and the road says how it lies.
    fn stand_as_shown(&mut self, course: &pitlane_track::Course) {
        self.cling = None;
        self.stand(course);
    }

    fn take_standing(&mut self, row: &Row, tick: u64) {
        let [.., throttle, hull, place, status, laps, best_lap, score] = *row;
        self.input = Input { throttle: Axis::new(f64::from(throttle) / 2.0), ..Input::default() };
        (self.hull, self.place, self.score) = (hull.into(), place.clamp(1, MAX_BIKES as i32) as u32, score.into());
        (self.wrecked_at, self.retired_at) = ((status & 1 != 0).then_some(tick), (status & 2 != 0).then_some(tick));
        // Only the number of laps and the best of them are kept, so each is given the best time.
        self.lap_times = (1..=laps.min(MAX_LAPS)).map(|lap| f64::from(lap) * f64::from(best_lap) / 1000.0).collect();
        self.finish_time = (status & 4 != 0).then(|| self.lap_times.last().copied().unwrap_or(0.0));
        (self.slots, self.effects, self.figures) = Default::default();
    }
}
