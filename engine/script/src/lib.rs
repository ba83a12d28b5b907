//! The only user of Lua. It runs mods in sandboxes behind a typed API, and reloads, rewinds and records a race.
//!
//! Its layers, each of which imports only from those above it in this list:
//!
//! - `lua`: a VM for each mod, with its sandbox, budgets, state and errors. It knows no API.
//! - `bind`: turns one Rust declaration into a Lua binding, its argument checks and its documentation.
//! - `api`: the functions that mods call, the definitions that they make, and the hooks that answer the simulation.
//! - `game`: loaded mods and a race that they rule: ticks, snapshots and reloads.
//! - `session`: a game that remembers its inputs, so that it can be rewound and recorded.
//! - `tools`: `check`, the test runner, and the generators of the reference.

mod api;
mod bind;
mod game;
mod lua;
mod session;
mod tools;

pub use api::drawing::{Drawing, DrawnCamera, DrawnLine, DrawnLook, DrawnResults, HudPart};
pub use api::widget::{Anchor, Place, Widget};
pub use game::{
    Baggage, Game, Keepings, ModProfile, ModSet, NextRace, Options, Patience, Reload, Rollback, Scripts, Selection,
    SetupError, Snapshot,
};
pub use lua::mentions::is_plain_lua;
pub use lua::{HookProfile, Notice, show};
pub use pitlane_mods::{Bundled, Library, Mod, Report, Stamp, pack};
/// `Departure` is the older name of `Divergence`.
pub use session::{Divergence, Divergence as Departure};
pub use session::{Mark, MarkKind, Recording, Rehearsal, Session, Synopsis, Trace};
pub use tools::{
    Checkup, Coverage, ModInfo, TestResult, check_mod, check_up, definitions, lookup, reference, run_tests,
    run_tests_with_coverage,
};
