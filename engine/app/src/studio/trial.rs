//! AI races on a track that is being edited, and what they show its designer.

use std::sync::Arc;

use pitlane_editor::Trial;
use pitlane_script::{Game, Options, Scripts};
use pitlane_sim::{Event, Phase, Terrain, seconds};
use pitlane_track::Course;

use crate::common::launch::Launch;
use crate::common::unattended::patience;

const RACES: u64 = 3;
/// Shorter tracks are raced for two laps, so that the field has spread out.
const SHORT_TRACK: f32 = 2000.0;
const LINE_POINTS: f32 = 600.0;

pub(crate) fn run(launch: &Launch, course: &Arc<Course>) -> Result<Trial, String> {
    let (mods, terrain) = (launch.selection.gather(), Arc::new(Terrain::new(course.clone())));
    let laps = Some(if course.length() < SHORT_TRACK { 2 } else { 1 });
    let step = (course.length() / LINE_POINTS).max(3.0);
    let mut trial = Trial::default();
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
            let events = game.tick(&[]);
            let world = game.world();
            for event in events {
                match event {
                    Event::Hit { bike, .. } => trial.hits.push(world.bike(bike).position),
                    Event::Collect { position, .. } => trial.untaken.retain(|spot| *spot != position),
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
    Ok(trial)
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
        let trial = run(&Launch::stock(), &Arc::new(Course::new("", file).unwrap())).unwrap();
        assert_eq!((trial.starters, trial.finishers), (15, 15));
        assert_eq!(trial.untaken, [glam::vec3(40.0, -51.0, 9.0)]);
        assert!(trial.rescues.len() >= 25 && trial.rescues.iter().all(|at| at.y > 20.0));
        assert!(trial.lines.iter().any(|line| line.len() > 50) && !trial.hits.is_empty());
    }
}
