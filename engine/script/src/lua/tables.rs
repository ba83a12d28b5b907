//! Makes and reads a whole record in one call into Lua, which has its keys at hand.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, MultiValue, Table};

use super::budget::Meter;
use super::stack::Stack;

pub(crate) struct Tables {
    /// The builtins as they were before any mod could replace them.
    env: Table,
    records: RefCell<Vec<(&'static str, Rc<Record>)>>,
}

/// Makes and reads tables that have a fixed set of keys.
pub(crate) struct Record {
    make: Function,
    read: Function,
}

impl Record {
    /// Makes a table of the `count` values that `push` gives, one for each key, in which any other key is an error.
    #[inline]
    pub(crate) fn make(&self, stack: Stack, count: usize, push: impl FnOnce() -> mlua::Result<()>) -> mlua::Result<()> {
        stack.value(&self.make)?;
        push().map(|()| stack.call(count))
    }

    /// The value of each key. `None` when the table has any other key.
    pub(crate) fn read(&self, table: &Table) -> mlua::Result<Option<MultiValue>> {
        let mut values: MultiValue = self.read.call(table)?;
        let count = values.pop_back().and_then(|count| count.as_usize());
        // A record that the host made has refused other keys all along, and is not counted.
        Ok(count.is_none_or(|count| count == values.iter().filter(|value| !value.is_nil()).count()).then_some(values))
    }
}

impl Tables {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        let env = lua.create_table()?;
        for name in ["getmetatable", "next", "rawget", "setmetatable"] {
            env.raw_set(name, lua.globals().raw_get::<Function>(name)?)?;
        }
        env.set_safeenv(true);
        Ok(Self { env, records: RefCell::default() })
    }
}

/// Each source is compiled once for all VMs.
fn compile(lua: &Lua, env: &Table, source: &str) -> mlua::Result<Function> {
    static COMPILED: Mutex<BTreeMap<String, Vec<u8>>> = Mutex::new(BTreeMap::new());
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    if !compiled.contains_key(source) {
        compiled.insert(source.to_owned(), Compiler::new().compile(source)?);
    }
    lua.load(&compiled[source])
        .set_name("=prelude")
        .set_mode(ChunkMode::Binary)
        .set_environment(env.clone())
        .into_function()
}

impl Tables {
    /// The functions for one kind of record, made at their first use. `strict` gives the metatable of such records.
    pub(crate) fn record(
        &self,
        lua: &Lua,
        meter: &Meter,
        name: &'static str,
        keys: &[&str],
        strict: impl FnOnce() -> mlua::Result<Table>,
    ) -> mlua::Result<Rc<Record>> {
        if let Some((_, record)) = self.records.borrow().iter().find(|(known, _)| *known == name) {
            return Ok(record.clone());
        }
        let each = |form: &str| keys.iter().map(|key| form.replace('K', key)).collect::<Vec<_>>().join(", ");
        let source = format!(
            "local strict = ...
             return function({}) return setmetatable({{ {} }}, strict) end, function(t)
               local count = nil
               if getmetatable(t) ~= '{name}' then
                 count = 0
                 for _ in next, t do count += 1 if count > {} then break end end
               end
               return {}, count
             end",
            each("_K"),
            each("K = _K"),
            keys.len(),
            each("rawget(t, 'K')"),
        );
        // Fresh VMs must count the same steps as those that have made this before.
        let (make, read) = meter.free(|| compile(lua, &self.env, &source)?.call(strict()?))?;
        let record = Rc::new(Record { make, read });
        self.records.borrow_mut().push((name, record.clone()));
        Ok(record)
    }
}
