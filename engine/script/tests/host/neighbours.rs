//! Whatever one mod uses up or sets off, the others lose nothing, and it is the one that is named.

use pitlane_sim::{BikeId, MAX_HELD, MAX_HELD_IN_ALL};

use super::*;

/// Uses one of everything that mods share, in every tick, and counts what it hears.
const GOOD: &str = "
local body, drop = define.body('b', { lifetime = 0.1 }), define.pickup('p', { lifetime = 0.1 })
local timer = define.timer('t', { on_fire = function() state.fired += 1 end })
local guard = define.effect('guard', { on_hit = function() state.guarded += 1 end })
define.action('a', {})
on.start(function() state.ticks, state.fired, state.hits, state.guarded = 0, 0, 0, 0 end)
on.hit(function() for _ = 1, 300 do end state.hits += 1 end)
on.wreck(function(bike) world.drop(drop, { position = bike.position + vec(0, 0, 50) }) end)
on.pickup(function() for _ = 1, 100 do end end)
on.tick(function()
  local bike = world.bikes[2]
  world.spawn(body, { position = vec(0, 0, 500) })
  world.drop(drop, { position = vec(0, 0, 500) })
  world.after(0, timer, { world.tick })
  for _, near in ipairs(world.bodies_near(vec(0, 0, 900), 999)) do local _ = near.position, near.age end
  for _, near in ipairs(world.pickups_near(vec(0, 0, 900), 999)) do local _ = near.position, near.count end
  bike:apply(guard)
  bike:hit({})
  bike:report('good', world.tick)
  state.ticks += 1
end)
on.draw(function() hud.text({ text = 'good' }) end)";

/// Races `bad` beside the good mod and loot, and checks that those lost nothing. Returns the game.
#[track_caller]
pub(crate) fn beside(bad: &str, ticks: u32) -> Game {
    let mut game = start(neighbourhood(bad));
    run(&mut game, ticks);
    assert_unharmed(&mut game);
    game
}

pub(crate) fn neighbourhood(bad: &str) -> [Mod; 3] {
    [script("bad", bad), script("good", GOOD), bundled("loot")]
}

#[track_caller]
pub(crate) fn assert_unharmed(game: &mut Game) {
    let drawn = game.draw(BikeId(1));
    assert!(drawn.iter().any(|widget| matches!(widget, pitlane_script::Widget::Text { text, .. } if text == "good")));
    let errors = game.all_errors();
    assert!(errors.iter().all(|report| report.mod_id == "bad"), "{errors:#?}");
    for other in game.profile().iter().filter(|profile| profile.id != "bad") {
        assert!(!other.off && other.hooks.iter().all(|hook| !hook.off), "{other:#?}");
    }
    let ticks = game.world().tick;
    assert_eq!(game.console("good", "state.ticks, state.fired").unwrap(), format!("{ticks}, {}", ticks - 1));
}

#[track_caller]
fn is_refused(bad: &str, ticks: u32, with: &str) -> Game {
    let game = beside(bad, ticks);
    let errors = game.all_errors();
    assert!(errors.iter().any(|report| report.message.contains(with)), "expected {with:?} in {errors:#?}");
    game
}

#[test]
fn a_flood_of_bodies_drops_or_timers_stops_at_the_flooders_own_limit() {
    let kinds = "local b, p, t = define.body('b', { gravity = 0 }), define.pickup('p', {}), define.timer('t', {})";
    for (make, things) in [
        ("world.spawn(b, { position = vec(i, 0, 900) })", "live bodies"),
        ("world.drop(p, { position = vec(i, 0, 900) })", "pickups"),
        ("world.after(99, t)", "running timers"),
    ] {
        let bad = format!("{kinds} on.tick(function() for i = 1, 2000 do {make} end end)");
        is_refused(&bad, 20, &format!("the mod is at its limit of 10000 {things}"));
    }
}

#[test]
fn what_is_removed_makes_room_at_once() {
    let churn = "local b = define.body('b', { gravity = 0 })
        on.tick(function() for _ = 1, 2500 do
          if world.tick > 4 then state.last:remove() end
          state.last = world.spawn(b, { position = vec(0, 0, 900) })
        end end)";
    let mut game = start([script("m", churn)]);
    run(&mut game, 8);
    assert!(game.all_errors().is_empty());
    assert_eq!(game.world().bodies().count(), MAX_HELD);
}

