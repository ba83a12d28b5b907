//! Loaded mods, and a race that they rule.

mod baggage;
mod inspect;
mod loading;
mod mod_set;
mod race;
mod reload;
mod rollback;
mod scripts;
mod selection;
mod series;
mod setup;
mod snapshot;

pub use baggage::{Baggage, Keepings};
pub use inspect::ModProfile;
pub use mod_set::ModSet;
pub use race::Game;
pub use reload::{Patience, Reload};
pub use rollback::Rollback;
pub use scripts::Scripts;
pub use selection::Selection;
pub use series::NextRace;
pub use setup::{Options, SetupError};
pub use snapshot::Snapshot;
