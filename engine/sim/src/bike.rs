//! A bike's state, and what can be read from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use pitlane_track::{Pose, heading};
use serde::Serialize;

use crate::catalog::EngineStat;
use crate::field::Role;
use crate::magnet::Cling;
use crate::pickups::Collector;
use crate::progress::Progress;
use crate::restyle::Restyle;
use crate::seats::Saddle;
use crate::{Axis, Class, Data, Def, Driver, Effect, Input, Item, Owner, Stats, Surface, UseId};

pub const SLOTS: usize = 4;
pub(crate) const MAX_SCALE: f32 = 5.0;
const EYE_HEIGHT: f32 = 0.7;

/// From 1. A bike keeps its id through wrecks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct BikeId(pub u32);

impl BikeId {
    pub fn index(self) -> usize {
        self.0 as usize - 1
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Stack {
    pub item: Def<Item>,
    pub count: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct RunningEffect {
    pub effect: Def<Effect>,
    /// The last tick that it runs, or `None` when it has no end.
    pub until: Option<u64>,
    #[serde(skip)]
    pub(crate) cause: Option<UseId>,
}

/// A bike about to join.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// Where its centre is, and its yaw.
    pub pose: Pose,
    pub is_player: bool,
    pub team: Option<u32>,
    pub class: Option<Def<Class>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Bike {
    pub id: BikeId,
    pub name: String,
    pub is_player: bool,
    pub team: u32,
    pub class: Def<Class>,
    pub driver: Def<Driver>,

    pub position: Vec3,
    /// Where it was a tick ago; a teleport moves this too.
    pub previous: Vec3,
    pub velocity: Vec3,
    pub yaw: f32,
    pub up: Vec3,
    /// Yaw rate that the rider does not control.
    pub spin: f32,
    /// The steering that the bike has eased to.
    pub lean: f32,
    pub grounded: bool,
    pub input: Input,

    pub hull: f64,
    pub wrecked_at: Option<u64>,
    pub retired_at: Option<u64>,
    pub slots: [Option<Stack>; SLOTS],
    pub selected: usize,
    /// By falling priority, then by id.
    pub effects: Vec<RunningEffect>,

    pub place: u32,
    pub score: f64,
    /// Along the road since the start line, over all laps. Driving backwards takes it off again.
    pub distance: f64,
    /// Gates passed, the start line being the first.
    pub gates: u32,
    /// The race time at which each lap was completed.
    pub lap_times: Vec<f64>,
    pub finish_time: Option<f64>,
    pub rescues: u32,
    pub wrecks: u32,
    pub damage_dealt: f64,
    /// What mods want shown in the results.
    pub figures: BTreeMap<String, Data>,

    /// The mod that has brought it into a running race.
    #[serde(skip)]
    pub added_by: Option<Owner>,

    #[serde(skip)]
    pub(crate) saddle: Saddle,
    pub(crate) progress: Progress,
    pub(crate) collector: Collector,
    pub(crate) home: (Vec3, f32),
    pub(crate) pad: Option<usize>,
    /// The AI's own liking, from -1 to 1, for one side of the racing line.
    pub(crate) bias: f32,
    #[serde(skip_serializing_if = "Role::is_usual")]
    pub(crate) role: Role,
    #[serde(skip)]
    pub(crate) restyle: Option<Arc<Restyle>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cling: Option<Cling>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) surface: Option<Def<Surface>>,
    /// It follows from the input, and so is no part of the hash.
    #[serde(skip)]
    pub(crate) revs: Axis,
    /// The scripts' numbers for the hooks that its AI does not ask for now, each with the tick from which it does again.
    #[serde(skip)]
    pub(crate) waits: Vec<(u32, u64)>,
}

impl Bike {
    pub fn forward(&self) -> Vec3 {
        if let Some(Cling { nose, .. }) = self.cling {
            return nose.reject_from_normalized(self.up).normalize_or(nose);
        }
        let level = heading(self.yaw);
        (level - Vec3::Z * (level.dot(self.up) / self.up.z)).normalize_or(level)
    }

    /// Whether its AI leaves this hook unasked in this tick.
    #[inline]
    pub fn is_waiting(&self, hook: u32, tick: u64) -> bool {
        self.waits.iter().any(|wait| wait.0 == hook && tick < wait.1)
    }

    /// Has its AI leave a hook unasked before the tick `until`.
    pub fn wait(&mut self, hook: u32, until: u64) {
        self.waits.retain(|wait| wait.0 != hook);
        self.waits.push((hook, until));
    }

    pub fn right(&self) -> Vec3 {
        self.forward().cross(self.up)
    }

    pub fn eye(&self) -> Vec3 {
        self.position + self.up * EYE_HEIGHT
    }

    /// Neither wrecked nor retired.
    pub fn is_active(&self) -> bool {
        self.wrecked_at.is_none() && self.retired_at.is_none()
    }

    /// The lap that it is on, from 1.
    pub fn lap(&self) -> u32 {
        (self.lap_times.len() as u32 + u32::from(self.finish_time.is_none())).max(1)
    }

    pub fn best_lap(&self) -> Option<f64> {
        let starts = std::iter::once(&0.0).chain(&self.lap_times);
        self.lap_times
            .iter()
            .zip(starts)
            .skip(usize::from(self.progress.joined_late))
            .map(|(end, start)| end - start)
            .reduce(f64::min)
    }

    /// The class's value, or else `default`, times the multipliers of its effects and its surface.
    pub fn stat(&self, id: &str, default: f64) -> f64 {
        let base = self.class.stats.get(id).unwrap_or(default);
        let multipliers = self.multipliers().filter_map(|stats| stats.get(id));
        let value = multipliers.fold(base, |value, multiplier| (value * multiplier).min(1e9));
        if id == crate::TEMPO { bounded_tempo(value) } else { value }
    }

    pub(crate) fn engine_stat(&self, stat: EngineStat) -> f32 {
        self.multipliers().fold(self.class.stats.of(stat), |value, stats| (value * stats.of(stat)).min(1e9)) as f32
    }

    /// Its speeds are this many times what its other stats say, and it takes the same path in that much less time.
    pub fn tempo(&self) -> f32 {
        bounded_tempo(self.multipliers().fold(self.class.stats.tempo, |value, stats| value * stats.tempo)) as f32
    }

    /// The throttle that its rider asks for, even in a freeze.
    pub fn revs(&self) -> f64 {
        self.revs.get()
    }

    fn multipliers(&self) -> impl Iterator<Item = &Stats> {
        self.effects
            .iter()
            .map(|running| &running.effect.stats)
            .chain(self.surface.iter().map(|surface| &surface.stats))
    }

    pub fn scale(&self) -> f32 {
        self.engine_stat(EngineStat::Scale).clamp(0.2, MAX_SCALE)
    }

    pub fn running(&self, effect: &Def<Effect>) -> Option<&RunningEffect> {
        self.effects.iter().find(|running| running.effect == *effect)
    }

    pub fn count(&self, item: &Def<Item>) -> u32 {
        self.slots[item.slot].as_ref().filter(|stack| stack.item == *item).map_or(0, |stack| stack.count)
    }

    /// The slot that fire would use: the selected one, or the first filled one if that is empty.
    pub fn armed_slot(&self) -> Option<usize> {
        std::iter::once(self.selected).chain(0..SLOTS).find(|slot| self.slots[*slot].is_some())
    }

    /// An empty slot cannot be selected.
    pub fn select(&mut self, slot: usize) -> bool {
        let filled = self.slots.get(slot).is_some_and(Option::is_some);
        if filled {
            self.selected = slot;
        }
        filled
    }

    /// Keeps the share of hull that the bike had.
    pub fn set_class(&mut self, class: Def<Class>) {
        if class.hull != self.class.hull {
            self.hull = self.hull / self.class.hull * class.hull;
        }
        self.class = class;
    }

    /// Returns how much hull came back. A wreck cannot be healed.
    pub fn heal(&mut self, amount: f64) -> f64 {
        let before = self.hull;
        if self.is_active() {
            self.hull = (self.hull + amount).min(self.class.hull);
        }
        self.hull - before
    }

    /// Puts it down at rest.
    pub(crate) fn set_down(&mut self, position: Vec3, yaw: f32) {
        (self.position, self.previous, self.yaw) = (position, position, yaw);
        (self.velocity, self.up, self.spin, self.lean) = (Vec3::ZERO, Vec3::Z, 0.0, 0.0);
        (self.cling, self.surface) = (None, None);
    }
}

fn bounded_tempo(tempo: f64) -> f64 {
    tempo.clamp(0.25, 3.0)
}
