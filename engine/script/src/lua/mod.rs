//! A sandboxed Lua VM for each mod, and the limits that keep one mod's mistake from harming the others.
//!
//! `Host`, `Vm` and `Cx` need each other. Every other file here is either a plain part that they hold, or something that is
//! done with them.

mod assignments;
mod budget;
mod builtins;
mod call;
mod context;
mod copying;
mod counting;
mod drawing;
mod fault;
pub(crate) mod handle;
mod heap;
mod hook;
mod host;
mod journal;
pub(crate) mod keeping;
mod length;
mod locals;
mod maths;
pub(crate) mod mentions;
mod missing;
mod modules;
mod native;
mod ordering;
mod plain;
mod pressure;
mod rebuilding;
mod reflection;
mod sandbox;
mod source;
mod stack;
mod state;
mod syntax;
mod tables;
mod text;
mod vm;

pub(crate) use budget::{BYTES_A_STEP, HOOK_BUDGET, LOAD_BUDGET, LOG_BURST};
pub(crate) use context::{Cx, StateOf, host_function};
pub(crate) use fault::{CallError, Checked, Fault, FaultKind, Location};
pub(crate) use handle::HandleKind;
pub use hook::HookProfile;
pub(crate) use hook::{Condition, Hook};
pub(crate) use host::{Access, Host, Stage};
pub use journal::Notice;
pub(crate) use missing::REPLACEABLE;
pub(crate) use ordering::sorted_entries;
pub(crate) use plain::LASTING;
pub use plain::show;
pub(crate) use rebuilding::{from_data, push_data};
pub(crate) use sandbox::open_vm;
pub(crate) use stack::{Slot, Stack};
pub(crate) use state::{ModState, StateCopy};
pub(crate) use tables::Record;
pub(crate) use vm::Vm;
