//! The keys that version 2 of the track file added.

use std::collections::BTreeMap;

use pitlane_track::{Course, Field, FieldValue, Flaw, Known, Part, Track, TrackFile, examine};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const ALL: &str = include_str!("../../../tests/fixtures/v2/track.json");

fn parse(text: &str) -> Result<Track, String> {
    TrackFile::parse("t.json", text.as_bytes()).map(Track::from).map_err(|problem| problem.to_string())
}

fn course(track: &Track) -> Result<Course, String> {
    Course::new("t.json", track.clone().into()).map_err(|problem| problem.to_string())
}

fn flaws(track: &Track) -> Vec<Flaw> {
    let mut period = Field::new(FieldValue::Number(3.0));
    period.range = (1.0, 10.0);
    let (mut known, fields) = (Known::default(), BTreeMap::from([("period".to_owned(), period)]));
    (known.pickups, known.themes, known.surfaces) =
        (vec!["pods:repair"], vec!["glacier"], vec!["base:ice", "base:dirt"]);
    known.bodies = [("hazards:hammer", &fields), ("hazards:arch", &fields)].into();
    examine(&course(track).unwrap(), track, &known)
}

#[test]
fn it_saves_to_the_same_bytes_and_an_edit_changes_only_its_line() {
    let mut track = parse(ALL).unwrap();
    assert_eq!(flaws(&track).len(), 0);
    assert_eq!(track.to_json_like(ALL.as_bytes()), ALL.as_bytes());
    assert_eq!(track.to_json(), ALL.replace("    // A corkscrew.\n", ""));
    track.bodies[0].fields.insert("period".into(), FieldValue::Number(4.0));
    track.branches[0].road[0].width = Some(12.0);
    let edited = ALL.replace("\"period\": 2", "\"period\": 4").replace("\"width\": 10", "\"width\": 12");
    assert_eq!(String::from_utf8(track.to_json_like(ALL.as_bytes())).unwrap(), edited);
}

#[test]
fn a_track_is_of_version_2_only_while_it_uses_that() {
    let mut track = Track::from(TrackFile::starter());
    track.pickups = parse(ALL).unwrap().pickups.clone();
    let saved = |track: &mut Track| {
        track.update_needs();
        (TrackFile::from(track.clone()).version, track.needs.clone())
    };
    assert_eq!(saved(&mut track), (Some(1), vec![]));
    track.road[2].set_tunnel(true);
    assert_eq!(saved(&mut track), (Some(2), vec!["pods".to_owned()]));
    track.road[2].set_tunnel(false);
    assert_eq!(saved(&mut track), (Some(1), vec![]));
}

#[test]
fn a_file_of_version_1_with_keys_of_those_names_opens_and_races_as_it_did() {
    let plain = TrackFile::starter().to_json();
    let text = plain.replace("\"laps\"", "\"closed\": false, \"author\": 7, \"bodies\": {}, \"laps\"");
    let text = text.replace("\"width\": 18", "\"surface\": \"ice\", \"width\": 18");
    let [old, new] = [plain, text].map(|text| Course::new("", TrackFile::parse("", text.as_bytes()).unwrap()).unwrap());
    assert!(old.length() == new.length() && new.road.as_ref().unwrap().surfaces().is_empty());
    assert!(
        new.file
            .unknown_keys()
            .concat()
            .contains("`closed`, `bodies`, `surface` can have no effect; write \"version\": 2")
    );
}

