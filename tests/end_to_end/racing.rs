//! Cups, ghosts and music, as a player meets them.

use super::window::Xvfb;
use super::*;

/// Carries the first bike round.
const CARRIER: &str = "on.tick(function()
      local bike = world.bikes[1]
      if race.phase == 'running' and bike.input.brake == 0 and bike.throttle == 1 and not bike.finished then
        local road = track.at(bike.distance + 12)
        bike:teleport(road.position + road.up * 1.2)
      end
    end)
    on.finish(function(bike) if bike.id == 1 then print('finished', race.number) race.finish() end end)";

fn stored(desk: &Desk) -> Value {
    serde_json::from_slice(&std::fs::read(desk.path("data/pitlane/storage.json")).unwrap()).unwrap()
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter; ./check installs them and runs this"]
fn a_cup_goes_from_the_title_to_the_podium_and_its_trophy_is_there_after_a_restart() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    desk.write_mod("m", CARRIER);
    let args = "--mod m --mod cups --laps 1 --bikes 2 --mode cups:coast";
    let mut game = x.open(&desk, args);
    x.xdotool("search --name Pitlane windowsize 320 180 mousemove 1200 700");
    x.xdotool("key Return Return keydown w");
    for number in 1..=4 {
        game.until(&format!("[m] finished\t{number}"));
        x.xdotool(if number < 4 { "sleep 0.5 key Return" } else { "sleep 0.5 keyup w key Escape Up Return" });
    }
    assert!(game.child.wait().unwrap().success());
    assert_eq!(stored(&desk)["storage"]["cups"]["cups:coast"]["street, normal"], 1);
    std::fs::create_dir(desk.path("peek")).unwrap();
    desk.write("peek/init.lua", "on.start(function() print('trophy', storage['cups:coast']['street, normal']) end)");
    desk.write("peek/mod.json", r#"{"id": "cups", "version": "1.0.0", "api": 1}"#);
    x.open(&desk, "--mod peek").until("[cups] trophy\t1");
}

#[test]
fn a_ghost_is_a_file_that_a_friend_installs() {
    let (desk, friend) = (Desk::new(), Desk::new());
    desk.run("race --mode trial:time_trial --laps 1 --storage data/pitlane/storage.json").exits(0);
    let file = std::fs::read_dir(desk.path("data/pitlane/outbox")).unwrap().next().unwrap().unwrap().path();
    let ghost = std::fs::read(file).unwrap();
    friend.write("ghost.postcard", &ghost);
    assert!(friend.run("mods install ghost.postcard").exits(0).stdout.contains("trial has received Lagoon"));
    assert_eq!(stored(&friend)["storage"]["trial"]["inbox"], stored(&desk)["storage"]["trial"]["outbox"]);
    friend.write("cut.postcard", &ghost[..ghost.len() / 2]);
    friend.run("mods install cut.postcard").exits(1).says("cut.postcard:1:");
    friend.write("stray.postcard", String::from_utf8_lossy(&ghost).replace("trial", "trail"));
    friend.run("mods install stray.postcard").exits(1).says("`trail`, which is not installed");
    friend.write("new.postcard", r#"{"version": 2}"#);
    friend.run("mods install new.postcard").exits(1).says("newer Pitlane");
}

#[test]
fn each_piece_of_music_has_a_sound_level_loops_without_a_click_and_rises_on_the_last_lap() {
    let desk = Desk::new();
    let render = |args: &str| {
        desk.run(format!("music -o x.wav {args}").trim()).exits(0);
        let samples = hound::WavReader::open(desk.path("x.wav")).unwrap().into_samples::<i16>().step_by(2);
        let left: Vec<f64> = samples.map(|sample| f64::from(sample.unwrap()) / 32768.0).collect();
        let level = 10.0 * (left.iter().map(|it| it * it).sum::<f64>() / left.len() as f64).log10();
        assert!((-26.0..-12.0).contains(&level) && left.iter().all(|it| it.abs() < 0.95), "{args}: {level:.1} dB");
        let step = |pair: &[f64]| (pair[1] - pair[0]).abs();
        let usual = left.windows(2).map(step).sum::<f64>() / left.len() as f64;
        assert!(step(&[left[left.len() - 1], left[0]]) < usual * 4.0, "{args}: it clicks");
        (level, left.len())
    };
    let mut lengths = vec![render("").1];
    for theme in ["islands", "city", "canyon", "glacier"] {
        let ((level, length), (risen, _)) = (render(theme), render(&format!("{theme} --last-lap")));
        assert!(risen > level && !lengths.contains(&length), "{theme}");
        lengths.push(length);
    }
}