#[test]
fn many_flooders_together_leave_room_for_a_modest_mod() {
    let flood = "local b = define.body('b', { gravity = 0 })
        on.tick(function() for i = 1, 2500 do world.spawn(b, { position = vec(i, 0, 900) }) end end)";
    let modest = "on.tick(function() world.spawn('base:mine', { position = vec(0, 0, 900) }) end)";
    let mut game = start((0..11).map(|n| script(&format!("flood{n}"), flood)).chain([script("modest", modest)]));
    run(&mut game, 8);
    let errors = game.all_errors();
    assert!(errors.iter().all(|report| report.mod_id.starts_with("flood")), "{errors:#?}");
    says(&errors[0], "the mods together are at their limit of 100000 live bodies");
    assert!((90_000..=MAX_HELD_IN_ALL).contains(&game.world().bodies().count()));
}

#[test]
fn a_swarm_of_another_mods_bodies_is_the_spawners() {
    let bad = "on.tick(function() for i = 1, 2500 do
        world.spawn('base:missile', { position = vec(i, 0, 900), velocity = vec(0, 38, 0), owner = world.bikes[1] }) end end)";
    beside(bad, 12);
}

#[test]
fn only_the_mod_that_feeds_a_storm_of_events_is_stopped() {
    let wreck = "bike:revive() bike:hit({ damage = 1000 })";
    let chain = format!(
        "on.wreck(function(bike) {wreck} end) on.start(function() world.bikes[1]:hit({{ damage = 1000 }}) end)"
    );
    is_refused(&chain, 5, "off until the next reload");
    let wide = format!("on.tick(function() local bike = world.bikes[1] for _ = 1, 4000 do {wreck} end end)");
    is_refused(&wide, 5, "run over and over");
}

#[test]
fn a_steady_stream_of_wrecks_does_not_use_up_the_drops_of_the_mod_that_answers_them() {
    let spill = "local p = define.pickup('p', {}) on.wreck(function() for i = 1, 50 do world.drop(p, { position = vec(i, 0, 900) }) end end)";
    let stream = "on.tick(function() world.bikes[1]:revive() world.bikes[1]:hit({ damage = 1000 }) end)";
    let mut game = start([script("spill", spill), script("stream", stream)]);
    run(&mut game, 400);
    assert!(game.all_errors().is_empty(), "{:#?}", game.all_errors());
    let warnings =
        game.scripts().notices().into_iter().filter_map(|n| if let Notice::Warning(it) = n { Some(it) } else { None });
    let warning = only(warnings.collect());
    assert_eq!(warning.mod_id, "stream");
    says(&warning, "makes the hook on.wreck of `spill` run over and over");
    assert!(game.console("spill", "world.drop('spill:p', { position = vec(0, 0, 9) })").is_ok());
}

#[test]
fn a_slow_hook_inside_another_mods_call_costs_that_mod_nothing() {
    let bad = "local tar = define.effect('tar', { on_hit = function() for _ = 1, 45000 do end end })
        on.join(function(bike) bike:apply(tar) end)";
    let caller = "on.tick(function() for _ = 1, 5 do world.bikes[1]:hit({}) end state.done = world.tick end)";
    let mut game = start([script("bad", bad), script("caller", caller)]);
    run(&mut game, 3);
    assert_eq!((game.all_errors().len(), &*game.console("caller", "state.done").unwrap()), (0, "3"));
}

#[test]
fn endless_nesting_and_an_endless_loop_round_a_library_are_the_callers() {
    let echo = "local e = define.effect('e', { priority = -1, on_hit = function(bike) bike:hit({}) end })
        on.join(function(bike) bike:apply(e) end)";
    is_refused(echo, 3, "nested over the limit of 8");
    let aim = "local combat = require('@base/combat') on.tick(function() while true do combat.explosion(vec(0, 0, 0), 1) end end)";
    is_refused(aim, 3, "an endless loop?");
    let huge = "local combat = require('@base/combat')
        on.tick(function() local s = ('x'):rep(2e7) combat.explosion(s, s, s, s, s) end)";
    is_refused(huge, 3, "off until the next reload");
}

