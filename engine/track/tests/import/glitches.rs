//! What a receiver gets wrong.

use super::*;

#[test]
fn fixes_that_leap_away_are_left_out() {
    for (at, count, leap) in
        [(30, 1, 40.0), (60, 1, 3000.0), (45, 4, 150.0), (0, 2, 900.0), (120, 1, 400.0), (1, 1, 200.0)]
    {
        let mut line = oval(1.0);
        line[at..at + count].iter_mut().for_each(|fix| *fix += DVec3::new(0.6, 0.8, 0.0) * leap);
        made(geojson(&line)).gives_the_oval().says(&format!("leap away from the line are left out: {count}"));
    }
    let mut line = degrees(&oval(1.0));
    [0, 1, 2, 70, 71, 120].into_iter().for_each(|no_fix| line[no_fix] = [0.0; 3]);
    made(geometry("LineString", line).to_string()).gives_the_oval().says("--no-mend");
}

#[test]
fn standing_still_leaves_no_knot() {
    for at in [0, 33, 120] {
        let mut line = oval(1.0);
        let place = line[at];
        line.splice(at..=at, (0..200).map(|i| place + DVec3::new(noise(i), noise(i + 500), noise(i + 900)) * 4.0));
        made(geojson(&line)).gives_the_oval().says("stands still");
    }
}

#[test]
fn missing_and_wild_heights_come_from_their_neighbours() {
    let with = |range: std::ops::Range<usize>, height: f64| {
        let mut line = oval(1.0);
        line[range].iter_mut().for_each(|fix| fix.z = height);
        made(geojson(&line)).gives_the_oval()
    };
    with(17..18, f64::NAN).says("missing heights are filled in from their neighbours: 1");
    with(0..4, f64::NAN).says("missing heights");
    with(50..51, 440.0).says("no road could reach are replaced: 1");
    with(50..70, 0.0).says("replaced: 20");
    with(0..3, -32768.0).says("replaced: 3");
}

#[test]
fn heights_that_jitter_or_drift_are_evened_out() {
    let raised = |by: fn(usize) -> f64| {
        made(geojson(&oval(1.0).iter().enumerate().map(|(i, at)| at + DVec3::Z * by(i)).collect::<Vec<_>>()))
            .gives_the_oval()
    };
    raised(|i| noise(i) * 2.0).says("smoothed");
    raised(|i| i as f64 / 10.0).says("drifts by 12.0 m");
}

#[test]
fn one_lap_is_kept_of_several() {
    let stray = |(i, at): (usize, DVec3)| at + DVec3::new((i as f64 / 17.0).sin(), (i as f64 / 23.0).cos(), 0.0) * 2.0;
    for (laps, note) in
        [(3.0, "round 3.0 times"), (2.4, "round 2.4 times"), (1.2, "outside its one lap"), (1.02, "outside")]
    {
        made(geojson(&oval(laps).into_iter().enumerate().map(stray).collect::<Vec<_>>())).gives_the_oval().says(note);
    }
    let paddock: Vec<DVec3> = (1..30).map(|i| DVec3::new(250.0 + f64::from(i) * 10.0, 0.0, 420.0)).collect();
    let session: Vec<DVec3> = paddock.iter().rev().chain(&oval(2.0)).chain(&paddock).copied().collect();
    made(geojson(&session)).gives_the_oval();
    made(gpx(&[&oval(3.0)[..100], &oval(3.0)[101..250], &oval(3.0)[250..]])).gives_the_oval();
    assert!(attempt(geojson(&oval(3.0)), |settings| settings.mend = false).unwrap().course.length() > 3700.0);
}

#[test]
fn twice_round_a_roundabout_is_not_the_whole_of_a_long_ride() {
    let straight = |from: i32| (from..from + 100).map(|i| DVec3::new(f64::from(i) * 10.0, 0.0, 0.0));
    let circle = (0..48).map(|i| f64::from(i) / 24.0 * TAU).map(|a| DVec3::new(a.sin(), 1.0 - a.cos(), 0.0) * 30.0);
    assert!(
        made(geojson(&straight(-100).chain(circle).chain(straight(0)).collect::<Vec<_>>())).course.length() > 2000.0
    );
}

#[test]
fn a_drawn_hairpin_between_long_straights_is_no_glitch() {
    let mut line = oval(1.0);
    line.truncate(110);
    line.extend(
        [(260.0, -40.0), (600.0, -40.0), (615.0, -25.0), (600.0, -10.0), (260.0, -10.0)]
            .map(|(x, y)| DVec3::new(x, y, 420.0)),
    );
    let drawn = made(geojson(&line));
    assert!(drawn.course.length() > 1850.0 && !drawn.notes.contains("--no-mend"), "{}", drawn.notes);
}
