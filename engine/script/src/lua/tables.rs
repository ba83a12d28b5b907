//! Makes a whole record in one call into Lua, which has its keys at hand.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, Table};

use super::budget::Meter;
use super::stack::Stack;

pub(crate) struct Tables {
    /// `setmetatable` as it was before anything could replace it.
    env: Table,
    records: RefCell<Vec<(&'static str, Rc<Record>)>>,
}

/// Makes tables that have a fixed set of keys.
pub(crate) struct Record {
    make: Function,
}

impl Record {
    /// Makes a table of the `count` values that `push` gives, one for each key, in which any other key is an error.
    #[inline]
    pub(crate) fn make(&self, stack: Stack, count: usize, push: impl FnOnce() -> mlua::Result<()>) -> mlua::Result<()> {
        stack.value(&self.make)?;
        push().map(|()| stack.call(count))
    }
}

impl Tables {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        let env = lua.create_table_from([("setmetatable", lua.globals().raw_get::<Function>("setmetatable")?)])?;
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
    /// What makes one kind of record, itself made at its first use. `strict` gives the metatable of such records.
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
            "local strict = ... return function({}) return setmetatable({{ {} }}, strict) end",
            each("_K"),
            each("K = _K")
        );
        // Fresh VMs must count the same steps as those that have made this before.
        let record = Rc::new(Record { make: meter.free(|| compile(lua, &self.env, &source)?.call(strict()?))? });
        self.records.borrow_mut().push((name, record.clone()));
        Ok(record)
    }
}
