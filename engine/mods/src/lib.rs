//! Mods as files: their manifests, folders and zips, which of them load and in what order, and the player's mods folder.
//! Nothing here runs Lua.

mod content;
mod discovery;
mod library;
mod lineup;
mod manifest;
mod models;
mod naming;
mod packing;
mod paths;
mod reading;
mod report;
mod search;
mod sharing;
mod slug;
mod source;
mod stamp;

pub use library::Library;
pub use lineup::Lineup;
pub use manifest::{Manifest, Range};
pub use models::{AddedModel, OWN_MODELS};
pub use naming::{find_track, several_tracks, tracks_named};
pub use packing::{PACKED_MOD, pack};
pub use paths::{BASE, ENTRY, LeavesFolder, MANIFEST, is_code, path_in_mod};
pub use reading::{MAX_ASSET, check_sizes};
pub use report::Report;
pub use search::{Bundled, Search};
pub use sharing::Parcel;
pub use source::Mod;
pub use stamp::{Stamp, digest};
