//! What a script may reach, and the counting that stops one that runs away.

use std::cell::Cell;
use std::sync::OnceLock;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Lua, LuaOptions, StdLib, Table, Value, VmState};
use pitlane_track::input::did_you_mean;

use super::{MEMORY_LIMIT, host_function, maths, ordering};
use crate::api;
use crate::fault::{Checked, Fault, Location};
use crate::host::{Cx, Stage};

const PRELUDE: &str = include_str!("prelude.lua");
const REMOVED: [&str; 8] =
    ["loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy", "require", "coroutine"];
const NEVER_THERE: [&str; 7] = ["os", "io", "debug", "package", "load", "dofile", "loadfile"];
/// A collection in the middle of a hook means that it has allocated many megabytes, which few steps can do.
const COLLECTION_COST: usize = 25_000;

pub(super) fn new_lua() -> mlua::Result<Lua> {
    let libs = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::UTF8 | StdLib::BIT | StdLib::VECTOR;
    Lua::new_with(libs | StdLib::COROUTINE, LuaOptions::new())
}

/// The step counts depend on the optimisation level, so it is pinned.
pub(super) fn compiler() -> Compiler {
    // Luau resolves `global.field` once, at load, unless the global is listed as mutable.
    let changing = api::sections().iter().map(|section| section.name).chain(["state", "pairs", "next"]);
    let replaced =
        maths::replaced().map(|name| format!("math.{name}")).chain(["tostring".into(), "setmetatable".into()]);
    Compiler::new()
        .set_optimization_level(1)
        .set_debug_level(1)
        .set_mutable_globals(changing)
        .set_disabled_builtins(replaced.chain(["table.unpack".into(), "unpack".into()]))
}

/// Replaces the builtins that are not deterministic or not counted.
pub(super) fn install(cx: Cx) -> mlua::Result<()> {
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
pub(super) fn seal(cx: Cx) -> mlua::Result<()> {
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

pub(super) fn collect(lua: &Lua, live: &Cell<usize>) {
    // It can only fail for want of memory, which the script's next allocation reports.
    let _ = lua.gc_collect();
    lua.gc_stop();
    live.set(lua.used_memory());
}

fn note_missing(cx: Cx, (_, name): (Value, Value)) -> Checked<()> {
    let name = name.as_string().map(mlua::LuaString::to_string_lossy);
    cx.charge(10);
    if let Some(undefined) = &mut *cx.vm.undefined.borrow_mut() {
        undefined.extend(name.clone());
    }
    cx.vm.missing.replace(name.zip(Location::running(cx.lua())));
    Ok(())
}

fn set_global(cx: Cx, (_, key, value): (Value, Value, Value)) -> Checked<()> {
    let name = key.to_string()?;
    if name == "state" {
        Err("`state` cannot be replaced; set its fields inside a hook, as in `state.count = 0`".into())
    } else if api::sections().iter().any(|section| section.name == name) {
        Err(format!("`{name}` is part of the API and cannot be replaced; declare yours with `local`").into())
    } else if cx.host.stage.get() == Stage::Loading || cx.vm.is_running_module() {
        Ok(cx.lua().globals().raw_set(key, value)?)
    } else {
        Err(format!("a hook cannot set the global `{name}`; declare it with `local`, or keep it in `state.{name}`")
            .into())
    }
}

pub(super) fn explain_missing(lua: &Lua, name: &str) -> String {
    match name {
        "state" | "world" => {
            format!("`{name}` does not exist while a mod loads; use it inside a hook such as on.start")
        }
        "define" | "patch" | "on" => format!("`{name}` exists only while a mod loads, at the top level of a file"),
        _ if REMOVED.contains(&name) || NEVER_THERE.contains(&name) => {
            format!("`{name}` is not available: mods get no files, clock, coroutines or loaded code")
        }
        _ => {
            let names: Vec<String> = lua.globals().pairs::<String, Value>().flatten().map(|(name, _)| name).collect();
            format!("`{name}` is not defined{}", did_you_mean(name, names))
        }
    }
}
