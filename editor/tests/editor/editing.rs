//! Placing, selecting, dragging, and the problems list.

use pitlane_editor::{Request, Trial};

use super::*;

#[test]
fn a_new_track_is_raceable_and_arming_then_clicking_drops_a_box_at_hover_height() {
    let mut designer = Designer::new();
    assert!(designer.shows("Problems (0)") && !designer.0.state().title().contains('*'));
    designer.click(STRAIGHT);
    designer.press("+ Pickup");
    designer.click(Vec3::ZERO);
    assert!(designer.file().pickups.is_empty() && designer.shows("Click on the road"));
    designer.click(STRAIGHT);
    near(designer.file().pickups[0].at.vec(), STRAIGHT + Vec3::Z, 0.02);
    assert!(designer.file().pickups[0].kind.is_none() && designer.0.state().title().contains('*'));
}

#[test]
fn the_palette_lists_the_loaded_mods_pickups_and_follows_a_reload() {
    let mut designer = Designer::with(Editor::new(catalog(Some(Vec::new())), None));
    assert!(designer.shows("Box") && !designer.shows("Repair"));
    designer.0.state_mut().set_catalog(catalog(None));
    designer.settle();
    designer.press("Repair");
    designer.click(STRAIGHT);
    assert_eq!(designer.file().pickups[0].kind.as_deref(), Some("pods:repair"));
}

#[test]
fn a_row_is_one_gesture_by_its_tool_or_by_a_drag() {
    let mut designer = Designer::new();
    designer.press("+ Row");
    designer.click(STRAIGHT);
    assert_eq!(designer.file().pickups.len(), 4);
    designer.press("+ Pad");
    designer.drag(vec3(50.0, -58.0, 0.0), vec3(50.0, -46.0, 0.0));
    assert!(designer.file().pads.len() == 4 && designer.shows("Problems (0)"));
    designer.ctrl(Key::Z);
    designer.ctrl(Key::Z);
    assert_eq!(designer.file(), TrackFile::starter());
}

#[test]
fn props_and_markers_are_placed_facing_along_the_road_and_edited_by_typing() {
    let mut designer = Designer::new();
    designer.press("+ Ramp");
    designer.click(vec3(-30.0, 52.0, 0.0));
    designer.type_into("Length", "14");
    designer.press("+ Marker");
    designer.click(STRAIGHT);
    designer.type_into("Tag", "flag");
    let file = designer.file();
    assert!(file.props[0].yaw().abs() > 3.0 && file.props[0].size().x == 14.0);
    assert_eq!(file.props[0].size().y, 18.0, "a ramp spans the road");
    assert_eq!(file.markers[0].tag, "flag");
}

#[test]
fn pickups_come_along_when_the_road_is_raised_moved_or_loses_a_point() {
    let mut designer = Designer::new();
    designer.place_box(vec3(58.0, -55.0, 0.0));
    designer.place_box(vec3(-35.0, 52.0, 0.0));
    let place = |designer: &Designer| {
        let road = designer.0.state().document().course().road.as_ref().unwrap();
        let at = road.project(designer.file().pickups[0].at.vec());
        vec3(0.0, at.offset, at.height)
    };
    let (before, far) = (place(&designer), designer.file().pickups[1].clone());
    designer.press("Point 1");
    designer.type_into("Height", "12");
    assert!(designer.file().pickups[0].at.vec().z > 10.0);
    near(place(&designer), before, 0.1);
    designer.drag(vec3(70.0, -50.0, 12.0), vec3(60.0, -80.0, 12.0));
    near(designer.file().road[1].at.vec(), vec3(60.0, -80.0, 12.0), 0.05);
    near(place(&designer), before, 0.1);
    designer.key(Modifiers::NONE, Key::Delete);
    assert_eq!(designer.file().road.len(), 9);
    near(place(&designer), before, 0.1);
    assert_eq!(designer.file().pickups[1], far);
}

#[test]
fn a_point_is_inserted_into_the_nearest_stretch_and_takes_walls_and_gaps() {
    let mut designer = Designer::new();
    designer.press("+ Point");
    designer.click(vec3(35.0, -75.0, 0.0));
    near(designer.file().road[1].at.vec(), vec3(35.0, -75.0, 0.0), 0.1);
    designer.press("Walls to the next point");
    designer.press("Gap to the next point");
    designer.type_into("Bank", "10");
    let point = designer.file().road[1].clone();
    assert_eq!((point.walls, point.gap, point.bank), (Some(false), Some(true), Some(0.175)));
}

