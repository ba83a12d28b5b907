//! AI races on a track that is being edited, and what they show its designer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::JoinHandle;

use pitlane_editor::Report;
use pitlane_script::{Game, Options, Scripts};
use pitlane_sim::{Event, Phase, Terrain, World, seconds};
use pitlane_track::Course;

use crate::common::launch::Launch;
use crate::common::unattended::patience;

const RACES: u64 = 3;
/// Shorter tracks are raced for two laps, so that the field has spread out.
const SHORT_TRACK: f32 = 2000.0;
const LINE_POINTS: f32 = 600.0;

/// Races that run in the background. Dropping it stops them.
pub(super) struct Trial {
    thread: Option<JoinHandle<Result<Report, String>>>,
    gauge: Arc<Gauge>,
}

#[derive(Default)]
struct Gauge {
    thousandths: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Trial {
    pub(super) fn start(launch: Launch, course: Arc<Course>) -> Self {
        let gauge = Arc::new(Gauge::default());
        let theirs = gauge.clone();
        Self { thread: Some(crate::common::spawn_for_scripts(move || run(&launch, &course, &theirs))), gauge }
    }

    /// From 0 to 1.
    pub(super) fn progress(&self) -> f32 {
        self.gauge.thousandths.load(Ordering::Relaxed) as f32 / 1000.0
    }

    pub(super) fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub(super) fn outcome(mut self) -> Result<Report, String> {
        self.thread.take().and_then(|thread| thread.join().ok()).unwrap_or_else(|| Err("The AI races failed.".into()))
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        self.gauge.is_cancelled.store(true, Ordering::Relaxed);
    }
}

/// How much of a race is done, from 0 to 1: by the last bike's way, or else by the time that it may take.
fn share_done(world: &World) -> f64 {
    let whole = f64::from(world.terrain.course.length()) * f64::from(world.race.laps);
    let last = world.field().map(|bike| bike.distance).reduce(f64::min).filter(|_| world.race.mode.laps && whole > 0.0);
    last.map_or(0.0, |metres| metres / whole).max(seconds(world.tick) / patience(world)).min(1.0)
}

fn run(launch: &Launch, course: &Arc<Course>, gauge: &Gauge) -> Result<Report, String> {
    let (mods, terrain) = (launch.selection.gather(), Arc::new(Terrain::new(course.clone())));
    let laps = Some(if course.length() < SHORT_TRACK { 2 } else { 1 });
    let step = (course.length() / LINE_POINTS).max(3.0);
    let mut report = Report::default();
    let Report { trial, taken, .. } = &mut report;
    for seed in 1..=RACES {
        let mut game =
            Game::start(Scripts::load(&mods), terrain.clone(), &Options { seed, laps, ..launch.options.clone() })?;
        if seed == 1 {
            trial.untaken = game
                .world()
                .pickups
                .iter()
                .filter(|pickup| pickup.kind.pool.is_some())
                .map(|pickup| pickup.position)
                .collect();
        }
        let mut lines = vec![Vec::<glam::Vec3>::new(); game.world().bikes.len()];
        while game.world().race.phase != Phase::Over && seconds(game.world().tick) < patience(&game.world()) {
            if gauge.is_cancelled.load(Ordering::Relaxed) {
                return Err("The AI races were cancelled.".into());
            }
            let events = game.tick(&[]);
            let world = game.world();
            let done = ((seed - 1) as f64 + share_done(&world)) / RACES as f64;
            gauge.thousandths.fetch_max((done * 1000.0) as u32, Ordering::Relaxed);
            for event in events {
                match event {
                    Event::Hit { bike, .. } => trial.hits.push(world.bike(bike).position),
                    Event::Collect { position, .. } => {
                        trial.untaken.retain(|spot| *spot != position);
                        taken.push(position);
                    }
                    Event::Rescue { bike, from } => {
                        trial.rescues.push(from);
                        trial.lines.push(std::mem::take(&mut lines[bike.index()]));
                    }
                    _ => {}
                }
            }
            for (bike, line) in world.bikes.iter().zip(&mut lines).filter(|(bike, _)| bike.finish_time.is_none()) {
                line.extend(
                    line.last().is_none_or(|last| last.distance(bike.position) > step).then_some(bike.position),
                );
            }
        }
        let bikes = &game.world().bikes;
        trial.lines.extend(lines);
        trial.starters += bikes.len();
        trial.finishers += bikes.iter().filter(|bike| bike.finish_time.is_some()).count();
        trial.best_lap = bikes.iter().filter_map(|bike| bike.best_lap()).chain(trial.best_lap).reduce(f64::min);
    }
    Ok(report)
}

#[cfg(test)]
mod tests {
    use pitlane_track::{Placed, Point, TrackFile};

    use super::*;

    #[test]
    fn a_trial_finds_the_rescues_at_a_gap_and_the_box_that_nobody_reaches() {
        let mut file = TrackFile::starter();
        file.road[4].gap = Some(true);
        file.pickups =
            [[40.0, -51.0, 1.0], [40.0, -51.0, 9.0]].map(|at| Placed { at: Point(at), ..Placed::default() }).into();
        let (course, gauge) = (Arc::new(Course::new("", file).unwrap()), Gauge::default());
        let Report { trial, taken, .. } = run(&Launch::stock(), &course, &gauge).unwrap();
        assert!(taken.contains(&glam::vec3(40.0, -51.0, 1.0)) && gauge.thousandths.load(Ordering::Relaxed) > 990);
        gauge.is_cancelled.store(true, Ordering::Relaxed);
        assert!(run(&Launch::stock(), &course, &gauge).is_err());
        assert_eq!((trial.starters, trial.finishers), (15, 15));
        assert_eq!(trial.untaken, [glam::vec3(40.0, -51.0, 9.0)]);
        assert!(trial.rescues.len() >= 25 && trial.rescues.iter().all(|at| at.y > 20.0));
        assert!(trial.lines.iter().any(|line| line.len() > 50) && !trial.hits.is_empty());
    }
}
