//! The arguments of `check`, `test`, `api`, `new`, `copy` and `pack`. The doc comments here are their `--help`.

use std::path::PathBuf;

use clap::Args;

use super::values::ending;
use crate::cli::templates::Template;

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
