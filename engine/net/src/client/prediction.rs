//! The predicted game. It is overwritten from the confirmed one, runs ahead with the local input, and is what is drawn.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;
use std::time::Duration;

use glam::Vec3;
use pitlane_script::{Game, ModSet, Report, Rollback, Session};
use pitlane_sim::{BikeId, Control, Cue, Event, World};

use super::reaches::Reaches;
use crate::protocol::{Frame, Steering};

/// What is left of a correction after each tick.
const EASING: f32 = 0.86;
/// A correction of more metres than this is a jump, such as a rescue, and is not eased.
const JUMP: f32 = 8.0;
/// When correcting usually takes longer than this, scripts are left out of the prediction for a while.
const AFFORDABLE: Duration = Duration::from_millis(12);
const RETRY_AFTER: Duration = Duration::from_secs(10);
const MAX_UNSEEN: usize = 10_000;

#[non_exhaustive]
pub struct Prediction {
    game: Rollback,
    /// The confirmed tick that it was last overwritten from.
    base: Option<u64>,
    is_outdated: bool,
    /// For each bike: how far from its real place and yaw it is shown.
    offsets: Vec<(Vec3, f32)>,
    /// Events that a correction has brought to light.
    unseen: Vec<Event>,
    reaches: Reaches,
    /// How many new ticks the last step ran.
    stride: usize,
    /// Whether the last step had a correction, and how many more of those have been slow than quick.
    has_corrected: bool,
    slow_steps: u32,
    /// Until then only the bikes' motion is predicted.
    coasts_until: Option<Duration>,
}

/// Whether an event waits for the server. A guess at one of these would tell of something that may not have happened.
fn is_verdict(event: &Event) -> bool {
    use Event::*;
    matches!(event, Collect { .. } | Refuse { .. } | Lap { .. } | Finish { .. } | RoundEnd { .. })
        || matches!(
            event,
            Cue(self::Cue::Feed { .. } | self::Cue::Banner { .. } | self::Cue::Sound { to: Some(_), .. })
        )
}

impl Prediction {
    pub(super) fn new(confirmed: &Session) -> Result<Self, String> {
        let game = Rollback::new(confirmed.twin().map_err(|error| error.to_string())?);
        game.scripts().notices();
        let (base, offsets, unseen, reaches, stride, has_corrected, slow_steps, coasts_until) = Default::default();
        Ok(Self {
            game,
            base,
            is_outdated: false,
            offsets,
            unseen,
            reaches,
            stride,
            has_corrected,
            slow_steps,
            coasts_until,
        })
    }

    /// For the HUD.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// For the eye: its world, with the bikes on their way from where they were shown to where they have turned out to be.
    pub fn eased(&self) -> World {
        let mut world = self.game.world().clone();
        world.nudge_bikes(&Vec::from_iter(self.offsets.iter().map(|(shift, turn)| (*shift, shift / EASING, *turn))));
        world
    }

    /// The same without the drops that are for somebody else.
    pub fn seen_by(&self, own: Option<BikeId>) -> World {
        let mut world = self.eased();
        let hidden = world.pickups.iter().filter(|pickup| pickup.owner.is_some() && pickup.owner != own);
        hidden.map(|pickup| pickup.id).collect::<Vec<_>>().into_iter().for_each(|id| world.remove_pickup(id));
        world
    }

    /// Whether it has found scripts too slow to run ahead.
    pub fn is_coasting(&self) -> bool {
        self.coasts_until.is_some()
    }

    pub(super) fn drawing_errors(&self) -> Vec<Report> {
        self.game.scripts().errors().into_iter().filter(Report::is_of_drawing).collect()
    }

    pub(super) fn stride(&self) -> usize {
        self.stride * 2
    }

    /// After the confirmed game has changed, which it may do without moving on.
    pub(super) fn outdate(&mut self) {
        self.is_outdated = true;
    }

    pub(super) fn reload(&mut self, mods: &ModSet) {
        self.game.repeat_reload(mods);
        self.game.scripts().notices();
    }

    pub(super) fn note_cost(&mut self, cost: Duration, now: Duration) {
        self.coasts_until.take_if(|until| now >= *until);
        if std::mem::take(&mut self.has_corrected) && !self.is_coasting() {
            self.slow_steps = if cost > AFFORDABLE { self.slow_steps + 1 } else { self.slow_steps.saturating_sub(1) };
            if self.slow_steps > 20 {
                (self.slow_steps, self.coasts_until) = (15, Some(now + RETRY_AFTER));
            }
        }
    }

