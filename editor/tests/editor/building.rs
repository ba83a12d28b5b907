//! Shortcuts, jumps, loops and the rest of what version 2 added to the road.

use pitlane_script::{Game, Options};
use pitlane_sim::{Event, Phase, Terrain};
use pitlane_track::{Flyer, Outcome};

use super::*;

const ROUND_THE_EAST: [Vec3; 2] = [vec3(40.0, -52.0, 0.0), vec3(40.0, 52.0, 0.0)];

/// Every bot finishes a lap, and none needs a rescue.
#[track_caller]
fn bots_finish(designer: &Designer) {
    let options = Options { seed: 1, laps: Some(1), ..Options::default() };
    let mut game = Game::start(scripts(Some(Vec::new())), Arc::new(Terrain::new(designer.course())), &options).unwrap();
    let mut rescues = Vec::new();
    while game.world().race.phase != Phase::Over && game.world().tick < 60 * 120 {
        rescues.extend(game.tick(&[]).into_iter().filter(|event| matches!(event, Event::Rescue { .. })));
    }
    assert!(rescues.is_empty(), "{rescues:?} on {}", designer.file().to_json());
    assert!(game.world().bikes.iter().all(|bike| bike.finish_time.is_some()));
}

#[test]
fn one_click_builds_each_stunt_on_a_straight_or_in_a_corner_and_bots_ride_it_both_ways() {
    for tool in ["Jump", "Loop", "Corkscrew", "Wall ride"] {
        for place in [BACK, vec3(115.0, -25.0, 0.0)] {
            let mut designer = Designer::new();
            designer.build(tool, &[place]);
            assert!(designer.shows("Added a"), "{tool} at {place}");
            // A jump in a corner is laid out for one direction; reversed, it is listed as a problem.
            for _ in 0..if tool == "Jump" && place != BACK { 1 } else { 2 } {
                designer.has_no_problem();
                bots_finish(&designer);
                designer.menu("Reshape", "Reverse the");
            }
            let road = designer.course();
            let lowest =
                road.road.iter().flat_map(|road| road.sections()).map(|section| section.up.z).fold(1.0, f32::min);
            assert!(
                lowest < [("Jump", 1.1), ("Wall ride", 0.25)].iter().find(|it| it.0 == tool).map_or(-0.85, |it| it.1)
            );
        }
    }
}

#[test]
fn a_newcomer_makes_a_jump_a_shortcut_a_loop_and_a_hammer_in_nine_clicks() {
    let mut designer = Designer::new();
    designer.build("Jump", &[vec3(-70.0, -50.0, 0.0)]);
    designer.build("Shortcut", &ROUND_THE_EAST);
    designer.build("Loop", &[BACK]);
    designer.build("Hammer", &[vec3(118.0, 0.0, 0.0)]);
    designer.has_no_problem();
    bots_finish(&designer);
    let track = designer.track();
    assert!(track.branches.len() == 1 && track.bodies.len() == 1 && track.road.iter().any(RoadPoint::is_magnetic));
    assert_eq!(designer.course().jumps(&Flyer::default())[0].outcome, Outcome::Lands);
    assert_eq!((designer.file().version, track.needs), (Some(2), vec!["hazards".to_owned()]));
}

#[test]
fn a_stunt_that_has_no_room_says_so_and_changes_nothing() {
    let mut track = Track::from(TrackFile::starter());
    track.road.iter_mut().for_each(|point| point.set_tunnel(true));
    let mut designer = Designer::on(track);
    designer.build("Loop", &[BACK]);
    assert!(designer.shows("A loop needs 114 m of plain road") && !designer.0.state().document().is_modified());
}

#[test]
fn a_gap_keeps_its_length_when_a_distant_point_moves() {
    let mut designer = Designer::new();
    designer.build("Jump", &[BACK]);
    let lip = designer.track().road.iter().position(|point| point.gap == Some(true)).unwrap();
    designer.press(&format!("Point {lip}"));
    assert!(designer.shows("The 15.0 m to the next point"));
    let ramp = designer.track().props[0].clone();
    designer.drag(vec3(70.0, -50.0, 0.0), vec3(73.3, -61.0, 0.0));
    designer.press(&format!("Point {lip}"));
    assert!(designer.shows("The 15.0 m to the next point") && designer.track().props[0] == ramp);
}

