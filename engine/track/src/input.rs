//! The names under which this crate has offered `pitlane_files`, kept for the programs that use them.

pub use pitlane_files::{Problem, decode, describe_size, did_you_mean, parse_json, printable, read_limited};
