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

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_run_of_edits_undoes_to_the_same_bytes(actions in prop::collection::vec((0..16usize, 0..10usize, -9.0..9.0f32, -9.0..9.0f32), 1..30)) {
        let mut designer = Designer::new();
        let original = designer.file().to_json();
        for (action, point, x, y) in actions {
            let at = TrackFile::starter().road[point].at.vec();
            match action {
                0..=4 => {
                    designer.press(["+ Pickup", "+ Row", "+ Point", "+ Crate", "+ Marker"][action]);
                    designer.click(at + vec3(x, y, 0.0));
                    designer.press("Select");
                }
                5..=7 => designer.drag(at, at + vec3(x, y, 0.0) * 2.0),
                8 => designer.drag(at - 14.0, at + 14.0),
                9 => designer.click(at),
                10 => designer.key(Modifiers::NONE, Key::Delete),
                _ => designer.ctrl([Key::D, Key::X, Key::V, Key::Z, Key::Y][action - 11]),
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
