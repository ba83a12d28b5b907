//! Generated mods that misbehave in several ways at once.

use pitlane_script::Patience;
use pitlane_sim::BikeId;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::neighbours::{assert_unharmed, neighbourhood};
use super::*;

const PREAMBLE: &str = "
local body, drop = define.body('b', { gravity = 0 }), define.pickup('p', { pool = 'base:box' })
local timer, combat, data, scratch = define.timer('t', {}), require('@base/combat'), table.create(3000, 1), { n = 0 }
on.start(function() state.n, state.list, state.cfg = 0, {}, table.freeze({ inner = { n = 0 } }) end)
on.tick(function() state.n += scratch.n + #state.list end)
";

/// Where a deed is done. `DEED` has a `bike`.
const HOOKS: [&str; 8] = [
    "on.tick(function() local bike = world.bikes[1] DEED end)",
    "on.tick(function() local bike = world.bikes[3] if world.tick % 7 == 0 then DEED end end)",
    "on.hit(function(bike) DEED end)",
    "on.wreck(function(bike) DEED end) on.start(function() world.bikes[4]:hit({ damage = 1000 }) end)",
    "on.pickup(function() local bike = world.bikes[1] DEED end)",
    "on.draw(function(bike) scratch.n += 1 DEED end)",
    "local e = define.effect('eINDEX', { on_hit = function(bike) DEED end }) on.join(function(bike) bike:apply(e) end)",
    "local b = define.body('bINDEX', { on_tick = function() local bike = world.bikes[1] DEED end })
     on.start(function() for _ = 1, 20 do world.spawn(b, { position = vec(0, 0, 900) }) end end)",
];

const DEEDS: [&str; 20] = [
    "for i = 1, COUNT do world.spawn(body, { position = vec(i, 0, 900) }) end",
    "for i = 1, COUNT do world.drop(drop, { position = bike.position, delay = i % 3 / 60 }) end",
    "for _ = 1, COUNT do world.after(99, timer, data) end",
    "for i = 1, COUNT do world.spawn('base:mine', { position = vec(i, 0, 900) }) end",
    "for _ = 1, COUNT do bike:hit({}) end",
    "for _ = 1, COUNT do bike:revive() bike:hit({ damage = 1000 }) end",
    "for _ = 1, COUNT do combat.strike(bike, {}) end",
    "combat.strike(nil, 5)",
    "for _ = 1, COUNT do world.roll('base:box', bike) end",
    "for _ = 1, COUNT do hud.text({ text = 'x' }) end",
    "for i = 1, COUNT do bike:report('c' .. i, i) end",
    "for _ = 1, COUNT * 20 do end",
    "while true do state.n += 1 end",
    "local function f() return 1 + f() end f()",
    "local s = ('x'):rep(COUNT * 1e5)",
    "state.cfg.inner.n += 1 error({})",
    "state.key = `{ {} } {print}` .. select(2, pcall(pairs, { [{}] = 1, [print] = 1 }))",
    "for i = 1, 9 do state.list[world.tick * i % 23 + 1] = i % 2 == 0 or nil end",
    "state.twin = state.twin or state.list table.insert(state.twin, 1) table.remove(state.list, 1)",
    "for i = 1, COUNT do state[world.tick * 1e4 + i] = { 1, 2, 3, 4 } end",
];

fn misbehaving_mod() -> impl Strategy<Value = String> {
    let part = (select(&HOOKS[..]), select(&DEEDS[..]), select(&["3", "90", "2000"][..]));
    prop::collection::vec(part, 1..4).prop_map(|parts| {
        let write = |(index, (hook, deed, count)): (usize, (&str, &str, &str))| {
            hook.replace("DEED", deed).replace("COUNT", count).replace("INDEX", &index.to_string()) + "\n"
        };
        PREAMBLE.to_owned() + &parts.into_iter().enumerate().map(write).collect::<String>()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 8, ..Default::default()
    })]

    #[test]
    fn others_are_unharmed_and_drawing_restoring_and_reloading_change_nothing(bad in misbehaving_mod(), at in 1..14u32) {
        const TICKS: u32 = 16;
        let mods = set(neighbourhood(&bad));
        let (mut plain, mut disturbed) = (start_seeded(&mods, 1), start_seeded(&mods, 1));
        prop_assert_eq!(plain.scripts().mods().count(), 4);
        run(&mut plain, TICKS);
        for tick in 0..TICKS {
            disturbed.draw(BikeId(1));
            if tick == at {
                disturbed = Game::restore(Scripts::load(&mods), &disturbed.snapshot()).unwrap();
            } else if tick == (at + 5) % TICKS {
                disturbed.reload(&mods, Patience::Settled);
            }
            disturbed.tick(&[]);
        }
        prop_assert_eq!(disturbed.hash(), plain.hash());
        assert_unharmed(&mut plain);
        assert_unharmed(&mut disturbed);
    }
}