#[test]
fn a_mistake_is_refused_with_place_and_cause() {
    for (from, to, message) in [
        ("\"closed\": false", "\"closed\": \"no\"", "t.json:6:16: closed: invalid type"),
        ("\"tunnel\": true", "\"tunnel\": 1", "road[9].tunnel: invalid type"),
        ("\"surface\": \"base:dirt\"", "\"surface\": true", "branches[0].road[0].surface: invalid type"),
        (
            "3.14, \"magnetic\": true",
            "3.14",
            "bank: expected -0.8 to 0.8 radians, or more on a point with \"magnetic\": true",
        ),
        ("\"period\": 2", "\"period\": [2]", "bodies[0].fields.period: expected a number, a string, true or false"),
        ("\"kind\": \"hazards:arch\", ", "", "bodies[1]: missing field `kind`"),
        ("\"from\": 6", "\"from\": -1", "branches[0].from: expected a whole number, found -1"),
        ("\"to\": 8", "\"to\": 11", "branches[0]: `to` is 11, and the road's points are 0 to 10"),
        ("\"to\": 8", "\"to\": 2", "branches[0]: `to` (2) must be a later point than `from` (6)"),
        (
            "\"branches\": [",
            &format!("\"branches\": [{}", "{\"from\": 1, \"to\": 2},".repeat(64)),
            "65 entries are over the limit of 64",
        ),
    ] {
        let error = parse(&ALL.replace(from, to)).and_then(|track| course(&track)).map(drop).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn each_flaw_is_found_and_any_remedy_mends_it() {
    let gap = "[550, 0, 0], \"gap\": true}, {\"at\": [565, 0, 0]";
    for (from, to, message, has_remedy) in [
        ("base:ice", "base:icy", "road[1]: no loaded mod defines `base:icy` as a surface", true),
        (
            "hazards:arch",
            "arch",
            "bodies[1]: no loaded mod defines `arch` as a body with `fields`, so it is skipped; write `hazards:arch`",
            true,
        ),
        ("\"period\": 2", "\"period\": 20", "expected a number from 1 to 10, found 20; 10 is used", true),
        ("\"period\": 2", "\"perod\": 2", "has no field `perod`", true),
        ("\"hazards\", \"pods\"", "\"pods\"", "needs: the track also uses hazards", true),
        ("[550, 0, 0], \"tunnel\": true", gap, "road[9]: the gap is 15 m long and has no ramp", true),
        ("[420, 30, 0]", "[420, -19, 0]", "branches[0]: it runs on the road for half its length", true),
        ("[330, 0, 0]", "[330, 0, 0], \"tunnel\": true", "the branch leaves the road in a tunnel", false),
        ("[190, 0, 0]", "[135, 0, 0]", "the road rolls too fast", false),
        ("[60, 0, 0]", "[60, 0, 0], \"tunel\": true", "road[1]: the key `tunel` is unknown and has no effect", false),
    ] {
        let mut track = parse(&ALL.replace(from, to)).unwrap();
        let found = flaws(&track);
        let flaw = found.iter().find(|flaw| flaw.to_string().contains(message)).unwrap_or_else(|| panic!("{found:?}"));
        assert_eq!(flaw.remedy.is_some(), has_remedy, "{flaw}");
        flaw.mend(&mut track);
        assert_eq!(flaws(&track).iter().any(|flaw| flaw.to_string().contains(message)), !has_remedy, "{flaw}");
    }
}

#[test]
fn a_gap_keeps_its_length_when_a_distant_point_moves() {
    let mut track =
        parse(&ALL.replace("[550, 0, 0], \"tunnel\": true", "[550, 0, 0], \"gap\": true}, {\"at\": [561, 0, 0]"))
            .unwrap();
    for step in 0..10 {
        track.road[0].at.0[0] = -0.37 * f64::from(step);
        let course = course(&track).unwrap();
        let edges = course.solids().vertices.into_iter().map(|corner| corner.x);
        let (near, far) = edges
            .fold((0.0_f32, 1e3_f32), |(near, far), x| if x < 555.0 { (near.max(x), far) } else { (near, far.min(x)) });
        assert!((far - near - 11.0).abs() < 0.1, "{near} to {far}");
        assert!((course.jumps(&Default::default())[0].length() - 11.0).abs() < 0.02);
    }
}

#[test]
fn branches_keep_their_ends_as_points_come_and_go() {
    let mut track = parse(ALL).unwrap();
    let ends = |track: &Track| {
        track.branches.iter().map(|it| [it.from, it.to].map(|at| track.road[at].at.0[0])).collect::<Vec<_>>()
    };
    track.insert_point(7, track.road[7].clone());
    track.take_out(&[Part::Point(1)].into());
    assert_eq!(ends(&track), [[330.0, 510.0]]);
    track.take_out(&[Part::Point(5), Part::Point(8)].into());
    assert_eq!(ends(&track), [[290.0, 550.0]]);
    track.take_out(&[Part::BranchPoint(0, 0)].into());
    assert_eq!(ends(&track).len(), 0);
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_points_and_branches_give_an_error_or_a_finite_road_that_saves_stably(
        points in prop::collection::vec(([-3..4, -3..4, -1..2], 0..6, -7.0..7.0), 2..12),
        branches in prop::collection::vec((0..5usize, 0..8usize, 0..3usize), 0..3),
        closed: bool,
        scale in prop::sample::select(&[0.02, 1.0, 40.0][..]),
    ) {
        let keys = ["", ", \"gap\": true", ", \"tunnel\": true", ", \"walls\": false"];
        let point = |(at, kind, bank): &([i32; 3], usize, f64)| {
            let more = keys.get(*kind).map_or(format!(", \"magnetic\": true, \"bank\": {bank:.2}"), |it| (*it).to_owned());
            format!("{{\"at\": {:?}{more}}}", at.map(|x| f64::from(x) * scale))
        };
        let points: Vec<String> = points.iter().map(|(at, kind, bank)| point(&(*at, *kind as usize, *bank))).collect();
        let branch = |(from, to, count): &(usize, usize, usize)| {
            format!("{{\"from\": {from}, \"to\": {to}, \"road\": [{}]}}", points[points.len() - count..].join(","))
        };
        let branches: Vec<String> = branches.iter().map(branch).collect();
        let text = format!(r#"{{"version": 2, "closed": {closed}, "road": [{}], "branches": [{}]}}"#, points.join(","), branches.join(","));
        let track = parse(&text).unwrap();
        prop_assert_eq!(parse(&track.to_json()).unwrap().to_json(), track.to_json());
        if let Ok(course) = course(&track) {
            prop_assert!(course.solids().vertices.iter().all(|corner| corner.is_finite()));
            let spot = course.road.as_ref().unwrap().find(glam::Vec3::ONE);
            prop_assert!(spot.distance.is_finite() && spot.offset.is_finite());
            flaws(&track).iter().for_each(|flaw| flaw.mend(&mut track.clone()));
        }
    }
}
