//! Makes and reads whole tables in one call into Lua. With a memory limit on, mlua guards each single write with a
//! protected call, which would be most of a tick's time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, IntoLuaMulti, Lua, MultiValue, Table, Value};

use super::Vm;
use crate::declare::record::strict;
use crate::host::Cx;

/// More values than this might not fit on Lua's stack.
const LONGEST_CALL: usize = 200;

pub(super) struct Tables {
    /// The builtins as they were before any mod could replace them.
    env: Table,
    list: Function,
    records: RefCell<Vec<(&'static str, Rc<Record>)>>,
}

struct Record {
    make: Function,
    read: Function,
}

impl Tables {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        let env = lua.create_table()?;
        for name in ["getmetatable", "next", "rawget", "setmetatable"] {
            env.raw_set(name, lua.globals().raw_get::<Function>(name)?)?;
        }
        env.set_safeenv(true);
        Ok(Self { list: compile(lua, &env, "return { ... }")?, env, records: RefCell::default() })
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

impl Vm {
    pub(crate) fn list(&self, values: Vec<Value>) -> mlua::Result<Value> {
        match values.len() {
            ..=LONGEST_CALL => self.tables.list.call(MultiValue::from_vec(values)),
            _ => self.lua.create_sequence_from(values).map(Value::Table),
        }
    }

    /// A table with a value for each of `keys`, in which any other key is an error.
    pub(crate) fn make_record(
        &self,
        cx: Cx,
        name: &'static str,
        keys: &'static [&'static str],
        values: impl IntoLuaMulti,
    ) -> mlua::Result<Value> {
        self.record(cx, name, keys)?.make.call(values)
    }

    /// The value of each of `keys`. `None` when the table has any other key.
    pub(crate) fn read_record(
        &self,
        cx: Cx,
        name: &'static str,
        keys: &'static [&'static str],
        table: &Table,
    ) -> mlua::Result<Option<MultiValue>> {
        let mut values: MultiValue = self.record(cx, name, keys)?.read.call(table)?;
        let count = values.pop_back().and_then(|count| count.as_usize());
        // A record that the host made has refused other keys all along, and is not counted.
        Ok(count.is_none_or(|count| count == values.iter().filter(|value| !value.is_nil()).count()).then_some(values))
    }

    fn record(&self, cx: Cx, name: &'static str, keys: &'static [&'static str]) -> mlua::Result<Rc<Record>> {
        if let Some((_, record)) = self.tables.records.borrow().iter().find(|(known, _)| *known == name) {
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
        let (make, read) = cx
            .host
            .calls
            .meter
            .free(|| compile(&self.lua, &self.tables.env, &source)?.call(strict(cx, name, keys)?))?;
        let record = Rc::new(Record { make, read });
        self.tables.records.borrow_mut().push((name, record.clone()));
        Ok(record)
    }
}
