//! Writing files.

use std::fs::File;

use pitlane_files::write_atomically;

#[test]
fn what_a_killed_write_left_is_swept_and_one_in_progress_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let [killed, going, foreign] =
        [".pitlane-writing-a.tmp", ".pitlane-writing-b.tmp", ".tmp123456"].map(|name| folder.path().join(name));
    let files = [&killed, &going, &foreign].map(|path| File::create(path).unwrap());
    files[1].lock().unwrap();
    write_atomically(&folder.path().join("track.json"), "{}").unwrap();
    assert_eq!([killed, going, foreign].map(|path| path.exists()), [false, true, true]);
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("track.json");
    for mode in [0o600, 0o664] {
        File::create(&path).unwrap().set_permissions(PermissionsExt::from_mode(mode)).unwrap();
        write_atomically(&path, "{}").unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}
