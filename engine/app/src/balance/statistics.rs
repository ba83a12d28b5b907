//! Ratios over races, with confidence intervals. The race is the unit, since what happens within one is not independent.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance that an interval misses.
pub(super) const RISK: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Estimate {
    pub(super) value: f64,
    /// `None` when there is only one race to go by.
    pub(super) interval: Option<[f64; 2]>,
}

/// The sum of the races' amounts over the sum of their bases.
pub(super) struct Ratio {
    value: f64,
    base: f64,
    /// How far each race pulls it from `value`.
    pulls: Vec<f64>,
    /// How many races have any base.
    pub(super) races: usize,
}

impl Ratio {
    /// From each race's amount and base. `None` without any base.
    pub(super) fn new(races: &[[f64; 2]]) -> Option<Self> {
        let [amount, base] = [0, 1].map(|part| races.iter().map(|race| race[part]).sum::<f64>());
        let value = amount / base;
        let pulls = races.iter().map(|[own, own_base]| (own - value * own_base) / base).collect();
        (base > 0.0).then(|| Self { value, base, pulls, races: races.iter().filter(|race| race[1] > 0.0).count() })
    }

    pub(super) fn estimate(&self) -> Estimate {
        around(self.value, self.pulls.iter().copied(), self.races, RISK)
    }

    /// For a share from 0 to 1. The interval is at least Wilson's, so that none in twenty does not pass for never.
    pub(super) fn share(&self) -> Estimate {
        let (estimate, z) = (self.estimate(), 1.96 * 1.96 / self.base);
        let centre = (self.value + z / 2.0) / (1.0 + z);
        let reach = (z * self.value * (1.0 - self.value) + z * z / 4.0).sqrt() / (1.0 + z);
        let widen = |[low, high]: [f64; 2]| [low.min(centre - reach).max(0.0), high.max(centre + reach).min(1.0)];
        Estimate { interval: estimate.interval.map(widen), ..estimate }
    }

    /// For something that changes rarely and by a whole step, so that a few races without one do not pass for certainty.
    pub(super) fn of_rare_steps(&self) -> Estimate {
        let (estimate, least) = (self.estimate(), 1.0 / self.races as f64);
        let widen = |[low, high]: [f64; 2]| [low.min(self.value - least), high.max(self.value + least)];
        Estimate { interval: estimate.interval.map(widen), ..estimate }
    }

    /// This less `other`, whose races have the same seeds, so that the luck they share cancels.
    pub(super) fn less(&self, other: &Self, risk: f64) -> Estimate {
        let pulls = self.pulls.iter().zip(&other.pulls).map(|(own, theirs)| own - theirs);
        around(self.value - other.value, pulls, self.races.min(other.races), risk)
    }
}

fn around(value: f64, pulls: impl Iterator<Item = f64>, races: usize, risk: f64) -> Estimate {
    let variance = pulls.map(|pull| pull * pull).sum::<f64>() * races as f64 / (races as f64 - 1.0);
    let reach = (races > 1).then(|| student(risk, races - 1) * variance.sqrt());
    Estimate { value, interval: reach.map(|reach| [value - reach, value + reach]) }
}

/// The size that Student's t exceeds, in either direction, with the chance `risk`.
fn student(risk: f64, freedom: usize) -> f64 {
    // More makes no difference that shows.
    let distribution = StudentsT::new(0.0, 1.0, freedom.min(2000) as f64).expect("there are at least two races");
    distribution.inverse_cdf(1.0 - risk / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_t_matches_the_published_tables() {
        for (risk, freedom, t) in
            [(0.05, 1, 12.706), (0.05, 2, 4.303), (0.05, 9, 2.262), (0.001, 30, 3.646), (0.05, 1000, 1.962)]
        {
            assert!((student(risk, freedom) - t).abs() < 0.001, "{freedom}: {}", student(risk, freedom));
        }
    }

    #[test]
    fn nineteen_intervals_in_twenty_hold_the_truth() {
        let mut count = 0u64;
        let mut random = || {
            count += 1;
            xxhash_rust::xxh3::xxh3_64(&count.to_le_bytes()) as f64 / u64::MAX as f64
        };
        // All of a race's uses share its luck, which an interval over single uses would overlook.
        let holds = |_: &u32| {
            let races: Vec<[f64; 2]> = (0..30)
                .map(|_| (1.0 + (random() * 9.0).floor(), random()))
                .map(|(uses, luck)| [uses * luck, uses])
                .collect();
            Ratio::new(&races).unwrap().estimate().interval.is_some_and(|[low, high]| (low..high).contains(&0.5))
        };
        let held = (0..2000).filter(holds).count();
        assert!((1860..1940).contains(&held), "{held}");
    }

    #[test]
    fn no_wins_in_twenty_is_not_never_and_one_race_has_no_interval() {
        let [low, high] = Ratio::new(&[[0.0, 1.0]; 20]).unwrap().share().interval.unwrap();
        assert!(low == 0.0 && (high - 0.161).abs() < 0.001);
        assert_eq!(Ratio::new(&[[3.0, 2.0], [0.0, 0.0]]).unwrap().estimate(), Estimate { value: 1.5, interval: None });
    }
}
