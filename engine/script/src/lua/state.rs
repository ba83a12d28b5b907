//! A mod's lasting state. It lives in ordinary Lua tables, and is copied out for snapshots, the hash and reloads.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use mlua::{Lua, Table};
use pitlane_sim::{Data, Entity, World};

use super::handle::describe;
use super::plain::{Identities, LASTING, Reader};
use super::rebuilding::{fill, rebuild};

/// One mod's state as plain data. Empty tables are left out, since merely reading `bike.state` makes one.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct ModState {
    own: Data,
    entities: BTreeMap<Entity, Data>,
    /// In the order of `LASTING`.
    #[serde(skip_serializing_if = "are_empty")]
    lasting: [Data; 2],
    #[serde(skip)]
    identities: Identities,
    /// The things whose empty table is also somewhere else in the state, each with that table's number.
    #[serde(skip)]
    shared_empty: Vec<(Entity, usize)>,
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

    /// Roughly how many bytes it holds.
    pub(crate) fn weight(&self) -> usize {
        self.entities.values().chain([&self.own]).chain(&self.lasting).map(Data::weight).sum()
    }

    /// `state`, what outlasts the race, and then that of each bike, body and pickup, by name.
    pub(crate) fn into_parts(self) -> Vec<(String, Data)> {
        let entities = self.entities.into_iter().map(|(entity, data)| (describe(entity), data));
        let lasting = LASTING.map(str::to_owned).into_iter().zip(self.lasting).filter(|(_, data)| !is_empty(data));
        std::iter::once(("state".to_owned(), self.own)).chain(lasting).chain(entities).collect()
    }
}

/// The tables that scripts know as `state`, `bike.state`, `self.state` and `pickup.state`.
pub(crate) struct State {
    pub(crate) root: Table,
    pub(crate) lasting: [Table; 2],
    entities: RefCell<BTreeMap<Entity, Table>>,
}

impl State {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        let lasting = [lua.create_table()?, lua.create_table()?];
        Ok(Self { root: lua.create_table()?, lasting, entities: RefCell::default() })
    }

    /// Fills `storage` and `series` for a race's start.
    pub(crate) fn unpack(&self, lua: &Lua, lasting: [Option<&Data>; 2]) -> mlua::Result<()> {
        self.lasting.iter().zip(lasting).try_for_each(|(table, data)| fill(lua, table, data.unwrap_or(&Data::Nil)))
    }

    pub(crate) fn forget(&self, entity: Entity) {
        self.entities.borrow_mut().remove(&entity);
    }

    /// The table for a bike, a body or a pickup, which is made when it is first asked for.
    pub(super) fn of(&self, lua: &Lua, entity: Entity) -> mlua::Result<Table> {
        Ok(match self.entities.borrow_mut().entry(entity) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(free) => free.insert(lua.create_table()?).clone(),
        })
    }

    /// Copies the state out, forgetting that of things which are gone. What is not plain data is left out, with a complaint.
    /// `None` when it has more than `limit` values.
    pub(super) fn capture(&self, lua: &Lua, world: &World, limit: usize) -> Option<(ModState, Option<String>)> {
        self.entities.borrow_mut().retain(|entity, _| world.exists(*entity));
        let mut reader = Reader::new(limit);
        let lasting = [0, 1].map(|index| reader.read(lua, LASTING[index], &self.lasting[index]));
        let own = reader.read(lua, "state", &self.root);
        let mut entities = BTreeMap::new();
        for (entity, table) in self.entities.borrow().iter().filter(|(_, table)| !table.is_empty()) {
            let name = match entity {
                Entity::Bike(_) => "bike.state",
                Entity::Body(_) => "self.state",
                Entity::Pickup(_) => "pickup.state",
            };
            entities.insert(*entity, reader.read(lua, name, table));
        }
        let tables = self.entities.borrow();
        let empty = tables.iter().filter(|(_, table)| table.is_empty());
        let shared_empty = empty.filter_map(|(entity, table)| Some((*entity, reader.number_of(table)?))).collect();
        (!reader.is_full()).then_some((
            ModState { own, entities, lasting, identities: reader.identities, shared_empty },
            reader.complaint,
        ))
    }

    /// Makes the tables a copy of a captured state. `state` and each `bike.state` stay the tables that they are.
    pub(super) fn restore(&self, lua: &Lua, state: &ModState) -> mlua::Result<()> {
        let mut entities = self.entities.take();
        entities.retain(|entity, _| matches!(entity, Entity::Bike(_)) || state.entities.contains_key(entity));
        for table in entities.values().chain([&self.root]).chain(&self.lasting) {
            table.set_readonly(false);
            table.set_metatable(None)?;
            table.clear()?;
        }
        let own = self.lasting.iter().chain([&self.root]).cloned();
        let mut roots: Vec<(&Data, Table)> = state.lasting.iter().chain([&state.own]).zip(own).collect();
        for (entity, data) in &state.entities {
            roots.push((data, entities.remove(entity).map_or_else(|| lua.create_table(), Ok)?));
        }
        let (numbered, numbers) = rebuild(lua, &state.identities, &roots)?;
        let of_entities = state.entities.keys().zip(numbers.into_iter().skip(LASTING.len() + 1));
        for (entity, number) in of_entities.chain(state.shared_empty.iter().map(|(entity, at)| (entity, at + 1))) {
            entities.insert(*entity, numbered.raw_get(number)?);
        }
        self.entities.replace(entities);
        Ok(())
    }
}
