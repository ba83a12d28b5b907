//! The real network: packets over QUIC, which is encrypted, and the ways that people find a server.

mod connection;
mod discovery;
mod invitation;
mod keys;
mod listener;
mod pump;
mod settings;

pub use connection::Connection;
pub use discovery::{Announcement, Browser, Nearby};
pub use invitation::{DEFAULT_PORT, Invitation};
pub use keys::{Fingerprint, Secret, ServerKey};
pub use listener::{Arrival, Listener};
