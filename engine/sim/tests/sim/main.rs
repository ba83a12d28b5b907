//! The tick by itself, without scripts.

mod rig;
mod roads;

use glam::{Vec3, vec3};
use pitlane_sim::{Axis, BikeId, Control, Data, Dropping, Event, Hit, Input, Phase};
use pitlane_track::TrackFile;

use self::rig::{Rig, catalog};

const FIRST: BikeId = BikeId(1);

fn arena() -> Rig {
    Rig::new(TrackFile::arena(1000.0), 1, 1)
}

fn throttle(share: f64) -> [Control; 1] {
    [Control::Manual(Input { throttle: Axis::new(share), ..Input::default() })]
}

#[test]
fn a_bike_hovers_at_its_height_and_settles_at_its_top_speed() {
    let rig = arena();
    rig.run(600, &throttle(1.0));
    let bike = rig.world.borrow().bike(FIRST).clone();
    assert!((bike.position.z - 1.2).abs() < 0.1 && bike.grounded, "{}", bike.position);
    assert!((bike.velocity.length() - 28.0).abs() < 0.5, "{}", bike.velocity);
}

#[test]
fn the_ai_finishes_every_lap_without_a_rescue_and_places_follow_the_times() {
    let rig = Rig::new(TrackFile::starter(), 4, 1);
    let events = rig.run(4000, &[]);
    let world = rig.world.borrow();
    assert_eq!(world.race.phase, Phase::Over);
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Lap { .. })).count(), 8);
    assert!(world.bikes.iter().all(|bike| bike.rescues == 0));
    assert!(world.standings().is_sorted_by_key(|bike| bike.finish_time.unwrap()));
}

#[test]
fn a_clone_runs_on_to_the_same_hash_and_another_seed_does_not() {
    for bikes in [8, 40] {
        let [rig, other] = [1, 2].map(|seed| Rig::new(TrackFile::starter(), bikes, seed));
        [&rig, &other].iter().for_each(|rig| _ = rig.run(200, &[]));
        let clone = Rig::of(rig.world.borrow().clone());
        let [hash, of_clone, of_other] = [rig, clone, other].map(|rig| {
            rig.run(400, &[]);
            rig.world.borrow().hash(&())
        });
        assert!(hash == of_clone && hash != of_other);
    }
}

#[test]
fn in_a_crowd_bikes_ram_and_scrape_and_none_goes_through_another_or_a_wall() {
    let rig = Rig::new(TrackFile::starter(), 60, 1);
    let (mut events, mut nearest) = (Vec::new(), f32::MAX);
    for tick in 0..6000 {
        // The first bike drives into the wall and back across the field, for ten seconds.
        let steer = Axis::new(if tick % 200 < 100 { 0.6 } else { -0.6 });
        let wild = [Control::Manual(Input { throttle: Axis::new(1.0), steer, ..Input::default() })];
        events.extend(rig.run(1, if tick < 600 { &wild } else { &[] }));
        let world = rig.world.borrow();
        for (index, bike) in world.bikes.iter().enumerate() {
            let road = world.terrain.course.road.as_ref().unwrap();
            assert!(road.holds(world.spot_of(bike).unwrap(), 0.5), "{} at {tick}", bike.name);
            nearest = world.bikes[..index].iter().map(|it| it.position.distance(bike.position)).fold(nearest, f32::min);
        }
    }
    assert!((1.3..1.85).contains(&nearest), "{nearest}");
    assert!(events.iter().any(|it| matches!(it, Event::Ram { .. })));
    assert!(events.iter().any(|it| matches!(it, Event::Scrape { bike: FIRST, .. })));
    assert_eq!(rig.world.borrow().race.phase, Phase::Over);
}

#[test]
fn no_speed_carries_a_body_through_a_bike_or_the_floor() {
    let rig = arena();
    let (at, dart) = (rig.world.borrow().bike(FIRST).position, catalog().bodies[1].clone());
    rig.world.borrow_mut().spawn(dart.clone(), at + Vec3::Y * 20.0, Vec3::Y * -4000.0, None);
    let falling = rig.world.borrow_mut().spawn(dart, vec3(0.0, 0.0, 30.0), Vec3::Z * -4000.0, None).unwrap();
    rig.run(1, &throttle(0.0));
    assert_eq!(*rig.told.borrow(), [(1, "touch 1".into()), (1, "bounce".into())]);
    assert!(rig.world.borrow().body(falling).unwrap().position.z > 0.0);
}

#[test]
fn timers_fire_in_order_of_time_unless_cancelled() {
    let rig = arena();
    let after = |ticks, name| rig.world.borrow_mut().after(ticks, catalog().timers[0].clone(), Data::text(name));
    let [_, cancelled, _] = [(5, "late"), (3, "never"), (2, "soon")].map(|(ticks, name)| after(ticks, name).unwrap());
    assert!(rig.world.borrow_mut().cancel(cancelled));
    rig.run(10, &throttle(0.0));
    assert_eq!(*rig.told.borrow(), [(2, "timer soon".into()), (5, "timer late".into())]);
}

#[test]
fn an_effect_stacks_in_time_and_never_in_strength() {
    let rig = arena();
    (0..2).for_each(|_| _ = rig.world.borrow_mut().apply(FIRST, &catalog().effects[0], None));
    assert_eq!(rig.world.borrow().bike(FIRST).stat("top_speed", 1.0), 56.0);
    rig.run(130, &throttle(0.0));
    assert_eq!(*rig.told.borrow(), [(120, "expired".into())]);
}

#[test]
fn a_bike_is_wrecked_once_and_comes_back_whole() {
    let rig = arena();
    let hit = || rig.sim().hit(FIRST, Hit { damage: 70.0, ..Hit::default() });
    assert_eq!([hit(), hit(), hit()], [true, true, false]);
    let events = rig.run(120, &throttle(0.0));
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Wreck { .. } | Event::Revive { .. })).count(), 2);
    assert_eq!((rig.world.borrow().bike(FIRST).hull, rig.world.borrow().bike(FIRST).wrecks), (100.0, 1));
}

#[test]
fn a_dropped_box_is_granted_once_and_is_then_gone() {
    let rig = arena();
    let at = rig.world.borrow().bike(FIRST).position;
    let id = rig.sim().drop_pickup(catalog().pickups[0].clone(), &Dropping::at(at)).unwrap();
    rig.run(30, &throttle(0.0));
    let world = rig.world.borrow();
    assert_eq!((world.bike(FIRST).count(&catalog().items[0]), world.tally["t:gift"].collected), (1, 1));
    assert!(world.pickup(id).is_none());
}
