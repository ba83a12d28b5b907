//! A short cut past mlua's callbacks, by which scripts read fields and call functions. It runs the same declarations with the
//! same checks. Whatever is unusual goes to the ordinary binding, which also raises the errors.

#![expect(unsafe_code, reason = "mlua's callback takes longer than the work in it")]

use std::ffi::c_int;

use mlua::{Function, IntoLuaMulti, LightUserData, Table, Value, ffi};

use super::topic::{CALL_COST, Member};
use crate::lua::{CallError, Cx, HandleKind, Stack, Vm};

// The upvalues of each C function. From the second on they are a function's member, or the tables to look keys up in.
const ORDINARY: c_int = ffi::lua_upvalueindex(1);
const OWN: c_int = ffi::lua_upvalueindex(2);

/// An `__index` that finds a key in `members`: one table, or one for each kind of handle. Each holds functions, which are
/// given as they are, and `field`s.
pub(super) fn index(cx: Cx, ordinary: Function, members: Vec<Table>) -> mlua::Result<Function> {
    close(cx, read, (ordinary, mlua::Variadic::from(members)))
}

pub(super) fn field(member: &'static Member) -> Value {
    Value::LightUserData(LightUserData(std::ptr::from_ref(member).cast_mut().cast()))
}

pub(super) fn function(cx: Cx, ordinary: Function, member: &'static Member) -> mlua::Result<Function> {
    close(cx, call, (ordinary, field(member)))
}

/// A function of one argument that is only called for those which `known` has no table for.
pub(super) fn remembering(cx: Cx, ordinary: Function, known: Table) -> mlua::Result<Function> {
    close(cx, recall, (ordinary, known))
}

fn close(cx: Cx, function: ffi::lua_CFunction, upvalues: impl IntoLuaMulti) -> mlua::Result<Function> {
    // SAFETY: `exec_raw` protects the call, and gives it a stack of just the upvalues.
    unsafe { cx.lua().exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, function, ffi::lua_gettop(state))) }
}

/// # Safety
/// Only Lua calls it, as the `__index` that `index` made. Scripts cannot reach that, so it has a subject and a key.
unsafe extern "C-unwind" fn read(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        // The subject is a handle or a topic's table, which has no address of this kind and so takes the first.
        let (kind, _) = HandleKind::in_bits(ffi::lua_tolightuserdata(state, 1).addr());
        ffi::lua_pushvalue(state, 2);
        match ffi::lua_rawget(state, OWN - kind as c_int) {
            ffi::LUA_TFUNCTION => 1,
            ffi::LUA_TLIGHTUSERDATA => answer(state, &*ffi::lua_tolightuserdata(state, 3).cast::<Member>(), 2),
            _ => hand_over(state, 2),
        }
    }
}

/// # Safety
/// Only Lua calls it, as a closure that `function` made.
unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        let (member, given) = (&*ffi::lua_tolightuserdata(state, OWN).cast::<Member>(), ffi::lua_gettop(state));
        if given as usize <= member.params.len() { answer(state, member, given) } else { hand_over(state, given) }
    }
}

/// # Safety
/// Only Lua calls it, as a closure that `remembering` made.
unsafe extern "C-unwind" fn recall(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        let given = ffi::lua_gettop(state);
        if let Some(vm) = Vm::of_main_thread(state).filter(|_| given == 1) {
            ffi::lua_pushvalue(state, 1);
            if ffi::lua_rawget(state, OWN) == ffi::LUA_TTABLE {
                // It costs the same steps either way, or fresh VMs would count differently.
                vm.meter.charge(CALL_COST);
                return 1;
            }
        }
        hand_over(state, given)
    }
}

/// Runs the member on the first `given` values.
///
/// # Safety
/// One of the C functions is running, with that many arguments.
#[inline(always)]
unsafe fn answer(state: *mut ffi::lua_State, member: &Member, given: c_int) -> c_int {
    unsafe {
        let running = Vm::of_main_thread(state).and_then(|vm| Some((vm, vm.host.upgrade()?)));
        let Some((vm, host)) = running else { return hand_over(state, given) };
        match member.run(Cx::new(&host, vm), Stack::of_call(&vm.lua, state)) {
            Ok(()) => 1,
            Err(error) => raise(state, vm, error, given),
        }
    }
}

/// Has the ordinary binding raise an error, without running the member again.
///
/// # Safety
/// As for `answer`.
#[cold]
unsafe fn raise(state: *mut ffi::lua_State, vm: &Vm, error: CallError, given: c_int) -> c_int {
    /// The call may itself fail, and the error must not then wait for the next.
    struct Forget<'a>(&'a Vm);
    impl Drop for Forget<'_> {
        fn drop(&mut self) {
            self.0.refusal.take();
        }
    }
    let _forget = Forget(vm);
    vm.refusal.set(Some(error));
    unsafe { hand_over(state, given) }
}

/// Calls the ordinary binding with the first `count` values on the stack.
///
/// # Safety
/// As for `answer`.
unsafe fn hand_over(state: *mut ffi::lua_State, count: c_int) -> c_int {
    unsafe {
        ffi::lua_settop(state, count);
        ffi::lua_rawcheckstack(state, 1);
        ffi::lua_pushvalue(state, ORDINARY);
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, count, 1);
    }
    1
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use pitlane_mods::Mod;

    use crate::bind::{Access, Holder, Topic, install};
    use crate::lua::{Checked, Cx, Host, LOAD_BUDGET, open_vm};

    #[test]
    fn a_panic_in_a_function_is_an_error_that_lua_can_catch() {
        let mut topic = Topic::new("broken", Holder::Table, "");
        topic.function(Access::Always, "call(x)", "", |_: Cx, _: f64| -> Checked<f64> { panic!("on purpose") });
        let handles = crate::lua::HandleKind::ALL.map(|kind| Topic::new("handle", Holder::Handle(kind, "it"), ""));
        let topics = Vec::leak(handles.into_iter().chain([topic]).collect());
        let source = Mod::from_files("m".as_ref(), [("mod.json".into(), br#"{"id": "m"}"#.into())].into()).unwrap();
        let host = Host::new(vec![Arc::new(source)], std::rc::Weak::<()>::new(), vec!["broken"]);
        let vm = open_vm(&host, 0, |cx| install(cx, topics)).unwrap();
        host.set_vm(0, Some(vm.clone()));
        let chunk = vm.compile("init.lua", "return select(2, pcall(broken.call, 1))").unwrap();
        let said: String = host.budgeted(&vm, LOAD_BUDGET, || Ok(chunk.call(())?)).unwrap();
        assert!(said.ends_with("broken.call: the engine failed here; this is a bug in Pitlane"), "{said}");
    }
}
