//! How long a save takes to go live: from writing a script to hearing its new `on.tick` in `pitlane race --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const SAVES: usize = 40;

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    let save = |version: usize| {
        let script = format!(
            "on.tick(function() if state.v ~= {version} then state.v = {version} print('v{version}.') end end)"
        );
        std::fs::write(folder.path().join("init.lua"), script)
    };
    std::fs::write(folder.path().join("mod.json"), r#"{"id": "bench"}"#)?;
    save(0)?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_pitlane"));
    command.args(["race", "--watch", "--mod"]).arg(folder.path());
    for bundled in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/mods"))? {
        command.arg("--mod").arg(bundled?.path());
    }
    let mut race = command.stderr(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(race.stderr.take().expect("stderr is piped")).lines().map_while(Result::ok);
    let mut hear =
        |version: usize| assert!(lines.any(|line| line.ends_with(&format!("v{version}."))), "the race ended");
    hear(0);

    let mut times = Vec::new();
    for version in 1..=SAVES {
        // Not a whole number of ticks, so that saves fall all over the tick.
        std::thread::sleep(Duration::from_millis(107));
        let saved = Instant::now();
        save(version)?;
        hear(version);
        times.push(saved.elapsed());
    }
    race.kill()?;
    race.wait()?;
    times.sort();
    println!("save to live, {SAVES} saves: median {:.0?}, slowest {:.0?}", times[SAVES / 2], times[SAVES - 1]);
    Ok(())
}
