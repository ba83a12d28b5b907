//! The command line: reads the arguments, and runs the command that they name.

mod args;
mod commands;
mod language_server;
mod outputs;
mod results;
mod templates;

use clap::Parser;

use self::args::{Cli, Command};
use crate::common::terminal::{self, Outcome};
use crate::common::watch;

pub(crate) fn run() -> Outcome {
    match Cli::try_parse() {
        Ok(cli) => dispatch(cli),
        Err(wrong_usage) if wrong_usage.use_stderr() => wrong_usage.exit(),
        Err(help) => {
            terminal::note_written(help.print());
            Ok(())
        }
    }
}

fn dispatch(cli: Cli) -> Outcome {
    if cli.poll {
        watch::always_poll();
    }
    match cli.command {
        None => commands::play::open(cli.race, cli.json),
        Some(Command::Play { track, players, lag, loss, preparation, race }) => {
            let launch = preparation.apply(race.launch_for(players, track));
            match (lag, loss) {
                (None, None) => commands::play::run(launch, race.seed.is_some()),
                _ => commands::play::lagged(launch, lag, loss),
            }
        }
        Some(Command::Host(args)) => commands::play::host(&args),
        Some(Command::Serve(args)) => commands::serve::run(&args),
        Some(Command::Join(args)) => commands::play::join(args),
        Some(Command::Edit { track, race }) => commands::play::edit(track, &race),
        Some(Command::Race(args)) => commands::race::run(&args),
        Some(Command::Replay(args)) => commands::replay::run(&args),
        Some(Command::Balance(args)) => commands::balance::run(&args),
        Some(Command::Shot(args)) => commands::shot::run(&args),
        Some(Command::View(args)) => commands::view::run(&args),
        Some(Command::Music(args)) => commands::music::run(&args),
        Some(Command::Import(args)) => commands::import::run(&args),
        Some(Command::New(args)) => commands::authoring::new(&args),
        Some(Command::Copy(args)) => commands::authoring::copy(&args),
        Some(Command::Pack(args)) => commands::authoring::pack(&args),
        Some(Command::Publish(args)) => commands::publish::run(&args),
        Some(Command::Yank(args)) => commands::publish::yank(&args),
        Some(Command::Mods(args)) => commands::mods::run(&args),
        Some(Command::Check(args)) => commands::check::run(&args),
        Some(Command::Test(args)) => commands::test::run(&args),
        Some(Command::Api(args)) => commands::api::run(&args),
        Some(Command::Completions { shell, words }) => commands::completions::run(shell, &words),
    }
}
