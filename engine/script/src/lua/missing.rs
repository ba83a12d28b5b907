//! Explains why a global that a script has read does not exist.

use mlua::{Lua, Value};
use pitlane_files::did_you_mean;

/// Luau's globals that the sandbox takes away.
pub(super) const REMOVED: [&str; 8] =
    ["loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy", "require", "coroutine"];
/// The API's globals that a mod may have its own of, since they came later than some mods. They exist once the race does.
pub(crate) const REPLACEABLE: [&str; 4] = ["draw", "camera", "storage", "series"];
/// The globals of other Luas that people will try.
const NEVER_THERE: [&str; 7] = ["os", "io", "debug", "package", "load", "dofile", "loadfile"];

pub(super) fn explain_missing(lua: &Lua, name: &str) -> String {
    match name {
        _ if name == "state" || name == "world" || REPLACEABLE.contains(&name) => {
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
