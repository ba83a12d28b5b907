//! `serve` and `join --autopilot`, as real programs on loopback.

use std::thread::JoinHandle;

use super::relay::poor_way_to;
use super::*;

pub(crate) struct Served {
    pub(crate) running: Running,
    pub(crate) address: String,
    invitation: String,
}

impl Served {
    pub(crate) fn start(desk: &Desk, args: &str) -> Self {
        let listen = if args.contains("--listen") { "" } else { "--listen 127.0.0.1:0" };
        let mut running = Running::with_output(&mut desk.command(&format!("serve {listen} {args}")), Stdio::piped());
        let [address, invitation] =
            ["listening on ", "invitation: "].map(|words| running.until(words).split_once(words).unwrap().1.to_owned());
        Self { running, address, invitation }
    }

    /// Waits for it to stop in good order, and returns what it has printed.
    pub(crate) fn results(mut self) -> Value {
        self.running.until("stopped");
        let results = serde_json::from_reader(self.running.child.stdout.take().unwrap()).unwrap();
        assert!(self.running.child.wait().unwrap().success(), "{}", self.running.seen.join("\n"));
        results
    }
}

#[cfg(unix)]
fn signal(program: &Running, name: &str) {
    Finished::of(Command::new("sh").args(["-c", &format!("kill -{name} {}", program.child.id())])).exits(0);
}

/// An autopilot, until the server stops.
fn join(desk: &Desk, args: &str) -> JoinHandle<Finished> {
    let mut command = desk.command(&format!("join --autopilot --json {args}"));
    std::thread::spawn(move || Finished::of(&mut command))
}

#[track_caller]
fn finish_alike(server: Served, clients: Vec<JoinHandle<Finished>>) -> Vec<Value> {
    let decided = server.results();
    let seen: Vec<Value> = clients.into_iter().map(|client| client.join().unwrap().exits(0).json()).collect();
    for results in &seen {
        assert_eq!((&results["hash"], &results["bikes"]), (&decided["hash"], &decided["bikes"]));
        assert_eq!(results["net"]["desyncs"], 0);
    }
    seen
}

#[test]
fn eight_clients_on_a_poor_network_end_with_the_servers_race_and_their_replays_verify() {
    let (desk, players) = (Desk::new(), Desk::new());
    let server = Served::start(&desk, "--players 8 --races 1 --seconds 10 --json");
    let address = poor_way_to(&server.address);
    let clients = (0..8).map(|index| join(&players, &format!("{address} --name P{index}"))).collect();
    let seen = finish_alike(server, clients);
    assert_eq!(seen[0]["bikes"].as_array().unwrap().iter().filter(|bike| bike["player"] == true).count(), 8);
    for figure in ["rtt_ms", "sent_bytes", "received_bytes"] {
        assert!(seen[0]["net"][figure].as_f64().unwrap() > 90.0, "{}", seen[0]["net"]);
    }
    assert_eq!(seen[0]["net"]["downloaded_bytes"], 0, "the bundled mods and tracks need no download");
    let replayed = players.run(&format!("replay {} --json", seen[0]["replay"].as_str().unwrap())).exits(0).json();
    assert_eq!(replayed["hash"], seen[0]["hash"]);
}

