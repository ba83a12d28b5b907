//! Files that are kept between runs.

use pitlane_files::Stored;

#[derive(Default, serde::Deserialize, serde::Serialize)]
#[serde(default)]
struct Settings {
    volume: f32,
    muted: bool,
}

/// Opens a file with this text, changes it and saves it. Returns its folder, the complaint and the new text.
fn change(text: &str) -> (tempfile::TempDir, Option<String>, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.json");
    std::fs::write(&path, text).unwrap();
    let mut stored = Stored::<Settings>::open(Some(path.clone()));
    stored.muted = true;
    stored.save().unwrap();
    (folder, stored.problem().map(ToString::to_string), std::fs::read_to_string(path).unwrap())
}

#[test]
fn a_change_is_kept_beside_keys_of_later_releases() {
    let (_, complaint, text) = change(r#"{"version": 1, "volume": 0.5, "later": [1]}"#);
    assert_eq!(complaint, None);
    let saved: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(saved, serde_json::json!({ "version": 1, "volume": 0.5, "muted": true, "later": [1] }));
}

#[test]
fn a_damaged_file_is_set_aside_with_a_message() {
    for damaged in ["{\"volume\": ", "{\"volume\": \"loud\"}"] {
        let (folder, complaint, text) = change(damaged);
        assert!(complaint.unwrap().contains("set aside as settings.damaged-1.json"));
        assert_eq!(std::fs::read_to_string(folder.path().join("settings.damaged-1.json")).unwrap(), damaged);
        assert!(text.contains("\"muted\": true"));
    }
}

#[test]
fn a_newer_file_is_never_overwritten() {
    let (_, complaint, text) = change("{\"version\": 2}");
    assert!(complaint.unwrap().contains("newer"));
    assert_eq!(text, "{\"version\": 2}");
}

#[test]
fn two_programs_that_save_one_file_keep_both_changes() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Stored::<Settings>::open(Some(folder.path().join("settings.json")));
    let (mut first, mut second) = (open(), open());
    (first.volume, second.muted) = (0.7, true);
    [first, second].iter_mut().for_each(|stored| stored.save().unwrap());
    assert_eq!((open().volume, open().muted), (0.7, true));
}

#[test]
fn a_size_between_whole_mebibytes_has_a_decimal() {
    let sizes = [1, 1 << 20, 1_990_000, 64 << 20].map(pitlane_files::describe_size);
    assert_eq!(sizes, ["1 KiB", "1 MiB", "1.9 MiB", "64 MiB"]);
}
