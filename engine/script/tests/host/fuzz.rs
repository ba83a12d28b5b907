//! Every function of the API, called with arbitrary values, never panics and never puts a NaN in the world.

use std::collections::BTreeSet;

use pitlane_sim::BikeId;

use super::*;

/// Little happens after these.
const ENDINGS: &str = "finish = true, retire = true, end_round = true";

fn caller(seed: u64, except: &str, prints: bool) -> Mod {
    let (definitions, seed) = (pitlane_script::definitions(), seed % 1_000_000);
    let given = format!(
        "return {{ definitions = [==[{definitions}]==], seed = {seed}, except = {{ {except} }}, prints = {prints} }}"
    );
    mod_with("fuzz", r#""api": 1"#, &[("init.lua", include_str!("fuzz.lua")), ("given.lua", &given)])
}

/// A mod that does all that the API allows, but for ending the race.
pub(crate) fn meddler(seed: u64) -> Mod {
    caller(seed, ENDINGS, false)
}

#[test]
fn arbitrary_calls_from_every_hook_leave_the_world_finite() {
    let mut lines = BTreeSet::new();
    for seed in 1..=std::env::var("PROPTEST_CASES").map_or(8, |cases| cases.parse().unwrap()) {
        let mut game = start_seeded(&set([caller(seed, if seed % 4 == 0 { "" } else { ENDINGS }, true)]), seed);
        assert_eq!(game.scripts().mods().count(), 2, "{:#?}", game.all_errors());
        for _ in 0..600 {
            game.tick(&[]);
            game.draw(BikeId(1));
            let world = game.world();
            for bike in &world.bikes {
                let vectors = [bike.position, bike.velocity, bike.up, bike.forward()];
                assert!(
                    vectors.iter().all(|v| v.is_finite()) && (bike.hull + bike.distance).is_finite(),
                    "seed {seed}: {bike:?}"
                );
            }
            assert!(world.bodies().all(|body| body.position.is_finite() && body.velocity.is_finite()), "seed {seed}");
        }
        assert!(game.all_errors().iter().all(|it| !it.message.contains("no way to")), "{:#?}", game.all_errors());
        lines.extend(printed(&game));
    }
    let wanted: Vec<&str> = lines.iter().filter_map(|line| line.strip_prefix("? ")).collect();
    let missed: Vec<_> = wanted.iter().filter(|name| !lines.contains(**name)).collect();
    assert!(wanted.len() > 70 && missed.is_empty(), "no call got through to {missed:?}");
}
