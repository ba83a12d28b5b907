//! A mod's lasting state. It lives in ordinary Lua tables, and is copied out for snapshots, the hash and reloads.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use mlua::{Lua, Table, Value};
use pitlane_sim::{Data, Entity, World};

use super::handle::describe;
use super::plain::{MAX_VALUES, Reader, fill};

/// One mod's state as plain data. Empty tables are left out, since merely reading `bike.state` makes one.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct ModState {
    own: Data,
    entities: BTreeMap<Entity, Data>,
}

impl ModState {
    /// Roughly how many bytes it holds.
    pub(crate) fn weight(&self) -> usize {
        fn of(data: &Data) -> usize {
            match data {
                Data::Text(text) => 48 + text.len(),
                Data::Table(entries) => 48 + entries.iter().map(|(key, value)| of(key) + of(value)).sum::<usize>(),
                _ => 32,
            }
        }
        self.entities.values().chain([&self.own]).map(of).sum()
    }

    /// `state`, then that of each bike, body and pickup, by name.
    pub(crate) fn into_parts(self) -> Vec<(String, Data)> {
        let entities = self.entities.into_iter().map(|(entity, data)| (describe(entity), data));
        std::iter::once(("state".to_owned(), self.own)).chain(entities).collect()
    }
}

/// The tables that scripts know as `state`, `bike.state`, `self.state` and `pickup.state`.
pub(crate) struct State {
    pub(crate) root: Table,
    entities: RefCell<BTreeMap<Entity, Table>>,
    /// The tables that are read-only for the length of a draw.
    frozen: RefCell<Vec<Table>>,
}

impl State {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        Ok(Self { root: lua.create_table()?, entities: RefCell::default(), frozen: RefCell::default() })
    }

    /// The table for a bike, a body or a pickup, which is made when it is first asked for.
    pub(super) fn of(&self, lua: &Lua, entity: Entity) -> mlua::Result<Table> {
        Ok(match self.entities.borrow_mut().entry(entity) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(free) => free.insert(lua.create_table()?).clone(),
        })
    }

    /// Copies the state out, forgetting that of things which are gone. What is not plain data is left out, with a complaint.
    pub(super) fn capture(&self, world: &World) -> Result<(ModState, Option<String>), String> {
        self.entities.borrow_mut().retain(|entity, _| world.exists(*entity));
        let mut reader = Reader::default();
        let own = reader.read("state", &Value::Table(self.root.clone()));
        let mut entities = BTreeMap::new();
        for (entity, table) in self.entities.borrow().iter().filter(|(_, table)| !table.is_empty()) {
            let name = match entity {
                Entity::Bike(_) => "bike.state",
                Entity::Body(_) => "self.state",
                Entity::Pickup(_) => "pickup.state",
            };
            entities.insert(*entity, reader.read(name, &Value::Table(table.clone())));
        }
        if reader.is_full() {
            return Err(format!("state is over the limit of {MAX_VALUES} values"));
        }
        Ok((ModState { own, entities }, reader.complaint))
    }

    /// Makes the tables a copy of a captured state.
    pub(crate) fn restore(&self, lua: &Lua, state: &ModState) -> mlua::Result<()> {
        self.entities.take();
        fill(lua, &self.root, &state.own)?;
        state.entities.iter().try_for_each(|(entity, data)| fill(lua, &self.of(lua, *entity)?, data))
    }

    /// Makes what `freeze` has locked writable again.
    pub(crate) fn thaw(&self) {
        self.frozen.take().iter().for_each(|table| table.set_readonly(false));
    }

    /// Makes a table and all that it holds read-only.
    pub(super) fn freeze(&self, table: &Table) -> mlua::Result<()> {
        let mut waiting = vec![table.clone()];
        while let Some(table) = waiting.pop() {
            if !table.is_readonly() && self.frozen.borrow().len() < MAX_VALUES {
                table.set_readonly(true);
                table.for_each(|_: Value, value: Value| {
                    waiting.extend(value.as_table().cloned().filter(|_| waiting.len() < MAX_VALUES));
                    Ok(())
                })?;
                self.frozen.borrow_mut().push(table);
            }
        }
        Ok(())
    }
}
