//! Reads the locals that a mod's hooks can reach, so that `check` can name those that change.

#![expect(unsafe_code, reason = "see `native`")]

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_int;

use mlua::{Function, Table, Value, ffi};
use pitlane_sim::Data;

use super::host::Host;
use super::native::{self, State};
use super::plain::{MAX_VALUES, Reader};
use super::vm::Vm;

impl Vm {
    /// A copy of each local and global that is plain data, by its file and name. The names of locals are known only in a host
    /// that `keeps_names`.
    pub(crate) fn locals(&self, host: &Host) -> mlua::Result<BTreeMap<(String, String), Data>> {
        let upvalues = native::function(&self.lua, &host.calls.meter, c"upvalues", named_upvalues, ())?;
        let hooks = host.calls.all.borrow();
        let mut waiting: Vec<Value> =
            hooks.iter().filter(|it| it.vm == self.index).map(|it| Value::Function(it.function.clone())).collect();
        let (mut found, mut seen, prefix) = (BTreeMap::new(), BTreeSet::new(), format!("{}/", self.source.id()));
        let mut note = |file: &str, name: String, value: Value, waiting: &mut Vec<Value>| {
            found.insert((file.to_owned(), name), Reader::new(MAX_VALUES).read(&self.lua, "", &value));
            waiting.push(value);
        };
        for (name, value) in self.lua.globals().pairs::<String, Value>().flatten() {
            if name != "state" && value.as_table().is_some_and(|table| !table.is_readonly()) {
                note(pitlane_mods::ENTRY, name, value, &mut waiting);
            }
        }
        while let Some(value) = waiting.pop().filter(|_| seen.len() < MAX_VALUES) {
            match value {
                _ if !seen.insert(value.to_pointer()) => {}
                Value::Table(table) => waiting.extend(table.pairs::<Value, Value>().flatten().map(|(_, value)| value)),
                Value::Function(function) => {
                    let Some(file) = file_of(&function, &prefix) else { continue };
                    let named = host.calls.meter.free(|| upvalues.call::<Table>(function))?;
                    named.pairs().flatten().for_each(|(name, value)| note(&file, name, value, &mut waiting));
                }
                _ => {}
            }
        }
        Ok(found)
    }
}

fn file_of(function: &Function, prefix: &str) -> Option<String> {
    Some(function.info().source?.trim_start_matches('=').strip_prefix(prefix)?.to_owned())
}

/// # Safety
/// Only Lua calls it, as a function that `native::function` made.
unsafe extern "C-unwind" fn named_upvalues(state: State) -> c_int {
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
        ffi::lua_settop(state, 1);
        ffi::lua_createtable(state, 0, 0);
        for name in (1..).map(|number| ffi::lua_getupvalue(state, 1, number)).take_while(|name| !name.is_null()) {
            ffi::lua_setfield(state, 2, name);
        }
    }
    1
}
