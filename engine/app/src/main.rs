//! The `pitlane` program. Its parts, each of which imports only from those above it in this list:
//!
//! - `common`: starting a race, watching files, and the terminal.
//! - `balance`: many AI races, and the report on them.
//! - `online`: running a server, reaching one, and what is kept on disk for that.
//! - `client`: what a player sees and touches: the window, input, HUD, sound and menus.
//! - `studio`: what modders and designers add to that: the console, the profiler, rewinding and the editor's host.
//! - `cli`: the commands.

mod balance;
mod cli;
mod client;
mod common;
mod online;
mod studio;

use std::process::ExitCode;

use crate::common::terminal::{self, Failure};

fn main() -> ExitCode {
    quieten_mesa();
    let failures = [cli::run(), terminal::check_output()].into_iter().filter_map(Result::err);
    failures.fold(ExitCode::SUCCESS, |_, failure| {
        if let Failure::Message(message) = failure {
            terminal::error(message);
        }
        ExitCode::from(1)
    })
}

/// Without this variable, as in most containers, Mesa's search for a Wayland display prints a false "error:" line.
#[expect(unsafe_code, reason = "no other thread has started yet")]
fn quieten_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}
