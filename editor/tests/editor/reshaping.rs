//! Turning, scaling, mirroring, reversing, simplifying, the elevation profile, and spreading the boxes.

use super::*;

#[test]
fn a_selection_turns_and_scales_about_its_centre_and_pickups_stay_on_the_road() {
    let mut designer = Designer::new();
    designer.place_box(STRAIGHT + Vec3::Y * 4.0);
    designer.ctrl(Key::A);
    designer.type_into("Turn by", "90");
    near(designer.file().road[1].at.vec(), vec3(50.0, 70.0, 0.0), 0.01);
    designer.type_into("Scale by", "200");
    near(designer.file().road[1].at.vec(), vec3(100.0, 140.0, 0.0), 0.01);
    designer.has_no_problem();
}

#[test]
fn the_knobs_turn_and_scale_and_a_dragged_number_is_one_step() {
    let mut designer = Designer::new();
    designer.key(Modifiers::NONE, Key::T);
    designer.ctrl(Key::A);
    let centre = designer.on_screen(Vec3::ZERO);
    designer.drag_on_screen(centre + egui::vec2(-77.0, 0.0), centre + egui::vec2(0.0, 77.0));
    near(designer.file().road[1].at.vec(), vec3(50.0, 70.0, 0.0), 0.2);
    designer.drag_on_screen(centre + egui::vec2(-35.0, 70.0), centre + egui::vec2(-52.5, 105.0));
    near(designer.file().road[1].at.vec(), vec3(75.0, 105.0, 0.0), 0.3);
    let (before, field) = (designer.file(), designer.0.get_by_label("Scale by").rect().center());
    designer.drag_on_screen(field, field + egui::vec2(40.0, 0.0));
    assert!((120.0..130.0).contains(&designer.file().road[1].at.0[1]), "{:?}", designer.file().road[1]);
    designer.ctrl(Key::Z);
    assert_eq!(designer.file(), before);
}

#[test]
fn mirroring_and_reversing_keep_the_shape_and_twice_change_nothing() {
    let mut designer = Designer::new();
    designer.build("Corkscrew", &[BACK]);
    designer.build("Jump", &[vec3(70.0, -50.0, 0.0)]);
    designer.build("+ Row", &[vec3(-115.0, 25.0, 0.0)]);
    designer.press("Select");
    designer.escape();
    let (before, course) = (designer.track(), designer.course());
    for (entry, flip) in [("Mirror the", vec3(-1.0, 1.0, 1.0)), ("Reverse the", Vec3::ONE)] {
        designer.menu("Reshape", entry);
        designer.has_no_problem();
        let changed = designer.course();
        let road = changed.road.as_ref().unwrap();
        for was in course.road.as_ref().unwrap().sections() {
            let is = road.at(road.project(was.position * flip).distance);
            near(is.position + is.up * 3.0, (was.position + was.up * 3.0) * flip, 0.5);
        }
        designer.menu("Reshape", entry);
        let gaps = |track: &Track| {
            track.road.iter().map(|point| (point.at, point.gap, point.is_magnetic())).collect::<Vec<_>>()
        };
        assert_eq!(gaps(&designer.track()), gaps(&before));
        near(designer.track().props[0].at.vec(), before.props[0].at.vec(), 0.3);
    }
}

#[test]
fn simplifying_drops_most_points_of_a_dense_road_but_not_those_that_say_something() {
    let point = |step: u8| {
        let angle = f32::from(step) / 200.0 * std::f32::consts::TAU;
        RoadPoint { at: Point::rounded(vec3(angle.cos() * 200.0, angle.sin() * 120.0, 0.0)), ..RoadPoint::default() }
    };
    let mut track = Track::from(TrackFile { road: (0..200).map(point).collect(), ..TrackFile::default() });
    track.road[50..70].iter_mut().for_each(|point| point.set_tunnel(true));
    let mut designer = Designer::on(track.clone());
    let dense = designer.course();
    designer.menu("Reshape", "Simplify the");
    let (left, course) = (designer.track().road.clone(), designer.course());
    assert!(left.len() < 40 && left.contains(&track.road[50]) && left.contains(&track.road[70]), "{}", left.len());
    for section in dense.road.as_ref().unwrap().sections() {
        assert!(course.road.as_ref().unwrap().project(section.position).offset.abs() < 1.0);
    }
}

#[test]
fn a_point_is_dragged_up_in_the_elevation_profile() {
    let mut designer = Designer::new();
    designer.press("Elevation");
    let dot = history::first_dot(designer.0.get_by_label("Elevation chart").rect());
    designer.drag_on_screen(dot, dot - egui::vec2(-20.0, 30.0));
    let [x, y, z] = designer.file().road[0].at.0;
    assert!([x, y] == [0.0, -50.0] && (6.0..9.0).contains(&z), "{z}");
    designer.ctrl(Key::Z);
    assert_eq!(designer.file(), TrackFile::starter());
}

#[test]
fn rows_of_boxes_are_spread_evenly_and_clear_of_a_jump() {
    let mut designer = Designer::new();
    designer.build("+ Row", &[20.0, 35.0, 50.0].map(|x| STRAIGHT.with_x(x)));
    designer.build("Jump", &[BACK]);
    designer.menu("Reshape", "Spread the boxes");
    designer.has_no_problem();
    let course = designer.course();
    let road = course.road.as_ref().unwrap();
    let rows: Vec<f32> = designer.file().pickups.chunks(4).map(|row| road.project(row[0].at.vec()).distance).collect();
    assert!(
        rows.len() == 3 && rows.windows(2).all(|pair| (pair[1] - pair[0] - road.length() / 3.0).abs() < 45.0),
        "{rows:?}"
    );
    assert!(rows.iter().all(|along| !road.at(*along).gap));

    let mut designer = Designer::on(TrackFile::arena(80.0));
    designer.menu("Reshape", "Spread the boxes");
    designer.has_no_problem();
    assert_eq!(designer.file().pickups.len(), 8);
}
