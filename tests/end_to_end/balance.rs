//! The balance report.

use super::*;

const SHORT: &str = "balance ring.json --laps 1 --bikes 4";

fn desk() -> Desk {
    let desk = Desk::new();
    let road = r#"[{"at": [70, 0, 0]}, {"at": [0, 70, 0]}, {"at": [-70, 0, 0]}, {"at": [0, -70, 0]}]"#;
    let boxes = "[[0, 70, 1], [0, 65, 1], [0, 75, 1], [-70, 0, 1], [-65, 0, 1], [-75, 0, 1]]";
    desk.write("ring.json", format!(r#"{{"name": "<b>Ring</b>", "road": {road}, "pickups": {boxes}}}"#));
    desk
}

fn figure(cell: &Value) -> [f64; 3] {
    ["low", "value", "high"].map(|key| cell[key].as_f64().unwrap())
}

#[test]
fn an_overpowered_item_comes_out_on_top_and_a_dud_shows_no_effect_though_only_stragglers_get_it() {
    let desk = desk();
    desk.write_mod(
        "m",
        "define.item('warp', { pools = { ['base:box'] = 1 }, ai = function() return true end,
           on_use = function(bike) bike:teleport(track.at(bike.distance + 12).position + vec(0, 0, 1.2))
             for _, other in ipairs(world.bikes) do if other ~= bike then other:apply('base:stun', 3) end end
           end })
         define.item('dud', { pools = { ['base:box'] = 0 }, ai = function() return true end })
         on.roll(function(roll) if roll.bike and roll.bike.place > 2 then roll.odds['m:dud'] = 6 end end)",
    );
    let report = desk.run(&format!("{SHORT} --mod m --races 24 --json")).exits(0).json();
    let items = report["items"].as_object().unwrap();
    assert_eq!(items.keys().next().unwrap(), "m:warp");
    assert!(figure(&items["m:warp"]["places_gained"])[0] > 0.3);
    assert_eq!(figure(&items["m:warp"]["hit_rate"])[1], 1.0);
    assert!(figure(&items["m:dud"]["uses"])[1] > 0.2);
    assert_eq!(
        (figure(&items["m:dud"]["places_gained"])[1], figure(&items["m:dud"]["metres_gained"])),
        (0.0, [0.0; 3])
    );
}

#[test]
fn threads_and_merged_seed_ranges_give_the_same_report() {
    let desk = desk();
    let run = |options: &str| {
        desk.run(&format!("{SHORT} --no-mods --json --versus base:mine.damage=5 {options}")).exits(0).stdout
    };
    let whole = run("--races 5 --threads 1");
    assert_eq!(run("--races 5 --threads 3"), whole);
    desk.write("a.json", run("--races 3"));
    desk.write("b.json", run("--seed 3 --races 3"));
    assert_eq!(desk.run("balance --merge b.json a.json --json").exits(0).says("1 seed raced already").stdout, whole);
    desk.write("c.json", run("--seed 6 --races 1 --set base:difficulty=hard"));
    desk.run("balance --merge a.json c.json")
        .exits(1)
        .says("c.json: cannot be merged with a.json: it was raced with other options");
    desk.run("balance --merge ring.json").exits(1).says("ring.json: this is not the output of");
}

#[test]
fn a_comparison_tells_a_real_difference_from_noise() {
    let desk = desk();
    let report =
        desk.run(&format!("{SHORT} --no-mods --races 12 --versus base:difficulty=easy --json")).exits(0).json();
    let is_real = |row: &str, figure: &str| {
        report["differences"].as_array().unwrap().iter().find(|it| it["row"] == row && it["figure"] == figure).unwrap()
            ["beyond_noise"]
            == true
    };
    assert!(is_real("all", "lap_time") && !is_real("1", "wins"));
    let [low, _, high] = figure(&report["items"]["base:boost"]["rolled"]);
    assert!(low < 0.4 && 0.4 < high && report["items"]["base:boost"]["weight"]["value"] == 0.4);

    desk.write_mod("luck", "on.tick(function() math.random() end)");
    let table = desk.run(&format!("{SHORT} --no-mods --races 12 --with luck --html out.html")).exits(0).stdout;
    assert!(table.contains("differences are within noise") && !table.contains("beyond noise"), "{table}");
    let page = std::fs::read_to_string(desk.path("out.html")).unwrap();
    assert!(page.contains("&lt;b&gt;Ring") && page.contains("<polygon") && !page.contains("<b>Ring"));
    assert!(["src=", "href=", "url(", "<script", "NaN"].iter().all(|text| !page.contains(text)));
}

#[test]
fn mistakes_in_a_comparison_are_named_and_a_scripts_error_fails_the_run() {
    let desk = desk();
    desk.run("balance --versus base:mine.damag=1").exits(1).says("did you mean `damage`?");
    desk.run("balance --versus base:mine.damage=lots").exits(1).says("expected a number");
    desk.run("balance --without granade").exits(1).says("did you mean `grenade`?");
    desk.run("balance --races 0").exits(2);
    desk.write_mod("m", "on.lap(function() error('boom') end)");
    desk.run(&format!("{SHORT} --mod m --races 2 --seed 5")).exits(1).says("boom").says("8 times, first with seed 5");
}

#[test]
fn what_works_while_it_is_held_and_what_hits_long_after_its_use_are_valued() {
    let desk = desk();
    desk.write_mod(
        "m",
        "local fast = define.effect('fast', { stats = { top_speed = 1.3, thrust = 1.3 } })
         define.item('charm', { slot = 2, pools = { ['base:box'] = 2 },
           on_gain = function(bike) bike:apply(fast) end, on_lose = function(bike) bike:clear(fast) end })
         local late = define.timer('late', { on_fire = function(bike)
           for _, other in ipairs(world.bikes) do if other ~= bike then other:apply('base:stun', 3) end end
         end })
         define.item('fuse', { pools = { ['base:box'] = 2 }, ai = function() return true end,
           on_use = function(bike) world.after(12, late, bike) end })",
    );
    let items =
        desk.run("balance ring.json --laps 3 --bikes 4 --mod m --races 16 --json").exits(0).json()["items"].take();
    assert_eq!(figure(&items["m:charm"]["uses"])[1], 0.0);
    assert!(figure(&items["m:charm"]["metres_a_pickup"])[0] > 5.0, "{}", items["m:charm"]);
    assert!(figure(&items["m:fuse"]["metres_gained"])[0] > 5.0, "{}", items["m:fuse"]);
}
