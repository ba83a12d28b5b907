//! Declares the API. One declaration gives a function's binding, its argument checks, its LuaLS definition and its
//! entry in the reference: the names and the text are written there, and the types are those of the Rust closure.

mod asset;
mod atom;
mod collections;
mod convert;
pub(crate) mod handle;
pub(crate) mod hook;
mod install;
mod quick;
pub(crate) mod record;
mod shorthand;
mod topic;
mod types;

pub(crate) use asset::{ModelFile, MusicFile, PictureFile, check_clip, locate};
pub(crate) use collections::Tags;
pub(crate) use convert::{Arg, Int, Num, Ret, Seconds, Typed, choice, expected, start_of};
pub(crate) use install::{install, start_racing};
pub(crate) use shorthand::{Entries, Growing, OneOrMore, OrUsual};
pub(crate) use topic::{Call, Holder, Member, Topic};
pub(crate) use types::{Key, RecordDecl, Ty};

pub(crate) use crate::lua::Access;
