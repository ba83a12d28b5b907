//! Nothing that `on.draw` does changes the race, and a HUD can still keep things of its own.

use pitlane_script::Widget;
use pitlane_sim::BikeId;

use super::*;

/// `on.tick` copies into its state all that `on.draw` could have got at.
const EXPOSED: &str = "
local n, zero, list, mine, words = 0, 0, { 1, 2, inner = { n = 0 } }, nil, ('a b c'):rep(999):gmatch('%a')
local helper, shared = require('helper'), require('@lib/counter')
local function bump() n += 1 end
registry = { n = 0 }
on.start(function() state.cfg = table.freeze({ inner = { n = 0 } }) mine = world.bikes[1].state mine.n = 0 end)
on.tick(function()
  list.tick = world.tick
  state.seen = { n, 1 / zero, #list, list.inner.n, tostring(list.x), helper.n, registry.n, shared.get(), words(),
    state.cfg.inner.n, tostring(lazy), getmetatable(list) ~= nil, table.isfrozen(list) }
  if world.tick == 40 then require('lazy') end
end)";

/// Each is the body of an `on.draw`.
const MEDDLING: [&str; 17] = [
    "n += 1",
    "bump()",
    "zero = -zero",
    "table.insert(list, 1)",
    "list.inner.n += 1 error('midway')",
    "setmetatable(list, { __index = { x = 1 } })",
    "table.freeze(list)",
    "state.cfg.inner.n += 1",
    "mine.n += 1",
    "helper.n += 1",
    "require('helper').n += 1",
    "require('lazy')",
    "registry.n += 1",
    "shared.add()",
    "words()",
    "local s = string.rep('x', 1e9)",
    "list[#list + 1] = ('x'):rep(2^22) .. #list",
];

