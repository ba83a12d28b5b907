//! Everybody runs the same race, whatever the network does.

use pitlane_sim::Cue;
use proptest::prelude::*;

use super::*;

#[test]
fn eight_riders_on_a_poor_network_stay_in_step_in_every_mode() {
    for mode in Scripts::load(&every_mod()).catalog().unwrap().modes.iter().map(pitlane_sim::Def::id) {
        let mut lab = lab(plan(every_mod(), mode), 8, 1);
        (0..8).for_each(|index| _ = lab.join(&format!("P{index}"), poor(), autopilot()));
        run_to(&mut lab, 900);
        end_alike(&mut lab, 0..8);
        assert!(lab.server.current().all_errors().is_empty());
        for stats in (0..8).map(|station| race(&lab, station).stats()) {
            assert!(stats.desyncs == 0 && stats.inputs > 800, "{mode}: {stats:?}");
            // Where all eight make for one spot, they push each other about in ways that none can foresee.
            let share = if mode.starts_with("modes:") { 0.8 } else { 0.99 };
            assert!(stats.late_inputs * 100 < stats.inputs && stats.correction(share) < 0.25, "{mode}: {stats:?}");
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Mishap {
    Cut(u64),
    Stall(u64),
    Joiner,
    Save,
    Line,
    Pause(u64),
    Rewind(u64),
}

fn mishap() -> impl Strategy<Value = Mishap> {
    use Mishap::*;
    let time = || 20..1500u64;
    prop_oneof![
        time().prop_map(Cut),
        time().prop_map(Stall),
        Just(Joiner),
        Just(Save),
        Just(Line),
        time().prop_map(Pause),
        (0..200u64).prop_map(Rewind),
    ]
}

/// As little of a game as can go wrong, so that many networks can be tried.
fn small_game(version: usize) -> ModSet {
    let more = format!("on.tick(function() state.sum = (state.sum or 0) + math.random() * {version} end)");
    let init = [include_str!("../../src/protocol/proof.lua"), &more].join("\n");
    ModSet::new(vec![mod_of("base", &[("init.lua", init.as_bytes())])])
}

proptest! {
    // PROPTEST_CASES asks for more.
    #![proptest_config(seeded(Config::default().cases))]

    #[test]
    fn any_network_and_any_mishaps_end_in_one_race(
        seed: u64,
        networks in prop::collection::vec((0..500u64, 0..150u64, 0.0..0.3), 1..4),
        mishaps in prop::collection::vec((0.0..0.7, mishap()), 0..6),
    ) {
        end_in_one_race(small_game, seed, &networks, mishaps)?;
    }
}

proptest! {
    #![proptest_config(seeded(Config::default().cases / 40))]

    #[test]
    fn so_they_do_whatever_a_mod_calls(seed: u64, mishaps in prop::collection::vec((0.3..0.9, mishap()), 4..8)) {
        let networks = [(150, 60, 0.05), (20, 0, 0.0)];
        end_in_one_race(|version| meddled_with(seed as usize % 1000 + version), seed, &networks, mishaps)?;
    }
}

/// `game` gives the mods after so many saves.
fn end_in_one_race(
    game: impl Fn(usize) -> ModSet,
    seed: u64,
    networks: &[(u64, u64, f64)],
    mishaps: Vec<(f64, Mishap)>,
) -> Result<(), TestCaseError> {
    let course = pitlane_track::Course::new("t", pitlane_track::TrackFile::starter()).unwrap();
    let options = Options { seed, bikes: Some(3), ..Options::default() };
    let mut lab = lab(Plan::new(game(0), Arc::new(Terrain::new(course)), options), networks.len(), seed);
    let conditions = |index: usize| network(networks[index].0, networks[index].1, networks[index].2);
    (0..networks.len()).for_each(|index| _ = lab.join(&format!("P{index}"), conditions(index), autopilot()));
    run_to(&mut lab, 1);
    for (index, (wait, mishap)) in mishaps.into_iter().enumerate() {
        lab.run_for(wait);
        let (victim, now) = (index % lab.stations.len(), lab.now);
        match mishap {
            Mishap::Cut(time) => {
                let (station, until) = (&mut lab.stations[victim], now + Duration::from_millis(time));
                (station.up.cut_until, station.down.cut_until) = (until, until);
            }
            Mishap::Stall(time) => {
                lab.stations[victim].is_running = false;
                lab.run_for(time as f64 / 1000.0);
                lab.stations[victim].is_running = true;
            }
            Mishap::Joiner => _ = lab.join(&format!("J{index}"), conditions(0), autopilot()),
            Mishap::Save => _ = lab.server.reload(&game(index + 1), pitlane_script::Patience::Settled),
            Mishap::Line => _ = lab.server.console(BikeId(1), "base", "state.sum = 7").unwrap(),
            Mishap::Pause(time) => {
                lab.server.set_paused(true);
                lab.run_for(time as f64 / 1000.0);
                lab.server.set_paused(false);
            }
            Mishap::Rewind(ticks) => {
                let tick = lab.server.current().now().saturating_sub(ticks);
                lab.server.rewind(tick, now).unwrap();
            }
        }
    }
    lab.run_for(0.5);
    lab.server.set_paused(true);
    let has_all = |lab: &mut Lab| {
        let (tick, hash) = (lab.server.current().now(), lab.server.current().hash());
        let mut confirmed = lab.stations.iter().map(|station| station.client.race()?.confirmed());
        confirmed.all(|it| it.is_some_and(|it| it.now() == tick && it.hash() == hash))
    };
    prop_assert!(lab.run_until(60.0, has_all).is_some());
    for station in 0..lab.stations.len() {
        prop_assert_eq!((lab.stations[station].client.ending(), race(&lab, station).stats().desyncs), (None, 0));
    }
    Ok(())
}

#[test]
fn an_event_is_shown_once_however_often_its_tick_is_run() {
    let mods = with_script(
        "on.tick(function()
           if world.tick % 20 == 0 then hud.feed(`line {world.tick}`) print(world.tick) end
           if world.tick % 50 == 0 then world.bikes[1]:hit({ damage = 1 }) end
         end)",
    );
    let (mut lab, (rider, seen)) = (lab(plan(mods, "base:race"), 2, 1), witness(Game::suggest));
    lab.join("A", poor(), rider);
    lab.join("B", poor(), autopilot());
    run_to(&mut lab, 610);
    end_alike(&mut lab, 0..2);
    let seen = seen.borrow();
    let lines = seen.iter().filter_map(|(_, event)| match event {
        Event::Cue(Cue::Feed { text, .. }) => text.strip_prefix("line ").map(str::to_owned),
        _ => None,
    });
    let wanted: Vec<String> = (1..=30).map(|step| (step * 20).to_string()).collect();
    assert_eq!(lines.collect::<Vec<_>>(), wanted);
    assert_eq!(printed(lab.stations[0].client.take_notices()), wanted);
    let hits =
        seen.iter().filter(|(_, event)| matches!(event, Event::Hit { bike: BikeId(1), hit } if hit.damage == 1.0));
    assert_eq!(hits.count(), 12);
}

#[test]
fn state_in_a_local_spoils_a_prediction_and_never_the_race() {
    let mods = with_script("local n = 0 on.tick(function() n += 1 state.n = n end) on.draw(function() n += 5 end)");
    let mut lab = under_way(mods, &[poor(), clean()]);
    lab.run_until(3.0, |lab| race(lab, 0).prediction().unwrap().game().draw(BikeId(1)).len() > 1000);
    end_alike(&mut lab, 0..2);
    assert_eq!(race(&lab, 0).stats().desyncs, 0);
}

#[test]
fn a_client_that_differs_runs_the_tape_again_and_the_second_time_leaves() {
    let mut lab = under_way(with_script(""), &[poor(), clean()]);
    let spoil = |lab: &mut Lab| {
        lab.stations[0].client.race_mut().unwrap().confirmed_mut().unwrap().console("m", "state.n = 1").unwrap();
        lab.run_for(3.0);
    };
    spoil(&mut lab);
    assert_eq!((race(&lab, 0).stats().desyncs, lab.stations[0].client.progress()), (1, Progress::Ready));
    assert_eq!(lab.stations[0].client.ending(), None);
    let next_hash = (race(&lab, 0).confirmed().unwrap().now() + 1).next_multiple_of(60);
    spoil(&mut lab);
    assert!(ending(&lab, 0).contains(&format!("differs from the server's at tick {next_hash}")), "{}", ending(&lab, 0));
    end_alike(&mut lab, [1]);
}

#[test]
fn nobody_notices_a_client_that_stalls_or_is_cut_off_and_it_gets_its_bike_back() {
    for is_stall in [true, false] {
        let (mut lab, (rider, _)) = (lab(plan(set([]), "base:race"), 2, 1), witness(|_, _| Input::default()));
        lab.join("Idle", poor(), rider);
        lab.join("Other", clean(), autopilot());
        run_to(&mut lab, 300);
        let (bike, until) = (race(&lab, 0).bike().unwrap(), lab.now + Duration::from_secs(10));
        let speed = |lab: &Lab| lab.server.current().world().bike(bike).velocity.length();
        match (&mut lab.stations[0], is_stall) {
            (station, true) => station.is_running = false,
            (station, false) => (station.up.cut_until, station.down.cut_until) = (until, until),
        }
        lab.run_for(10.0);
        assert!(lab.server.current().now() >= 899 && speed(&lab) > 10.0, "the autopilot rides it meanwhile");
        lab.stations[0].is_running = true;
        lab.run_for(2.0);
        assert_eq!(lab.server.current().world().bike(bike).input, Input::default());
        assert_eq!((race(&lab, 0).bike(), race(&lab, 1).stats().late_inputs), (Some(bike), 0));
        end_alike(&mut lab, 0..2);
    }
}

#[test]
fn somebody_whose_program_has_died_gets_their_bike_back_and_a_newcomer_a_bots() {
    let mut lab = under_way(set([]), &[clean(), clean()]);
    let bike = race(&lab, 0).bike();
    lab.stations[0].is_running = false;
    let (again, newcomer) = (lab.join("P0", poor(), autopilot()), lab.join("New", poor(), autopilot()));
    lab.run_for(8.0);
    assert_eq!((race(&lab, again).bike(), lab.server.people()), (bike, 3));
    let taken = race(&lab, newcomer).bike().unwrap();
    assert_eq!(lab.server.current().world().bike(taken).name, "New");
    end_alike(&mut lab, 1..4);
}

#[test]
fn with_no_bot_left_a_joiner_watches_and_rides_in_the_next_race() {
    let mut plan = plan(set([]), "base:race");
    plan.options.bikes = Some(2);
    let mut lab = lab(plan, 2, 1);
    ["A", "B"].into_iter().for_each(|name| _ = lab.join(name, clean(), autopilot()));
    run_to(&mut lab, 60);
    let late = lab.join("C", poor(), autopilot());
    lab.run_for(6.0);
    assert!(race(&lab, late).bike().is_none() && race(&lab, late).prediction().is_some());
    end_alike(&mut lab, 0..3);
    lab.server.kick(&lab.stations[0].client.me().unwrap().player_id.clone(), false);
    lab.run_until(30.0, |lab| race(lab, late).number() == 2 && race(lab, late).bike().is_some()).unwrap();
    run_to(&mut lab, 120);
    end_alike(&mut lab, 1..3);
}

#[test]
fn when_scripts_are_too_slow_to_run_ahead_only_motion_is_predicted() {
    let mut lab = under_way(every_mod(), &[poor()]);
    let is_coasting = |lab: &mut Lab| {
        let now = lab.now;
        lab.stations[0].client.note_cost(Duration::from_millis(30), now);
        race(lab, 0).prediction().unwrap().is_coasting()
    };
    lab.run_until(3.0, is_coasting).unwrap();
    lab.run_for(3.0);
    let (race, server) = (race(&lab, 0), lab.server.current().now());
    assert!(race.prediction().unwrap().game().world().tick > server && race.stats().correction(0.9) < 0.25);
    end_alike(&mut lab, [0]);
}

#[test]
fn an_empty_server_has_nothing_to_do() {
    let mut lab = under_way(set([]), &[clean()]);
    lab.stations[0].is_running = false;
    lab.server.receive(0, pitlane_net::Packet::Close(String::new()), lab.now);
    lab.run_for(31.0);
    assert!(lab.server.take_log().ends_with(&[Happening::Ended, Happening::Closed]));
    assert_eq!(lab.server.next_step(lab.now), None);
}
