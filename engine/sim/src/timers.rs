//! Timers: something for a script to do in a later tick, with a copy of the data that it gave.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::accounts::{Account, Resource};
use crate::{Data, Def, Sim, Timer, UseId, World};

#[derive(Clone, Serialize)]
pub(crate) struct RunningTimer {
    pub(crate) timer: Def<Timer>,
    /// Snapshots share it.
    data: Arc<Data>,
    #[serde(skip)]
    bytes: usize,
    #[serde(skip)]
    cause: Option<UseId>,
    #[serde(skip)]
    pub(crate) account: Option<Account>,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Timers {
    /// By due tick, then id.
    running: BTreeMap<(u64, u32), RunningTimer>,
    /// The due tick of each id.
    #[serde(skip)]
    due: BTreeMap<u32, u64>,
}

impl World {
    /// Starts a timer, which fires in a later tick. Returns its id, or `None` at the limit.
    pub fn after(&mut self, delay: u64, timer: Def<Timer>, data: Data) -> Option<u32> {
        let (account, bytes, cause) = (self.events.account, data.weight(), self.causes.current);
        self.accounts.take(account, Resource::Timers, bytes)?;
        let (id, due) = (self.next_id(), self.tick + delay.max(1));
        self.timers.running.insert((due, id), RunningTimer { timer, data: Arc::new(data), bytes, cause, account });
        self.timers.due.insert(id, due);
        Some(id)
    }

    /// Returns whether the timer was still running.
    pub fn cancel(&mut self, id: u32) -> bool {
        self.take_timer(id).is_some()
    }

    /// Stops every timer of an account, which frees what they carry.
    pub fn cancel_timers_of(&mut self, account: Account) {
        self.retain_timers(|running| running.account != Some(account));
    }

    pub(crate) fn retain_timers(&mut self, mut keep: impl FnMut(&mut RunningTimer) -> bool) {
        let going = self.timers.running.iter_mut().filter_map(|((_, id), running)| (!keep(running)).then_some(*id));
        going.collect::<Vec<u32>>().into_iter().for_each(|id| _ = self.take_timer(id));
    }

    fn take_timer(&mut self, id: u32) -> Option<RunningTimer> {
        let running = self.timers.running.remove(&(self.timers.due.remove(&id)?, id))?;
        self.accounts.release(running.account, Resource::Timers, running.bytes);
        Some(running)
    }

    fn take_due_timer(&mut self) -> Option<RunningTimer> {
        let (_, id) = *self.timers.running.keys().next().filter(|(due, _)| *due <= self.tick)?;
        self.take_timer(id)
    }
}

impl Sim<'_> {
    pub(crate) fn fire_timers(self) {
        loop {
            let Some(RunningTimer { timer, data, cause, account, .. }) = self.world_mut().take_due_timer() else {
                return;
            };
            self.brought_about(cause, account, || self.hooks.timer(&timer, Arc::unwrap_or_clone(data)));
        }
    }
}
