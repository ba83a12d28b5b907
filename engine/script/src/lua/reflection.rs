//! What the host's own Lua may do and scripts may not: reach upvalues, protected metatables and the read-only flag.

#![expect(unsafe_code, reason = "see `native`")]

use std::ffi::{CStr, c_int};

use mlua::{Lua, Table, ffi};

use super::budget::Meter;
use super::native::{self, State};

/// Adds the functions to a table. prelude.lua describes them.
pub(super) fn install(lua: &Lua, meter: &Meter, host: &Table) -> mlua::Result<()> {
    let functions: [(&CStr, ffi::lua_CFunction); 7] = [
        (c"holds", holds),
        (c"copy", copy),
        (c"metatable", metatable),
        (c"reset", reset),
        (c"upvalues", upvalues),
        (c"set_upvalue", set_upvalue),
        (c"lock", lock),
    ];
    functions.into_iter().try_for_each(|(name, body)| {
        host.raw_set(name.to_string_lossy(), native::function(lua, meter, name, body, ())?)
    })
}

// SAFETY, for each of these: only Lua calls it, and it checks the types of its arguments.

unsafe extern "C-unwind" fn copy(state: State) -> c_int {
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_clonetable(state, 1);
    }
    1
}

unsafe extern "C-unwind" fn metatable(state: State) -> c_int {
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_getmetatable(state, 1)
    }
}

unsafe extern "C-unwind" fn reset(state: State) -> c_int {
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 2);
        if ffi::lua_type(state, 2) != ffi::LUA_TNIL {
            ffi::luaL_checktype(state, 2, ffi::LUA_TTABLE);
        }
        ffi::lua_setreadonly(state, 1, 0);
        ffi::lua_setmetatable(state, 1);
    }
    0
}

unsafe extern "C-unwind" fn lock(state: State) -> c_int {
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_setreadonly(state, 1, ffi::lua_toboolean(state, 2));
    }
    0
}

unsafe extern "C-unwind" fn upvalues(state: State) -> c_int {
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
        ffi::lua_settop(state, 1);
        ffi::lua_createtable(state, 0, 0);
        let (is_lua, mut count) = (ffi::lua_isLfunction(state, 1) != 0, 0);
        while !ffi::lua_getupvalue(state, 1, count + 1).is_null() {
            count += 1;
            // Of a C function only a number can change, such as how far `string.gmatch` has got.
            if is_lua || ffi::lua_type(state, -1) == ffi::LUA_TNUMBER {
                ffi::lua_rawseti_(state, 2, count);
            } else {
                ffi::lua_pop(state, 1);
            }
        }
    }
    1
}

unsafe extern "C-unwind" fn set_upvalue(state: State) -> c_int {
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
        ffi::lua_settop(state, 3);
        let number = ffi::luaL_checkinteger_(state, 2);
        // A C function trusts its upvalues, so it only ever gets one number for another.
        let is_number = |index| ffi::lua_type(state, index) == ffi::LUA_TNUMBER;
        if !ffi::lua_getupvalue(state, 1, number).is_null()
            && (ffi::lua_isLfunction(state, 1) != 0 || (is_number(3) && is_number(4)))
        {
            ffi::lua_settop(state, 3);
            ffi::lua_setupvalue(state, 1, number);
        }
    }
    0
}

unsafe extern "C-unwind" fn holds(state: State) -> c_int {
    unsafe {
        ffi::luaL_checktype(state, 2, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 2);
        let (mut count, mut bookmark, mut is_same) = (0, 0, true);
        let mut compare = || {
            count += i32::from(ffi::lua_type(state, -1) != ffi::LUA_TNIL);
            is_same &= are_alike(state);
            ffi::lua_settop(state, 2);
        };
        if ffi::lua_type(state, 1) == ffi::LUA_TTABLE {
            while next_entry(state, 1, &mut bookmark) {
                ffi::lua_pushvalue(state, 3);
                ffi::lua_rawget(state, 2);
                compare();
            }
            bookmark = 0;
            while next_entry(state, 2, &mut bookmark) {
                count -= 1;
                ffi::lua_settop(state, 2);
            }
            is_same &= count == 0;
        } else {
            ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
            let is_lua = ffi::lua_isLfunction(state, 1) != 0;
            for number in (1..).take_while(|number| !ffi::lua_getupvalue(state, 1, *number).is_null()) {
                if is_lua || ffi::lua_type(state, 3) == ffi::LUA_TNUMBER {
                    ffi::lua_rawgeti_(state, 2, number);
                    compare();
                }
                ffi::lua_settop(state, 2);
            }
        }
        ffi::lua_pushboolean(state, is_same.into());
    }
    1
}

/// Pushes the next key and value of a table, if it has any more.
unsafe fn next_entry(state: State, table: c_int, bookmark: &mut c_int) -> bool {
    *bookmark = unsafe { ffi::lua_rawiter(state, table, *bookmark) };
    *bookmark >= 0
}

/// Whether nothing could tell the last two values apart, as it could 0 and -0.
unsafe fn are_alike(state: State) -> bool {
    unsafe {
        let bits = |index| match ffi::lua_type(state, index) {
            ffi::LUA_TNUMBER => [ffi::lua_tonumber(state, index).to_bits(), 0, 0],
            ffi::LUA_TVECTOR => (*ffi::lua_tovector(state, index).cast::<[u32; 3]>()).map(u64::from),
            _ => [0; 3],
        };
        ffi::lua_rawequal(state, -1, -2) != 0 && bits(-1) == bits(-2)
    }
}
