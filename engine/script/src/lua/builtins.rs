//! Puts a check in front of Luau's builtins. It charges for work that grows with the arguments, gives every table its length
//! from `length`, and replaces numbers that C would convert differently on different CPUs.

#![expect(unsafe_code, reason = "see `native`")]

use std::ffi::{CStr, c_int};
use std::ops::RangeInclusive;

use mlua::{Function, Lua, Table, ffi};

use super::budget::{BYTES_A_STEP, Meter};
use super::native::{self, State, charge, number, refund_call, set_number};
use super::{length, text};

/// What a builtin needs besides having its whole numbers checked.
#[derive(Clone, Copy)]
enum Care {
    None,
    /// It reads the whole string that is its first argument.
    Text,
    /// It goes through all of the table that is its first argument.
    Entries,
    /// It goes along a list, and this many entries are a step.
    List(usize),
    /// The same, and the argument at this position is the list's length unless it is given.
    Range(usize, c_int),
    Length,
    Insert,
    Remove,
    Move,
    Format,
    /// Its arguments are taken as 32 bits.
    Bits,
    /// It shows the bits of its arguments.
    Pack,
}

struct Builtin {
    /// "_G" for a global.
    library: &'static str,
    name: &'static CStr,
    /// The positions of the arguments that it converts to whole numbers.
    whole: RangeInclusive<c_int>,
    care: Care,
}

const fn builtin(library: &'static str, name: &'static CStr, whole: RangeInclusive<c_int>, care: Care) -> Builtin {
    Builtin { library, name, whole, care }
}

const NONE: RangeInclusive<c_int> = RangeInclusive::new(1, 0);
const ALL: RangeInclusive<c_int> = 1..=c_int::MAX;

static BUILTINS: &[Builtin] = &[
    builtin("_G", c"rawlen", NONE, Care::Length),
    builtin("_G", c"select", 1..=1, Care::None),
    builtin("_G", c"tonumber", 2..=2, Care::Text),
    builtin("_G", c"unpack", 2..=3, Care::Range(16, 3)),
    builtin("bit32", c"arshift", 2..=2, Care::Bits),
    builtin("bit32", c"band", NONE, Care::Bits),
    builtin("bit32", c"bnot", NONE, Care::Bits),
    builtin("bit32", c"bor", NONE, Care::Bits),
    builtin("bit32", c"btest", NONE, Care::Bits),
    builtin("bit32", c"bxor", NONE, Care::Bits),
    builtin("bit32", c"byteswap", NONE, Care::Bits),
    builtin("bit32", c"countlz", NONE, Care::Bits),
    builtin("bit32", c"countrz", NONE, Care::Bits),
    builtin("bit32", c"extract", 2..=3, Care::Bits),
    builtin("bit32", c"lrotate", 2..=2, Care::Bits),
    builtin("bit32", c"lshift", 2..=2, Care::Bits),
    builtin("bit32", c"replace", 3..=4, Care::Bits),
    builtin("bit32", c"rrotate", 2..=2, Care::Bits),
    builtin("bit32", c"rshift", 2..=2, Care::Bits),
    builtin("math", c"ldexp", 2..=2, Care::None),
    builtin("math", c"noise", 1..=3, Care::None),
    builtin("string", c"byte", 2..=3, Care::None),
    builtin("string", c"char", ALL, Care::None),
    builtin("string", c"find", 3..=3, Care::Text),
    builtin("string", c"format", NONE, Care::Format),
    builtin("string", c"gsub", 4..=4, Care::Text),
    builtin("string", c"lower", NONE, Care::Text),
    builtin("string", c"match", 3..=3, Care::None),
    builtin("string", c"pack", NONE, Care::Pack),
    builtin("string", c"rep", 2..=2, Care::None),
    builtin("string", c"reverse", NONE, Care::Text),
    builtin("string", c"split", NONE, Care::Text),
    builtin("string", c"sub", 2..=3, Care::None),
    builtin("string", c"unpack", 3..=3, Care::None),
    builtin("string", c"upper", NONE, Care::Text),
    builtin("table", c"clear", NONE, Care::Entries),
    builtin("table", c"clone", NONE, Care::Entries),
    builtin("table", c"concat", 3..=4, Care::Range(4, 4)),
    builtin("table", c"create", 1..=1, Care::None),
    builtin("table", c"find", 3..=3, Care::List(16)),
    builtin("table", c"getn", NONE, Care::Length),
    builtin("table", c"insert", NONE, Care::Insert),
    builtin("table", c"maxn", NONE, Care::Entries),
    builtin("table", c"move", 2..=4, Care::Move),
    builtin("table", c"remove", 2..=2, Care::Remove),
    builtin("table", c"unpack", 2..=3, Care::Range(16, 3)),
    builtin("utf8", c"char", ALL, Care::None),
    builtin("utf8", c"codepoint", 2..=3, Care::None),
    builtin("utf8", c"len", 2..=3, Care::Text),
    builtin("utf8", c"offset", 2..=3, Care::Text),
];

