//! The console and the profiler.

use super::*;

#[test]
fn the_console_reads_and_changes_the_race_and_survives_mistakes() {
    let mut game = start([script("m", "on.start(function() state.n = 7 end)")]);
    run(&mut game, 1);
    assert_eq!(game.console("m", "state.n + 1").unwrap(), "8");
    for mistake in ["while true do end", "me:give(", "me.throtle"] {
        game.console("m", mistake).unwrap_err();
    }
    game.console("m", "me:give('base:mine')").unwrap();
    assert!(game.console("m", "me.held").unwrap().contains("base:mine"));
    assert!(game.completions("me:gi").iter().any(|line| line.starts_with("me:give")));
    assert!(game.all_errors().is_empty());
}

#[test]
fn the_profile_counts_calls_and_budget_by_mod_and_hook() {
    let mut game = start([script("m", "on.tick(function() for _ = 1, 50000 do end end)")]);
    game.set_profiling(true);
    run(&mut game, 10);
    let profile = game.profile().into_iter().find(|profile| profile.id == "m").unwrap();
    assert_eq!(profile.hooks[0].calls, 10);
    assert!((profile.hooks[0].budget - 0.5).abs() < 0.01 && profile.memory > 0, "{profile:?}");
}

#[test]
fn events_and_aims_are_noted_for_whoever_looks_on_and_that_changes_nothing() {
    let init = "local rang = define.event('rang')
      on.go(function() world.emit(rang, { n = 7 }) world.bikes[2]:route_to(vec(1, 2, 3)) world.bikes[2]:hit({ damage = 5 }) end)";
    let [mut plain, mut watched] = [(); 2].map(|()| start([script("m", init)]));
    watched.latest_events(true);
    [&mut plain, &mut watched].into_iter().for_each(|game| run(game, 180));
    let lines = String::from_iter(watched.latest_events(true).into_iter().map(|(_, line)| line + "\n"));
    assert!(lines.contains("m:rang {[\"n\"] = 7}") && lines.contains("hit Comet for 5"), "{lines}");
    assert_eq!(watched.aim_of(pitlane_sim::BikeId(2)).to_array(), [1.0, 2.0, 3.0]);
    assert_eq!(watched.hash(), plain.hash());
}
