//! The pickup pipeline's books, and drops in flight through snapshots and reloads.

use pitlane_script::Patience;
use pitlane_sim::{Amount, PickupPhase};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Does at random everything that can happen to a pickup, also from inside the pipeline's own hooks.
const CHAOS: &str = "
  local kinds = {}
  local function any(list) return list[math.random(math.max(#list, 1))] end
  local function meddle(bike, pickup)
    local dice = math.random(40)
    if dice == 1 then pickup:remove() elseif dice == 2 then bike:hit({ damage = 1000 }) elseif dice == 3 then bike:vacuum(30) end
  end
  for _, mode in ipairs(MODES) do
    table.insert(kinds, define.pickup(mode, {
      mode = mode, radius = 4, lifetime = 4, respawn = 0.5, hover = mode == 'deferred' and 0.4 or 0,
      can_collect = function(bike, pickup) meddle(bike, pickup) return math.random() < 0.9 end,
      room = function(bike, pickup) if pickup.valid then meddle(bike, pickup) end return math.random(0, 4) end,
      on_collect = function(bike, pickup, count) state.received = state.received + count meddle(bike, pickup) end,
    }))
  end
  on.start(function() state.received = 0 end)
  on.tick(function()
    local bike = any(world.bikes)
    local near = any(world.pickups_near(bike.position, 40))
    world.drop(any(kinds), {
      position = bike.position + bike.forward * math.random(15), count = math.random(6), respawns = math.random() < 0.05,
      owner = math.random() < 0.2 and any(world.bikes) or nil, from = math.random() < 0.5 and bike.eye or nil,
      delay = math.random(0, 1) * 0.2,
    })
    if near then near:release(math.random() < 0.5 and bike or nil) end
    if near and math.random() < 0.3 then meddle(bike, near) end
    if math.random(500) == 1 then race.end_round() end
  end)";

fn chaos(modes: &str) -> ModSet {
    set([script("m", &CHAOS.replace("MODES", modes))])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_spawned_was_granted_or_lies_there_or_left_for_a_reason(seed: u64, reload_at in 200..700u32) {
        let mut game = start_seeded(&chaos("{ 'walk_over', 'interact', 'magnet', 'vacuum', 'deferred' }"), seed);
        for tick in 0..900 {
            game.tick(&[]);
            if tick == reload_at {
                game.reload(&chaos("{ 'walk_over', 'interact', 'vacuum', 'deferred' }"), Patience::Settled);
            }
            let world = game.world();
            for (id, flow) in &world.pickups.ledger.kinds {
                let mut sum: Amount = flow.granted;
                flow.despawned.values().for_each(|gone| sum.add(gone.pickups, gone.units));
                world.pickups.iter().filter(|pickup| pickup.is_active() && pickup.kind.id() == id).for_each(|pickup| sum.add(1, pickup.count));
                prop_assert_eq!(sum, flow.spawned, "{} at tick {}", id, tick);
            }
            for pickup in world.pickups.iter() {
                prop_assert!(pickup.collector.is_none_or(|bike| world.bike(bike).incoming().contains(&pickup.id)));
            }
        }
        let ours = |(id, flow): (&String, &pitlane_sim::Flow)| if id.starts_with("m:") { flow.granted.units } else { 0 };
        let granted: u64 = game.world().pickups.ledger.kinds.iter().map(ours).sum();
        prop_assert!(granted > 50);
        prop_assert_eq!(game.console("m", "state.received").unwrap(), granted.to_string());
        prop_assert!(game.all_errors().is_empty(), "{:?}", game.all_errors());
    }
}

#[test]
fn a_drop_in_flight_arrives_once_through_a_snapshot_and_a_reload() {
    let mods = |word: &str| {
        let code = format!(
            "local coin = define.pickup('coin', {{ mode = 'magnet', on_collect = function() print('{word}') end }})
             on.start(function() world.drop(coin, {{ position = world.bikes[1].position + world.bikes[1].forward * 2 }}) end)"
        );
        set([script("m", &code)])
    };
    let mut game = start_seeded(&mods("old"), 1);
    run(&mut game, 10);
    assert!(game.world().pickups.iter().any(|pickup| pickup.phase == PickupPhase::Collecting));
    let mut restored = Game::restore(Scripts::load(&mods("old")), &game.snapshot()).unwrap();
    game.reload(&mods("new"), Patience::Cautious);
    run(&mut game, 60);
    run(&mut restored, 60);
    assert_eq!([printed(&game), printed(&restored)], [["new"], ["old"]]);
    assert_eq!(game.hash(), restored.hash());
}
