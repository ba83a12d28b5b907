//! The real window under Xvfb, and pictures.

use super::*;

/// An X server of the test's own.
pub(crate) struct Xvfb {
    _server: Running,
    display: String,
}

impl Xvfb {
    pub(crate) fn start() -> Self {
        let arguments = ["-displayfd", "2", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Running::start(Command::new("Xvfb").args(arguments));
        let number = std::iter::repeat_with(|| server.until("")).find(|line| line.parse::<u32>().is_ok()).unwrap();
        Self { _server: server, display: format!(":{number}") }
    }

    /// Starts the program, and gives its window the keyboard.
    pub(crate) fn open(&self, desk: &Desk, args: &str) -> Running {
        self.show(&mut desk.command(args))
    }

    pub(crate) fn show(&self, command: &mut Command) -> Running {
        let game = Running::start(command.env("DISPLAY", &self.display));
        self.xdotool("search --sync --onlyvisible --name Pitlane windowfocus --sync");
        game
    }

    pub(crate) fn xdotool(&self, args: &str) {
        let mut command = Command::new("timeout");
        Finished::of(command.args(["60", "xdotool"]).args(args.split(' ')).env("DISPLAY", &self.display)).exits(0);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter; ./check installs them and runs this"]
fn keys_drive_and_fire_and_an_edited_script_takes_effect() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    desk.copy_stock_game();
    let probe = "on.go(function() world.bikes[1]:give('base:boost') print('go') end)
        on.use(function(bike, item) print('used', item, bike:stat('top_speed')) bike:give(item) end)
        on.tick(function()
          local bike = world.bikes[1]
          if world.tick % 10 == 0 and bike.speed > 10 then print(bike.steer < 0 and 'turning left' or 'moving') end
        end)";
    desk.write_mod("mods/probe", probe);
    desk.write("floor.json", r#"{"arena": [2000, 2000]}"#);
    let mut game = x.open(&desk, "play floor.json --bikes 1");
    x.xdotool("search --name Pitlane windowsize 640 360");
    game.until("[probe] go");
    x.xdotool("keydown w");
    game.until("[probe] moving");
    x.xdotool("keydown Left");
    game.until("[probe] turning left");
    x.xdotool("keyup Left key space");
    game.until("[probe] used\tbase:boost\t44.8");

    desk.edit("scripts/items/boost.lua", "top_speed = 1.6", "top_speed = 2.5");
    game.until("reloaded base/items/boost.lua");
    x.xdotool("key space");
    game.until("[probe] used\tbase:boost\t70");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter; ./check installs them and runs this"]
fn a_box_placed_in_the_editor_is_in_the_file_and_in_the_race() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    desk.write("floor.json", "{\n  \"arena\": [60, 60]\n}\n");
    desk.write_mod("m", "on.go(function() print('boxes', #world.pickups_near(vec(0, 0, 1), 2, 'base:box')) end)");
    let mut editor = x.open(&desk, "edit floor.json --mod m");
    let wait_for_title = |title: &str| x.xdotool(&format!("search --sync --name {title}"));
    wait_for_title("^floor.json.-");
    // "+ Pickup" is at the top left, and the middle of the view is the middle of the floor.
    x.xdotool("mousemove 50 98 sleep 0.5 click 1 sleep 0.5 mousemove 640 360 sleep 0.5 click 1");
    wait_for_title("^floor.json[*]");
    x.xdotool("key ctrl+s");
    wait_for_title("^floor.json.-");
    let saved = std::fs::read_to_string(desk.path("floor.json")).unwrap();
    assert_eq!(saved, "{\n  \"arena\": [60, 60],\n  \"pickups\": [\n    [0, 0, 1]\n  ]\n}\n");
    assert_eq!(desk.run("race floor.json --no-mods --seconds 1 --json").exits(0).json()["track"]["pickups"], 1);

    x.xdotool("key F5");
    editor.until("[m] boxes\t1");
    x.xdotool("key Escape");
    wait_for_title("editor$");
    x.xdotool("key ctrl+q");
    assert!(editor.child.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb; ./check installs it and runs this"]
fn a_window_without_an_adapter_is_a_plain_message() {
    let x = Xvfb::start();
    let desk = Desk::new();
    Finished::of(desk.command("play").env("DISPLAY", &x.display).env("WGPU_BACKEND", "metal"))
        .exits(1)
        .says("no graphics adapter");
}

#[test]
#[ignore = "needs a graphics adapter; ./check installs one and runs this"]
fn a_shot_draws_a_mods_look_and_does_not_change_the_race() {
    let desk = Desk::new();
    let magenta_pixels = |size: u32| {
        let ball = format!(
            "local ball = define.body('ball', {{ gravity = 0, look = {{ color = '#ff00ff', glow = 1, size = {size} }} }})
             on.start(function() world.spawn(ball, {{ position = world.bikes[1].eye + world.bikes[1].forward * 9 }}) end)"
        );
        desk.write_mod("m", &ball);
        let shot = desk.run("shot --mod m --at 1 --size 640x360 -o x.png --json").exits(0).json();
        assert_eq!(shot["hash"], desk.run("race --mod m --seconds 1 --json").json()["hash"]);
        let mut png =
            png::Decoder::new(BufReader::new(std::fs::File::open(desk.path("x.png")).unwrap())).read_info().unwrap();
        let mut pixels = vec![0; 640 * 360 * 3];
        png.next_frame(&mut pixels).unwrap();
        pixels.chunks(3).filter(|rgb| rgb[0] > 220 && rgb[1] < 90 && rgb[2] > 220).count()
    };
    assert_eq!(magenta_pixels(0), 0);
    assert!(magenta_pixels(4) > 2000);
    let hash = |quality: &str| {
        desk.run(&format!("shot --at 4 --size 64x64 -o x.png --json --quality {quality}")).exits(0).json()["hash"]
            .take()
    };
    assert_eq!(hash("low"), hash("high"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter; ./check installs them and runs this"]
fn options_and_a_best_lap_are_kept_and_the_window_survives_being_resized_and_hidden() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    desk.write("config/pitlane/settings.json", "{\"volume\": ");
    let carrier = "on.tick(function()
          local bike = world.bikes[1]
          if race.phase == 'running' and bike.throttle == 1 then bike:teleport(track.at(bike.distance + 8).position + vec(0, 0, 1.2)) end
        end)
        on.finish(function() print('finished') end)";
    desk.write_mod("m", carrier);
    let mut game = x.open(&desk, "--mod m --laps 1 --bikes 1");
    game.until("set aside as settings.damaged-1.json");
    for change in
        ["windowsize 1 1", "windowsize 1279 333", "windowunmap --sync", "windowmap --sync", "windowsize 480 270"]
    {
        x.xdotool(&format!("search --name Pitlane {change} sleep 0.3"));
    }
    x.xdotool("search --name Pitlane windowfocus --sync mousemove 1200 700");
    x.xdotool("key Up Up Up Return Down Right Escape Down Down Down Return Return keydown w");
    game.until("[m] finished");
    x.xdotool("keyup w key Escape Up Return");
    assert!(game.child.wait().unwrap().success());
    let read = |file| serde_json::from_slice::<Value>(&std::fs::read(desk.path(file)).unwrap()).unwrap();
    assert_eq!(read("config/pitlane/settings.json")["volume"], 0.8);
    assert_eq!(read("data/pitlane/records.json")["best_laps"].as_object().unwrap().len(), 1);
}
