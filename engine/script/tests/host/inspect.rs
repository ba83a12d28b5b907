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
