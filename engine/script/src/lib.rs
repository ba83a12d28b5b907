//! The only user of Lua: finds and loads mods, runs them in sandboxes behind a typed API, and reloads them.

mod api;
mod assets;
mod call;
mod check;
mod declare;
mod fault;
mod game;
mod generate;
mod hooks;
mod host;
mod inspect;
mod journal;
mod mods;
mod registry;
mod reload;
mod session;
mod testing;
mod vm;

pub use api::hud::{Anchor, Place, Widget};
pub use check::check_mod;
pub use game::{Game, Options, Scripts, Snapshot};
pub use generate::{definitions, lookup, reference};
pub use inspect::{HookProfile, ModProfile};
pub use journal::{Notice, Report};
pub use mods::{Bundled, Library, Mod, ModInfo, ModSet, Selection, Stamp, pack};
pub use reload::{Patience, Reload};
pub use session::{Departure, Mark, MarkKind, Recording, Rehearsal, Session, Trace};
pub use testing::{TestResult, run_tests};
pub use vm::show;