#[test]
fn a_library_that_is_given_nonsense_is_not_blamed_but_its_line_is_shown() {
    let game = is_refused(
        "local combat = require('@base/combat')\non.tick(function()\ncombat.strike(nil, {}) end)",
        2,
        "base/combat.lua:",
    );
    assert_eq!(only(game.all_errors()).line, Some(3));
}

#[test]
fn every_copy_that_is_held_for_a_mod_counts_as_its_memory() {
    let text = "local s = ('x'):rep(4000)";
    for bad in [
        "local t, data = define.timer('t', {}), table.create(5000, 1) on.tick(function() for _ = 1, 15 do world.after(1000, t, data) end end)".into(),
        format!("{text} for _ = 1, 20 do on.tick(function() for _ = 1, 2000 do hud.feed(s) end end) end"),
        format!("{text} for i = 1, 1000 do define.item('i' .. i, {{ params = {{ list = table.create(1000, s) }} }}) end"),
        format!("{text} define.setting('s', {{ default = s, choices = table.create(500000, s) }})"),
    ] {
        is_refused(&bad, 20, "memory is over the limit of 64 MiB");
    }
    is_refused(
        "local k = ('k'):rep(1e6) on.start(function() for i = 1, 9000 do state[i] = { [k] = 1 } end end)",
        61,
        "100000 values",
    );
}

#[test]
fn widgets_columns_and_actions_are_counted_for_each_mod() {
    is_refused("on.draw(function() for _ = 1, 1001 do hud.text({ text = 'x' }) end end)", 2, "limit of 1000 widgets");
    is_refused(
        "on.start(function() for i = 1, 17 do world.bikes[2]:report('c' .. i, i) end end)",
        2,
        "limit of 16 columns",
    );
    let game = is_refused("for i = 1, 64 do define.action('a' .. i, {}) end", 2, "limit of 64 actions");
    assert!(game.scripts().mods().all(|source| source.id() != "bad"));
}

#[test]
fn a_heap_of_one_mods_drops_does_not_hide_a_box() {
    let heap = "local junk = define.pickup('junk', { mode = 'magnet', radius = 50, max_radius = 50, priority = 9, hover = 5 })
        on.start(function() for _ = 1, 3000 do world.drop(junk, { position = world.bikes[1].position - vec(20, 20, 0) }) end end)";
    let gift = "on.tick(function() if world.tick == 20 then world.drop('base:box', { position = world.bikes[1].position }) end end)";
    let mut game = start([script("heap", heap), script("gift", gift)]);
    run(&mut game, 22);
    assert!(game.world().bike(BikeId(1)).slots[0].is_some());
}

#[test]
fn endless_different_errors_and_missing_files_are_listed_only_up_to_a_limit() {
    let bad = "on.tick(function() for i = 1, 500 do fx.sound(world.tick .. '-' .. i .. '.wav') end state[world.tick] = print state[world.tick - 1] = nil end)";
    let mut game = start([script("bad", bad)]);
    (0..300).for_each(|_| _ = (game.tick(&[]), game.hash()));
    assert_eq!(game.all_errors().len(), 200);
}

#[test]
fn a_figure_is_a_finite_number_or_a_short_text() {
    for (value, why) in [
        ("0/0", "finite number"),
        ("math.huge", "finite number"),
        ("{}", "a string"),
        ("('x'):rep(5000)", "4096 bytes"),
    ] {
        let mut game = start([]);
        assert!(game.console("base", &format!("me:report('c', {value})")).unwrap_err().contains(why), "{value}");
    }
}

#[test]
fn a_missile_that_another_mod_spawns_at_rest_flies() {
    let init =
        "on.start(function() world.spawn('base:missile', { position = world.bikes[1].eye + vec(0, 0, 20) }) end)";
    let mut game = start([script("m", init)]);
    run(&mut game, 3);
    assert!(game.all_errors().is_empty(), "{:#?}", game.all_errors());
    assert!(game.world().bodies().next().unwrap().velocity.length() > 30.0);
}
