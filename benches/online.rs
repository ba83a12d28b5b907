//! Online play with real programs, by the real clock. `cargo bench --bench online -- NAME` runs those whose name has NAME in it.

#[path = "../tests/end_to_end/relay.rs"]
mod relay;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;

/// A running `pitlane`, and the lines of its stderr with their times.
struct Program(Child, Receiver<(Instant, String)>);

impl Program {
    fn start(folder: &Path, args: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pitlane"));
        command.args(args.split(' ')).current_dir(folder).env("XDG_CONFIG_HOME", folder).env("XDG_DATA_HOME", folder);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), channel());
        std::thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|it| sender.send((Instant::now(), it)))
        });
        Self(child, lines)
    }

    fn until(&self, text: &str) -> (Instant, String) {
        self.1.iter().find(|(_, line)| line.contains(text)).expect(text)
    }

    fn results(&mut self) -> Value {
        serde_json::from_reader(self.0.stdout.take().unwrap()).unwrap()
    }

    /// In seconds, of all its threads. Linux alone tells.
    fn cpu(&self) -> f64 {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.0.id())).into_iter().flatten().flatten();
        let stats = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")).ok());
        stats.filter_map(|stats| stats.split(' ').next()?.parse::<f64>().ok()).sum::<f64>() / 1e9
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// A server, its clients once they ride, and the address that those have joined.
fn gather(folder: &Path, args: &str, clients: usize, is_poor: bool) -> (Program, Vec<Program>, String) {
    let server =
        Program::start(folder, &format!("serve --listen 127.0.0.1:0 --players {clients} --races 1 --json {args}"));
    let address = server.until("listening on").1.rsplit(' ').next().unwrap().to_owned();
    let address = if is_poor { relay::poor_way_to(&address) } else { address };
    let join = |index| Program::start(folder, &format!("join {address} --autopilot --json --name P{index}"));
    let clients: Vec<Program> = (0..clients).map(join).collect();
    clients.iter().for_each(|client| _ = client.until("riding bike"));
    (server, clients, address)
}

/// The CPU is that of the race's seconds 10 to 30, if it lasts so long. Each other figure is the worst client's.
fn race(folder: &Path, args: &str, clients: usize, is_poor: bool) -> String {
    let (mut server, mut clients, _) = gather(folder, args, clients, is_poor);
    let [before, after] = [10, 20].map(|seconds| {
        std::thread::sleep(Duration::from_secs(seconds));
        [server.cpu(), clients[0].cpu()]
    });
    let [server_cpu, client_cpu] = [0, 1].map(|index| (after[index] - before[index]) / 20.0 * 100.0);
    let (decided, seen): (_, Vec<Value>) = (server.results(), clients.iter_mut().map(Program::results).collect());
    assert!(seen.iter().all(|it| it["hash"] == decided["hash"] && it["net"]["desyncs"] == 0));
    let seconds = decided["ticks"].as_f64().unwrap() / 60.0;
    let cpu = if seconds > 32.0 { format!("; CPU {server_cpu:.1} % and {client_cpu:.1} %") } else { String::new() };
    let worst = |figure: &str| seen.iter().map(|it| it["net"][figure].as_f64().unwrap()).fold(0.0, f64::max);
    format!(
        "{seconds:.0} s with one hash; late {:.2} %; correction {:.3} m; down {:.0} B/s, up {:.0} B/s{cpu}",
        worst("late_inputs") / seconds / 60.0 * 100.0,
        worst("correction_p99_m"),
        worst("received_bytes") / seconds,
        worst("sent_bytes") / seconds,
    )
}

/// From a save to its code having run in the last of eight confirmed games.
fn saves(folder: &Path) -> String {
    let save = |number: usize| {
        let code = format!(
            "on.tick(function() if state.n ~= {number} then state.n = {number} print('save {number}.') end end)"
        );
        std::fs::write(folder.join("m/init.lua"), code).unwrap();
        Instant::now()
    };
    std::fs::create_dir(folder.join("m")).unwrap();
    std::fs::write(folder.join("m/mod.json"), r#"{"id": "m"}"#).unwrap();
    save(0);
    let (_server, clients, _) = gather(folder, "--mod m --watch", 8, true);
    let time = |number| {
        std::thread::sleep(Duration::from_secs(1));
        let saved = save(number);
        clients.iter().map(|client| client.until(&format!("save {number}.")).0 - saved).max().unwrap()
    };
    let mut times: Vec<Duration> = (1..=30).map(time).collect();
    times.sort();
    format!("median {:.0?}, slowest of 30 {:.0?}", times[15], times[29])
}

/// From starting the program to riding.
fn late_join(folder: &Path) -> String {
    let (_server, _clients, address) = gather(folder, "--laps 30 --bikes 8", 4, true);
    std::thread::sleep(Duration::from_secs(300));
    let (started, client) = (Instant::now(), Program::start(folder, &format!("join {address} --autopilot")));
    format!("{:.1?}", client.until("riding bike").0 - started)
}

fn main() {
    type Trial = fn(&Path) -> String;
    let trials: [(&str, Trial); 7] = [
        ("clean, 8 clients", |folder| race(folder, "--seconds 60", 8, false)),
        ("clean, 16 clients", |folder| race(folder, "--laps 2", 16, false)),
        ("poor, race", |folder| race(folder, "--laps 2", 8, true)),
        ("poor, skirmish", |folder| race(folder, "--mode skirmish", 8, true)),
        ("poor, vault", |folder| race(folder, "--mode vault", 8, true)),
        ("poor, saves", saves),
        ("poor, joining after 5 minutes", late_join),
    ];
    let wanted = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    for (name, trial) in trials.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        println!("{name}: {}", trial(tempfile::tempdir().unwrap().path()));
    }
}
