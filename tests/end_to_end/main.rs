//! Runs the real program, as its users do.

mod art;
mod authoring;
mod balance;
mod camera;
mod commands;
mod fixtures;
mod importing;
mod indexes;
mod lasting;
mod layers;
mod losses;
mod lua;
#[cfg(target_os = "linux")]
mod memory;
mod mistakes;
#[cfg(target_os = "linux")]
mod nearby;
mod online;
mod packs;
mod racing;
mod relay;
mod replay;
mod seats;
mod sharing;
mod tracks;
mod watch;
mod window;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// A scratch folder to work in, with no display and none of the user's settings.
struct Desk(tempfile::TempDir);

struct Finished {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// A mod in the folder of its id.
    fn write_mod(&self, id: &str, init: &str) {
        let name = id.rsplit('/').next().unwrap();
        self.write(&format!("{id}/init.lua"), init);
        self.write(&format!("{id}/mod.json"), format!(r#"{{"id": "{name}", "version": "1.0.0", "api": 1}}"#));
    }

    /// Makes the folder a checkout of its own, with a copy of the stock game.
    fn copy_stock_game(&self) {
        copy(&Path::new(ROOT).join("scripts"), &self.path("scripts"));
        std::fs::create_dir(self.path("mods")).unwrap();
    }

    fn edit(&self, name: &str, from: &str, to: &str) {
        let text = std::fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(from), "{name} has no {from:?}");
        self.write(name, text.replacen(from, to, 1));
    }

    /// `args` are split at spaces.
    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pitlane"));
        command.args(args.split_whitespace()).current_dir(self.0.path()).env("XDG_CONFIG_HOME", self.path("config"));
        command.env("XDG_DATA_HOME", self.path("data")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        for proxy in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(proxy).env_remove(proxy.to_uppercase());
        }
        match self.path("scripts").is_dir() {
            true => command.env("PITLANE_CHECKOUT", self.0.path()),
            false => command.env("PITLANE_CHECKOUT", ROOT),
        };
        command
    }

    fn run(&self, args: &str) -> Finished {
        Finished::of(&mut self.command(args))
    }
}

impl Finished {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.stderr.replace('\\', "/").contains(text), "expected {text:?} in:\n{}", self.stderr);
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A program that goes on running, and the lines of its stderr.
struct Running {
    child: Child,
    lines: Receiver<String>,
    seen: Vec<String>,
}

impl Running {
    fn start(command: &mut Command) -> Self {
        Self::with_output(command, Stdio::null())
    }

    fn with_output(command: &mut Command, stdout: Stdio) -> Self {
        let mut child = command.stdout(stdout).stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (child.stderr.take().unwrap(), channel());
        std::thread::spawn(move || {
            BufReader::new(stderr).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines, seen: Vec::new() }
    }

    /// Reads on to the next line with `text`.
    #[track_caller]
    fn until(&mut self, text: &str) -> String {
        let line = self.within(PATIENCE, text);
        line.unwrap_or_else(|| panic!("no line with {text:?} came; there were:\n{}", self.seen.join("\n")))
    }

    fn within(&mut self, time: Duration, text: &str) -> Option<String> {
        let deadline = Instant::now() + time;
        while let Ok(line) = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            self.seen.push(line.clone());
            if line.contains(text) {
                return Some(line);
            }
        }
        None
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { _ = std::fs::copy(from, to).unwrap() }
    }
}
