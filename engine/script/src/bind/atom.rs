//! A number for each name in the API. Luau keeps it in the name's string, so that a member is found without a search.

#![expect(unsafe_code, reason = "mlua does not offer atoms")]

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::sync::{Mutex, MutexGuard, PoisonError};

use mlua::{Lua, ffi};

type Atoms = BTreeMap<&'static [u8], i16>;

fn atoms() -> MutexGuard<'static, Atoms> {
    static ATOMS: Mutex<Atoms> = Mutex::new(BTreeMap::new());
    ATOMS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// They count from 0.
pub(super) fn of(name: &'static str) -> usize {
    let mut atoms = atoms();
    let next = atoms.len() as i16;
    *atoms.entry(name.as_bytes()).or_insert(next) as usize
}

/// Has a VM ask for a string's atom when that is first needed. One that names no member gets -1.
pub(super) fn install(lua: &Lua) {
    unsafe extern "C-unwind" fn find(_: *mut ffi::lua_State, text: *const c_char, length: usize) -> i16 {
        // SAFETY: Luau gives the bytes of one of its strings.
        atoms().get(unsafe { std::slice::from_raw_parts(text.cast::<u8>(), length) }).copied().unwrap_or(-1)
    }
    // SAFETY: the callbacks are those of this VM, in which nothing is running.
    lua.exec_raw_lua(|raw| unsafe { (*ffi::lua_callbacks(raw.state())).useratom = Some(find) });
}
