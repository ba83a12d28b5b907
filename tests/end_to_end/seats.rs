//! Several players in one race.

use super::replay::kept;
use super::window::Xvfb;
use super::*;

#[test]
fn the_first_bikes_are_the_players_and_the_field_grows_to_hold_them() {
    let desk = Desk::new();
    let players = |args: &str| {
        let race = desk.run(&format!("race --seconds 1 --json {args}")).exits(0).json();
        race["bikes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|bike| if bike["player"] == true { 'P' } else { '-' })
            .collect::<String>()
    };
    let fields = ["", "--players 0", "--players 3", "--players 4 --mode vault", "--players 16"].map(players);
    assert_eq!(fields, ["P----", "-----", "PPP--", "PPPP", &"P".repeat(16)]);
    desk.run("race --players 4 --bikes 2").exits(1).says("--bikes: 4 players need as many bikes, not 2");
    desk.run("race --players 17").exits(2).says("0..=16");
    desk.run("shot --players 5 -o x.png").exits(2).says("1..=4");
}

#[test]
#[ignore = "needs a graphics adapter; ./check installs one and runs this"]
fn each_quarter_of_a_shot_has_its_own_hud_and_personal_drops() {
    let desk = Desk::new();
    let init = "local gift = define.pickup('gift', { radius = 0.1, look = { color = '#00ff00', glow = 1, size = 3 } })
        on.start(function()
          local bike = world.bikes[2]
          world.drop(gift, { position = bike.eye + bike.forward * 9, owner = bike })
        end)
        on.draw(function(bike)
          if bike.id == 3 then hud.panel({ anchor = 'bottom_right', width = 300, height = 300, color = '#ff00ff', opacity = 1 }) end
        end)";
    desk.write_mod("m", init);
    let shot = desk.run("shot --mod m --players 4 --at 1 --size 640x360 -o x.png --json").exits(0).json();
    assert_eq!(shot["hash"], desk.run("race --mod m --players 4 --seconds 1 --json").json()["hash"]);
    let mut png =
        png::Decoder::new(BufReader::new(std::fs::File::open(desk.path("x.png")).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; 640 * 360 * 3];
    png.next_frame(&mut pixels).unwrap();
    let quarters_with = |is_it: fn(&[u8]) -> bool| {
        let mut counts = [0; 4];
        pixels
            .chunks(3)
            .enumerate()
            .filter(|(_, rgb)| is_it(rgb))
            .for_each(|(at, _)| counts[at / 640 / 180 * 2 + at % 640 / 320] += 1);
        counts.map(|count| count > 100)
    };
    assert_eq!(quarters_with(|rgb| rgb[0] < 60 && rgb[1] > 225 && rgb[2] < 60), [false, true, false, false]);
    assert_eq!(quarters_with(|rgb| rgb == [255, 0, 255]), [false, false, true, false]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter; ./check installs them and runs this"]
fn two_seats_are_driven_from_one_keyboard_and_the_menu_plays_their_replay() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let probe = "on.go(function() for _, bike in world.bikes do bike:give('base:boost') end end)
        on.use(function(bike) if bike.is_player then print(bike.name, 'used') end end)
        on.tick(function()
          local one, two = world.bikes[1], world.bikes[2]
          if two.is_player and race.phase == 'running' and world.tick % 10 == 0 then
            print(two.class, `{one.throttle} {one.steer} | {two.throttle} {two.steer}`)
          end
        end)";
    desk.write_mod("m", probe);
    let mut game = x.open(&desk, "--mod m --mod guns --bikes 2");
    x.xdotool("search --name Pitlane windowsize 480 270 mousemove 1200 700");
    x.xdotool("key Down Return w Up Right space Return Return");
    game.until("guns:wasp\t0 0 | 0 0");
    x.xdotool("keydown w keydown Left");
    game.until("1 0 | 0 -1");
    x.xdotool("keyup w keyup Left keydown Up keydown d");
    game.until("0 1 | 1 0");
    x.xdotool("keyup Up keyup d key Return");
    game.until("Player 2\tused");
    x.xdotool("key space");
    game.until("Player 1\tused");

    // To the title, and from there to the newest replay, which is run through as it opens.
    x.xdotool("key Escape Up Up Return Down Down Down Return Return");
    game.until("1 0 | 0 -1");
    game.until("Player 2\tused");
    x.xdotool("key 2 b Escape Up Return");
    assert!(game.child.wait().unwrap().success());
    desk.run(&format!("replay {} --verify", kept(&desk))).exits(0).says("0 1 | 1 0");
}

#[test]
fn check_warns_of_what_goes_wrong_only_for_a_second_player() {
    let desk = Desk::new();
    desk.write_mod(
        "m",
        "on.start(function() world.bikes[1].state.n = 0 end)\non.draw(function(bike) assert(bike.state.n) end)",
    );
    assert!(desk.run("check m").exits(0).says("init.lua:2: with two players").stdout.contains("1 warning"));
}
