//! Lines with two ends.

use super::*;

#[test]
fn a_line_with_far_ends_is_a_stage_from_its_first_point_to_its_last() {
    let climb: Vec<DVec3> = (0..200).map(f64::from).map(|i| DVec3::new(i * 8.0, 90.0 * (i / 12.0).sin(), i)).collect();
    let stage = made(geojson(&climb)).says("so it is a stage; --loop").course;
    let (road, json) = (&stage.file.road, stage.file.to_json());
    assert!(stage.is_stage() && json.contains("\"closed\": false") && json.contains("\"version\": 2"));
    assert!(road[0].at.vec().length() < 0.1 && road[road.len() - 1].at.vec().distance(climb[199].as_vec3()) < 4.0);
    assert!(!stage.file.pickups.is_empty() && pitlane_track::validate(&stage, &[]).is_empty());
    assert!((made("0,0\n400,0\n").course.length() - 400.0).abs() < 1.0);
}

#[test]
fn a_lap_that_lacks_a_straight_is_a_loop_and_either_can_be_asked_for() {
    let (most, half) = (geojson(&oval(0.85)), geojson(&oval(0.5)));
    let is_stage = |text: &str, closed| attempt(text, |settings| settings.closed = closed).unwrap().course.is_stage();
    assert!(made(&most).says("joined by a straight; --stage").course.file.to_json().contains("\"version\": 1"));
    assert!(is_stage(&most, Some(false)) && is_stage(&half, None) && !is_stage(&half, Some(true)));
}
