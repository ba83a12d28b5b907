//! Indexes of mods: folders of static files that any web server can serve. Nothing here runs Lua.
//!
//! Its layers, each of which imports only from those above it in this list:
//!
//! - `web`: addresses, and fetching from them within limits.
//! - `format`: index.json.
//! - `market`: the player's sources, what they offer, and what is installed from where.
//! - `planning`: from a wish to the versions that fit together, or to why none do.
//! - `shop`: carries a plan out, all or nothing.
//! - `publishing`: adds a mod to an index, and writes its site.

mod format;
mod market;
mod planning;
mod publishing;
mod shop;
mod web;

pub use format::{Listing, Release};
pub use market::{Home, Market, Offer, Origin, Owned, Set, Stock};
pub use planning::{Change, Given, Plan, Wish, plan};
pub use publishing::{Brochure, Published, publish, yank};
pub use shop::{Arrival, Errand};
pub use web::{Progress, Source, Watcher, download};
