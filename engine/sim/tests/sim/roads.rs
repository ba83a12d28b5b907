//! Branches, stages, magnets and jumps, on generated tracks.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3, dvec3};
use pitlane_sim::{Axis, BikeId, Control, Event, Input, Phase};
use pitlane_track::{Branch, Course, Outcome, Point, Prop, PropShape, RoadPoint, Track, yaw_of};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::rig::{Rig, catalog};

fn point(at: DVec3, width: f64) -> RoadPoint {
    RoadPoint { at: Point::rounded(at), width: Some(width), ..RoadPoint::default() }
}

fn ramp(at: DVec3, forward: DVec3, width: f64, height: f64) -> Prop {
    let (shape, yaw) = (Some(PropShape::Ramp), Some(yaw_of(forward.as_vec3()).into()));
    Prop { at: Point::rounded(at), shape, yaw, size: Some([10.0, width, height]), ..Prop::default() }
}

/// What lies between two corners of a generated track, each with a number from 0 to 1 that shapes it.
#[derive(Clone, Copy, Debug)]
enum Piece {
    Plain,
    Tunnel,
    Open,
    Jump,
    Loop,
    Corkscrew,
    WallRide,
    Branch,
}

type Corner = (f64, f64, f64, Piece, f64);

fn corners() -> impl Strategy<Value = Vec<Corner>> {
    use Piece::*;
    let piece = prop::sample::select(&[Plain, Tunnel, Open, Jump, Loop, Corkscrew, WallRide, Branch][..]);
    prop::collection::vec((110.0..190.0, 0.0..14.0, 7.0..24.0, piece, 0.0..1.0), 4..7)
}

fn generate(corners: &[Corner], is_stage: bool) -> Track {
    let (mut track, count) = (Track::default(), corners.len());
    track.closed = is_stage.then_some(false);
    let corner = |index: usize| {
        let ((radius, height, ..), angle) = (corners[index % count], TAU * index as f64 / count as f64);
        dvec3(libm::cos(angle) * radius, libm::sin(angle) * radius, height)
    };
    for (index, &(_, _, width, piece, shape)) in corners.iter().enumerate() {
        let (from, to) = (corner(index).lerp(corner(index + 1), 0.12), corner(index).lerp(corner(index + 1), 0.88));
        let (forward, length) = (to - from).normalize_and_length();
        let (right, middle, first) = (forward.cross(DVec3::Z), from.midpoint(to), track.road.len());
        let magnet = |at: DVec3, bank: f64| {
            let mut point = RoadPoint { bank: Some(bank), ..point(at, width) };
            point.set_magnetic(true);
            point
        };
        track.road.push(point(from, width));
        match piece {
            Piece::Plain => track.road.push(RoadPoint { bank: Some(shape * 1.2 - 0.6), ..point(middle, width) }),
            Piece::Tunnel => track.road[first].set_tunnel(true),
            Piece::Open => track.road[first].walls = Some(false),
            Piece::Jump => {
                track.props.push(ramp(middle - forward * 5.0, forward, width * (0.4 + shape * 0.6), 1.0 + shape * 3.0));
                let lip = RoadPoint { gap: Some(true), ..point(middle, width) };
                track.road.extend([lip, point(middle + forward * (6.0 + (shape * 97.0).fract() * 16.0), width)]);
            }
            Piece::Loop => track.road.extend((0..=8).map(|step| {
                let (share, radius) = (f64::from(step) / 8.0, 8.0 + shape * 18.0);
                let round = forward * libm::sin(share * TAU) + DVec3::Z * (1.0 - libm::cos(share * TAU));
                magnet(middle + round * radius + right * (share - 0.5) * (width + 6.0), 0.0)
            })),
            Piece::Corkscrew => {
                track.road.extend(
                    [0.1, 0.5, 0.9].into_iter().zip([0.0, 0.5, 1.0]).map(|(along, turn)| {
                        magnet(from + forward * length * along, turn * TAU * (shape - 0.5).signum())
                    }),
                );
            }
            Piece::WallRide => {
                let banks = [(0.1, 0.0), (0.5, (shape - 0.5) * 4.0)];
                track.road.extend(banks.map(|(along, bank)| magnet(from + forward * length * along, bank)));
            }
            Piece::Branch => {
                let aside = right * (shape - 0.5).signum() * (15.0 + (shape * 53.0).fract() * 35.0);
                let own = point(
                    middle + aside + DVec3::Z * (shape * 89.0).fract() * 5.0,
                    6.0 + (shape * 31.0).fract() * 14.0,
                );
                track.branches.push(Branch::new(first, first + 1, vec![own]));
            }
        }
        track.road.push(point(to, width));
    }
    track
}

