//! Every command's arguments. The doc comments here are its `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use pitlane_sim::MAX_SEATS;
use pitlane_track::UpAxis;

use super::mods_args::{ModsArgs, PublishArgs, YankArgs};
use super::online_args::{JoinArgs, ServeArgs, ServerArgs};
use super::race_options::{ModOptions, Preparation, RaceOptions};
use super::templates::Template;
use super::values::{ending, key_and_value, percent, scale, seconds, size, up_axis, width};
use crate::client::preferences::Graphics;
use crate::client::seats::MAX_LOCAL;

const EXAMPLES: &str = "Examples:
  pitlane                          race four AI bikes; saving a Lua file changes the race
  pitlane new my-mod               make a mod to start from
  pitlane play --mod my-mod        race with just the stock game and your mod
  pitlane host --mod my-mod        let friends join; they need install nothing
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

#[derive(Args, Default)]
pub(crate) struct RaceArgs {
    /// A track file, or a name such as lagoon, my:hill or mod:name
    pub(crate) track: Option<PathBuf>,
    /// Stop after this much game time, the freeze included
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub(crate) seconds: Option<f64>,
    /// How many of the first bikes are players', on autopilot [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=MAX_SEATS as i64))]
    pub(crate) players: Option<u8>,
    /// Run in real time, and reload scripts when they are saved
    #[arg(long)]
    pub(crate) watch: bool,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) preparation: Preparation,
    /// Print the results as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) race: RaceOptions,
}

#[derive(Args)]
pub(crate) struct ReplayArgs {
    /// From `race --record`, or from the replays folder, where every race in a window is kept
    pub(crate) file: PathBuf,
    /// Run it again without a window, and compare its hashes
    #[arg(long)]
    pub(crate) verify: bool,
    /// Open it paused at this moment, in seconds of game time
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "verify")]
    pub(crate) at: Option<f64>,
    /// Print the verdict as one JSON value; implies --verify
    #[arg(long, conflicts_with = "at")]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) mods: ModOptions,
}

#[derive(Args)]
pub(crate) struct BalanceArgs {
    /// A track file, or a name such as lagoon, my:hill or mod:name
    pub(crate) track: Option<PathBuf>,
    /// How many, with the seeds from --seed on
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000), default_value = "100")]
    pub(crate) races: u32,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Change a param, as in base:mine.damage=30; repeatable
    #[arg(long = "param", value_name = "ID.KEY=VALUE", value_parser = key_and_value)]
    pub(crate) params: Vec<(String, String)>,
    /// Compare with the same races under another value of a setting or a param; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub(crate) versus: Vec<(String, String)>,
    /// Compare with the same races with this mod added; repeatable
    #[arg(long, value_name = "MOD")]
    pub(crate) with: Vec<PathBuf>,
    /// Compare with the same races without this mod; repeatable
    #[arg(long, value_name = "ID")]
    pub(crate) without: Vec<String>,
    /// Race nothing, and make one report of these outputs of `balance --json`
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = [
    "track", "races", "params", "versus", "with", "without", "seed", "laps", "bikes", "mode", "settings", "mods", "no_mods",
])]
    pub(crate) merge: Vec<PathBuf>,
    /// Also write the report as one page with charts
    #[arg(long, value_name = "FILE", value_parser = ending("html"))]
    pub(crate) html: Option<PathBuf>,
    /// Print the report as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) race: RaceOptions,
}

#[derive(Args)]
pub(crate) struct ShotArgs {
    /// A track file, or a name such as lagoon, my:hill or mod:name
    pub(crate) track: Option<PathBuf>,
    /// The moment, in seconds of game time, the freeze included
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "0")]
    pub(crate) at: f64,
    /// Split the screen for this many players
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_LOCAL as i64), default_value = "1")]
    pub(crate) players: u8,
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE", value_parser = ending("png"))]
    pub(crate) output: PathBuf,
    /// In pixels
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720")]
    pub(crate) size: [u32; 2],
    /// The graphics preset; auto is low on a software adapter
    #[arg(long, value_enum, default_value = "high")]
    pub(crate) quality: Graphics,
    #[command(flatten)]
    pub(crate) preparation: Preparation,
    /// Say what was written as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) race: RaceOptions,
}

#[derive(Args)]
pub(crate) struct ViewArgs {
    /// A .glb or .gltf file, or the id of an item, a pickup, a body, an effect or a class
    #[arg(value_name = "FILE")]
    pub(crate) subject: PathBuf,
    /// Play this clip; "*" plays all of them at once
    #[arg(long, value_name = "NAME")]
    pub(crate) clip: Option<String>,
    /// The moment of the clip to picture
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "0")]
    pub(crate) at: f64,
    /// How far it is turned; 0 shows its front
    #[arg(long, value_name = "DEGREES", value_parser = value_parser!(i16).range(-360..=360), default_value = "35", allow_negative_numbers = true)]
    pub(crate) turn: i16,
    /// Write a PNG file, and open no window
    #[arg(short, long, value_name = "FILE", value_parser = ending("png"))]
    pub(crate) output: Option<PathBuf>,
    /// Of that file, in pixels
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720")]
    pub(crate) size: [u32; 2],
    /// Print the facts as one JSON value, and open no window
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) mods: ModOptions,
}

