//! Mods as files: their manifests, folders and zips, which of them load and in what order, and the player's mods folder.
//! Nothing here runs Lua.

mod archive;
mod content;
mod discovery;
mod journal;
mod library;
mod lineup;
mod manifest;
mod models;
mod naming;
mod packing;
mod paths;
mod portability;
mod range;
mod reading;
mod report;
mod search;
mod sharing;
mod slug;
mod source;
mod stamp;

pub use archive::MAX_PACKED;
pub use discovery::mods_at;
pub use library::Library;
pub use lineup::Lineup;
pub use manifest::{API, Manifest, is_id, is_web_address};
pub use models::{AddedModel, OWN_MODELS};
pub use naming::{find_track, several_tracks, tracks_named};
pub use packing::{PACKED_MOD, pack, zip_of};
pub use paths::{BASE, ENTRY, LeavesFolder, MANIFEST, is_code, path_in_mod};
pub use range::Range;
pub use reading::{MAX_ASSET, check_sizes, unpack};
pub use report::Report;
pub use search::{Bundled, Search};
pub use sharing::Parcel;
pub use source::Mod;
pub use stamp::{Stamp, digest};
