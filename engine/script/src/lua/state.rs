//! A mod's lasting state. It lives in ordinary Lua tables, and is copied out for snapshots, the hash and reloads.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{BuildHasherDefault, Hasher};

use mlua::{Lua, Table};
use pitlane_sim::{Data, Entity, World};

use super::copying::{Copier, Copies, TableId};
use super::handle::describe;
use super::plain::{LASTING, Reader};
use super::rebuilding::fill;

/// One mod's state as plain data. Empty tables are left out, since merely reading `bike.state` makes one.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct ModState {
    own: Data,
    entities: BTreeMap<Entity, Data>,
    /// In the order of `LASTING`.
    #[serde(skip_serializing_if = "are_empty")]
    lasting: [Data; 2],
}

fn is_empty(data: &Data) -> bool {
    !matches!(data, Data::Table(entries) if !entries.is_empty())
}

fn are_empty(lasting: &[Data; 2]) -> bool {
    lasting.iter().all(is_empty)
}

impl ModState {
    pub(crate) fn lasting(&self) -> &[Data; 2] {
        &self.lasting
    }

    /// `state`, what outlasts the race, and then that of each bike, body and pickup, by name.
    pub(crate) fn into_parts(self) -> Vec<(String, Data)> {
        let entities = self.entities.into_iter().map(|(entity, data)| (describe(entity), data));
        let lasting = LASTING.map(str::to_owned).into_iter().zip(self.lasting).filter(|(_, data)| !is_empty(data));
        std::iter::once(("state".to_owned(), self.own)).chain(lasting).chain(entities).collect()
    }
}

/// One mod's state in a snapshot. Unlike `ModState` it knows which tables are one, and which are frozen.
#[derive(Clone, Default)]
pub(crate) struct StateCopy {
    copies: Copies,
    /// `storage`, `series` and `state`.
    own: Vec<TableId>,
    entities: BTreeMap<Entity, TableId>,
}

impl StateCopy {
    /// Roughly how many bytes it holds.
    pub(crate) fn weight(&self) -> usize {
        self.copies.weight()
    }
}

/// The tables that scripts know as `state`, `bike.state`, `self.state` and `pickup.state`.
pub(crate) struct State {
    pub(crate) root: Table,
    pub(crate) lasting: [Table; 2],
    entities: RefCell<ByEntity>,
    copier: RefCell<Copier>,
}

#[expect(clippy::disallowed_types, reason = "its hasher has no seed, and `in_order` sorts what is gone through")]
type ByEntity = std::collections::HashMap<Entity, Table, BuildHasherDefault<InStep>>;

/// Lays neighbouring ids near each other, since bodies run in the order of theirs and a swarm's tables outgrow the CPU's cache.
#[derive(Default)]
struct InStep(u64);

impl Hasher for InStep {
    /// The kind is left out: only a bike can have the id of something else.
    fn write_u32(&mut self, id: u32) {
        self.0 = id.into();
    }

    fn write(&mut self, _: &[u8]) {}

    /// The map takes a place from the low bits, and tells keys apart by the top seven. The gaps keep its searches short.
    fn finish(&self) -> u64 {
        (self.0 * 7) | (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 57 << 57)
    }
}

/// The order of a hash map depends on its past, which a restored race does not share.
fn in_order(tables: &ByEntity) -> Vec<(Entity, &Table)> {
    let mut all: Vec<_> = tables.iter().map(|(entity, table)| (*entity, table)).collect();
    all.sort_unstable_by_key(|(entity, _)| *entity);
    all
}

impl State {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        let lasting = [lua.create_table()?, lua.create_table()?];
        let copier = RefCell::new(Copier::new(lua)?);
        Ok(Self { root: lua.create_table()?, lasting, entities: RefCell::default(), copier })
    }

    /// Fills `storage` and `series` for a race's start.
    pub(crate) fn unpack(&self, lua: &Lua, lasting: [Option<&Data>; 2]) -> mlua::Result<()> {
        self.lasting.iter().zip(lasting).try_for_each(|(table, data)| fill(lua, table, data.unwrap_or(&Data::Nil)))
    }

    pub(crate) fn forget(&self, entity: Entity) {
        self.entities.borrow_mut().remove(&entity);
    }

    /// Lends out the table for a bike, a body or a pickup, which is made when it is first asked for.
    #[inline]
    pub(crate) fn lend<T>(&self, lua: &Lua, entity: Entity, to: impl FnOnce(&Table) -> T) -> mlua::Result<T> {
        if let Some(known) = self.entities.borrow().get(&entity) {
            return Ok(to(known));
        }
        let table = lua.create_table()?;
        Ok(to(self.entities.borrow_mut().entry(entity).or_insert(table)))
    }

    /// Copies the state out, forgetting that of things which are gone. What is not plain data is left out, with a complaint.
    /// `None` when it has more than `limit` values.
    pub(super) fn capture(&self, lua: &Lua, world: &World, limit: usize) -> Option<(ModState, Option<String>)> {
        self.entities.borrow_mut().retain(|entity, _| world.exists(*entity));
        let mut reader = Reader::new(limit);
        let lasting = [0, 1].map(|index| reader.read(lua, LASTING[index], &self.lasting[index]));
        let own = reader.read(lua, "state", &self.root);
        let mut entities = BTreeMap::new();
        for (entity, table) in in_order(&self.entities.borrow()) {
            let name = match entity {
                Entity::Bike(_) => "bike.state",
                Entity::Body(_) => "self.state",
                Entity::Pickup(_) => "pickup.state",
            };
            if !table.is_empty() {
                entities.insert(entity, reader.read(lua, name, table));
            } else if table.metatable().is_some() {
                reader.read(lua, name, table);
            }
        }
        (!reader.is_full()).then_some((ModState { own, entities, lasting }, reader.complaint))
    }

    fn own(&self) -> [&Table; 3] {
        [&self.lasting[0], &self.lasting[1], &self.root]
    }

    /// As `capture`, for a snapshot.
    pub(super) fn copy(&self, lua: &Lua, world: &World, limit: usize) -> Option<StateCopy> {
        let mut tables = self.entities.borrow_mut();
        tables.retain(|entity, _| world.exists(*entity));
        let (things, tables): (Vec<_>, Vec<_>) = in_order(&tables).into_iter().unzip();
        let (mut own, copies) = self.copier.borrow_mut().copy(lua, self.own().into_iter().chain(tables), limit)?;
        let entities = things.into_iter().zip(own.drain(self.own().len()..)).collect();
        Some(StateCopy { copies, own, entities })
    }

    /// Makes the state what it was in a copy. `state` and each `bike.state` stay the tables that they are.
    pub(super) fn restore(&self, lua: &Lua, copy: &StateCopy) -> mlua::Result<()> {
        let mut tables = self.entities.borrow_mut();
        tables.retain(|entity, _| matches!(entity, Entity::Bike(_)));
        let own = self.own().into_iter().enumerate().map(|(index, table)| (table, copy.own.get(index).copied()));
        let of_bikes = in_order(&tables).into_iter().map(|(bike, table)| (table, copy.entities.get(&bike).copied()));
        let fixed: Vec<_> = own.chain(of_bikes).collect();
        let restored = self.copier.borrow_mut().put_back(lua, &copy.copies, &fixed, copy.entities.values().copied())?;
        tables.extend(copy.entities.keys().copied().zip(restored));
        Ok(())
    }
}
