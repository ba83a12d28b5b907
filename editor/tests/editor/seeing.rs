//! The list, the panels, the top view and the picture to trace.

use pitlane_editor::Surroundings;

use super::*;

#[test]
fn the_right_panel_keeps_its_width() {
    let mut designer = Designer::new();
    let view = |designer: &Designer| designer.0.get_by_label("Track view").rect();
    let before = view(&designer);
    for _ in 0..3 {
        designer.press("Point 1");
        designer.escape();
    }
    designer.type_into("Name", &"A very long name ".repeat(8));
    assert_eq!(view(&designer), before);
}

#[test]
fn a_problem_calls_a_point_what_the_list_does() {
    let mut file = TrackFile::starter();
    file.road[4].gap = Some(true);
    file.road[2].unknown.insert("widht".into(), 3.into());
    let designer = Designer::on(file);
    assert!(
        designer.shows("Point 4: the gap is") && designer.shows("Point 2: the key `widht`") && !designer.shows("road[")
    );
}

#[test]
fn the_list_filters_and_what_is_hidden_or_locked_cannot_be_selected() {
    let mut designer = Designer::new();
    [20.0, 35.0, 50.0].into_iter().for_each(|x| designer.place_box(STRAIGHT.with_x(x)));
    designer.type_into("Filter", "box");
    assert!(!designer.shows("Point 1") && designer.shows("Pickups (3)"));
    designer.press("Lock Pickup 1: Box");
    designer.press("Hide Pickup 2: Box");
    designer.press("Pickups (3)");
    designer.key(Modifiers::NONE, Key::Delete);
    // The marks have kept to their pickups, whose numbers have changed.
    assert!(designer.shows("Unlock Pickup 0: Box") && designer.shows("Show Pickup 1: Box"));
    let before = designer.file();
    designer.drag(STRAIGHT + Vec3::Z, STRAIGHT.with_x(45.0));
    assert_eq!(designer.file(), before);
}

#[test]
fn a_hidden_prop_leaves_the_scenery_but_not_the_track_and_a_theme_reaches_the_scenery() {
    let mut designer = Designer::new();
    designer.build("+ Crate", &[STRAIGHT]);
    designer.type_into("Filter", "crate");
    designer.press("Hide Props");
    let scenery = |designer: &Designer| designer.0.state().document().scenery().file.clone();
    assert!(scenery(&designer).props.is_empty() && designer.course().file.props.len() == 1);
    designer.press("Show Props");
    designer.type_into("Scenery seed", "7");
    assert!(scenery(&designer).props.len() == 1 && scenery(&designer).seed == Some(7));
}

#[test]
fn hidden_points_cannot_be_dragged() {
    let mut designer = Designer::new();
    designer.press("Points");
    designer.drag(vec3(70.0, -50.0, 0.0), vec3(75.0, -70.0, 0.0));
    assert_eq!(designer.file(), TrackFile::starter());
}

#[test]
fn in_the_top_view_height_does_not_move_a_point_and_drags_are_exact() {
    let mut designer = Designer::new();
    designer.press("Top");
    assert!(designer.on_screen(vec3(115.0, 25.0, 0.0)).distance(designer.on_screen(vec3(115.0, 25.0, 30.0))) < 1.0);
    designer.drag(vec3(70.0, -50.0, 0.0), vec3(75.0, -70.0, 0.0));
    near(designer.file().road[1].at.vec(), vec3(75.0, -70.0, 0.0), 0.05);
}

#[test]
fn a_picture_to_trace_is_moved_remembered_for_its_track_and_never_in_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    image::RgbImage::new(3000, 1500).save(path("map.png")).unwrap();
    std::fs::write(path("bad.png"), "no picture").unwrap();
    let open = || {
        let (mut editor, mut surroundings) = (Editor::new(catalog(None), None), Surroundings::default());
        surroundings.recent = Some(path("recent.json"));
        editor.set_surroundings(surroundings);
        editor.open(&path("t.json")).unwrap();
        Designer::with(editor)
    };
    let mut designer = open();
    designer.0.state_mut().drop_file(&path("bad.png"));
    designer.settle();
    assert!(designer.shows("cannot be traced"));
    designer.press("OK");
    designer.0.state_mut().drop_file(&path("map.png"));
    designer.settle();
    designer.drag(Vec3::ZERO, vec3(30.0, 0.0, 0.0));
    designer.drag(vec3(145.0, 57.5, 0.0), vec3(87.5, 28.75, 0.0));
    designer.ctrl(Key::S);
    assert_eq!(TrackFile::open(&path("t.json")).unwrap(), TrackFile::starter());
    let designer = open();
    let value = |label: &str| {
        use egui_kittest::kittest::NodeT;
        designer.0.get_by_label(label).accesskit_node().numeric_value().unwrap() as f32
    };
    assert!(designer.shows("Tracing map.png"));
    near(vec3(value("Centre X"), value("Across"), 0.0), vec3(30.0, 115.0, 0.0), 0.5);
}
