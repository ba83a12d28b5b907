//! Which versions are chosen, and changing them.

use super::*;

#[test]
fn a_chain_and_a_diamond_come_whole_and_work_offline() {
    let press = Press::new();
    ["1.0.0", "1.4.0", "1.5.0", "1.6.0-beta", "2.0.0"].iter().for_each(|version| press.add("core", version, json!({})));
    press.add("left", "1.0.0", needs("core", "^1.2"));
    press.add("right", "1.0.0", needs("core", "<1.5"));
    press.add("top", "1.0.0", json!({ "depends": { "left": "*", "right": "^1", "guns": "*" } }));
    let (chain, diamond) = (press.player(), press.player());
    chain.run("mods install left").exits(0).says("fetching core 1.5.0");
    assert_eq!(chain.installed(), "core 1.5.0, left 1.0.0");

    diamond.run("mods disable guns").exits(0);
    let before = diamond.mods_folder();
    let rehearsed = diamond.run("mods install top --dry-run").exits(0).stdout;
    assert!(
        rehearsed.contains("would install `core` 1.4.0") && rehearsed.contains("would enable `guns`"),
        "{rehearsed}"
    );
    assert_eq!(diamond.mods_folder(), before);
    diamond.run("mods install top").exits(0);
    press.server.requests();
    assert_eq!(diamond.installed(), "core 1.4.0, left 1.0.0, right 1.0.0, top 1.0.0");
    assert!(diamond.run("race --seconds 1 --json").exits(0).json()["mods"].to_string().contains("top"));
    assert_eq!(press.server.requests(), [""; 0]);
}

#[test]
fn an_update_holds_back_what_must_stay_and_can_be_pinned_and_rolled_back() {
    let press = Press::new();
    press.add("lib", "1.0.0", json!({}));
    press.add("app", "1.0.0", needs("lib", "^1"));
    let player = press.player();
    player.run("mods install app").exits(0);
    ["1.1.0", "2.0.0"].iter().for_each(|version| press.add("lib", version, json!({})));
    let planned = player.run("mods update --dry-run --json").exits(0).json();
    assert_eq!((&planned["changes"][0]["to"], &*player.installed()), (&json!("1.1.0"), "app 1.0.0, lib 1.0.0"));
    player
        .run("mods update")
        .exits(0)
        .says("`lib` is held back at 1.1.0, though 2.0.0 is out: `app` 1.0.0 needs `lib` ^1");

    press.add("app", "2.0.0", needs("lib", "^2"));
    player.run("mods pin lib").exits(0);
    player.run("mods update").exits(0).says("`app` is held back at 1.0.0");
    player.run("mods install lib@2.0.0").exits(1).says("`lib` is pinned at 1.1.0");
    player.run("mods unpin lib").exits(0);
    player.run("mods update app").exits(0);
    assert_eq!(player.installed(), "app 2.0.0, lib 2.0.0");

    press.server.misbehave("", Reply::Status("500 Broken"));
    player.run("mods rollback lib").exits(0);
    assert_eq!(player.installed(), "app 1.0.0, lib 1.1.0");
    assert!(player.run("mods rollback lib").exits(0).stdout.contains("downgraded `lib` from 1.1.0 to 1.0.0"));
    player.run("mods rollback guns").exits(1).says("no earlier version of `guns`");
}

#[test]
fn a_yanked_version_and_one_for_a_newer_game_are_passed_over() {
    let press = Press::new();
    ["1.0.0", "1.1.0", "1.2.0"].iter().for_each(|version| press.add("zap", version, json!({})));
    press.desk.edit("site/index.json", "\"api\": 1", "\"api\": 7");
    let early = press.player();
    early.run("mods install zap").exits(0).says("`zap` 1.2.0 needs a newer Pitlane");
    press.desk.run("yank zap 1.1.0 --index site").exits(0);
    early.run("mods update").exits(0).says("`zap` 1.1.0 has been yanked");
    early.run("mods export set.json").exits(0);

    let late = press.player();
    late.run("mods install zap@1.1.0").exits(1).says("1.1.0 has been yanked");
    late.run("mods install zap@^3").exits(1).says("the versions to be had are 1.0.0");
    late.run("mods install zpa").exits(1).says("did you mean `zap`?");
    late.run("mods install zap").exits(0);
    assert_eq!(late.installed(), "zap 1.0.0");
    late.run(&format!("mods import {}", early.path("set.json").display())).exits(0);
    assert_eq!(late.installed(), "zap 1.1.0");
}

#[test]
fn an_index_describes_a_mod_by_its_newest_version_that_is_not_yanked() {
    let press = Press::new();
    press.add("zap", "1.0.0", json!({ "description": "A spark" }));
    press.add("zap", "2.0.0", json!({ "description": "A storm" }));
    press.desk.run("yank zap 2.0.0 --index site").exits(0);
    let index: Value = serde_json::from_slice(&std::fs::read(press.desk.path("site/index.json")).unwrap()).unwrap();
    assert_eq!(index["mods"]["zap"]["description"], "A spark");
}

