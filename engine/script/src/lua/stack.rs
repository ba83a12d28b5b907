//! Values where they lie on Lua's stack. mlua pins each string and table that it hands over, and guards each one that it makes
//! with a protected call, which takes longer than most of the API's work does.
//!
//! Luau raises an error by unwinding, which `catch_unwind` must never see. So a `Slot` only reads, and raises nothing, while a
//! `Stack` may run out of memory, and is only used directly below one of Lua's own calls.

#![expect(unsafe_code, reason = "see `native`")]

use std::ffi::{c_int, c_void};

use glam::Vec3;
use mlua::{IntoLua, IntoLuaMulti, Lua, Value, ffi};

use super::handle::HandleKind;
use super::native::State;

/// The stack of a running C function, which is the one that mlua works on.
#[derive(Clone, Copy)]
pub(crate) struct Stack<'a> {
    lua: &'a Lua,
    state: State,
}

/// A value on that stack.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a> {
    stack: Stack<'a>,
    index: c_int,
    /// Lua's number for its type.
    kind: c_int,
}

// SAFETY, all through: a `Stack` is only made of a live state, a `Slot` lasts no longer than its value stays in place, and each
// reads only what its `kind` says is there. Luau makes room for what is pushed.

impl<'a> Stack<'a> {
    /// # Safety
    /// A C function is running on the main thread of `lua`, and returns only when the stack is no longer used.
    #[inline]
    pub(crate) unsafe fn of_call(lua: &'a Lua, state: State) -> Self {
        Self { lua, state }
    }

    /// Runs `work` in a protected call with these arguments, and gives the last value that it has left on the stack.
    pub(crate) fn protected<E: From<mlua::Error>>(
        lua: &Lua,
        args: impl IntoLuaMulti,
        work: &mut dyn FnMut(Stack) -> Result<(), E>,
    ) -> Result<Value, E> {
        let mut outcome = Ok(());
        let run = |state: State| {
            outcome = work(Stack { lua, state });
            if unsafe { ffi::lua_gettop(state) } > 1 {
                unsafe { (ffi::lua_replace(state, 1), ffi::lua_settop(state, 1)) };
            }
        };
        let value = unsafe { lua.exec_raw(args, run) }?;
        outcome.map(|()| value)
    }

    /// From 1. One that was not given is nil.
    #[inline]
    pub(crate) fn argument(self, index: c_int) -> Slot<'a> {
        Slot { stack: self, index, kind: unsafe { ffi::lua_type(self.state, index) }.max(ffi::LUA_TNIL) }
    }

    #[inline]
    pub(crate) fn nil(self) {
        unsafe { ffi::lua_pushnil(self.state) }
    }

    #[inline]
    pub(crate) fn boolean(self, value: bool) {
        unsafe { ffi::lua_pushboolean(self.state, value.into()) }
    }

    #[inline]
    pub(crate) fn number(self, value: f64) {
        unsafe { ffi::lua_pushnumber(self.state, value) }
    }

    #[inline]
    pub(crate) fn vector(self, value: Vec3) {
        unsafe { ffi::lua_pushvector(self.state, value.x, value.y, value.z) }
    }

    #[inline]
    pub(crate) fn handle(self, kind: HandleKind, id: u32) {
        unsafe { ffi::lua_pushlightuserdata(self.state, kind.bits(id)) }
    }

    #[inline]
    pub(crate) fn text(self, text: &[u8]) {
        unsafe { ffi::lua_pushlstring_(self.state, text.as_ptr().cast(), text.len()) }
    }

    #[inline]
    pub(crate) fn value(self, value: impl IntoLua) -> mlua::Result<()> {
        self.lua.exec_raw_lua(|raw| unsafe { raw.push(value) })
    }

    /// An empty table, with room for a list and for other entries.
    #[inline]
    pub(crate) fn table(self, listed: usize, keyed: usize) {
        unsafe { ffi::lua_createtable(self.state, listed as c_int, keyed as c_int) }
    }

    pub(super) fn pop(self) {
        unsafe { ffi::lua_pop(self.state, 1) }
    }

    /// Moves a key and a value into the table under them.
    #[inline]
    pub(crate) fn set(self) {
        unsafe {
            assert_eq!(ffi::lua_type(self.state, -3), ffi::LUA_TTABLE);
            ffi::lua_rawset(self.state, -3);
        }
    }

    /// Moves a value into the list under it, at a place from 1.
    #[inline]
    pub(crate) fn set_at(self, place: usize) {
        unsafe {
            assert_eq!(ffi::lua_type(self.state, -2), ffi::LUA_TTABLE);
            ffi::lua_rawseti_(self.state, -2, place as c_int);
        }
    }

    /// The value on top.
    #[inline]
    pub(super) fn last(self) -> Slot<'a> {
        self.argument(unsafe { ffi::lua_gettop(self.state) })
    }

    /// Pushes what `Slot::note` has put at an address, or nil.
    #[inline]
    pub(super) fn noted(self, address: *const c_void) -> Slot<'a> {
        unsafe {
            assert_eq!(ffi::lua_type(self.state, 1), ffi::LUA_TTABLE);
            ffi::lua_pushlightuserdata(self.state, address.cast_mut());
            ffi::lua_rawget(self.state, 1);
        }
        self.last()
    }

    /// Calls the function under this many values with them, and leaves its result.
    #[inline]
    pub(super) fn call(self, count: usize) {
        unsafe { ffi::lua_call(self.state, count as c_int, 1) }
    }
}