#[test]
fn a_shortcut_keeps_its_ends_when_points_come_and_go_the_start_moves_or_the_road_is_reversed() {
    let mut designer = Designer::new();
    designer.build("Shortcut", &[vec3(70.0, 50.0, 0.0), vec3(0.0, 85.0, 0.0), vec3(-70.0, 50.0, 0.0)]);
    let ends = |designer: &Designer| {
        let track = designer.track();
        [track.branches[0].from, track.branches[0].to].map(|index| track.road[index].at.0[0])
    };
    assert_eq!((ends(&designer), designer.track().road.len()), ([70.0, -70.0], 10));
    designer.has_no_problem();
    designer.build("+ Point", &[STRAIGHT]);
    designer.press("Point 3");
    designer.key(Modifiers::NONE, Key::Delete);
    designer.press("Point 2");
    designer.press("Start the lap here");
    assert_eq!(ends(&designer), [70.0, -70.0]);
    designer.click(BACK);
    designer.press("Start the lap here");
    assert!(designer.shows("no shortcut may pass the start line"));
    designer.menu("Reshape", "Reverse the");
    assert_eq!(ends(&designer), [-70.0, 70.0]);
    designer.click(vec3(0.0, 85.0, 0.0));
    designer.0.get_by_label("Delete the shortcut").scroll_to_me();
    designer.settle();
    designer.press("Delete the shortcut");
    assert_eq!((designer.track().branches.len(), designer.file().version), (0, Some(1)));
}

#[test]
fn a_shortcut_over_the_start_line_is_refused_and_one_up_to_it_is_not() {
    let mut designer = Designer::new();
    designer.build("Shortcut", &[vec3(-115.0, -25.0, 0.0), STRAIGHT]);
    assert!(designer.shows("cannot pass the start line") && designer.track().branches.is_empty());
    designer.click(vec3(0.0, -50.0, 0.0));
    assert_eq!((designer.track().branches[0].from, designer.track().branches[0].to), (8, 0));
}

#[test]
fn things_on_a_shortcut_are_placed_there_and_carried_with_it() {
    let mut designer = Designer::new();
    designer.build("Shortcut", &ROUND_THE_EAST);
    designer.has_no_problem();
    let middle = designer.track().branches[0].road[1].at.vec();
    let beside =
        designer.course().road.as_ref().map(|road| road.way(1).at(road.way(1).length() * 0.4).point(2.0)).unwrap();
    designer.place_box(beside);
    designer.build("+ Point", &[designer.course().road.as_ref().unwrap().way(1).at(45.0).position]);
    assert_eq!(designer.track().branches[0].road.len(), 4);
    designer.ctrl(Key::Z);
    designer.press("Select");
    designer.click(middle);
    designer.type_into("Height", "9");
    let spot = designer.course().road.as_ref().unwrap().find(designer.track().pickups[0].at.vec());
    assert!(spot.way == 1 && designer.track().pickups[0].at.0[2] > 5.0);
    near(vec3(0.0, spot.offset, spot.height), vec3(0.0, 2.0, 1.0), 0.2);
}

#[test]
fn a_pickup_on_a_wall_ride_stands_off_the_wall_and_slides_along_it() {
    let mut designer = Designer::new();
    designer.build("Wall ride", &[BACK]);
    let course = designer.course();
    let road = course.road.as_ref().unwrap();
    let along = road.project(BACK + Vec3::Z * 9.0).distance + 6.0;
    designer.place_box(road.at(along).point(4.0));
    let spot = |designer: &Designer| road.find(designer.track().pickups[0].at.vec());
    near(vec3(spot(&designer).along, spot(&designer).offset, spot(&designer).height), vec3(along, 4.0, 1.0), 0.3);
    let onwards = road.at(along - 14.0);
    designer.drag(designer.track().pickups[0].at.vec(), onwards.point(4.0) + onwards.up);
    near(
        vec3(spot(&designer).along, spot(&designer).offset, spot(&designer).height),
        vec3(along - 14.0, 4.0, 1.0),
        0.6,
    );
}

#[test]
fn a_stage_a_surface_and_an_author_make_version_2_and_without_them_it_is_version_1_again() {
    let mut designer = Designer::new();
    designer.press("Stage");
    assert!(designer.course().is_stage() && designer.shows("Point 9 (finish)"));
    designer.press("Circuit");
    designer.type_into("Author", "Ada");
    assert_eq!((designer.file().version, designer.track().author), (Some(2), Some("Ada".into())));
    designer.ctrl(Key::Z);
    designer.press("Point 2");
    designer.choose("Surface", "Ice");
    designer.press("Tunnel to the next point");
    assert!(designer.track().road[2].surface() == Some("base:ice") && designer.track().road[2].is_tunnel());
    designer.choose("Surface", "Plain road");
    designer.press("Tunnel to the next point");
    assert_eq!(designer.file(), TrackFile::starter());
}
