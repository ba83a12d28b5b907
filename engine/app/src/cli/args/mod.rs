//! The commands, with their examples. The doc comments here are their `--help`, and the files beside this have their arguments.

mod assets;
mod authoring;
mod mods;
mod online;
mod race_options;
mod racing;
mod values;

use std::path::PathBuf;

use clap::{Parser, Subcommand, value_parser};

pub(crate) use self::assets::{ImportArgs, MusicArgs, ViewArgs};
pub(crate) use self::authoring::{ApiArgs, CheckArgs, CopyArgs, NewArgs, PackArgs, TestArgs};
pub(crate) use self::mods::{ModsArgs, ModsCommand, PublishArgs, Rehearsal, SetCommand, SourceCommand, YankArgs};
pub(crate) use self::online::{JoinArgs, ServeArgs, ServerArgs};
use self::race_options::Preparation;
pub(crate) use self::race_options::RaceOptions;
pub(crate) use self::racing::{BalanceArgs, RaceArgs, ReplayArgs, ShotArgs};
use self::values::percent;
use crate::client::seats::MAX_LOCAL;

const EXAMPLES: &str = "Examples:
  pitlane                          open the game; saving a Lua file changes the race
  pitlane new my-mod               make a mod to start from
  pitlane play --mod my-mod        race with just the stock game and your mod
  pitlane host --mod my-mod        let friends join; the mod is sent to them
  pitlane race --json              a whole race without a window
  pitlane test my-mod              run a mod's tests
  pitlane api bike:hit             look something up
  pitlane help balance             any command's options, with examples

Exit status: 0 no error, 1 an error was reported, 2 wrong usage.";

fn examples(lines: &[&str]) -> String {
    lines.iter().fold("Examples:".to_owned(), |text, line| format!("{text}\n  pitlane {line}"))
}

