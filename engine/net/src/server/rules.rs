//! What a server is given, and what it reports.

use std::sync::Arc;

use pitlane_script::{ModSet, Options, Session};
use pitlane_sim::Terrain;

use crate::protocol::{MAX_PEOPLE, Remark, begin};

/// Names a connection. The one who gives them out never gives one twice.
pub type PeerId = u64;

#[derive(Clone)]
#[non_exhaustive]
pub struct Rules {
    /// What the server is called.
    pub name: String,
    /// The program's version, for messages.
    pub build: String,
    pub password: Option<String>,
    /// A race starts by itself once this many riders are there. With `None`, only `Server::start` starts one.
    pub quorum: Option<usize>,
    /// How many people are let in, watchers included.
    pub capacity: usize,
}

impl Default for Rules {
    fn default() -> Self {
        Self { name: "Pitlane".into(), build: String::new(), password: None, quorum: Some(1), capacity: MAX_PEOPLE }
    }
}

/// What is to be raced.
#[derive(Clone)]
#[non_exhaustive]
pub struct Plan {
    pub mods: ModSet,
    pub terrain: Arc<Terrain>,
    /// Each race adds one to the seed.
    pub options: Options,
    /// The race is stopped after this much game time.
    pub seconds: Option<f64>,
}

impl Plan {
    pub fn new(mods: ModSet, terrain: Arc<Terrain>, options: Options) -> Self {
        Self { mods, terrain, options, seconds: None }
    }

    /// The race without anybody in it.
    pub(super) fn stage(&self) -> Result<Session, String> {
        let game = begin(&self.mods, &self.terrain, &self.options, &[], &Default::default())?;
        // The real race will say the same.
        game.scripts().notices();
        Ok(Session::new(game, &self.options))
    }
}

/// Something for the log.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum Happening {
    /// Chat, or news that everybody has been told.
    Said(Remark),
    /// Why a connection was turned away or thrown out.
    Refused(String),
    /// `Server::race` is a new one, or has been rewound.
    Started,
    /// Its tape has ended, and it stays for its results.
    Ended,
    /// Everybody is back in the lobby, and has the whole tape or has had time to get it.
    Closed,
}