    /// Takes on the confirmed game if that has moved, and runs again what had been run beyond it, up to `until` at most. `last`
    /// is the confirmed game's last frame. Returns by how many metres the own bike had been wrong.
    pub(super) fn correct(
        &mut self,
        confirmed: &Session,
        happened: Vec<(u64, Vec<Event>)>,
        last: Option<&Frame>,
        bike: Option<BikeId>,
        inputs: &BTreeMap<u64, Steering>,
        until: u64,
    ) -> Option<f32> {
        let (done, reached) = (confirmed.now(), self.game.world().tick);
        let was_based = self.base.replace(done);
        if !std::mem::take(&mut self.is_outdated) && was_based == Some(done) {
            return None;
        }
        let before: Vec<(Vec3, f32)> = self.game.world().bikes.iter().map(|bike| (bike.position, bike.yaw)).collect();
        for (tick, events) in happened {
            self.unseen.extend(bike.and_then(|bike| self.reaches.settle(tick, &events, bike, &confirmed.world())));
            let (verdicts, others): (Vec<_>, Vec<_>) = events.into_iter().partition(is_verdict);
            self.unseen.extend(self.game.sift(tick, others).into_iter().chain(verdicts));
        }
        self.game.roll_back(&confirmed.snapshot());
        for _ in done..reached.min(until) {
            let events = self.tick(last, bike, inputs);
            self.unseen.extend(events);
        }
        self.unseen.truncate(MAX_UNSEEN);
        self.has_corrected = true;
        let world = self.game.world();
        self.offsets.resize(world.bikes.len(), Default::default());
        let is_comparable = was_based.is_some() && world.tick == reached;
        for ((offset, (position, yaw)), now) in self.offsets.iter_mut().zip(&before).zip(&world.bikes) {
            let eased = (offset.0 + position - now.position, (offset.1 + yaw - now.yaw + PI).rem_euclid(TAU) - PI);
            *offset = if is_comparable && eased.0.length() < JUMP { eased } else { Default::default() };
        }
        let own = bike.filter(|_| is_comparable && reached > done)?;
        Some(before.get(own.index())?.0.distance(world.bike(own).position))
    }

    /// The new ticks up to `until`. Call `run_new` for each, and then `come_to_rest`.
    pub(super) fn ticks_until(&mut self, until: u64) -> RangeInclusive<u64> {
        let first = self.game.world().tick + 1;
        self.stride = (until + 1).saturating_sub(first) as usize;
        first..=until
    }

    /// Runs a tick for the first time, and returns the events that have not been seen yet.
    pub(super) fn run_new(
        &mut self,
        last: Option<&Frame>,
        bike: Option<BikeId>,
        inputs: &BTreeMap<u64, Steering>,
    ) -> Vec<Event> {
        let mut events = std::mem::take(&mut self.unseen);
        events.extend(self.tick(last, bike, inputs));
        self.offsets.iter_mut().for_each(|offset| *offset = (offset.0 * EASING, offset.1 * EASING));
        events
    }

    /// When there has been nothing to run ahead into, as at the end of the race, returns what a correction has left to be seen.
    pub(super) fn come_to_rest(&mut self) -> Option<Vec<Event>> {
        // What scripts say here is only a guess. The confirmed game says it once.
        self.game.scripts().notices();
        let is_at_base = self.stride == 0 && self.base == Some(self.game.world().tick);
        (is_at_base && (self.has_corrected || !self.unseen.is_empty())).then(|| {
            (self.has_corrected, self.offsets) = (false, Vec::new());
            std::mem::take(&mut self.unseen)
        })
    }

    /// Everybody else is taken to go on as they last did.
    fn tick(&mut self, last: Option<&Frame>, bike: Option<BikeId>, inputs: &BTreeMap<u64, Steering>) -> Vec<Event> {
        let (tick, count) = (self.game.world().tick + 1, self.game.world().bikes.len());
        let control = |index: usize| {
            let own = inputs.get(&tick).filter(|_| bike.is_some_and(|bike| bike.index() == index)).cloned();
            let held = || Some(last?.of_rider(index as u8)?.held());
            own.or_else(held).map_or(Control::Auto, |steering| Control::Manual(steering.input()))
        };
        let controls: Vec<Control> = (0..count).map(control).collect();
        if self.is_coasting() {
            self.game.coast(&controls);
            return Vec::new();
        }
        let mut events = self.game.tick(&controls);
        bike.inspect(|bike| self.reaches.note(tick, &events, *bike));
        events.retain(|event| !is_verdict(event));
        events
    }
}
