//! The options that every command which races shares. The doc comments here are their `--help`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use pitlane_script::Options;
use pitlane_sim::{MAX_BIKES, Seat};

use super::values::key_and_value;
use crate::common::launch::{Launch, selection};

#[derive(Args, Clone, Default)]
pub(crate) struct ModOptions {
    /// Load just the stock game, this mod (a folder, a zip or an id) and its dependencies; repeatable
    #[arg(long = "mod", value_name = "MOD")]
    pub(crate) mods: Vec<PathBuf>,
    /// Load just the stock game
    #[arg(long, conflicts_with = "mods")]
    pub(crate) no_mods: bool,
}

impl ModOptions {
    /// `None` when every enabled mod is wanted.
    pub(crate) fn only(&self) -> Option<Vec<PathBuf>> {
        (self.no_mods || !self.mods.is_empty()).then(|| self.mods.clone())
    }
}

#[derive(Args, Clone, Default)]
pub(crate) struct RaceOptions {
    /// Decides everything random [default: 1; `play` takes a new one for each race]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// How many laps finish the race [default: the track's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=999))]
    pub(crate) laps: Option<u32>,
    /// The size of the field, the players included [default: the mode's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_BIKES as i64))]
    pub(crate) bikes: Option<u32>,
    /// The id of a game mode [default: base:race]
    #[arg(long, value_name = "ID")]
    pub(crate) mode: Option<String>,
    /// Change a mod's setting; repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub(crate) settings: Vec<(String, String)>,
    #[command(flatten)]
    pub(crate) mods: ModOptions,
}

impl RaceOptions {
    pub(crate) fn launch(&self, track: Option<PathBuf>) -> Launch {
        let options = Options {
            seed: self.seed.unwrap_or(1),
            mode: self.mode.clone(),
            laps: self.laps,
            bikes: self.bikes.map(|bikes| bikes as usize),
            settings: self.settings.clone(),
            from: None,
        };
        Launch { track, ..Launch::new(selection(self.mods.only()), options, Seat::party(1)) }
    }

    pub(crate) fn launch_for(&self, players: u8, track: Option<PathBuf>) -> Launch {
        Launch { seats: Seat::party(players.into()), ..self.launch(track) }
    }
}

/// What only `play`, `race` and `shot` take.
#[derive(Args, Clone, Default)]
pub(crate) struct Preparation {
    /// Run this console line in base once the race is set up; repeatable
    #[arg(long, value_name = "LUA", allow_hyphen_values = true)]
    exec: Vec<String>,
    /// Keep the mods' `storage` in this file [default: the player's own in a window, and otherwise none]
    #[arg(long, value_name = "FILE")]
    storage: Option<PathBuf>,
}

impl Preparation {
    pub(crate) fn apply(&self, launch: Launch) -> Launch {
        Launch { exec: self.exec.clone(), storage: self.storage.clone(), ..launch }
    }
}
