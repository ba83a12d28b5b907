//! What a replay holds beside its input: every seat, the scripts, and poses.

use pitlane_script::{Recording, Session};
use pitlane_sim::{Axis, BikeId, Input, World};

use super::determinism::everything;
use super::*;

fn recorded(mods: &ModSet, players: usize, file: &tempfile::NamedTempFile) -> Session {
    let (game, options) = start_seated(mods, "race", 3, &Seat::party(players));
    let mut session = Session::new(game, &options);
    session.record(file.path(), "test", &[]).unwrap();
    session
}

#[test]
fn three_minutes_of_eight_bikes_and_four_trembling_gamepads_take_under_300_kb_and_need_no_mods() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut session = recorded(&everything(), 4, &file);
    for tick in 0..180 * 60u64 {
        let tremor = |axis: u64| (xxhash_rust::xxh3::xxh3_64(&(tick * 16 + axis).to_le_bytes()) % 40) as f64 / 1000.0;
        let wave = |axis: u64| Axis::new(libm::sin(tick as f64 / (40.0 + 9.0 * axis as f64)) + tremor(axis));
        let input = |first| {
            let [throttle, steer, pitch] = [first, first + 1, first + 2].map(wave);
            Some(Input { throttle, steer, pitch, fire: tick % 300 == first, ..Input::default() })
        };
        session.tick_with(&[0, 4, 8, 12].map(input));
    }
    session.stop_recording().unwrap();
    let size = file.path().metadata().unwrap().len();
    println!("{size} bytes");
    assert!(size < 300_000, "{size}");

    let (mut replay, differences) =
        Recording::open(file.path()).unwrap().start_as_recorded(&ModSet::default()).unwrap();
    while replay.step().is_some() {}
    assert_eq!((replay.hash(), replay.departure(), differences), (session.hash(), None, vec![]));
    assert_eq!((replay.follow_poses(), replay.seats()), (false, &Seat::party(4)[..]));
}

#[test]
fn with_other_physics_a_replay_says_that_it_departs_and_still_shows_the_recorded_race() {
    let with_grip = |grip: f64| {
        let slide = format!(
            "local ice = define.effect('ice', {{ stats = {{ grip = {grip} }} }})
             on.tick(function() if world.tick == 250 then for _, bike in world.bikes do bike:apply(ice) end end end)"
        );
        set([script("m", &slide)])
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut session = recorded(&with_grip(1.0), 2, &file);
    let mut raced: Vec<World> = vec![session.world().clone()];
    for _ in 0..3001 {
        session.tick(None);
        raced.push(session.world().clone());
    }
    session.stop_recording().unwrap();

    let mut replay = Recording::open(file.path()).unwrap().start(&with_grip(0.2)).unwrap().0.rewindable();
    while replay.step().is_some() {}
    let apart = |replay: &Session| {
        let (world, raced) = (replay.world(), &raced[replay.now() as usize]);
        world.bikes.iter().zip(&raced.bikes).map(|(a, b)| a.position.distance(b.position)).fold(0.0, f32::max)
    };
    assert_eq!(replay.departure().map(|at| (at.matched, at.tick)), Some((Some(240), 300)));
    assert!(apart(&replay) > 20.0 && replay.follow_poses());

    let standings = |world: &World| {
        let bike = |bike: &pitlane_sim::Bike| (bike.place, bike.lap(), bike.is_active(), bike.hull.ceil() as u32);
        (world.race_time().to_bits(), world.bikes.iter().map(bike).collect::<Vec<_>>())
    };
    for tick in [3001, 600, 120, 2700, 246, 240] {
        replay.seek(tick);
        assert!(apart(&replay) < 0.01 && replay.is_posed() == (tick > 240), "tick {tick}");
        assert_eq!(standings(&replay.world()), standings(&raced[tick as usize]), "tick {tick}");
    }
    let mut errors: Vec<f32> = std::iter::from_fn(|| replay.step().map(|_| apart(&replay))).collect();
    errors.sort_by(f32::total_cmp);
    assert!(errors.len() == 2761 && errors[errors.len() * 99 / 100] < 0.4, "{}", errors[errors.len() * 99 / 100]);
    assert!(replay.marks().all(|mark| mark.tick <= 240));

    // Driving on needs a race that really runs, and the replay of that verifies.
    replay.seek(1000);
    replay.console_as(BikeId(2), "m", "me:hit({ damage = 1 })").unwrap();
    assert!(apart(&replay) < 0.4);
    (0..100).for_each(|_| _ = replay.tick(None));
    replay.record(file.path(), "test", &[]).unwrap();
    replay.stop_recording().unwrap();
    let (mut again, _) = Recording::open(file.path()).unwrap().start_as_recorded(&ModSet::default()).unwrap();
    while again.step().is_some() {}
    assert_eq!((again.now(), again.hash(), again.departure()), (1100, replay.hash(), None));
}

#[test]
fn a_replay_without_its_hashes_or_with_an_altered_script_is_damaged() {
    use std::io::{Read, Write};
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut session = recorded(&set([script("m", "-- mine")]), 1, &file);
    (0..70).for_each(|_| _ = session.tick(None));
    session.stop_recording().unwrap();
    let mut text = String::new();
    flate2::read::GzDecoder::new(file.reopen().unwrap()).read_to_string(&mut text).unwrap();
    let unhashed = text.split_inclusive('\n').filter(|line| !line.starts_with("{\"hash")).collect();
    for (edited, cause) in
        [(unhashed, "no hash"), (text.replace("-- mine", "-- yours"), "lacks the text of m/init.lua")]
    {
        let mut packer = flate2::write::GzEncoder::new(std::fs::File::create(file.path()).unwrap(), Default::default());
        packer.write_all(String::as_bytes(&edited)).and_then(|()| packer.try_finish()).unwrap();
        let problem = Recording::open(file.path()).unwrap().start_as_recorded(&ModSet::default()).err().unwrap();
        assert!(problem.message.contains(cause), "{problem}");
    }
}
