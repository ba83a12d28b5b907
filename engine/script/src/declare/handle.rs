//! Handles: userdata that hold only an id, and read the live world each time they are used.

use mlua::{AnyUserData, Value};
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

/// Each class is a Rust type of its own, which gives it a metatable of its own.
pub(crate) struct Handle<const CLASS: u8>(pub(crate) u32);

pub(crate) const BIKE: u8 = Class::Bike as u8;
pub(crate) const BODY: u8 = Class::Body as u8;
pub(crate) const PICKUP: u8 = Class::Pickup as u8;
pub(crate) const TEST: u8 = Class::Test as u8;

fn id_in<const CLASS: u8>(data: &AnyUserData) -> Option<u32> {
    data.borrow_scoped(|handle: &Handle<CLASS>| handle.0).ok()
}

pub(crate) fn entity_of(data: &AnyUserData) -> Option<Entity> {
    (id_in::<BIKE>(data).map(|id| Entity::Bike(BikeId(id))))
        .or_else(|| id_in::<BODY>(data).map(Entity::Body))
        .or_else(|| id_in::<PICKUP>(data).map(Entity::Pickup))
}

pub(crate) fn describe(entity: Entity) -> String {
    match entity {
        Entity::Bike(BikeId(id)) => format!("bike {id}"),
        Entity::Body(id) => format!("body {id}"),
        Entity::Pickup(id) => format!("pickup {id}"),
    }
}

/// The one handle that this VM has for an entity.
pub(crate) fn handle(cx: Cx, entity: Entity) -> mlua::Result<Value> {
    let known: Value = cx.vm.handles.raw_get(entity.id())?;
    if !known.is_nil() {
        return Ok(known);
    }
    let data = match entity {
        Entity::Bike(BikeId(id)) => cx.lua().create_any_userdata(Handle::<BIKE>(id)),
        Entity::Body(id) => cx.lua().create_any_userdata(Handle::<BODY>(id)),
        Entity::Pickup(id) => cx.lua().create_any_userdata(Handle::<PICKUP>(id)),
    }?;
    cx.vm.handles.raw_set(entity.id(), &data)?;
    Ok(Value::UserData(data))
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
                let id = value.as_userdata().and_then(id_in::<$class>).ok_or_else(|| expected($what, value))?;
                if !cx.world().exists($entity(id)) {
                    let gone = describe($entity(id));
                    return Err(format!("{gone} no longer exists; on a dead handle only `id` and `valid` work").into());
                }
                Ok(Self(id))
            }
        }

        impl Ret for $type {
            fn to_lua(&self, cx: Cx) -> mlua::Result<Value> {
                handle(cx, $entity(self.0))
            }
        }
    };
}

handle_type!(BikeId, "Bike", "a bike", BIKE, |id| Entity::Bike(BikeId(id)));
handle_type!(BodyId, "Body", "a body", BODY, Entity::Body);
handle_type!(PickupId, "Pickup", "a pickup", PICKUP, Entity::Pickup);

/// Any handle, alive or dead.
impl Typed for Entity {
    fn ty() -> Ty {
        Ty::Named("Bike|Body|Pickup")
    }
}

impl Arg for Entity {
    fn from_lua(_: Cx, value: &Value) -> Checked<Self> {
        value.as_userdata().and_then(entity_of).ok_or_else(|| expected("a handle", value))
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
        value.as_userdata().and_then(id_in::<PICKUP>).map(Self).ok_or_else(|| expected("a pickup", value))
    }
}

impl Ret for AnyPickup {
    fn to_lua(&self, cx: Cx) -> mlua::Result<Value> {
        handle(cx, Entity::Pickup(self.0))
    }
}
