//! The messages, which travel as postcard.

use pitlane_script::Options;
use pitlane_sim::{Color, Seat};
use serde::{Deserialize, Serialize};

use super::frames::Page;
use super::parcel::{Blob, Digest, Parcel, TrackBlob};

/// A client's first message. Its first two fields stay the same in every version.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) version: u32,
    pub(crate) build: String,
    /// See `proof`.
    pub(crate) proof: u64,
    pub(crate) password: String,
    /// A secret by which this server knows the person again.
    pub(crate) token: Digest,
    pub(crate) name: String,
}

/// What a person picks in the lobby.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Choices {
    /// The id of a class.
    pub class: Option<String>,
    pub color: Option<Color>,
    /// From 1.
    pub team: Option<u32>,
    /// Whether they would rather watch than ride.
    pub watches: bool,
    pub is_ready: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ToServer {
    Choose(Choices),
    /// The client has all the files of the `Room::parcel` with this digest.
    Loaded(Digest),
    Chat(String),
    /// One chunk of a file.
    Want {
        digest: Digest,
        offset: u32,
    },
    /// Up to a page of the tape.
    Frames {
        race: u32,
        first: u64,
        last: u64,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ToClient {
    /// Why the connection ends. It stays the first of these in every version.
    Farewell {
        reason: String,
        is_fault: bool,
    },
    Welcome {
        player_id: String,
    },
    Room(Room),
    /// In milliseconds, in the order of the room's people.
    Pings(Vec<u16>),
    Chat(Remark),
    Chunk {
        digest: Digest,
        offset: u32,
        bytes: Vec<u8>,
    },
    /// A race begins, or is joined. All that follows is about this one.
    Race(Start),
    /// The next change on the tape.
    Change(Change),
    Frames(Page),
    /// The tape ends here.
    End(Standing),
}

/// Where a race stands still: after this tick, and this many of the tape's changes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub(crate) tick: u64,
    pub(crate) changes: u32,
}

/// Who is there, and what is raced next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Room {
    pub name: String,
    /// The names of the track and the mode.
    pub track: String,
    pub mode: String,
    /// The mode's description.
    pub goal: String,
    /// How many teams race each other; 0 when none do.
    pub teams: u32,
    /// The id and the name of each class.
    pub classes: Vec<(String, String)>,
    /// The description of each.
    pub class_descriptions: Vec<String>,
    pub people: Vec<Person>,
    /// How many riders it takes for a race to start by itself. `None` when the host starts it.
    pub quorum: Option<u8>,
    /// False in the lobby.
    pub is_racing: bool,
    pub(crate) parcel: Parcel,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Person {
    pub player_id: String,
    pub name: String,
    pub choices: Choices,
    pub is_host: bool,
    /// Whether they have the next race's files.
    pub is_loaded: bool,
    /// The round trip in milliseconds.
    pub ping: u16,
}

/// A line of chat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remark {
    /// `None` for the server's own news.
    pub from: Option<String>,
    pub text: String,
}

/// All that a race starts from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Start {
    /// It counts up, and also when a race is rewound.
    pub(crate) race: u32,
    pub(crate) parcel: Parcel,
    pub(crate) options: Options,
    pub(crate) seats: Vec<Seat>,
    /// As JSON, unless it is empty.
    pub(crate) baggage: Option<Blob>,
}

/// A `Deed` on its way, with digests for its files.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Change {
    Mods(Vec<Blob>),
    Track(TrackBlob),
    Console { me: u32, mod_id: String, line: String },
    Seat { bike: u32, seat: Option<Seat> },
}

/// The datagram that a client sends in each tick, or every second one.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pulse {
    pub(crate) race: u32,
    /// By its own clock, in milliseconds.
    pub(crate) sent: u64,
    pub(crate) ping: u16,
    /// The last tick that its confirmed game has run.
    pub(crate) confirmed: u64,
    /// Whether it has missed datagrams lately.
    pub(crate) is_lossy: bool,
    /// Its latest inputs, each as a frame with one rider. It has no way to name a bike.
    pub(crate) inputs: Page,
}

/// The datagram that the server sends in every second tick.
#[derive(Serialize, Deserialize)]
pub(crate) struct Beat {
    /// It counts up for each client.
    pub(crate) number: u32,
    pub(crate) race: u32,
    /// It changes whenever the race's clock stops or jumps.
    pub(crate) era: u8,
    /// `None` while the race moves.
    pub(crate) standing: Option<Standing>,
    /// Of the latest pulse: when it was sent, the race's time in ticks as it arrived, and the milliseconds since.
    pub(crate) echo: Option<(u64, f32, u16)>,
    /// How many of this client's inputs have come too late in this race.
    pub(crate) late: u32,
    /// The last few ticks.
    pub(crate) frames: Page,
}
