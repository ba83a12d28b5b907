//! A mistake in a script stops that hook, is reported once, and leaves the race running.

use super::*;

/// Runs `body` in `on.tick` on line 2, beside a listener that must go on working.
fn fault_in_tick(body: &str) -> Report {
    let source = format!("on.tick(function()\n{body}\nend)");
    let mut game = start([
        script("bad", &source),
        script("good", "on.tick(function() if world.tick == 600 then print('alive') end end)"),
    ]);
    run(&mut game, 600);
    assert_eq!(printed(&game), ["alive"]);
    let report = only(game.all_errors());
    assert_eq!((&*report.mod_id, &*report.file), ("bad", "init.lua"));
    report
}

#[test]
fn an_error_in_every_tick_is_one_entry_with_a_count() {
    for body in [
        "error('boom')",
        "error(nil)",
        "error({})",
        "local x = nil + 1",
        "world.bikes[1]:heal(0/0)",
        "table.sort(5)",
        "error('n' .. world.tick)",
    ] {
        let report = fault_in_tick(body);
        assert_eq!((report.line, report.count, report.hook.as_deref()), (Some(2), 600, Some("on.tick")), "{report}");
        assert!(!report.message.contains("0x") && !report.message.contains("prelude"), "{report}");
    }
}

/// Inside a hook a method is run by a short cut, which a Lua test never takes.
#[test]
fn a_misused_method_is_explained_at_its_line_and_leaves_nothing_behind() {
    for (call, message) in [
        (":heal('5')", "bike:heal: argument `amount`: expected a number"),
        (":heal(1, 2)", "too many arguments"),
        (":hael(1)", "Bike has no field `hael`; did you mean `heal`?"),
        (":brake(1)", "`brake` is not a method; read it with a dot, as in bike.brake"),
        (":set_facing(vec(1, 0, 0))", "Bike has no field `set_facing`"),
        (".heal(1)", "call it with a colon"),
        ("[1].x = 1", "Bike: expected the name of a field, got 1"),
        (":set_position(b.eye)", "Bike has no field `set_position`"),
    ] {
        let body = format!(
            "local b = world.bikes[1] assert(not pcall(function() b{call} end)) \
             assert(b:heal(0) == 0 and b.heal(b, 0, nil) == 0 and b:heal(0, nil) == 0 and b.id == 1) b{call}"
        );
        let report = fault_in_tick(&body);
        says(&report, message);
        assert!(!report.message.contains("`position`"), "{report}");
        assert_eq!((report.line, report.count), (Some(2), 600), "{report}");
    }
}

/// Wording an error takes as long as a hundred steps, so one that cost less would hold up the race.
#[test]
fn every_kind_of_refusal_is_paid_for() {
    for mistake in ["b:heal('x')", "b:hael()", "b:speed()", "return b.sped", "b.hull = 1", "return world.tik", "n = 1"]
    {
        let body = format!("local b = world.bikes[1] for _ = 1, 1100 do pcall(function() {mistake} end) end");
        says(&fault_in_tick(&body), "ran over its budget");
    }
}

#[test]
fn a_runaway_hook_is_stopped_and_stays_off() {
    let runaways = [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "local function f() return 1 + f() end f()",
        "local t = {} while true do table.insert(t, 1, 0) end",
        "local s = '' while true do s = s .. 'xxxxxxxx' end",
        "local t = table.create(50000, 1) while true do table.sort(t) end",
        "string.find(('a'):rep(5000), ('a-'):rep(20) .. 'b')",
    ];
    for body in runaways {
        let report = fault_in_tick(body);
        says(&report, "off until the next reload");
        assert_eq!((report.line, report.count), (Some(2), 1), "{report}");
    }
}

#[test]
fn a_mod_that_outgrows_its_memory_or_state_is_switched_off() {
    says(&fault_in_tick("local s = 'x' while true do s = s .. s end"), "64 MiB");
    says(&fault_in_tick("state[world.tick] = ('x'):rep(2^21) .. world.tick"), "64 MiB");
    let leak =
        "state.n = (state.n or 0) + 1 for i = 1, 20 do table.insert(kept, ('x'):rep(20000) .. state.n .. '.' .. i) end";
    let mut game = start([script("leaky", &format!("local kept = {{}} on.tick(function() {leak} end)"))]);
    run(&mut game, 200);
    says(&game.all_errors()[0], "64 MiB");
    says(&fault_in_tick("for i = 1, 1000 do state[#state + 1] = i end"), "100000 values");
}