#[test]
fn escape_cancels_a_drag_and_snapping_rounds_one() {
    let mut designer = Designer::new();
    let (from, to) = (designer.on_screen(vec3(70.0, -50.0, 0.0)), designer.on_screen(vec3(80.3, -70.2, 0.0)));
    designer.pull(from, to);
    assert_ne!(designer.file(), TrackFile::starter());
    designer.key(Modifiers::NONE, Key::Escape);
    designer.button(to, false, Modifiers::NONE);
    designer.settle();
    assert_eq!(designer.file(), TrackFile::starter());
    designer.press("Snap");
    designer.drag_on_screen(from, to);
    assert_eq!(designer.file().road[1].at.0, [80.0, -70.0, 0.0]);
}

#[test]
fn the_upright_handle_changes_only_the_height() {
    let mut designer = Designer::new();
    designer.click(vec3(0.0, 50.0, 0.0));
    let root = designer.on_screen(vec3(0.0, 50.0, 0.0));
    designer.key(Modifiers::NONE, Key::F);
    assert_ne!(designer.on_screen(vec3(0.0, 50.0, 0.0)), root);
    designer.drag(vec3(0.0, 50.0, 4.0), vec3(0.0, 50.0, 9.0));
    let at = designer.file().road[5].at.vec();
    near(at, vec3(0.0, 50.0, 5.0), 0.1);
}

#[test]
fn click_shift_and_box_select_and_the_clipboard_copies_the_selection() {
    let mut designer = Designer::new();
    let spots = [20.0, 35.0, 50.0].map(|x| STRAIGHT.with_x(x));
    spots.into_iter().for_each(|spot| designer.place_box(spot));
    designer.click(spots[0] + Vec3::Z);
    designer.click_with(spots[1] + Vec3::Z, Modifiers::SHIFT);
    assert!(designer.shows("2 selected"));
    designer.key(Modifiers::NONE, Key::Escape);
    let around = egui::Rect::from_points(&spots.map(|spot| designer.on_screen(spot))).expand(20.0);
    designer.drag_on_screen(around.left_top(), around.right_bottom());
    assert!(designer.shows("3 selected"));

    designer.ctrl(Key::C);
    designer.hover(designer.on_screen(vec3(-35.0, 52.0, 0.0)));
    designer.ctrl(Key::V);
    near(designer.file().pickups[4].at.vec(), vec3(-35.0, 52.0, 1.0), 0.1);
    designer.ctrl(Key::D);
    assert_eq!(designer.file().pickups.len(), 9);
    designer.key(Modifiers::NONE, Key::Delete);
    assert_eq!(designer.file().pickups.len(), 6);
}

#[test]
fn a_problem_leads_to_its_place_and_its_fix_mends_it() {
    let mut designer = Designer::new();
    designer.place_box(STRAIGHT);
    designer.type_into("Y", "-90");
    designer.key(Modifiers::NONE, Key::Escape);
    assert!(designer.shows("Problems (1)"));
    designer.0.get_by_label_contains("off the road").click();
    designer.settle();
    assert!(
        designer.on_screen(designer.file().pickups[0].at.vec()).distance(designer.0.ctx.content_rect().center()) < 1.0
    );
    designer.press("Move it on");
    assert!(designer.shows("Problems (0)"));
}

#[test]
fn two_points_are_a_message_and_cannot_be_driven() {
    let mut designer = Designer::new();
    for _ in 0..8 {
        designer.press("Point 1");
        designer.key(Modifiers::NONE, Key::Delete);
    }
    designer.key(Modifiers::NONE, Key::F5);
    assert!(designer.shows("at least 3 different points") && designer.0.state_mut().take_request().is_none());
}

#[test]
fn one_key_drives_the_unsaved_track_from_the_cursor_and_another_asks_for_ai_races() {
    let mut designer = Designer::new();
    designer.place_box(STRAIGHT);
    designer.hover(designer.on_screen(vec3(-35.0, 52.0, 0.0)));
    designer.key(Modifiers::NONE, Key::F5);
    let Some(Request::Drive { course, from: Some(from) }) = designer.0.state_mut().take_request() else {
        panic!("no drive")
    };
    assert_eq!(course.file, designer.file());
    near(from, vec3(-35.0, 52.0, 0.0), 0.1);

    designer.key(Modifiers::NONE, Key::F6);
    assert!(
        matches!(designer.0.state_mut().take_request(), Some(Request::Trial(_)))
            && designer.shows("Racing in the background")
    );
    designer.0.state_mut().show_trial(Ok(Trial { untaken: vec![STRAIGHT], ..Trial::default() }));
    designer.settle();
    assert!(designer.shows("Boxes that nobody took: 1"));
}
