//! Just over each limit comes a refusal that names it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn manifest(text: &str) -> Result<Mod, Box<Report>> {
    Mod::from_files(Path::new("m"), [("mod.json".to_owned(), text.into())].into_iter().collect())
}

#[test]
fn a_manifest_may_be_64_kib_and_no_more() {
    let padded =
        |size| format!(r#"{{"id": "m", "version": "1.0.0", "api": 1}}{}"#, " ".repeat(size))[..size].to_owned();
    let folder = tempfile::tempdir().unwrap();
    let open = |size| {
        std::fs::write(folder.path().join("mod.json"), padded(size)).unwrap();
        Mod::open(folder.path())
    };
    open(64 << 10).unwrap();
    says(&open((64 << 10) + 1).unwrap_err(), "limit of 64 KiB");
}

#[test]
fn things_made_for_ever_stop_at_their_limit() {
    for make in ["world.spawn(body, { position = at })", "world.drop(pickup, { position = at })"] {
        let mut game = start([script(
            "m",
            &format!(
                "local body, pickup = define.body('b', {{ gravity = 0, lifetime = 99 }}), define.pickup('p', {{}})
             on.tick(function() for i = 1, 500 do local at = vec(i, world.tick * 5, 200) {make} end end)"
            ),
        )]);
        run(&mut game, 22);
        says(&only(game.all_errors()), "limit of 10000");
    }
}

#[test]
fn timers_stop_at_their_limit() {
    let mut game = start([script(
        "m",
        "local t = define.timer('t', {}) on.tick(function() for _ = 1, 999 do world.after(99, t) end end)",
    )]);
    run(&mut game, 11);
    says(&only(game.all_errors()), "limit of 10000 running timers");
}

#[test]
fn a_zip_is_refused_for_its_entries_its_size_or_one_large_file() {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.zip");
    let refusal = |files: Vec<(String, usize)>| {
        let mut zip = zip::ZipWriter::new(std::io::BufWriter::new(std::fs::File::create(&path).unwrap()));
        for (name, size) in files.into_iter().chain([("mod.json".to_owned(), 0)]) {
            let options = zip::write::SimpleFileOptions::default();
            let method = if size == 0 { zip::CompressionMethod::Stored } else { zip::CompressionMethod::Deflated };
            zip.start_file(name, options.compression_method(method).compression_level((size > 0).then_some(1)))
                .unwrap();
            zip.write_all(&vec![b' '; size]).unwrap();
        }
        zip.finish().unwrap().flush().unwrap();
        *Mod::open(&path).unwrap_err()
    };
    says(&refusal((0..10_000).map(|n| (format!("{n}.txt"), 0)).collect()), "limit of 10000 files");
    says(&refusal(vec![("init.lua".into(), (1 << 20) + 1)]), "limit of 1 MiB");
    says(&refusal(vec![("a.png".into(), (32 << 20) + 1)]), "limit of 32 MiB");
    says(&refusal((0..17).map(|n| (format!("{n}.txt"), 31 << 20)).collect()), "limit of 512 MiB");
    std::fs::File::create(&path).unwrap().set_len((128 << 20) + 1).unwrap();
    says(&Mod::open(&path).unwrap_err(), "limit of 128 MiB");
}

#[test]
fn a_budget_trips_on_the_same_tick_in_every_run() {
    let last_tick = || {
        let mut game =
            start([script("m", "on.tick(function() for _ = 1, world.tick * 9000 do end print(world.tick) end)")]);
        run(&mut game, 20);
        printed(&game).pop().unwrap()
    };
    assert_eq!([last_tick(), last_tick()], ["11", "11"]);
}

#[test]
fn a_mod_has_no_files_or_clock() {
    let game = start([script(
        "m",
        "for _, get in ipairs({ function() return io.open end, function() return os.time end,
        function() return dofile.x end, function() return require('../base/init') end }) do print((pcall(get))) end",
    )]);
    assert_eq!(printed(&game), ["false"; 4]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_manifest_is_refused_by_name_or_leaves_the_stock_game_loaded(
        key in "id|name|version|api|depends|optional|conflicts|[a-z]{1,4}",
        value in r#"null|-?[0-9]{1,22}|"[ -~é]{0,8}"|\["[a-z ]{0,4}"\]|\{"(base|m|x)": ?"[\^~<>=*0-9., ]{0,6}"\}|[ -~]{0,8}"#,
    ) {
        let good = [("id", "\"m\""), ("version", "\"1.0.0\""), ("api", "1")].into_iter().filter(|(name, _)| *name != key);
        let fields: Vec<String> = good.chain([(&*key, &*value)]).map(|(name, value)| format!("\"{name}\": {value}")).collect();
        match manifest(&format!("{{{}}}", fields.join(", "))) {
            Err(report) => prop_assert!(report.to_string().contains("mod.json")),
            Ok(source) => prop_assert!(Scripts::load(&set([source])).catalog().unwrap().pickups.iter().any(|kind| kind.id() == "base:box")),
        }
    }
}

#[test]
fn a_heap_of_solids_is_kept_small_with_an_error_and_a_yard_full_of_them_is_let_be() {
    let yard = || {
        script(
            "yard",
            "local crate = define.body('crate', { solid = true, mass = 20, extent = vec(1, 1, 1), gravity = 0 })
         on.start(function() for i = 0, 599 do
           world.spawn(crate, { position = vec(i % 25, math.floor(i / 25), 50) * 1.1, velocity = vec(1, 0, 0) })
         end end)",
        )
    };
    for (keys, then) in [("mass = 20", ""), ("", ":attach(world.bikes[1], vec(-3, 0, 0))")] {
        let heap = format!(
            "local box = define.body('box', {{ solid = true, extent = vec(1, 1, 1), gravity = 0, {keys} }})
             on.tick(function() for _ = 1, race.phase == 'freeze' and 0 or 10 do
               world.spawn(box, {{ position = vec(0, 0, 30), velocity = vec(0.1, 0, 0) }}){then}
             end world.bikes[1]:set_velocity(vec(1, 0, 0)) end)"
        );
        let mut game = start([script("heap", &heap), yard()]);
        run(&mut game, 220);
        says(&only(game.all_errors()), "too many solid bodies are moving in a heap");
        let count = |id: &str| game.world().bodies().filter(|body| body.kind.id() == id).count();
        assert!((100..250).contains(&count("heap:box")) && count("yard:crate") == 600, "{}", count("heap:box"));
    }
}
