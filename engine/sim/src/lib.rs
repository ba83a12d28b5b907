//! The tick. It knows general parts (bikes, bodies, pickups, effects, slots, hits) and no particular item.
//! The same catalog, course, seed and inputs give the same state in any process.

mod accounts;
mod angles;
mod bike;
mod billing;
mod bodies;
mod catalog;
mod cause;
mod collider;
mod combat;
mod data;
mod dress;
mod event;
mod extras;
mod field;
mod hash;
mod hooks;
mod hover;
mod input;
mod items;
mod line;
mod look;
mod magnet;
mod names;
mod physics;
mod pickups;
mod pilot;
mod progress;
mod queue;
mod race;
mod rebind;
mod rehearsal;
mod relay;
mod restyle;
mod rivals;
mod rng;
mod route;
mod seats;
mod series;
mod showing;
mod surface;
mod tableau;
mod terrain;
pub mod theme;
mod tick;
mod timers;
mod world;

pub use accounts::{Account, MAX_HELD, MAX_HELD_IN_ALL, MAX_MADE, Owner, Resource, Shortage};
pub use bike::{Bike, BikeId, Entrant, RunningEffect, SLOTS, Stack};
pub use bodies::{Body, MAX_BODIES, Sighting};
pub use catalog::TEMPO;
pub use catalog::{
    Action, BodyKind, Catalog, Class, Def, Defs, Driver, ENGINE_STATS, Effect, Item, Mode, PickupKind, PickupMode,
    Setting, Stacking, Stat, Stats, Timer,
};
pub use cause::UseId;
pub use collider::{Collider, Frame, Mesh};
pub use combat::Hit;
pub use data::{Data, Entity};
pub use dress::{Dress, Fit};
pub use event::{Cue, Event, Noise, Sound};
pub use extras::{Extras, Feels, Matter};
pub use hooks::{Hooks, Odds};
pub use input::{Axis, Command, Control, Input, MAX_ACTIONS};
pub use look::{Icon, Look, Shape};
pub use pickups::{Amount, Departure, Dropping, Flow, Ledger, MAX_PICKUPS, Pickup, PickupPhase, Pickups, Refusal};
pub use pitlane_assets::{Asset, AssetId, Color, ModelVertex, Music, Stream};
pub use race::{Phase, Race};
pub use restyle::Restyle;
pub use seats::{MAX_NAME, MAX_SEATS, Seat};
pub use series::{Leg, MAX_SERIES, Sequel};
pub use showing::Stance;
pub use surface::Surface;
pub use tableau::Tableau;
pub use terrain::{Contact, Terrain};
pub use tick::Sim;
pub use world::{ItemTally, MAX_BIKES, MAX_TIMERS, Setup, World};

pub const TICK_RATE: u32 = 60;
const DT: f32 = 1.0 / TICK_RATE as f32;

/// A duration in whole ticks.
pub fn ticks(seconds: f64) -> u64 {
    (seconds * f64::from(TICK_RATE)).round() as u64
}

pub fn seconds(ticks: u64) -> f64 {
    ticks as f64 / f64::from(TICK_RATE)
}
