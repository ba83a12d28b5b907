//! Counts a script's steps, and stops it when they are spent. Luau reports one at each call, return and turn of a loop.

#![expect(unsafe_code, reason = "see `native`")]

use std::ffi::c_int;

use mlua::{VmState, ffi};

use super::fault::{Fault, Location};
use super::native::State;
use super::vm::Vm;

/// The heap is looked at again when the script has allocated this many bytes.
const UNWATCHED: usize = 16 << 10;

impl Vm {
    /// Lets C functions find this VM, which must not move afterwards.
    pub(super) fn settle_in(&self) {
        // SAFETY: Luau only keeps the address.
        let address = std::ptr::from_ref(self).cast_mut().cast();
        self.lua.exec_raw_lua(|raw| unsafe { ffi::lua_setthreaddata(raw.state(), address) });
    }

    /// `None` in a coroutine, which only a test has.
    ///
    /// # Safety
    /// The state is running, so whoever called into it holds its VM.
    #[inline]
    pub(crate) unsafe fn of_main_thread<'a>(state: State) -> Option<&'a Self> {
        unsafe { ffi::lua_getthreaddata(state).cast::<Self>().as_ref() }
    }

    pub(super) fn start_counting(&self) {
        let (meter, heap) = (self.meter.clone(), self.heap.clone());
        self.lua.set_interrupt(move |lua| {
            meter.charge(1 + heap.on_interrupt(lua));
            // Once it is spent every interrupt fails, so a `pcall` cannot hold on.
            if meter.is_spent() {
                return Err(mlua::Error::external(Fault::new(Location::running(lua), "out of budget")));
            }
            Ok(VmState::Continue)
        });
        // SAFETY: the callbacks are those of this VM, in which nothing is running.
        let swap = |state| unsafe { (*ffi::lua_callbacks(state)).interrupt.replace(interrupt) };
        self.counter.thorough.set(self.lua.exec_raw_lua(|raw| swap(raw.state())));
    }
}

/// # Safety
/// Only Lua calls it, in a VM that has settled in.
unsafe extern "C-unwind" fn interrupt(state: State, collecting: c_int) {
    unsafe {
        let vm = Vm::of_main_thread(state).or_else(|| Vm::of_main_thread(ffi::lua_mainthread(state)));
        let Some(Vm { meter, counter, .. }) = vm.filter(|_| collecting < 0) else { return };
        let (used, left) = (ffi::lua_totalbytes(state, -1), meter.left());
        if left > 0 && used.wrapping_sub(counter.seen.get()) < UNWATCHED {
            meter.set(left - 1);
        } else if let Some(thorough) = counter.thorough.get() {
            counter.seen.set(used);
            thorough(state, collecting);
        }
    }
}