fn meddler(draw: &str) -> [Mod; 2] {
    let init = format!("{EXPOSED}\non.draw(function() {draw} end)");
    let files = [("init.lua", &*init), ("helper.lua", "return { n = 0 }"), ("lazy.lua", "lazy = world.tick")];
    let counter = "local n = 0 return { add = function() n += 1 end, get = function() return n end }";
    [
        mod_with("m", r#""depends": {"lib": "*"}"#, &files),
        mod_with("lib", r#""api": 1"#, &[("init.lua", ""), ("counter.lua", counter)]),
    ]
}

#[test]
fn whatever_drawing_changes_the_race_does_not_see() {
    let mut undrawn = start(meddler(""));
    run(&mut undrawn, 60);
    assert!(undrawn.all_errors().is_empty(), "{:#?}", undrawn.all_errors());
    for draw in MEDDLING {
        let mut drawn = start(meddler(draw));
        for _ in 0..60 {
            drawn.draw(BikeId(1));
            drawn.tick(&[]);
        }
        assert_eq!(drawn.hash(), undrawn.hash(), "{draw}");
        assert!(drawn.all_errors().iter().all(|report| report.hook.as_deref() == Some("on.draw")), "{draw}");
    }
}

fn shown(game: &Game) -> String {
    let text = |widget| if let Widget::Text { text, .. } = widget { Some(text) } else { None };
    game.draw(BikeId(1)).into_iter().find_map(text).unwrap_or_default()
}

#[test]
fn a_hud_keeps_its_own_locals_and_sees_those_that_hooks_set() {
    let source = "local frames, trail, flash = 0, {}, 0
        on.tick(function() flash = world.tick * 10 end)
        on.draw(function()
          frames += 1
          table.insert(trail, { frames })
          flash -= 1
          hud.text({ text = `{frames} {#trail} {trail[1][1]} {flash}` })
        end)";
    let mut game = start([script("m", source)]);
    run(&mut game, 1);
    assert_eq!([shown(&game), shown(&game), shown(&game)], ["1 1 1 9", "2 2 1 8", "3 3 1 7"]);
    run(&mut game, 1);
    assert_eq!(shown(&game), "4 4 1 19");
}

#[test]
fn a_hud_that_hoards_is_switched_off_and_the_mod_runs_on() {
    let source = "local hoard = {} on.tick(function() state.n = world.tick end)
        on.draw(function() table.insert(hoard, ('x'):rep(1e6) .. #hoard) end)";
    let mut game = start([script("m", source)]);
    (0..10).for_each(|_| _ = (game.draw(BikeId(1)), game.tick(&[])));
    says(&only(game.all_errors()), "on.draw keeps more than");
    assert_eq!(game.console("m", "state.n").unwrap(), "10");
}

#[test]
fn a_hud_sees_every_write_of_a_hook_even_of_the_same_value() {
    let source = "local flash, ui, toasts = 0, { dirty = false }, {}
        on.tick(function()
          flash, ui.dirty = 2, true
          table.insert(toasts, `a{world.tick}`)
          table.insert(toasts, `b{world.tick}`)
        end)
        on.draw(function()
          hud.text({ text = `{flash} {ui.dirty} {table.remove(toasts, 1)}` })
          flash, ui.dirty = flash - 1, false
        end)";
    let mut game = start([script("m", source)]);
    let mut frames = Vec::new();
    for count in [3, 1, 4] {
        run(&mut game, 1);
        frames.extend((0..count).map(|_| shown(&game)));
    }
    let expected = [
        "2 true a1",
        "1 false b1",
        "0 false nil",
        "2 true a2",
        "2 true b2",
        "1 false a3",
        "0 false b3",
        "-1 false nil",
    ];
    assert_eq!(frames, expected);
}

#[test]
fn assigning_to_a_field_of_a_function_is_an_error_and_leaves_the_function_whole() {
    let source = "local frames = 0
        on.tick(function() hud.text.size = 3 end)
        on.draw(function() frames += 1 hud.text({ text = `{frames}` }) end)";
    let mut game = start([script("m", source)]);
    let frames = [(); 3].map(|()| (run(&mut game, 1), shown(&game)).1);
    assert_eq!(frames, ["1", "2", "3"]);
    says(&only(game.all_errors()), "attempt to index function");
}

#[test]
fn so_it_does_with_an_entry_for_each_bike_and_with_locals_of_one_name_in_two_files() {
    let flasher = |name: &str| {
        format!("local flash, by_bike = 0, {{}}
        on.tick(function() local bike = world.bikes[1] flash, by_bike[bike.id] = 1, 1 end)
        on.draw(function(bike) hud.text({{ text = `{name} {{flash}} {{by_bike[bike.id]}}` }}) flash, by_bike[bike.id] = 0, 0 end)")
    };
    let files = [("init.lua", "require('a') require('b')"), ("a.lua", &flasher("a")), ("b.lua", &flasher("b"))];
    let mut game = start([mod_with("m", r#""api": 1"#, &files)]);
    let text = |widget| if let Widget::Text { text, .. } = widget { Some(text) } else { None };
    for _ in 0..3 {
        run(&mut game, 1);
        let frames = [(); 2].map(|()| game.draw(BikeId(1)).into_iter().filter_map(text).collect::<Vec<_>>());
        assert_eq!(frames, [["a 1 1", "b 1 1"], ["a 0 0", "b 0 0"]]);
    }
}

#[test]
fn a_mod_without_globals_gains_none_by_drawing() {
    let init = "on.draw(function() require('lazy') hud.text({ text = tostring(lazy) }) end)
        on.tick(function() print(lazy) if world.tick == 3 then require('lazy') end end)";
    let mut game = start([mod_with("m", r#""api": 1"#, &[("init.lua", init), ("lazy.lua", "lazy = world.tick")])]);
    for _ in 0..4 {
        assert_eq!(game.draw(BikeId(1)).len(), 1);
        run(&mut game, 1);
    }
    assert_eq!(printed(&game), ["nil", "nil", "nil", "3"]);
}
