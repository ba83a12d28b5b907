//! What the functions that are written against Lua's C API share. They stand in for operators and builtins, which scripts
//! use far too often to go through mlua's callbacks.
//!
//! Lua leaves such a function by unwinding when it raises an error, so none holds anything that needs dropping.

#![expect(unsafe_code, reason = "this is the C API")]

use std::cell::Cell;
use std::ffi::{CStr, c_int};

use mlua::{Function, IntoLuaMulti, LightUserData, Lua, Value, ffi};

use super::budget::Meter;

pub(super) type State = *mut ffi::lua_State;

/// Makes a Lua function of a C function. Its first upvalue is the meter, which must outlive the VM, and `more` follow that.
pub(super) fn function(
    lua: &Lua,
    meter: &Meter,
    name: &'static CStr,
    body: ffi::lua_CFunction,
    more: impl IntoLuaMulti,
) -> mlua::Result<Function> {
    // SAFETY: `exec_raw` protects the call, and gives it a stack of just the upvalues.
    unsafe {
        lua.exec_raw((pointer(meter), more), |state| {
            ffi::lua_pushcclosured(state, body, name.as_ptr(), ffi::lua_gettop(state));
        })
    }
}

pub(super) fn pointer<T>(to: &T) -> Value {
    Value::LightUserData(LightUserData(std::ptr::from_ref(to).cast_mut().cast()))
}

/// # Safety
/// A function that `function` made is running.
unsafe fn meter<'a>(state: State) -> &'a Meter {
    unsafe { &*ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1)).cast::<Meter>() }
}

/// Takes back the step for calling this function, since what it stands in for is no call.
///
/// # Safety
/// As for `meter`.
pub(super) unsafe fn refund_call(state: State) {
    unsafe { meter(state).credit(1) }
}

/// Charges for work, and raises an error instead of returning if that is more than is left.
///
/// # Safety
/// As for `meter`.
pub(super) unsafe fn charge(state: State, steps: usize) {
    unsafe {
        meter(state).charge(steps);
        if meter(state).is_spent() {
            raise(state, &[c"out of budget"]);
        }
    }
}

/// Raises an error at the calling script's line.
///
/// # Safety
/// A C function is running.
pub(super) unsafe fn raise(state: State, words: &[&CStr]) -> ! {
    unsafe {
        ffi::luaL_where(state, 1);
        words.iter().for_each(|word| _ = ffi::lua_pushstring(state, word.as_ptr()));
        ffi::lua_concat(state, words.len() as c_int + 1);
        ffi::lua_error(state)
    }
}

/// # Safety
/// A C function is running, and the result is used before it returns.
pub(super) unsafe fn type_name<'a>(state: State, index: c_int) -> &'a CStr {
    unsafe { CStr::from_ptr(ffi::luaL_typename(state, index)) }
}

/// An argument as a number, if it is one or a string that spells one.
///
/// # Safety
/// A C function is running.
pub(super) unsafe fn number(state: State, index: c_int) -> Option<f64> {
    let mut is_number = 0;
    let number = unsafe { ffi::lua_tonumberx(state, index, &mut is_number) };
    (is_number != 0).then_some(number)
}

/// # Safety
/// A C function is running, and has an argument at `index`.
pub(super) unsafe fn set_number(state: State, index: c_int, number: f64) {
    unsafe {
        ffi::lua_pushnumber(state, number);
        ffi::lua_replace(state, index);
    }
}

type Interrupt = unsafe extern "C-unwind" fn(State, c_int);

/// What lets `counting` count most steps without mlua's callback.
#[derive(Default)]
pub(super) struct Counter {
    /// mlua's, which can raise an error.
    pub(super) thorough: Cell<Option<Interrupt>>,
    /// The bytes that Lua had in use when that last ran.
    pub(super) seen: Cell<usize>,
}
