//! Compiles a script, and explains the syntax that other Luas have and this one lacks.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use mlua::Function;
use mlua::chunk::{ChunkMode, Compiler};

use super::fault::{Fault, Location};
use super::plain::LASTING;
use super::syntax::{Unreadable, rewrite};
use super::vm::Vm;
use super::{builtins, maths};

/// A script's text, and its bytecode.
type Compiled = Arc<(String, Vec<u8>)>;

/// The last version of each file that was compiled. Every reload, rewind and test loads all files, and few have changed.
static COMPILED: Mutex<BTreeMap<String, Compiled>> = Mutex::new(BTreeMap::new());

/// What a tool wants in the bytecode: the names of locals, or a count of each line's runs.
#[derive(Clone, Copy)]
struct Extra {
    names: bool,
    counts: bool,
}

impl Vm {
    /// The globals that a script reads and that do not exist. Luau looks each one up as it loads a script into
    /// globals that are marked safe. They are not otherwise, since it would also keep the values that it found.
    pub(crate) fn undefined_globals(&self, file: &str, text: &str) -> Result<Vec<String>, Fault> {
        self.undefined.replace(Some(Vec::new()));
        self.lua.globals().set_safeenv(true);
        let compiled = self.compile(file, text);
        self.lua.globals().set_safeenv(false);
        let undefined = self.undefined.take().unwrap_or_default();
        compiled.map(|_| undefined)
    }

    pub(crate) fn compile(&self, file: &str, text: &str) -> Result<Function, Fault> {
        let name = format!("={}/{file}", self.source.id());
        let lock = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        let host = self.host.upgrade();
        let extra = Extra {
            names: host.as_ref().is_some_and(|host| host.keeps_names.get()),
            counts: host
                .as_ref()
                .is_some_and(|host| host.counted.borrow().iter().any(|(id, _)| id == self.source.id())),
        };
        let is_plain = !extra.names && !extra.counts;
        let known = lock().get(&name).filter(|known| known.0 == text && is_plain).cloned();
        let compiled = match known {
            Some(known) => known,
            None => {
                let api_names = host.as_ref().map(|host| host.api_names.clone()).unwrap_or_default();
                let bytecode =
                    to_bytecode(text, &api_names, extra).map_err(|error| syntax_error(&name, text, error))?;
                let compiled = Arc::new((text.to_owned(), bytecode));
                lock().extend(is_plain.then(|| (name.clone(), compiled.clone())));
                compiled
            }
        };
        let chunk = self.lua.load(&compiled.1).set_name(name).set_mode(ChunkMode::Binary);
        let globals = self.lua.globals();
        let resolved = if self.undefined.borrow().is_some() { &globals } else { &self.at_hand };
        let load = |()| chunk.set_environment(self.env.clone()).into_function();
        let function = self.lua.set_globals(resolved.clone()).and_then(load);
        let function = self.lua.set_globals(globals).and(function);
        // Loading resolves globals ahead of time, which is no read by the script.
        self.missing.take();
        let function = function.map_err(|error| Fault::from_lua(&error, self.index))?;
        if let Some(host) = host.filter(|_| extra.counts) {
            host.counted
                .borrow_mut()
                .iter_mut()
                .for_each(|(_, scripts)| scripts.push((file.to_owned(), function.clone())));
        }
        Ok(function)
    }
}

/// The step counts depend on the optimisation level, so it is pinned.
fn compiler(api_names: &[&str]) -> Compiler {
    // Luau resolves `global.field` once, at load, unless the global is listed as mutable.
    let changing = api_names.iter().copied().chain(["state", "pairs", "next"]).chain(LASTING);
    let replaced = maths::replaced().map(|name| format!("math.{name}")).chain(builtins::replaced());
    Compiler::new()
        .set_optimization_level(1)
        .set_mutable_globals(changing)
        .set_disabled_builtins(replaced.chain(["setmetatable".into()]))
}

/// Compiles a script, or gives the line and the message of what is wrong with it.
fn to_bytecode(text: &str, api_names: &[&str], extra: Extra) -> Result<Vec<u8>, Unreadable> {
    // Luau would take this byte for the end of the file.
    if let Some((before, _)) = text.split_once('\0') {
        let message = "there is a NUL byte here; save the file as plain text".into();
        return Err(Unreadable { line: before.matches('\n').count() + 1, message });
    }
    let compile = |text: &str| {
        let compiler = compiler(api_names).set_debug_level(1 + u8::from(extra.names));
        compiler.set_coverage_level(extra.counts.into()).compile(text).map_err(|error| {
            let said = if let mlua::Error::SyntaxError { message, .. } = error { message } else { error.to_string() };
            let placed = said.split_once(": ").and_then(|(line, rest)| Some((line.parse().ok()?, rest.to_owned())));
            let (line, message) = placed.unwrap_or((1, said));
            Unreadable { line, message }
        })
    };
    // The script is judged as it was written, so that no message is about what has been added to it.
    let plain = compile(text)?;
    let rewritten = rewrite(text)?;
    if rewritten == text { Ok(plain) } else { compile(&rewritten) }
}

fn syntax_error(chunk: &str, text: &str, Unreadable { line, message }: Unreadable) -> Fault {
    // An unclosed block is found at the end of the file, which may be past its last line.
    let line = line.min(text.lines().count().max(1));
    let hint = text.lines().nth(line.saturating_sub(1)).and_then(foreign_syntax).unwrap_or_default();
    Fault::new(Location::new(chunk, line), format!("syntax error: {message}{hint}"))
}

/// Advice for a line that uses syntax of a later Lua.
fn foreign_syntax(line: &str) -> Option<&'static str> {
    let has = |patterns: &[&str]| patterns.iter().any(|pattern| line.contains(pattern));
    if has(&["goto ", "::"]) {
        Some(". Mods are Lua 5.1, which has no `goto`; use `break` or `return`")
    } else if has(&["<const>", "<close>"]) {
        Some(". Mods are Lua 5.1, which has no `<const>` or `<close>`; leave it out")
    } else if has(&[" & ", " | ", " ~ ", "<<", ">>"]) {
        Some(". Mods are Lua 5.1, which has no bitwise operators; use the `bit32` library")
    } else {
        None
    }
}
