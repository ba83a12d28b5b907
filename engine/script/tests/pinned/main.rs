//! Races whose hashes must be the same on every system and CPU. They use only the files beside this one, so tuning the bundled
//! mods does not move them. A change to the simulation does: then put in the new hashes, from any one machine.

use std::sync::Arc;

use pitlane_script::{Game, Mod, ModSet, Options, Scripts};
use pitlane_sim::Terrain;
use pitlane_track::{Course, ImportOptions, TrackFile};

fn race(track: TrackFile, script: &str, ticks: u32) -> String {
    race_of(8, track, script, ticks)
}

fn race_of(bikes: usize, track: TrackFile, script: &str, ticks: u32) -> String {
    let files =
        [("mod.json", r#"{"id": "base"}"#.to_owned()), ("init.lua", [include_str!("rules.lua"), script].concat())];
    let mods = ModSet::new(vec![
        Mod::from_files("base".as_ref(), files.map(|(name, text)| (name.into(), text.into())).into()).unwrap(),
    ]);
    let terrain = Arc::new(Terrain::new(Course::new("pinned", track).unwrap()));
    let mut game =
        Game::start(Scripts::load(&mods), terrain, &Options { seed: 7, bikes: Some(bikes), ..Options::default() })
            .unwrap();
    (0..ticks).for_each(|_| _ = game.tick(&[]));
    assert!(game.all_errors().is_empty(), "{:#?}", game.all_errors());
    format!("{:016x}", game.hash())
}

#[test]
fn every_maths_function_and_operator() {
    assert_eq!(race(TrackFile::arena(200.0), include_str!("maths.lua"), 600), "658327d10505e149");
}

#[test]
fn a_fight_over_hills_banks_props_and_a_gap() {
    let track = TrackFile::parse("hills.json", include_bytes!("hills.json")).unwrap();
    assert_eq!(race(track, include_str!("fight.lua"), 3600), "de18f10c46d17466");
}

#[test]
fn a_fight_in_a_crowd() {
    assert_eq!(race_of(40, TrackFile::starter(), include_str!("fight.lua"), 1800), "f21f4511e7d44562");
}

#[test]
fn a_fight_in_an_arena() {
    assert_eq!(race(TrackFile::arena(80.0), include_str!("fight.lua"), 1800), "6d00f0795bcb0251");
}

#[test]
fn a_track_imported_from_latitudes_and_longitudes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let point = |step: u8| {
        let (y, x) = libm::sincos(f64::from(step) / 30.0 * std::f64::consts::TAU);
        [11.3 + x * 0.003 + y * y * 0.001, 47.2 + y * 0.001, 600.0 + x * y * 12.0]
    };
    let line = serde_json::json!({ "type": "LineString", "coordinates": (0..30).map(point).collect::<Vec<_>>() });
    std::fs::write(&file, line.to_string()).unwrap();
    let imported = pitlane_track::import(file.path(), ImportOptions { scale: 1.0, width: None }).unwrap();
    assert_eq!(race(imported.file, include_str!("fight.lua"), 1800), "06e832498597616d");
}
