//! No command loses somebody's work, or passes a failure off as success.

use super::*;

fn read(desk: &Desk, name: &str) -> Vec<u8> {
    std::fs::read(desk.path(name)).unwrap()
}

fn desk_with_a_line() -> Desk {
    let desk = Desk::new();
    desk.write("line.csv", "0,0\n200,0\n250,80\n200,160\n0,160\n-50,80\n");
    desk
}

#[test]
fn an_import_keeps_the_track_that_it_replaces() {
    let desk = desk_with_a_line();
    desk.run("import line.csv -o t.json").exits(0);
    assert!(!desk.run("import line.csv -o t.json").exits(0).stderr.contains("kept"));
    for (number, (from, to)) in [("\"line\"", "\"My work\""), ("\"road\": [", "\"road\": [[")].into_iter().enumerate() {
        desk.edit("t.json", from, to);
        let (edited, kept) = (read(&desk, "t.json"), format!("t.old-{}.json", number + 1));
        desk.run("import line.csv -o t.json").exits(0).says(&format!("is kept as {kept}"));
        assert_eq!(read(&desk, &kept), edited);
    }
}

#[test]
fn no_command_writes_over_another_kind_of_file_or_a_newer_one() {
    let desk = desk_with_a_line();
    desk.run("new m").exits(0);
    let gzip = |text: &str| {
        // One stored block, and no checksum: only the start of a file is looked at.
        let length = (text.len() as u16).to_le_bytes();
        [&[0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 0], &length[..], &length.map(|byte| !byte), text.as_bytes()].concat()
    };
    for (command, name, content, why) in [
        ("import line.csv -o", "notes.txt", b"my notes".to_vec(), "is not a track"),
        ("import line.csv -o", "mod.json", br#"{"id": "m", "name": "M"}"#.to_vec(), "is not a track"),
        ("import line.csv -o", "later.json", br#"{"version": 3}"#.to_vec(), "a track of a newer Pitlane"),
        ("race --no-mods --seconds 0 --record", "notes.tar.gz", gzip("notes.txt"), "is not a replay"),
        (
            "race --no-mods --seconds 0 --record",
            "later.replay",
            gzip("{\"pitlane_replay\":99}\n"),
            "a replay of a newer Pitlane",
        ),
        ("test m --junit", "init.lua", b"print(1)".to_vec(), "is not JUnit XML"),
        ("pack m -o", "photos.zip", [&b"PK\x05\x06"[..], &[0; 18]].concat(), "is not a mod's zip"),
        (
            "balance --no-mods --races 1 --laps 1 --html",
            "index.html",
            b"<h1>Me</h1>".to_vec(),
            "is not a balance report",
        ),
    ] {
        desk.write(name, &content);
        desk.run(&format!("{command} {name}")).exits(1).says(why).says("not overwritten");
        assert_eq!(read(&desk, name), content, "{command}");
        std::fs::remove_file(desk.path(name)).unwrap();
        (0..2).for_each(|_| _ = desk.run(&format!("{command} {name}")).exits(0));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure_and_a_closed_pipe_is_none() {
    let desk = Desk::new();
    for args in ["api", "--help", "--version", "mods --json", "race --no-mods --seconds 1", "completions bash"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        Finished::of(desk.command(args).stdout(full)).exits(1).says("the output cannot be written");
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Finished::of(desk.command(args).stdout(writer)).exits(0).stderr, "");
    }
}

#[test]
fn mods_switched_off_at_the_same_time_are_all_off() {
    let (desk, ids) = (Desk::new(), ["grenade", "guns", "loot", "pods", "skirmish"]);
    for (verb, wanted) in [("disable", ids.len()), ("enable", 0), ("disable", ids.len())] {
        let running = ids.map(|id| desk.command(&format!("mods {verb} {id}")).stdout(Stdio::null()).spawn().unwrap());
        assert!(running.into_iter().all(|mut child| child.wait().unwrap().success()));
        let stored: Value = serde_json::from_slice(&read(&desk, "data/pitlane/mods/disabled.json")).unwrap();
        assert_eq!(stored["disabled"].as_array().unwrap().len(), wanted);
    }
}

#[test]
fn a_damaged_list_of_disabled_mods_is_set_aside() {
    for damaged in ["", "{\"disabled\": 3}"] {
        let desk = Desk::new();
        desk.write("data/pitlane/mods/disabled.json", damaged);
        desk.run("race --seconds 1").exits(0).says("set aside as disabled.damaged-1.json");
        assert_eq!(read(&desk, "data/pitlane/mods/disabled.damaged-1.json"), damaged.as_bytes());
    }
}

#[test]
fn junit_has_times_and_types_and_keeps_line_breaks() {
    let desk = Desk::new();
    desk.write_mod("m", "");
    desk.write("m/tests/a_test.lua", "test('<a>', function() error('one\\ntwo \\27 ]]>') end)");
    desk.run("test m --junit out.xml").exits(1);
    let xml = String::from_utf8(read(&desk, "out.xml")).unwrap();
    assert!(xml.matches(" time=\"").count() == 3 && xml.contains(" type=\"script\""), "{xml}");
    assert!(xml.contains("one\ntwo") && !xml.contains("\\n") && !xml.contains('\u{1b}'), "{xml}");
}

#[test]
fn a_mod_may_have_exactly_as_many_files_as_the_manual_says() {
    let desk = Desk::new();
    desk.write_mod("m", "");
    desk.write("m/.hidden", "");
    (2..10_000).for_each(|number| desk.write(&format!("m/notes/{}/{number}.txt", number % 9), ""));
    desk.run("pack m -o m.zip").exits(0);
    desk.run("race --mod m.zip --seconds 0").exits(0);
    desk.write("m/one-more.txt", "");
    desk.run("race --mod m --seconds 0").exits(1).says("limit of 10000 files");
}

#[test]
fn a_file_in_the_way_is_refused_before_the_work_and_damaged_switches_are_named() {
    let desk = Desk::new();
    desk.run("new m").exits(0);
    desk.write("notes.xml", "<mine/>");
    assert_eq!(desk.run("test m --junit notes.xml").exits(1).stdout, "");
    desk.write("data/pitlane/mods/disabled.json", "{");
    desk.run("mods disable guns").exits(0).says("set aside as disabled.damaged-1.json");
}