#[test]
fn garbage_alone_never_runs_a_mod_out_of_memory() {
    let mut game = start([script("tidy", "on.tick(function() local s = ('x'):rep(2^20) .. world.tick end)")]);
    run(&mut game, 200);
    assert!(game.all_errors().is_empty());
}

#[test]
fn what_is_not_plain_data_in_state_is_named_by_its_path() {
    says(&fault_in_tick("state.menu = { items = { print } }"), "state.menu.items[1] is a function");
    says(&fault_in_tick("setmetatable(world.bikes[1].state, {})"), "bike.state has a metatable");
    says(&fault_in_tick("local s = world.bikes[1].state s.me = { back = s }"), "bike.state.me.back is a cycle");
}

#[test]
fn two_effects_that_hit_back_stop_at_the_nesting_limit() {
    let source = "local thorns = define.effect('thorns', {
          on_hit = function(bike, hit) hit.by:hit({ damage = 1, by = bike }) end })
        on.go(function()
          local a, b = world.bikes[1], world.bikes[2]
          a:apply(thorns) b:apply(thorns) a:hit({ damage = 1, by = b })
          print(a.hull + b.hull)
        end)";
    let mut game = start([script("thorns", source)]);
    run(&mut game, 180);
    assert_eq!(printed(&game), ["192"]);
    says(&only(game.all_errors()), "limit of 8 deep");
}

#[test]
fn events_that_cause_each_other_stop_at_the_tick_budget() {
    let mut game =
        start([script("echo", "on.hit(function(bike) bike:hit({}) end) on.go(function() world.bikes[1]:hit({}) end)")]);
    run(&mut game, 200);
    says(&only(game.all_errors()), "in one tick");
}

#[test]
fn a_nested_runaway_is_blamed_and_its_caller_finishes() {
    let trap = "local trap = define.effect('trap', { on_hit = function() while true do end end })
        on.join(function(bike) bike:apply(trap) end)";
    let caller = "on.tick(function() if world.tick <= 2 then print(world.bikes[1]:hit({ damage = 1 })) end end)";
    let mut game = start([script("trap", trap), script("caller", caller)]);
    run(&mut game, 3);
    assert_eq!(printed(&game), ["true", "true"]);
    assert_eq!(only(game.all_errors()).hook.as_deref(), Some("trap:trap on_hit"));
}

#[test]
fn an_error_across_mods_is_blamed_on_the_code_that_raised_it() {
    let library = mod_with(
        "lib",
        r#""api": 1"#,
        &[("init.lua", ""), ("util.lua", "return { count = function()\nstate.n = state.n + 1 end }")],
    );
    let user = mod_with(
        "app",
        r#""depends": {"lib": "^1"}"#,
        &[("init.lua", "on.start(function() state.n = 0 require('@lib/util').count() end)")],
    );
    let report = only(start([library, user]).all_errors());
    assert_eq!((&*report.mod_id, &*report.file, report.line), ("lib", "util.lua", Some(2)));
}

#[test]
fn a_failed_use_spends_the_item_and_a_failed_question_means_no() {
    let source = "local dud = define.item('dud', { on_use = function() error('use') end, ai = function() return true end })
        local shy = define.item('shy', { ai = function() error('ai') end })
        local pod = define.pickup('pod', { can_collect = function() error('collect') end })
        on.go(function()
          world.bikes[1]:give(dud) world.bikes[2]:give(shy)
          state.pod = world.drop(pod, { position = world.bikes[3].position })
        end)
        on.tick(function() if world.tick == 185 then print(world.bikes[1].held, world.bikes[2].held, state.pod.valid) end end)";
    let mut game = start([script("m", source)]);
    run(&mut game, 185);
    assert_eq!(printed(&game), ["nil\tm:shy\ttrue"]);
    assert_eq!(game.all_errors().len(), 3);
}

#[test]
fn an_ai_that_answers_with_a_list_is_told_so() {
    let source =
        "local it = define.item('it', { ai = function() return {} end }) on.go(function() world.bikes[1]:give(it) end)";
    let mut game = start([script("m", source)]);
    run(&mut game, 185);
    says(&only(game.all_errors()), "expected it to return true or false, got a table");
}

#[test]
fn a_flood_of_prints_is_cut_to_the_limit() {
    let mut game = start([script("loud", "on.tick(function() for i = 1, 500 do print(i) end end)")]);
    run(&mut game, 120);
    assert!((1190..1210).contains(&printed(&game).len()));
}
