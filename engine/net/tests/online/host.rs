//! What the host does reaches everybody.

use pitlane_script::{Patience, Reload};

use super::*;

fn saying(word: &str) -> ModSet {
    with_script(&format!("on.tick(function() state.word = '{word}' end)"))
}

/// What the mod's state holds in a client's confirmed game.
fn word(lab: &Lab, station: usize) -> String {
    race(lab, station).confirmed().unwrap().fork().unwrap().console("m", "state.word").unwrap()
}

#[test]
fn a_save_is_live_for_everybody_within_half_a_second_and_a_broken_one_changes_nothing() {
    let mut lab = under_way(saying("old"), &[poor(); 4]);
    assert!(!matches!(lab.server.reload(&with_script("on.tick("), Patience::Settled), Reload::Done { .. }));
    lab.run_for(1.0);
    assert!((0..4).all(|station| word(&lab, station).contains("old") && race(&lab, station).is_untouched()));
    assert!(matches!(lab.server.reload(&saying("new"), Patience::Settled), Reload::Done { .. }));
    lab.run_for(0.5);
    assert!((0..4).all(|station| word(&lab, station).contains("new")));
    let joiner = lab.join("Late", poor(), autopilot());
    lab.run_for(8.0);
    end_alike(&mut lab, 0..=joiner);
}

#[test]
fn a_console_line_and_a_saved_track_go_on_the_tape() {
    let mut lab = under_way(with_script(""), &[poor()]);
    lab.server.console(BikeId(1), "m", "state.word = 'typed'").unwrap();
    let course = lab.server.current().world().terrain.course.clone();
    let mut file = course.file.clone();
    file.laps = Some(7);
    assert!(lab.server.change_track(pitlane_track::Course::new(&course.source, file)));
    lab.run_for(2.0);
    assert!(word(&lab, 0).contains("typed"));
    assert_eq!(race(&lab, 0).prediction().unwrap().game().world().terrain.course.file.laps, Some(7));
    end_alike(&mut lab, [0]);
}

#[test]
fn a_mods_error_is_told_once_to_each_and_the_race_goes_on() {
    let mods = with_script("on.tick(function() if world.tick > 320 then error('oops') end end)");
    let mut lab = under_way(mods, &[poor(), clean()]);
    lab.run_for(3.0);
    let errors = |notices: Vec<Notice>| notices.iter().filter(|it| matches!(it, Notice::Error(_))).count();
    assert_eq!(errors(lab.server.take_notices()), 1);
    assert!(lab.stations.iter_mut().all(|station| errors(station.client.take_notices()) == 1));
    assert!(race(&lab, 0).open_errors()[0].message.contains("oops"));
    end_alike(&mut lab, 0..2);
}

#[test]
fn a_pause_stops_everybody_and_a_rewind_takes_them_back_with_the_newest_code() {
    let mut lab = under_way(saying("old"), &[poor(), clean()]);
    lab.server.reload(&saying("new"), Patience::Settled);
    lab.run_for(1.0);
    lab.server.set_paused(true);
    lab.run_for(2.0);
    let tick = lab.server.current().now();
    assert!((0..2).all(|it| race(&lab, it).is_paused() && race(&lab, it).confirmed().unwrap().now() == tick));
    lab.server.console(BikeId(1), "m", "state.word = 'paused'").unwrap();
    lab.run_for(1.0);
    assert!(word(&lab, 0).contains("paused"), "a line shows while the race stands still");
    lab.server.rewind(100, lab.now).unwrap();
    assert_eq!(lab.server.current().now(), 100);
    run_to(&mut lab, 200);
    assert!((0..2).all(|it| word(&lab, it).contains("new") && race(&lab, it).confirmed().unwrap().now() <= 200));
    assert!(race(&lab, 0).stats().late_inputs < 5);
    end_alike(&mut lab, 0..2);
}

#[test]
fn somebody_who_is_removed_may_come_back_and_somebody_who_is_banned_may_not() {
    let mut lab = under_way(set([]), &[clean(), clean()]);
    let (id, bike) = (lab.stations[0].client.me().unwrap().player_id.clone(), race(&lab, 0).bike().unwrap());
    lab.server.kick(&id, false);
    lab.run_for(0.5);
    assert!(ending(&lab, 0) == "the host has removed you" && !lab.server.current().world().bike(bike).is_player);
    let back = lab.join("P0", clean(), autopilot());
    lab.run_for(2.0);
    assert!(race(&lab, back).bike().is_some());
    lab.server.kick(&id, true);
    let banned = lab.join("P0", clean(), autopilot());
    lab.run_for(0.5);
    assert_eq!(
        [ending(&lab, back), ending(&lab, banned)],
        ["the host has banned you", "you are banned from this server"]
    );
    end_alike(&mut lab, [1]);
}
