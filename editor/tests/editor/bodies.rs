//! Placed bodies: the palette, their fields, and models that are dropped on the view.

use pitlane_editor::Errand;
use pitlane_track::FieldValue;

use super::*;

const YARD: &str = r#"
define.body("spinner", { look = { shape = "cog", size = 3 }, fields = {
  period = { default = 3, min = 1, max = 10 },
  deadly = { default = false },
  way = { default = "left", choices = { "left", "right" } },
} })
define.body("spark", { look = { shape = "star" } })
"#;

fn with_yard() -> Designer {
    let folder = tempfile::tempdir().unwrap();
    let yard = folder.path().join("yard");
    std::fs::create_dir(&yard).unwrap();
    std::fs::write(yard.join("init.lua"), YARD).unwrap();
    std::fs::write(yard.join("mod.json"), r#"{"id": "yard", "version": "1.0.0", "api": 1}"#).unwrap();
    Designer::with(Editor::new(catalog(Some(vec![yard])), None))
}

#[test]
fn a_kind_with_fields_is_in_the_palette_and_its_fields_keep_to_their_range() {
    let mut designer = with_yard();
    assert!(!designer.shows("Spark"));
    designer.build("Spinner", &[STRAIGHT]);
    assert!(designer.track().needs == ["yard"] && designer.0.state().live_course().is_some());
    designer.type_into("Period", "50");
    designer.press("Deadly");
    designer.choose("Way", "right");
    let values = [FieldValue::Switch(true), FieldValue::Number(10.0), FieldValue::Text("right".into())];
    assert!(designer.track().bodies[0].fields.values().eq(&values));
    designer.type_into("Period", "3");
    assert!(!designer.track().bodies[0].fields.contains_key("period"));
    designer.has_no_problem();
    designer.key(Modifiers::NONE, Key::Delete);
    assert_eq!(designer.file(), TrackFile::starter());
}

#[test]
fn a_body_on_the_road_is_carried_and_scenery_beside_it_stays() {
    let mut designer = with_yard();
    designer.build("Spinner", &[vec3(58.0, -53.0, 0.0), vec3(50.0, -15.0, 0.0)]);
    let scenery = designer.track().bodies[1].clone();
    near(scenery.at.vec(), vec3(50.0, -15.0, 0.0), 0.1);
    designer.press("Point 1");
    designer.type_into("Height", "12");
    assert!(designer.track().bodies[0].at.0[2] > 9.0 && designer.track().bodies[1] == scenery);
}

#[test]
fn a_dropped_model_is_asked_about_and_then_placed_where_it_was_dropped() {
    let mut designer = with_yard();
    designer.hover(designer.on_screen(vec3(20.0, 10.0, 0.0)));
    designer.0.state_mut().drop_file(Path::new("art/Tower.GLB"));
    designer.settle();
    designer.press("Solid");
    let errand = designer.0.state_mut().take_errand();
    assert!(
        matches!(errand, Some(Errand::AddModel { model, solid: true, track: None, .. }) if model.ends_with("Tower.GLB"))
    );
    designer.0.state_mut().place_model(Ok("yard:spinner".into()));
    near(designer.track().bodies[0].at.vec(), vec3(20.0, 10.0, 0.0), 0.1);

    designer.0.state_mut().drop_file(Path::new("notes.pdf"));
    designer.0.state_mut().place_model(Err("Tower.GLB is damaged".into()));
    designer.settle();
    assert!(designer.shows("notes.pdf is not a track") && designer.shows("is damaged"));
}