#[test]
fn bots_finish_any_track_in_which_check_finds_no_problem() {
    let cases = std::env::var("PROPTEST_CASES").map_or(250, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let raced = std::cell::Cell::new(0);
    let outcome = TestRunner::new(config).run(&(corners(), any::<bool>()), |(corners, is_stage)| {
        let track = generate(&corners, is_stage);
        let Ok(course) = Course::new("generated", track.clone().into()) else { return Ok(()) };
        if !catalog().validate(&course).is_empty() {
            return Ok(());
        }
        raced.set(raced.get() + 1);
        let (rig, laps) = (Rig::new(course.file.clone(), 4, 1), if is_stage { 1.0 } else { 2.0 });
        let events = rig.run((course.length() * laps / 14.0 * 60.0) as u64, &[]);
        let rescues: Vec<_> = events.iter().filter(|event| matches!(event, Event::Rescue { .. })).take(9).collect();
        let is_over = rig.world.borrow().race.phase == Phase::Over;
        prop_assert!(is_over && rescues.len() <= 8, "over: {is_over}, {rescues:?}\n{}", track.to_json());
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(raced.get() > cases / 5, "only {} tracks had no problem", raced.get());
}

fn straight(gap: f64, drop: f64, height: f64) -> Track {
    let mut track = Track::default();
    track.closed = Some(false);
    let points = [(0.0, 0.0), (100.0, 0.0), (150.0, 0.0), (150.0 + gap, -drop), (220.0, -drop), (300.0, -drop)];
    track.road = points.map(|(x, z)| point(dvec3(x, 0.0, z), 16.0)).into();
    track.road[2].gap = Some(true);
    track.props.extend((height > 0.0).then(|| ramp(dvec3(145.0, 0.0, 0.0), DVec3::X, 16.0, height)));
    track
}

#[test]
fn check_judges_a_gap_as_the_real_flight_goes() {
    for (drop, height) in [(0.0, 0.0), (0.0, 1.0), (0.0, 2.0), (0.0, 4.0), (4.0, 0.0), (4.0, 2.0), (-1.0, 3.0)] {
        let course = |gap: f64| Course::new("", straight(gap, drop, height).into()).unwrap();
        let passes = |gap: &f64| course(*gap).jumps(&catalog().flyer())[0].outcome == Outcome::Lands;
        let longest = (4..45).map(f64::from).take_while(passes).last().unwrap();
        let rescues = |gap: f64| {
            let rig = Rig::new(course(gap).file, 1, 1);
            rig.run(900, &[]);
            rig.world.borrow().bikes[0].rescues
        };
        assert_eq!([rescues(longest), rescues(longest * 1.2 + 4.0)], [0, 1], "{longest} m, down {drop}, off {height}");
    }
}

#[test]
fn bots_aim_for_a_narrow_ramp_at_the_side() {
    let mut track = straight(14.0, 0.0, 2.5);
    track.props[0] = ramp(dvec3(145.0, 4.5, 0.0), DVec3::X, 5.0, 2.5);
    let rig = Rig::new(track.into(), 1, 1);
    rig.run(900, &[]);
    let bike = &rig.world.borrow().bikes[0];
    assert!(bike.finish_time.is_some() && bike.rescues == 0);
}

#[test]
fn a_stage_is_raced_once_and_its_bikes_stop_short_of_its_end() {
    let rig = Rig::new(straight(5.0, 1.0, 2.0).into(), 6, 1);
    rig.run(1500, &[]);
    for bike in &rig.world.borrow().bikes {
        assert_eq!((bike.lap_times.len(), bike.rescues, bike.finish_time.is_some()), (1, 0, true));
        assert!((310.0..398.0).contains(&bike.position.x) && bike.velocity.length() < 1.0, "{}", bike.position);
    }
}

fn with(piece: Piece, shape: f64) -> Track {
    let corner = |index| (170.0, 0.0, 14.0, if index == 1 { piece } else { Piece::Tunnel }, shape);
    generate(&(0..4).map(corner).collect::<Vec<_>>(), false)
}

const FIRST: BikeId = BikeId(1);

#[test]
fn a_bike_stands_is_rescued_and_drops_things_upside_down() {
    let rig = Rig::new(with(Piece::Loop, 0.6).into(), 1, 1);
    while rig.world.borrow().bike(FIRST).up.z > -0.95 {
        rig.run(1, &[]);
        assert!(rig.world.borrow().tick < 2000);
    }
    let at = rig.world.borrow().bike(FIRST).position;
    let ball = rig.world.borrow_mut().spawn(catalog().bodies[0].clone(), at, Vec3::ZERO, None).unwrap();
    rig.run(1, &[Control::Manual(Input { rescue: true, ..Input::default() })]);
    rig.run(120, &[Control::Manual(Input::default())]);
    let world = rig.world.borrow();
    let bike = world.bike(FIRST);
    assert!(bike.rescues == 1 && bike.grounded && bike.up.z < -0.9 && bike.position.distance(at) < 4.0, "{bike:?}");
    assert!(world.body(ball).unwrap().position.z > at.z + 0.5);
    drop(world);
    rig.run(6000, &[]);
    assert!(rig.world.borrow().bike(FIRST).finish_time.is_some() && rig.world.borrow().bike(FIRST).rescues == 1);
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// The rider goes wild near a fork: reverses, falls off and calls for rescues.
    #[test]
    fn no_ride_round_a_fork_gains_distance_that_its_place_does_not_have(
        moves in prop::collection::vec((-1.0..1.0, 0..8, 10..120u64), 30),
        start in 0.0..1.0f32,
    ) {
        let mut track = with(Piece::Branch, 0.9);
        track.branches[0].road[0].walls = Some(false);
        let rig = Rig::new(track.into(), 1, 1);
        let terrain = rig.world.borrow().terrain.clone();
        let road = terrain.course.road.as_ref().unwrap();
        let branch = &road.byways()[0].road;
        rig.world.borrow_mut().start_from(FIRST, branch.at(branch.length() * start).position);
        for (steer, what, ticks) in moves {
            let (throttle, brake) = (Axis::new(f64::from(what > 2)), Axis::new(f64::from(what == 1)));
            let input = Input { steer: Axis::new(steer), throttle, brake, rescue: what == 0, ..Input::default() };
            rig.run(ticks, &[Control::Manual(input)]);
            let world = rig.world.borrow();
            let (bike, spot) = (world.bike(FIRST), road.find(world.bike(FIRST).position));
            if bike.grounded && road.holds(spot, 0.0) {
                prop_assert!((bike.distance as f32 - spot.distance).abs() < 3.0, "{} at {spot:?}", bike.distance);
            }
            prop_assert_eq!(bike.lap_times.len(), 0);
        }
    }
}
