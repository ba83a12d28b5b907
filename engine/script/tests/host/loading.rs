//! Manifests, dependencies, zips, and mistakes while a mod loads.

use std::io::Write;

use super::*;

fn load_error(init: &str) -> Report {
    let scripts = Scripts::load(&set([script("bad", init), script("good", "")]));
    assert_eq!(scripts.mods().map(Mod::id).collect::<Vec<_>>(), ["base", "good"]);
    assert!(scripts.catalog().unwrap().items.iter().all(|item| item.id().starts_with("base:")));
    only(scripts.errors())
}

#[test]
fn a_mistake_while_loading_names_line_and_cause_and_undoes_that_mod_alone() {
    let cases = [
        ("local x = = 1", "syntax error"),
        ("goto done", "no `goto`"),
        ("local x = 1 << 2", "bit32"),
        ("local x <const> = 1", "no `<const>`"),
        ("define.item('b', { on_usee = print })", "unknown key `on_usee`; did you mean `on_use`?"),
        ("define.item('b', { slot = 5 })", "key `slot`: expected a whole number from 1 to 4, got 5"),
        ("define.item('b', { look = { shape = 'spere' } })", "did you mean `sphere`?"),
        ("define.item('b', { look = { color = 'red' } })", "expected a colour"),
        ("define.item('a', {})", "already defined at init.lua:1"),
        ("define.item('b', { pools = { ['base:bx'] = 1 } })", "did you mean `base:box`?"),
        ("define.effect('b', { stats = { top_sped = 2 } })", "did you mean `top_speed`?"),
        ("patch.item('base:bost', {})", "did you mean `base:boost`?"),
        (
            "patch.item('base:mine', { params = { damage = 'lots' } })",
            "param `damage`: expected a number, got a string",
        ),
        ("define.mode('m', { track = 'lagon' })", "unknown track `lagon`; did you mean `lagoon`?"),
        ("on.tik(print)", "did you mean `tick`?"),
        ("state.count = 0", "`state` does not exist while a mod loads"),
        ("print(os.time())", "mods get no files"),
        ("require('@good/init')", "not among this mod's `depends`"),
        ("require('init')", "require each other"),
        ("while true do end", "budget of 10000000"),
    ];
    for (line, wanted) in cases {
        let report = load_error(&format!("define.item('a', {{}})\n{line}\n"));
        says(&report, wanted);
        assert_eq!((&*report.mod_id, report.line, report.excerpt.as_deref()), ("bad", Some(2), Some(line)), "{report}");
    }
}

