//! The `pitlane` program: its commands, the window, the HUD, sound and file watching.

mod audio;
mod balance;
mod bundled;
mod cli;
mod commands;
mod console;
mod controls;
mod devtools;
mod editing;
mod gamepad;
mod hud;
mod launch;
mod markup;
mod menu;
mod play;
mod preferences;
mod records;
mod replays;
mod review;
mod screen;
mod spectator;
mod stored;
mod synth;
mod telemetry;
mod trial;
mod typing;
mod watch;
mod window;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::{Cli, Command};
use crate::console::Failure;

/// The version, and a hash of the sources that decide a race.
const BUILD: &str = env!("PITLANE_BUILD");

fn main() -> ExitCode {
    quieten_mesa();
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => commands::play::open(cli.race, cli.json),
        Some(Command::Play { track, race }) => commands::play::run(track, race),
        Some(Command::Edit { track, race }) => commands::play::edit(track, &race),
        Some(Command::Race(args)) => commands::race::run(&args),
        Some(Command::Replay(args)) => commands::replay::run(&args),
        Some(Command::Balance(args)) => commands::balance::run(&args),
        Some(Command::Shot(args)) => commands::shot::run(&args),
        Some(Command::Import(args)) => commands::import::run(&args),
        Some(Command::New(args)) => commands::authoring::new(&args),
        Some(Command::Copy(args)) => commands::authoring::copy(&args),
        Some(Command::Pack(args)) => commands::authoring::pack(&args),
        Some(Command::Mods(args)) => commands::mods::run(&args),
        Some(Command::Check(args)) => commands::check::run(&args),
        Some(Command::Test(args)) => commands::test::run(&args),
        Some(Command::Api(args)) => commands::api::run(&args),
        Some(Command::Completions { shell }) => commands::completions::run(shell),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::from(1),
        Err(Failure::Message(message)) => {
            console::error(message);
            ExitCode::from(1)
        }
    }
}

/// Without this variable, as in most containers, Mesa's search for a Wayland display prints a false "error:" line.
#[expect(unsafe_code, reason = "no other thread has started yet")]
fn quieten_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}
