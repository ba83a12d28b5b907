//! What lasts beyond a race: `series` and `storage`.

use pitlane_script::{Baggage, Keepings, Patience, Recording, Session};
use pitlane_sim::Phase;
use proptest::prelude::*;

use super::*;

fn championship() -> ModSet {
    let ender = script("ender", "on.tick(function() if race.time > 5 then race.finish() end end)");
    set([Mod::open(&root().join("docs/examples/championship")).unwrap(), ender])
}

/// Runs the whole series, with `disturb` done to each race once it is over. Returns each one's track and hash, and the last baggage.
fn run_series(disturb: impl Fn(&mut Session)) -> (Vec<(String, String)>, String) {
    let (mods, folder, mut races) = (championship(), tempfile::tempdir().unwrap(), Vec::new());
    let chosen = Options { seed: 4, mode: Some("championship".into()), ..Options::default() };
    let (mut track, mut options, mut baggage) = ("lagoon".to_owned(), chosen.clone(), Baggage::default());
    loop {
        let terrain = Arc::new(Terrain::new(mods.mods().find_map(|source| source.track(&track)).unwrap().unwrap()));
        let game = Game::with_baggage(Scripts::load(&mods), terrain, &options, &Seat::party(1), &baggage).unwrap();
        let (mut session, file) = (Session::new(game, &options).rewindable(), folder.path().join(&track));
        session.record(&file, "test", &[]).unwrap();
        finish(&mut session);
        disturb(&mut session);
        finish(&mut session);
        assert!(session.all_errors().is_empty(), "{:#?}", session.all_errors());
        session.stop_recording().unwrap();
        let mut replay = Recording::open(&file).unwrap().start(&mods).unwrap().0;
        while replay.step().is_some() {}
        assert_eq!((replay.hash(), replay.departure()), (session.hash(), None));
        races.push((track, session.hash().to_string()));
        let Some(next) = session.next_race(&chosen) else {
            return (races, session.fork().unwrap().console("championship", "series, storage").unwrap());
        };
        (track, options, baggage) = (next.track.unwrap(), next.options, next.baggage);
    }
}

fn finish(session: &mut Session) {
    while session.world().race.phase != Phase::Over {
        session.tick(None);
    }
}

#[test]
fn a_rewind_past_the_end_or_a_reload_pays_no_points_or_money_twice() {
    let plain = run_series(|_| {});
    assert_eq!(Vec::from_iter(plain.0.iter().map(|(track, _)| track)), ["lagoon", "mesa", "midtown"]);
    assert!(plain.1.contains("player-1"), "{}", plain.1);
    let rewind = |session: &mut Session| {
        session.seek(200);
        session.take_over();
    };
    assert_eq!(run_series(rewind), plain);
    assert_eq!(run_series(|session| _ = session.reload(&championship(), Patience::Settled)), plain);
}

#[test]
fn a_mod_keeps_a_global_of_its_own_by_one_of_the_new_names() {
    let init = "function draw() return 1 end camera, storage, series = 2, { n = 3 }, 4
      on.tick(function() print(draw() + camera + storage.n + series) end)";
    let mut game = start([script("m", init)]);
    run(&mut game, 1);
    game.roll_back(&game.snapshot());
    run(&mut game, 1);
    assert_eq!(printed(&game), ["10", "10"]);
    assert!(game.all_errors().is_empty(), "{:#?}", game.all_errors());
}

#[test]
fn storage_that_is_too_large_or_holds_a_handle_is_reported() {
    let mut game = start([script("m", "on.start(function() storage.best = { world.bikes[1] } end)")]);
    game.storage();
    says(&only(game.all_errors()), "storage.best[1] holds a handle");
    game.console("m", "storage.best = ('x'):rep(2 ^ 20)").unwrap();
    assert!(game.storage().iter().all(|(id, _)| id != "m"));
    says(game.all_errors().last().unwrap(), "limit of 1 MiB");
}

#[test]
fn a_hook_can_tell_a_saved_track_from_a_saved_script() {
    let mods =
        set([script("m", "on.reload(function() print('code') end) on.track_reload(function() print(race.laps) end)")]);
    let mut session = Session::new(start_seeded(&mods, 1), &Options::default());
    let mut file = session.world().terrain.course.file.clone();
    file.road[3].width = Some(21.0);
    session.reload(&mods, Patience::Settled);
    session.change_track(pitlane_track::Course::new("lagoon", file));
    assert_eq!(printed(&session), ["code", "3"]);
}

fn plain_data() -> impl Strategy<Value = String> {
    let keys = ["1", "2", "3", "0.5", "-7", "'a'", "'1'", "'#vector'", "'#1'", "'\\255'", "true", "vec(1, 2, 3)"];
    let values = ["0.1", "1e300", "1 / 0", "2 ^ 53", "false", "''", "'é\\n\\0'", "'\\255'", "vec(0.1, 2, 3)", "{}"];
    prop::sample::select(values.to_vec()).prop_map(str::to_owned).prop_recursive(3, 30, 5, move |value| {
        let entries = prop::collection::btree_map(prop::sample::select(keys.to_vec()), value, 0..5);
        entries
            .prop_map(|all| format!("{{ {} }}", String::from_iter(all.iter().map(|(k, v)| format!("[{k}] = {v}, ")))))
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_plain_data_comes_back_from_its_json_as_it_was(data in plain_data()) {
        let mods = set([script("m", &format!("on.start(function() storage.it = storage.it or {data} end)"))]);
        let (first, mut saved) = (start_seeded(&mods, 1), Keepings::default());
        first.storage().iter().for_each(|(id, data)| saved.set(id, data));
        let baggage = Baggage::of(serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap());
        let (terrain, options) = (first.world().terrain.clone(), Options { seed: 1, ..Options::default() });
        let second = Game::with_baggage(Scripts::load(&mods), terrain, &options, &Seat::party(1), &baggage).unwrap();
        prop_assert_eq!(second.hash(), first.hash());
    }
}
