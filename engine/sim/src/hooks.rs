//! Every place where the tick asks a mod. The world is never borrowed during one of these calls.

use glam::Vec3;

use crate::{Action, BikeId, BodyKind, Data, Def, Driver, Effect, Event, Hit, Input, Item, PickupKind, Surface, Timer};

/// The items of a pool, each with its weight.
pub type Odds = Vec<(Def<Item>, f64)>;

pub trait Hooks {
    fn tick(&self);
    fn announce(&self, event: &Event);
    /// A person has taken or left a bike in a running race.
    fn seated(&self, _bike: BikeId) {}
    /// An event of a mod's own.
    fn signal(&self, _id: &str, _data: &Data) {}
    fn race_ended(&self) {}
    fn roll(&self, pool: &str, collector: Option<BikeId>, odds: &mut Odds);
    fn timer(&self, timer: &Def<Timer>, data: Data);

    /// False keeps the item.
    fn use_item(&self, item: &Def<Item>, bike: BikeId) -> bool;
    fn wants_to_fire(&self, item: &Def<Item>, bike: BikeId) -> bool;
    fn can_gain(&self, item: &Def<Item>, bike: BikeId) -> bool;
    fn gained(&self, item: &Def<Item>, bike: BikeId);
    fn lost(&self, item: &Def<Item>, bike: BikeId);

    fn can_collect(&self, kind: &Def<PickupKind>, bike: BikeId, pickup: u32) -> bool;
    /// How many of its units the bike has room for.
    fn room(&self, kind: &Def<PickupKind>, bike: BikeId, pickup: u32) -> u32;
    fn collected(&self, kind: &Def<PickupKind>, bike: BikeId, pickup: u32, count: u32);

    fn body_tick(&self, kind: &Def<BodyKind>, body: u32);
    fn body_touch(&self, kind: &Def<BodyKind>, body: u32, bike: BikeId);
    fn body_bounce(&self, kind: &Def<BodyKind>, body: u32, normal: Vec3);
    fn body_expire(&self, kind: &Def<BodyKind>, body: u32);
    /// Whether `body_touch_body` would run anything.
    fn feels_bodies(&self, _kind: &Def<BodyKind>) -> bool {
        true
    }
    fn body_touch_body(&self, _kind: &Def<BodyKind>, _body: u32, _other: u32) {}
    /// False refuses the hit.
    fn filter_body_hit(&self, _kind: &Def<BodyKind>, _body: u32, _hit: &mut Hit) -> bool {
        true
    }
    fn body_destroyed(&self, _kind: &Def<BodyKind>, _body: u32, _hit: &Hit) {}
    /// A solid has been removed, since the mod that spawned it has too many in a heap.
    fn body_crowded_out(&self, _kind: &Def<BodyKind>, _by: crate::Owner) {}

    /// False refuses the hit.
    fn filter_hit(&self, effect: &Def<Effect>, bike: BikeId, hit: &mut Hit) -> bool;
    fn filter_input(&self, effect: &Def<Effect>, bike: BikeId, input: &mut Input);
    fn effect_expired(&self, effect: &Def<Effect>, bike: BikeId);

    /// In each tick that a bike rides on it.
    fn ride(&self, _surface: &Def<Surface>, _bike: BikeId) {}

    fn drive(&self, driver: &Def<Driver>, bike: BikeId, input: &mut Input);
    fn wants_to_hold(&self, action: &Def<Action>, bike: BikeId) -> bool;
    fn pressed(&self, action: &Def<Action>, bike: BikeId, value: Option<String>);
}
