//! `race --watch`, with files saved as editors really save them.

use super::*;

/// Says its word ten times a second, with a count that is kept in `state`.
fn talker(word: &str) -> String {
    format!(
        "local gem = define.item('gem', {{ slot = 2 }})
         on.start(function() state.n = 0 world.bikes[1]:give(gem) end)
         on.tick(function()
           state.n = state.n + 1
           if world.tick % 6 == 0 then print('{word}', state.n == world.tick, world.bikes[1]:count(gem)) end
         end)"
    )
}

fn watch(desk: &Desk, args: &str) -> Running {
    let mut race = Running::start(&mut desk.command(&format!("race --watch --laps 99 {args}")));
    race.until("watching");
    race
}

#[cfg(unix)]
#[test]
fn saves_by_rename_reload_each_time_through_a_linked_folder() {
    let desk = Desk::new();
    desk.write_mod("real/m", &talker("one"));
    std::os::unix::fs::symlink(desk.path("real/m"), desk.path("link")).unwrap();
    let mut race = watch(&desk, "--mod link");
    for word in ["two", "three"] {
        desk.write("real/m/.init.lua.tmp", talker(word));
        std::fs::rename(desk.path("real/m/.init.lua.tmp"), desk.path("real/m/init.lua")).unwrap();
        race.until("reloaded m/init.lua");
        race.until(&format!("[m] {word}\ttrue\t1"));
    }
}

#[test]
fn an_empty_half_written_or_broken_file_loses_nothing() {
    let desk = Desk::new();
    desk.write_mod("m", &talker("old"));
    let mut race = watch(&desk, "--mod m");
    for part in ["", "-- a valid start\n"] {
        desk.write("m/init.lua", part);
        (0..4).for_each(|_| _ = race.until("[m] old\ttrue\t1"));
    }
    desk.write("m/init.lua", "\nlocal gem = define.item('gem', { slot =");
    race.until("init.lua:2: syntax error");
    race.until("[m] old\ttrue\t1");
    desk.write("m/init.lua", talker("new"));
    race.until("[m] new\ttrue\t1");
}

#[test]
fn a_definition_that_stays_deleted_is_removed_with_a_note() {
    let desk = Desk::new();
    desk.write_mod("m", &talker("old"));
    let mut race = watch(&desk, "--mod m");
    desk.write("m/init.lua", "-- gone for good");
    race.until("removed m:gem");
}

#[test]
fn a_new_mod_a_new_folder_and_a_helper_are_picked_up_mid_race() {
    let desk = Desk::new();
    desk.copy_stock_game();
    let mut race = watch(&desk, "");
    desk.write_mod("mods/fresh", "on.start(function() print('started') end)");
    race.until("[fresh] started");
    desk.write("mods/fresh/lib/word.lua", "return 'one'");
    desk.write("mods/fresh/init.lua", "print(require('lib/word'))");
    race.until("[fresh] one");
    desk.write("mods/fresh/lib/word.lua", "return 'two'");
    race.until("[fresh] two");
}

#[test]
fn a_mod_folder_that_is_replaced_whole_is_still_watched() {
    let desk = Desk::new();
    desk.write_mod("m", &talker("one"));
    let mut race = watch(&desk, "--mod m");
    std::fs::remove_dir_all(desk.path("m")).unwrap();
    race.until("[m] one");
    desk.write_mod("m", &talker("two"));
    race.until("[m] two\ttrue\t1");
    desk.write("m/init.lua", talker("three"));
    race.until("[m] three\ttrue\t1");
}

#[test]
fn a_saved_track_reloads_under_the_running_race_and_a_broken_one_does_not() {
    let desk = Desk::new();
    let ring = |height: u32, name: &str| {
        let points = [(90, 0), (0, 70), (-90, 0), (0, -70)].map(|(x, y)| format!("{{\"at\": [{x}, {y}, {height}]}}"));
        format!("{{\"name\": \"{name}\", \"road\": [{}]}}", points.join(", "))
    };
    desk.write("ring.json", ring(0, "Low"));
    let probe = "on.tick(function() local bike = world.bikes[1]
        if world.tick % 6 == 0 and bike.speed > 15 then print(track.name, math.round(bike.position.z), bike.lap, bike.rescues) end end)";
    desk.write_mod("m", probe);
    let mut race = watch(&desk, "ring.json --mod m --bikes 1");
    race.until("[m] Low\t1\t1\t0");
    desk.write("ring.json", "{\n\"road\": [");
    race.until("ring.json:2:");
    race.until("[m] Low\t1\t1\t0");
    desk.write("ring.json", ring(20, "High"));
    race.until("reloaded the track High");
    race.until("[m] High\t21\t1\t0");
}

#[cfg(unix)]
#[test]
fn an_edit_to_a_linked_files_target_and_a_folder_moved_out_both_reload() {
    for options in ["", "--poll"] {
        let desk = Desk::new();
        desk.write_mod("m", "on.reload(function() print(require('word')) end)");
        desk.write("m/lib.v2/a.lua", "return 1");
        desk.write("elsewhere/word.txt", "return 'one'");
        std::os::unix::fs::symlink(desk.path("elsewhere/word.txt"), desk.path("m/word.lua")).unwrap();
        let mut race = watch(&desk, &format!("--mod m {options}"));
        desk.write("elsewhere/word.txt", "return 'another'");
        race.until("[m] another");
        std::fs::rename(desk.path("m/lib.v2"), desk.path("lib.v2")).unwrap();
        race.until("reloaded m/lib.v2/a.lua");
    }
}

/// A write through a hard link in another folder is announced to nobody, as on a network drive.
#[test]
fn a_save_that_the_system_does_not_announce_is_noticed_all_the_same() {
    let desk = Desk::new();
    desk.write_mod("m", &talker("one"));
    std::fs::create_dir(desk.path("far")).unwrap();
    std::fs::hard_link(desk.path("m/init.lua"), desk.path("far/init.lua")).unwrap();
    let mut race = watch(&desk, "--mod m");
    desk.write("far/init.lua", talker("another"));
    race.until("[m] another\ttrue\t1");
}

#[test]
fn a_list_with_holes_keeps_its_length_and_a_misspelt_road_awards_no_lap() {
    let desk = Desk::new();
    desk.write_mod(
        "m",
        "on.start(function() state.t = { 1, 2, 3, 4, 5, 6, 7, 8 } for i = 3, 7 do state.t[i] = nil end end)
        on.reload(function() print('length', #state.t) end) on.lap(function() print('lap') end)
        on.tick(function() if world.tick % 30 == 0 then print('at', world.tick) end end)",
    );
    desk.write("t.json", std::fs::read(Path::new(ROOT).join("scripts/tracks/lagoon.json")).unwrap());
    let mut race = watch(&desk, "t.json --mod m");
    desk.edit("m/init.lua", "end)", "end) ");
    race.until("length\t8");
    race.until("at\t300");
    desk.edit("t.json", "\"road\"", "\"raod\"");
    race.until("did you mean `road`?");
    desk.edit("t.json", "\"raod\"", "\"road\"");
    race.until("reloaded the track");
    race.until("at\t");
    race.until("at\t");
    assert!(!race.seen.contains(&"[m] lap".to_owned()));
}