#[derive(Args)]
pub(crate) struct MusicArgs {
    /// Such as canyon, or my-mod:lava [default: the menu's]
    pub(crate) theme: Option<String>,
    /// The file to write
    #[arg(short, long, value_name = "FILE", value_parser = ending("wav"))]
    pub(crate) output: PathBuf,
    /// As it is on the last lap
    #[arg(long)]
    pub(crate) last_lap: bool,
    #[command(flatten)]
    pub(crate) mods: ModOptions,
}

#[derive(Args)]
pub(crate) struct ImportArgs {
    /// The format is told from the content
    pub(crate) file: PathBuf,
    /// The track file to write
    #[arg(short, long, value_name = "TRACK")]
    pub(crate) output: PathBuf,
    /// Multiply every length in the source by this
    #[arg(long, value_parser = scale, default_value = "1")]
    pub(crate) scale: f64,
    /// Give the whole road this width, in metres
    #[arg(long, value_parser = width)]
    pub(crate) width: Option<f64>,
    /// Make a stage, raced once from the first point to the last
    #[arg(long)]
    pub(crate) stage: bool,
    /// Make a circuit, however far apart the line's ends are
    #[arg(long = "loop", conflicts_with = "stage")]
    pub(crate) circuit: bool,
    /// Which of the file's lines to take, by name or number; by default the longest
    #[arg(long)]
    pub(crate) line: Option<String>,
    /// What a CSV's columns hold (x, y, z, lat, lon, width, right, left, or _ for none): in order, or as lat=HEADING
    #[arg(long, value_name = "LIST")]
    pub(crate) columns: Option<String>,
    /// Which of a CSV's columns is the height: y or z
    #[arg(long, value_name = "AXIS", value_parser = up_axis)]
    pub(crate) up: Option<UpAxis>,
    /// Keep what looks like a receiver's glitches, and every lap
    #[arg(long)]
    pub(crate) no_mend: bool,
    /// Say what was written as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// Mod folders, zips and track files
    #[arg(required = true)]
    pub(crate) paths: Vec<PathBuf>,
    /// Also load this mod, such as a dependency; repeatable
    #[arg(long = "mod", value_name = "MOD")]
    pub(crate) mods: Vec<PathBuf>,
    /// Print the findings as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args, Default)]
pub(crate) struct TestArgs {
    /// Mod folders, zips or ids [default: this folder if it is a mod, or else every bundled mod]
    #[arg(value_name = "DIR")]
    pub(crate) paths: Vec<PathBuf>,
    /// Run only the tests with this in their name or their file's
    #[arg(long, value_name = "TEXT")]
    pub(crate) filter: Option<String>,
    /// Run them again at each save
    #[arg(long)]
    pub(crate) watch: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
    /// List the lines that no test has run; with a file, also write the counts there as lcov
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    pub(crate) coverage: Option<Option<PathBuf>>,
    /// Also load this mod, such as a dependency; repeatable
    #[arg(long = "mod", value_name = "MOD")]
    pub(crate) mods: Vec<PathBuf>,
    /// Print the results as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct ApiArgs {
    /// Such as world, bike:hit, define.item or Shape
    pub(crate) name: Option<String>,
    /// Print the definitions file for the Lua language server
    #[arg(long, conflicts_with = "name")]
    pub(crate) definitions: bool,
    /// Write or refresh the language server's set-up in a mod's folder, with its dependencies
    #[arg(long, value_name = "DIR", conflicts_with_all = ["name", "definitions", "track_schema", "json"])]
    pub(crate) set_up: Option<PathBuf>,
    /// Print the JSON Schema of the track file
    #[arg(long, conflicts_with_all = ["name", "definitions", "json"])]
    pub(crate) track_schema: bool,
    /// Print the text as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct NewArgs {
    /// A new folder, whose name gives the mod's id
    #[arg(value_name = "DIR")]
    pub(crate) folder: PathBuf,
    /// What it starts as
    #[arg(long, value_enum, default_value = "item")]
    pub(crate) template: Template,
    /// Say what was made as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct CopyArgs {
    /// Such as grenade, or base for the stock game
    pub(crate) id: String,
    /// A new folder [default: the id]
    #[arg(value_name = "DIR")]
    pub(crate) folder: Option<PathBuf>,
    /// Say what was made as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct PackArgs {
    /// A mod's folder, a track file, or the name of one of your tracks
    #[arg(value_name = "DIR|TRACK")]
    pub(crate) folder: PathBuf,
    /// The zip to write
    #[arg(short, long, value_name = "FILE.zip", value_parser = ending("zip"))]
    pub(crate) output: PathBuf,
    /// Say what was written as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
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
