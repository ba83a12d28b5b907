//! Reloads: all or nothing, with everything carried over.

use pitlane_script::{Patience, Reload};

use super::*;

/// A bomb is thrown, an item given and an effect started in the first tick. `{V}` marks the version of the code.
const SOURCE: &str = "
local bomb = define.body('bomb', { gravity = 0, lifetime = 1,
  on_expire = function(self) print('blast {V}', world.tick, self.state.owner == world.bikes[1]) end })
local glow = define.effect('glow', { duration = 1, on_expire = function() print('glow {V}') end })
local gem = define.item('gem', { slot = 2 })
on.start(function()
  state.ticks = 0
  local bike = world.bikes[1]
  state.bomb = world.spawn(bomb, { position = bike.eye })
  state.bomb.state.owner, bike.state.seen = bike, { [bike] = 'me' }
  bike:give(gem) bike:apply(glow)
end)
on.tick(function()
  state.ticks = state.ticks + 1
  local bike = world.bikes[1]
  if world.tick == 61 then print('{V}', state.ticks, bike:count(gem), bike.state.seen[bike], state.bomb.valid) end
end)";

fn version(name: &str) -> ModSet {
    set([script("m", &SOURCE.replace("{V}", name))])
}

fn half_way() -> Game {
    let mut game = start_seeded(&version("old"), 1);
    run(&mut game, 30);
    game
}

#[track_caller]
fn ends_as(mut game: Game, name: &str) {
    run(&mut game, 31);
    assert_eq!(
        printed(&game),
        [format!("blast {name}\t60\ttrue"), format!("glow {name}"), format!("{name}\t61\t1\tme\tfalse")]
    );
}

#[test]
fn state_items_effects_and_a_burning_fuse_carry_over_and_run_the_new_code() {
    let mut game = half_way();
    let outcome = game.reload(&version("new"), Patience::Cautious);
    assert_eq!(outcome, Reload::Done { changed: vec!["m/init.lua".into()], removed: vec![] });
    ends_as(game, "new");
}

#[test]
fn an_error_leaves_the_old_code_running_and_is_shown_until_it_is_mended() {
    for broken in ["\nlocal x = = 1", "\nerror('no')"] {
        let mut game = half_way();
        assert_eq!(game.reload(&set([script("m", broken)]), Patience::Cautious), Reload::Failed);
        assert_eq!(only(game.open_errors()).line, Some(2));
        let mut mended = half_way();
        mended.reload(&set([script("m", broken)]), Patience::Cautious);
        mended.reload(&version("new"), Patience::Cautious);
        assert!(mended.open_errors().is_empty() && mended.all_errors().len() == 1);
        ends_as(game, "old");
        ends_as(mended, "new");
    }
}

#[test]
fn one_broken_mod_holds_back_the_whole_reload() {
    let mut game = start([script("m", &SOURCE.replace("{V}", "old")), script("n", "")]);
    run(&mut game, 30);
    let both = set([script("m", &SOURCE.replace("{V}", "new")), script("n", "oops(")]);
    assert_eq!(game.reload(&both, Patience::Cautious), Reload::Failed);
    ends_as(game, "old");
}

#[test]
fn no_prefix_of_a_script_that_is_being_written_loses_anything() {
    let (mut game, source) = (half_way(), SOURCE.replace("{V}", "new"));
    for end in (0..source.len()).filter(|end| *end == 0 || end % 40 == 0 || source.as_bytes()[*end] == b'\n') {
        game.reload(&set([script("m", &source[..end])]), Patience::Cautious);
    }
    assert_eq!(game.reload(&set([script("m", "")]), Patience::Settled), Reload::Failed);
    game.reload(&version("new"), Patience::Cautious);
    ends_as(game, "new");
}

#[test]
fn things_whose_definitions_are_gone_are_removed_with_a_note_once_the_files_settle() {
    let (mut game, bare) = (half_way(), set([script("m", "-- nothing")]));
    assert_eq!(game.reload(&bare, Patience::Cautious), Reload::Postponed);
    let Reload::Done { removed, .. } = game.reload(&bare, Patience::Settled) else { panic!("it did not reload") };
    assert_eq!(removed, ["m:bomb", "m:gem", "m:glow"]);
    run(&mut game, 60);
    assert!(printed(&game).is_empty() && game.all_errors().is_empty() && game.world().bodies().count() == 0);
}

#[test]
fn five_saves_then_one_pod_is_one_heal_and_a_deleted_handler_is_silent() {
    let pod = "local pod = define.pickup('pod', { on_collect = function(bike) print(bike:heal(10)) end })
        on.go(function() world.bikes[1]:hit({ damage = 90 }) world.drop(pod, { position = world.bikes[1].position }) end)
        on.collect(function() print('collected') end)";
    let mut game = start([script("m", &format!("{pod} on.go(function() print('deleted') end)"))]);
    for _ in 0..5 {
        assert!(matches!(game.reload(&set([script("m", pod)]), Patience::Cautious), Reload::Done { .. }));
    }
    run(&mut game, 185);
    assert_eq!(printed(&game), ["10", "collected"]);
}

#[test]
fn a_new_mod_hears_the_start_and_scatters_its_pickups() {
    let old =
        || script("old", "on.start(function() print('old start') end) on.reload(function() print('old reload') end)");
    let mut game = start([old()]);
    let boxes = game.world().pickups.iter().count();
    let new = script("new", "define.pickup('pod', { scatter = 3 }) on.start(function() print('new start') end)");
    game.reload(&set([old(), new]), Patience::Cautious);
    assert_eq!(printed(&game), ["old start", "new start", "old reload"]);
    assert_eq!(game.world().pickups.iter().count(), boxes + 3);
}

#[test]
fn an_edit_to_a_required_helper_or_a_new_file_is_picked_up() {
    let init = ("init.lua", "local word = require('helper') on.tick(function() print(word) end)");
    let mut game = start([mod_with("m", r#""api": 1"#, &[init, ("helper.lua", "return 'old'")])]);
    let files = [init, ("helper.lua", "return require('fresh')"), ("fresh.lua", "return 'new'")];
    game.reload(&set([mod_with("m", r#""api": 1"#, &files)]), Patience::Cautious);
    run(&mut game, 1);
    assert_eq!(printed(&game), ["new"]);
}

#[test]
fn a_reload_switches_a_runaway_hook_on_again() {
    let source = |body: &str| set([script("m", &format!("on.tick(function() {body} end)"))]);
    let mut game = start_seeded(&source("while true do end"), 1);
    run(&mut game, 2);
    game.reload(&source("print('back')"), Patience::Cautious);
    run(&mut game, 1);
    assert_eq!((printed(&game), game.open_errors().len()), (vec!["back".to_owned()], 0));
}
