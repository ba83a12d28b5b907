//! Handles: light userdata that hold only a kind and an id, and read the live world each time they are used. They cost
//! no memory, and two for one entity are the same value.

use mlua::{LightUserData, Value};
use pitlane_sim::{BikeId, Entity};

/// What a handle stands for. It is kept in the two lowest bits of the handle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HandleKind {
    Bike,
    Body,
    Pickup,
    /// The `t` that a test is given.
    Test,
}

impl HandleKind {
    pub(crate) const ALL: [Self; 4] = [Self::Bike, Self::Body, Self::Pickup, Self::Test];

    pub(crate) fn handle(self, id: u32) -> Value {
        Value::LightUserData(LightUserData(self.bits(id)))
    }

    pub(super) fn bits(self, id: u32) -> *mut std::ffi::c_void {
        std::ptr::without_provenance_mut((id as usize) << 2 | self as usize)
    }

    pub(crate) fn of(value: &Value) -> Option<(Self, u32)> {
        let Value::LightUserData(LightUserData(bits)) = value else { return None };
        Some(Self::in_bits(bits.addr()))
    }

    pub(crate) fn in_bits(bits: usize) -> (Self, u32) {
        (Self::ALL[bits & 3], (bits >> 2) as u32)
    }

    pub(crate) fn id_in(self, value: &Value) -> Option<u32> {
        Self::of(value).filter(|(kind, _)| *kind == self).map(|(_, id)| id)
    }
}

pub(crate) fn entity_of(value: &Value) -> Option<Entity> {
    HandleKind::of(value).and_then(entity)
}

pub(crate) fn entity(handle: (HandleKind, u32)) -> Option<Entity> {
    match handle {
        (HandleKind::Bike, id) => Some(Entity::Bike(BikeId(id))),
        (HandleKind::Body, id) => Some(Entity::Body(id)),
        (HandleKind::Pickup, id) => Some(Entity::Pickup(id)),
        (HandleKind::Test, _) => None,
    }
}

/// Such as "bike 3".
pub(crate) fn describe(entity: Entity) -> String {
    match entity {
        Entity::Bike(BikeId(id)) => format!("bike {id}"),
        Entity::Body(id) => format!("body {id}"),
        Entity::Pickup(id) => format!("pickup {id}"),
    }
}

pub(crate) fn kind_of(entity: Entity) -> HandleKind {
    match entity {
        Entity::Bike(_) => HandleKind::Bike,
        Entity::Body(_) => HandleKind::Body,
        Entity::Pickup(_) => HandleKind::Pickup,
    }
}

pub(crate) fn handle(entity: Entity) -> Value {
    kind_of(entity).handle(entity.id())
}
