//! Races that follow each other, and the host's storage.

use pitlane_script::Patience;

use super::*;

fn championship() -> ModSet {
    let ender = mod_of("ender", &[("init.lua", b"on.tick(function() if race.time > 6 then race.finish() end end)")]);
    set([Mod::open(&root().join("docs/examples/championship")).unwrap(), ender])
}

fn ask(game: &pitlane_script::Session, line: &str) -> String {
    game.fork().unwrap().console("championship", line).unwrap()
}

#[test]
fn a_series_goes_through_three_tracks_with_a_rewind_a_save_and_a_late_joiner() {
    let mut lab = lab(plan(championship(), "championship"), 2, 1);
    lab.server.set_storage(serde_json::from_str(r#"{"championship": {"old": 7}, "absent": {"secret": 1}}"#).unwrap());
    ["A", "B"].into_iter().for_each(|name| _ = lab.join(name, poor(), autopilot()));
    for (number, track) in (1..).zip(["Lagoon", "Mesa", "Midtown"]) {
        let is_on = |lab: &mut Lab| lab.server.race().is_some_and(|race| race.world().race.number() == number);
        lab.run_until(60.0, is_on).unwrap();
        run_to(&mut lab, 200);
        assert!(lab.server.current().world().terrain.course.name.contains(track));
        lab.server.rewind(100, lab.now).unwrap();
        lab.server.reload(&championship(), Patience::Settled);
        lab.join(&format!("Late {number}"), poor(), autopilot());
        let everybody = 0..lab.stations.len();
        let has_ended = |lab: &mut Lab| {
            let mut races = lab.stations.iter().map(|station| station.client.race());
            races.all(|race| {
                race.is_some_and(|race| race.has_ended() && race.confirmed().unwrap().world().race.number() == number)
            })
        };
        lab.run_until(30.0, has_ended).unwrap();
        for game in everybody.map(|station| race(&lab, station).confirmed().unwrap()) {
            assert_eq!(game.hash(), lab.server.current().hash());
            assert!(game.baggage().storage.get("absent").is_none());
        }
        let sum = "series[1] + series[2] + series[3] + series[4] + series[5], storage.old";
        assert_eq!(ask(lab.server.current(), sum), format!("{}, 7", 23 * number));
    }
    assert!(!lab.server.has_sequel() && lab.server.current().all_errors().is_empty());
}
