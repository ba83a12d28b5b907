//! The stock tracks, raced by bots with the stock items, and what a track's bodies and surfaces do through reloads.

use std::collections::BTreeSet;
use std::sync::Arc;

use pitlane_script::{Game, ModSet, Options, Patience, Scripts};
use pitlane_sim::{Event, Phase, Terrain};
use pitlane_track::{Course, TrackFile};

use crate::{bundled, run, script, set};

fn stock() -> ModSet {
    set([bundled("hazards"), bundled("circuits")])
}

/// One lap for each seed. Every bot finishes, with a rescue at most; both ways of each fork are used; and no bike's distance
/// ever jumps, so neither do the places.
fn bots_race(name: &str) {
    let mods = stock();
    let course = mods.mods().find_map(|source| source.track(name)).unwrap().unwrap();
    assert_eq!(Scripts::load(&mods).validate(&course).first().map(|finding| &finding.message), None);
    let (terrain, mut used) = (Arc::new(Terrain::new(course)), BTreeSet::new());
    let road = terrain.course.road.as_ref().unwrap();
    for seed in 1..=100 {
        let options = Options { seed, laps: Some(1), ..Options::default() };
        let mut game = Game::start(Scripts::load(&mods), terrain.clone(), &options).unwrap();
        while game.world().race.phase != Phase::Over {
            let before: Vec<f64> = game.world().bikes.iter().map(|bike| bike.distance).collect();
            let events = game.tick(&[]);
            let world = game.world();
            assert!(world.race_time() < 120.0, "seed {seed}: the race does not end");
            let is_carried = events.iter().any(|event| matches!(event, Event::Rescue { .. } | Event::Revive { .. }));
            for (bike, before) in world.bikes.iter().zip(before).filter(|_| !is_carried) {
                assert!((bike.distance - before).abs() < 3.0, "seed {seed}: from {before} to {}", bike.distance);
                let is_midway =
                    |it: &&pitlane_track::Byway| (it.from.midpoint(it.to) - bike.distance as f32).abs() < 5.0;
                used.extend(road.byways().iter().filter(is_midway).map(|it| (it.from as u32, bike.branch().is_some())));
            }
        }
        assert_eq!(game.all_errors().len(), 0);
        for bike in &game.world().bikes {
            assert!(bike.finish_time.is_some() && bike.rescues <= 1, "seed {seed}: {} rescues", bike.rescues);
        }
    }
    assert_eq!(used.len(), 2 * road.byways().len(), "{used:?}");
}

macro_rules! each_track {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            super::bots_race(stringify!($name));
        }
    )*};
}

mod a_hundred_fields_of_bots_finish {
    each_track!(lagoon mesa midtown burrow causeway foundry icefall plunge skyloop);
}

fn yard(bodies: &str) -> Course {
    let text = format!(r#"{{"version": 2, "arena": [200, 200], "bodies": [{bodies}]}}"#);
    Course::new("yard", TrackFile::parse("yard", text.as_bytes()).unwrap()).unwrap()
}

fn start_in(mods: &ModSet, course: Course) -> Game {
    Game::start(Scripts::load(mods), Arc::new(Terrain::new(course)), &Options::default()).unwrap()
}

fn kinds(game: &Game) -> Vec<String> {
    game.world().bodies().map(|body| body.kind.id().to_owned()).collect()
}

#[test]
fn a_reloaded_track_places_its_bodies_anew_and_their_parts_go_with_them() {
    let mut game = start_in(&stock(), yard(r#"{"kind": "hazards:hammer", "at": [0, 0, 0]}"#));
    run(&mut game, 5);
    assert_eq!(kinds(&game), ["hazards:hammer", "hazards:hammer_head"]);
    let other = yard(r#"{"kind": "hazards:gate", "at": [0, 0, 0]}, {"kind": "gone:tree", "at": [9, 0, 0]}"#);
    game.move_onto(Arc::new(Terrain::new(other)));
    run(&mut game, 5);
    assert_eq!(kinds(&game), ["hazards:gate", "hazards:gate_door"]);
}

#[test]
fn a_body_appears_when_a_save_gives_it_fields_and_is_placed_only_once() {
    let with = |keys: &str| set([script("m", &format!("define.body('post', {{ {keys} }})"))]);
    let mut game = start_in(&with(""), yard(r#"{"kind": "m:post", "at": [0, 0, 5]}"#));
    assert_eq!(kinds(&game).len(), 0);
    for keys in ["fields = {}", "fields = {}, radius = 2"] {
        game.reload(&with(keys), Patience::Settled);
        run(&mut game, 5);
        assert_eq!(kinds(&game), ["m:post"]);
    }
}
