//! Files as people really save them. This crate reads text and JSON within size limits, says where and why a file is
//! wrong, and writes files so that nobody's work is lost. It knows nothing about the game.

mod json;
mod problem;
mod stored;
mod text;
mod wording;
mod write;

pub use json::parse_json;
pub use problem::Problem;
pub use stored::Stored;
pub use text::{decode, describe_size, read_limited};
pub use wording::{did_you_mean, escape_markup, nearest, printable, too_new};
pub use write::{FileKind, Occupant, lock, write_atomically};
