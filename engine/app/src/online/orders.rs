//! What a server is told by whoever runs it, and what it answers.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Instant;

use pitlane_net::{Arrival, Packet, Rules};
use pitlane_script::Report;
use pitlane_sim::BikeId;

use crate::common::BUILD;
use crate::common::launch::Launch;

/// How a server is to be run.
pub(crate) struct Terms {
    pub(crate) launch: Launch,
    pub(crate) rules: Rules,
    /// `None` for one that only its host plays on.
    pub(crate) listen: Option<SocketAddr>,
    /// Each race is stopped after this much game time.
    pub(crate) seconds: Option<f64>,
    /// Where each race is recorded, in place of the replays folder.
    pub(crate) record: Option<PathBuf>,
    pub(crate) watches: bool,
}

impl Terms {
    /// For a host who starts each race, and lets nobody in.
    pub(crate) fn new(launch: Launch) -> Self {
        let mut rules = Rules::default();
        (rules.build, rules.quorum) = (BUILD.into(), None);
        Self { launch, rules, listen: None, seconds: None, record: None, watches: true }
    }
}

/// What only the host can ask for.
pub(crate) enum Order {
    /// Makes this the next race.
    Plan(Box<Launch>),
    Start,
    EndRace,
    Pause(bool),
    Rewind(u64),
    Console {
        me: BikeId,
        mod_id: String,
        line: String,
    },
    Kick {
        player_id: String,
        is_ban: bool,
    },
    Stop,
}

/// All that a server waits for.
pub(crate) enum Mail {
    Network(Arrival),
    FromHost(Packet, Instant),
    Order(Order),
}

impl From<Arrival> for Mail {
    fn from(arrival: Arrival) -> Self {
        Self::Network(arrival)
    }
}

/// What the host's window hears from its server.
pub(crate) enum Reply {
    Packet(Packet, Instant),
    Console(Result<String, String>),
    /// Those that have not been mended, a save that did not load among them.
    Errors(Vec<Report>),
    News(String),
}
