//! What a server and its clients say to each other. docs/online.md gives the outline.

mod deed;
mod frames;
mod messages;
mod parcel;
mod proof;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::deed::{Deed, begin};
pub(crate) use self::frames::{Frame, Page, Steering};
pub(crate) use self::messages::{Beat, Change, Hello, Pulse, Standing, Start, ToClient, ToServer};
pub use self::messages::{Choices, Person, Remark, Room};
pub use self::parcel::Digest;
pub(crate) use self::parcel::{Blob, Listing, Parcel, TrackBlob};
pub(crate) use self::proof::proof;

pub(crate) const VERSION: u32 = 1;

/// In bytes.
pub(crate) const MAX_MESSAGE: usize = 64 << 10;
pub(crate) const MAX_DATAGRAM: usize = 1100;
/// What is left of that for a page of the tape.
pub(crate) const MAX_PAGE: usize = MAX_DATAGRAM - 50;
/// Of a file that is being sent.
pub(crate) const CHUNK: usize = 48 << 10;
/// What all mods together bring from earlier races.
pub(crate) const MAX_BAGGAGE: usize = 32 << 20;
pub(crate) const MAX_WATCHERS: usize = 32;
/// Seats and watchers together.
pub const MAX_PEOPLE: usize = pitlane_sim::MAX_SEATS + MAX_WATCHERS;
/// Connections that have not been let in yet, and how long each may take.
pub(crate) const MAX_GUESTS: usize = 64;
pub(crate) const GUEST_TIME: std::time::Duration = std::time::Duration::from_secs(10);
/// In characters.
pub const MAX_CHAT: usize = 200;
/// A race is ended after six hours, and takes no more changes after this many.
pub(crate) const MAX_TICKS: u64 = 6 * 3600 * 60;
pub(crate) const MAX_CHANGES: usize = 10_000;
/// How many ticks of the tape can be asked for at once.
pub(crate) const PAGE: u64 = 240;

/// What passes over a connection, either way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Packet {
    /// It arrives, and in order.
    Reliable(Vec<u8>),
    /// It may be lost or overtaken.
    Datagram(Vec<u8>),
    /// The connection ends here, for this reason unless that is in good order.
    Close(String),
}

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("every message can be written")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok().filter(|_| bytes.len() <= MAX_MESSAGE)
}

/// Somebody's words as one line of at most this many characters, with nothing in it that could steer a terminal.
pub(crate) fn one_line(text: &str, most: usize) -> String {
    let start: String = text.trim().chars().take(most).map(|c| if c == '\t' { ' ' } else { c }).collect();
    pitlane_files::printable(&start).chars().take(most).collect()
}

/// A time as ticks, with their fractions.
pub(crate) fn in_ticks(time: std::time::Duration) -> f64 {
    time.as_secs_f64() * f64::from(pitlane_sim::TICK_RATE)
}
