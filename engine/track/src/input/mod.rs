//! Reads users' files, and says where and why one is wrong.

mod json;
mod problem;
mod text;

pub use json::parse_json;
pub(crate) use problem::nearest;
pub use problem::{Problem, did_you_mean, printable};
pub use text::{decode, describe_size, read_limited};
