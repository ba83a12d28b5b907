//! Rewinding, loops and replay files.

use pitlane_script::{MarkKind, Patience, Recording, Reload, Session, Trace};
use pitlane_sim::{Axis, BikeId, Input};
use pitlane_track::Course;
use proptest::prelude::*;

use super::determinism::everything;
use super::*;

fn session(mods: &ModSet, seed: u64) -> Session {
    Session::new(start_seeded(mods, seed), &Options { seed, ..Options::default() }).rewindable()
}

/// Weaves, and fires now and then.
fn drive(session: &mut Session, ticks: u64) {
    for _ in 0..ticks {
        let now = session.now();
        let steer = Axis::new((now / 7 % 13) as f64 / 40.0 - 0.15);
        session.tick(Some(Input {
            throttle: Axis::new(1.0),
            steer,
            fire: now % 50 == 49,
            actions: now / 90 % 2,
            ..Input::default()
        }));
    }
}

fn adder(step: u32) -> ModSet {
    set([script("m", &format!("on.tick(function() state.sum = (state.sum or 0) + {step} end)"))])
}

fn with_grenade(speed: u32) -> ModSet {
    let tune = format!("patch.item('grenade:grenade', {{ params = {{ speed = {speed} }} }})");
    let tune = mod_with("tune", r#""depends": {"grenade": "*"}"#, &[("init.lua", &tune)]);
    set([Mod::open(&root().join("mods/grenade")).unwrap(), tune])
}

fn replay(path: &Path, mods: &ModSet) -> (Session, Vec<String>) {
    let (mut replay, differences) = Recording::open(path).unwrap().start(mods).unwrap();
    while replay.step().is_some() {}
    (replay, differences)
}

fn recorded(mods: &ModSet) -> (Session, PathBuf, tempfile::TempDir) {
    let (mut session, folder) = (session(mods, 3), tempfile::tempdir().unwrap());
    let path = folder.path().join("race.replay");
    session.record(&path, "test", &[]).unwrap();
    (session, path, folder)
}

#[derive(Clone, Debug)]
enum Deed {
    Drive(u64),
    Save(u32),
    Console,
    Widen,
    Seat,
    Seek(u64),
    Loop(u64),
    EndLoop,
    TakeOver,
}

fn deed() -> impl Strategy<Value = Deed> {
    prop_oneof![
        3 => (0..150u64).prop_map(Deed::Drive),
        2 => (1..4u32).prop_map(Deed::Save),
        2 => (0..130u64).prop_map(Deed::Seek),
        2 => (0..130u64).prop_map(Deed::Loop),
        3 => prop::sample::select(vec![Deed::Console, Deed::Widen, Deed::Seat, Deed::EndLoop, Deed::TakeOver]),
    ]
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn rewinding_to_any_tick_and_running_on_gives_the_original_hash(seed: u64, targets in prop::collection::vec(0..=900usize, 5)) {
        let mut session = session(&everything(), seed);
        let mut hashes = vec![session.hash()];
        for _ in 0..900 {
            drive(&mut session, 1);
            hashes.push(session.hash());
        }
        for target in &targets {
            session.seek(*target as u64);
            prop_assert_eq!(session.hash(), hashes[*target]);
        }
        drive(&mut session, 900 - targets[4] as u64);
        prop_assert_eq!((session.hash(), session.departure()), (hashes[900], None));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whatever_is_done_to_a_race_its_replay_has_the_same_hashes(deeds in prop::collection::vec(deed(), 1..14)) {
        let (mut session, path, _folder) = recorded(&adder(1));
        for deed in deeds {
            let now = session.now();
            match deed {
                Deed::Drive(ticks) => drive(&mut session, ticks),
                Deed::Save(step) => _ = session.reload(&adder(step), Patience::Settled),
                Deed::Console => _ = session.console("m", "state.lines = (state.lines or 0) + 1").unwrap(),
                Deed::Widen => {
                    let mut file = session.world().terrain.course.file.clone();
                    file.road[3].width = Some(20.0 + (now % 7) as f64);
                    prop_assert!(session.change_track(Course::new("lagoon.json", file)));
                }
                Deed::Seat => _ = session.seat(BikeId(1 + now as u32 % 2), Seat::party(2).pop().filter(|_| now % 3 > 0)),
                Deed::Seek(back) => session.seek(session.end().saturating_sub(back)),
                Deed::Loop(length) => session.rehearse(now.saturating_sub(length)..=now),
                Deed::EndLoop => session.end_rehearsal(),
                Deed::TakeOver => session.take_over(),
            }
        }
        drive(&mut session, 3);
        session.stop_recording().unwrap();
        let (replay, differences) = replay(&path, &adder(1));
        prop_assert_eq!((replay.now(), replay.hash()), (session.now(), session.hash()));
        prop_assert_eq!((replay.departure(), session.departure(), differences), (None, None, vec![]));
    }

    #[test]
    fn a_damaged_replay_is_refused_or_cut_short_and_never_passes_for_whole(at: prop::sample::Index, flip in 0..=255u8) {
        let (mut session, path, _folder) = recorded(&adder(1));
        drive(&mut session, 130);
        session.stop_recording().unwrap();
        let mut bytes = std::fs::read(&path).unwrap();
        // The first ten bytes are gzip's own, and mostly mean nothing.
        let at = 10 + at.index(bytes.len() - 10);
        if flip < 100 { bytes.truncate(at) } else { bytes[at] ^= flip }
        std::fs::write(&path, bytes).unwrap();
        match Recording::open(&path) {
            Ok(recording) => prop_assert!(recording.cut_short || recording.unfinished),
            Err(problem) => prop_assert!(problem.message.contains("replay"), "{}", problem),
        }
    }
}

#[test]
fn a_reload_replays_with_only_the_newer_code_at_hand() {
    let (mut session, path, _folder) = recorded(&adder(1));
    drive(&mut session, 200);
    let newer = || {
        set([mod_with(
            "m",
            r#""api": 1"#,
            &[("init.lua", "require('new')"), ("new.lua", "on.tick(function() state.sum = state.sum + 5 end)")],
        )])
    };
    assert!(matches!(session.reload(&newer(), Patience::Cautious), Reload::Done { .. }));
    drive(&mut session, 200);
    session.stop_recording().unwrap();
    let (mut replay, differences) = replay(&path, &newer());
    assert_eq!((replay.hash(), replay.departure(), differences), (session.hash(), None, vec![]));
    assert_eq!(replay.console("m", "state.sum").unwrap(), "1200");
}

#[test]
fn with_other_code_a_replay_says_what_differs_and_where_the_run_departs() {
    let after = |tick: u32| set([script("m", &format!("on.tick(function() state.late = world.tick > {tick} end)"))]);
    let (mut session, path, _folder) = recorded(&after(1000));
    drive(&mut session, 300);
    session.stop_recording().unwrap();
    let (other, differences) = replay(&path, &after(150));
    assert_eq!(differences, ["the mod `m` differs in init.lua"]);
    assert_eq!(other.departure().map(|at| (at.matched, at.tick)), Some((Some(120), 180)));
    let (_, differences) = replay(&path, &set([script("n", "")]));
    assert!(
        differences[0].contains("`m` 1.0.0 is missing") && differences[1].contains("`n` was not in"),
        "{differences:?}"
    );
}

#[test]
fn a_recording_that_was_never_closed_has_all_but_its_last_second() {
    let (mut session, path, _folder) = recorded(&adder(1));
    drive(&mut session, 200);
    let recording = Recording::open(&path).unwrap();
    assert!(recording.unfinished && !recording.cut_short);
    let (replay, _) = replay(&path, &adder(1));
    assert_eq!((replay.now(), replay.departure()), (180, None));
}

#[test]
fn a_save_moves_the_arc_of_a_grenade_in_the_loop_and_leaves_the_race_alone() {
    let mut session = session(&with_grenade(15), 1);
    drive(&mut session, 230);
    session.console("base", "me:give('grenade:grenade')").unwrap();
    drive(&mut session, 130);
    let (hash, length) = (session.hash(), |traces: &[Trace]| traces[0].points[0].distance(traces[0].points[20]));
    session.rehearse(200..=360);
    assert!(session.rehearsal().unwrap().after.is_none());

    assert!(matches!(session.reload(&with_grenade(30), Patience::Cautious), Reload::Done { .. }));
    let rehearsal = session.rehearsal().unwrap();
    let (before, after) = (length(&rehearsal.before), length(rehearsal.after.as_ref().unwrap()));
    assert!((after - before - 5.0).abs() < 0.3, "15 m/s more for a third of a second: {before}, {after}");

    assert_eq!(session.reload(&set([script("tune", "oops(")]), Patience::Settled), Reload::Failed);
    assert!(session.rehearsal().unwrap().after.is_some() && session.open_errors().len() == 1);
    session.end_rehearsal();
    session.seek(360);
    assert_eq!(session.hash(), hash);
    session.take_over();
    assert_eq!(session.console("base", "params('grenade:grenade').speed").unwrap(), "30");
}

#[test]
fn the_timeline_has_uses_hits_and_errors_and_a_rewind_repeats_no_message() {
    let init = "on.tick(function()
      if world.tick == 190 then world.bikes[1]:give('base:boost') print('given') end
      if world.tick == 210 then world.bikes[1]:hit({ damage = 5 }) end
      if world.tick == 220 then error('late') end
    end)";
    let mut session = session(&set([script("m", init)]), 1);
    drive(&mut session, 230);
    let own = session.marks().filter(|mark| mark.bike.is_none_or(|bike| bike == BikeId(1)));
    let marks: Vec<_> = own.map(|mark| (mark.tick, mark.kind)).collect();
    assert_eq!(marks, [(200, MarkKind::Use), (210, MarkKind::Hit), (220, MarkKind::Error)]);
    assert_eq!(printed(&session), ["given"]);
    session.seek(100);
    session.seek(230);
    assert!(session.scripts().notices().is_empty());
}

#[test]
fn an_error_that_came_only_in_a_loop_goes_with_the_edit_that_made_it() {
    let mut session = session(&adder(1), 1);
    drive(&mut session, 200);
    session.rehearse(100..=200);
    let errors = |session: &Session| {
        (session.open_errors().len(), session.marks().filter(|mark| mark.kind == MarkKind::Error).count())
    };
    session.reload(&set([script("m", "on.tick(function() assert(world.tick < 150) end)")]), Patience::Settled);
    assert_eq!(errors(&session), (1, 1));
    session.reload(&adder(2), Patience::Settled);
    assert_eq!(errors(&session), (0, 0));
    session.end_rehearsal();
    session.seek(190);
    assert_eq!(errors(&session), (0, 0));
}

#[test]
fn a_recording_stops_at_its_limit_and_what_was_written_opens() {
    let mods = set([]);
    let (mut session, path, _folder) = recorded(&mods);
    drive(&mut session, 60);
    // A line for a mod that is not loaded goes on the tape without being run.
    let line = " ".repeat(32 << 20);
    (0..8).for_each(|_| _ = session.console("absent", &line));
    drive(&mut session, 60);
    assert!(session.stop_recording().unwrap_err().message.contains("limit of 256 MiB"));
    drop(session);
    let (replay, _) = replay(&path, &mods);
    assert_eq!((replay.now(), replay.departure()), (60, None));
}

#[test]
fn looking_back_leaves_no_trace_even_on_a_mod_that_keeps_things_outside_its_state() {
    let init =
        "local n = 0 on.tick(function() n += 1 state.n = n end) on.draw(function(bike) assert(bike.is_player) end)";
    let mut session = session(&set([script("m", init)]), 1);
    drive(&mut session, 300);
    session.seek(130);
    session.draw(BikeId(2));
    session.seek(300);
    drive(&mut session, 1);
    assert_eq!((session.console("m", "state.n").unwrap(), session.open_errors().len()), ("301".into(), 0));
}
