//! Mods as people share them: several at once, wrapped in folders, in two versions, and zipped by anything.

use std::io::{Cursor, Write};

use zip::CompressionMethod;

use super::*;

fn zip(files: &[(&str, &str)], method: CompressionMethod) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn write_version(desk: &Desk, folder: &str, id: &str, version: &str, more: &str) {
    desk.write(&format!("{folder}/mod.json"), format!(r#"{{"id": "{id}", "version": "{version}"{more}}}"#));
    desk.write(&format!("{folder}/init.lua"), format!("print('{version}')"));
}

#[test]
fn every_mod_of_a_pack_is_found_as_a_folder_or_a_zip_however_deep() {
    let files = [
        ("pack/anvil/mod.json", r#"{"id": "anvil"}"#),
        ("pack/anvil/init.lua", "print('here')"),
        ("pack/anvil/examples/demo/mod.json", r#"{"id": "demo"}"#),
        ("pack/more/still/bolt/mod.json", r#"{"id": "bolt", "depends": {"anvil": "*"}}"#),
        ("pack/more/still/bolt/init.lua", "print('here')"),
    ];
    for (pack, is_installed) in [("pack", false), ("pack", true), ("pack.zip", false), ("pack.zip", true)] {
        let (desk, folder) = (Desk::new(), if is_installed { "" } else { "data/pitlane/mods/" });
        match pack {
            "pack" => files.iter().for_each(|(file, text)| desk.write(&format!("{folder}{file}"), text)),
            _ => desk.write(&format!("{folder}{pack}"), zip(&files, CompressionMethod::Deflated)),
        }
        desk.run(&format!("race --seconds 0 --mod {folder}{pack}")).exits(0).says("[anvil] here").says("[bolt] here");
        if is_installed {
            desk.run(&format!("mods install {pack}")).exits(0);
            desk.run("mods remove bolt").exits(0);
            desk.run(&format!("mods install {pack}")).exits(0);
        }
        let race = desk.run("race --seconds 0").exits(0).says("[anvil] here").says("[bolt] here");
        assert!(!race.stderr.contains("demo"));
    }
}

#[test]
fn of_two_versions_the_newer_runs_and_a_downgrade_says_so() {
    let desk = Desk::new();
    write_version(&desk, "data/pitlane/mods/a-old", "m", "1.9.0", "");
    write_version(&desk, "data/pitlane/mods/b-new", "m", "1.10.0", "");
    desk.run("race --seconds 0").exits(0).says("[m] 1.10.0").says("this copy of `m` 1.9.0 is not used");
    desk.run("race --seconds 0 --mod m").exits(0).says("[m] 1.10.0");
    desk.run("mods").exits(0).says("is not used");

    let desk = Desk::new();
    [("new", "2.0.0"), ("old", "1.0.0")]
        .iter()
        .for_each(|(folder, version)| write_version(&desk, folder, "m", version, ""));
    desk.run("mods install new").exits(0);
    assert!(desk.run("mods install old").exits(0).stdout.contains("downgraded `m` from 2.0.0 to 1.0.0"));
    desk.run("mods rollback m").exits(0);
    desk.run("race --seconds 0").exits(0).says("[m] 2.0.0");
}

#[test]
fn a_beta_is_a_version_like_any_other() {
    let desk = Desk::new();
    write_version(&desk, "lib", "lib", "1.1.0-beta", "");
    write_version(&desk, "user", "user", "1.0.0", r#", "depends": {"lib": "*"}"#);
    write_version(&desk, "rival", "rival", "1.0.0", r#", "conflicts": ["lib"]"#);
    desk.run("race --seconds 0 --mod lib --mod user").exits(0);
    desk.run("race --seconds 0 --mod lib --mod rival").exits(1).says("conflicts with `lib`");
}

#[test]
fn a_zip_of_any_common_archiver_works_like_its_folder() {
    let desk = Desk::new();
    let files = |name| {
        [
            ("m/mod.json", r#"{"id": "m"}"#),
            ("m/init.lua", "require('caf\u{e9}')"),
            (name, "print('open')"),
            ("m/a.png:Zone.Identifier", ""),
        ]
    };
    let mut zips = Vec::from_iter(
        [CompressionMethod::Stored, CompressionMethod::Bzip2, CompressionMethod::Xz]
            .map(|it| zip(&files("m/caf\u{e9}.lua"), it)),
    );
    // As macOS spells it, and as Info-ZIP stores it: in UTF-8, without the flag that says so.
    zips.push(zip(&files("m/cafe\u{301}.lua"), CompressionMethod::Stored));
    let mut unflagged = zip(&files("m/caf##.lua"), CompressionMethod::Stored);
    while let Some(at) = unflagged.windows(5).position(|bytes| bytes == b"caf##") {
        unflagged[at..at + 5].copy_from_slice("caf\u{e9}".as_bytes());
    }
    // What is deflated without the longest match is Deflate64 too.
    let mut wide = zip(&files("m/caf\u{e9}.lua"), CompressionMethod::Deflated);
    for at in 0..wide.len() - 12 {
        [(b"PK\x03\x04", 8), (b"PK\x01\x02", 10)]
            .iter()
            .for_each(|(mark, to)| _ = wide[at..].starts_with(*mark).then(|| wide[at + to] = 9));
    }
    for bytes in zips.into_iter().chain([unflagged, wide]) {
        desk.write("m.zip", bytes);
        desk.run("race --seconds 0 --mod m.zip").exits(0).says("[m] open");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_break_elsewhere_are_left_out_refused_or_warned_of() {
    let desk = Desk::new();
    desk.write_mod("con", "print('here')");
    ["A.lua", "a.lua", "aux.old/b.lua", "a.png:Zone.Identifier"]
        .iter()
        .for_each(|file| desk.write(&format!("con/{file}"), ""));
    let checked =
        Finished::of(desk.command("check con").env("PATH", "")).exits(0).says("Windows has no file named `con`");
    checked.says("`a.lua` and `A.lua` are the same").says("no file named `aux.old`");
    for line in ["pack con -o con.zip", "mods install con"] {
        desk.run(line).exits(0);
    }
    for line in ["race --seconds 0 --mod con.zip", "race --seconds 0"] {
        desk.run(line).exits(0).says("[con] here");
    }
    desk.write("con/to do: this.txt", "");
    desk.run("pack con -o con.zip").exits(1).says("to do: this.txt: a zip cannot hold");
}

#[test]
fn mods_that_meet_are_warned_only_of_real_clashes() {
    let desk = Desk::new();
    let code = "define.action('honk', { key = 'H' })\npatch.item('base:boost', {\n on_use = function(bike)\n replaced(bike) end,\n})";
    ["a", "b"].iter().for_each(|id| desk.write_mod(id, code));
    let race = desk
        .run("race --seconds 0 --mod a --mod b")
        .exits(0)
        .says("`a:honk` and `b:honk` both want the key H; this one gets B");
    assert!(!race.stderr.contains("wins"), "{}", race.stderr);
    desk.write_mod("b", "patch.item('base:boost', { on_use = function() end })\nlocal function _() replaced() end");
    desk.run("race --seconds 0 --mod a --mod b").exits(0).says("`b` loads later and wins");
}

#[test]
fn a_manifests_words_for_people_never_stop_a_mod() {
    let desk = Desk::new();
    write_version(
        &desk,
        "m",
        "m",
        "1.0.0",
        r#", "author": {"name": "x"}, "licence": "MIT", "homepage": "example.org", "tags": "a, b""#,
    );
    let race =
        desk.run("race --seconds 0 --mod m").exits(0).says("`author` has no effect").says("`homepage` has no effect");
    assert_eq!(race.stderr.matches("warning").count(), 2);
}
