//! Makes a mod's VM: what a script may reach, and the counting that stops one that runs away.

use std::rc::Rc;
use std::sync::OnceLock;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Lua, LuaOptions, StdLib, Table, Value, VmState};

use super::budget::MEMORY_LIMIT;
use super::context::{Cx, host_function};
use super::fault::{Checked, Fault, Location};
use super::host::{Host, Stage};
use super::missing::REMOVED;
use super::vm::{Vm, collect};
use super::{maths, ordering};

const PRELUDE: &str = include_str!("prelude.lua");
/// A collection in the middle of a hook means that it has allocated many megabytes, which few steps can do.
const COLLECTION_COST: usize = 25_000;

/// A VM for the mod at `index`. `add_api` runs while its globals can still be changed.
pub(crate) fn open_vm(host: &Host, index: usize, add_api: impl FnOnce(Cx) -> mlua::Result<()>) -> mlua::Result<Rc<Vm>> {
    let libs = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::UTF8 | StdLib::BIT | StdLib::VECTOR;
    let vm = Rc::new(Vm::new(host, index, Lua::new_with(libs | StdLib::COROUTINE, LuaOptions::new())?)?);
    let cx = Cx::new(host, &vm);
    install(cx)?;
    add_api(cx)?;
    seal(cx)?;
    Ok(vm)
}

/// Replaces the builtins that are not deterministic or not counted.
fn install(cx: Cx) -> mlua::Result<()> {
    let lua = cx.lua();
    maths::install(cx)?;
    let host = lua.create_table()?;
    let meter = cx.host.calls.meter.clone();
    let charge = move |_: &Lua, units: f64| {
        meter.charge(units as usize);
        Ok(())
    };
    host.set("charge", lua.create_function(charge)?)?;
    host.set("sorted_keys", host_function(cx, ordering::sorted_keys)?)?;
    host.set("key_after", host_function(cx, ordering::key_after)?)?;
    let explain = |cx: Cx, error: Value| match error {
        Value::Error(error) => Ok(Value::String(cx.lua().create_string(cx.vm.fault(&error).to_string())?)),
        other => Ok(other),
    };
    host.set("explain", host_function(cx, explain)?)?;

    static BYTECODE: OnceLock<Vec<u8>> = OnceLock::new();
    let bytecode = BYTECODE.get_or_init(|| Compiler::new().compile(PRELUDE).expect("the prelude compiles"));
    let helpers: Table = lua.load(bytecode).set_name("=prelude").set_mode(ChunkMode::Binary).call(host)?;
    cx.vm.cache.borrow_mut().insert("prelude".into(), helpers);
    REMOVED.iter().try_for_each(|name| lua.globals().raw_remove(*name))
}

/// Locks the libraries, routes globals through the host and starts the counting.
fn seal(cx: Cx) -> mlua::Result<()> {
    let (lua, env) = (cx.lua(), &cx.vm.env);
    let globals = lua.globals();
    globals.raw_remove("_G")?;
    globals.for_each(|_: Value, value: Value| {
        value.as_table().inspect(|library| library.set_readonly(true));
        Ok(())
    })?;
    lua.type_metatable::<mlua::LuaString>().inspect(|strings| strings.set_readonly(true));
    globals.raw_set("_G", env)?;
    globals.set_metatable(Some(lua.create_table_from([("__index", host_function(cx, note_missing)?)])?))?;

    let route = lua.create_table()?;
    route.set("__index", globals)?;
    route.set("__newindex", host_function(cx, set_global)?)?;
    route.set("__metatable", "locked")?;
    env.set_metatable(Some(route))?;
    env.set_readonly(true);
    env.set_safeenv(true);

    collect(lua, &cx.vm.live);
    lua.set_memory_limit(MEMORY_LIMIT)?;
    let (meter, live) = (cx.host.calls.meter.clone(), cx.vm.live.clone());
    lua.set_interrupt(move |lua| {
        meter.charge(1);
        // Luau does not collect when an allocation fails, so garbage must never get near the limit.
        if lua.used_memory() > live.get().midpoint(MEMORY_LIMIT) {
            collect(lua, &live);
            meter.charge(COLLECTION_COST);
        }
        // Once it is spent every interrupt fails, so a `pcall` cannot hold on.
        if meter.is_spent() {
            return Err(mlua::Error::external(Fault::new(Location::running(lua), "out of budget")));
        }
        Ok(VmState::Continue)
    });
    Ok(())
}

/// Runs when a script reads a global that does not exist, and remembers which it was.
fn note_missing(cx: Cx, (_, name): (Value, Value)) -> Checked<()> {
    let name = name.as_string().map(mlua::LuaString::to_string_lossy);
    cx.charge(10);
    if let Some(undefined) = &mut *cx.vm.undefined.borrow_mut() {
        undefined.extend(name.clone());
    }
    cx.vm.missing.replace(name.zip(Location::running(cx.lua())));
    Ok(())
}

/// Runs when a script assigns to a global, which it may only do while it loads.
fn set_global(cx: Cx, (_, key, value): (Value, Value, Value)) -> Checked<()> {
    let name = key.to_string()?;
    if name == "state" {
        Err("`state` cannot be replaced; set its fields inside a hook, as in `state.count = 0`".into())
    } else if cx.host.api_names.contains(&&*name) {
        Err(format!("`{name}` is part of the API and cannot be replaced; declare yours with `local`").into())
    } else if cx.host.stage.get() == Stage::Loading || cx.vm.modules.borrow().values().any(Option::is_none) {
        Ok(cx.lua().globals().raw_set(key, value)?)
    } else {
        Err(format!("a hook cannot set the global `{name}`; declare it with `local`, or keep it in `state.{name}`")
            .into())
    }
}
