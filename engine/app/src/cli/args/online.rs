//! The arguments of `host`, `serve` and `join`. The doc comments here are their `--help`.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, value_parser};
use pitlane_net::{Invitation, MAX_PEOPLE};
use pitlane_sim::MAX_SEATS;

use super::race_options::RaceOptions;
use super::values::{listening, seconds};
use crate::common::launch::Launch;
use crate::common::terminal::{self, Outcome};
use crate::online::orders::Terms;

#[derive(Args)]
pub(crate) struct ServerArgs {
    /// A track file, or a name such as lagoon, my:hill or mod:name
    track: Option<PathBuf>,
    /// Where to listen, by UDP; port 0 picks one
    #[arg(long, value_name = "ADDRESS:PORT", value_parser = listening, default_value = "0.0.0.0:47800")]
    listen: SocketAddr,
    /// What players must give to be let in
    #[arg(long)]
    password: Option<String>,
    /// The server's name, or the host's
    #[arg(long)]
    pub(crate) name: Option<String>,
    /// Start when this many have joined [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_SEATS as i64))]
    pub(crate) players: Option<u8>,
    /// Let in no more than this many, watchers included
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_PEOPLE as i64), default_value = "48")]
    max_players: u8,
    /// Stop each race after this much game time, the freeze included
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<f64>,
    /// Write each race's replay here, instead of into the replays folder
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Keep the mods' `storage` in this file [default: the player's own]
    #[arg(long, value_name = "FILE")]
    storage: Option<PathBuf>,
    /// Reload scripts and the track for everybody when they are saved, as a host always does
    #[arg(long)]
    pub(crate) watch: bool,
    #[command(flatten)]
    race: RaceOptions,
}

impl ServerArgs {
    pub(crate) fn terms(&self, name: &str) -> Outcome<Terms> {
        let (players, most) = (self.players.unwrap_or(1), self.max_players);
        if players > most {
            return Err(format!("--players: {players} can never join when --max-players is {most}").into());
        } else if let Some(bikes) = self.race.bikes.filter(|bikes| *bikes < players.into()) {
            terminal::warning(format_args!("--bikes: only {bikes} of the {players} players will ride; the rest watch"));
        }
        let mut terms = Terms::new(
            Launch { storage: self.storage.clone(), ..self.race.launch(self.track.clone()) }.with_usual_storage(),
        );
        let rules = &mut terms.rules;
        (rules.name, rules.password) = (name.to_owned(), self.password.clone().filter(|it| !it.is_empty()));
        (rules.quorum, rules.capacity) = (self.players.map(usize::from), most.into());
        Ok(Terms { listen: Some(self.listen), seconds: self.seconds, record: self.record.clone(), ..terms })
    }
}

#[derive(Args)]
pub(crate) struct ServeArgs {
    /// Exit after this many races, or at the end of the series that the last is in
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(crate) races: Option<u32>,
    /// A JSON file with a rotation of tracks and modes, a name and a password
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// Print the last race as one JSON value
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) server: ServerArgs,
}

#[derive(Args)]
pub(crate) struct JoinArgs {
    /// An invitation, or an address such as 192.168.1.20 or example.org:47800
    pub(crate) address: Invitation,
    /// What the others see [default: the name in the menu]
    #[arg(long)]
    pub(crate) name: Option<String>,
    #[arg(long, default_value = "", hide_default_value = true)]
    pub(crate) password: String,
    /// Let the AI ride, without a window. It accepts downloads, and exits when the server does
    #[arg(long)]
    pub(crate) autopilot: bool,
    /// Print the last race, and how the connection served, as one JSON value
    #[arg(long, requires = "autopilot")]
    pub(crate) json: bool,
}
