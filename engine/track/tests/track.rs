//! Track files, road geometry and the importer.

#![allow(clippy::disallowed_methods, reason = "these only make inputs")]

use glam::Vec3;
use pitlane_track::{Course, ImportOptions, TrackFile, import};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const RING: &str = r#"{
  "version": 1,
  "name": "Café",
  "laps": 3,
  "road": [
    {"at": [60, 0, 0], "width": 16},
    {"at": [0, 60, 4], "width": 16, "bank": 0.2},
    {"at": [-60, 0, 0], "width": 20, "tarmac": "old"},
    {"at": [0, -60, 0], "width": 16}
  ],
  "pickups": [
    [60, 0, 1],
    {"at": [-60, 0, 1], "kind": "pods:repair"}
  ],
  "weather": {"rain":null}
}
"#;

fn parse(text: impl AsRef<[u8]>) -> Result<TrackFile, String> {
    TrackFile::parse("t.json", text.as_ref()).map_err(|problem| problem.to_string())
}

fn course(text: &str) -> Result<Course, String> {
    Course::new("t.json", parse(text)?).map_err(|problem| problem.to_string())
}

fn road_through(points: impl IntoIterator<Item = [f32; 3]>) -> Result<Course, String> {
    let points: Vec<String> = points.into_iter().map(|at| format!("{{\"at\": {at:?}}}")).collect();
    course(&format!("{{\"road\": [{}]}}", points.join(",")))
}

fn figure_eight(clearance: f32) -> Course {
    let point = |i: u8| f32::from(i) * std::f32::consts::TAU / 16.0 + 0.2;
    road_through((0..16).map(point).map(|a| [120.0 * a.cos(), 60.0 * (2.0 * a).sin(), clearance / 2.0 * a.sin()]))
        .unwrap()
}

fn imported(csv: impl AsRef<[u8]>, scale: f64) -> Result<TrackFile, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("oval.csv");
    std::fs::write(&path, csv).unwrap();
    import(&path, ImportOptions { scale, width: None })
        .map(|imported| imported.file)
        .map_err(|problem| format!("{:?}: {}", problem.line, problem.message))
}

fn oval(scale: f64) -> String {
    let row = |i: u32| {
        let angle = f64::from(i) * std::f64::consts::TAU / 400.0;
        format!(
            "{:.4},{:.4},{:.4},{:.4}\n",
            300.0 * angle.cos() * scale,
            120.0 * angle.sin() * scale,
            8.0 * scale,
            6.0 * scale
        )
    };
    (0..400).map(row).fold("# x_m,y_m,w_tr_right_m,w_tr_left_m\n".to_owned(), |text, row| text + &row)
}

#[test]
fn open_and_save_gives_the_same_bytes_with_unknown_keys_kept() {
    let file = parse(RING).unwrap();
    assert_eq!(file.to_json(), RING);
    assert_eq!(file.unknown_keys().len(), 2);
}

