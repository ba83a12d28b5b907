//! The arguments of `race`, `replay`, `balance` and `shot`. The doc comments here are their `--help`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use pitlane_sim::MAX_SEATS;

use super::race_options::{ModOptions, Preparation, RaceOptions};
use super::values::{ending, key_and_value, seconds, size};
use crate::client::preferences::Graphics;
use crate::client::seats::MAX_LOCAL;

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
