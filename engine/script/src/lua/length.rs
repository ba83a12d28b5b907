//! The length of a table, as `#` and the `table` library see it.
//!
//! Where a list has holes, Lua's own answer depends on how the table is laid out in memory, and so on its history and on
//! addresses. This one depends only on what the table holds, so state reads the same after it has been restored.

#![expect(unsafe_code, reason = "see `native`")]

use std::ffi::c_int;

use mlua::ffi;

use super::native::{State, charge, raise, refund_call, type_name};

/// A list goes on past a hole that is shorter than this, as Lua's own mostly does for `{ f() }` with a nil in it.
const LONGEST_STRIDE: c_int = 8;
const LAST_INDEX: c_int = 1 << 29;

/// An index that `has`, and whose next few do not; or 0. For a list without holes that is its length.
fn find_end(mut has: impl FnMut(c_int) -> bool) -> c_int {
    let mut end = 0;
    while let Some(mut low) = (end + 1..=end + LONGEST_STRIDE).find(|index| *index < LAST_INDEX && has(*index)) {
        let mut high = low + 1;
        while high < LAST_INDEX && has(high) {
            (low, high) = (high, high + 2 * (high - low));
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            if has(middle) { low = middle } else { high = middle }
        }
        end = low;
    }
    end
}

/// The length of the first argument, which is a table.
///
/// # Safety
/// A function that `native::function` made is running.
pub(super) unsafe fn of_first_argument(state: State) -> c_int {
    let mut looks = 0;
    let length = find_end(|index| unsafe {
        looks += 1;
        let found = ffi::lua_rawgeti_(state, 1, index);
        ffi::lua_pop(state, 1);
        found != ffi::LUA_TNIL
    });
    unsafe { charge(state, looks / 64) };
    length
}

/// What `#x` is rewritten to call.
///
/// # Safety
/// Only Lua calls it, as a function that `native::function` made.
pub(super) unsafe extern "C-unwind" fn operator(state: State) -> c_int {
    unsafe {
        refund_call(state);
        ffi::lua_settop(state, 1);
        if ffi::luaL_callmeta(state, 1, c"__len".as_ptr()) != 0 {
            if ffi::lua_type(state, -1) != ffi::LUA_TNUMBER {
                raise(state, &[c"'__len' must return a number"]);
            }
            return 1;
        }
        let length = match ffi::lua_type(state, 1) {
            ffi::LUA_TTABLE => of_first_argument(state),
            ffi::LUA_TSTRING => ffi::lua_objlen_(state, 1),
            _ => raise(state, &[c"attempt to get length of a ", type_name(state, 1), c" value"]),
        };
        ffi::lua_pushnumber(state, length.into());
    }
    1
}

#[cfg(test)]
mod tests {
    use super::find_end;

    #[test]
    fn a_list_has_its_length_and_any_table_an_end() {
        (0..300).for_each(|length| assert_eq!(find_end(|index| index <= length), length));
        for bits in 0..1u32 << 14 {
            let has = |index: i32| index <= 14 && bits >> (index - 1) & 1 == 1;
            let end = find_end(has);
            assert!((end == 0 || has(end)) && !(end + 1..=end + 8).any(has), "{bits:b} gave {end}");
        }
    }
}
