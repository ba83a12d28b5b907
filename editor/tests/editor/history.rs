//! Each undo reverts exactly one gesture.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn place_undo_place_delete() {
    let mut designer = Designer::new();
    designer.place_box(STRAIGHT);
    designer.ctrl(Key::Z);
    designer.place_box(STRAIGHT.with_x(50.0));
    let placed = designer.file();
    designer.key(Modifiers::NONE, Key::Delete);
    assert!(placed.pickups.len() == 1 && designer.file().pickups.is_empty());
    designer.ctrl(Key::Z);
    assert_eq!(designer.file(), placed);
    designer.ctrl(Key::Z);
    assert!(designer.file() == TrackFile::starter() && !designer.0.state().title().contains('*'));
    designer.ctrl(Key::Y);
    assert_eq!(designer.file(), placed);
}

#[test]
fn edit_a_field_then_drag_then_undo_once() {
    let mut designer = Designer::new();
    designer.press("Point 1");
    designer.type_into("Width", "24");
    let widened = designer.file();
    assert_eq!(widened.road[1].width, Some(24.0));
    designer.drag(vec3(70.0, -50.0, 0.0), vec3(75.0, -70.0, 0.0));
    designer.press("Edit");
    designer.0.get_by_label_contains("Undo move").click();
    designer.settle();
    assert_eq!(designer.file(), widened);
    designer.ctrl(Key::Z);
    assert_eq!(designer.file(), TrackFile::starter());
}

#[test]
fn dragging_a_number_is_one_step() {
    let mut designer = Designer::new();
    designer.press("Point 1");
    let field = designer.0.get_by_label("Height").rect().center();
    designer.drag_on_screen(field, field + egui::vec2(60.0, 0.0));
    assert!(designer.file().road[1].at.vec().z > 5.0);
    designer.ctrl(Key::Z);
    assert_eq!(designer.file(), TrackFile::starter());
}

/// Undo and redo are the last two.
const ACTIONS: usize = 37;
const UNDO: usize = ACTIONS - 2;

fn act(designer: &mut Designer, action: usize, point: usize, aside: Vec3) {
    let road = designer.file().road.clone();
    let place = |index: usize| road.get(index % road.len().max(1)).map_or(Vec3::ZERO, |point| point.at.vec());
    let (at, has) = (place(point), |designer: &Designer, label| designer.0.query_by_label(label).is_some());
    // A click that missed the view would be on some panel.
    let view = designer.0.get_by_label("Track view").rect().shrink(4.0);
    let in_view = |designer: &Designer, at: Vec3| view.contains(designer.on_screen(at));
    if action < 17 && ![at, at + aside * 2.0, at - 14.0, place(point + 3)].iter().all(|at| in_view(designer, *at)) {
        return;
    }
    match action {
        0..=10 => {
            let tools = ["+ Pickup", "+ Row", "+ Point", "+ Crate", "+ Marker", "+ Ramp", "Hammer"];
            designer.build([&tools[..], &["Jump", "Loop", "Corkscrew", "Wall ride"]].concat()[action], &[at + aside]);
            designer.press("Select");
        }
        11 => {
            designer.build("Shortcut", &[at, place(point + 3)]);
            designer.press("Select");
        }
        12..=14 => designer.drag(at, at + aside * 2.0),
        15 => designer.drag(at - 14.0, at + aside * 2.0),
        16 => designer.click(at),
        17 => designer.key(Modifiers::NONE, Key::Delete),
        18..=21 => designer.ctrl([Key::D, Key::X, Key::V, Key::A][action - 18]),
        22..=25 => {
            designer.menu("Reshape", ["Mirror the", "Reverse the", "Simplify the", "Spread the boxes"][action - 22]);
            designer.escape();
        }
        26..=27 => {
            designer.ctrl(Key::A);
            let (label, value) = [("Turn by", aside.x * 10.0), ("Scale by", 100.0 + aside.x)][action - 26];
            if has(designer, label) {
                designer.type_into(label, &value.to_string());
            }
        }
        28..=29 => {
            designer.escape();
            let label = ["Stage", "Circuit"][action - 28];
            if has(designer, label) {
                designer.press(label);
            }
        }
        30..=33 if in_view(designer, at) => {
            designer.click(at);
            match ["Tunnel to the next point", "Magnetic to the next point", "Start the lap here", "Surface"]
                [action - 30]
            {
                label if !has(designer, label) => {}
                "Surface" => designer.choose("Surface", "Ice"),
                label => designer.press(label),
            }
        }
        34 => {
            designer.key(Modifiers::NONE, Key::E);
            if let Some(first) = designer.0.query_by_label("Elevation chart").map(|chart| first_dot(chart.rect())) {
                designer.drag_on_screen(first, first + egui::vec2(0.0, aside.y * 3.0));
            }
            designer.key(Modifiers::NONE, Key::E);
        }
        UNDO.. => designer.ctrl([Key::Z, Key::Y][action - UNDO]),
        _ => {}
    }
}

/// Where the first point of a level road lies in the elevation profile.
pub(super) fn first_dot(chart: egui::Rect) -> Pos2 {
    egui::pos2(chart.left() + 44.0, chart.center().y - 5.0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_run_of_edits_undoes_to_the_same_bytes(actions in prop::collection::vec((0..ACTIONS, 0..10usize, -9.0..9.0f32, -9.0..9.0f32), 1..30)) {
        let mut designer = Designer::new();
        let original = designer.file().to_json();
        for (action, point, x, y) in actions {
            let (before, steps) = (designer.file(), action >= UNDO);
            act(&mut designer, action, point, vec3(x, y, 0.0));
            // Whatever changed the track did so in one step.
            let after = designer.file();
            if after != before && !steps {
                designer.ctrl(Key::Z);
                prop_assert_eq!(designer.file(), before);
                designer.ctrl(Key::Y);
                prop_assert_eq!(designer.file(), after);
            }
            let saved = designer.file().to_json_like(original.as_bytes());
            prop_assert_eq!(TrackFile::parse("", &saved).unwrap(), designer.file());
        }
        let edited = designer.file();
        let mut steps = 0;
        while designer.file().to_json() != original && steps < 30 {
            designer.ctrl(Key::Z);
            steps += 1;
        }
        prop_assert_eq!(designer.file().to_json(), original);
        (0..steps).for_each(|_| designer.ctrl(Key::Y));
        prop_assert_eq!(designer.file(), edited);
    }
}
