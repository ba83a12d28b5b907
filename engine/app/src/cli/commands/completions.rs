//! `pitlane completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::args::Cli;
use crate::common::terminal::{self, Outcome};

pub(crate) fn run(shell: Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "pitlane", &mut script);
    terminal::page(String::from_utf8_lossy(&script));
    Ok(())
}
