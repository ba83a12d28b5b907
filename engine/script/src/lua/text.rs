//! `tostring` and `string.format`, without the addresses and the CPU's habits that Luau's own would show.

#![expect(unsafe_code, reason = "see `native`")]

use std::ffi::c_int;

use mlua::ffi;

use super::native::{State, number, refund_call, set_number, type_name};

/// Replaces an argument that would print as its address with the name of its type.
///
/// # Safety
/// A C function is running, and has an argument at `index`.
unsafe fn hide_address(state: State, index: c_int) {
    unsafe {
        if matches!(
            ffi::lua_type(state, index),
            ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TUSERDATA | ffi::LUA_TTHREAD
        ) {
            if ffi::luaL_callmeta(state, index, c"__tostring".as_ptr()) == 0 {
                ffi::lua_pushstring(state, type_name(state, index).as_ptr());
            } else if ffi::lua_isstring(state, -1) == 0 {
                super::native::raise(state, &[c"'__tostring' must return a string"]);
            }
            ffi::lua_replace(state, index);
        }
    }
}

/// # Safety
/// Only Lua calls it, as a function that `native::function` made.
pub(super) unsafe extern "C-unwind" fn tostring(state: State) -> c_int {
    unsafe {
        refund_call(state);
        // A call that has returned nothing prints as nil.
        ffi::lua_settop(state, 1);
        hide_address(state, 1);
        ffi::luaL_tolstring_(state, 1, std::ptr::null_mut());
    }
    1
}

/// Readies the arguments of `string.format`, which interpolated strings call too.
///
/// # Safety
/// A C function is running.
pub(super) unsafe fn ready_format(state: State) {
    const INTEGER_LIMIT: f64 = -(i64::MIN as f64);
    unsafe {
        let mut length = 0;
        let start = ffi::luaL_checklstring(state, 1, &mut length);
        // The string stays on the stack, and so stays where it is.
        let mut bytes = std::slice::from_raw_parts(start.cast::<u8>(), length).iter();
        let mut index = 1;
        while bytes.any(|byte| *byte == b'%') {
            let conversion = bytes.find(|byte| !b"-+ #.0123456789".contains(byte)).copied();
            index += c_int::from(conversion != Some(b'%'));
            if index > ffi::lua_gettop(state) {
                return;
            }
            let is_beyond = |limit: f64| number(state, index).is_some_and(|x| x.is_nan() || x.abs() >= limit);
            match conversion {
                Some(b'*') => hide_address(state, index),
                Some(b'c') if is_beyond(f64::from(i32::MAX)) => set_number(state, index, 0.0),
                Some(b'x' | b'X' | b'o' | b'u')
                    if number(state, index).is_some_and(|x| (0.0..2.0 * INTEGER_LIMIT).contains(&x)) => {}
                Some(b'd' | b'i' | b'x' | b'X' | b'o' | b'u') if is_beyond(INTEGER_LIMIT) => {
                    set_number(state, index, -INTEGER_LIMIT)
                }
                Some(b'e' | b'E' | b'f' | b'g' | b'G') if number(state, index).is_some_and(f64::is_nan) => {
                    set_number(state, index, f64::NAN)
                }
                _ => {}
            }
        }
    }
}
