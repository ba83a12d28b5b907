//! Handles as arguments and results. Reading one checks that it is of the right kind, and that its thing still exists.

use mlua::Value;
use pitlane_sim::{BikeId, Entity};

use super::convert::{Arg, Ret, Typed, expected};
use super::types::Ty;
use crate::lua::handle::{describe, entity, entity_of};
use crate::lua::{Checked, Cx, HandleKind, Slot, Stack, StateOf};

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
                let id = HandleKind::$class.id_in(value).ok_or_else(|| expected($what, value))?;
                if !cx.world().exists($entity(id)) {
                    let gone = describe($entity(id));
                    return Err(format!("{gone} no longer exists; on a dead handle only `id` and `valid` work").into());
                }
                Ok(Self(id))
            }

            #[inline]
            fn peek(cx: Cx, slot: Slot) -> Option<Self> {
                let (kind, id) = slot.handle()?;
                (kind == HandleKind::$class && cx.world().exists($entity(id))).then_some(Self(id))
            }
        }

        impl Ret for $type {
            fn to_lua(&self, _: Cx) -> mlua::Result<Value> {
                Ok(HandleKind::$class.handle(self.0))
            }

            #[inline]
            fn push(&self, _: Cx, stack: Stack) -> mlua::Result<()> {
                stack.handle(HandleKind::$class, self.0);
                Ok(())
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

    #[inline]
    fn peek(_: Cx, slot: Slot) -> Option<Self> {
        slot.handle().and_then(entity)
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
        HandleKind::Pickup.id_in(value).map(Self).ok_or_else(|| expected("a pickup", value))
    }
}

impl Ret for AnyPickup {
    fn to_lua(&self, _: Cx) -> mlua::Result<Value> {
        Ok(HandleKind::Pickup.handle(self.0))
    }
}

impl Typed for StateOf {
    fn ty() -> Ty {
        mlua::Table::ty()
    }
}

impl Ret for StateOf {
    #[inline]
    fn push(&self, cx: Cx, stack: Stack) -> mlua::Result<()> {
        cx.vm.state.lend(cx.lua(), self.0, |table| stack.value(table))?
    }
}