#[test]
fn a_conflict_is_explained_and_changes_nothing() {
    let press = Press::new();
    ["1.0.0", "2.0.0"].iter().for_each(|version| press.add("lib", version, json!({})));
    press.add("old", "1.0.0", needs("lib", "^1"));
    press.add("new", "1.0.0", needs("lib", "^2"));
    press.add("rival", "1.0.0", json!({ "conflicts": ["old"] }));
    press.add("orphan", "1.0.0", needs("ghost", "*"));
    let player = press.player();
    player.run("mods install old").exits(0);
    let before = player.mods_folder();
    let refused = player.run("mods install new").exits(1).says("`new` cannot be installed, because:");
    refused.says("`new` 1.0.0 needs `lib` ^2").says("`old` 1.0.0 needs `lib` ^1").says("`old` 1.0.0 is installed");
    player.run("mods install rival").exits(1).says("`rival` 1.0.0 conflicts with `old`");
    player.run("mods install orphan").exits(1).says("no source has `ghost`");
    assert_eq!(player.mods_folder(), before);
    player.run("mods disable old").exits(0);
    player.run("mods install rival").exits(0);
}

#[test]
fn an_exported_set_gives_the_same_race_in_a_second_folder_and_named_sets_switch_offline() {
    let press = Press::new();
    press.add("lib", "1.0.0", json!({}));
    press.add("app", "1.0.0", needs("lib", "*"));
    press.add("other", "3.0.0", json!({}));
    let (first, second) = (press.player(), Desk::new());
    for line in ["mods install app", "mods pin lib", "mods disable guns", "mods export set.json"] {
        first.run(line).exits(0);
    }
    press.add("app", "1.3.0", needs("lib", "*"));
    second.run(&format!("mods install {}mods/other/other-3.0.0.zip", press.url())).exits(0);
    let hash = |desk: &Desk| desk.run("race --seconds 8 --json").exits(0).json()["hash"].take();
    let own = hash(&second);
    second.run("mods set save Mine").exits(0);
    second.run(&format!("mods import {}", first.path("set.json").display())).exits(0);
    assert!(hash(&second) == hash(&first) && hash(&second) != own);
    assert!(second.run("mods").stdout.contains(&format!("from {}; pinned", press.url())));

    for line in ["mods set save Friend", "mods update app"] {
        second.run(line).exits(0);
    }
    assert_ne!(hash(&second), hash(&first));
    press.server.misbehave("", Reply::Status("500 Broken"));
    for (name, wanted) in [("Mine", own), ("Friend", hash(&first))] {
        second.run(&format!("mods set use {name}")).exits(0);
        assert_eq!(hash(&second), wanted);
        assert!(second.run("mods set").stdout.contains(&format!("{name} (in use)")));
    }
    second.write("notes.json", "{}");
    second.run("mods export notes.json").exits(1).says("not a set of mods");
}

#[test]
fn one_index_cannot_take_over_a_mod_of_another_or_of_the_game_or_of_the_player() {
    let (home, other) = (Press::new(), Press::new());
    home.add("zap", "1.0.0", json!({}));
    home.add("lib", "1.0.0", json!({}));
    ["zap", "guns", "mine"].iter().for_each(|id| other.add(id, "9.0.0", json!({})));
    other.add("lib", "5.0.0", json!({}));
    other.add("greedy", "1.0.0", needs("zap", "^9"));
    other.add("modest", "1.0.0", needs("lib", "*"));
    let player = home.player();
    player.write_mod("work/mine", "");
    for line in ["mods install zap", "mods install work/mine", &format!("mods source add {}", other.url())] {
        player.run(line).exits(0);
    }
    for line in ["mods update", "mods install zap guns", "mods install modest"] {
        player.run(line).exits(0);
    }
    player.run("mods install greedy").exits(1).says("`zap` is to be had only as 1.0.0");
    player.run("mods install mine").exits(1).says("`mine` was installed from a file");
    player.run(&format!("mods source remove {}", home.url())).exits(0);
    player.run("mods update").exits(0).says("no longer a source");
    assert_eq!(player.installed(), "lib 5.0.0, mine 1.0.0, modest 1.0.0, zap 1.0.0");
    player.run(&format!("mods install zap --from {}", other.url())).exits(0);
    assert!(player.installed().ends_with("zap 9.0.0"));
}

#[test]
fn a_file_brings_what_it_needs_and_a_track_or_a_replay_says_how_to_fetch_its_mods() {
    let press = Press::new();
    press.add("lib", "1.0.0", json!({}));
    let (player, friend) = (press.player(), press.player());
    press.desk.write("wood.json", r#"{"version": 2, "needs": ["lib"], "arena": [90, 90]}"#);
    let hint = "to fetch what is missing: pitlane mods install lib";
    player.run(&format!("mods install {}/wood.json", press.server.url)).exits(0).says(hint);
    player.run("race my:wood --seconds 1").exits(0).says(hint);
    player.write("mine/mod.json", r#"{"id": "mine", "version": "1.0.0", "depends": {"lib": "^1"}}"#);
    player.write("mine/init.lua", "");
    player.run("mods install mine").exits(0);
    assert_eq!(player.installed(), "lib 1.0.0, mine 1.0.0");
    player.run("race --mod lib --seconds 1 --record a.replay").exits(0);
    friend.run(&format!("replay --verify {}", player.path("a.replay").display())).exits(0).says(hint);
}
