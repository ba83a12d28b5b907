//! Two real windows on a local network of the test's own: two network namespaces and a cable between them.

use super::window::Xvfb;
use super::*;

/// A network namespace, which lasts as long as the program that holds it.
struct Machine(Running);

impl Machine {
    fn start(unshare: &mut Command) -> Self {
        let mut holder =
            Running::start(unshare.args(["sh", "-c", "ip link set lo up && echo up >&2 && exec sleep 900"]));
        holder.until("up");
        Self(holder)
    }

    fn pair() -> [Self; 2] {
        let one = Self::start(Command::new("unshare").args(["--map-root-user", "--net"]));
        let two = Self::start(&mut one.inside(Command::new("unshare").arg("--net")));
        one.ip(&format!("link add name cable type veth peer name cable netns {}", two.0.child.id()));
        for (machine, address) in [(&one, "192.0.2.1/24"), (&two, "192.0.2.2/24")] {
            machine.ip(&format!("address add {address} dev cable"));
            machine.ip("link set cable up");
        }
        [one, two]
    }

    fn inside(&self, plain: &Command) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--user", "--net", "--preserve-credentials", "--target", &self.0.child.id().to_string()]);
        command.arg(plain.get_program()).args(plain.get_args());
        command.current_dir(plain.get_current_dir().unwrap_or(Path::new(ROOT)));
        for (name, value) in plain.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    fn ip(&self, args: &str) {
        Finished::of(&mut self.inside(Command::new("ip").args(args.split(' ')))).exits(0);
    }

    /// The title screen, and then its Online page.
    fn go_online(&self, name: &str, desk: &Desk, args: &str) -> (Xvfb, Running) {
        desk.write("config/pitlane/settings.json", format!(r#"{{"version": 1, "name": "{name}"}}"#));
        let x = Xvfb::start();
        let game = x.show(&mut self.inside(&desk.command(args)));
        x.xdotool("search --name Pitlane windowsize 480 270 mousemove 1200 700 key Down Down Return");
        (x, game)
    }
}

/// A game that has been found is the last row but Back. Until then that is the password's, and it starts over, waiting longer.
fn join_nearby_game(x: &Xvfb, game: &mut Running) {
    for seconds in [3, 10, 30] {
        x.xdotool(&format!("sleep {seconds} key Up Up Return"));
        if game.within(Duration::from_secs(15), "has joined").is_some() {
            return;
        }
        x.xdotool("key Escape sleep 2 key Escape Escape Return");
    }
    panic!("it has joined no game:\n{}", game.seen.join("\n"));
}

#[test]
#[ignore = "needs Xvfb, xdotool, iproute2, network namespaces and a graphics adapter; ./check runs this"]
fn one_window_hosts_and_another_finds_it_fetches_its_mod_and_races_to_the_results() {
    let ([here, there], hosts, guests) = (Machine::pair(), Desk::new(), Desk::new());
    let carrier = "on.tick(function()
          for _, bike in ipairs(world.bikes) do
            if race.phase == 'running' and bike.throttle == 1 then bike:teleport(track.at(bike.distance + 8).position + vec(0, 0, 1.2)) end
          end
        end)
        on.go(function() print('go') end)
        on.finish(function(bike) print('finished', bike.name) end)";
    hosts.write_mod("carrier", carrier);
    let (host_x, mut host) = here.go_online("Ada", &hosts, "--mod carrier --laps 1 --bikes 2");
    host_x.xdotool("key Return");
    host.until("invitation: pitlane://192.0.2.1:47800/");

    let (guest_x, mut guest) = there.go_online("Bo", &guests, "--no-mods");
    join_nearby_game(&guest_x, &mut guest);
    host.until("Bo has joined");
    let has_fetched = || {
        let mut files = guests.path("data/pitlane/downloads").read_dir().into_iter().flatten().flatten();
        files.any(|file| std::fs::read(file.path()).is_ok_and(|bytes| bytes == carrier.as_bytes()))
    };
    assert!(!has_fetched());
    // Enter does nothing until the question is on the screen.
    let agree = |_| {
        guest_x.xdotool("key Return sleep 3");
        has_fetched()
    };
    assert!((0..20).any(agree));
    host_x.xdotool("key Return keydown w");
    host.until("the race starts: Race on Lagoon, with 2 of 2 bikes ridden");
    guest_x.xdotool("keydown w");
    guest.until("[carrier] finished\tBo");
    host.until("back in the lobby");
    host_x.xdotool("keyup w");

    let replay = |desk: &Desk| {
        let file = desk.path("data/pitlane/replays").read_dir().unwrap().next().unwrap().unwrap().path();
        desk.run(&format!("replay {} --json", file.display())).exits(0).json()["hash"].take()
    };
    drop(host);
    guest.until("the connection to the server is lost");
    assert_eq!(replay(&guests), replay(&hosts));
}
