//! Which use of an item lies behind what happens. Bodies, effects, timers and drops inherit it from the hook that made
//! them. Only statistics read it, so it is no part of the hash.

use crate::{Sim, World};

/// Counts a race's attempts to use an item, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UseId(u32);

#[derive(Clone, Default)]
pub(crate) struct Causes {
    pub(crate) current: Option<UseId>,
    count: u32,
    dud: Option<UseId>,
}

impl Causes {
    /// `None` for the dud.
    pub(crate) fn next_use(&mut self) -> Option<UseId> {
        self.count += 1;
        Some(UseId(self.count)).filter(|id| self.dud != Some(*id))
    }
}

impl World {
    /// That use will spend its item and do nothing, which shows what difference it made.
    pub fn make_dud(&mut self, id: UseId) {
        self.causes.dud = Some(id);
    }
}

impl Sim<'_> {
    pub(crate) fn caused_by<T>(self, cause: Option<UseId>, run: impl FnOnce() -> T) -> T {
        let outer = std::mem::replace(&mut self.world_mut().causes.current, cause);
        let result = run();
        self.world_mut().causes.current = outer;
        result
    }
}
