//! One file for each subcommand, or family of them.

pub(crate) mod api;
pub(crate) mod authoring;
pub(crate) mod balance;
pub(crate) mod check;
pub(crate) mod completions;
mod coverage;
pub(crate) mod import;
pub(crate) mod join;
mod junit;
pub(crate) mod mods;
pub(crate) mod music;
pub(crate) mod play;
pub(crate) mod publish;
pub(crate) mod race;
pub(crate) mod replay;
pub(crate) mod serve;
pub(crate) mod shot;
pub(crate) mod test;
pub(crate) mod view;