/// A hover-bike combat racer whose gameplay is Lua that you edit while the race runs.
#[derive(Parser)]
#[command(version = crate::common::BUILD, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) race: RaceOptions,
    /// With no display, print the results as JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Look for saves several times a second, where the system does not announce them, as on a network drive
    #[arg(long, global = true)]
    pub(crate) poll: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Go straight into a race
    #[command(after_help = examples(&["play mesa --set base:difficulty=hard", "play --mod my-mod", "play --mode skirmish", "play --exec \"me:give('base:mine')\"", "play --players 2", "play --mod my-mod --lag 150 --loss 5"]))]
    Play {
        /// A track file, or a name such as lagoon, my:hill or mod:name
        track: Option<PathBuf>,
        /// Split the screen for this many people, who join with a key or a button
        #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_LOCAL as i64), default_value = "1")]
        players: u8,
        /// Play against a server in this program, with this round trip
        #[arg(long, value_name = "MS", value_parser = value_parser!(u16).range(0..=900), conflicts_with = "players")]
        lag: Option<u16>,
        /// The same, losing this share of the packets each way
        #[arg(long, value_name = "PERCENT", value_parser = percent, conflicts_with = "players")]
        loss: Option<f64>,
        #[command(flatten)]
        preparation: Preparation,
        #[command(flatten)]
        race: RaceOptions,
    },
    /// Race, and let others join over the network
    #[command(after_help = examples(&["host --mod my-mod", "host mesa --players 3 --password secret"]))]
    Host(ServerArgs),
    /// Run a server alone, with no window
    #[command(after_help = examples(&["serve --config server.json", "serve --listen 127.0.0.1:0 --players 2 --races 1 --json"]))]
    Serve(ServeArgs),
    /// Join somebody's game
    #[command(after_help = examples(&["join 192.168.1.20 --name Ada", "join 127.0.0.1:47800 --autopilot --json"]))]
    Join(JoinArgs),
    /// Open the track editor
    #[command(after_help = examples(&["edit my-track.json", "edit lagoon"]))]
    Edit {
        /// A track file, which may be new, or a name such as lagoon, my:hill or mod:name
        track: Option<PathBuf>,
        #[command(flatten)]
        race: RaceOptions,
    },
    /// Run a race without a window, with the players' bikes on autopilot
    #[command(after_help = examples(&["race --seed 7 --json", "race --mod my-mod --watch", "race mesa --record mesa.replay"]))]
    Race(RaceArgs),
    /// Watch a recorded race, or check that it still runs the same
    #[command(after_help = examples(&["replay mesa.replay --at 25", "replay mesa.replay --verify"]))]
    Replay(ReplayArgs),
    /// Run many AI races, and report what each item did
    #[command(after_help = examples(&["balance --races 200 --html report.html", "balance --mod my-mod --without my-mod", "balance --versus base:mine.damage=60", "balance --merge a.json b.json"]))]
    Balance(BalanceArgs),
    /// Save a picture of one moment of a race; needs no display
    #[command(after_help = examples(&["shot midtown --at 12 -o midtown.png"]))]
    Shot(ShotArgs),
    /// Show a model or a look on a turntable, with its size, clips and problems
    #[command(after_help = examples(&["view models/bike.glb", "view bike.glb --clip drive --at 0.5 -o bike.png", "view my-mod:can --mod my-mod"]))]
    View(ViewArgs),
    /// Write a theme's tune, or the menu's, to a WAV file that loops
    #[command(after_help = examples(&["music canyon -o canyon.wav --last-lap"]))]
    Music(MusicArgs),
    /// Make a track from GPX, KML, KMZ, GeoJSON, CSV or a King Tide track
    #[command(after_help = examples(&["import circuit.geojson -o circuit.json --scale 0.5", "import climb.gpx -o climb.json --stage", "import log.csv -o lap.json --columns _,lat,lon"]))]
    Import(ImportArgs),
    /// Make a working mod to start from, with a test and an editor set-up
    #[command(after_help = examples(&["new my-mod", "new my-world --template theme"]))]
    New(NewArgs),
    /// Copy a bundled mod into a folder, to read and change
    #[command(after_help = examples(&["copy grenade", "copy base my-game"]))]
    Copy(CopyArgs),
    /// Pack a mod, or a track with its own models, into a zip to share
    #[command(after_help = examples(&["pack my-mod -o my-mod.zip", "pack hill.json -o hill.zip"]))]
    Pack(PackArgs),
    /// Check and test a mod, and add it to an index that any web server can serve
    #[command(after_help = examples(&["publish my-mod --index site"]))]
    Publish(PublishArgs),
    /// Withdraw a published version, so that it is chosen no more
    #[command(after_help = examples(&["yank my-mod 1.0.1 --index site"]))]
    Yank(YankArgs),
    /// Find, install, update and switch mods
    #[command(after_help = examples(&["mods source add https://example.org/mods", "mods search rocket", "mods install my-mod@^1", "mods install my-mod.zip", "mods update --dry-run", "mods disable guns"]))]
    Mods(ModsArgs),
    /// Load mods and tracks, and report what is wrong with them
    #[command(after_help = examples(&["check my-mod my-track.json"]))]
    Check(CheckArgs),
    /// Run mods' Lua tests
    #[command(after_help = examples(&["test my-mod --watch", "test my-mod --junit results.xml --coverage lcov.info"]))]
    Test(TestArgs),
    /// Print the Lua API's reference, or one entry of it
    #[command(after_help = examples(&["api bike:hit", "api --set-up my-mod"]))]
    Api(ApiArgs),
    /// Print a script that makes a shell complete these commands
    #[command(after_help = examples(&["completions bash > ~/.local/share/bash-completion/completions/pitlane", "completions zsh > ~/.zfunc/_pitlane   # a folder in fpath", "completions fish > ~/.config/fish/completions/pitlane.fish"]))]
    Completions {
        shell: clap_complete::Shell,
        /// List the names that may follow these words; the script calls this
        #[arg(last = true, hide = true)]
        words: Vec<String>,
    },
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        for command in Cli::command().get_subcommands() {
            for line in command.get_after_help().unwrap().to_string().lines().skip(1) {
                let parsed = Cli::try_parse_from(line.split_whitespace().take_while(|word| *word != ">"));
                assert!(parsed.is_ok() && line.contains(command.get_name()), "{line}");
            }
        }
    }
}
