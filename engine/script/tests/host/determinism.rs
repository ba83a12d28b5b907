//! The same seed and inputs give the same state, through snapshots, reloads and drawing.

use pitlane_script::{Bundled, Patience};
use pitlane_sim::{Axis, BikeId, Control, Input};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Keeps every kind of state, picks targets with `pairs`, and has a hook that gets switched off.
const BUSY: &str = "
local nudge = define.timer('nudge', { on_fire = function(data) data.bike:hit({ damage = data.damage }) end })
on.start(function() state.grudges = {} end)
on.hit(function(bike, hit) if hit.by then state.grudges[hit.by] = (state.grudges[hit.by] or 0) + hit.damage end end)
on.tick(function()
  if world.tick % 45 ~= 0 then return end
  for bike, grudge in pairs(state.grudges) do
    world.after(0.7, nudge, { bike = bike, damage = math.random() * grudge ^ 0.3 })
    break
  end
  local bike = world.bikes[math.random(5)]
  bike.state.gifts = (bike.state.gifts or 0) + 1
  bike:give(world.roll('base:box', bike))
end)
on.tick(function() if world.tick >= 200 then state.runaway = world.tick while true do end end end)
on.draw(function(bike) hud.text({ text = tostring(bike.state.gifts) }) end)";

/// Every bundled mod, and the busy one.
pub(crate) fn everything() -> ModSet {
    let bundled = Bundled::Checkout(root()).read().into_iter().map(Result::unwrap);
    ModSet::new(bundled.chain([script("busy", BUSY)]).collect())
}

fn drive(game: &mut Game, moves: &[(i8, bool)], ticks: u32) {
    for _ in 0..ticks {
        let (steer, fire) = moves[game.world().tick as usize / 20 % moves.len()];
        let input =
            Input { throttle: Axis::new(1.0), steer: Axis::new(f64::from(steer) / 400.0), fire, ..Input::default() };
        game.tick(&[Control::Manual(input)]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_snapshot_in_fresh_vms_runs_on_to_the_same_hash(seed: u64, at in 0..1200u32, moves in prop::collection::vec(any::<(i8, bool)>(), 1..20)) {
        let mods = everything();
        let mut game = start_seeded(&mods, seed);
        drive(&mut game, &moves, at);
        let mut restored = Game::restore(Scripts::load(&mods), &game.snapshot()).unwrap();
        prop_assert_eq!(restored.hash(), game.hash());
        drive(&mut game, &moves, 600);
        drive(&mut restored, &moves, 600);
        prop_assert_eq!(restored.hash(), game.hash());
        prop_assert_eq!(game.all_errors().len(), 1);
    }
}

#[test]
fn the_hash_follows_the_seed_and_the_scripts_state() {
    let hash = |source: &str, seed| start_seeded(&set([script("m", source)]), seed).hash();
    assert_eq!(hash("", 1), hash("", 1));
    assert_ne!(hash("", 1), hash("", 2));
    assert_ne!(hash("", 1), hash("on.start(function() state.x = 1 end)", 1));
}

#[test]
fn drawing_hashing_and_reloading_the_same_code_change_nothing() {
    let mods = ModSet::new(Bundled::Checkout(root()).read().into_iter().map(Result::unwrap).collect());
    let (mut quiet, mut watched) = (start_seeded(&mods, 7), start_seeded(&mods, 7));
    for round in 0..300 {
        run(&mut quiet, 5);
        run(&mut watched, 5);
        watched.draw(BikeId(1));
        watched.hash();
        if round % 30 == 0 {
            watched.reload(&mods, Patience::Cautious);
        }
    }
    assert_eq!(watched.hash(), quiet.hash());
}
