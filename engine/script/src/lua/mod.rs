//! A sandboxed Lua VM for each mod, and the limits that keep one mod's mistake from harming the others.
//!
//! `Host`, `Vm` and `Cx` need each other. Every other file here is either a plain part that they hold, or something that is
//! done with them.

mod budget;
mod call;
mod context;
mod fault;
pub(crate) mod handle;
mod hook;
mod host;
mod journal;
mod maths;
mod missing;
mod modules;
mod ordering;
mod plain;
mod sandbox;
mod source;
mod state;
mod tables;
mod vm;

pub(crate) use budget::{HOOK_BUDGET, LOAD_BUDGET, LOG_BURST};
pub(crate) use context::{Cx, host_function};
pub(crate) use fault::{CallError, Checked, Fault, Location};
pub(crate) use handle::HandleKind;
pub(crate) use hook::Hook;
pub use hook::HookProfile;
pub(crate) use host::{Access, Host, Stage};
pub use journal::Notice;
pub(crate) use plain::from_data;
pub use plain::show;
pub(crate) use sandbox::open_vm;
pub(crate) use source::{Token, tokens};
pub(crate) use state::ModState;
pub(crate) use tables::Record;
pub(crate) use vm::Vm;
