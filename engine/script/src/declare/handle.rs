//! Handles: light userdata that hold only a class and an id, and read the live world each time they are used. They cost
//! no memory, and two for one entity are the same value.

use mlua::{LightUserData, Value};
use pitlane_sim::{BikeId, Entity};

use super::{Arg, Ret, Ty, Typed, expected};
use crate::fault::Checked;
use crate::host::Cx;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Bike,
    Body,
    Pickup,
    Test,
}

impl Class {
    pub(crate) const ALL: [Self; 4] = [Self::Bike, Self::Body, Self::Pickup, Self::Test];

    pub(crate) fn handle(self, id: u32) -> Value {
        Value::LightUserData(LightUserData(std::ptr::without_provenance_mut((id as usize) << 2 | self as usize)))
    }

    pub(crate) fn of(value: &Value) -> Option<(Self, u32)> {
        let Value::LightUserData(LightUserData(bits)) = value else { return None };
        Some((Self::of_bits(bits.addr()), (bits.addr() >> 2) as u32))
    }

    pub(super) fn of_bits(bits: usize) -> Self {
        Self::ALL[bits & 3]
    }

    pub(crate) fn id_in(self, value: &Value) -> Option<u32> {
        Self::of(value).filter(|(class, _)| *class == self).map(|(_, id)| id)
    }
}

pub(crate) fn entity_of(value: &Value) -> Option<Entity> {
    match Class::of(value)? {
        (Class::Bike, id) => Some(Entity::Bike(BikeId(id))),
        (Class::Body, id) => Some(Entity::Body(id)),
        (Class::Pickup, id) => Some(Entity::Pickup(id)),
        (Class::Test, _) => None,
    }
}

pub(crate) fn describe(entity: Entity) -> String {
    match entity {
        Entity::Bike(BikeId(id)) => format!("bike {id}"),
        Entity::Body(id) => format!("body {id}"),
        Entity::Pickup(id) => format!("pickup {id}"),
    }
}

pub(crate) fn handle(entity: Entity) -> Value {
    match entity {
        Entity::Bike(BikeId(id)) => Class::Bike.handle(id),
        Entity::Body(id) => Class::Body.handle(id),
        Entity::Pickup(id) => Class::Pickup.handle(id),
    }
}

/// A body that still exists.
#[derive(Clone, Copy)]
pub(crate) struct BodyId(pub(crate) u32);

/// A pickup that still exists.
#[derive(Clone, Copy)]
pub(crate) struct PickupId(pub(crate) u32);

macro_rules! handle_type {
    ($type:ident, $name:literal, $what:literal, $class:ident, $entity:expr) => {
        impl Typed for $type {
            fn ty() -> Ty {
                Ty::Named($name)
            }
        }

        impl Arg for $type {
            fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
                let id = Class::$class.id_in(value).ok_or_else(|| expected($what, value))?;
                if !cx.world().exists($entity(id)) {
                    let gone = describe($entity(id));
                    return Err(format!("{gone} no longer exists; on a dead handle only `id` and `valid` work").into());
                }
                Ok(Self(id))
            }
        }

        impl Ret for $type {
            fn to_lua(&self, _: Cx) -> mlua::Result<Value> {
                Ok(Class::$class.handle(self.0))
            }
        }
    };
}

handle_type!(BikeId, "Bike", "a bike", Bike, |id| Entity::Bike(BikeId(id)));
handle_type!(BodyId, "Body", "a body", Body, Entity::Body);
handle_type!(PickupId, "Pickup", "a pickup", Pickup, Entity::Pickup);

/// Any handle, alive or dead.
impl Typed for Entity {
    fn ty() -> Ty {
        Ty::Named("Bike|Body|Pickup")
    }
}

impl Arg for Entity {
    fn from_lua(_: Cx, value: &Value) -> Checked<Self> {
        entity_of(value).ok_or_else(|| expected("a handle", value))
    }
}

/// A pickup that may have gone.
#[derive(Clone, Copy)]
pub(crate) struct AnyPickup(pub(crate) u32);

impl Typed for AnyPickup {
    fn ty() -> Ty {
        PickupId::ty()
    }
}

impl Arg for AnyPickup {
    fn from_lua(_: Cx, value: &Value) -> Checked<Self> {
        Class::Pickup.id_in(value).map(Self).ok_or_else(|| expected("a pickup", value))
    }
}

impl Ret for AnyPickup {
    fn to_lua(&self, _: Cx) -> mlua::Result<Value> {
        Ok(Class::Pickup.handle(self.0))
    }
}
