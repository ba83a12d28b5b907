//! Online play without its window: running a server, reaching one, and what is kept on disk for that.

mod cache;
pub(crate) mod hosting;
pub(crate) mod keys;
pub(crate) mod orders;
pub(crate) mod rotation;
pub(crate) mod trial;
pub(crate) mod visit;