/// Moving this many entries of a list is a step.
const MOVES_A_STEP: usize = 32;
/// What stands in for a number that is no 32-bit integer. Like x86's own answer it is far below zero, but it can be negated.
const NOT_WHOLE: f64 = -1_073_741_824.0;

/// Their names, such as "string.sub". The compiler must not inline them.
pub(super) fn replaced() -> impl Iterator<Item = String> {
    let path = |builtin: &Builtin| format!("{}.{}", builtin.library, builtin.name.to_string_lossy());
    BUILTINS.iter().map(move |builtin| path(builtin).trim_start_matches("_G.").to_owned()).chain(["tostring".into()])
}

pub(super) fn install(lua: &Lua, meter: &Meter) -> mlua::Result<()> {
    for builtin in BUILTINS {
        let (library, name): (Table, _) = (lua.globals().raw_get(builtin.library)?, builtin.name.to_string_lossy());
        let upvalues = (native::pointer(builtin), library.raw_get::<Function>(&*name)?);
        library.raw_set(&*name, native::function(lua, meter, builtin.name, checked, upvalues)?)?;
    }
    lua.globals().raw_set("tostring", native::function(lua, meter, c"tostring", text::tostring, ())?)
}

/// Runs Luau's own function in this very frame, so that its errors name the builtin and the script's line.
///
/// # Safety
/// Only Lua calls it, as a function that `install` made. None of the builtins has upvalues of its own.
unsafe extern "C-unwind" fn checked(state: State) -> c_int {
    unsafe {
        let builtin = &*ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(2)).cast::<Builtin>();
        let Some(original) = ffi::lua_tocfunction(state, ffi::lua_upvalueindex(3)) else { return 0 };
        refund_call(state);
        for index in *builtin.whole.start()..=ffi::lua_gettop(state).min(*builtin.whole.end()) {
            keep_whole(state, index);
        }
        let results = take_care(state, builtin.care).unwrap_or_else(|| original(state));
        let is_text = results > 0 && ffi::lua_type(state, -results) == ffi::LUA_TSTRING;
        let bytes = if is_text { ffi::lua_objlen_(state, -results) as usize } else { 0 };
        charge(state, results as usize / 16 + bytes / (4 * BYTES_A_STEP));
        results
    }
}

/// # Safety
/// A C function is running, and has an argument at `index`.
unsafe fn keep_whole(state: State, index: c_int) {
    unsafe {
        if number(state, index).is_some_and(|x| x.is_nan() || x.abs() > f64::from(i32::MAX)) {
            set_number(state, index, NOT_WHOLE);
        }
    }
}

/// Readies the arguments and charges for them. If it has done the builtin's whole work, it returns the number of results.
///
/// # Safety
/// `checked` is running.
unsafe fn take_care(state: State, care: Care) -> Option<c_int> {
    unsafe {
        let (count, first) = (ffi::lua_gettop(state), ffi::lua_type(state, 1));
        let replace = |is_unsafe: fn(f64) -> bool, with: f64| {
            let wrong = (1..=count).filter(|index| number(state, *index).is_some_and(is_unsafe));
            wrong.for_each(|index| set_number(state, index, with));
        };
        match care {
            Care::Format => text::ready_format(state),
            Care::Bits => replace(|x| x.is_nan() || x.abs() >= -(i64::MIN as f64), 0.0),
            Care::Pack => ready_pack(state, count),
            Care::Text if first == ffi::LUA_TSTRING => {
                charge(state, ffi::lua_objlen_(state, 1) as usize / BYTES_A_STEP)
            }
            // The builtin says what is wrong with anything else.
            _ if first != ffi::LUA_TTABLE => {}
            Care::None | Care::Text => {}
            Care::Entries => charge(state, count_entries(state) / 16),
            Care::List(a_step) => charge(state, length::of_first_argument(state) as usize / a_step),
            Care::Range(a_step, last) => {
                let length = length::of_first_argument(state);
                charge(state, length as usize / a_step);
                if ffi::lua_isnoneornil(state, last) != 0 {
                    ffi::lua_settop(state, last);
                    set_number(state, last, length.into());
                }
            }
            Care::Length => {
                ffi::lua_pushnumber(state, length::of_first_argument(state).into());
                return Some(1);
            }
            Care::Move => {
                let span = number(state, 3).zip(number(state, 2)).map_or(0.0, |(last, first)| last - first);
                charge(state, span as usize / MOVES_A_STEP);
            }
            Care::Insert => return insert(state, count),
            Care::Remove => return remove(state),
        }
        None
    }
}