#[test]
fn a_mod_and_a_track_are_fetched_once_and_never_installed() {
    let (desk, player) = (Desk::new(), Desk::new());
    desk.write_mod("slick", "on.start(function() print('slick is here') end)");
    desk.write("floor.json", r#"{"name": "Unseen", "arena": [90, 90]}"#);
    let installed = player.run("mods --json").exits(0).stdout;
    let downloads = [0, 1].map(|_| {
        let server = Served::start(&desk, "floor.json --mod slick --races 1 --seconds 1 --json");
        let client = join(&player, &server.invitation);
        let seen = finish_alike(server, vec![client]).remove(0);
        assert!(seen["mods"].as_array().unwrap().contains(&"slick".into()) && seen["track"]["name"] == "Unseen");
        seen["net"]["downloaded_bytes"].as_u64().unwrap()
    });
    assert!(downloads[0] > 100 && downloads[1] == 0, "{downloads:?}");
    assert_eq!(player.run("mods --json").stdout, installed);
}

#[test]
#[cfg(unix)]
fn a_save_reaches_everybody_a_broken_one_nobody_and_a_signal_stops_the_server_cleanly() {
    let (desk, player) = (Desk::new(), Desk::new());
    desk.write_mod("m", "on.tick(function() if world.tick % 20 == 0 then print('old') end end)");
    let mut server = Served::start(&desk, "--mod m --watch --json");
    let mut client = Running::start(&mut player.command(&format!("join --autopilot {}", poor_way_to(&server.address))));
    client.until("[m] old");
    desk.edit("m/init.lua", "'old')", "'new'");
    server.running.until("init.lua:1");
    desk.edit("m/init.lua", "'new'", "'new')");
    client.until("[m] new");
    assert!(!client.seen.iter().any(|line| line.contains("init.lua:1")), "{:?}", client.seen);
    let mut leaver = Running::start(&mut player.command(&format!("join --autopilot {} --name L", server.address)));
    leaver.until("riding bike");
    signal(&leaver, "INT");
    assert!(leaver.child.wait().unwrap().success());
    assert_eq!(server.running.until("L has left"), "L has left");
    signal(&server.running, "TERM");
    let results = server.results();
    client.until("the server has stopped");
    assert!(client.child.wait().unwrap().success());
    let replayed = desk.run(&format!("replay {} --json", results["replay"].as_str().unwrap())).exits(0).json();
    assert_eq!(replayed["hash"], results["hash"]);
}

#[test]
fn a_killed_client_gets_its_bike_back_and_when_the_server_dies_it_says_so_and_keeps_the_replay() {
    let (desk, player) = (Desk::new(), Desk::new());
    desk.write_mod("m", "on.tick(function() if world.tick % 60 == 0 then print('tick', world.tick) end end)");
    let mut server = Served::start(&desk, "--mod m --players 2");
    let [mut other, mut killed] = ["A", "B"]
        .map(|name| Running::start(&mut player.command(&format!("join --autopilot {} --name {name}", server.address))));
    let bike = |client: &mut Running| client.until("riding bike").split(" from").next().unwrap().to_owned();
    let own = bike(&mut killed);
    killed.until("tick\t120");
    drop(killed);
    let mut again = Running::start(&mut player.command(&format!("join --autopilot {} --name B", server.address)));
    assert_eq!(bike(&mut again), own);
    server.running.child.kill().unwrap();
    let words = other.until("the connection to the server is lost");
    assert_eq!(other.child.wait().unwrap().code(), Some(1));
    let replayed = player.run(&format!("replay {} --json", words.split_once("is kept in ").unwrap().1)).exits(0).json();
    assert!(replayed["ticks"].as_u64().unwrap() >= 120);
}

#[test]
fn a_wrong_password_a_full_server_and_another_key_are_refused() {
    let (desk, player) = (Desk::new(), Desk::new());
    let mut server = Served::start(&desk, "--password sesame --max-players 1");
    let knock = |args: String| player.run(&format!("join --autopilot {args}")).exits(1);
    let (address, invitation) = (server.address.clone(), server.invitation.clone());
    knock(address.clone()).says("the server needs a password");
    knock(format!("{address} --password open")).says("the password is wrong");
    let inside = Running::start(&mut player.command(&format!("join --autopilot {address} --password sesame --name A")));
    server.running.until("A has joined");
    knock(format!("{address} --password sesame")).says("the server is full");
    Desk::new().run(&format!("serve --listen {address}")).exits(1).says("cannot listen on");
    drop((server, inside));

    let mut impostor = Served::start(&Desk::new(), &format!("--listen {address}"));
    knock(address).says("the server's key has changed");
    knock(invitation).says("the server's key is not the invitation's");
    let _invited = Running::start(&mut player.command(&format!("join --autopilot {} --name B", impostor.invitation)));
    assert!(impostor.running.until("has joined").starts_with("B "));
}

#[test]
fn a_rotation_goes_on_without_anybody_reconnecting_and_a_bad_one_is_refused_at_once() {
    let (desk, player) = (Desk::new(), Desk::new());
    desk.write("bad.json", r#"{"rotation": [{"track": "mesa"}, {"mode": "skirmsh"}]}"#);
    desk.run("serve --listen 127.0.0.1:0 --config bad.json").exits(1).says("bad.json: rotation[1]").says("skirmish");
    desk.write("bad.json", "{\n\"rotation\": [{\"trak\": \"mesa\"}]}");
    desk.run("serve --listen 127.0.0.1:0 --config bad.json").exits(1).says("bad.json:2").says("trak");
    for (turn, cause) in
        [(r#"{"laps": 0}"#, "from 1 to 999"), (r#"{"bikes": 100}"#, "from 1 to 64"), (r#""mesa""#, "a race, such as")]
    {
        desk.write("bad.json", format!("{{\n\"rotation\": [{turn}]}}"));
        desk.run("serve --listen 127.0.0.1:0 --config bad.json").exits(1).says("bad.json:2").says(cause);
    }
    desk.run("serve --listen 127.0.0.1:0 --record bad.json").exits(1).says("is not a replay");
    desk.run("serve --listen 127.0.0.1:0 --players 3 --max-players 2").exits(1).says("can never join");

    desk.write("server/floor.json", r#"{"name": "Floor", "arena": [90, 90]}"#);
    desk.write("server/server.json", r#"{"rotation": [{"track": "floor.json"}, {"mode": "skirmish"}]}"#);
    let mut server = Served::start(&desk, "--config server/server.json --races 2 --seconds 1 --json");
    let client = join(&player, &server.address);
    server.running.until("the race starts: Race on Floor");
    assert_eq!(finish_alike(server, vec![client])[0]["mode"], "skirmish:skirmish");
    assert_eq!(desk.path("data/pitlane/replays").read_dir().unwrap().count(), 2);
}

#[test]
fn check_names_a_local_that_would_spoil_the_prediction() {
    let desk = Desk::new();
    desk.write_mod("m", "local fired = 0\non.tick(function()\n  fired = fired + 1\n  state.n = fired\nend)");
    let checked = desk.run("check m");
    checked.exits(1).says("`fired`").says("online");
    desk.edit("m/init.lua", "state.n = fired", "if fired % 300 == 0 then hud.feed('again') end");
    desk.run("check m").exits(0).says("warning").says("`fired`").says("other sounds or messages");
}

#[test]
fn the_mods_inside_an_installed_program_are_served_and_need_no_download() {
    let (desk, player) = (Desk::new(), Desk::new());
    let installed = |desk: &Desk, args: &str| {
        let mut command = desk.command(args);
        command.env_remove("PITLANE_CHECKOUT");
        command
    };
    let mut server = Running::start(&mut installed(&desk, "serve --listen 127.0.0.1:0 --races 2 --seconds 1"));
    let join = format!("join --autopilot --json {}", server.until("listening on").rsplit(' ').next().unwrap());
    let clients = [installed(&player, &join), player.command(&join)];
    for client in clients.map(|mut command| std::thread::spawn(move || Finished::of(&mut command))) {
        assert_eq!(client.join().unwrap().exits(0).json()["net"]["downloaded_bytes"], 0);
    }
}

#[test]
fn a_track_that_is_saved_during_the_results_is_raced_next() {
    let (desk, player) = (Desk::new(), Desk::new());
    desk.write("floor.json", r#"{"name": "Old", "arena": [90, 90]}"#);
    let mut server = Served::start(&desk, "floor.json --no-mods --watch --seconds 1");
    let _client = Running::start(&mut player.command(&format!("join --autopilot {}", server.address)));
    server.running.until("the race ends");
    desk.edit("floor.json", "Old", "New");
    server.running.until("reloaded the track New");
    assert!(server.running.until("the race starts").contains("on New"));
}