#[test]
fn files_as_people_save_them_read_as_the_clean_one() {
    let utf16 = |bom: &str, bytes: fn(u16) -> [u8; 2]| (bom.to_owned() + RING).encode_utf16().flat_map(bytes).collect();
    let variants: [Vec<u8>; 8] = [
        RING.replace(": 1,", ": 1.0,").replace(": 3,", ": 3.0,").into(),
        format!("\u{feff}{RING}").into(),
        RING.replace('\n', "\r\n").into(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        RING.chars().map(|c| c as u8).collect(),
        RING.replace("3,", "3, // laps\n /* é */").replace("16}\n", "16},\n").into(),
    ];
    for variant in variants {
        assert_eq!(parse(variant), parse(RING));
    }
}

#[test]
fn a_bad_track_is_refused_with_place_and_cause() {
    let cases = [
        (RING.replace("[60, 0, 0]", "[60, 0]"), "t.json:6:"),
        (RING.replace("[60, 0, 0]", "[60, 0]"), "road[0].at: expected 3 numbers [x, y, z], found 2"),
        (RING.replace("20", "-20"), "road[2].width: expected 4 to 100 m, found -20"),
        (RING.replace("[60, 0, 1]", "\"box\""), "pickups[0]: invalid type: string \"box\", expected [x, y, z]"),
        (RING.replace("\"laps\": 3,", "\"laps\": 3"), "t.json:5:3: expected `,` or `}`"),
        (RING.replace("\"version\": 1", "\"version\": 3"), "version 3 is newer"),
        (RING.replace("60, 0, 1", "1e30, 0, 1"), "over the limit"),
        (format!("{{\"x\": {}{}}}", "[".repeat(70), "]".repeat(70)), "nesting is over the limit of 64"),
        (String::new(), "the file is empty"),
        ("[]".into(), "expected a JSON object"),
    ];
    for (text, wanted) in cases {
        let error = parse(text).unwrap_err();
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn a_road_that_cannot_be_raced_says_why() {
    let error = |points: &[[f32; 3]]| road_through(points.to_vec()).unwrap_err();
    assert!(error(&[[0.0; 3], [90.0, 0.0, 0.0]]).contains("at least 3 different points"));
    assert!(error(&[[0.0; 3], [90.0, 0.0, 0.0], [200.0, 0.0, 0.0]]).contains("one line"));
    assert!(error(&[[0.0; 3], [9.0, 0.0, 0.0], [0.0, 9.0, 0.0]]).contains("too small"));
    assert!(error(&[[0.0; 3], [9e4, 0.0, 0.0], [0.0, 9e4, 0.0]]).contains("100 km"));
    assert!(course(RING).unwrap().check_grid(64).unwrap_err().message.contains("grid of 64"));
}

#[test]
fn the_road_passes_through_its_points_with_their_width_and_bank() {
    let course = course(RING).unwrap();
    let road = course.road.unwrap();
    let at = road.at(road.project(Vec3::new(0.0, 60.0, 4.0)).distance);
    assert!(at.position.distance(Vec3::new(0.0, 60.0, 4.0)) < 0.05);
    assert!((at.right.z - 0.2f32.sin()).abs() < 0.01, "a positive bank raises the right edge");
    assert!((road.at(road.length() / 2.0).width - 20.0).abs() < 0.05);
}

#[test]
fn a_file_without_a_road_is_a_walled_arena_that_holds_its_pickups() {
    let course = course(r#"{"pickups": [[14, 14, 1.0], [-140, -14, 1.0]]}"#).unwrap();
    assert!(course.road.is_none() && !course.walls.is_empty());
    assert!(course.arena.x > 280.0);
}

#[test]
fn a_level_crossing_has_no_wall_across_it_and_a_bridge_keeps_its_walls() {
    let near = |course: &Course| {
        course.walls.iter().filter(|wall| wall.from.midpoint(wall.to).truncate().length() < 10.0).count()
    };
    assert_eq!(near(&figure_eight(0.0)), 0);
    assert!(near(&figure_eight(9.0)) >= 16);
    assert_eq!(near(&figure_eight(0.4)), 0);
}

#[test]
fn an_import_keeps_the_shape_with_few_points_and_gets_rows_of_boxes() {
    let course = Course::new("oval", imported(oval(1.0), 1.0).unwrap()).unwrap();
    let road = course.road.as_ref().unwrap();
    assert!(course.file.road.len() < 100 && course.file.pickups.len() >= 9);
    let on_line = road.project(Vec3::new(300.0, 0.0, 0.0));
    assert!((on_line.offset + 1.0).abs() < 0.3, "the line is 8 m from the right edge and 6 m from the left");
    for placed in &course.file.pickups {
        let at = road.project(placed.at.vec());
        assert!(at.offset.abs() < 6.0 && (at.height - 1.0).abs() < 0.05);
    }
}

#[test]
fn csv_as_spreadsheets_save_it_gives_the_same_track() {
    let clean = oval(1.0);
    let swapped = |line: &str| line.split(',').rev().collect::<Vec<_>>().join(",") + "\n";
    let variants = [
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t").replace('\n', "\r\n"),
        format!("\u{feff}Oval, surveyed in May\n\n{},,,\n", clean.replace("# ", "")),
        clean.lines().skip(1).map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
        clean.replace("# ", "").lines().map(swapped).collect(),
    ];
    for variant in variants {
        assert_eq!(imported(variant, 1.0), imported(&clean, 1.0));
    }
}

#[test]
fn a_bad_csv_is_refused_with_line_and_cause() {
    assert!(imported(oval(0.1), 1.0).unwrap_err().contains("--scale"));
    assert!(imported(oval(0.1), 10.0).is_ok());
    assert_eq!(imported(oval(1.0) + "\n5,five,8,6\n", 1.0).unwrap_err(), "Some(403): column 2: `five` is not a number");
    assert!(imported("x,y,right\n0,0,7\n90,0,7\n0,90,7\n", 1.0).unwrap_err().contains("both right and left"));
    assert!(imported("hello\n", 1.0).unwrap_err().contains("no row of numbers"));
}

const BY_HAND: &str = "{\r\n\t\"pickups\": [\r\n\t\t[1.0, 0.20, 1.0], // first\r\n\t\t[5.0, 0, 1.0],\r\n\t],\r\n\t\"laps\": 2 // short\r\n}";

#[test]
fn a_file_written_by_hand_keeps_its_bytes_and_an_edit_changes_only_its_line() {
    let after = |change: fn(&mut TrackFile)| {
        let mut file = parse(BY_HAND).unwrap();
        change(&mut file);
        String::from_utf8(file.to_json_like(BY_HAND.as_bytes())).unwrap()
    };
    assert_eq!(after(|_| {}), BY_HAND);
    assert_eq!(
        after(|file| file.pickups.push(Default::default())),
        BY_HAND.replace("0, 1.0],\r\n\t]", "0, 1.0],\r\n\t\t[0, 0, 0],\r\n\t]")
    );
    assert_eq!(after(|file| file.pickups[1].at.0[0] = 7.5), BY_HAND.replace("[5.0, 0, 1.0]", "[7.5, 0, 1]"));
    assert_eq!(after(|file| _ = file.pickups.remove(0)), BY_HAND.replace("[1.0, 0.20, 1.0], // first\r\n\t\t", ""));
    assert_eq!(after(|file| file.laps = Some(5)), BY_HAND.replace("2 //", "5 //"));
}

#[test]
fn each_kind_of_problem_is_found_and_its_fix_mends_it() {
    type Spoil = fn(&mut TrackFile);
    let cases: [(&str, Spoil); 7] = [
        ("off the road", |file| file.pickups[0].at.0[1] = -80.0),
        ("buried", |file| file.pickups[0].at.0[2] = -2.0),
        ("out of reach", |file| file.pickups[0].at.0[2] = 9.0),
        ("on the start grid", |file| file.pickups[0].at.0[0] = -7.0),
        ("did you mean `pods:repair`", |file| file.pickups[0].kind = Some("pods:repiar".into())),
        ("in a prop", |file| {
            file.props.push(pitlane_track::Prop { at: pitlane_track::Point([40.0, -51.0, 0.0]), ..Default::default() })
        }),
        ("too tight", |file| file.road.iter_mut().skip(1).take(4).for_each(|point| point.width = Some(90.0))),
    ];
    let findings =
        |file: &TrackFile| pitlane_track::validate(&Course::new("", file.clone()).unwrap(), &["pods:repair"]);
    for (wanted, spoil) in cases {
        let mut file = TrackFile::starter();
        file.pickups.push(pitlane_track::Placed { at: pitlane_track::Point([40.0, -51.0, 1.0]), ..Default::default() });
        assert!(findings(&file).is_empty());
        spoil(&mut file);
        assert!(findings(&file)[0].message.contains(wanted), "{:?}", findings(&file));
        for _ in 0..4 {
            findings(&file).iter().take(1).for_each(|finding| finding.apply_fix(&mut file));
        }
        assert!(findings(&file).is_empty(), "{wanted}: {:?}", findings(&file));
    }
}

#[test]
fn a_low_crossing_a_cliff_and_a_long_gap_are_problems() {
    let messages = |course: &Course| {
        pitlane_track::validate(course, &[]).into_iter().map(|finding| finding.message).collect::<String>()
    };
    assert_eq!(messages(&figure_eight(0.0)) + &messages(&figure_eight(9.0)), "");
    assert!(messages(&figure_eight(1.5)).contains("over another stretch"));
    assert!(messages(&course(&RING.replace("60, 4]", "4, 160]")).unwrap()).contains("too steep"));
    assert!(messages(&course(&RING.replace("\"bank\": 0.2", "\"gap\": true")).unwrap()).contains("the gap is"));

    let straight = |props: &str| {
        let points = r#"{"at": [0, 0, 0]}, {"at": [80, 0, 0]}, {"at": [100, 0, 0], "gap": true}, {"at": [125, 0, 0]},
            {"at": [200, 0, 0]}, {"at": [200, 120, 0]}, {"at": [-100, 120, 0]}, {"at": [-100, 0, 0]}"#;
        messages(&course(&format!(r#"{{"road": [{points}], "props": [{props}]}}"#)).unwrap())
    };
    assert!(straight("").contains("has no ramp"));
    assert!(
        straight(r#"{"at": [95, 0, 0], "shape": "ramp"}"#).contains("25 m long, and off its ramp a bike gets 15 m")
    );
    assert!(straight(r#"{"at": [95, 0, 0], "shape": "ramp", "size": [10, 16, 5]}"#).contains("a bike gets 21 m"));
    assert!(straight(r#"{"at": [60, 0, 0], "size": [2, 40, 3]}"#).contains("blocks the whole road"));
    assert!(!straight(r#"{"at": [60, 0, 0], "size": [2, 4, 3]}"#).contains("blocks"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_points_give_an_error_or_a_finite_road(points in prop::collection::vec([-4..4i8, -4..4i8, -1..2i8], 0..9)) {
        if let Ok(course) = road_through(points.iter().map(|at| at.map(|x| f32::from(x) * 25.0))) {
            prop_assert!(course.solids().vertices.iter().all(|vertex| vertex.is_finite()));
            prop_assert!(course.start(3, 5).0.position.is_finite());
        }
    }

    #[test]
    fn a_distance_is_counted_round_the_lap_to_the_bit(laps in prop_oneof![-3.0..3.0f32, (-3..4i8).prop_map(f32::from)]) {
        let road = Course::new("ring", parse(RING).unwrap()).unwrap().road.unwrap();
        for distance in [f32::next_down, std::convert::identity, f32::next_up].map(|nudge| nudge(laps * road.length())) {
            prop_assert_eq!(road.wrap(distance).to_bits(), distance.rem_euclid(road.length()).to_bits());
        }
    }

    #[test]
    fn a_damaged_track_never_panics_and_whatever_opens_saves_stably(at in 0..RING.len(), noise: Vec<u8>, cut in 0..9usize) {
        let mut bytes = RING.as_bytes().to_vec();
        bytes.splice(at..(at + cut).min(RING.len()), noise.into_iter().take(3));
        if let Ok(file) = parse(bytes) {
            prop_assert_eq!(parse(file.to_json()).unwrap().to_json(), file.to_json());
        }
    }

    #[test]
    fn any_text_imports_or_is_refused(csv in "([-0-9.e,; \"x#\t]{0,24}\n){0,12}") {
        if let Ok(file) = imported(csv, 1.0) {
            prop_assert!(Course::new("any", file).is_ok());
        }
    }
}

#[test]
fn just_over_each_limit_is_a_refusal_that_names_it() {
    let list = |key: &str, entry: &str, count: usize| format!("{{\"{key}\": [{}]}}", vec![entry; count].join(","));
    let refusal = |text: &str| course(text).unwrap_err();
    assert!(course(&list("pickups", "[0,0,1]", 10_000)).is_ok());
    assert!(refusal(&list("pickups", "[0,0,1]", 10_001)).contains("limit of 10000"));
    assert!(refusal(&list("road", r#"{"at":[0,0,0]}"#, 50_001)).contains("limit of 50000"));

    let circle = |km: f32| {
        let point = |i: u8| glam::Vec2::from_angle(f32::from(i) * std::f32::consts::TAU / 64.0) * km * 1000.0;
        road_through((0..64).map(|i| (point(i) / std::f32::consts::TAU).extend(0.0).to_array()))
    };
    assert!(circle(99.9).is_ok());
    assert!(circle(100.1).unwrap_err().contains("limit of 100 km"));

    let folder = tempfile::tempdir().unwrap();
    let padded = |bytes: usize| {
        std::fs::write(folder.path().join("t.json"), "{}".to_owned() + &" ".repeat(bytes - 2)).unwrap();
        TrackFile::open(&folder.path().join("t.json"))
    };
    assert!(padded(16 << 20).is_ok());
    assert!(padded((16 << 20) + 1).unwrap_err().message.contains("limit of 16 MiB"));
}
