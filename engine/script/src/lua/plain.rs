//! Copies between Lua values and plain `Data`, which is what snapshots hold and what passes between mods.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;

use glam::Vec3;
use mlua::{Lua, Table, Value};
use pitlane_sim::Data;

use super::budget::BYTES_A_STEP;
use super::handle;

/// The globals whose contents outlast a race.
pub(crate) const LASTING: [&str; 2] = ["storage", "series"];

pub(super) const MAX_VALUES: usize = 100_000;
pub(super) const MAX_DEPTH: usize = 32;
const IS_A_FUNCTION: &str = "is a function";

/// A long string counts as several values, so that sharing one cannot blow a copy up.
fn long_text(value: &Value) -> usize {
    value.as_string().map_or(0, |text| text.as_bytes().len() / BYTES_A_STEP)
}

/// Any plain value but a table.
pub(super) fn leaf(value: &Value) -> Option<Data> {
    Some(match value {
        Value::Nil => Data::Nil,
        Value::Boolean(value) => Data::Bool(*value),
        Value::Integer(value) => Data::Number(*value as f64),
        // CPUs disagree on the bits of a NaN.
        Value::Number(value) => Data::Number(if value.is_nan() { f64::NAN } else { *value }),
        Value::String(text) => Data::Text((*text.as_bytes()).into()),
        Value::Vector(v) => Data::Vector(Vec3::new(v.x(), v.y(), v.z()).map(|x| if x.is_nan() { f32::NAN } else { x })),
        Value::LightUserData(_) => Data::Handle(handle::entity_of(value)?),
        _ => return None,
    })
}

/// The order of table keys: numbers, strings, booleans, vectors, then handles by id.
pub(super) fn compare(a: &Data, b: &Data) -> Ordering {
    let rank = |key: &Data| match key {
        Data::Number(_) => 0,
        Data::Text(_) => 1,
        Data::Bool(_) => 2,
        Data::Vector(_) => 3,
        _ => 4,
    };
    match (a, b) {
        (Data::Number(a), Data::Number(b)) => a.total_cmp(b),
        (Data::Text(a), Data::Text(b)) => a.cmp(b),
        (Data::Bool(a), Data::Bool(b)) => a.cmp(b),
        (Data::Vector(a), Data::Vector(b)) => a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z)),
        (Data::Handle(a), Data::Handle(b)) => a.id().cmp(&b.id()),
        _ => rank(a).cmp(&rank(b)),
    }
}

/// What plain data does not say about the tables that it was read from. Tables are numbered in the order that they are read.
#[derive(Clone, Debug, Default)]
pub(super) struct Identities {
    /// Those that are an earlier table again, with its number. What is inside them is not numbered a second time.
    repeats: BTreeMap<usize, usize>,
    frozen: Vec<usize>,
}

/// Reads trees of plain data, in the order of their keys. It leaves out what is not plain, and keeps the first such complaint.
#[derive(Default)]
pub(super) struct Reader {
    pub(super) values: usize,
    pub(super) complaint: Option<String>,
    pub(super) identities: Identities,
    limit: usize,
    root: String,
    path: Vec<Data>,
    open: Vec<*const c_void>,
    /// The number of each table, by its address, and how many numbers have been given.
    numbers: (BTreeMap<*const c_void, usize>, usize),
}

impl Reader {
    /// It gives up after `limit` values.
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub(super) fn read(&mut self, root: &str, value: &Value) -> Data {
        root.clone_into(&mut self.root);
        self.values += 1 + long_text(value);
        self.value(value, true)
    }

    pub(super) fn is_full(&self) -> bool {
        self.values > self.limit
    }

    /// The number of a table that has been read.
    pub(super) fn number_of(&self, table: &Table) -> Option<usize> {
        self.numbers.0.get(&table.to_pointer()).copied()
    }

    fn value(&mut self, value: &Value, is_numbered: bool) -> Data {
        match value {
            _ if self.is_full() => Data::Nil,
            Value::Table(table) => self.table(table, is_numbered),
            Value::Function(_) => self.complain(IS_A_FUNCTION),
            _ => leaf(value).unwrap_or_else(|| self.complain(&format!("is a {}", value.type_name()))),
        }
    }

    fn table(&mut self, table: &Table, is_numbered: bool) -> Data {
        if self.open.contains(&table.to_pointer()) {
            return self.complain("is a cycle: it is a table that contains itself");
        } else if self.open.len() >= MAX_DEPTH {
            return self.complain(&format!("is nested over the limit of {MAX_DEPTH} tables"));
        } else if table
            .metatable()
            .is_some_and(|meta| meta.raw_get::<Value>("__record").is_ok_and(|mark| mark.is_nil()))
        {
            self.complain("has a metatable, which a copy would lose");
        }
        let is_new = is_numbered && self.number(table);
        self.open.push(table.to_pointer());
        let mut entries = Vec::new();
        for (key, value) in self.sorted_entries(table) {
            self.path.push(key);
            let value = self.value(&value, is_new);
            entries.extend(self.path.pop().filter(|_| value != Data::Nil).map(|key| (key, value)));
        }
        self.open.pop();
        Data::Table(entries)
    }

