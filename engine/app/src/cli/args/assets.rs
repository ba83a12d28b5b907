//! The arguments of `view`, `music` and `import`. The doc comments here are their `--help`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use pitlane_track::UpAxis;

use super::race_options::ModOptions;
use super::values::{ending, scale, seconds, size, up_axis, width};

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
