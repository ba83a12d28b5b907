//! A short cut past mlua's callbacks, by which scripts read fields and call functions. It runs the same declarations with the
//! same checks. Whatever is unusual goes to the ordinary binding, which also raises the errors.

#![expect(unsafe_code, reason = "mlua's callback takes longer than the work in it")]

use std::ffi::c_int;

use mlua::{Function, IntoLuaMulti, LightUserData, Table, Value, ffi};

use super::topic::{CALL_COST, Call, Member, Topic};
use crate::lua::{Cx, HandleKind, Stack, Vm};

// The upvalues of each C function. The second is a function's member, or a table's topic.
const ORDINARY: c_int = ffi::lua_upvalueindex(1);
const OWN: c_int = ffi::lua_upvalueindex(2);

/// An `__index` that reads the fields of a topic's table.
pub(super) fn index(cx: Cx, ordinary: Function, topic: &'static Topic) -> mlua::Result<Function> {
    close(cx, read_table, None, (ordinary, address(topic)))
}

/// The handles' `__index`, with the topic of each kind.
pub(super) fn handle_index(cx: Cx, ordinary: Function, topics: [&'static Topic; 4]) -> mlua::Result<Function> {
    cx.vm.handle_topics.set(topics.map(|topic| std::ptr::from_ref(topic).cast()));
    close(cx, read_handle, None, ordinary)
}

/// The handles' `__namecall`, which runs a method without fetching it first. `find` takes a handle and a name, and gives the method.
pub(super) fn methods(cx: Cx, find: Function) -> mlua::Result<Function> {
    /// A test's method may hand control to the runner. When that comes back, the result is on the stack.
    unsafe extern "C-unwind" fn resume(_: *mut ffi::lua_State, _: c_int) -> c_int {
        1
    }
    close(cx, call_method, Some(resume), find)
}

fn address<T>(of: &'static T) -> Value {
    Value::LightUserData(LightUserData(std::ptr::from_ref(of).cast_mut().cast()))
}

pub(super) fn function(cx: Cx, ordinary: Function, member: &'static Member) -> mlua::Result<Function> {
    close(cx, call, None, (ordinary, address(member)))
}

/// A function of one argument that is only called for those which `known` has no table for.
pub(super) fn remembering(cx: Cx, ordinary: Function, known: Table) -> mlua::Result<Function> {
    close(cx, recall, None, (ordinary, known))
}

fn close(
    cx: Cx,
    function: ffi::lua_CFunction,
    resume: Option<ffi::lua_Continuation>,
    upvalues: impl IntoLuaMulti,
) -> mlua::Result<Function> {
    // SAFETY: `exec_raw` protects the call, and gives it a stack of just the upvalues.
    let push =
        |state| unsafe { ffi::lua_pushcclosurek(state, function, std::ptr::null(), ffi::lua_gettop(state), resume) };
    unsafe { cx.lua().exec_raw(upvalues, push) }
}

/// The member with that atom, of the handle that is the first argument.
///
/// # Safety
/// A C function is running in `vm`.
#[inline(always)]
unsafe fn member_of_handle(state: *mut ffi::lua_State, vm: &Vm, atom: c_int) -> Option<&'static Member> {
    let (kind, _) = HandleKind::in_bits(unsafe { ffi::lua_tolightuserdata(state, 1) }.addr());
    // SAFETY: only `handle_index` sets these.
    unsafe { vm.handle_topics.get()[kind as usize].cast::<Topic>().as_ref() }?.member(atom)
}

/// # Safety
/// Only Lua calls it, as the `__index` that `index` made.
unsafe extern "C-unwind" fn read_table(state: *mut ffi::lua_State) -> c_int {
    unsafe { read(state, |_, atom| (*ffi::lua_tolightuserdata(state, OWN).cast::<Topic>()).member(atom)) }
}

/// # Safety
/// Only Lua calls it, as the `__index` that `handle_index` made.
unsafe extern "C-unwind" fn read_handle(state: *mut ffi::lua_State) -> c_int {
    unsafe { read(state, |vm, atom| member_of_handle(state, vm, atom)) }
}

/// # Safety
/// An `__index` is running. Scripts cannot reach those, so it has a subject and a key.
#[inline(always)]
unsafe fn read(state: *mut ffi::lua_State, find: impl FnOnce(&Vm, c_int) -> Option<&'static Member>) -> c_int {
    unsafe {
        let mut atom = -1;
        ffi::lua_tostringatom(state, 2, &mut atom);
        if let Some(vm) = Vm::of_main_thread(state)
            && let Some(member) = find(vm, atom)
            && member.is_field
            && answer(state, vm, member)
        {
            return 1;
        }
        hand_over(state, 2)
    }
}

/// # Safety
/// Only Lua calls it, as the `__namecall` that `methods` made, with a handle first.
unsafe extern "C-unwind" fn call_method(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        let (mut atom, given) = (-1, ffi::lua_gettop(state));
        let name = ffi::lua_namecallatom(state, &mut atom);
        if let Some(vm) = Vm::of_main_thread(state)
            && let Some(member @ Member { call: Call::Function(_), .. }) = member_of_handle(state, vm, atom)
            && given as usize <= member.params.len()
            && answer(state, vm, member)
        {
            return 1;
        }
        let _forget = Forget(Vm::of_main_thread(state));
        ffi::lua_settop(state, given);
        ffi::lua_rawcheckstack(state, 3);
        ffi::lua_pushvalue(state, ORDINARY);
        ffi::lua_pushvalue(state, 1);
        ffi::lua_pushstring(state, name);
        ffi::lua_call(state, 2, 1);
        ffi::lua_insert(state, 1);
        ffi::lua_callyieldable(state, given, 1)
    }
}

/// # Safety
/// Only Lua calls it, as a closure that `function` made.
unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        let (member, given) = (&*ffi::lua_tolightuserdata(state, OWN).cast::<Member>(), ffi::lua_gettop(state));
        let vm = Vm::of_main_thread(state).filter(|_| given as usize <= member.params.len());
        if vm.is_some_and(|vm| answer(state, vm, member)) { 1 } else { hand_over(state, given) }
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

/// Runs the member on the arguments, and returns whether its result is on the stack. If it has failed, the ordinary binding will
/// raise that error without running it again.
///
/// # Safety
/// One of the C functions is running, on the main thread of `vm`.
#[inline(always)]
unsafe fn answer(state: *mut ffi::lua_State, vm: &Vm, member: &Member) -> bool {
    let Some(host) = vm.host.upgrade() else { return false };
    let outcome = member.run(Cx::new(&host, vm), unsafe { Stack::of_call(&vm.lua, state) });
    outcome.map_err(|error| vm.refusal.set(Some(error))).is_ok()
}

/// Calling the ordinary binding may itself fail, and a member's error must not then wait for the next call.
struct Forget<'a>(Option<&'a Vm>);

impl Drop for Forget<'_> {
    fn drop(&mut self) {
        self.0.and_then(|vm| vm.refusal.take());
    }
}

/// Calls the ordinary binding with the first `count` values on the stack.
///
/// # Safety
/// One of the C functions is running, with at least that many arguments.
#[inline(never)]
unsafe fn hand_over(state: *mut ffi::lua_State, count: c_int) -> c_int {
    unsafe {
        let _forget = Forget(Vm::of_main_thread(state));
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
