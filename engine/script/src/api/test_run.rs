//! What a running Lua test and the test runner share.

use std::sync::{Arc, OnceLock};

use mlua::Function;
use pitlane_sim::{BikeId, Command, Control, Terrain};
use pitlane_track::{Course, TrackFile};

use crate::lua::Location;

/// One call of `test(name, body)`.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) body: Function,
    pub(crate) origin: Option<Location>,
}

/// What a test has asked for as it yields.
pub(crate) enum Step {
    Start,
    Run(u64),
    Use(BikeId),
    Press(BikeId, Command),
}

#[derive(Default)]
pub(crate) struct TestRun {
    pub(crate) cases: Vec<Case>,
    /// What drives each bike.
    pub(crate) controls: Vec<Control>,
    pub(crate) next: Option<Step>,
    /// What `t:cues` will give.
    pub(crate) cues: Vec<String>,
}

/// The empty floor that a test starts on.
pub(crate) fn arena() -> Arc<Terrain> {
    static ARENA: OnceLock<Arc<Terrain>> = OnceLock::new();
    let course = || Course::new("arena", TrackFile::arena(1000.0)).expect("an empty arena is valid");
    ARENA.get_or_init(|| Arc::new(Terrain::new(course()))).clone()
}
