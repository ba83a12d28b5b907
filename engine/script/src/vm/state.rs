//! A mod's lasting state. It lives in ordinary Lua tables, and is copied out for snapshots, the hash and reloads.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use mlua::{Lua, Table, Value};
use pitlane_sim::{Data, Entity};

use super::Vm;
use super::data::{MAX_VALUES, Reader, fill};
use crate::fault::{Checked, Fault};
use crate::host::{Cx, Stage};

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
        let entities = self.entities.into_iter().map(|(entity, data)| (crate::declare::handle::describe(entity), data));
        std::iter::once(("state".to_owned(), self.own)).chain(entities).collect()
    }
}

pub(super) struct State {
    pub(super) root: Table,
    entities: RefCell<BTreeMap<Entity, Table>>,
    /// The tables that are read-only for the length of a draw.
    frozen: RefCell<Vec<Table>>,
}

impl State {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        Ok(Self { root: lua.create_table()?, entities: RefCell::default(), frozen: RefCell::default() })
    }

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

impl Vm {
    pub(crate) fn state_of(&self, cx: Cx, entity: Entity) -> Checked<Table> {
        let table = match self.state.entities.borrow_mut().entry(entity) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(free) => free.insert(self.lua.create_table()?).clone(),
        };
        if cx.host.stage.get() == Stage::Drawing {
            self.state.freeze(&table)?;
        }
        Ok(table)
    }

    pub(crate) fn thaw(&self) {
        self.state.frozen.take().iter().for_each(|table| table.set_readonly(false));
    }

    /// Copies the state out, forgetting that of things that are gone, and reports what is not plain data.
    /// `None` when it is over the limit, which switches the mod off.
    pub(crate) fn capture(&self, cx: Cx) -> Option<ModState> {
        self.state.entities.borrow_mut().retain(|entity, _| cx.world().exists(*entity));
        let mut reader = Reader::default();
        let own = reader.read("state", &Value::Table(self.state.root.clone()));
        let mut entities = BTreeMap::new();
        for (entity, table) in self.state.entities.borrow().iter().filter(|(_, table)| !table.is_empty()) {
            let name = match entity {
                Entity::Bike(_) => "bike.state",
                Entity::Body(_) => "self.state",
                Entity::Pickup(_) => "pickup.state",
            };
            entities.insert(*entity, reader.read(name, &Value::Table(table.clone())));
        }
        if reader.is_full() {
            if !self.off.replace(true) {
                let message =
                    format!("state is over the limit of {MAX_VALUES} values; the mod is off until the next reload");
                cx.host.report(self.index, Fault::new(None, message), None);
            }
            return None;
        }
        if let Some(complaint) = reader.complaint {
            cx.host.report(self.index, Fault::new(None, complaint), None);
        }
        Some(ModState { own, entities })
    }

    pub(crate) fn restore(&self, cx: Cx, state: &ModState) -> Checked<()> {
        self.state.entities.take();
        fill(cx, &self.state.root, &state.own)?;
        state.entities.iter().try_for_each(|(entity, data)| Ok(fill(cx, &self.state_of(cx, *entity)?, data)?))
    }
}
