//! Makes a mod's VM: what a script may reach, and the counting that stops one that runs away.

use std::rc::Rc;
use std::sync::OnceLock;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Lua, LuaOptions, StdLib, Table, Value};

use super::budget::MEMORY_LIMIT;
use super::context::{Cx, host_function};
use super::fault::{Checked, Location};
use super::host::{Host, Stage};
use super::missing::{REMOVED, REPLACEABLE};
use super::plain::LASTING;
use super::syntax::{ADDED_GLOBALS, LENGTH, POWER};
use super::vm::Vm;
use super::{builtins, length, maths, native, ordering, reflection};

/// The host's own Lua, which runs before any script.
const OWN_CODE: [&str; 2] = [include_str!("drawing.lua"), include_str!("prelude.lua")];

/// The globals that scripts use most, which Luau finds once, as it loads them.
const AT_HAND: [&str; 7] = ["ipairs", "math", "params", "string", "table", "vec", "vector"];

/// A VM for the mod at `index`. `add_api` runs while its globals can still be changed.
pub(crate) fn open_vm(host: &Host, index: usize, add_api: impl FnOnce(Cx) -> mlua::Result<()>) -> mlua::Result<Rc<Vm>> {
    let libs = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::UTF8 | StdLib::BIT | StdLib::VECTOR;
    let vm = Rc::new(Vm::new(host, index, Lua::new_with(libs | StdLib::COROUTINE, LuaOptions::new())?)?);
    vm.settle_in();
    let cx = Cx::new(host, &vm);
    let guard = install(cx)?;
    add_api(cx)?;
    seal(cx, guard)?;
    Ok(vm)
}

/// Replaces the builtins that are not deterministic or not counted. Returns what drawing.lua gives.
fn install(cx: Cx) -> mlua::Result<Table> {
    let lua = cx.lua();
    maths::install(cx)?;
    let (host, meter) = (lua.create_table()?, cx.host.calls.meter.clone());
    builtins::install(lua, &meter)?;
    reflection::install(lua, &meter, &host)?;
    lua.globals().raw_set(LENGTH, native::function(lua, &meter, c"#", length::operator, ())?)?;
    lua.globals().raw_set(POWER, native::function(lua, &meter, c"^", maths::power, ())?)?;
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

    static BYTECODE: OnceLock<[Vec<u8>; 2]> = OnceLock::new();
    let compile = |source| Compiler::new().set_disabled_builtins(builtins::replaced()).compile(source);
    let bytecode = BYTECODE.get_or_init(|| OWN_CODE.map(|source| compile(source).expect("the host's Lua compiles")));
    let load = |code| lua.load(code).set_name("=prelude").set_mode(ChunkMode::Binary);
    // drawing.lua keeps Luau's own `next`, and since its globals never change, Luau takes its short cuts.
    let kept = ["_G", "error", "next", "rawequal", "rawget", "rawset", "table", "type"];
    let unchanging = lua.create_table()?;
    kept.into_iter().try_for_each(|name| unchanging.raw_set(name, lua.globals().raw_get::<Value>(name)?))?;
    unchanging.set_safeenv(true);
    let guard = load(&bytecode[0]).set_environment(unchanging).call::<Table>(&host);
    let helpers = load(&bytecode[1]).call::<Table>(&host);
    cx.vm.cache.borrow_mut().insert("prelude".into(), helpers?);
    REMOVED.iter().try_for_each(|name| lua.globals().raw_remove(*name))?;
    guard
}

/// Locks the libraries, routes globals through the host and starts the counting.
fn seal(cx: Cx, guard: Table) -> mlua::Result<()> {
    let (lua, env) = (cx.lua(), &cx.vm.env);
    let globals = lua.globals();
    globals.raw_remove("_G")?;
    globals.for_each(|_: Value, value: Value| {
        value.as_table().inspect(|library| library.set_readonly(true));
        Ok(())
    })?;
    lua.type_metatable::<mlua::LuaString>().inspect(|strings| strings.set_readonly(true));
    for name in AT_HAND.into_iter().chain(ADDED_GLOBALS) {
        cx.vm.at_hand.raw_set(name, globals.raw_get::<Value>(name)?)?;
    }
    cx.vm.at_hand.set_safeenv(true);
    globals.raw_set("_G", env)?;
    globals.set_metatable(Some(lua.create_table_from([("__index", host_function(cx, note_missing)?)])?))?;

    let route = lua.create_table()?;
    route.set("__index", &globals)?;
    route.set("__newindex", host_function(cx, set_global)?)?;
    route.set("__metatable", "locked")?;
    env.set_metatable(Some(route))?;
    env.set_readonly(true);
    env.set_safeenv(true);

    cx.vm.guard.set_up(lua, &cx.vm.meter, guard)?;

    cx.vm.heap.collect(lua);
    cx.vm.heap.set_limit(lua, MEMORY_LIMIT);
    cx.vm.start_counting();
    Ok(())
}

/// Runs when a script reads a global that does not exist, and remembers which it was.
fn note_missing(cx: Cx, (_, name): (Value, Value)) -> Checked<()> {
    let name = name.as_string().map(short);
    cx.charge(10);
    if let Some(undefined) = &mut *cx.vm.undefined.borrow_mut() {
        undefined.extend(name.clone());
    }
    cx.vm.missing.replace(name.zip(Location::running(cx.lua())));
    Ok(())
}

/// Runs when a script assigns to a global, which it may only do while it loads.
fn set_global(cx: Cx, (_, key, value): (Value, Value, Value)) -> Checked<()> {
    let name = key.as_string().map_or_else(|| key.type_name().to_owned(), short);
    if name == "state" {
        Err("`state` cannot be replaced; set its fields inside a hook, as in `state.count = 0`".into())
    } else if (cx.host.api_names.contains(&&*name) && !REPLACEABLE.contains(&&*name)) || ADDED_GLOBALS.contains(&&*name)
    {
        Err(format!("`{name}` is part of the API and cannot be replaced; declare yours with `local`").into())
    } else if cx.host.stage.get() == Stage::Loading || !cx.vm.loading.borrow().is_empty() {
        cx.vm.has_own_globals.set(true);
        if AT_HAND.contains(&&*name) {
            cx.vm.env.set_safeenv(false);
        }
        Ok(cx.lua().globals().raw_set(key, value)?)
    } else if LASTING.contains(&&*name) {
        Err(format!("a hook cannot set the global `{name}`; set its fields, or empty it with `table.clear({name})`")
            .into())
    } else {
        Err(format!("a hook cannot set the global `{name}`; declare it with `local`, or keep it in `state.{name}`")
            .into())
    }
}

/// The start of a string, for a message.
fn short(text: &mlua::LuaString) -> String {
    let bytes = text.as_bytes();
    String::from_utf8_lossy(&bytes[..bytes.len().min(200)]).into_owned()
}
