//! A short race that is built in. Two programs whose hashes of it differ would not stay in step, and so never start.

use std::sync::{Arc, OnceLock};

use pitlane_script::{Mod, ModSet, Options};
use pitlane_sim::Terrain;
use pitlane_track::{Course, TrackFile};

use super::deed::begin;

const TICKS: u32 = 240;

pub(crate) fn proof() -> u64 {
    static PROOF: OnceLock<u64> = OnceLock::new();
    *PROOF.get_or_init(|| {
        let files = [("mod.json", r#"{"id": "base"}"#), ("init.lua", include_str!("proof.lua"))];
        let base = Mod::from_files("base".as_ref(), files.map(|(name, text)| (name.into(), text.into())).into());
        let terrain =
            Arc::new(Terrain::new(Course::new("proof", TrackFile::starter()).expect("the starter track is valid")));
        let mods = ModSet::new(vec![base.expect("the manifest is valid")]);
        let mut game = begin(&mods, &terrain, &Options::default(), &[], &Default::default()).expect("the race starts");
        (0..TICKS).for_each(|_| _ = game.tick(&[]));
        debug_assert!(game.all_errors().is_empty(), "{:?}", game.all_errors());
        game.hash()
    })
}
