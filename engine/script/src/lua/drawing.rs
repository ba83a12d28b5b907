//! Runs drawing code so that it cannot change the race: drawing.lua undoes whatever it does to the VM, and it has memory of
//! its own to run out of.

use std::cell::{Cell, OnceCell, RefCell};

use mlua::{Function, IntoLuaMulti, Lua, Table};

use super::budget::{MEMORY_LIMIT, Meter};
use super::fault::{Checked, Fault, FaultKind};
use super::heap::Heap;

/// Watches over one VM while the HUD is drawn.
#[derive(Default)]
pub(super) struct Guard {
    /// What drawing.lua returned.
    functions: OnceCell<Table>,
    /// Whether this VM's code has run in the present frame.
    is_on_watch: Cell<bool>,
    /// Why something could not be protected in this frame. No more of the VM's code may then run in it.
    failure: RefCell<Option<Fault>>,
}

impl Guard {
    /// Once the API is installed, and before any script has run.
    pub(super) fn set_up(&self, lua: &Lua, meter: &Meter, functions: Table) -> mlua::Result<()> {
        self.functions.get_or_init(|| functions);
        self.call(meter, "own", lua.globals())
    }

    fn call<T: mlua::FromLuaMulti>(&self, meter: &Meter, name: &str, args: impl IntoLuaMulti) -> mlua::Result<T> {
        let functions = self.functions.get().expect("the VM has been set up");
        meter.free(|| functions.raw_get::<Function>(name)?.call(args))
    }

    /// Before the VM's code first runs in a frame. Returns whether this is that first time.
    pub(super) fn begin(&self, lua: &Lua, heap: &Heap) -> bool {
        let is_first = !self.is_on_watch.replace(true);
        if is_first {
            // Its copies may be as large as all that the mod keeps.
            heap.set_limit(lua, 2 * heap.live() + MEMORY_LIMIT);
        }
        is_first
    }

    /// Before drawing code gets hold of a value. `how` is the function of drawing.lua to use.
    pub(super) fn protect(&self, meter: &Meter, how: &str, args: impl IntoLuaMulti) -> Checked<()> {
        if self.failure.borrow().is_none() {
            let failure = self.call::<()>(meter, how, args).err().map(|error| Fault::from_lua(&error, 0).message);
            self.failure
                .replace(failure.map(|message| Fault { kind: FaultKind::Runaway, ..Fault::new(None, message) }));
        }
        self.failure.borrow().clone().map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// After the frame. Returns false when drawing has tried to keep too much for the next.
    pub(super) fn end(&self, lua: &Lua, heap: &Heap, meter: &Meter) -> bool {
        if !self.is_on_watch.take() {
            return true;
        }
        self.failure.take();
        // Undoing must not fail for want of memory.
        heap.set_limit(lua, usize::MAX >> 2);
        let is_within_limit = self.call(meter, "undo", ()).unwrap_or(false);
        heap.end(lua);
        heap.set_limit(lua, MEMORY_LIMIT);
        is_within_limit
    }
}
