//! Copies Lua values into plain `Data`, which is what is hashed, stored and passed between mods.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ffi::{c_int, c_void};

use glam::Vec3;
use mlua::{IntoLua, Lua, Table, Value};
use pitlane_sim::Data;

use super::budget::BYTES_A_STEP;
use super::handle;
use super::stack::Slot;

/// The globals whose contents outlast a race.
pub(crate) const LASTING: [&str; 2] = ["storage", "series"];

pub(super) const MAX_VALUES: usize = 100_000;
pub(super) const MAX_DEPTH: usize = 32;
const IS_A_FUNCTION: &str = "is a function";

/// A long string counts as several values, so that sharing one cannot blow a copy up.
pub(super) fn long_text(slot: Slot) -> usize {
    slot.text().map_or(0, |text| text.len() / BYTES_A_STEP)
}

/// Any plain value but a table.
#[inline]
pub(super) fn leaf(slot: Slot) -> Option<Data> {
    // CPUs disagree on the bits of a NaN.
    let number = || slot.number().map(|x| Data::Number(if x.is_nan() { f64::NAN } else { x }));
    let vector = || slot.vector().map(|v| Data::Vector(v.map(|x| if x.is_nan() { f32::NAN } else { x })));
    let rare = || match slot.value() {
        Value::Nil => Some(Data::Nil),
        Value::Integer(value) => Some(Data::Number(value as f64)),
        _ => None,
    };
    number()
        .or_else(|| slot.text().map(|text| Data::Text(text.into())))
        .or_else(|| slot.boolean().map(Data::Bool))
        .or_else(vector)
        .or_else(|| slot.handle().and_then(handle::entity).map(Data::Handle))
        .or_else(|| if slot.is_table() { None } else { rare() })
}

/// A leaf that is a table's key. To Lua 0 and -0 are one key, which has the sign that it was first set with, even after it was removed.
#[inline]
pub(super) fn as_key(slot: Slot) -> Option<Data> {
    leaf(slot).map(|key| match key {
        Data::Number(number) => Data::Number(number + 0.0),
        Data::Vector(vector) => Data::Vector(vector + 0.0),
        other => other,
    })
}

/// Whether the value is this leaf, bit for bit.
#[inline]
pub(super) fn is_same(slot: Slot, leaf: &Data) -> bool {
    let bits = |vector: Vec3| vector.to_array().map(f32::to_bits);
    match leaf {
        Data::Number(number) => slot.number().map(f64::to_bits) == Some(number.to_bits()),
        Data::Text(text) => slot.text() == Some(text),
        Data::Bool(value) => slot.boolean() == Some(*value),
        Data::Vector(vector) => slot.vector().map(bits) == Some(bits(*vector)),
        Data::Handle(entity) => slot.handle().and_then(handle::entity) == Some(*entity),
        Data::Nil | Data::Table(_) => false,
    }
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

/// Reads trees of plain data, in the order of their keys. It leaves out what is not plain, and keeps the first such complaint.
#[derive(Default)]
pub(super) struct Reader {
    pub(super) values: usize,
    pub(super) complaint: Option<String>,
    limit: usize,
    root: String,
    path: Vec<Data>,
    open: Vec<*const c_void>,
}

impl Reader {
    /// It gives up after `limit` values.
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub(super) fn read(&mut self, lua: &Lua, root: &str, value: impl IntoLua) -> Data {
        root.clone_into(&mut self.root);
        let read = |slot: Slot| {
            self.values += 1 + long_text(slot);
            self.value(slot)
        };
        Slot::with(lua, value, read).unwrap_or_else(|| self.give_up())
    }

    /// However far it had got, it costs the same.
    fn give_up(&mut self) -> Data {
        self.values = self.limit + 1;
        Data::Nil
    }

    pub(super) fn is_full(&self) -> bool {
        self.values > self.limit
    }

    fn value(&mut self, slot: Slot) -> Data {
        if self.is_full() {
            return Data::Nil;
        } else if slot.is_table() {
            return self.table(slot);
        }
        leaf(slot).unwrap_or_else(|| match slot.value() {
            Value::Function(_) => self.complain(IS_A_FUNCTION),
            other => self.complain(&format!("is a {}", other.type_name())),
        })
    }

    fn table(&mut self, table: Slot) -> Data {
        let is_record = |meta: Table| meta.raw_get::<Value>("__record").is_ok_and(|mark| !mark.is_nil());
        if self.open.contains(&table.address()) {
            return self.complain("is a cycle: it is a table that contains itself");
        } else if self.open.len() >= MAX_DEPTH {
            return self.complain(&format!("is nested over the limit of {MAX_DEPTH} tables"));
        } else if table.has_metatable() && !table.value().as_table().and_then(Table::metatable).is_some_and(is_record) {
            self.complain("has a metatable, which a copy would lose");
        }
        self.open.push(table.address());
        let sorted = self.sorted_entries(table);
        let finish = |(key, value): (Data, Result<Data, c_int>)| match value {
            Ok(value) => Some((key, value)),
            Err(bookmark) => {
                let mut value = Data::Nil;
                self.path.push(key);
                table.walk(bookmark, |_, slot, _| {
                    value = self.value(slot);
                    false
                });
                self.path.pop().zip((!matches!(value, Data::Nil)).then_some(value))
            }
        };
        let entries = sorted.into_iter().filter_map(finish).collect();
        self.open.pop();
        Data::Table(entries)
    }

    /// Each key with its value, or with the bookmark of one that is no leaf.
    fn sorted_entries(&mut self, table: Slot) -> Vec<(Data, Result<Data, c_int>)> {
        let (mut entries, mut odd_keys) = (Vec::new(), BTreeSet::new());
        let is_whole = table.walk(0, |key, value, bookmark| {
            self.values += 1 + long_text(key) + long_text(value);
            match (!self.is_full()).then(|| as_key(key)) {
                Some(Some(key)) => entries.push((key, leaf(value).ok_or(bookmark))),
                Some(None) => _ = odd_keys.insert(key.value().type_name()),
                None => return false,
            }
            true
        });
        if !is_whole {
            self.give_up();
        }
        odd_keys.first().inspect(|kind| _ = self.complain(&format!("has a {kind} as a key")));
        entries.sort_unstable_by(|a, b| compare(&a.0, &b.0));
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
