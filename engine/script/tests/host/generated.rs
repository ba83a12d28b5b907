//! The files that are generated from the API's declarations are up to date.

use super::root;

fn is_current(file: &str, text: &str, command: &str) {
    let stored = std::fs::read_to_string(root().join(file)).unwrap_or_default().replace("\r\n", "\n");
    assert!(stored == text, "{file} is stale; run `cargo run -q -- {command} > {file}`");
}

#[test]
fn the_definitions_are_current() {
    is_current("types/pitlane.lua", &pitlane_script::definitions(), "api --definitions");
}

#[test]
fn the_reference_is_current() {
    is_current("docs/api.md", &pitlane_script::reference(), "api");
}

#[test]
fn the_track_schema_is_current() {
    is_current("docs/track.schema.json", &pitlane_track::TrackFile::schema(), "api --track-schema");
}

#[test]
fn a_name_is_looked_up_however_it_is_written() {
    for (name, wanted) in [
        ("bike.hit", "damage"),
        ("Bike:hit", "damage"),
        ("world", "world.spawn("),
        ("on_touch", "BodyDef"),
        ("shape", "rocket"),
    ] {
        assert!(pitlane_script::lookup(name).unwrap().contains(wanted), "{name}");
    }
    assert!(pitlane_script::lookup("world.spwan").unwrap_err().contains("did you mean `world.spawn`?"));
}
