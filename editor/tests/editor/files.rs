//! Opening, saving, importing, and never losing work.

use pitlane_editor::Request;

use super::*;

const BY_HAND: &str = r#"{
  "arena": [80, 80], // small
  "weather": "rain",
  "pickups": [
    [10.0, 0.20, 1.0],
    {"at": [0, 20, 1], "kind": "gone:pod", "note": "keep"}
  ]
}
"#;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("t.json", BY_HAND);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn open(&self) -> Designer {
        let mut editor = Editor::new(catalog(None), Some(self.path("recovery")));
        editor.open(&self.path("t.json")).unwrap();
        Designer::with(editor)
    }

    fn open_and_change(&self) -> Designer {
        let mut designer = self.open();
        designer.place_box(Vec3::ZERO);
        designer
    }
}

fn wait(designer: &mut Designer) {
    designer.0.run_steps(45);
}

fn wants_to_quit(designer: &mut Designer) -> bool {
    matches!(designer.0.state_mut().take_request(), Some(Request::Quit))
}

#[test]
fn a_save_keeps_the_bytes_and_a_new_pickup_is_one_line() {
    let folder = Folder::new();
    folder.open().ctrl(Key::S);
    assert_eq!(folder.read("t.json"), BY_HAND);
    let mut designer = folder.open_and_change();
    designer.ctrl(Key::S);
    assert_eq!(folder.read("t.json"), BY_HAND.replace("\"keep\"}", "\"keep\"},\n    [0, 0, 1]"));
    assert_eq!(designer.0.state().title(), "t.json - Pitlane editor");
}

#[test]
fn save_as_asks_before_replacing_and_export_writes_plain_json() {
    let folder = Folder::new();
    folder.write("other.json", "{}");
    let mut designer = folder.open();
    designer.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    designer.type_into("File name", "other");
    designer.key(Modifiers::NONE, Key::Enter);
    assert_eq!(folder.read("other.json"), "{}");
    designer.press("Replace it");
    assert_eq!(folder.read("other.json"), BY_HAND);

    designer.ctrl(Key::E);
    designer.type_into("File name", "plain.json");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&folder.read("plain.json")).unwrap()["weather"], "rain");
    assert!(designer.0.state().title().starts_with("other.json"));
}

#[test]
fn a_newer_version_is_refused_and_never_overwritten() {
    let (folder, newer) = (Folder::new(), "{\"version\": 3}");
    folder.write("new.json", newer);
    let mut designer = folder.open();
    designer.ctrl(Key::O);
    designer.type_into("File name", "new.json");
    assert!(designer.shows("version 3 is newer"));
    designer.press("Cancel");
    designer.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    designer.type_into("File name", "new.json");
    designer.press("Replace it");
    assert!(designer.shows("a track of a newer Pitlane"));
    assert_eq!(folder.read("new.json"), newer);
}

#[test]
fn a_save_that_fails_says_so_and_keeps_the_file_and_the_changes() {
    let folder = Folder::new();
    let mut designer = folder.open_and_change();
    designer.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    designer.type_into("File name", "t.json/inside.json");
    assert!(designer.shows("cannot be written") && designer.0.state().title().starts_with("t.json*"));
    assert_eq!(folder.read("t.json"), BY_HAND);
}

#[test]
fn quitting_or_opening_with_changes_asks_first() {
    let folder = Folder::new();
    let mut designer = folder.open_and_change();
    for key in [Key::O, Key::N, Key::Q] {
        designer.ctrl(key);
        designer.press("Cancel");
        assert!(designer.file().pickups.len() == 3 && !wants_to_quit(&mut designer));
    }
    designer.ctrl(Key::Q);
    designer.press("Save them");
    assert!(wants_to_quit(&mut designer) && folder.read("t.json").contains("[0, 0, 1]"));
    designer.ctrl(Key::N);
    assert_eq!(designer.file(), TrackFile::starter());
}

#[test]
fn work_is_recovered_after_a_crash_but_not_after_it_was_discarded() {
    let folder = Folder::new();
    let mut crashed = folder.open_and_change();
    wait(&mut crashed);
    let work = crashed.file();
    drop(crashed);

    let mut designer = Designer::with(Editor::new(catalog(None), Some(folder.path("recovery"))));
    designer.settle();
    designer.press("Recover");
    assert!(designer.file() == work && designer.0.state().title().starts_with("t.json*"));
    designer.ctrl(Key::Q);
    designer.press("Discard them");
    wait(&mut designer);
    assert!(!folder.open().shows("Unsaved work") && folder.read("t.json") == BY_HAND);
}

#[test]
fn recovering_over_a_file_that_has_changed_since_asks_first() {
    let folder = Folder::new();
    wait(&mut folder.open_and_change());
    folder.write("t.json", "{\"laps\": 7}");
    let mut designer = folder.open();
    designer.press("Recover");
    designer.press("Load theirs");
    assert_eq!(designer.file().laps, Some(7));
}

#[test]
fn a_change_on_disk_is_loaded_or_with_changes_here_is_asked_about() {
    let folder = Folder::new();
    let mut designer = folder.open();
    folder.write("t.json", "{\"laps\": 7}");
    wait(&mut designer);
    assert_eq!(designer.file().laps, Some(7));

    designer.place_box(Vec3::ZERO);
    folder.write("t.json", "{\"laps\": 10}");
    designer.ctrl(Key::S);
    assert_eq!(folder.read("t.json"), "{\"laps\": 10}");
    designer.press("Keep mine");
    designer.ctrl(Key::S);
    assert!(folder.read("t.json").contains("[0, 0, 1]"));
}

#[test]
fn an_import_becomes_an_unsaved_track_with_boxes() {
    let folder = Folder::new();
    let row = |i: u8| {
        format!("{:.2};{:.2};0,7;0,7\n", 20.0 * (f32::from(i) / 16.0).cos(), 9.0 * (f32::from(i) / 16.0).sin())
            .replace('.', ",")
    };
    folder.write("model.csv", &(0..100).map(row).collect::<String>());
    let mut designer = folder.open();
    designer.ctrl(Key::I);
    designer.press("model.csv");
    designer.press("Import");
    assert!(designer.shows("1.4 m wide"));
    designer.type_into("Scale", "10");
    designer.press("Import");
    assert!(designer.file().pickups.len() >= 6 && designer.0.state().title().starts_with("Untitled*"));
}