impl<'a> Slot<'a> {
    /// `None` when Lua's stack has no room for it.
    pub(crate) fn with<T>(lua: &Lua, value: impl IntoLua, read: impl FnOnce(Slot) -> T) -> Option<T> {
        let stack = Stack { lua, state: lua.exec_raw_lua(|raw| raw.state()) };
        (unsafe { ffi::lua_checkstack(stack.state, 4) } != 0 && stack.value(value).is_ok()).then(|| {
            let top = unsafe { ffi::lua_gettop(stack.state) };
            let result = read(stack.argument(top));
            unsafe { ffi::lua_settop(stack.state, top - 1) };
            result
        })
    }

    pub(crate) fn value(self) -> Value {
        if self.is_nil() {
            return Value::Nil;
        } else if let Some(value) = self.boolean() {
            return Value::Boolean(value);
        }
        self.stack.lua.exec_raw_lua(|raw| unsafe {
            ffi::lua_pushvalue(self.stack.state, self.index);
            raw.pop_value()
        })
    }

    #[inline]
    pub(crate) fn is_nil(self) -> bool {
        self.kind == ffi::LUA_TNIL
    }

    #[inline]
    pub(crate) fn is_table(self) -> bool {
        self.kind == ffi::LUA_TTABLE
    }

    #[inline]
    pub(crate) fn boolean(self) -> Option<bool> {
        (self.kind == ffi::LUA_TBOOLEAN).then(|| unsafe { ffi::lua_toboolean(self.stack.state, self.index) != 0 })
    }

    #[inline]
    pub(crate) fn number(self) -> Option<f64> {
        (self.kind == ffi::LUA_TNUMBER).then(|| unsafe { ffi::lua_tonumber(self.stack.state, self.index) })
    }

    #[inline]
    pub(crate) fn vector(self) -> Option<Vec3> {
        let read = || unsafe { *ffi::lua_tovector(self.stack.state, self.index).cast::<[f32; 3]>() };
        (self.kind == ffi::LUA_TVECTOR).then(|| read().into())
    }

    #[inline]
    pub(crate) fn handle(self) -> Option<(HandleKind, u32)> {
        let bits = || unsafe { ffi::lua_tolightuserdata(self.stack.state, self.index) };
        (self.kind == ffi::LUA_TLIGHTUSERDATA).then(|| HandleKind::in_bits(bits().addr()))
    }

    #[inline]
    pub(crate) fn text(self) -> Option<&'a [u8]> {
        (self.kind == ffi::LUA_TSTRING).then(|| unsafe {
            let mut length = 0;
            let start = ffi::lua_tolstring(self.stack.state, self.index, &mut length);
            std::slice::from_raw_parts(start.cast(), length)
        })
    }

    /// What tells a table from any other.
    pub(super) fn address(self) -> *const c_void {
        unsafe { ffi::lua_topointer(self.stack.state, self.index) }
    }

    pub(super) fn is_frozen(self) -> bool {
        self.is_table() && unsafe { ffi::lua_getreadonly(self.stack.state, self.index) } != 0
    }

    pub(super) fn freeze(self) {
        assert!(self.is_table());
        unsafe { ffi::lua_setreadonly(self.stack.state, self.index, 1) }
    }

    pub(super) fn has_metatable(self) -> bool {
        let has = unsafe { ffi::lua_getmetatable(self.stack.state, self.index) };
        (0..has).for_each(|_| unsafe { ffi::lua_pop(self.stack.state, 1) });
        has != 0
    }

    /// Whether it is a table whose value for the key is neither nil nor false.
    pub(super) fn is_set(self, key: impl IntoLua) -> bool {
        self.is_table()
            && self.stack.value(key).is_ok()
            && unsafe {
                ffi::lua_rawget(self.stack.state, self.index);
                let is_set = ffi::lua_toboolean(self.stack.state, -1) != 0;
                ffi::lua_pop(self.stack.state, 1);
                is_set
            }
    }

    /// Goes through a table's keys and values in Lua's own order, for as long as `visit` says so. Each comes with a bookmark from
    /// which a later walk starts with that entry; 0 is the beginning. Returns whether it has seen them all.
    #[inline]
    pub(crate) fn walk(self, mut bookmark: c_int, mut visit: impl FnMut(Slot, Slot, c_int) -> bool) -> bool {
        let state = self.stack.state;
        if !self.is_table() || unsafe { ffi::lua_checkstack(state, 4) } == 0 {
            return false;
        }
        let top = unsafe { ffi::lua_gettop(state) };
        loop {
            let next = unsafe { ffi::lua_rawiter(state, self.index, bookmark) };
            if next < 0 {
                return true;
            }
            let goes_on = visit(self.stack.argument(top + 1), self.stack.argument(top + 2), bookmark);
            unsafe { ffi::lua_settop(state, top) };
            if !goes_on {
                return false;
            }
            bookmark = next;
        }
    }
}

/// These may run out of memory, as a `Stack` may.
impl Slot<'_> {
    /// Puts the value on top of the stack too.
    pub(super) fn push(self) {
        unsafe { ffi::lua_pushvalue(self.stack.state, self.index) }
    }

    /// Moves the key and the value on top of the stack into this table. During a walk, only for a key that it has.
    pub(super) fn set(self) {
        assert!(self.is_table());
        unsafe { ffi::lua_rawset(self.stack.state, self.index) }
    }

    /// Puts the value into the table that is the first argument, under its own address.
    pub(super) fn note(self) {
        unsafe { ffi::lua_pushlightuserdata(self.stack.state, self.address().cast_mut()) };
        self.push();
        self.stack.argument(1).set();
    }
}
