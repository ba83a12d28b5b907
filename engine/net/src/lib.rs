//! Online play. The server runs the race and fixes each tick's inputs; every client runs the same race from those, and a second
//! copy ahead of it to hide the delay. Mods need no code of their own for this.
//!
//! Its layers, each of which imports only from those above it in this list:
//!
//! - `protocol`: the messages, and their limits.
//! - `server` and `client`: state machines with no socket and no clock. They are told the time and given packets.
//! - `lab`: a made-up network between those two, with delay and loss.
//! - `transport`: the real network: QUIC, keys, invitations, and finding games nearby.

mod client;
mod lab;
mod protocol;
mod server;
mod transport;

pub use client::{Autopilot, Client, Ending, Follower, Prediction, Progress, Rider, Shelf, Stats, Visitor};
pub use lab::{Conditions, Lab, Station, Wire};
pub use protocol::{Choices, Digest, MAX_CHAT, MAX_PEOPLE, Packet, Person, Remark, Room};
pub use server::{Happening, PeerId, Plan, Rules, Server};
pub use transport::{
    Announcement, Arrival, Browser, Connection, DEFAULT_PORT, Fingerprint, Invitation, Listener, Nearby, Secret,
    ServerKey,
};
