//! The chase camera, behind bots on the stock tracks.

use std::sync::Arc;

use pitlane_render::{Camera, Chase, View};
use pitlane_script::{Game, Mod, ModSet, Scripts};
use pitlane_sim::{Bike, BikeId, Terrain, World};

use super::*;

const VIEWS: [(View, bool); 5] =
    [(View::Ahead, false), (View::Ahead, true), (View::Behind, false), (View::Showcase, false), (View::Side, false)];

/// Calls `check` for each bike, view and tick of a lap in which the bike was not carried off, with the camera a tick ago and now.
fn follow(track: &str, mut check: impl FnMut(&World, &Bike, View, [Camera; 2])) {
    let open = |folder: &str| Mod::open(&Path::new(ROOT).join(folder)).unwrap();
    let mods = ModSet::new(["scripts", "mods/hazards", "mods/circuits"].map(open).into());
    let terrain = Arc::new(Terrain::new(mods.mods().find_map(|source| source.track(track)).unwrap().unwrap()));
    let mut game = Game::start(Scripts::load(&mods), terrain.clone(), &Default::default()).unwrap();
    let chase = |(view, steady)| {
        let mut chase = Chase::default();
        chase.steady = steady;
        chase.set_view(view);
        chase
    };
    let mut chases: Vec<_> = game.world().bikes.iter().map(|bike| (bike.id, VIEWS.map(chase))).collect();
    while game.world().bike(BikeId(1)).distance < f64::from(terrain.course.length()) {
        game.tick(&[]);
        let world = game.world();
        assert!(world.race_time() < 200.0, "the lap does not end");
        for (id, chase) in chases.iter_mut().flat_map(|(id, all)| all.iter_mut().map(|chase| (*id, chase))) {
            chase.advance(&world, id);
            check(&world, world.bike(id), chase.view(), [chase.camera(0.0), chase.camera(1.0)]);
        }
    }
}

#[test]
fn it_rolls_with_a_bike_through_loops_and_corkscrews_without_a_jump() {
    let mut upside_down = 0;
    follow("skyloop", |world, bike, view, [before, now]| {
        let at = format!("{view:?} at {:.0} m", bike.distance);
        let turned = [before.forward().angle_between(now.forward()), before.right().angle_between(now.right())];
        assert!(turned.iter().all(|angle| *angle < 0.2), "{at}: {turned:?}");
        assert!(now.forward().dot(now.up).abs() < 0.9, "{at}");
        if bike.is_clinging() && bike.up.z < 0.0 {
            upside_down += usize::from(bike.up.z < -0.9);
            assert!(now.up.dot(bike.up) > 0.7, "{at}");
            assert!(world.terrain.visible(now.eye, bike.position), "{at}");
            let seen = now.project(bike.position, 16.0 / 9.0).unwrap();
            assert!(seen.min_element() > 0.1 && seen.max_element() < 0.9, "{at}: {seen}");
        }
    });
    assert!(upside_down > 100);
}

#[test]
fn it_stays_inside_a_tunnel() {
    let mut inside = 0;
    follow("burrow", |world, bike, view, [_, now]| {
        let (road, spot) = (world.terrain.course.road.as_ref().unwrap(), world.spot_of(bike).unwrap());
        if road.stretch_of(spot).is_tunnel {
            inside += 1;
            assert!(world.terrain.visible(now.eye, bike.position), "{view:?} at {:.0} m", bike.distance);
        }
    });
    assert!(inside > 100);
}