    /// Gives a table the next number, and returns whether it is its first.
    fn number(&mut self, table: &Table) -> bool {
        let number = self.numbers.1;
        self.numbers.1 += 1;
        let first = *self.numbers.0.entry(table.to_pointer()).or_insert(number);
        self.identities.repeats.extend((first != number).then_some((number, first)));
        self.identities.frozen.extend(table.is_readonly().then_some(number));
        first == number
    }

    fn sorted_entries(&mut self, table: &Table) -> Vec<(Data, Value)> {
        let (mut entries, mut odd_keys) = (Vec::new(), BTreeSet::new());
        // The only error is the one that stops a walk which has passed the limit.
        let _ = table.for_each(|key: Value, value: Value| {
            self.values += 1 + long_text(&key) + long_text(&value);
            if self.is_full() {
                // However far the walk had got, it costs the same.
                self.values = self.limit + 1;
                return Err(mlua::Error::StackError);
            }
            match leaf(&key) {
                Some(key) => entries.push((key, value)),
                None => _ = odd_keys.insert(key.type_name()),
            }
            Ok(())
        });
        odd_keys.first().inspect(|kind| _ = self.complain(&format!("has a {kind} as a key")));
        entries.sort_by(|a, b| compare(&a.0, &b.0));
        entries
    }

    fn complain(&mut self, what: &str) -> Data {
        if self.complaint.is_none() {
            let path = self.path.iter().fold(self.root.clone(), |path, key| match key {
                Data::Text(name) => format!("{path}.{}", String::from_utf8_lossy(name)),
                Data::Number(index) => format!("{path}[{index}]"),
                Data::Handle(entity) => format!("{path}[{}]", handle::describe(*entity)),
                _ => format!("{path}[...]"),
            });
            let is_callback = self.root == "argument" && what == IS_A_FUNCTION;
            let advice = if is_callback {
                "; to hear from another mod, listen to an event that it makes with `define.event`"
            } else {
                ""
            };
            let allowed = if LASTING.contains(&self.root.as_str()) { "plain data" } else { "plain data and handles" };
            self.complaint = Some(format!("{path} {what}; only {allowed} can be kept or passed on{advice}"));
        }
        Data::Nil
    }
}

pub(crate) fn from_data(lua: &Lua, data: &Data) -> mlua::Result<Value> {
    Ok(match data {
        Data::Nil => Value::Nil,
        Data::Bool(value) => Value::Boolean(*value),
        Data::Number(value) => Value::Number(*value),
        Data::Text(text) => Value::String(lua.create_string(text)?),
        Data::Vector(v) => Value::Vector(mlua::Vector::new(v.x, v.y, v.z)),
        Data::Handle(entity) => handle::handle(*entity),
        Data::Table(_) => {
            let table = lua.create_table()?;
            fill(lua, &table, data)?;
            Value::Table(table)
        }
    })
}

/// Makes `table` a copy of `data`, in place.
pub(super) fn fill(lua: &Lua, table: &Table, data: &Data) -> mlua::Result<()> {
    table.clear()?;
    let Data::Table(entries) = data else { return Ok(()) };
    entries.iter().try_for_each(|(key, value)| table.raw_set(from_data(lua, key)?, from_data(lua, value)?))
}

/// Makes tables of what a `Reader` has read, in the same order, so that they are shared and frozen as the originals were.
pub(super) struct Rebuilder<'a> {
    lua: &'a Lua,
    identities: &'a Identities,
    /// By number.
    pub(super) tables: Vec<Table>,
}

impl<'a> Rebuilder<'a> {
    pub(super) fn new(lua: &'a Lua, identities: &'a Identities) -> Self {
        Self { lua, identities, tables: Vec::new() }
    }

    /// The table for `data`: one that has been made already, or else `empty`, filled.
    pub(super) fn table(&mut self, data: &Data, empty: Table) -> mlua::Result<Table> {
        let number = self.tables.len();
        let earlier = self.identities.repeats.get(&number).map(|first| self.tables[*first].clone());
        self.tables.push(earlier.clone().unwrap_or(empty));
        let table = self.tables[number].clone();
        if let (None, Data::Table(entries)) = (earlier, data) {
            for (key, value) in entries {
                let value = match value {
                    Data::Table(_) => Value::Table(self.table(value, self.lua.create_table()?)?),
                    _ => from_data(self.lua, value)?,
                };
                table.raw_set(from_data(self.lua, key)?, value)?;
            }
            table.set_readonly(self.identities.frozen.binary_search(&number).is_ok());
        }
        Ok(table)
    }
}

/// Data as Lua source would give it.
pub fn show(data: &Data) -> String {
    match data {
        Data::Nil => "nil".into(),
        Data::Bool(value) => value.to_string(),
        Data::Number(value) => value.to_string(),
        Data::Text(text) => format!("{:?}", String::from_utf8_lossy(text)),
        Data::Vector(v) => format!("vec({}, {}, {})", v.x, v.y, v.z),
        Data::Handle(entity) => handle::describe(*entity),
        Data::Table(entries) => {
            let entry = |(index, (key, value)): (usize, &(Data, Data))| match key {
                Data::Number(key) if *key == (index + 1) as f64 => show(value),
                _ => format!("[{}] = {}", show(key), show(value)),
            };
            format!("{{{}}}", entries.iter().enumerate().map(entry).collect::<Vec<_>>().join(", "))
        }
    }
}
