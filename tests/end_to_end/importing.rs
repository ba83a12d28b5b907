//! `pitlane import` on what loggers write.

use super::*;

/// The longitude and latitude of each fix, for so many laps of an oval of 1,249 m.
fn fixes(laps: f64) -> impl Iterator<Item = (f64, f64)> {
    let angle = |step: u32| f64::from(step) / 120.0 * std::f64::consts::TAU;
    (0..(laps * 120.0) as u32).map(angle).map(|a| (10.0 + a.cos() * 0.003_487, 50.0 + a.sin() * 0.001_259))
}

fn gpx(laps: f64) -> String {
    let points: String = fixes(laps).map(|(lon, lat)| format!("<trkpt lat='{lat}' lon='{lon}'/>\n")).collect();
    format!("<gpx><trk><trkseg>{points}</trkseg></trk></gpx>")
}

#[test]
fn a_recording_becomes_a_circuit_or_a_stage_that_is_finished_by_all() {
    let desk = Desk::new();
    desk.write("laps.gpx", gpx(3.0));
    desk.write("half.gpx", gpx(0.5));
    let circuit = desk.run("import laps.gpx -o circuit.json --json").exits(0).says("one lap is kept").json();
    assert!((circuit["length"].as_f64().unwrap() - 1249.0).abs() < 5.0 && circuit["stage"] == false, "{circuit}");
    assert!(desk.run("import half.gpx -o stage.json").exits(0).says("--loop").stdout.contains("a stage of"));
    assert_eq!(desk.run("import half.gpx -o d.json --loop --json").exits(0).json()["stage"], false);
    assert_eq!(desk.run("import laps.gpx -o once.json --stage --json").exits(0).json()["stage"], true);
    desk.run("import half.gpx -o d.json --loop --stage").exits(2);
    desk.run("import half.gpx -o d.json --line pond").exits(1).says("there is no line `pond`");
    for track in ["circuit.json", "stage.json"] {
        let results = desk.run(&format!("race {track} --no-mods --laps 1 --json")).exits(0).json();
        assert!(results["bikes"].as_array().unwrap().iter().all(|bike| bike["finished"] == true), "{results}");
    }
}

#[test]
fn what_is_ambiguous_is_settled_by_an_option_and_problems_are_printed_as_check_prints_them() {
    let desk = Desk::new();
    desk.write("bare.csv", fixes(1.0).map(|(lon, lat)| format!("{lat},{lon}\n")).collect::<String>());
    desk.run("import bare.csv -o t.json").exits(1).says("bare.csv:1").says("--columns lat,lon");
    desk.run("import bare.csv -o t.json --columns lat,lon").exits(0);

    let y_up = fixes(1.0).map(|(lon, lat)| {
        format!("{},{},{}\n", (lon - 10.0) * 7e4, (lat - 50.0) * 2e4 + (lon - 10.0).powi(2) * 1e6, (lat - 50.0) * 1e5)
    });
    desk.write("y-up.csv", "x,y,z\n".to_owned() + &y_up.collect::<String>());
    assert_eq!(
        desk.run("import y-up.csv -o t.json --json").exits(0).says("--up z").json()["warnings"],
        serde_json::json!([])
    );
    let upright = desk.run("import y-up.csv -o t.json --up z --no-mend --json").exits(0).says("warning: t.json: road[");
    assert_eq!(upright.says("too steep").json()["warnings"], desk.run("check t.json --json").json()["warnings"]);
}