#[test]
fn a_broken_stock_game_is_one_error_however_many_mods_wait_for_it() {
    let needs = |id, extra| mod_with(id, extra, &[("init.lua", "")]);
    let (a, b) = (needs("a", r#""depends": {"base": "*"}"#), needs("b", r#""depends": {"a": "*"}"#));
    let report = only(Scripts::load(&ModSet::new(vec![script("base", "local x = = 1"), a, b])).errors());
    assert_eq!((&*report.mod_id, report.line), ("base", Some(1)));
}

#[test]
fn mods_load_in_dependency_order_then_by_id() {
    let needs = |id, extra| mod_with(id, extra, &[("init.lua", "")]);
    let mods =
        set([needs("a", r#""depends": {"z": "^1"}"#), script("z", ""), needs("m", r#""optional": {"gone": "*"}"#)]);
    assert_eq!(mods.mods().map(Mod::id).collect::<Vec<_>>(), ["base", "m", "z", "a"]);
}

#[test]
fn a_dependency_fault_names_the_mods_and_spares_the_others() {
    let cases = [
        (r#""depends": {"gone": "^1"}"#, "`a` needs the mod `gone`, which is missing"),
        (r#""depends": {"z": "^2"}"#, "`a` needs `z` ^2, and found 1.0.0"),
        (r#""depends": {"a": "*"}"#, "in a circle: a -> a"),
        (r#""conflicts": ["z"]"#, "`a` conflicts with `z`"),
    ];
    for (extra, wanted) in cases {
        let scripts = Scripts::load(&set([mod_with("a", extra, &[("init.lua", "")]), script("z", "")]));
        says(&only(scripts.errors()), wanted);
        assert_eq!(scripts.mods().count(), 2);
    }
    let twice = |other| Scripts::load(&set([script("a", ""), script("a", other)]));
    says(&only(twice("return 1").errors()), "also that of the mod in");
    assert!(matches!(&twice("").notices()[..], [Notice::Warning(note)] if note.message.contains("is not used")));
}

#[test]
fn a_bad_manifest_names_place_and_cause() {
    let cases = [
        ("{\n\"id\": \"My Mod\"}", "m/mod.json:2:15: id: `My Mod` is not an id"),
        (r#"{"id": "m", "version": "one"}"#, "`one` is not a version"),
        (r#"{"id": "m", "api": 2}"#, "needs API 2"),
        (r#"{"name": "m"}"#, "missing field `id`"),
    ];
    for (text, wanted) in cases {
        let error =
            Mod::from_files(Path::new("m"), [("mod.json".to_owned(), text.into())].into()).unwrap_err().to_string();
        assert!(error.replace('\\', "/").contains(wanted), "{error}");
    }
}

#[test]
fn unrelated_patches_of_one_key_have_one_winner_and_a_warning() {
    let patcher = |id, seconds| script(id, &format!("patch.effect('base:boost', {{ duration = {seconds} }})"));
    for mods in [[patcher("a", 1), patcher("b", 2)], [patcher("b", 2), patcher("a", 1)]] {
        let scripts = Scripts::load(&set(mods));
        assert_eq!(scripts.catalog().unwrap().effects.get("base:boost").unwrap().duration, Some(120));
        let [Notice::Warning(warning)] = &scripts.notices()[..] else { panic!("expected one warning") };
        says(warning, "`a` and `b` both patch `duration`");
    }
}

#[test]
fn mods_share_no_globals_and_no_state() {
    let writer = script("a", "SHARED = 1 on.join(function(bike) state.x, bike.state.x = 1, 1 end)");
    let reader = script("b", "on.round_start(function() print(SHARED, state.x, world.bikes[1].state.x) end)");
    assert_eq!(printed(&start([writer, reader])), ["nil\tnil\tnil"]);
}

fn zipped(entries: &[(&str, &[u8])]) -> Result<Mod, Box<Report>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("My Mod.zip");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
    Mod::open(&path)
}

#[test]
fn a_zip_as_windows_and_macos_make_it_loads_as_the_folder() {
    let utf16: Vec<u8> = "\u{feff}print(require('lib.util'))\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let source = zipped(&[
        ("__MACOSX/wrap/._mod.json", b"junk"),
        ("wrap\\mod.json", b"\xef\xbb\xbf{\"id\": \"z\", // mine\r\n}"),
        ("wrap\\init.lua", &utf16),
        ("wrap\\lib\\util.lua", b"return 'caf\xe9'"),
    ]);
    assert_eq!(printed(&start([source.unwrap()])), ["café"]);
}

#[test]
fn a_zip_that_escapes_its_folder_or_holds_a_huge_script_is_refused() {
    let manifest = ("mod.json", &b"{\"id\": \"z\"}"[..]);
    says(&zipped(&[manifest, ("../evil.lua", b"")]).unwrap_err(), "leaves the mod's folder");
    says(&zipped(&[manifest, ("init.lua", &vec![b' '; (1 << 20) + 1])]).unwrap_err(), "limit of 1 MiB");
}

#[test]
fn packing_keeps_a_zip_of_a_mod_that_it_did_not_make() {
    let folder = tempfile::tempdir().unwrap();
    let (path, packed) = (folder.path().join("backup.zip"), pitlane_script::pack(&root().join("mods/pods")).unwrap());
    let mut backup = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    backup.start_file("work/mod.json", zip::write::SimpleFileOptions::default()).unwrap();
    backup.finish().unwrap();
    let before = std::fs::read(&path).unwrap();
    let kept = pitlane_mods::PACKED_MOD.write(&path, packed).unwrap().unwrap();
    assert_eq!(std::fs::read(kept).unwrap(), before);
    let other = pitlane_script::pack(&root().join("mods/guns")).unwrap();
    assert_eq!(pitlane_mods::PACKED_MOD.write(&path, other).unwrap(), None);
}

#[test]
fn a_listener_that_waits_for_what_does_not_exist_is_refused() {
    for (condition, said) in [
        ("mode = 'base:rase'", "did you mean `base:race`"),
        ("effect = 'base:bost'", "did you mean `base:boost`"),
        ("body = 'base:mien'", "did you mean `base:mine`"),
        ("action = 'm:zap'", "unknown action"),
        ("phase = 'frezee'", "did you mean `freeze`"),
        ("state = 'bomb.fuse'", "give one key of `state`"),
        ("stat = 'x'", "did you mean `state`"),
    ] {
        let init = format!("\non.tick(function() end, {{ {condition} }})");
        let error = only(Scripts::load(&set([script("m", &init)])).errors());
        says(&error, said);
        assert_eq!(error.line, Some(2));
    }
}

#[test]
fn a_global_that_one_file_replaces_is_replaced_for_those_that_have_been_run() {
    let files = [
        ("init.lua", "local early = require('early') require('late') print(early())"),
        ("early.lua", "return function() return vec(1, 2, 3) .. ' ' .. math.pi end"),
        ("late.lua", "function vec() return 'mine' end math = { pi = 3 }"),
    ];
    assert_eq!(printed(&start([mod_with("m", r#""api": 1"#, &files)])), ["mine 3"]);
}
