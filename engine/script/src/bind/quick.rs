//! A short cut past mlua's callbacks for what scripts do most: reading a field, and calling a function on numbers,
//! vectors and handles. It runs the same declarations with the same checks. Whatever is unusual or fails goes to the
//! ordinary binding, so no error is raised here.

#![expect(unsafe_code, reason = "mlua's callback takes longer than the work in it")]

use std::ffi::c_int;

use mlua::{Function, IntoLuaMulti, LightUserData, Table, Value, ffi};

use super::topic::{CALL_COST, Call, Member, invoke};
use super::types::Ty;
use crate::lua::{Cx, HandleKind, Vm};

const MOST_ARGUMENTS: usize = 4;

// The upvalues of each C function. After them come a function's member, or the tables to look keys up in.
const ORDINARY: c_int = ffi::lua_upvalueindex(1);
const VM: c_int = ffi::lua_upvalueindex(2);
const OWN: c_int = ffi::lua_upvalueindex(3);

/// An `__index` that finds a key in `members`: one table, or one for each kind of handle. Each holds functions, which are
/// given as they are, and `field`s.
pub(super) fn index(cx: Cx, ordinary: Function, members: Vec<Table>) -> mlua::Result<Function> {
    close(cx, read, (ordinary, address(cx.vm), mlua::Variadic::from(members)))
}

pub(super) fn field(member: &'static Member) -> Value {
    address(member)
}

pub(super) fn function(cx: Cx, ordinary: Function, member: &'static Member) -> mlua::Result<Function> {
    // A call that fails is made again, so it must not fail after it has acted, as making a table or a string could.
    let suits = matches!(member.call, Call::Function(_))
        && member.params.len() <= MOST_ARGUMENTS
        && member.params.iter().map(|(_, ty)| ty).chain([&member.result]).all(is_immediate);
    if suits { close(cx, call, (ordinary, address(cx.vm), address(member))) } else { Ok(ordinary) }
}

/// A function of one argument that is only called for those which `known` has no table for.
pub(super) fn remembering(cx: Cx, ordinary: Function, known: Table) -> mlua::Result<Function> {
    close(cx, recall, (ordinary, address(cx.vm), known))
}

fn is_immediate(ty: &Ty) -> bool {
    matches!(
        ty.required(),
        Ty::Nothing
            | Ty::Bounded(..)
            | Ty::Named("number" | "integer" | "boolean" | "Vector" | "Bike" | "Body" | "Pickup")
    )
}

fn address<T>(of: &T) -> Value {
    Value::LightUserData(LightUserData(std::ptr::from_ref(of).cast_mut().cast()))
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
        let subject = ffi::lua_tolightuserdata(state, 1);
        ffi::lua_pushvalue(state, 2);
        match ffi::lua_rawget(state, OWN - HandleKind::of_bits(subject.addr()) as c_int) {
            ffi::LUA_TFUNCTION => 1,
            ffi::LUA_TLIGHTUSERDATA => {
                let member = &*ffi::lua_tolightuserdata(state, -1).cast::<Member>();
                let handle = std::mem::ManuallyDrop::new([Value::LightUserData(LightUserData(subject))]);
                if answer(state, member, &handle[..member.params.len()]) { 1 } else { hand_over(state, 2) }
            }
            _ => hand_over(state, 2),
        }
    }
}

/// # Safety
/// Only Lua calls it, as a closure that `function` made.
unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        let (member, given) = (&*ffi::lua_tolightuserdata(state, OWN).cast::<Member>(), ffi::lua_gettop(state));
        // Immediate values need no dropping, and Lua may leave this frame by an error in `hand_over`.
        let mut args = std::mem::ManuallyDrop::new([const { Value::Nil }; MOST_ARGUMENTS]);
        let mut is_plain = given as usize <= member.params.len();
        for (index, arg) in (1..=given).zip(args.iter_mut()) {
            *arg = match ffi::lua_type(state, index) {
                ffi::LUA_TNIL => continue,
                ffi::LUA_TBOOLEAN => Value::Boolean(ffi::lua_toboolean(state, index) != 0),
                ffi::LUA_TNUMBER => Value::Number(ffi::lua_tonumber(state, index)),
                ffi::LUA_TLIGHTUSERDATA => Value::LightUserData(LightUserData(ffi::lua_tolightuserdata(state, index))),
                ffi::LUA_TVECTOR => {
                    let [x, y, z] = *ffi::lua_tovector(state, index).cast::<[f32; 3]>();
                    Value::Vector(mlua::Vector::new(x, y, z))
                }
                _ => {
                    is_plain = false;
                    break;
                }
            };
        }
        if is_plain && answer(state, member, &args[..member.params.len()]) { 1 } else { hand_over(state, given) }
    }
}

/// # Safety
/// Only Lua calls it, as a closure that `remembering` made.
unsafe extern "C-unwind" fn recall(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        let given = ffi::lua_gettop(state);
        if given == 1 {
            ffi::lua_pushvalue(state, 1);
            if ffi::lua_rawget(state, OWN) == ffi::LUA_TTABLE {
                // It costs the same steps either way, or fresh VMs would count differently.
                running(state).host.upgrade().inspect(|host| host.calls.meter.charge(CALL_COST));
                return 1;
            }
        }
        hand_over(state, given)
    }
}

/// # Safety
/// One of the C functions is running. Its VM owns the Lua state, and is held by whoever called into that.
unsafe fn running<'a>(state: *mut ffi::lua_State) -> &'a Vm {
    unsafe { &*ffi::lua_tolightuserdata(state, VM).cast::<Vm>() }
}

/// Pushes the member's result, or returns false.
///
/// # Safety
/// One of the C functions is running.
#[inline]
unsafe fn answer(state: *mut ffi::lua_State, member: &Member, args: &[Value]) -> bool {
    let vm = unsafe { running(state) };
    let Some(host) = vm.host.upgrade() else { return false };
    // mlua works on the thread that it last saw, which in a test's coroutine is another.
    vm.lua.exec_raw_lua(|raw| {
        raw.state() == state
            && invoke(Cx::new(&host, vm), member, args).is_ok_and(|value| unsafe { raw.push_value(&value) }.is_ok())
    })
}

/// Calls the ordinary binding with the first `count` values on the stack.
///
/// # Safety
/// One of the C functions is running, with at least that many arguments.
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
