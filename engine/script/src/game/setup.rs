//! What a player chooses for a race, and why a race may not start with those choices.

use std::fmt;

use glam::Vec3;
use pitlane_files::Problem;
use pitlane_sim::{MAX_BIKES, MAX_SEATS};

/// The choices for a race that a player makes. What is left out comes from the mode or the track.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    pub seed: u64,
    pub mode: Option<String>,
    pub laps: Option<u32>,
    pub bikes: Option<usize>,
    /// Settings by id, as typed.
    pub settings: Vec<(String, String)>,
    /// For a test drive: the player starts at once, from this point on the ground.
    pub from: Option<Vec3>,
}

impl Options {
    /// For those from a file or a server, which no command line has checked.
    pub fn is_in_range(&self) -> bool {
        self.bikes.is_none_or(|bikes| (1..=MAX_BIKES).contains(&bikes))
            && self.laps != Some(0)
            && self.from.is_none_or(|from| from.abs().max_element() < 1e7)
    }
}

/// Why a race cannot start. It prints with the name of the command-line option that is at fault.
#[derive(Debug)]
#[non_exhaustive]
pub enum SetupError {
    /// The stock game did not load.
    NoStockGame,
    /// The mode is not defined.
    Mode(String),
    /// A setting is not defined.
    UnknownSetting(String),
    /// A setting cannot take the value that was typed.
    Setting { id: String, cause: String },
    /// The bikes do not fit on the track's grid.
    Track(Problem),
    /// There are more seats than bikes, or than a race may have.
    Seats { seats: usize, bikes: usize },
}

impl SetupError {
    /// The message for settings that came from `option`, where the usual one says `--set`.
    pub fn naming(&self, option: &str) -> String {
        match self {
            Self::NoStockGame => "the stock game did not load, so nothing can be raced".into(),
            Self::Mode(cause) => format!("--mode: {cause}"),
            Self::UnknownSetting(cause) => format!("{option}: {cause}"),
            Self::Setting { id, cause } => format!("{option} {id}: {cause}"),
            Self::Track(problem) => problem.to_string(),
            Self::Seats { seats, .. } if *seats > MAX_SEATS => {
                format!("{seats} players are over the limit of {MAX_SEATS}")
            }
            Self::Seats { seats, bikes } => format!("--bikes: {seats} players need as many bikes, not {bikes}"),
        }
    }
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.naming("--set"))
    }
}

impl std::error::Error for SetupError {}
