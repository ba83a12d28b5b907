//! Addresses, and fetching from them within limits.

mod client;
mod source;
mod transfer;

pub use source::Source;
pub(crate) use transfer::{Limit, fetch};
pub use transfer::{Progress, Watcher, download};
