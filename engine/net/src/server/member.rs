//! What the server knows of one connection.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use super::race::Race;
use crate::protocol::{Choices, Digest, Hello, Pulse, Steering};

/// A seat whose input is missing goes on with its last for this many ticks, and then the autopilot rides it.
const PATIENCE: u64 = 30;
/// Input is taken this many ticks ahead at most.
const FURTHEST: u64 = 120;

/// A connection that has not been let in yet.
pub(super) struct Guest {
    pub(super) address: Option<IpAddr>,
    /// Whether it is the person who runs the server.
    pub(super) is_host: bool,
    pub(super) since: Duration,
    /// Its greeting, and when that came, while it is not known whether it replaces a connection that has died.
    pub(super) waiting: Option<(Hello, Duration)>,
}

/// How often something may happen: a burst, and then a steady rate.
pub(super) struct Allowance {
    a_second: f64,
    burst: f64,
    left: f64,
    at: Duration,
}

impl Allowance {
    fn new(a_second: f64, burst: f64) -> Self {
        Self { a_second, burst, left: burst, at: Duration::ZERO }
    }

    pub(super) fn take(&mut self, now: Duration) -> bool {
        let earned = now.saturating_sub(self.at).as_secs_f64() * self.a_second;
        (self.left, self.at) = ((self.left + earned).min(self.burst), now.max(self.at));
        let is_allowed = self.left >= 1.0;
        self.left -= f64::from(is_allowed);
        is_allowed
    }
}

pub(super) struct Member {
    pub(super) player_id: String,
    pub(super) name: String,
    pub(super) address: Option<IpAddr>,
    pub(super) is_host: bool,
    pub(super) choices: Choices,
    /// The parcel that it has.
    pub(super) loaded: Option<Digest>,
    pub(super) heard: Duration,
    pub(super) ping: u16,
    pub(super) is_lossy: bool,
    pub(super) requests: Allowance,
    pub(super) chat: Allowance,
    commands: Allowance,
    /// How many beats it has been sent, and when the next is due.
    pub(super) beats: (u32, Duration),
    /// Of its latest pulse: when it was sent by its own clock, and when it came.
    pub(super) echo: Option<(u64, Duration)>,
    pub(super) riding: Riding,
}

/// A member's part in the present race.
#[derive(Default)]
pub(super) struct Riding {
    /// The last tick that its confirmed game has run.
    pub(super) confirmed: u64,
    /// By tick.
    inputs: BTreeMap<u64, Steering>,
    /// The latest tick for which input has come, in time or not.
    newest: u64,
    /// The input that was last used, and its tick.
    last: Option<(u64, Steering)>,
    /// One with presses that came too late.
    missed: Option<Steering>,
    pub(super) late: u32,
}

impl Member {
    pub(super) fn new(player_id: String, name: String, guest: &Guest, now: Duration) -> Self {
        Self {
            player_id,
            name,
            address: guest.address,
            is_host: guest.is_host,
            choices: Choices::default(),
            loaded: None,
            heard: now,
            ping: 0,
            is_lossy: false,
            requests: Allowance::new(1000.0, 2000.0),
            chat: Allowance::new(2.0, 2.0),
            commands: Allowance::new(10.0, 20.0),
            beats: (0, now),
            echo: None,
            riding: Riding::default(),
        }
    }

    pub(super) fn choose(&mut self, mut choices: Choices) {
        choices.class.take_if(|class| class.len() > 130);
        choices.team.take_if(|team| !(1..=64).contains(team));
        self.choices = choices;
    }

    pub(super) fn hear(&mut self, pulse: &Pulse, race: Option<&Race>, now: Duration) {
        (self.heard, self.ping, self.is_lossy) = (now, pulse.ping, pulse.is_lossy);
        self.echo = Some((pulse.sent, now));
        let Some(done) = race.filter(|race| race.start.race == pulse.race).map(Race::tick) else { return };
        let riding = &mut self.riding;
        riding.confirmed = riding.confirmed.max(pulse.confirmed);
        for (tick, frame) in pulse.inputs.frames().unwrap_or_default() {
            let Some((_, mut steering)) = frame.riders.into_iter().next().filter(|_| tick <= done + FURTHEST) else {
                return;
            };
            let is_new = if tick > done { !riding.inputs.contains_key(&tick) } else { tick > riding.newest };
            riding.newest = riding.newest.max(tick);
            if is_new {
                steering.ration_command(|| self.commands.take(now));
                if tick > done {
                    riding.inputs.insert(tick, steering);
                } else if steering.has_presses() && tick + PATIENCE > done {
                    riding.missed = Some(steering);
                }
            }
        }
    }
}

impl Riding {
    /// What its seat does in the tick that is about to be run. `None` is the autopilot.
    pub(super) fn take_input(&mut self, tick: u64) -> Option<Steering> {
        let mut steering = match self.inputs.remove(&tick) {
            Some(steering) => self.last.insert((tick, steering)).1.clone(),
            None => {
                let held = self.last.as_ref().filter(|(at, _)| tick <= at + PATIENCE)?.1.held();
                self.late += 1;
                held
            }
        };
        self.missed.take().into_iter().for_each(|missed| steering.make_up_for(missed));
        Some(steering)
    }
}