/// `string.pack` would show the bits of a NaN, and convert a number that fits no integer as the CPU likes.
///
/// # Safety
/// `checked` is running, with `count` arguments.
unsafe fn ready_pack(state: State, count: c_int) {
    unsafe {
        let mut length = 0;
        let start = ffi::luaL_checklstring(state, 1, &mut length);
        let mut options = std::slice::from_raw_parts(start.cast::<u8>(), length).iter();
        for index in 2..=count {
            // An `X` takes the option after it as a size to align to.
            let takes_value = |option: &&u8| b"bBhHlLjJTiIfdnszcX".contains(option);
            let mut option = options.find(takes_value);
            while option == Some(&b'X') {
                option = options.nth(1).filter(takes_value).or_else(|| options.find(takes_value));
            }
            match (option, number(state, index)) {
                (Some(b's' | b'z' | b'c') | None, _) | (_, None) => {}
                (Some(b'f' | b'd' | b'n'), Some(x)) => set_number(state, index, if x.is_nan() { f64::NAN } else { x }),
                (_, Some(x)) if x.is_nan() || x.abs() >= -(i64::MIN as f64) => {
                    set_number(state, index, i64::MIN as f64)
                }
                _ => {}
            }
        }
    }
}

/// # Safety
/// `checked` is running, and its first argument is a table.
unsafe fn count_entries(state: State) -> usize {
    let (mut next, mut count) = (0, 0);
    loop {
        next = unsafe { ffi::lua_rawiter(state, 1, next) };
        if next < 0 {
            return count;
        }
        unsafe { ffi::lua_pop(state, 2) };
        count += 1;
    }
}

/// Luau's own `insert` and `remove` are much faster, and do the work wherever Lua agrees about the length.
///
/// # Safety
/// `checked` is running, with `count` arguments, of which the first is a table.
unsafe fn insert(state: State, count: c_int) -> Option<c_int> {
    unsafe {
        let length = length::of_first_argument(state);
        let at = if count == 3 {
            keep_whole(state, 2);
            ffi::luaL_checkinteger_(state, 2)
        } else {
            length + 1
        };
        let moved = if (1..=length).contains(&at) { at..length + 1 } else { 0..0 };
        charge(state, moved.len() / MOVES_A_STEP);
        if length == ffi::lua_objlen_(state, 1) || !(2..=3).contains(&count) {
            return None;
        }
        moved.rev().for_each(|from| shift(state, from, from + 1));
        ffi::lua_rawseti_(state, 1, at);
        Some(0)
    }
}

/// # Safety
/// `checked` is running, and its first argument is a table.
unsafe fn remove(state: State) -> Option<c_int> {
    unsafe {
        let length = length::of_first_argument(state);
        let at = if ffi::lua_isnoneornil(state, 2) != 0 { length } else { ffi::luaL_checkinteger_(state, 2) };
        if !(1..=length).contains(&at) {
            return Some(0);
        }
        charge(state, (length - at) as usize / MOVES_A_STEP);
        if length == ffi::lua_objlen_(state, 1) {
            return None;
        }
        ffi::lua_rawgeti_(state, 1, at);
        (at..=length).for_each(|to| shift(state, to + 1, to));
        Some(1)
    }
}

/// # Safety
/// `checked` is running, and its first argument is a table.
unsafe fn shift(state: State, from: c_int, to: c_int) {
    unsafe {
        ffi::lua_rawgeti_(state, 1, from);
        ffi::lua_rawseti_(state, 1, to);
    }
}
